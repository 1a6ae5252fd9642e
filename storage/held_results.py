"""Results that wait for their announcement. Until then their questions are simply unresolved."""

from dataclasses import astuple, dataclass

from storage import sql
from storage.sql import Db


@dataclass(frozen=True, slots=True)
class Result:
    """A moderator's ruling on what happened."""

    actor: int | None
    outcome: int
    known_at: float | None
    evidence: str
    reason: str


_COLUMNS = ", ".join(Result.__slots__)


def hold(db: Db, question_id: int, result: Result, until: float) -> None:
    """Keep a result for later, in place of any held before."""
    query = (
        f"REPLACE INTO held_results (question_id, release_due, {_COLUMNS}) VALUES (?,?,?,?,?,?,?)"
    )
    db.execute(query, (question_id, until, *astuple(result)))


def release_time(db: Db, question_id: int) -> float | None:
    """When a question's held result will be announced. What it says stays here."""
    query = "SELECT release_due FROM held_results WHERE question_id = ?"
    due: float | None = sql.scalar(db, query, question_id)
    return due


def drop(db: Db, question_id: int) -> None:
    """Forget a question's held result, if it has one."""
    db.execute("DELETE FROM held_results WHERE question_id = ?", (question_id,))


def take_due(db: Db, now: float) -> list[tuple[int, int, Result]]:
    """Remove the results whose time has come: server, question id and result."""
    query = f"""
        SELECT q.guild_id, q.id, {_COLUMNS} FROM held_results CROSS JOIN questions q
        ON q.id = question_id WHERE release_due <= ? AND q.revealed ORDER BY release_due, q.id"""
    due = [(row[0], row[1], Result(*row[2:])) for row in db.execute(query, (now,))]
    for _, question_id, _ in due:
        drop(db, question_id)
    return due
