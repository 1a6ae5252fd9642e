"""Spreadsheets in and out. `reader` turns a file into a contest, and `export` does the reverse."""
