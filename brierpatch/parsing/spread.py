"""Finding the number meant for each option in `50 30 20` or `Red 50, Blue 30, Green 20`."""

import re
from collections.abc import Sequence

from brierpatch.errors import Refusal
from brierpatch.parsing.numbers import Number, read_number
from brierpatch.parsing.typed import tidy

# Tried in order, since a comma may be a decimal comma and a slash may be a fraction.
_SEPARATORS = (r",? ?[ ;|] ?|,$", r"[ ;|,]+", r"(?<=[\d%]) ?[ ;|,/:+-] ?")
_NUMBER = r"(?P<number>\d{1,9}/\d{1,9}|(?:\d{1,9}(?:[.,]\d{1,20})?|\.\d{1,20})(?: ?%)?)"
_LINK = r" ?(?:[:=-] ?)?"


def numbers_in_order(typed: str, count: int) -> list[Number] | None:
    """The numbers in tidied text, if it holds exactly `count` of them and nothing else."""
    typed = re.sub(r" (?:in|out of) ", "/", typed.replace(" %", "%")).replace(" and ", " ")
    for separator in _SEPARATORS:
        pieces = [piece for piece in re.split(separator, typed.strip("[]()")) if piece]
        if len(pieces) == count:
            try:
                return [read_number(piece) for piece in pieces]
            except Refusal:
                continue
    return None


def numbers_by_name(typed: str, options: Sequence[str]) -> dict[int, Number] | None:
    """The number beside each option that tidied text names, by the option's position."""
    names = [tidy(option, "an option", len(option)) for option in options]
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    name = f"(?P<name>{any_name})"
    for entry in (rf"{name}(?!(?<=\d)\d){_LINK}{_NUMBER}", rf"{_NUMBER}(?!\d){_LINK}{name}"):
        pattern = re.compile(rf"{entry}(?:$|[ ,;|/]+)")
        found: dict[int, Number] = {}
        position = 0
        while (match := pattern.match(typed, position)) and names.count(match["name"]) == 1:
            index = names.index(match["name"])
            if index in found:
                break
            found[index] = read_number(match["number"])
            position = match.end()
        if found and position == len(typed):
            return found
    return None
