"""Copies of the database, in a folder beside it from which each goes within 14 days."""

import re
import shutil
import sqlite3
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from brierpatch.errors import Refusal
from brierpatch.time_units import DAY, HOUR
from storage.files import reading
from storage.sql import scalar

# The privacy page promises 14 days, and pruning runs hourly.
_KEPT_FOR = 14 * DAY - 2 * HOUR
_NAME = re.compile(r"(\d{8}T\d{6}Z)-([a-z]+)\d*\.sqlite3(.*)")
_UNFINISHED = ".partial"


class Backup(NamedTuple):
    """A file in the backups' folder. `suffix` is empty unless it is a journal or unfinished."""

    made_at: float
    reason: str
    suffix: str
    path: Path


def folder_of(database: Path) -> Path:
    """Where a database's backups are kept."""
    return Path(f"{database}.backups")


def new_path(database: Path, reason: str, now: float) -> Path:
    """An unused name in the backups' folder."""
    folder = folder_of(database)
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot make the folder {folder}: {error.strerror}.") from error
    stem = f"{datetime.fromtimestamp(now, UTC):%Y%m%dT%H%M%SZ}-{reason}"
    return folder / f"{stem}{len(list(folder.glob(f'{stem}*'))) or ''}.sqlite3"


def make(database: Path, reason: str, now: float) -> Path:
    """Add a backup to the folder."""
    with reading(database):  # A wrong path should be named, not given a folder.
        target = new_path(database, reason, now)
    copy(database, target)
    return target


def copy(database: Path, target: Path) -> None:
    """Write one moment of a database, without deleted rows, to a file that is whole or absent."""
    if target.exists():
        raise Refusal(f"{target} already exists. Name a new file.")
    partial = Path(f"{target}{_UNFINISHED}")
    with reading(database) as db:
        size = scalar(db, "PRAGMA page_count") * scalar(db, "PRAGMA page_size")
        try:
            # A backup must never be what fills the disk under the forecasts.
            if shutil.disk_usage(target.parent).free < 2 * size:
                raise Refusal(f"Cannot write {target}: the disk is nearly full.")
            partial.unlink(missing_ok=True)
            partial.touch(mode=0o600)
            try:
                db.execute("PRAGMA synchronous = FULL")
                db.execute("VACUUM INTO ?", (str(partial.resolve()),))
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)
        except OSError as error:
            raise Refusal(f"Cannot write {target}: {error.strerror}.") from error
        except sqlite3.OperationalError as error:
            raise Refusal(f"Cannot write {target}: {error}.") from error


def newest(database: Path, now: float) -> Backup | None:
    """The latest finished backup. One dated ahead by a wrong clock does not count."""
    usable = (one for one in _files(database) if not one.suffix and one.reason != "replaced")
    return max((one for one in usable if one.made_at <= now), default=None)


def rotate(database: Path, now: float) -> Path | None:
    """Delete what is too old, then make the day's backup if it is missing."""
    for one in _files(database):
        lifetime = HOUR if one.suffix.startswith(_UNFINISHED) else _KEPT_FOR
        if now - one.made_at > lifetime:
            one.path.unlink(missing_ok=True)
    latest = newest(database, now)
    if latest and now - latest.made_at < DAY - HOUR / 2:
        return None
    return make(database, "daily", now)


def _files(database: Path) -> list[Backup]:
    named = ((_NAME.fullmatch(path.name), path) for path in folder_of(database).glob("*"))
    return [
        Backup(datetime.fromisoformat(name[1]).timestamp(), name[2], name[3], path)
        for name, path in named
        if name
    ]
