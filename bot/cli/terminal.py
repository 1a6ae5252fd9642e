"""Writing to the terminal."""

import re
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import typer


def say(text: str) -> None:
    """Print a line. A character that the terminal cannot show should not cost the whole text."""
    encoding = sys.stdout.encoding or "utf-8"
    typer.echo(text.encode(encoding, "replace").decode(encoding))


def printable(text: str) -> str:
    """A file's text without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", "", text)


def print_csv(columns: Sequence[str], entries: Iterable[Mapping[str, Any]]) -> None:
    """Print these columns of each entry, without the byte-order mark that would trip a pipe."""
    from brierpatch.sheets.export import safe_csv

    rows = ([entry[column] for column in columns] for entry in entries)
    typer.echo(safe_csv(columns, rows).removeprefix(BOM_UTF8), nl=False)
