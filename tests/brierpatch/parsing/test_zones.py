import csv
from importlib.resources import files
from zoneinfo import ZoneInfo

import pytest

from brierpatch.errors import Refusal
from brierpatch.parsing.zones import ABBREVIATIONS, read_zone, zone_suggestions

NAMES = {
    "Europe/Rome": ["Europe/Rome", " europe / ROME ", "rome", "Milan", "Italy"],
    "Europe/Athens": ["Athens"],
    "Europe/Madrid": ["Spain", "Barcelona"],
    "America/New_York": ["america/new york", "New York", "ET", "est", "Eastern Time", "NYC"],
    "America/Los_Angeles": ["San Francisco", "PST", "Pacific Standard Time", "seattle"],
    "America/Sao_Paulo": ["São Paulo", "sao paulo"],
    "America/Port-au-Prince": ["port au prince"],
    "Asia/Kolkata": ["Mumbai", "india"],
    "Europe/London": ["London", "UK", "BST"],
    "Europe/Berlin": ["CET", "Germany"],
    "UTC": ["utc", "GMT", "UTC+0"],
    "Etc/GMT-2": ["UTC+2", "GMT+2", "+02:00"],
    "Etc/GMT+5": ["UTC−5"],
}


@pytest.mark.parametrize(("text", "key"), [(text, key) for key in NAMES for text in NAMES[key]])
def test_names(text, key):
    assert read_zone(text).key == key


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("IST", "Asia/Kolkata"),
        ("CST", "Asia/Shanghai"),
        ("Australia", "Australia/Perth"),
        ("Newcastle", "Europe/London"),
        ("Valencia", "Europe/Madrid"),
        ("Europe/Rom", "Did you mean Europe/Rome"),
        ("Lodnon", "Did you mean Europe/London"),
        *[(text, "not a time zone") for text in ("", "Europe", "localtime", "UTC+30", "../UTC")],
    ],
)
def test_a_refusal_says_what_to_type(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_zone(text)


def test_every_zone_on_offer_reloads_from_its_key():
    with (files("brierpatch.parsing") / "place_zones.csv").open(encoding="utf-8") as table:
        keys = {key for row in csv.DictReader(table) for key in row["zones"].split()}
    for key in keys | set(ABBREVIATIONS.values()):
        assert read_zone(key.lower()) is ZoneInfo(key)


def test_suggestions():
    assert zone_suggestions("new y")[0] == "America/New_York"
    assert zone_suggestions("ist")[:2] == ["Asia/Kolkata", "Europe/Dublin"]
    assert len(set(zone_suggestions(""))) == len(zone_suggestions("a")) == 25
    assert zone_suggestions("q" * 10_000) == []
