"""Tables of states: frames in, columns out, and what a trainer asks of a chart and a table."""

import csv
import io
import random

import numpy as np
import pandas as pd
import polars as pl
import pytest

import bjmath as bj

RANKS = "A23456789T"
ACTIONS = ["stand", "hit", "double", "split", "surrender"]
LOG = {"dealer_up": [3, 9, 10, 10], "player": ["T2", "A7", "65", "88"]}
LOG["move"] = ["stand", "S", "double", "hit"]


def states(game, rows, shoes, seed=0):
    """Random hands, busted ones too, in shoes from nearly full to nearly empty."""
    chance = random.Random(seed)
    dealt = list(bj.random_shoes(game.shoe, shoes, "0-90%", seed))
    shown = 2 if game.rules.exposed else 1
    holes = [{"hole": chance.choice(["T", "2-5"])} if game.rules.hole_groups else {} for _ in RANKS]
    return [
        (
            chance.choice(dealt),
            " ".join(chance.choices(RANKS + "A23", k=chance.choice([2, 2, 3, 4]))),
            " ".join(chance.choices(RANKS, k=shown)),
            chance.choice(holes),
        )
        for _ in range(rows)
    ]


@pytest.mark.parametrize("shoes", [3, 100])
@pytest.mark.parametrize(
    ("rules", "strategy"),
    [
        ("2D S17 LS", None),
        ("2D ENHC ES", None),
        ("2D PEEKA", "basic"),
        ("1D H17", "composition"),
        ("spanish21,2D", None),
        ("free-bet,2D", None),
        ("double-exposure,2D", None),
        ("2D HOLE=T/2-5/6-9/A", None),
    ],
)
def test_every_row_is_what_one_hand_gives(rules, strategy, shoes):
    game = bj.Game(rules)
    rows = states(game, 150, shoes)
    columns = {rank: [row[0][rank] for row in rows] for rank in RANKS}
    columns |= {"hand": [row[1] for row in rows], "up": [row[2] for row in rows]}
    columns |= {name: [row[3][name] for row in rows] for name in rows[0][3]}
    table = bj.hand_table(game, columns, strategy)
    priced = 0
    for at, (shoe, cards, up, keywords) in enumerate(rows):
        try:
            situation = bj.Shoe(shoe.counts, RANKS), cards, up, keywords
            (play,) = bj.hand_many(game, [situation], strategy)
        except bj.InputError as error:
            assert table["error"][at] == str(error).removeprefix("situations[0]: ")
            assert np.isnan(table["stand"][at])
            continue
        found = {name: table[name][at] for name in ACTIONS if not np.isnan(table[name][at])}
        assert found == pytest.approx(dict(play.evs), abs=1e-12)
        assert (table["best"][at], table["given"][at]) == (play.best, play.context.given)
        insurance = np.nan if play.insurance is None else play.insurance
        assert table["insurance"][at] == pytest.approx(insurance, nan_ok=True)
        priced += 1
    assert priced > 30


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame])
def test_a_log_of_decisions_is_priced_off_the_top(frame):
    game, table = bj.Game("6D H17"), bj.hand_table("6D H17", frame(LOG))
    plays = map(game.hand, LOG["player"], LOG["dealer_up"])
    made = ["stand", "stand", "double", "hit"]
    costs = [each.evs[each.best] - each.evs[act] for each, act in zip(plays, made, strict=True)]
    assert table["cost"] == pytest.approx(costs, abs=1e-14)
    assert table["cost"][2] == 0
    assert pd.DataFrame(table)["best"].tolist() == ["hit", "hit", "double", "split"]
    assert pl.DataFrame(table)["best"].to_list() == ["hit", "hit", "double", "split"]
    assert pl.DataFrame(table).filter(pl.col("best") == "hit").height == 2


def test_the_command_gives_the_same_columns_and_a_total(cli, tmp_path):
    pd.DataFrame(LOG).to_csv(tmp_path / "log.csv", index=False)
    status, stdout, stderr = cli("batch", str(tmp_path / "log.csv"), "--rules", "6D H17")
    rows, table = list(csv.DictReader(io.StringIO(stdout))), bj.hand_table("6D H17", LOG)
    assert (status, list(rows[0])) == (0, list(table))
    assert [float(row["cost"]) for row in rows] == table["cost"].tolist()
    assert f"{table['cost'].sum():.6f}" in stderr


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_bad_row_has_its_cause_and_leaves_the_rest(frame):
    columns = {"hand": ["T6", None, "TT5", "T6", "T6"], "up": [10.0, 5.0, 5.0, None, 6.0]}
    columns |= {"play": ["hit", "hit", "hit", "hit", "split"], "id": [5, 4, 3, 2, 1]}
    table = bj.hand_table("", frame(columns))
    assert [bool(cause) for cause in table["error"]] == [False, True, True, True, True]
    assert "cannot split" in table["error"][4]
    assert np.isnan(table["stand"]).tolist() == [False, True, True, True, False]
    assert table["id"].tolist() == columns["id"]


