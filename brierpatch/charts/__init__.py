"""Pictures for a phone. Each is a function of plain data that returns a PNG and its alt text."""
