"""Charts read as people save them, and are refused where reading would be a guess."""

import io
import itertools
import json
import random
import re

import openpyxl
import pytest

from bjmath import Action, Chart, IndexChart, InputError, Rules, Shoe
from bjmath.files.export import to_csv
from bjmath.files.tables import read_rows
from bjmath.model.cards import UP_CARDS
from bjmath.model.chart.codes import CODES
from bjmath.model.chart.layout import PLACES, ROWS, describe_row
from bjmath.model.counts import CountMethod, System
from bjmath.model.indexed import Index
from bjmath.model.result import Context

PLAYS = {
    "hard 9": "H Dh Dh Dh Dh H H H H H",
    "hard 10": "Dh Dh Dh Dh Dh Dh Dh Dh H H",
    "hard 11": "Dh Dh Dh Dh Dh Dh Dh Dh Dh Dh",
    "hard 12": "H H S S S H H H H H",
    "hard 13": "S S S S S H H H H H",
    "hard 14": "S S S S S H H H H H",
    "hard 15": "S S S S S H H H Rh Rh",
    "hard 16": "S S S S S H H Rh Rh Rh",
    "hard 17": "S S S S S S S S S Rs",
    "soft 13": "H H H Dh Dh H H H H H",
    "soft 14": "H H H Dh Dh H H H H H",
    "soft 15": "H H Dh Dh Dh H H H H H",
    "soft 16": "H H Dh Dh Dh H H H H H",
    "soft 17": "H Dh Dh Dh Dh H H H H H",
    "soft 18": "Ds Ds Ds Ds Ds S S H H H",
    "soft 19": "S S S S Ds S S S S S",
    "pair 2": "Ph Ph P P P P H H H H",
    "pair 3": "Ph Ph P P P P H H H H",
    "pair 4": "H H H Ph Ph H H H H H",
    "pair 5": "Dh Dh Dh Dh Dh Dh Dh Dh H H",
    "pair 6": "Ph P P P P H H H H H",
    "pair 7": "P P P P P P H H H H",
    "pair 8": "P P P P P P P P P Rp",
    "pair 9": "P P P P P S P P S S",
    "pair A": "P P P P P P P P P P",
}
GRID = {
    row: PLAYS.get(row, "S " * 10 if describe_row(row)[0] > 17 else "H " * 10).split()
    for row in ROWS
}
CHART = Chart({(row, up): GRID[row][UP_CARDS.index(up)] for row, up in PLACES})
KINDS = ("hard", "soft", "pair")
HEADER = ["hand", *UP_CARDS]
WIDE = [HEADER, *([row, *GRID[row]] for row in ROWS)]
LONG = [[row, up, CHART[row, up]] for row, up in PLACES]


def text(rows, delimiter=","):
    return "".join(delimiter.join(row) + "\n" for row in rows)


def cards(row, joint=","):
    kind, name = row.split()
    if kind == "pair":
        return joint.join([name.replace("T", "10")] * 2)
    return (
        f"A{joint}{int(name) - 11}" if kind == "soft" and name != "12" else row.replace("hard ", "")
    )


def relabelled(label):
    return [HEADER, *([label(row), *GRID[row]] for row in ROWS)]


def respelled(spellings):
    return [HEADER, *([row, *(spellings.get(code, code) for code in GRID[row])] for row in ROWS)]


def section(kind, label=lambda row: row.split()[1]):
    return [[label(row), *GRID[row]] for row in ROWS if row.startswith(kind)]


def table(kind):
    return [[kind, *UP_CARDS], *section(kind)]


def turned(rows):
    return [list(column) for column in zip(*rows, strict=True)]


def without(*rows):
    return [line for line in WIDE if line[0] not in rows]


def yes_no_tables():
    answers = {"P": "Y", "Rp": "Y", "Ph": "Y/N"}
    rows = [line for line in respelled({"Rh": "H", "Rs": "S"}) if "pair" not in line[0]]
    rows += [["Pair splitting", *UP_CARDS]]
    rows += [
        [name, *(answers.get(c, "N") for c in codes)] for name, *codes in section("pair", cards)
    ]
    return [
        *rows,
        ["Late surrender", "9", "10", "A"],
        ["17", "", "", "SUR"],
        ["16", "SUR", "SUR", "SUR"],
        ["15", "N", "Y", "Y"],
        ["8,8", "", "", "SUR"],
    ]


