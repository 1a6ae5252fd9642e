import pytest
from hypothesis import given
from hypothesis import strategies as st

from brierpatch.errors import Refusal
from brierpatch.parsing.numbers import read_number

BARE = {
    "70": 70,
    " 0,7 ": 0.7,
    ".7": 0.7,
    "7.": 7,
    "1E-05": 1e-5,
    "−5": -5,
    "٧٠": 70,
    "0,125": 0.125,
}
SCALED = {
    **dict.fromkeys(["70%", "70 %", "７０％", "%70", "70\u202f%", "\u200e70%", "70 percent"], 0.7),
    **dict.fromkeys(["7/10", "7 in 10", "7 out of 10"], 0.7),
    **dict.fromkeys(["1 in 1,000", "1/1000", "1 in 1 000", "1 in 1.000", "0,1%"], 0.001),
    **{"12,3%": 0.123, "½": 0.5, "1 in 2,5": 0.4},
}


@pytest.mark.parametrize("text", BARE)
def test_a_bare_number_leaves_its_scale_open(text):
    assert read_number(text) == (BARE[text], False)


@pytest.mark.parametrize("text", SCALED)
def test_a_percentage_or_ratio_fixes_its_scale(text):
    assert read_number(text) == (SCALED[text], True)


@pytest.mark.parametrize(
    "text",
    ["", "nan", "inf", "1e999", "1/0", "1_0", "7 0", "1.2.3", "33⅓", "½0", "10²", "70%%", "0x10"],
)
def test_what_is_not_a_number_is_refused(text):
    with pytest.raises(Refusal):
        read_number(text)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_float_reads_back_with_a_point_or_a_comma(value):
    assert read_number(repr(value)) == read_number(repr(value).replace(".", ",")) == (value, False)
