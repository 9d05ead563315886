"""The commands and analyses, on the casino's variants and on hands in mid-round."""

import csv
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import bjmath as bj

SMALL = "A=4 5=6 9=4 T=16"
ONE_DECK = "4,4,4,4,4,4,4,4,4,12"
RANKS = "A,2,3,4,5,6,7,8,9,T"


def rows_of(ran, status=0):
    assert ran.status == status, ran.stderr
    return list(csv.DictReader(ran.stdout.splitlines()))


def evs_of(ran, key="action"):
    return {row[key]: float(row["ev"]) for row in rows_of(ran)}


@pytest.mark.parametrize(
    ("rules", "arguments", "cards", "up", "history"),
    [
        ("NDAS", "83 6 --split", "83", "6", {"split": 1}),
        ("SPL3", "8 8 6 --split 3", "88", "6", {"split": 3}),
        ("free-bet", "89 7 --split --free", "89", "7", {"split": 1, "free": True}),
        ("spanish21", "562 9 --doubled", "562", "9", {"doubled": 1}),
        ("spanish21 RD2", "2 3 2 4 vs 6 --doubled=2", "2324", "6", {"doubled": 2}),
        ("double-exposure", "T6 T6", "T6", "T6", {}),
        ("double-exposure", "10 6 vs A 5", "T6", "A5", {}),
    ],
)
def test_hand_asks_the_game(cli, rules, arguments, cards, up, history):
    ran = cli("hand", *arguments.split(), "--rules", rules, "--format", "csv")
    assert evs_of(ran) == dict(bj.Game(rules).hand(cards, up, **history).evs)


@pytest.mark.parametrize(
    ("rules", "arguments", "place"),
    [
        ("spanish21 INF", "14 4", ("hard 14", "4")),
        ("spanish21 INF", "16 T --doubled", ("doubled hard 16", "T")),
        ("free-bet INF", "17 7 --split --free", ("free hard 17", "7")),
        ("double-exposure INF", "16 vs 10", ("hard 16", "hard 10")),
        ("double-exposure INF", "soft 18 vs A6", ("soft 18", "soft 17")),
    ],
)
def test_a_total_reads_the_variants_chart(cli, rules, arguments, place):
    cell = bj.Game(rules).chart().cell(*place)
    command = ("hand", *arguments.split(), "--rules", rules)
    assert evs_of(cli(*command, "--format", "csv")) == dict(cell.evs)
    assert f"({cell.code})" in cli(*command).stdout


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("hand 11 6 --split", "name the cards"),
        ("hand 16 T --doubled --rules INF", "no table for doubled hands"),
        ("hand 83 6 --split 1.5", "--split"),
        ("hand 83 6 --split 4", "allow 3 splits"),
        ("hand T6 T --rules double-exposure", "both of the dealer's cards"),
        ("hand 16 T --rules double-exposure,INF", "both of the dealer's cards"),
        ("switch T5 5T 9 --rules 6D", "SWITCH"),
        ("risk switch,INF", "SWITCH"),
        ("values gymnasium,PEEK,DBJ,EXPOSED", "EXPOSED"),
        ("values gymnasium,PEEK,DBJ,SWITCH", "SWITCH"),
        ("values gymnasium,PAY678=2:1", "NOBONUS"),
        ("count indices switch,2D", "SWITCH"),
    ],
)
def test_what_cannot_be_answered_is_refused_by_name(cli, command, cause):
    status, stdout, stderr = cli(*command.split())
    assert (status, stdout) == (2, "")
    assert cause in stderr


@pytest.mark.parametrize(
    ("command", "key"),
    [
        ("switch T5 5T 9 --rules switch,SPL1", "choice"),
        ("hand 559 T --doubled --rules RESCUE", "action"),
    ],
)
def test_exact_gives_the_engines_figures_as_fractions(cli, command, key):
    arguments = (*command.split(), "--shoe", SMALL, "--format", "csv")
    exact = {
        row[key]: Fraction(row["ev_exact"].lstrip("'"))
        for row in rows_of(cli(*arguments, "--exact"))
    }
    assert len(exact) == 2
    assert evs_of(cli(*arguments), key) == pytest.approx(exact, abs=1e-12)


def test_switch_plays_its_preset_by_default(cli):
    found = evs_of(cli("switch", "T5", "5T", "9", "--format", "csv"), "choice")
    assert found == dict(bj.Game("switch").switch("T5", "5T", "9").evs)


def test_printed_results_say_the_rules_in_words(cli):
    assert "Hits soft 17, pushes with 22" in str(bj.Game("free-bet").dealer("6"))
    assert "peeks" not in str(bj.Game("double-exposure").dealer("T6"))
    two_games = " ".join(cli("edge", "--rules", "INF", "--rules", "INF RESCUE").stdout.split())
    assert "Dealer: Hits soft 17." in two_games
    assert "RESCUE: Rescue half of a doubled bet." in two_games


