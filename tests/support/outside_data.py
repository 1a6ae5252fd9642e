"""Real contests with published scores, kept outside the repository."""

import os
from pathlib import Path

import pytest

_BESIDE_CHECKOUT = Path(__file__).resolve().parents[3] / "shared" / "data"
FOLDER = Path(os.environ.get("BRIERPATCH_TEST_DATA", _BESIDE_CHECKOUT))


def outside_file(name):
    """The path of a data file; the test is skipped where it is absent."""
    path = FOLDER / name
    if not path.exists():
        pytest.skip(f"{name} is not in BRIERPATCH_TEST_DATA")
    return path
