"""Presets, and the effects of rule changes."""

import csv
import subprocess
import sys

import pytest

import bjmath as bj


def effects(game, *strategy):
    return {row["change"]: row for row in bj.rule_effects(game, *strategy).to_records()}


def test_a_presets_listed_rules_are_that_preset(cli):
    rows = list(csv.DictReader(cli("presets", "--format", "csv").stdout.splitlines()))
    assert {"simple21", "spectrum", "gymnasium", "vegas-strip"} <= {row["name"] for row in rows}
    for row in rows:
        assert bj.Rules.parse(row["rules"]) == bj.Rules.parse(row["name"])


def test_presets_and_help_do_without_numba():
    code = (
        "import sys; from bjmath.cli import run; "
        "assert run(['presets']) == run(['play', '--help']) == run(['values', '--help']) == 0; "
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_effects_have_their_known_sizes():
    rows = effects("6D H17 DAS")
    for change, percent in {"S17": -0.21, "NDAS": 0.14, "6:5": 1.36, "LS": -0.09}.items():
        assert rows[change]["effect_percent"] == pytest.approx(percent, abs=0.01)
    assert rows["OBO"]["effect_percent"] == 0
    assert rows["2D"]["house_edge_percent"] == -100 * bj.Game("2D H17 DAS").ev()
    assert not rows.keys() & {"6D", "H17", "DAS", "TIELOSE", "LEVEL"}


def test_a_given_shoe_is_kept_and_the_strategy_is_stated():
    shoe = bj.Shoe.decks(2).without("5555")
    rows = effects(bj.Game("H17", shoe), "mimic")
    assert not rows.keys() & {"1D", "2D", "INF"}
    assert rows["S17"]["house_edge_percent"] == -100 * bj.Game("S17", shoe).ev("mimic")
    assert rows["S17"]["strategy"] == "mimic"


def test_a_hit_or_stand_game_varies_its_own_rules_and_skips_clashes():
    rows = effects("simple21")
    assert rows["ACE1/11"]["house_edge_percent"] == -100 * bj.Game("simple21-soft").ev()
    assert not rows.keys() & {"SPL1", "DAS", "RSA", "LS", "PEEK"}


def test_mimicking_leaves_out_the_dealers_who_cannot_be_mimicked():
    changes = {row["change"] for row in bj.rule_effects("INF S17 ND SPL0", "mimic").to_records()}
    assert "H17" in changes and "LEVEL" not in changes


def test_standing_on_21_can_be_undone():
    assert "HIT21" in {row["change"] for row in bj.rule_effects("INF STAND21").to_records()}
