"""What a column's heading means, and which row holds the headings."""

import re
from collections.abc import Sequence
from enum import StrEnum

from brierpatch.sheets.text import identity


class Field(StrEnum):
    """The columns of the long layout."""

    QUESTION = "question"
    FORECASTER = "forecaster"
    PROBABILITY = "probability"
    OUTCOME = "outcome"
    OPTION = "option"
    FORECAST_AT = "forecast_at"
    OPENS_AT = "opens_at"
    CLOSES_AT = "closes_at"
    LOCKED_AT = "locked_at"
    KNOWN_AT = "known_at"
    WEIGHT = "weight"
    TAGS = "tags"
    QUESTION_ID = "question_id"
    FORECASTER_ID = "forecaster_id"
    STATUS = "status"


# The likeliest first: where a file has two of them, the earlier one is used.
_SYNONYMS = {
    Field.QUESTION: "question title, question text, question name, title, event, statement",
    Field.FORECASTER: "forecaster name, forecast created by, member, participant, player, "
    "predictor, entrant, username, user name, user, person, name, your name, full name, "
    "display name, nickname, what is your name, discord name, discord username, author",
    Field.PROBABILITY: "prob, probability of yes, probability yes, p yes, chance, chance of yes, "
    "forecast, prediction, likelihood, percent, percentage, estimate, p",
    Field.OUTCOME: "outcomes, resolution, result, resolved as, actual, happened",
    Field.OPTION: "multiple choice option, choice, answer option",
    Field.FORECAST_AT: "forecast created at, forecast time, forecast date, predicted at, "
    "submitted at, submitted, timestamp, created at, datetime, date, time",
    Field.OPENS_AT: "opens, opened at, opened, open time, open date, question created at",
    Field.CLOSES_AT: "closes, closed at, close time, close date, closing date, deadline",
    Field.LOCKED_AT: "locked",
    Field.KNOWN_AT: "known, resolved at, resolution time, resolution date",
    Field.WEIGHT: "weights, question weight",
    Field.TAGS: "tag, question tags, category, topic",
    Field.QUESTION_ID: "qid, question number",
    Field.FORECASTER_ID: "member id, user id, participant id, player id",
}


def heading_key(heading: str) -> str:
    """ "Closes_At (UTC)" and "closes at" are both "closesat"."""
    return re.sub(r"\([^()]*\)|[\W_]", "", identity(heading[:200]))


_MEANINGS = {
    heading_key(name): (field, preference)
    for field in Field
    for preference, name in enumerate([field.value, *_SYNONYMS.get(field, field).split(",")])
    if preference == 0 or heading_key(name) != heading_key(field)
}


def field_of(heading: str) -> Field | None:
    """The field that a heading names, if any."""
    return _MEANINGS.get(heading_key(heading), (None, 0))[0]


def find_fields(headings: Sequence[str]) -> dict[Field, list[int]]:
    """For each field, the columns that name it best: one, unless a heading is repeated."""
    found: dict[Field, dict[int, list[int]]] = {}
    for column, heading in enumerate(headings):
        if meaning := _MEANINGS.get(heading_key(heading)):
            found.setdefault(meaning[0], {}).setdefault(meaning[1], []).append(column)
    return {field: columns[min(columns)] for field, columns in found.items()}


def is_long(headings: Sequence[str]) -> bool:
    """Whether these head a row per forecast, even if one of the three main columns is missing."""
    fields = set(find_fields(headings))
    has_question = bool(fields & {Field.QUESTION, Field.QUESTION_ID})
    has_forecaster = bool(fields & {Field.FORECASTER, Field.FORECASTER_ID})
    if Field.PROBABILITY in fields:
        return has_question or (has_forecaster and Field.OUTCOME in fields)
    return has_question and has_forecaster


def find_header(head: Sequence[Sequence[str]]) -> int:
    """Which of a file's first rows holds the headings: the titles above it are narrower."""
    filled = [sum(1 for cell in row if cell) for row in head]
    widest = max(filled)

    def is_header(index: int) -> bool:
        row, width = head[index], filled[index]
        if width == widest or (width == widest - 1 > 1 and not row[0]):  # A blank corner.
            return True
        # Some data may stand under no heading, so names that we know outweigh a gap.
        known = len(find_fields(row))
        return known >= 2 or (known == 1 and width > max(2, widest / 2))

    return next(filter(is_header, range(len(head))))