def headed(style):
    return [["player", *(style + up for up in UP_CARDS)], *WIDE[1:]]


def two_cards(*names):
    lines = [[*names, *UP_CARDS]]
    for first, second in itertools.combinations_with_replacement(UP_CARDS, 2):
        total = sum({"T": 10, "A": 11}.get(card) or int(card) for card in (first, second))
        row = f"{'soft' if second == 'A' else 'hard'} {total}"
        lines.append([first, second, *GRID[f"pair {first}" if first == second else row]])
    return lines


def twice(form):
    def label(row):
        if row.startswith("hard") or row == "soft 12":
            return row
        return form.format(row=row, cards=cards(row), total=describe_row(row)[0])

    return relabelled(label)


def lists(**order):
    """JSON whose rows are lists with the ace first."""
    rows = {k: {n: [c[-1], *c[:-1]] for n, *c in section(k)} for k in KINDS}
    return json.dumps(rows | order)


def columns(rows, labelled=False):
    """JSON as pandas writes it by default, with the rows numbered or labelled by their hands."""
    keys = [row[0] for row in rows[1:]] if labelled else range(len(rows) - 1)
    named = turned(rows)[labelled:]
    return json.dumps({name: dict(zip(keys, cells, strict=True)) for name, *cells in named})


def beside(left, right):
    pairs = itertools.zip_longest(left, right, fillvalue=[])
    return [[*a, *[""] * (len(left[0]) + 1 - len(a)), *b] for a, b in pairs]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    book.save(data := io.BytesIO())
    return data.getvalue()


def suffixed(row):
    total, soft, pair = describe_row(row)
    return f"{total}{'D' * pair}{'S' * soft}"


NESTED = {k: {n: dict(zip(UP_CARDS, c, strict=True)) for n, *c in section(k)} for k in KINDS}
RAMP = [["Count", "Units"], ["0", "1"], ["2", "4"], ["4", "8"]]
DEVIATIONS = [["Hand", "Dealer", "Index", "Play"], ["A8", "4", "3", "D"], ["16", "10", "0", "S"]]
S_SPLITS = respelled({"P": "S", "S": "R"})


@pytest.fixture
def read(tmp_path):
    def read(content):
        content = text(content) if isinstance(content, list) else content
        path = tmp_path / "mine.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Chart.read(path)

    return read


