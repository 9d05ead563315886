"""The Illustrious 18 and Fab 4 by name, ranking under a ramp, and a count's start."""

import pytest

import bjmath as bj

GAME = bj.Game("6D S17 DAS LS")


@pytest.fixture(scope="module")
def plays():
    return bj.indices(GAME)


def test_the_named_lists_have_the_books_plays(plays):
    eighteen, four = plays.only("Illustrious 18"), plays.only("fab4")
    own = [[each for each in chart.indices if each.worth is not None] for chart in (eighteen, four)]
    assert [len(each) for each in own] == [18, 4]
    # Schlesinger's Fab 4, as the Wizard of Odds quotes them. Published lists differ by 1.
    assert [each.index for each in own[1]] == pytest.approx([3, 0, 2, 1], abs=1)
    assert [eighteen.at(count)["hard 16", "T"] for count in (-9, 0)] == ["Rh", "Rs"]
    assert [eighteen.at(count)["pair 5", "T"] for count in (0, 6)] == ["H", "Dh"]
    assert eighteen.insures(3) and not four.insures(3)
    assert set(plays.only("i18+fab4").indices) == {*eighteen.indices, *four.indices}
    with pytest.raises(bj.InputError, match="i18"):
        plays.only("i19")


def test_a_ramp_lifts_the_high_indices_and_moves_none(plays):
    def place(chart, hand, up):
        return [each[:2] for each in chart.indices].index((hand, up))

    ranked = bj.indices(GAME, ramp="1=1 2=2 3=4 4=8")
    assert {each[:6] for each in ranked.indices} == {each[:6] for each in plays.indices}
    assert place(ranked, "hard 10", "T") < place(plays, "hard 10", "T")
    (insurance,), (flat,) = ranked["insurance"], plays["insurance"]
    assert 4 < insurance.worth / flat.worth <= 8


def test_a_start_shifts_every_count_and_is_saved(tmp_path):
    plain, shifted = (bj.indices("2D", system).only("i18") for system in ("ko", "ko from -4"))
    assert [each.index - 4 for each in plain.indices] == [each.index for each in shifted.indices]
    shifted.save(tmp_path / "ko.csv")
    assert bj.IndexChart.read(tmp_path / "ko.csv") == shifted
    table = {"cut_card": 70, "rounds": 5_000, "seed": 1}
    runs = [
        bj.simulate("2D", strategy=chart, ramp=ramp, **table)
        for chart, ramp in ((plain, "4=1 5=4"), (shifted, "0=1 1=4"))
    ]
    assert runs[0].ev == runs[1].ev
    shoes = [
        bj.Shoe.decks(2).at_count(system, running=running, remaining=52)
        for system, running in (("ko", 6), ("ko from -4", 2))
    ]
    assert len({bj.Game("S17", shoe).insurance() for shoe in shoes}) == 1


def test_a_balanced_count_has_no_other_start():
    with pytest.raises(bj.InputError, match="starts at 0"):
        bj.indices(GAME, "hi-lo from 4")


def test_a_grid_writes_each_games_indices(cli, tmp_path):
    options = ["1D", "--vary", "NS LS", "--indices", "fab4", "--output", str(tmp_path / "grid")]
    assert cli("grid", *options).status == 0
    found = {
        "-ls" in file.name: bj.IndexChart.read(file).indices
        for file in (tmp_path / "grid").glob("*-indices.csv")
    }
    assert not found[False] and {each.at_or_above for each in found[True]} == {"surrender"}
