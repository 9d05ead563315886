"""The table's rules, one at a time. The property tests compare the three methods on mixtures."""

import pytest

import bjmath as bj


@pytest.mark.parametrize(
    ("rules", "against_ace", "against_others"),
    [("PEEKA", "PEEK", "ENHC"), ("PEEKA ES", "PEEK ES", "ENHC ES"), ("LSNA", "NS", "LS")],
)
@pytest.mark.parametrize("strategy", ["composition", "basic"])
def test_a_rule_that_goes_by_the_up_card_is_spliced_from_two(
    rules, against_ace, against_others, strategy
):
    def by_up(tokens):
        return dict(bj.Game(f"2D S17 {tokens}").edge(strategy).by_up)

    spliced = by_up(against_others) | {"A": by_up(against_ace)["A"]}
    assert by_up(rules) == pytest.approx(spliced, abs=1e-13)


def test_peeka_has_peeked_against_an_ace_alone():
    game = bj.Game("PEEKA")
    assert game.hand("T6", "A").after_peek
    assert not game.hand("T6", "T").after_peek


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("PEEKA LS", "reads two ways"),
        ("PEEKA LSNA", "reads two ways"),
        ("ENHC LSNA", "reads two ways"),
        ("EXPOSED LSNA", "up-card"),
        ("switch PEEKA", "needs PEEK"),
    ],
)
def test_rules_with_no_meaning_together_are_refused(rules, cause):
    with pytest.raises(bj.InputError, match=cause):
        bj.Rules.parse(rules)