LAYOUTS = {
    "wide": WIDE,
    "semicolons under a title": "Soft 17: hit, six decks, DAS\n\n" + text(relabelled(cards), ";"),
    "declared delimiter": "sep=;\n" + text(WIDE, ";"),
    "tabs and old line ends": text(WIDE, "\t").replace("\n", "\r"),
    "utf-16": text(WIDE).encode("utf-16"),
    "utf-16 without a mark": text(WIDE).encode("utf-16-be"),
    "windows text": ("Stratégie\n" + text(WIDE)).encode("cp1252"),
    "spaces": text(relabelled(cards), "   "),
    "markdown": "".join(f"| {' | '.join(row)} |\n" for row in [HEADER, ["---"] * 11, *WIDE[1:]]),
    "unquoted commas": relabelled(cards),
    "unquoted commas after P": relabelled(lambda r: "P" + cards(r) if "pair" in r else r),
    "joined cards": relabelled(lambda row: cards(row, "")),
    "dashed cards": relabelled(lambda row: cards(row, "-")),
    "initials": relabelled(lambda row: row[0] + row.split()[1]),
    "labels last": [[*line[1:], line[0]] for line in relabelled(cards)],
    "labels amid": [[*line[5:], *line[:5]] for line in relabelled(cards)],
    "no corner": [HEADER[1:], *WIDE[1:]],
    "index column": [[str(n or ""), *line] for n, line in enumerate(WIDE)],
    "ranges": [
        *without(*ROWS[:5], "hard 13", "hard 14", *ROWS[14:18], "soft 20", "pair 2", "pair 3"),
        ["8 or less", *GRID["hard 8"]],
        ["13\u201314", *GRID["hard 13"]],
        ["18+", *GRID["hard 18"]],
        ["A,9-10", *GRID["soft 20"]],
        ["2,2/3,3", *GRID["pair 2"]],
        ["BJ", *"S" * 10],
        ["22", *"S" * 10],
    ],
    "thirteen up-cards": [
        ["", "Two", *"3456789", "ten", "Jack", "Q", "K", "11"],
        *([*line[:9], *[line[9]] * 4, line[10]] for line in WIDE[1:]),
    ],
    "words": respelled(
        {"H": "Hit", "S": "STAND", "P": "SP", "Dh": "double down/hit", "Ds": "DS", "Rh": "Sr"}
        | {"Rs": "Surrender or stand", "Rp": "Usp", "Ph": "split if DAS else hit"}
    ),
    "bare codes": respelled({"Dh": "D", "Ds": "D", "Rh": "R", "Rs": "U", "Rp": "R"}),
    "stacked": [line for kind in KINDS for line in table(kind)],
    "headings": [line for k in KINDS for line in [[f"{k} hands"], HEADER, *section(k)]],
    "merged section column": [
        ["", *HEADER],
        *([k * (n == 0), *line] for k in KINDS for n, line in enumerate(section(k))),
    ],
    "pairs by total": [
        *table("hard"),
        *table("soft"),
        ["Pairs"],
        *section("pair", lambda row: "AA" if row == "pair A" else str(describe_row(row)[0])),
    ],
    "aces among the soft": [
        *without("soft 12"),
        ["Soft"],
        ["A,A", *GRID["soft 12"]],
    ],
    "side by side": [
        [cell for part in parts for cell in [*part, ""]]
        for parts in itertools.zip_longest(*map(table, KINDS), fillvalue=[""] * 11)
    ],
    "transposed": turned(WIDE),
    "transposed and stacked": [line for kind in KINDS for line in turned(table(kind))],
    "transposed under sections": turned([["", *HEADER], *([*r.split(), *GRID[r]] for r in ROWS)]),
    "legend": [*WIDE, ["Key"], ["H", "Hit"], ["P", "Split"], ["Ds = double, else stand"], ["2024"]],
    "own legend": [*respelled({"P": "S", "S": "X"}), ["S = split"], ["X", "Stand"]],
    "yes and no": yes_no_tables(),
    "long": [["Dealer", "Action", "Player"], *([up, c, cards(row)] for row, up, c in LONG)],
    "long, unquoted": [["hand", "up", "move"], *([cards(row), up, c] for row, up, c in LONG)],
    "long, no header": LONG[::-1],
    "long with kinds": [
        ["hand_type", "player_total", "dealer_upcard", "action"],
        *([*row.split(), up, code] for row, up, code in LONG),
    ],
    "long with flags": [
        ["total", "is_soft", "is_pair", "dealer", "action"],
        *([*map(str, describe_row(row)), up, code] for row, up, code in LONG),
    ],
    **{f"up-cards such as {style}A": headed(style) for style in ("D", "vs", "DealerUp", "card")},
    "two cards": two_cards("card1", "card2"),
    "two cards and spaces": text(two_cards("Card_1", "Card_2"), "  "),
    "row and cards": twice("{row} ({cards})"),
    "cards and total": twice("{cards} ({total})"),
    "cards and total, close": twice("{cards}[{total}]"),
    "total and cards": text(twice("{total} = {cards}"), ";"),
    "JSON lists": lists(dealer=list(range(1, 11))),
    "flat JSON lists": json.dumps({"upCards": list(UP_CARDS), "codes": ["H", "S"]} | GRID),
    "nested JSON": json.dumps(
        {k: {n: dict(zip(UP_CARDS, c, strict=True)) for n, *c in section(k)} for k in KINDS}
    ),
}


