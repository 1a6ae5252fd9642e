"""Removing a member from the ledger, and from the bytes that deleted rows leave behind."""

from storage import process_notes, sql
from storage.exclusions import Exclusion
from storage.members import Member
from storage.sql import Db

_IDENTIFYING = ("members", "drafts", "suggestions")
_OWED = "rewrite owed"


def servers_of(db: Db, user_id: int) -> list[int]:
    """The servers on which anything is stored under a user's id."""
    query = """
        SELECT guild_id FROM members WHERE user_id = ?1
        UNION SELECT guild_id FROM drafts WHERE user_id = ?1
        UNION SELECT guild_id FROM erasure_marks JOIN tournaments t ON t.id = tournament_id
        WHERE user_id = ?1"""
    return sql.column(db, query, user_id)


def marks_of(db: Db, guild_id: int, user_id: int) -> dict[int, Exclusion]:
    """The markers that earlier erasures left, by tournament."""
    query = """
        SELECT t.id, mode FROM tournaments t CROSS JOIN erasure_marks ON tournament_id = t.id
        WHERE guild_id = ? AND user_id = ?"""
    return {key: Exclusion(mode) for key, mode in db.execute(query, (guild_id, user_id))}


def mark(db: Db, tournament_id: int, user_id: int, mode: Exclusion) -> None:
    """Keep a user unranked or voided in a running tournament, should they come back."""
    query = "REPLACE INTO erasure_marks (tournament_id, user_id, mode) VALUES (?, ?, ?)"
    db.execute(query, (tournament_id, user_id, mode))


def remove_member(db: Db, member: Member) -> None:
    """Delete a member with every row that hangs on them, and take them out of the record."""
    key = (member.guild_id, member.number)
    db.execute("UPDATE events SET actor = NULL WHERE guild_id = ? AND actor = ?", key)
    db.execute(
        "UPDATE events SET subject = NULL, reason = '' WHERE guild_id = ? AND subject = ?", key
    )
    db.execute(
        "UPDATE held_results SET actor = NULL "
        "WHERE question_id IN (SELECT id FROM questions WHERE guild_id = ?) AND actor = ?",
        key,
    )
    db.execute("DELETE FROM members WHERE guild_id = ? AND number = ?", key)
    process_notes.put(db, _OWED, "yes")


def remove_drafts(db: Db, guild_id: int, user_id: int) -> None:
    """Delete what a user left unconfirmed. It needs no member row, so none takes it along."""
    db.execute("DELETE FROM drafts WHERE guild_id = ? AND user_id = ?", (guild_id, user_id))


def is_rewrite_owed(db: Db) -> bool:
    """Whether anybody was erased since the last `rewrite_identifying_tables`."""
    return bool(process_notes.get(db, _OWED))


def rewrite_identifying_tables(db: Db) -> None:
    """Move the tables that hold ids and names to fresh pages, and zero the old ones.

    `secure_delete` zeroes a deleted row, but not the copy that a page split once left in a page's
    unused space. VACUUM would, but it stops every write for as long as the whole file takes.
    """
    assert not sql.scalar(db, "PRAGMA foreign_keys"), "the deletions would cascade"
    for table in _IDENTIFYING:
        db.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
        db.execute(f"DELETE FROM {table}")
        db.execute(f"INSERT INTO {table} SELECT * FROM kept")
        db.execute("DROP TABLE kept")
    process_notes.put(db, _OWED, "")
