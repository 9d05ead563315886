"""Rules as placards, forums and calculators word them, and the continuous shuffler."""

import pickle

import pytest

import bjmath as bj
from bjmath import InputError, Rules
from bjmath.model.rules import shorthand
from bjmath.model.rules.declared import RULES
from bjmath.model.rules.wordings import pieces_of

WORDINGS = {
    "6D/S17/DAS/LS": "6D S17 DAS LS",
    "6deck_s17_das_peek": "6D S17 DAS PEEK",
    "2d-h17-das-spl0-6to5": "2D H17 DAS SPL0 6:5",
    "6D | S17 | no DAS; ES10+LS.": "6D S17 NDAS ES10 LS",
    "6D/no DAS/LS/6/5": "6D NDAS LS 6:5",
    "2D/D10/11/ACE1/11/CDZ-/3:2": "2D D10 ACE1/11 CDZ- 3:2",
    "8D - H17 - DAS - no surrender": "8D H17 DAS NS",
    "- 8 decks\n- DAS no\n- Late surrender": "8D NDAS LS",
    "SD S17, D9-11, DAS (no resplit)": "1D S17 D9 DAS SPL1",
    "6 Deck, Dealer Stands on Soft 17, DAS Allowed, No Surrender": "6D S17 DAS NS",
    "DOA, DAS, split to four hands and full peek": "DOA DAS SPL3 PEEK",
    "BLACKJACK PAYS 6 TO 5. Dealer must draw to 16 and stand on all 17's. "
    "INSURANCE PAYS 2 TO 1": "6:5 S17",
    "insurance (2:1), dealer must hit soft 17": "H17",
    "Eight-deck shoe game with double down on any first two cards": "8D DOA",
    "double deck blackjack, double on 9, 10 or 11 only, 3:2 on blackjack": "2D D9 3:2",
    "double 10-11, split up to 3 times, split aces get one card": "D10 SPL3 NHSA",
    "Player may re-split to 3 hands, player may not hit split aces": "SPL2 NHSA",
    "Number of decks: 4\nDealer hits soft 17: No\nPlayer can resplit aces: Yes\n"
    "Surrender: Late": "4D S17 RSA LS",
    "decks=2 das=false rsa=true surrender=none bj=1.2": "2D NDAS RSA NS 6:5",
    "DAS: no RSA: yes": "NDAS RSA",
    "dealer doesn't hit soft 17": "S17",
    "dealer does not stand on soft 17": "H17",
    "no double after split": "NDAS",
    "double after split is not allowed, surrender not offered": "NDAS NS",
    "DAS (not allowed)": "NDAS",
    "dealer 22 pushes, player 21 always wins, 5 card charlie": "PUSH22 WIN21 CHARLIE5",
    "Dealer pushes on 22. Player blackjack always wins": "PUSH22 WINBJ",
    "8 Spanish decks, double down rescue, redouble up to twice": "8D SPANISH RESCUE RD2",
    "no rescue or redoubling, no bonus after splitting": "NORESCUE RD0 NBAS",
    "free doubles on hard 9-11, free splits except tens": "FREEDOUBLE FREESPLIT",
    "free doubles and splits, split to 4 hands": "FREEDOUBLE FREESPLIT SPL3",
    "no free splits or doubles": "NOFREEDOUBLE NOFREESPLIT",
    "free doubles, split to 3 hands": "FREEDOUBLE SPL2",
    "both dealer cards are face up": "EXPOSED",
    "free double on 9-11": "FREEDOUBLE",
    "blackjack pays 6 to 5, suited blackjack pays 2 to 1": "6:5 PAYBJSUITED=2:1",
    "five card 21 pays 3:2, 7 or more card 21 pays 3 to 1": "PAY5CARDS=3:2 PAY7CARDS=3:1",
    "6D 777 pays 3 to 1, suited 6-7-8 pays 2:1": "6D PAY777=3:1 PAY678SUITED=2:1",
    "7-7-7 in spades pays 3:1": "PAY777SPADES=3:1",
    "DAS no RSA": "DAS NRSA",
    "6d_no_das_no_surrender": "6D NDAS NS",
    "w/o DAS w/ LS": "NDAS LS",
    "no DAS or surrender": "NDAS NS",
    "no DAS and no RSA": "NDAS NRSA",
    "no surrender and dealer hits soft 17": "NS H17",
    "no resplitting or hitting split aces": "NRSA NHSA",
    "resplit and hit split aces": "RSA HSA",
    "aces cannot be resplit": "NRSA",
    "dealer peeks on aces only": "PEEKA",
    "The dealer only checks for blackjack when showing an ace": "PEEKA",
    "late surrender, except against an ace": "LSNA",
    "no surrender 6:5": "NS 6:5",
    "late surrender, no early surrender": "LS",
    "early surrender vs 10, late surrender": "ES10 LS",
    "no hole card, original bets only": "OBO",
    "European no hole card": "ENHC",
    "european (no peek)": "european",
    "Vegas Strip, no surrender": "vegas-strip NS",
    "simple21-soft/2D": "simple21-soft 2D",
    "five-card Charlie, blackjack pays even money": "CHARLIE5 1:1",
    "continuous shuffling machine": "CSM",
    "no CSM": "NOCSM",
    "2:1 insurance, a six-deck shoe": "6D",
    "BJ 1/2": "1:2",
    "BJ 0.5": "1:2",
    "1 to 2": "1:2",
}


@pytest.mark.parametrize("text", WORDINGS)
def test_a_wording_sets_the_rules_that_it_names_and_no_others(text):
    assert shorthand.read(text) == shorthand.read(WORDINGS[text])


