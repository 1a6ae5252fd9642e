"""Where playing for rank pays more than honesty, measured on the tournament at hand."""
