"""Printing for people."""

import sys

import typer


def say(text: str) -> None:
    """Print a line. A character that the terminal cannot show should not cost the whole text."""
    encoding = sys.stdout.encoding or "utf-8"
    typer.echo(text.encode(encoding, "replace").decode(encoding))
