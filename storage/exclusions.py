"""Who is unranked or voided in a tournament."""

from enum import StrEnum

from storage.sql import Db


class Exclusion(StrEnum):
    """An unranked member's forecasts still count toward the field. A voided member's do not."""

    UNRANKED = "unranked"
    VOIDED = "voided"


# Those who erased their data while the tournament ran, and have since come back.
_RETURNED = """
    SELECT t.id AS tournament_id, t.guild_id, m.number AS member, mark.mode
    FROM erasure_marks mark JOIN tournaments t ON t.id = mark.tournament_id
    CROSS JOIN members m ON m.user_id = mark.user_id AND m.guild_id = t.guild_id
    WHERE mark.tournament_id = :id
"""


def of_tournament(db: Db, tournament_id: int) -> dict[int, Exclusion]:
    """Each excluded member's mode. A moderator's ruling comes before an erasure's marker."""
    query = (
        f"SELECT member, mode, 0 FROM ({_RETURNED}) UNION ALL "
        "SELECT member, mode, 1 FROM exclusions WHERE tournament_id = :id ORDER BY 3"
    )
    return {member: Exclusion(mode) for member, mode, _ in db.execute(query, {"id": tournament_id})}


def put(db: Db, guild_id: int, tournament_id: int, member: int, mode: Exclusion | None) -> None:
    """Exclude a member, or with `None` lift a moderator's exclusion."""
    key = (tournament_id, member)
    db.execute("DELETE FROM exclusions WHERE tournament_id = ? AND member = ?", key)
    if mode is not None:
        query = "INSERT INTO exclusions (tournament_id, member, guild_id, mode) VALUES (?, ?, ?, ?)"
        db.execute(query, (*key, guild_id, mode))


def retire_erasure_marks(db: Db, tournament_id: int) -> None:
    """Drop a finished tournament's markers. Those who came back stay as the final had them."""
    query = f"INSERT OR IGNORE INTO exclusions (tournament_id, guild_id, member, mode) {_RETURNED}"
    db.execute(query, {"id": tournament_id})
    db.execute("DELETE FROM erasure_marks WHERE tournament_id = ?", (tournament_id,))
