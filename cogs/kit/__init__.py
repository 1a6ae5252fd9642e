"""What every cog is built from: replies, buttons, safe text and one error policy."""