# Damage to these can spell another valid file, so they are kept out of the test that does it.
MORE_LAYOUTS = {
    "fallback first": respelled({"Rh": "H/R", "Rs": "S/R", "Dh": "H/D", "Rp": "SUR_Y"}),
    "merged cells": [*without(*ROWS[14:18], "pair A"), ["18+", "Always stand"], ["AA", "always P"]],
    "suffixes": relabelled(suffixed),
    "above a ramp": [*WIDE, *RAMP],
    "between other tables": [*RAMP, *WIDE, *DEVIATIONS],
    "left of a list": beside(relabelled(lambda row: cards(row, "")), DEVIATIONS),
    "right of a ramp": beside(RAMP, WIDE),
    "above its EVs": [*WIDE, HEADER, ["16", *["-0.54"] * 10]],
    "legend at the side": beside(S_SPLITS, [["Key"], ["S", "Split"], ["R", "Stand"]]),
    "legend within codes": [*respelled({"P": "S", "S": "X", "Rp": "R/S"}), ["S=split X=stand"]],
    "column of pair cards": [
        ["group", "total", "pair_rank", "dealer", "action"],
        *(
            [kind, *(["NA", name] if kind == "pair" else [name, "NA"]), up, code]
            for row, up, code in LONG
            for kind, name in [row.split()]
        ),
    ],
    "long, numbered": [
        ["index", "hand", "up", "code"],
        *([str(n), *line] for n, line in enumerate(LONG)),
    ],
    "pandas": columns(WIDE),
    "pandas, labelled": columns(relabelled(cards), labelled=True),
    "pandas, long": columns([["hand", "up", "code"], *LONG]),
    "pandas, split": json.dumps({"columns": [*UP_CARDS], "index": ROWS, "data": [*GRID.values()]}),
    "JSON rows": json.dumps(WIDE),
    "JSON in a wrapper": json.dumps({"version": 2, "charts": {"H17": NESTED}}),
    "JSON legend": json.dumps({"legend": {"S": "split", "R": "stand"}, "rows": S_SPLITS}),
    "joined keys": json.dumps({f"{cards(row)}v{up}": code for row, up, code in LONG}),
    "workbook": workbook(Notes=[["My trip"], *RAMP], Chart=WIDE),
    "a sheet for each kind": workbook(**{k: [HEADER, *section(k)] for k in KINDS}),
}


@pytest.mark.parametrize("layout", LAYOUTS | MORE_LAYOUTS)
def test_every_layout_gives_the_same_chart(read, layout):
    assert dict(read((LAYOUTS | MORE_LAYOUTS)[layout]).codes) == dict(CHART.codes)


@pytest.mark.parametrize(
    "legend",
    [
        "S - Split\nR - Stand",
        "Split = S\nStand = R",
        "Split (S), Stand (R), Hit (H)",
        "Legend: H-Hit S-Split R-Stand",
        "Key: (S) Split; (R) Stand",
        "(S)plit (H)it\nR: stand",
        "- **S** \u2013 split the pair\n- **R** \u2192 stand (take no more cards)",
        "S Split\nR Stand",
        "Split,S\nStand,R",
        "H,Hit,S,Split,R,Stand",
        "Code,Action,Meaning\nS,Split,Make two hands\nR,Stand,Rest",
        "S means split and R means stand.",
        "Dh = double, else hit, S = split, R = stand",
    ],
)
def test_a_legend_in_any_usual_form(read, legend):
    for content in (text(S_SPLITS) + legend, f"{legend}\n{text(S_SPLITS)}"):
        chart = read(content)
        assert chart == CHART
        assert "the legend makes S mean P" in chart.notes


@pytest.mark.parametrize(
    "remark",
    [
        "H = hard, S = soft, P = pair",
        "Always split A's and 8's - never split a pair of tens",
        "Dealer hits soft 17 (H17), double after split (DAS)",
        "S - Stand, P - Split, Rh - Surrender if allowed, otherwise hit",
        "Hit (H), Stand (S), Split (P)",
        "Insure at +3",
    ],
)
def test_a_remark_changes_nothing(read, remark):
    assert read(f"{remark}\n{text(WIDE)}{remark}") == CHART


