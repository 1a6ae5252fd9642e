"""Keeping each question's card current without an edit per forecast."""

import json
from collections.abc import Iterable

from storage import sql
from storage.questions import StoredQuestion
from storage.sql import Db

# Discord limits edits of old messages tightly.
DEBOUNCE = 60


def count_changed(db: Db, question_ids: Iterable[int], now: float) -> None:
    """Ask for one edit a little later, however many forecasts arrive until then."""
    db.execute(
        "UPDATE questions SET card_changes = card_changes + 1, card_due = coalesce(card_due, ?) "
        "WHERE id IN (SELECT value FROM json_each(?))",
        (now + DEBOUNCE, json.dumps(list(question_ids))),
    )


def mark_shown(db: Db, shown: StoredQuestion, now: float) -> None:
    """Note that the card shows `shown`. If the question has moved on since, another edit is due."""
    db.execute(
        "UPDATE questions SET card_due = "
        "CASE WHEN revision != ? THEN ? WHEN card_changes != ? THEN ? END WHERE id = ?",
        (shown.revision, now, shown.card_changes, now + DEBOUNCE, shown.id),
    )


def posted(db: Db, question_id: int, channel_id: int, message_id: int, now: float) -> None:
    """Note where a card is. Any change to its question may have come after it was drawn."""
    db.execute(
        "UPDATE questions SET card_channel_id = ?, card_message_id = ?, "
        "card_due = CASE WHEN revision + card_changes > 0 THEN ? END WHERE id = ?",
        (channel_id, message_id, now, question_id),
    )


def servers_due(db: Db, now: float) -> list[int]:
    """The servers that have a stale card."""
    return list(set(sql.column(db, "SELECT guild_id FROM questions WHERE card_due <= ?", now)))


def due(db: Db, guild_id: int, now: float) -> list[int]:
    """The ids of one server's questions with a stale card."""
    query = "SELECT id FROM questions WHERE card_due <= ? AND +guild_id = ?"
    return sql.column(db, query, now, guild_id)


def put_off(db: Db, stale: Iterable[StoredQuestion], until: float) -> None:
    """Leave these cards for later, but for any whose question has changed again."""
    query = "UPDATE questions SET card_due = ? WHERE id = ? AND revision = ?"
    db.executemany(query, [(until, question.id, question.revision) for question in stale])


def servers_put_off(db: Db, now: float) -> set[int]:
    """The servers with a card that is waiting for longer than any debounce."""
    return set(sql.column(db, "SELECT guild_id FROM questions WHERE card_due > ?", now + DEBOUNCE))


def bring_forward(db: Db, guild_id: int, now: float) -> None:
    """Make those cards of one server due."""
    query = "UPDATE questions SET card_due = ? WHERE card_due > ? AND +guild_id = ?"
    db.execute(query, (now, now + DEBOUNCE, guild_id))
