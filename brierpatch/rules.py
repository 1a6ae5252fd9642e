"""The conventions that a board is scored under."""

import math
from dataclasses import dataclass
from enum import StrEnum


class Score(StrEnum):
    """A scoring rule. Both are losses: lower is better."""

    BRIER = "brier"
    LOG = "log"

    @property
    def row(self) -> int:
        """Where this rule stands in arrays that hold one row per rule."""
        return list(Score).index(self)

    @property
    def label(self) -> str:
        """The rule's name in a heading."""
        return self.value.title()


class Basis(StrEnum):
    """Which of a member's forecasts on a question are scored."""

    FINAL = "final"
    FIRST = "first"
    TIME = "time"


class Coverage(StrEnum):
    """What a skipped question costs."""

    FIELD = "field"
    COIN = "coin"
    COMMON = "common"


class Prize(StrEnum):
    """What members play for: top places, or a payout per point."""

    RANK = "rank"
    POINTS = "points"


@dataclass(frozen=True, slots=True)
class Rules:
    """A tournament's rules. `min_answers=None` lets the threshold grow with the season."""

    score: Score = Score.BRIER
    basis: Basis = Basis.FINAL
    coverage: Coverage = Coverage.FIELD
    min_answers: int | None = None
    sealed: bool = True
    prize: Prize = Prize.RANK
    places: int = 1

    def answers_needed(self, scored: int) -> int:
        """How many of `scored` questions a member must have answered to be ranked."""
        if self.min_answers is not None:
            return self.min_answers
        if self.coverage is Coverage.COMMON:
            return math.ceil(0.75 * scored)
        return min(5, math.ceil(scored / 2))