def test_a_folder_is_one_chart_whose_files_name_their_sections(tmp_path):
    for kind in KINDS:
        (tmp_path / f"h17_{kind}.csv").write_text(text([HEADER, *section(kind)]))
    (tmp_path / "README.md").write_text("My charts")
    assert Chart.read(tmp_path) == CHART
    (tmp_path / "h17_soft.csv").write_text(text([HEADER, ["13", *"Z" * 10]]))
    with pytest.raises(InputError, match=r"h17_soft\.csv, line 2: 'Z' for soft 13"):
        Chart.read(tmp_path)


def test_a_chart_without_pairs_never_splits_and_says_so(read):
    chart = read(without(*ROWS[28:]))
    assert [chart["pair 8", "T"], chart["pair A", "6"], chart["pair 5", "6"]] == ["Rh", "H", "Dh"]
    assert "never splits" in chart.notes[0]


def test_an_open_range_is_read_as_written(read):
    chart = read([*without(*ROWS[13:18]), ["17+", *GRID["hard 17"]], ["22+", *"H" * 10]])
    assert (chart["hard 21", "A"], chart["hard 21", "2"]) == ("Rs", "S")
    assert "'17+' makes hard 18 to 21 surrender too, against A" in chart.notes


def test_saving_leaves_a_handler_from_outside_python_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("signal.getsignal", lambda _: None)
    monkeypatch.setattr("signal.signal", lambda *_: pytest.fail("the handler was replaced"))
    CHART.save(tmp_path / "chart.csv")
    monkeypatch.undo()
    assert Chart.read(tmp_path / "chart.csv") == CHART


FAULTS = {
    "line 11: hard 13 is here, but hard 14 is missing": without("hard 14"),
    "pair 9 is missing": without("pair 9"),
    "without any soft totals": without(*ROWS[18:28]),
    "line 2: 'Q7' for hard 4 against 2": text(WIDE).replace(",H", ",Q7", 1),
    "line 2: hard 4 has no play against 2": text(WIDE).replace(",H", ",", 1),
    "line 2: hard 4 has no play against A, as no heading": [line[:-1] for line in WIDE],
    "line 2: 'hard 4' has more plays": text(WIDE).replace(",H", ",H,H", 1),
    "only a pair can split": text(WIDE).replace(",H", ",P", 1),
    "line 40: hard 16 against 2 is 'H' here but 'S' on line 14": [*WIDE, ["10,6", *"H" * 10]],
    "against T is 'S' here but 'H'": [[*HEADER, "K"], *([*line, "S"] for line in WIDE[1:])],
    "line 40: '08-May' looks like .* a date": [*WIDE, ["08-May", *"H" * 10]],
    "line 40: '8:08' looks like .* a time": [*WIDE, ["8:08", *"P" * 10]],
    "line 40: 'sixteen' is not a hand": [*WIDE, ["sixteen", *"H" * 10]],
    "card or its total": [*(line for kind in KINDS for line in table(kind)), ["16", *"P" * 10]],
    "card beside the ace": [*WIDE, ["Soft"], ["7", *"H" * 10]],
    "stand or split": respelled({"S": "ST", "P": "S", "Ph": "S", "Rp": "S"}),
    "line 2: 'Z' is not an up-card": "hand,up,code\n16,Z,H\n",
    "line 2: a quote is opened": text(WIDE).replace("hard 4", '"hard 4'),
    "no chart starts here": "a,b\n1,2\n",
    "is empty": "\n,,\n",
    "not text": bytes(range(256)),
    "workbook": b"PK\x03\x04",
    "over 5 MB": "H," * 2_600_000,
    "format_version 2: .* upgrade": '{"format_version": 2, "results": []}',
    "line 2: the JSON is broken": '{\n"results": ',
    "key '4': a list of plays needs the order of its up-cards": lists(),
    "needs the order": lists(cards=list(UP_CARDS)),
    "key '4': the row has 10 plays for 9 up-cards": lists(dealer=list(range(2, 11))),
    "two orders": lists(dealer=list(range(1, 11)), columns=list(UP_CARDS)),
    "nested too deeply": "[" * 100_000,
    "line 40: the legend's 'splt' for S is no play": [*WIDE, ["S = splt"]],
    "the legend's 'double, else stnd'": [*respelled({"Ds": "D"}), ["D = double, else stnd"]],
    "'X' for hard 15 .* add a legend": respelled({"Rh": "X"}),
    "'8' has more plays": [*yes_no_tables(), ["8", "", "", "", "", "SUR"]],
    "'1-' is no hand to surrender": [*yes_no_tables(), ["1-", "N", "Y", "Y"]],
    "'1#4' is not a hand": [*yes_no_tables(), ["1#4", "", "Y"]],
    "line 1: the rows need labels": list(GRID.values()),
    "line 1: these plays need a header": WIDE[1:],
    "2 charts .'H17', 'S17'.": json.dumps({"H17": NESTED, "S17": NESTED}),
    "call their section pairs": json.dumps(NESTED).replace("pair", "twins"),
    "sheet 'S17', row 13: .* on sheet 'H17'": workbook(H17=WIDE, S17=respelled({"Rh": "H"})),
    "over 10,000 rows": workbook(Chart=[*WIDE, *[[]] * 10_000, ["x"]]),
    "line 10: this file is a chart with indices": text(WIDE).replace("12,H", "12,3+"),
    "line 2: this file is a chart with indices": DEVIATIONS,
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named_in_one_line(read, message):
    with pytest.raises(InputError, match=rf"mine\.csv.*{message}") as caught:
        read(FAULTS[message])
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "label",
    ["Soft 13 (A,3)", "A,2 (14)", "Hard 13 (A,2)", "hard 16 (8,8)", "16 (17)", "17+ (10,7)"],
)
def test_a_hand_said_twice_must_agree(read, label):
    with pytest.raises(InputError, match=r"line 40: .* names two different hands"):
        read([*WIDE, [label, *"H" * 10]])


