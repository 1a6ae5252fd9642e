"""What Discord shows and hears: commands, buttons, forms and message layouts."""
