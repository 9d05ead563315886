import pytest

import bjmath as bj


@pytest.mark.parametrize(("system", "most"), [("hi-lo", 100), ("zen", 500), ("omega-ii", 500)])
def test_index_table(system, most, process, peer, figure):
    command = ("-m", "bjmath", "count", "indices", "--system", system)
    process(*command, "--rules", "1D", "--penetration", 0.02)
    seconds, peak = process(*command, "--rules", "6D S17 DAS LS")
    figure(f"`bjmath count indices`, 6 decks, {system}", seconds, "s")
    figure("  in the peer's analyses", peer.analyses_in(seconds), target=f"at most {most}")
    figure("  peak memory", peak, "MB", "under 1,000")


@pytest.mark.parametrize(("rules", "system"), [("spanish21", "hi-lo true"), ("free-bet", "hi-lo")])
def test_a_variants_indices(rules, system, ratio, stopwatch, figure):
    variant, classic = (
        stopwatch(lambda: bj.indices(rules, system)),
        stopwatch(lambda: bj.indices("")),
    )
    variant(), classic()
    figure(
        f"{rules}'s indices, over the classic game's", ratio(variant, classic, 3), "", "at most 5"
    )
