"""Counting systems, ramps and charts with indices, as text and as files."""

import random
from contextlib import suppress

import pytest

import bjmath as bj
from bjmath.model.counter.ramp import Ramp
from bjmath.model.counts import SYSTEMS, CountMethod, System
from bjmath.model.errors import InputError
from bjmath.model.indexed import Index

OWN_TAGS = "A=-1 2=0.5 3=1 4=1 5=2 6=1 7=0 8=0 9=0 T=-1"
PLAYS = bj.IndexChart(
    bj.Game("INF S17 LS").chart(),
    (
        Index("hard 12", "2", "action", 9, "stand", "double", 3e-5),
        Index("insurance", "A", "insurance", 3, "decline", "insure", 2e-5),
        Index("hard 11", "6", "action", -9, "stand", "hit", 1.5e-5),
        Index("hard 12", "2", "action", 3, "hit", "stand", 1e-5),
        Index("hard 11", "6", "action", -4, "hit", "double", 5e-6),
        Index("hard 16", "T", "fallback", 0, "hit", "stand"),
    ),
    CountMethod(System.of(OWN_TAGS), "truncate", 0.25),
)


def saved_text(tmp_path, name="plays.csv"):
    PLAYS.save(tmp_path / name)
    return (tmp_path / name).read_text(encoding="utf-8")


def read(tmp_path, text):
    (tmp_path / "edited.csv").write_text(text, encoding="utf-8")
    return bj.IndexChart.read(tmp_path / "edited.csv")


def mangled(text, seed, times):
    chance = random.Random(seed)
    pieces = ["", *'-+=:,;." \n/{}[]09AT\0é²٣', "nan", "1e99", "9" * 30, "null", "split", "chart"]
    for _ in range(times):
        changed = text
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(min(len(changed), 2_000) + 1)
            changed = changed[:at] + chance.choice(pieces) + changed[at + chance.randint(0, 3) :]
        yield changed


@pytest.mark.parametrize("name", ["plays.csv", "plays.json"])
def test_round_trip(tmp_path, name):
    PLAYS.save(tmp_path / name)
    assert bj.IndexChart.read(tmp_path / name) == PLAYS


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(",", ";").replace("0.25", "0,25"),
        lambda text: "My indices\n\n" + text.upper(),
        lambda text: text.replace("at_or_above", "At or above").replace("deck_step", "Deck step"),
        lambda text: text.replace("hard ", "hard\xa0").replace(",-", ",\N{MINUS SIGN}"),
    ],
)
def test_a_file_as_people_save_it(tmp_path, resave):
    assert read(tmp_path, resave(saved_text(tmp_path))) == PLAYS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("action,9,", "action,2.5,", "line 2: an index is a whole number"),
        ("action,9,", "action,3,", "this index twice"),
        ("9,stand,double", "9,hit,double", "make them agree"),
        ("9,stand,double", "9,stand,split", "cannot be the action"),
        ("hard 5,2,chart", "hard 20,2,chart", "two codes"),
        ("truncate", "floor", "one system"),
        ("deck_step", "step", "no column 'deck_step'"),
        ("at_or_above", "above", "no column 'at_or_above'"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, saved_text(tmp_path).replace(old, new, 1))


def test_an_index_kept_without_its_inner_neighbour_takes_over_from_the_chart():
    top = PLAYS.top(3)
    assert [top.at(count)["hard 12", "2"] for count in (0, 8, 9)] == ["H", "H", "Dh"]
    assert [top.at(count)["hard 11", "6"] for count in (-10, -9, 0)] == ["S", "Dh", "Dh"]
    assert PLAYS.top(6) == PLAYS


def test_top_goes_by_worth_and_not_by_the_files_order():
    backwards = bj.IndexChart(PLAYS.chart, PLAYS.indices[::-1], PLAYS.method)
    assert backwards.top(2) == PLAYS.top(2)


@pytest.mark.parametrize(
    "text", ["Hi-Lo", "hilo", "A-T: -1 1 1 1 1 1 0 0 0 -1", "2-A: 1,1,1,1,1,0,0,0,-1,-1"]
)
def test_spellings_of_a_system(text):
    assert System.of(text).tags == (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1)


def test_only_ko_is_unbalanced():
    assert [name for name in SYSTEMS if not CountMethod(System.of(name)).is_true_count] == ["ko"]


def test_a_ramps_first_bet_also_holds_below():
    assert [Ramp.of("2=4, -1=0, 1=1.5").bet(count) for count in (-5, 0, 1, 9)] == [0, 0, 1.5, 4]


@pytest.mark.parametrize(
    ("kind", "text"),
    [(System, OWN_TAGS), (System, "A-T: -1 1 1 1 3/2 1 0 0 0 -1"), (Ramp, "-1=0 1=1.5 4=1234567")],
)
def test_mangled_text_is_refused_or_reads_back(kind, text):
    accepted = []
    for changed in mangled(text, 1, 1_500):
        with suppress(InputError):
            accepted.append(kind.of(changed))
    assert accepted
    assert [kind.of(str(each)) for each in accepted] == accepted


@pytest.mark.parametrize("name", ["plays.csv", "plays.json"])
def test_a_damaged_file_gives_the_same_strategy_or_is_refused(tmp_path, name):
    """The damage adds no digit or sign, so it cannot spell another valid index."""
    text, chance, accepted = saved_text(tmp_path, name), random.Random(2), 0
    for _ in range(100):
        at = chance.randrange(2_000)
        damaged = text[:at] + chance.choice([*'=:,;" \n/{}[]#\0é', "nan", "null"]) + text[at:]
        try:
            plays = read(tmp_path, damaged)
        except InputError as error:
            assert "edited.csv" in str(error)
        else:
            assert (plays.chart, plays.method) == (PLAYS.chart, PLAYS.method)
            assert [each[:6] for each in plays.indices] == [each[:6] for each in PLAYS.indices]
            accepted += 1
    assert accepted >= 5