@pytest.mark.parametrize("name", ["plays.csv", "plays.json"])
def test_a_file_of_indices_is_sent_to_its_own_reader(tmp_path, name):
    index = Index("hard 12", "3", "action", 2, "hit", "stand", None)
    IndexChart(CHART, (index,), CountMethod(System.of("hi-lo"))).save(tmp_path / name)
    with pytest.raises(InputError, match=r"line 1: .* chart with indices.*IndexChart\.read"):
        Chart.read(tmp_path / name)


def test_notes_report_what_was_implied(read):
    assert read(WIDE).notes == ()
    chart = read(without("hard 4", "hard 5", "soft 21", "pair 5", "pair T"))
    assert (chart, chart.name) == (CHART, "mine.csv")
    assert chart.notes == (
        "hard 4 to 5 not given: hit",
        "soft 21 not given: stand",
        "pair 5 not given: plays as hard 10",
        "pair T not given: plays as hard 20",
    )
    assert "bare D" in read(LAYOUTS["bare codes"]).notes[0]


@pytest.mark.parametrize("seed", range(4))
def test_every_export_reads_back(read, tmp_path, seed):
    choose = random.Random(seed).choice
    unsplit = [code for code, actions in CODES.items() if Action.SPLIT not in actions]
    codes = {at: choose(list(CODES) if "pair" in at[0] and seed else unsplit) for at in PLACES}
    chart = Chart(codes, Context(Rules(), Shoe.decks(6), "basic", "a peek; no more, no less"))
    for name in ("chart.csv", "chart.JSON"):
        chart.save(tmp_path / name)
        assert Chart.read(tmp_path / name) == chart
    assert read(to_csv(chart.to_records())) == chart
    assert read(to_csv([record | {"code": ""} for record in chart.to_records()])) == chart


@pytest.mark.parametrize("path", [None, 3, b"x", "", ".", "no\nsuch", "a\0b", "x" * 5000, "\ud800"])
def test_a_bad_path_is_an_input_error(path):
    for use in (Chart.read, CHART.save):
        with pytest.raises(InputError) as caught:
            use(path)
        assert "\n" not in str(caught.value)


