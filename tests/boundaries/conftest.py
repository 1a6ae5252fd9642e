import pickle

import pytest

from brierpatch import limits
from services.workshop import Workshop

_drawn = {}


@pytest.fixture
def charts(monkeypatch):
    """What each chart was given, and its alt text. The same data is drawn only once."""
    noted, draw = [], Workshop.draw

    async def draw_once(workshop, job, *data):
        given = (job.__name__, pickle.dumps(data))
        if given not in _drawn:
            _drawn[given] = await draw(workshop, job, *data)
        noted.append((*given, _drawn[given].alt))
        return _drawn[given]

    monkeypatch.setattr(Workshop, "draw", draw_once)
    return noted


@pytest.fixture
def tireless(monkeypatch, charts):
    """Let a walk make hundreds of presses while the clock stands still."""
    monkeypatch.setattr(limits, "ACTIONS_PER_MINUTE", 10_000)
