"""Keeping garbage collection short, and an idle process small."""

import ctypes
import gc
import sys

# Python's default, 700 in 3.11, has it walk a rush's waiting interactions again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def settle_in() -> None:
    """Call once everything is loaded. Collections then skip the libraries and the commands."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


async def give_back() -> None:
    """Return what has been freed to the system. glibc would keep a busy hour's peak for good."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