def test_effects_try_the_new_rules_in_variants_only():
    def effects(rules):
        return {row["change"]: row for row in bj.rule_effects(rules).to_records()}

    spanish = effects(bj.Game("spanish21 SPL1", bj.Shoe.decks(2, spanish=True)))
    assert spanish.keys() >= {"RD1", "NORESCUE", "NDAN", "NOBONUS", "NBAS", "SAN", "OBBO"}
    assert spanish["RD1"]["house_edge_percent"] == -100 * bj.Game("spanish21 SPL1 2D RD1").ev()
    assert not effects("SPL0 ND").keys() & {"PUSH22", "BONUS21", "NBAS", "OBBO", "SPANISH"}


@pytest.mark.parametrize(
    ("rules", "place", "code"),
    [
        ("spanish21", ("doubled hard 16", "T"), "S"),
        ("free-bet", ("free hard 20", "6"), "H"),
        ("double-exposure", ("hard 18", "hard 19"), "S"),
    ],
)
def test_audit_finds_a_mistake_in_a_variants_own_cells(rules, place, code):
    game = bj.Game(f"{rules} INF")
    audit = bj.audit(game, game.chart().changed({place: code}))
    assert [mistake[:3] for mistake in audit.mistakes] == [(*place, code)]
    assert audit.mistakes[0].cost == pytest.approx(audit.cost, abs=1e-14)


def test_audit_charges_a_chart_only_for_the_tables_that_it_has(cli):
    basic = bj.Game("INF RESCUE").chart()
    main = {place: code for place, code in basic.codes.items() if "doubled" not in place[0]}
    audit = bj.audit("INF RESCUE", bj.Chart(main))
    assert (audit.mistakes, audit.cost) == ((), 0)
    assert "so basic strategy's is played" in " ".join(str(audit).split())


def test_audit_prices_a_charts_points_for_switching():
    game = bj.Game("switch INF SPL1")
    never = replace(game.chart(), switch_points=dict.fromkeys(game.chart().switch_points, 0))
    audit = bj.audit(game, never)
    assert [mistake.hand for mistake in audit.mistakes] == ["switching"]
    assert audit.mistakes[0].cost == audit.cost > 0.05


@pytest.mark.parametrize(
    "rules", ["spanish21 SPL1", "free-bet SPL1", "double-exposure", "switch SPL1"]
)
@pytest.mark.parametrize("strategy", [None, "mimic"])
def test_many_shoes_are_priced_as_each_game_is(rules, strategy):
    dealt = bj.Rules.parse(f"{rules} 1D").full_shoe.without("7s 7h 5")
    shoes = [dealt, bj.Shoe(dealt.counts, "A-T")]
    by_value = bj.Rules.parse(f"{rules} 1D").full_shoe.without("7 7 5")
    expected = [bj.Game(rules, shoe).ev(strategy or "composition") for shoe in (dealt, by_value)]
    assert bj.ev_many(f"{rules} 1D", shoes, strategy) == pytest.approx(expected, abs=1e-12)


def test_many_hands_know_suits_and_history():
    shoe = bj.Shoe.decks(1, spanish=True)
    asked = [(shoe, "67", "5", {}), (shoe, "6s 7s", "5", {}), (shoe, "562", "9", {"doubled": 1})]
    game = bj.Game("spanish21", shoe)
    for play, (_, cards, up, history) in zip(bj.hand_many(game, asked), asked, strict=True):
        assert dict(play.evs) == pytest.approx(dict(game.hand(cards, up, **history).evs), abs=1e-12)
    with pytest.raises(bj.InputError, match="doubled, split, free and hole"):
        bj.hand_many(game, [(shoe, "83", "6", {"splat": 1})])


def test_many_shoes_of_52_card_decks_are_refused_under_spanish():
    with pytest.raises(bj.InputError, match=r"shoes\[0\].*Spanish decks"):
        bj.ev_many("SPANISH", [bj.Shoe.decks(6)])
    with pytest.raises(bj.InputError, match="Spanish decks"):
        bj.hand_many("SPANISH", [(bj.Shoe.decks(6), "T6", "T")])


def test_a_batch_of_hands_in_mid_round(cli):
    hands = ["562,9,yes,", "83,6,,1", "83,6,,twice"]
    lines = [f"hand,up,times_doubled,times_split,{RANKS}", *(f"{h},{ONE_DECK}" for h in hands)]
    Path("hands.csv").write_text("\n".join(lines))
    doubled, split, bad = rows_of(cli("batch", "hands.csv", "--rules", "spanish21 NDAS NDSA"), 1)
    game = bj.Game("spanish21 NDAS NDSA", bj.Shoe.parse(f"A-T: {ONE_DECK}"))
    assert list(doubled)[-2:] == ["error", "rescue"]
    assert (doubled["hit"], float(doubled["rescue"])) == ("", -1)
    assert split["double"] == ""
    assert float(split["hit"]) == pytest.approx(game.hand("83", "6", split=1).evs["hit"])
    assert "'twice'" in bad["error"]
    assert "rescue" not in rows_of(cli("batch", "hands.csv"), 1)[0]