def test_hands_may_be_lists_and_a_frame_may_be_empty():
    table = bj.hand_table("", pl.DataFrame({"hand": [[10, 6], [1, 7]], "up": [11, 1]}))
    assert table["hit"].tolist() == [bj.Game().hand(n, "A").evs["hit"] for n in ("T6", "A7")]
    assert len(bj.hand_table("", pd.DataFrame({"hand": [], "up": []}))["best"]) == 0


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([("T6", "T")], "data frame"),
        ({"hand": ["T6"], "up": ["T", "9"]}, "differ in length"),
        ({"hand": "T6", "up": "T"}, "must be a list"),
        ({"hand": ["T6"], "up": ["T"], "A": [4], "2": [4]}, "column"),
    ],
)
def test_what_is_not_a_table_of_states_is_refused(given, cause):
    with pytest.raises(bj.InputError, match=cause):
        bj.hand_table("", given)


@pytest.mark.parametrize(
    ("rules", "cards", "up", "hand", "action"),
    [
        ("6D H17 LS", "T6", "A", {}, "surrender"),
        ("6D H17 LS", "T 2 4", "A", {}, "hit"),
        ("6D H17", "A7", "4", {}, "double"),
        ("6D H17", "A 3 4", "4", {}, "stand"),
        ("6D H17", "88", "T", {"split": 3}, "hit"),
        ("6D H17 NDAS", "83", "6", {"split": 1}, "hit"),
        ("6D H17 CHARLIE5", "A 2 3 4", "T", {}, "hit"),
        ("spanish21", "65 2", "T", {"doubled": 1}, "rescue"),
    ],
)
def test_a_chart_gives_the_action_for_cards(rules, cards, up, hand, action):
    assert bj.Game(rules).chart().action(cards, up, **hand) == action


@pytest.mark.parametrize("rules", ["1D H17", "spanish21,1D", "1D ENHC"])
def test_a_tables_cards_and_unseen_shoe_go_into_a_game(rules):
    table, seen, asked = bj.Table(rules, ["person", "basic"], seed=1, cut_card=20), [], 0
    full = bj.Game(rules).shoe
    for _ in range(12):
        dealt = table.play_round()
        seen = [] if dealt.shuffled else seen
        while dealt.turn:
            face_up = [card for hand in dealt.hands for card in hand.cards] + list(dealt.dealer)
            assert table.unseen.counts == full.without(seen + face_up).counts
            cards, up = dealt.turn.cards, dealt.dealer[0]
            others = [card for hand in dealt.hands if hand.seat == 2 for card in hand.cards]
            game = bj.Game(rules, full.without([card.rank for card in seen + others]))
            assert table.hand().evs["stand"] == pytest.approx(game.hand(cards, up).evs["stand"])
            dealt, asked = table.choose("stand") if dealt.options else table.insure(False), 1
        seen += [card for hand in dealt.hands for card in hand.cards] + list(dealt.dealer)
    assert asked


def test_no_column_is_passed_over_in_silence():
    counts = dict(zip(RANKS, ([n] for n in bj.Shoe.decks(1).counts), strict=True))
    with pytest.raises(bj.InputError, match="S17"):
        bj.ev_many("1D H17", pd.DataFrame(counts | {"rules": ["1D S17"]}))
    with pytest.warns(UserWarning, match="times_split"):
        bj.hand_table("", {"hand": ["83"], "up": ["6"], "split": [1]})


def test_a_hand_off_the_top_has_the_suits_of_the_games_own_shoe():
    game = bj.Game("spanish21 1D", bj.Shoe([4] * 9 + [12], RANKS))
    table = bj.hand_table(game, {"hand": ["77", "67"], "up": [7, 7]})
    assert table["hit"] == pytest.approx([game.hand(each, 7).evs["hit"] for each in ("77", "67")])


def test_a_table_prices_a_split_hand():
    table = bj.Table("1D", "person", seed=1, order="8 6 8 T 3")
    table.play_round()
    table.choose("split")
    assert table.hand().evs == bj.Game("1D").hand("83", "6", split=1).evs


def test_missing_cells_and_long_ids_pass_through():
    table = bj.hand_table("", pd.DataFrame({"hand": ["T6"] * 2, "up": 10, "play": ["hit", None]}))
    assert pl.DataFrame(table)["play"].to_list() == ["hit", None]
    frame = pl.DataFrame({"hand": ["T6"] * 2, "up": 10, "id": [2**60 + 1, None]})
    assert bj.hand_table("", frame.lazy())["id"].tolist() == [2**60 + 1, None]
