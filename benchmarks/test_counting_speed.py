import pytest


@pytest.mark.parametrize(("system", "most"), [("hi-lo", 100), ("zen", 500), ("omega-ii", 500)])
def test_index_table(system, most, process, peer, figure):
    command = ("-m", "bjmath", "count", "indices", "--system", system)
    process(*command, "--rules", "1D", "--penetration", 0.02)
    seconds, peak = process(*command, "--rules", "6D S17 DAS LS")
    figure(f"`bjmath count indices`, 6 decks, {system}", seconds, "s")
    figure("  in the peer's analyses", peer.analyses_in(seconds), target=f"at most {most}")
    figure("  peak memory", peak, "MB", "under 1,000")
