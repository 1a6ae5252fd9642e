"""How every verb turns down bad input."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer

from brierpatch.errors import Refusal


@contextmanager
def exit_on_refusal() -> Iterator[None]:
    """Print a refusal's cause on standard error and exit with status 2."""
    try:
        yield
    except Refusal as refusal:
        typer.echo(str(refusal), err=True)
        raise typer.Exit(2) from None
