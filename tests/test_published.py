"""Figures that others have published, or that their programs compute."""

import pytest

from bjmath import Game, Shoe
from bjmath.model.rules.presets import PRESETS


def exactly(expected):
    return pytest.approx(expected, abs=1e-12)


# The figures of the next three tests were computed with Eric Farmer's analyzer 7.6.
@pytest.mark.parametrize(
    ("rules", "ev"),
    [
        ("1D S17 D9 NDAS SPL2 RSA LS", -0.0004354602198553155),
        ("reno D9 CDP1", -0.0029739097312387686),
        ("2D S17 NDAS SPL1 CDP1", -0.0034836825843910795),
        ("2D S17 NDAS SPL2 6:5 CDP1", -0.016975691184786007),
    ],
)
def test_game_ev(rules, ev):
    assert Game(rules).ev() == exactly(ev)


@pytest.mark.parametrize(
    ("rules", "shoe", "cards", "up", "evs"),
    [
        (
            "H17 D10 NDAS SPL2 RSA LS",
            "2D",
            "AA",
            "3",
            {"stand": -0.2378844924255282, "hit": 0.11027150076788912, "split": 0.6583124683457745},
        ),
        (
            "H17 NDAS SPL3",
            "4D",
            "33",
            "2",
            {"double": -0.5514519383131822, "split": -0.20461645417607285},
        ),
        (
            "S17 D9 SPL1 LS 6:5",
            "8D",
            "55",
            "A",
            {"stand": -0.6650126858893415, "hit": 0.08251450680421918},
        ),
        (
            "H17 SPL1 LS",
            "A-T: 2 2 4 1 2 4 3 1 3 9",
            "33",
            "T",
            {"double": -1.0054131054131057, "split": -0.4354458093484478},
        ),
        (
            "H17 D9 SPL3 RSA LS",
            "A-T: 6 8 5 6 6 5 6 7 6 29",
            "88",
            "2",
            {"split": 0.256191535917387},
        ),
    ],
)
def test_hand_evs(rules, shoe, cards, up, evs):
    found = Game(rules, Shoe.parse(shoe)).hand(cards, up).evs
    assert {action: found[action] for action in evs} == exactly(evs)


def test_dealer_odds():
    odds = Game("2D H17").dealer("8")
    assert [odds[total] for total in range(17, 22)] == exactly(
        [
            0.12969665098837377,
            0.36118151637810864,
            0.12902462234121762,
            0.06885690650770546,
            0.06961014927371603,
        ]
    )


def test_basic_strategy_is_the_published_six_deck_chart():
    game = Game("6D H17 DAS LS")
    # Farmer's analyzer 7.6 gives this for the published chart.
    assert game.ev("basic") == exactly(-0.005298465729965995)
    rows = {
        "hard 11": "Dh Dh Dh Dh Dh Dh Dh Dh Dh Dh",
        "hard 12": "H H S S S H H H H H",
        "hard 16": "S S S S S H H Rh Rh Rh",
        "hard 17": "S S S S S S S S S Rs",
        "soft 18": "Ds Ds Ds Ds Ds S S H H H",
        "pair 8": "P P P P P P P P P Rp",
        "pair 9": "P P P P P S P P S S",
    }
    assert {row: " ".join(game.chart()[row, up] for up in "23456789TA") for row in rows} == rows


# In percent, from Hugues Hoppe's Blackjack Notebook, github.com/hhoppe/blackjack at 2108a04.
HOPPE_EDGES = [
    ("vegas-strip", "basic", 0.264),
    ("vegas-shoe", "basic", 0.530),
    ("downtown", "basic", 0.392),
    ("atlantic-city", "basic", 0.357),
    ("european SPL1", "basic", 0.665),
    ("1D S17 LS", "basic", -0.161),
    ("1D S17 SPL1 LS 6:5", "basic", 1.263),
    ("8D H17 HSA LS", "basic", 0.375),
    ("INF S17", "basic", 0.512),
    ("reno DAS LS", "composition", 0.272),
    ("1D H17 ENHC", "composition", 0.121),
]


@pytest.mark.parametrize(("rules", "strategy", "house_edge"), HOPPE_EDGES)
def test_house_edge(rules, strategy, house_edge):
    assert -100 * Game(rules).ev(strategy) == pytest.approx(house_edge, abs=0.003)


_UNEXPLAINED = pytest.mark.xfail(strict=True, reason="0.771 here: see docs/games.md")
_ONLY_CARD_BONUSES = "NOBONUS NBAS PAY5CARDS=3:2 PAY6CARDS=2:1 PAY7CARDS=3:1"
# In percent, each with how closely its source gives it.
VARIANT_EDGES = [
    # From github.com/chriswaters78/MGPs-BJ-CA, "CDZ- and suits.md". Its strategy reads suits.
    ("spanish21", 0.776829, 0.002),
    ("spanish21 RD2", 0.416852, 0.002),
    ("spanish21 NBAS", 0.802106, 0.003),
    ("spanish21 RD2 NBAS", 0.440618, 0.003),
    (f"spanish21 {_ONLY_CARD_BONUSES}", 0.961219, 0.002),
    # From Wikipedia.
    ("spanish21 S17", 0.37, 0.01),
    ("spanish21 8D", 0.80, 0.01),
    # From the Wizard of Odds, whose figures for Free Bet and Switch may include a cut card.
    ("australian", 0.59, 0.005),
    ("free-bet", 1.04, 0.04),
    ("free-bet S17", 0.73, 0.04),
    ("double-exposure", 0.96, 0.01),
    ("switch", 0.58, 0.06),
    # Evolution's returns of 99.3%, 99.5% and 98.8%, as casinos list them.
    ("evolution", 0.7, 0.05),
    ("infinite-bj", 0.5, 0.05),
    ("power-bj", 1.2, 0.05),
]


@pytest.mark.parametrize(
    ("rules", "house_edge", "good_to"),
    # The last is from a third party's engine.
    [*VARIANT_EDGES, pytest.param("double-exposure H17 DAS SPL3", 0.758, 0.01, marks=_UNEXPLAINED)],
)
def test_house_edge_of_a_variant(rules, house_edge, good_to):
    assert -100 * Game(rules).ev() == pytest.approx(house_edge, abs=good_to)


# From literal enumeration in fractions.
ENUMERATED_EVS = [
    ("simple21", -0.194166080476877),
    ("simple21-soft", -0.20390968329196876),
    ("simple21-draw", -0.035896837225282294),
    ("spectrum", -0.11045056626386078),
    ("gymnasium", -0.043113105413477015),
]


@pytest.mark.parametrize(("rules", "ev"), ENUMERATED_EVS)
def test_hit_or_stand_presets(rules, ev):
    assert Game(rules).ev() == exactly(ev)


@pytest.mark.parametrize(
    ("rules", "ev"), [("gymnasium PBJ21", -0.04655598), ("gymnasium PBJ21 3:2", -0.02572918)]
)
def test_gymnasiums_other_settings(rules, ev):
    assert Game(rules).ev() == pytest.approx(ev, abs=5e-9)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_has_a_figure_here(preset):
    figures = [*HOPPE_EDGES, *VARIANT_EDGES, *ENUMERATED_EVS]
    assert preset in {rules.split()[0] for rules, *_ in figures}