def test_a_column_named_split_is_only_copied_and_the_user_is_told(cli):
    Path("hands.csv").write_text(f"hand,up,split,{RANKS}\n83,6,1,{ONE_DECK}")
    ran = cli("batch", "hands.csv", "--rules", "NDAS")
    assert rows_of(ran)[0]["double"]
    assert "times_split" in ran.stderr


def test_a_batch_takes_exposed_cards_in_one_column_or_two(cli):
    Path("hands.csv").write_text(f"hand,up,hole,{RANKS}\nT6,T6,,{ONE_DECK}\nT6,10,6,{ONE_DECK}")
    ev = bj.Game("EXPOSED", bj.Shoe.parse(f"A-T: {ONE_DECK}")).hand("T6", "T6").evs["stand"]
    rows = rows_of(cli("batch", "hands.csv", "--rules", "EXPOSED"))
    assert [float(row["stand"]) for row in rows] == pytest.approx([ev, ev])


def test_cards_are_removed_from_spanish_decks(cli):
    Path("gone.csv").write_text(f"{RANKS}\n0,0,0,0,0,0,0,0,0,2")
    assert rows_of(cli("batch", "gone.csv", "--removed", "--rules", "SPANISH"))[0]["T"] == "70"


def test_effects_of_removal_against_exposed_cards():
    game = bj.Game("double-exposure 1D")
    effects = bj.effects_of_removal(game, hand="T2", up="T2", between=("stand", "hit"))
    evs = bj.Game(game.rules, game.shoe.without("9")).hand("T2", "T2").evs
    assert effects["9"] + effects.before == pytest.approx(evs["stand"] - evs["hit"])


def test_systems_are_rated_for_betting_alone_under_exposed():
    (row,) = bj.rate_systems("double-exposure 1D", "hi-lo").to_records()
    assert 0.8 < row["betting_correlation"] < 1
    assert row["insurance_correlation"] is row["playing_efficiency"] is None


@pytest.mark.parametrize(
    "rules", ["spanish21 1D SPL1", "free-bet 1D SPL1", "double-exposure 1D", "switch 1D SPL0"]
)
def test_the_edge_by_count_is_close_to_the_simulator(rules):
    # Aces alone are counted, so that the count is a running one and takes few values.
    game, aces, ramp = bj.Game(rules), "A=1 2-T=0", "0=3 1=1"
    worth = bj.edge_by_count(game, aces, cut_card=10).ramp(ramp)
    run = bj.simulate(game, 10**6, "basic", 1, cut_card=10, system=aces, ramp=ramp)
    assert worth.win_rate == pytest.approx(run.ev, abs=4 * run.stderr)
    assert worth.average_bet == pytest.approx(run.average_bet, rel=0.01)
    assert worth.standard_deviation == pytest.approx(run.standard_deviation, rel=0.01)


def test_a_count_is_balanced_or_not_for_the_decks_in_use(tmp_path):
    game = bj.Game("1D SPANISH SPL0")
    assert "running count" in bj.edge_by_count(game, "hi-lo", penetration=0.1).title
    assert "running count" in bj.simulate(game, 100, system="hi-lo").context.given
    plays = bj.indices(game, "A=-1 2=0 3-6=1 7-9=0 T=-1", penetration=0.1, deck_step=0)
    assert (plays.method.count(10, 48), plays.method.count(13, 24)) == (10, 26)
    for name in ("plays.csv", "plays.json"):
        plays.save(tmp_path / name)
        assert bj.IndexChart.read(tmp_path / name).method == plays.method
    with pytest.raises(bj.InputError, match="Spanish decks"):
        bj.edge_by_count("1D SPL0", strategy=plays)


def test_action_values_follow_spanish_decks_and_a_pushed_22():
    rules = "gymnasium SPANISH PUSH22"
    stick = bj.action_values(rules)[16, 6, 0].stick
    assert stick == pytest.approx(bj.Game(rules).hand("T6", "6").evs["stand"])
    assert stick < bj.action_values()[16, 6, 0].stick - 0.1


def test_resplits_are_sampled_against_both_exposed_cards():
    game = bj.Game("double-exposure SPL2", bj.Shoe({"6": 4, "T": 14}))
    exact, found = (
        bj.RationalGame(game.rules, game.shoe).outcomes(),
        bj.outcomes(game, samples=10**6),
    )
    assert found.estimated > 0.05
    assert dict(found) == pytest.approx(
        {float(net): float(p) for net, p in exact.items()}, abs=1e-3
    )
