"""Answers in the quiz. No tournament reads them."""

from storage.sql import Db

Answer = tuple[float, bool]


def add(db: Db, guild_id: int, member: int, round_id: int, position: int, answer: Answer) -> None:
    """Store the chance given that a statement was true, and whether it was."""
    query = (
        "INSERT INTO quiz_answers (guild_id, member, round, position, probability, was_true) "
        "VALUES (?, ?, ?, ?, ?, ?)"
    )
    db.execute(query, (guild_id, member, round_id, position, *answer))


def of_round(db: Db, guild_id: int, member: int, round_id: int) -> list[Answer]:
    """One round's answers so far, in order."""
    return _select(db, "AND round = ? ORDER BY position", guild_id, member, round_id)


def latest(db: Db, guild_id: int, member: int, limit: int) -> list[Answer]:
    """A member's last answers, newest first."""
    return _select(db, "ORDER BY round DESC, position DESC LIMIT ?", guild_id, member, limit)


def last_round(db: Db, guild_id: int, member: int) -> int | None:
    """The newest round in which a member has answered."""
    query = "SELECT max(round) FROM quiz_answers WHERE guild_id = ? AND member = ?"
    round_id: int | None = db.execute(query, (guild_id, member)).fetchone()[0]
    return round_id


def _select(db: Db, rest: str, *parameters: object) -> list[Answer]:
    query = (
        f"SELECT probability, was_true FROM quiz_answers WHERE guild_id = ? AND member = ? {rest}"
    )
    return [(chance, bool(was_true)) for chance, was_true in db.execute(query, parameters)]
