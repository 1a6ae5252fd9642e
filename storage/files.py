"""Reaching a database file from outside a running ledger."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import filelock

from brierpatch.errors import Refusal
from storage import sql
from storage.migrate import format_of
from storage.sql import Db


@contextmanager
def owning(path: Path) -> Iterator[None]:
    """Be the only process that may write to a database. The system lets go if it is killed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Beside the real file, so that a link to it is no second name.
    lock = filelock.FileLock(f"{path.resolve()}.lock", blocking=False, thread_local=False)
    try:
        held = lock.acquire()
    except filelock.Timeout:
        raise Refusal(f"Another Brierpatch is already using {path}. Stop it first.") from None
    with held:
        yield


@contextmanager
def reading(path: Path) -> Iterator[Db]:
    """A read-only connection to a Brierpatch database, which the bot may be using."""
    if not path.is_file():
        raise Refusal(f"There is no database at {path}.")
    try:
        uri = f"{path.resolve().as_uri()}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True, isolation_level=None)) as db:
            if not format_of(db):
                raise Refusal(f"The database at {path} is empty.")
            yield db
    except sqlite3.DatabaseError as error:
        raise Refusal(f"Cannot read the database at {path}: {error}.") from error


def require_sound(db: Db, path: Path) -> None:
    """Refuse a database that fails SQLite's own checks."""
    damage = sql.scalar(db, "PRAGMA integrity_check(1)")
    if damage == "ok" and (table := sql.scalar(db, "PRAGMA foreign_key_check")):
        damage = f"a row of {table} refers to one that is missing"
    if damage != "ok":
        raise Refusal(f"The database at {path} is damaged: {' '.join(damage.split())}.")
