"""Numbered editions of the standings: member numbers and figures, never text."""

import json
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np

from brierpatch.analysis.podium import Podium
from brierpatch.rules import Score
from brierpatch.scoring.standings import QuestionCounts, Row, Summary, Table
from storage import sql
from storage.sql import Db

_ROW = np.dtype(
    [
        ("member", "<i4"),
        ("answered", "<i4"),
        ("scores", "<f8", 2),
        ("ranks", "<i4", 2),
        ("points", "<f8"),
    ]
)


class EditionKind(StrEnum):
    """Why an edition was issued."""

    WEEKLY = "weekly"
    FINAL = "final"
    AMENDED = "amended"


@dataclass(frozen=True, slots=True)
class Edition:
    """The board as it stood once the events up to `last_event` had happened."""

    tournament_id: int
    number: int
    kind: EditionKind
    week: float | None
    at: float
    last_event: int
    summary: Summary
    week_top: Podium
    board: Table
    redactions: int = 0
    id: int = 0


def _packed(table: Table) -> bytes:
    rows = np.empty(len(table), _ROW)
    rows["member"], rows["answered"], rows["points"] = table.members, table.answered, table.points
    rows["scores"], rows["ranks"] = table.scores.T, table.ranks.T
    return rows.tobytes()


def _unpacked(packed: bytes) -> Table:
    rows = np.frombuffer(packed, _ROW)
    members, answered, ranks = (
        rows[name].astype(np.intp) for name in ("member", "answered", "ranks")
    )
    return Table(members, answered, rows["scores"].T, ranks.T, rows["points"])


def _edition(row: Any) -> Edition:
    figures = json.loads(row[6])
    summary = Summary(**figures | {"counts": QuestionCounts(**figures["counts"])})
    top = json.loads(row[7])
    top |= {"rule": Score(top["rule"]), "rows": tuple(Row(**line) for line in top["rows"])}
    parts = (summary, Podium(**top), _unpacked(row[8]))
    fields: Any = (*row[:2], EditionKind(row[2]), *row[3:6], *parts, *row[9:])
    return Edition(*fields)


def _select(db: Db, where: str, *parameters: object) -> list[Edition]:
    query = f"SELECT {', '.join(Edition.__slots__)} FROM editions WHERE {where}"
    return [_edition(row) for row in db.execute(query, parameters)]


def _row(edition: Edition) -> dict[str, object]:
    row = {name: getattr(edition, name) for name in Edition.__slots__ if name != "id"}
    figures = {name: json.dumps(asdict(row[name])) for name in ("summary", "week_top")}
    return row | figures | {"board": _packed(edition.board)}


def add(db: Db, edition: Edition) -> int:
    """Store an edition and return its id."""
    return sql.insert(db, "editions", _row(edition))


def by_id(db: Db, guild_id: int, edition_id: int) -> Edition | None:
    """One of this server's editions."""
    where = "id = ? AND tournament_id IN (SELECT id FROM tournaments WHERE guild_id = ?)"
    return next(iter(_select(db, where, edition_id, guild_id)), None)


def latest(db: Db, tournament_id: int, limit: int = 1, through: int | None = None) -> list[Edition]:
    """A tournament's last editions, up to number `through`, newest first."""
    where = "tournament_id = ? AND number <= coalesce(?, number) ORDER BY number DESC LIMIT ?"
    return _select(db, where, tournament_id, through, limit)


def redact(db: Db, tournament_id: int, member: int) -> None:
    """Take a member's rows out of every edition of a tournament. The others keep their places."""
    for edition in _select(db, "tournament_id = ?", tournament_id):
        if edition.board.row(member) is None:
            continue
        rows = np.frombuffer(_packed(edition.board), _ROW)
        top = tuple(row for row in edition.week_top.rows if row.member != member)
        redacted = replace(
            edition,
            board=_unpacked(rows[rows["member"] != member].tobytes()),
            week_top=replace(edition.week_top, rows=top),
            redactions=edition.redactions + 1,
        )
        sql.update(db, "editions", {"id": edition.id}, _row(redacted))