def test_a_function_makes_a_chart():
    def cautious(total, soft, pair, up):
        if pair and soft:
            return Action.SPLIT
        return "double" if total == 11 and up != "T" else "S" if total > 11 else Action.HIT

    chart = Chart.from_function(cautious)
    assert [chart["hard 11", up] for up in "9T"] == ["Dh", "H"]
    assert (chart["pair A", 2], chart["pair 6", 2], chart.name) == ("P", "S", "cautious")
    for answer in (None, 1, "", "fold", "split"):
        with pytest.raises(InputError, match=re.escape("function(4, False, False, '2')")):
            Chart.from_function(lambda *_, answer=answer: answer)


def test_rows_keep_their_lines_and_lose_their_spaces():
    data = b'Shoes, by day\r\n\r\na; b\r\n"x\ny";1,5\r\n;\r\n3;4'
    rows = list(read_rows(io.BytesIO(data), "shoes"))
    assert rows[1:] == [(3, ["a", "b"]), (4, ["x\ny", "1,5"]), (7, ["3", "4"])]


def test_rows_are_read_lazily_and_within_bounds():
    stream = io.BytesIO(b"1,2,3\n" * 500_000)
    assert next(read_rows(stream, "shoes")) == (1, ["1", "2", "3"])
    assert stream.tell() < 200_000
    for data in (b"1," * 500_000, b'"' + b'\n","' * 500_000):
        stream = io.BytesIO(data)
        with pytest.raises(InputError, match="shoes, line 1"):
            list(read_rows(stream, "shoes"))
        assert stream.tell() < 400_000


SAMPLES = [text(each) if isinstance(each, list) else each for each in LAYOUTS.values()]
SAMPLES = [each.encode() if isinstance(each, str) else each for each in SAMPLES]
# None of these spells a play. A rare one makes another valid label ("17-" is 17 or less), so look
# at the damaged text before blaming the reader if the seed or the samples change.
SCRAPS = [
    *(each.encode() for each in '0129,;:-+<"\n\r {}[]/=#.%\0\t²٣\u2028\ufeff'),
    *(b"", b"\xff", b"\x81", b"1e999", b"9" * 5000, b"[" * 5000),
]


def damaged(sample, chance):
    """The sample with scraps put in and up to two bytes taken out, but with every letter kept."""
    for _ in range(chance.randint(1, 2)):
        start = chance.randrange(len(sample))
        end = start + chance.choice([0, 0, 1, 2])
        letters = re.sub(rb"[^A-Za-z]", b"", sample[start:end])
        sample = sample[:start] + chance.choice(SCRAPS) + letters + sample[end:]
    return sample


def test_a_damaged_file_gives_the_same_chart_or_is_refused(read, tmp_path):
    CHART.save(saved := tmp_path / "saved.json")
    chance, accepted = random.Random(1), 0
    for sample in [*SAMPLES, saved.read_bytes()] * 8:
        content = damaged(sample, chance)
        try:
            chart = read(content)
        except InputError as error:
            assert re.fullmatch(r".*mine\.csv.{1,400}", str(error)), content
        else:
            # A 9 after a play makes a cell that changes with the number of cards, which is noted.
            assert chart.counts_cards == any("is of cards" in note for note in chart.notes)
            assert {at: c.rstrip("9") for at, c in chart.codes.items()} == CHART.codes, content
            accepted += 1
    assert accepted >= 20


def test_one_changed_play_changes_that_cell_alone(read):
    chance = random.Random(1)
    for row, up in chance.sample(list(PLACES), 20):
        code = chance.choice([each for each in ("H", "S", "Ds", "Rh") if each != CHART[row, up]])
        rows = [line.copy() for line in WIDE]
        rows[1 + ROWS.index(row)][HEADER.index(up)] = code
        layout = chance.choice([rows, turned(rows)])
        assert dict(read(layout).codes) == dict(CHART.codes) | {(row, up): code}
