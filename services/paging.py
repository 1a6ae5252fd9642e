"""One page of a long list."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Paged(Generic[T]):
    """`page` counts from 0, and an empty list still has one page."""

    items: list[T]
    page: int
    pages: int
    total: int


def page_of(total: int, page: int, size: int, fetch: Callable[[int, int], list[T]]) -> Paged[T]:
    """The page asked for, or the nearest that exists. `fetch` takes a count and a start."""
    pages = max(1, math.ceil(total / size))
    page = min(max(page, 0), pages - 1)
    return Paged(fetch(size, page * size), page, pages, total)
