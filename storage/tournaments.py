"""Tournaments and their rules."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from brierpatch.rules import Basis, Coverage, Prize, Rules, Score
from storage import sql
from storage.sql import Db


class Origin(StrEnum):
    """Where a tournament came from. The starter is the one that `/setup` makes."""

    STARTER = "starter"
    CREATED = "created"
    IMPORTED = "imported"


@dataclass(frozen=True, slots=True)
class Tournament:
    """A tournament. It is finished once its final standings are out, which can be after its end."""

    id: int
    guild_id: int
    name: str
    finished: bool
    origin: Origin
    ends_at: float | None
    planned_questions: int | None
    revision: int
    roster_revision: int
    week: float | None
    rules: Rules

    def has_ended(self, now: float) -> bool:
        """Whether it takes no more questions."""
        return self.finished or (self.ends_at is not None and self.ends_at <= now)


_SELECT = (
    "SELECT id, guild_id, name, state = 'finished', origin, ends_at, "
    "planned_questions, revision, roster_revision, week, "
    "score, basis, coverage, min_answers, sealed, prize, places "
    "FROM tournaments WHERE state != 'importing'"
)


def _tournament(row: Any) -> Tournament:
    score, basis, coverage, needed, sealed, prize, places = row[10:]
    rules = Rules(
        Score(score), Basis(basis), Coverage(coverage), needed, bool(sealed), Prize(prize), places
    )
    fields: Any = (*row[:3], bool(row[3]), Origin(row[4]), *row[5:10], rules)
    return Tournament(*fields)


def add(db: Db, guild_id: int, rules: Rules, state: str = "running", **values: object) -> int:
    """Store a new tournament and return its id."""
    row = {"guild_id": guild_id, "state": state, **asdict(rules), **values}
    return sql.insert(db, "tournaments", row)


def get(db: Db, guild_id: int, tournament_id: int) -> Tournament | None:
    """One of this server's tournaments."""
    row = db.execute(f"{_SELECT} AND guild_id = ? AND id = ?", (guild_id, tournament_id)).fetchone()
    return row and _tournament(row)


def of_server(db: Db, guild_id: int) -> list[Tournament]:
    """The running tournaments, then the finished ones, each newest first."""
    query = f"{_SELECT} AND guild_id = ? ORDER BY state = 'finished', id DESC"
    return [_tournament(row) for row in db.execute(query, (guild_id,))]


def with_edition_due(db: Db, now: float) -> list[Tournament]:
    """The tournaments that may owe weekly, final or amended standings."""
    return [_tournament(row) for row in db.execute(f"{_SELECT} AND edition_due <= ?", (now,))]


def update(db: Db, tournament_id: int, **values: object) -> None:
    """Change some columns."""
    sql.update(db, "tournaments", {"id": tournament_id}, values)


def mark_changed(db: Db, tournament_id: int, *, roster: bool = False) -> None:
    """Outdate what is cached of its board, and with `roster` of every question's scores too."""
    db.execute(
        "UPDATE tournaments SET revision = revision + 1, roster_revision = roster_revision + ? "
        "WHERE id = ?",
        (roster, tournament_id),
    )


def delete(db: Db, tournament_id: int) -> None:
    """Remove a tournament with everything in it."""
    db.execute("DELETE FROM tournaments WHERE id = ?", (tournament_id,))