def test_the_casino_rules_read_back_from_the_sentences_that_describe_them():
    tokens = (
        "1D,8D,INF,H17,S17,DOA,D9,D10,ND,DAS,NDAS,DAN,SPL0,SPL1,SPL3,SPLINF,RSA,NRSA,HSA,NHSA,DSA,"
        "NDSA,NS,LS,ES,ES10,ES10 LS,SAN,PEEK,OBO,ENHC,6:5,CHARLIE6,TIELOSE,TIEWIN,CSM,NOCSM"
    )
    sentences = {token.text: token.sentence for rule in RULES.values() for token in rule.tokens}
    for token in tokens.split(","):
        assert shorthand.read(sentences[token]) == shorthand.read(token)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "penetration") for text in ["5/6 S17", "0.75", ".8", "6/8", "4.5/6", "6D/5/6"]),
        *(
            (text, "penetration")
            for text in ["6D 75%", "blackjack 5/6", "6D pen 1.5", "1.5 decks cut off"]
        ),
        ("6 decks, No Peek", "ENHC.*OBO"),
        ("dealer does not peek for blackjack", "ENHC.*OBO"),
        ("vegas-strip, no hole card", "ENHC.*OBO"),
        ("surrender allowed", "LS.*ES"),
        ("no early surrender", "LS.*NS"),
        ("no DAS and RSA", "one rule or both"),
        ("no DAS/RSA", "one rule or both"),
        ("DAS and RSA not allowed", "one rule or both"),
        ("H17: no DAS", "which rule is denied"),
        ("DAS no RSA yes", "'yes'"),
        ("DAS no RSA no", "'no'"),
        ("DAS, not allowed", "'not'"),
        ("not allowed: DAS", "'not'"),
        ("no ENHC", "'no'"),
        ("no NDAS", "'no'"),
        ("no double 9 to 11", "'no'"),
        ("surrender after split", "not a rule"),
        ("european, double 7 to 11", "'double'"),
        ("player must stand on soft 17", "'player'"),
        ("dealer peeks on tens only", "'on'"),
        ("5 card charlie pays 2:1", "'pays'"),
        ("777 pays 3:1 suited", "'suited'"),
        ("non-suited blackjack pays 2:1", "'non'"),
        ("666 pays 3:1", "must name a 21"),
        ("insurance pays 3:2", "'insurance'"),
        ("resplit up to 3 times", "cannot tell"),
        ("6D -DAS", "unknown rule '-DAS'"),
        ("DAS, no DAS", "contradict"),
    ],
)
def test_what_could_be_misread_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Rules.parse(text)


@pytest.mark.parametrize(
    ("text", "meant"),
    [("late surender", "surrender"), ("dealer stnads on 17", "stands"), ("EHNC", "ENHC")],
)
def test_a_near_misspelling_gets_a_suggestion(text, meant):
    with pytest.raises(InputError, match=f"did you mean {meant}"):
        Rules.parse(text)


@pytest.mark.parametrize("text", ["no", "aces", "stand", "casino", "macau", "undo it", "XY", "has"])
def test_other_words_get_no_suggestion(text):
    with pytest.raises(InputError) as refusal:
        Rules.parse(text)
    assert "did you mean" not in str(refusal.value)


def test_separators_leave_a_token_with_a_value_whole():
    pieces = pieces_of("6 decks/PAY678=3:2/RD1_PUSH22-PAY5CARDS = 3 to 2 (PAYBJSUITED=1.5).")
    tokens = ["6D", "PAY678=3:2", "RD1", "PUSH22", "PAY5CARDS=3:2", "PAYBJSUITED=1.5"]
    assert [meaning for _, meaning in pieces] == tokens


def test_a_continuous_shuffler_changes_no_figure_and_is_not_forgotten():
    plain, shuffled = Rules.parse("1D SPL0"), Rules.parse("1D SPL0 CSM")
    assert plain == shuffled and hash(plain) == hash(shuffled)
    for rules in (shuffled, plain, pickle.loads(pickle.dumps(shuffled)).changed("H17")):
        game = bj.Game(rules)
        for result in (game.edge(), game.chart(), game.hand("T6", "T"), game.dealer("6")):
            assert ("CSM" in str(result.context)) == (rules is not plain)
    assert bj.Game(plain).ev() == bj.Game(shuffled).ev()


@pytest.mark.parametrize(
    "ask",
    [
        bj.indices,
        bj.edge_by_count,
        lambda rules: bj.rate_systems(rules, "hi-lo"),
        lambda rules: bj.decision_by_count(rules, "hard 16", "T"),
        lambda rules: bj.Game(rules, bj.Shoe.decks(1).at_count("hi-lo", running=2, remaining=30)),
        lambda rules: bj.simulate(rules, 10, cut_card=26),
        lambda rules: bj.simulate(rules, 10, system="hi-lo"),
        lambda rules: bj.Table(rules, cut_card=26),
    ],
)
def test_counts_and_cut_cards_refuse_a_continuous_shuffler_whatever_came_before(ask):
    for _ in range(2):
        with pytest.raises(InputError, match="CSM"):
            ask("1D SPL0 CSM")
        ask("1D SPL0")


@pytest.mark.parametrize(
    "command",
    ["count edge", "simulate --cut-card 9", "play --cut-card 9", "edge --at-count ko 2 99"],
)
def test_commands_refuse_a_continuous_shuffler(command, cli):
    result = cli(*command.split(), "--rules", "6D CSM")
    assert result.status == 2 and "CSM" in result.stderr
