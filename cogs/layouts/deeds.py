"""Entries of the public record in words: in the log, a question's history and notices."""

from collections.abc import Mapping
from typing import Any

from brierpatch.phrases import counted
from cogs.kit.pages import Page, embed
from cogs.kit.routes import Route
from cogs.kit.text import name, name_of, plain, prose, when
from cogs.layouts.card import HISTORY, MINE, outcome_of
from services.history import Deed
from services.paging import Paged
from storage.events import Kind
from storage.exclusions import Exclusion
from storage.tournaments import Tournament

LOG = Route("log")

_SENTENCES = {
    Kind.SET_UP: "{actor} changed the server's settings.",
    Kind.TOURNAMENT_CREATED: "{actor} started {tournament}.",
    Kind.TOURNAMENT_EDITED: "{actor} changed {tournament}.",
    Kind.TOURNAMENT_ENDED: "{actor} ended {tournament}.",
    Kind.IMPORTED: "{actor} imported {tournament}.",
    Kind.EXCLUDED: "{actor} {exclusion} in {tournament}.",
    Kind.ERASED: "A member erased their data.",
    Kind.ASKED: "{actor} asked {question}.",
    Kind.EDITED: "{actor} edited {question}.",
    Kind.REPOSTED: "{actor} posted {question} again.",
    Kind.LOCKED: "{actor} locked {question} early.",
    Kind.HELD: "{actor} entered a result for {question}, held until {until}.",
    Kind.RELEASE_CANCELLED: "{actor} cancelled the held result of {question}.",
    Kind.RESOLVED: "{actor} resolved {question}: {outcome}",
    Kind.CORRECTED: "{actor} corrected {question}: {outcome}",
    Kind.ANNULLED: "{actor} annulled {question}.",
    Kind.UNRESOLVED: "{actor} took back the ruling on {question}.",
    Kind.SUGGESTION_DECLINED: "{actor} declined a suggestion.",
}
_EXCLUSIONS = {
    Exclusion.UNRANKED: "took {} out of the ranking",
    Exclusion.VOIDED: "voided the forecasts of {}",
    None: "restored {}",
}
_LONG_PARTS = {"title", "criteria", "options", "tags"}
_ROOM_FOR_CHANGES = 1100  # Before and after, in two notices, within a message's 6,000 characters.
_PARTS = {
    "closes_at": "Deadline",
    "opens_at": "Opens",
    "resolves_at": "Result expected",
    "ends_at": "Ends",
}


def sentence(deed: Deed) -> str:
    """Who did what."""
    event, question = deed.event, deed.question
    has_outcome = question is not None and event.outcome is not None
    mode = event.detail.get("mode")
    return _SENTENCES[event.kind].format(
        actor=name(deed.actor) if deed.actor else "A moderator",
        tournament=name_of(deed.tournament) if deed.tournament else "a tournament",
        question=f"#{question.number}" if question else "a question",
        outcome=outcome_of(question, event.outcome or 0) if question and has_outcome else "",
        exclusion=_EXCLUSIONS[mode].format(name(deed.subject)),
        until=when(event.detail.get("until")),
    )


def particulars(deed: Deed, room: int = 1010) -> list[str]:
    """The reason, evidence, time known and changes, each in at most `room` characters."""
    event = deed.event
    lines = []
    if event.reason:
        lines.append(f"Reason: {prose(event.reason, room)}")
    if event.evidence:
        lines.append(f"Evidence: {prose(event.evidence, room)}")
    if event.known_at is not None:
        lines.append(f"The outcome was known on {when(event.known_at)}.")
    if event.detail.get("asked_again"):
        lines.append(f"Asked again as #{event.detail['asked_again']}.")
    if event.kind in {Kind.EDITED, Kind.TOURNAMENT_EDITED}:
        lines += change_lines(event.detail, room)
    return lines


def change_lines(changes: Mapping[str, Any], room: int = 1010) -> list[str]:
    """Each changed part, as it was and as it is. Long ones share the room, so that all show."""
    room = min(room, _ROOM_FOR_CHANGES // max(1, len(changes.keys() & _LONG_PARTS)))

    def spelled(part: str, value: Any) -> str:
        if value is None or value in ("", [], ()):
            return "none"
        if part.endswith("_at"):
            return when(value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        return plain("; ".join(value) if isinstance(value, list | tuple) else str(value), room)

    return [
        f"**{_PARTS.get(part, part.replace('_', ' ').capitalize())}:** "
        f"{spelled(part, old)} → {spelled(part, new)}"
        for part, (old, new) in changes.items()
    ]


def question_history(number: int, entries: Paged[Deed]) -> Page:
    """Everything that was done to a question. Nothing in it is ever overwritten."""
    buttons = [*HISTORY.pager(entries, number), MINE.button("The question", number)]
    return Page([embed(f"History of #{number}", _entries(entries))], [buttons])


def log(tournament: Tournament | None, entries: Paged[Deed]) -> Page:
    """A page of moderators' actions, newest first."""
    title = "Moderators' actions" + (f" · {name_of(tournament)}" if tournament else "")
    footer = f"{counted(entries.total, 'action')} · page {entries.page + 1} of {entries.pages}"
    pager = LOG.pager(entries, tournament.id if tournament else 0)
    return Page([embed(title, _entries(entries) or ["Nothing yet."], footer=footer)], [pager])


def _entries(entries: Paged[Deed]) -> list[str]:
    room = 3000 // max(1, sum(len(particulars(deed)) * 2 for deed in entries.items))
    return [
        line
        for deed in entries.items
        for line in (f"{when(deed.event.at)}", sentence(deed), *particulars(deed, max(room, 30)))
    ]
