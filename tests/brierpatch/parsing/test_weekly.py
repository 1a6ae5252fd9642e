from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from brierpatch.errors import Refusal
from brierpatch.parsing.weekly import Weekly, read_weekly

SLOTS = st.builds(Weekly, st.integers(0, 6), st.integers(0, 1439))
TYPED = {
    **dict.fromkeys(["mon 09:00", "Monday 9am", "every Monday", "9:00 on mondays"], Weekly(0, 540)),
    **{"Tues, 6.30pm": Weekly(1, 1110), "sunday midnight": Weekly(0, 0), " OFF ": None},
}


@pytest.mark.parametrize("text", TYPED)
def test_reading(text):
    assert read_weekly(text) == TYPED[text]


@pytest.mark.parametrize("text", ["", "09:00", "mon 9", "mon 25:00", "mon fri 9am", "mon 9am ET"])
def test_refusals(text):
    with pytest.raises(Refusal):
        read_weekly(text)


def test_spelling():
    assert (str(Weekly(0, 540)), Weekly(0, 540).spelled) == ("mon 09:00", "Mondays at 09:00")


@given(SLOTS)
def test_both_spellings_read_back(slot):
    assert read_weekly(str(slot)) == read_weekly(slot.spelled) == slot


@given(SLOTS, st.sampled_from(["Europe/Rome", "America/Santiago", "Australia/Lord_Howe"]))
@example(Weekly(6, 150), "Europe/Rome")  # skipped in March and repeated in October
@example(Weekly(5, 1410), "America/Nuuk")  # skipped into the next day
def test_it_comes_once_a_week_all_year(slot, key):
    zone = ZoneInfo(key)
    moments = [slot.next_after(datetime(2027, 1, 1, tzinfo=UTC).timestamp(), zone)]
    for _ in range(53):
        moments.append(slot.next_after(moments[-1], zone))
    for earlier, later in pairwise(moments):
        assert abs(later - earlier - 7 * 86_400) <= 3600
        assert slot.next_after(earlier + 1800, zone) == slot.next_after(later - 1, zone) == later
    shown = [
        datetime.fromtimestamp(moment, zone) - timedelta(minutes=slot.minute) for moment in moments
    ]
    assert sum((day.weekday(), day.hour, day.minute) != (slot.day, 0, 0) for day in shown) <= 1
