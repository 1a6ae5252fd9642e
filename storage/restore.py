"""Going back to a backup.

Copying one over the database is unsafe: SQLite would replay the old write-ahead log onto it.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from brierpatch.errors import Refusal
from storage import backups
from storage.files import owning, reading, require_sound


def restore_backup(database: Path, backup: Path, now: float) -> Path | None:
    """Put a checked copy of `backup` in the database's place. Returns where the old one went."""
    with reading(backup) as db:
        require_sound(db, backup)
    staged = Path(f"{database}.restoring")
    try:
        with owning(database):
            staged.unlink(missing_ok=True)
            backups.copy(backup, staged)
            _fit_to_discord(staged, database)
            replaced = _set_aside(database, now)
            staged.replace(database)
    except (OSError, sqlite3.DatabaseError) as error:
        raise Refusal(f"Cannot restore to {database}: {error}.") from error
    return replaced


def _fit_to_discord(staged: Path, database: Path) -> None:
    """Discord does not go back in time: it keeps its commands, and cards that name a number."""
    counters = []
    with suppress(Refusal), reading(database) as current:
        counters = current.execute("SELECT next_question, guild_id FROM servers").fetchall()
    with closing(sqlite3.connect(staged)) as db, db:
        db.execute("DELETE FROM process_notes WHERE name = 'commands'")
        db.executemany(
            "UPDATE servers SET next_question = max(next_question, ?) WHERE guild_id = ?", counters
        )


def _set_aside(database: Path, now: float) -> Path | None:
    # Moved as it is, with its log, since it may be too damaged to copy.
    replaced = backups.new_path(database, "replaced", now)
    for suffix in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            Path(f"{database}{suffix}").replace(f"{replaced}{suffix}")
    return replaced if replaced.exists() else None
