"""A reader accounts for all that it is given: it understands the text or refuses it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from test_chart_reading import CHART, WIDE, text

import bjmath as bj
from bjmath import InputError
from bjmath.files.charts import index_lists
from bjmath.model.counter.ramp import Ramp
from bjmath.model.counts import System

PAYS = "line,pay,cards,when\nSuited pair,25,player,pair and suited\nPair,9,player,pair\n"
RANK_COLUMNS, COUNTS = "A,2,3,4,5,6,7,8,9,T", "4,4,4,4,4,4,4,4,4,16"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(contents):
        path = tmp_path_factory.mktemp("typed") / "mine.csv"
        path.write_text(contents, encoding="utf-8")
        return path

    return save


def plays_in(path):
    plays = bj.IndexChart.read(path, over=CHART)
    return {(each.hand, each.up, each.index, each.at_or_above) for each in plays.indices}


@pytest.mark.parametrize(
    ("line", "plain"),
    [
        ("No insurance below +3", "Insurance at +3"),
        ("12 vs 2: stand at 3\n# 12 vs 3: stand at 2", "12 vs 2: stand at 3"),
    ],
)
def test_index_sentences(saved, line, plain):
    assert plays_in(saved(line)) == plays_in(saved(plain))


@pytest.mark.parametrize(
    "line",
    ["TT vs 5/6: split at 5", "12 vs 2-3: stand at 3", "TT v 5 and 6: split at 5", "20 vs 6,4"],
)
def test_an_index_that_could_be_misread_is_refused(saved, line):
    with pytest.raises(InputError, match="line 2"):
        plays_in(saved(f"Insurance at +3\n{line}"))


def test_indices_made_for_other_rules_are_named_so(cli):
    bj.indices("1D SPL0", penetration=0.4).save("plays.csv")
    ran = cli("count", "edge", "2D SPL0", "--strategy", "plays.csv", "--penetration", 0.3)
    assert "made for 1D" in " ".join(ran.stdout.split())


def test_repeated_headers_are_each_looked_at_a_few_times(saved, monkeypatch):
    looked_at, is_header = [], index_lists.is_header_of_list
    monkeypatch.setattr(
        index_lists, "is_header_of_list", lambda line: looked_at.append(line) or is_header(line)
    )
    assert len(plays_in(saved("Hand,Index,Play\n16 vs 10,0,Stand\n" * 200))) == 1
    assert len(looked_at) < 10 * 400


@pytest.mark.parametrize(
    ("words", "tokens"),
    [
        ("pays 2 to 1 insurance", ""),
        ("noLS", "NS"),
        ("Double is allowed after split", "DAS"),
        ("Soft 17: dealer hit", "H17"),
        ("One split per hand", "SPL1"),
        ("Push on dealer 22", "PUSH22"),
        ("LS, No surrender after split", "LS"),
        ("- 8 decks\n- Dealer stands on all 17s\n- No double after split", "8D S17 NDAS"),
        ("1. Decks: 2\n2. Blackjack pays: 6 to 5\n3. Surrender: no", "2D 6:5 NS"),
    ],
)
def test_rules_in_a_help_pages_words(words, tokens):
    assert bj.Rules.parse(words) == bj.Rules.parse(tokens)


def test_rules_in_a_casinos_own_sentences():
    rules = bj.Rules.parse("vegas-strip S17 SPL1 RSA HSA D10").changed(
        """Our double deck game pays 6:5 on blackjack.
        Table limits: $15 - $1,000
        Dealer hits 16 and soft 17
        Double on any two cards except after splitting
        Split up to 3 times for a total of 4 hands
        Aces may be split only once and receive one card each"""
    )
    assert rules == bj.Rules.parse("2D 6:5 H17 NDAS LS")


def test_a_pay_line_that_is_never_used_says_so():
    words = str(bj.Game("INF CHARLIE5 PAY[C5]=2:1 PAY[D22]=0 PAY[D22,P21]=1:1").dealer("6"))
    assert " ".join(words.split()).count("never used") == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [("SPL3, resplit aces up to 3 hands", "aces"), ("no DAS, RSA and LS", "'no' before each")],
)
def test_rules_with_two_readings(words, cause):
    with pytest.raises(InputError, match=cause):
        bj.Rules.parse(words)


def test_every_line_that_is_not_understood_is_reported(cli):
    odd = [
        f"The {word} of the dealer's third card doubles the pay of the hand"
        for word in "abcdefghij"
    ]
    ran = cli("edge", "\n".join(f"- {line}" for line in ["8 decks", *odd]))
    assert ran.status == 2
    assert all(f"The {word} of the dealer" in " ".join(ran.stderr.split()) for word in "abcdefghij")


@pytest.mark.parametrize(
    "table",
    [
        "All pays are for 1\n" + PAYS,
        PAYS + "Pays are for 1\n",
        PAYS.replace("pay,", "pay,,").replace(",25,", ",25,for 1,").replace(",9,", ",9,for 1,"),
        PAYS.replace("pay,", "pay (for 1),"),
    ],
)
def test_for_one_is_never_read_as_to_one(saved, table):
    try:
        pays = bj.side_bet("6D", saved(table)).pays
    except InputError as error:
        assert "for 1" in str(error)
    else:
        assert list(pays.values()) == [24, 8]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("TC <=,Bet\n0,1\n2,4\n", "TC <="),
        ("count,bet\n0,100\n2,1.000\n", "thousands"),
        ("1:8", "spread"),
        ("RC,Bet\n0,1\n2,4\n", "running count"),
    ],
)
def test_ambiguous_ramps(saved, typed, cause):
    ramp = saved(typed) if "\n" in typed else typed
    with pytest.raises(InputError, match=cause):
        bj.simulate("1D", 100, seed=1, cut_card=26, system="hi-lo", ramp=ramp)


def test_a_ramps_column_of_hands(saved):
    ramp = saved("TC,Bet,No. of hands\n0,1,1\n2,4,2\n")
    from_file, typed = (
        bj.simulate_counter("2D", cut_card=60, rounds=10**4, seed=1, **options)
        for options in ({"ramp": ramp}, {"ramp": "0=1 2=4", "hands": "2=2"})
    )
    assert from_file.win_rate == typed.win_rate


def test_a_count_at_the_shuffle_is_not_dropped(saved):
    with pytest.raises(InputError, match="IRC"):
        System.of(saved("Name,2,3,4,5,6,7,8,9,10,A,IRC\nMine,1,1,1,1,1,1,0,0,-1,-1,-20\n"))


def test_a_batchs_other_names_for_the_hand(cli, saved):
    def best(columns):
        ran = cli("batch", saved(f"{RANK_COLUMNS},{columns}\n{COUNTS},T6,T\n"))
        return ran.stdout.splitlines()[1]

    assert best("hand,dealer") == best("hand,up")


def test_a_batchs_column_of_other_rules(cli, saved):
    ran = cli("batch", saved(f"{RANK_COLUMNS},rules\n{COUNTS},1D S17 6:5\n"))
    assert ran.status == 1
    assert "price it with those --rules" in ran.stdout


@pytest.fixture
def sheet():
    sheet = Workbook().active
    for row in WIDE:
        sheet.append(row)
    return sheet


def test_a_merged_cell_holds_for_its_range(sheet, tmp_path):
    for number, row in enumerate(WIDE[1:], 2):
        if len(set(row[1:])) == 1:
            sheet.merge_cells(f"B{number}:K{number}")
    assert sheet.merged_cells.ranges
    sheet.parent.save(tmp_path / "merged.xlsx")
    assert bj.Chart.read(tmp_path / "merged.xlsx") == CHART


def test_a_formula_with_no_value_is_not_blank(sheet, tmp_path):
    sheet["C4"] = "=B4"
    sheet.parent.save(tmp_path / "formula.xlsx")
    with pytest.raises(InputError, match="formula"):
        bj.Chart.read(tmp_path / "formula.xlsx")


def test_prose_beside_a_chart_is_named_in_its_notes(saved):
    chart = bj.Chart.read(saved(text(WIDE) + "Rescue 12 to 16 against 8 to A\n"))
    assert chart == CHART
    assert any("Rescue 12 to 16" in note for note in chart.notes)


def chart_and_notes(path):
    chart = bj.Chart.read(path)
    return chart, chart.notes


READERS = {
    "rules": (
        "6 decks\nDealer hits soft 17\nDouble after split\nLate surrender\nBlackjack pays 3 to 2",
        lambda path: bj.Rules.parse(path.read_text()),
    ),
    "sentences": ("Insurance at +3\n12 vs 2: stand at 3\nTT vs 6: split at 4", plays_in),
    "index table": ("Hand;Index;Play\n12 vs 2;3;Stand\n9 vs 2;1;Double", plays_in),
    "ramp": ("count;bet\n0;1\n2;4\n4;8", Ramp.of),
    "typed ramp": ("0=1\n2=4\n4=8", lambda path: Ramp.of(" ".join(path.read_text().split()))),
    "tags": (
        "2;3;4;5;6;7;8;9;10;A\n1;1;1;1;1;0;0;0;-1;-1",
        lambda path: System.of(path).whole_tags,
    ),
    "pays": (PAYS.replace(",", ";").strip(), lambda path: bj.side_bet("1D", path).ev),
    "chart": (text(WIDE, ";").strip(), chart_and_notes),
}
QUALIFIERS = [
    "except against an ace",
    "only with 3 or more cards",
    "not after a split",
    "unless the dealer shows 10",
    "for 1",
    "if the count is below -2",
    "on two hands",
    "never",
]


@pytest.mark.parametrize("reader", READERS)
@settings(max_examples=60)
@given(st.data(), st.sampled_from(QUALIFIERS), st.sampled_from(["{} {}", "{} ({})", "{};{}"]))
def test_a_qualifier_changes_the_result_or_is_refused(saved, reader, data, qualifier, form):
    good, read = READERS[reader]
    lines = good.split("\n")
    number = data.draw(
        st.sampled_from([n for n, line in enumerate(lines) if any(map(str.isdigit, line))])
    )
    lines[number] = form.format(lines[number], qualifier)
    plain = read(saved(good))
    try:
        qualified = read(saved("\n".join(lines)))
    except InputError:
        return
    assert qualified != plain
