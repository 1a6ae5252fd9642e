"""Whether the tick has anything to do."""

from dataclasses import dataclass

from storage.sql import Db, scalar


@dataclass(frozen=True, slots=True)
class Agenda:
    """Which kinds of work have come due."""

    transitions: bool
    editions: bool
    posts: bool
    cards: bool
    purges: bool


_JOBS = {
    "transitions": (
        "questions.open_due",
        "questions.remind_due",
        "questions.reveal_due",
        "questions.overdue_due",
        "held_results.release_due",
        "servers.weekly_due",
        "drafts.expiry_due",
    ),
    "editions": ("tournaments.edition_due",),
    "posts": ("outbox.send_due",),
    "cards": ("questions.card_due",),
    "purges": ("servers.purge_due",),
}
_QUERY = "SELECT " + ", ".join(
    " OR ".join(f"EXISTS (SELECT 1 FROM {job.split('.')[0]} WHERE {job} <= ?1)" for job in jobs)
    for jobs in _JOBS.values()
)


def at(db: Db, now: float) -> Agenda:
    """One look at the front of each index of due times."""
    return Agenda(*map(bool, db.execute(_QUERY, (now,)).fetchone()))


def has_reveal_by(db: Db, time: float) -> bool:
    """Whether any question's crowd is to be shown by then."""
    return bool(scalar(db, "SELECT 1 FROM questions WHERE reveal_due <= ? LIMIT 1", time))
