"""`bjmath batch`: reading shoes, writing rows, and resuming."""

import csv
import io
import json
import random
import sys
from pathlib import Path

import pytest
from filelock import lock_descriptor

import bjmath as bj
from bjmath.analysis.batch.chunks import read_chunks
from bjmath.analysis.batch.formats import BatchWriter
from bjmath.analysis.batch.pricing import Pricer
from bjmath.files.batch.layout import find_layout
from bjmath.files.tables import read_rows
from bjmath.model.cards import RANKS

HEADER = "A,2,3,4,5,6,7,8,9,T"
COUNTS = [3, 4, 2, 4, 1, 4, 3, 4, 4, 15]
ROW = ",".join(map(str, COUNTS))
SHOE = bj.Shoe(COUNTS, RANKS)
RULES = "6D H17 LS"


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


def read(data, order=None):
    layout, rows = find_layout(read_rows(io.BytesIO(data), "file"), "file", order)
    return list(read_chunks(rows, layout, 100, bj.Rules()))


def pipe_in(monkeypatch, text):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))


@pytest.fixture
def batch(cli):
    def command(text, *options):
        Path("in.csv").write_text(text, encoding="utf-8")
        return cli("batch", "in.csv", "--rules", RULES, *options)

    return command


@pytest.mark.parametrize(
    ("text", "order"),
    [
        (f"{HEADER}\n{ROW}", None),
        (f"1,2,3,4,5,6,7,8,9,10\n{ROW}", None),
        ("2,3,4,5,6,7,8,9,10,11\n4,2,4,1,4,3,4,4,15,3", None),
        (f"Aces,Twos,3s,n_4,count 5,Sixes,seven,8's,Card 9,T/J/Q/K\n{ROW}", None),
        ("K,Q,J,10,9,8,7,6,5,4,3,2,ace\n4,4,4,3,4,4,3,4,1,4,2,4,3", None),
        (f"My shoes, 2024\n\n,,\n{HEADER},,\n\n{ROW},,\n\n".replace(",", " ; "), None),
        (f"{HEADER}\r\n{ROW}.0\r\n".replace(",", "\t"), None),
        (f"{HEADER}\n{ROW}".replace(",", "  "), None),
        (f"{HEADER}\n{ROW}", "A-T"),
        (f"1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.0,10.0\n{ROW}", None),
        (f"Title\n{ROW}", "A23456789T"),
        ("4 2 4 1 4 3 4 4 15 3", "2-A"),
        *(
            (f"A,2,3,4,5,6,7,8,9,10,{faces}\n{ROW[:-2]}4,11", None)
            for faces in ("J/Q/K", "JQK", "J.Q.K", "J-K", "J+Q+K", '"J, Q, K"', "Face cards")
        ),
        *(
            (f"{','.join(map(str, range(2, 15)))}\n4,2,4,1,4,3,4,4,4,4,4,3,3", order)
            for order in (None, "2-A")
        ),
        (f"{','.join(map(str, range(1, 14)))}\n{ROW[:-2]}4,4,4,3", None),
        (f"0,1,2,3,4,5,6,7,8,9\n{ROW}", "A-T"),
        (",".join(f"X{n}" for n in range(1, 11)) + "\n4,2,4,1,4,3,4,4,15,3", "2-A"),
        (f"A,X2,X3,X4,X5,X6,X7,X8,X9,T.J.Q.K\n{ROW}", None),
    ],
)
def test_layouts_read_alike(text, order):
    (chunk,) = read(text.encode(), order)
    assert (chunk.counts.tolist(), chunk.cells, chunk.faults) == ([COUNTS], [COUNTS], {})


@pytest.mark.parametrize(
    ("text", "order", "cause"),
    [
        ("", None, "empty"),
        (ROW, None, "line 1: .*--order"),
        (f"{ROW}\n1,2,3,4,5,6,7,8,9,10", None, "line 1: .*--order"),
        (f"0,1,2,3,4,5,6,7,8,9\n{ROW}", None, "--order"),
        (f"A,2,3,4,6,7,8,9,T\n{ROW}", None, "rank 5"),
        (f"{HEADER},11\n{ROW},1", None, "both count rank A"),
        (f"{HEADER},Q\n{ROW},1", None, "all of J, Q and K"),
        (f"{HEADER}\n{ROW}", "2-A", "drop --order"),
        (f"{HEADER},J,faces\n{ROW},1,1", None, "all of J, Q and K"),
        (",".join(f"V{n}" for n in range(1, 11)) + f"\n{ROW}", None, "only numbered"),
    ],
)
def test_unclear_layouts_are_refused(text, order, cause):
    with pytest.raises(bj.InputError, match=cause):
        read(text.encode(), order)


def test_a_damaged_file_gives_rows_or_an_input_error():
    chance, seen = random.Random(1), set()
    whole = f'Title\nid,{HEADER},J,Q,K,hand,up\n"a,b",{ROW},1,1,1,T6,T\nc,{ROW},0,0,0,88,A\n'
    scraps = [*'",;\t\n\r -.0\x00\xe9\u0663\xb2', "", "9" * 12, "9" * 30, "nan", "1e3", ROW]
    for _ in range(3000):
        data = bytearray(whole.encode(chance.choice(["utf-8"] * 5 + ["utf-16"])))
        for _ in range(chance.randint(1, 5)):
            at = chance.randrange(len(data))
            scrap = chance.choice([chance.choice(scraps).encode()] * 5 + [chance.randbytes(1)])
            data[at : at + chance.randint(0, 4)] = scrap
        try:
            chunks = read(bytes(data), chance.choice([None, RANKS]))
        except bj.InputError:
            seen.add("refused")
            continue
        for chunk in chunks:
            for row, counts in enumerate(chunk.counts.tolist()):
                seen.add("bad row" if row in chunk.faults else type(bj.Shoe(counts, RANKS)))
    assert seen == {"refused", "bad row", bj.Shoe}


def test_both_strategies_and_insurance(batch):
    (row,) = records(batch(f"{HEADER}\n{ROW}", "--both").stdout)
    game = bj.Game(RULES, SHOE)
    found = [float(row[name]) for name in ("ev_optimised", "ev_fixed", "insurance")]
    expected = [game.ev(), game.ev(bj.Game(RULES).chart()), game.insurance()]
    assert found == pytest.approx(expected, abs=1e-12)
    assert row["rules"] == str(game.rules)
    assert row["strategy"] == "re-optimised and basic for 6 decks"


def test_hands(batch):
    ran = batch(f"Hand,Up card,{HEADER}\n88,ace,{ROW}\nT6,10,{ROW}\n55,6,{ROW}")
    eights, sixteen, fives = records(ran.stdout)
    play = bj.Game(RULES, SHOE).hand("88", "A")
    assert {act: float(eights[act]) for act in play.evs} == pytest.approx(dict(play.evs), abs=1e-12)
    assert (eights["best"], float(eights["insurance"])) == (play.best, play.insurance)
    assert sixteen["split"] == sixteen["insurance"] == sixteen["error"] == ""
    assert fives["error"] == "line 4: that takes 2 of rank 5, but the shoe has 1"


@pytest.mark.parametrize("up", ["", "n/a", "NA", "nan", "none"])
def test_a_missing_up_card_is_not_an_ace(batch, up):
    (row,) = records(batch(f"hand,up,{HEADER}\nT6,{up},{ROW}").stdout)
    assert "card" in row["error"]


def test_other_columns_pass_through(batch):
    text = f',ev,input_ev,note,note,{HEADER}\n007,1e3,=1+1," a,\n""b""",\xe9,{ROW}'
    (row,) = records(batch(text).stdout)
    assert list(row.items())[:5] == [
        ("column_1", "007"),
        ("input_ev", "1e3"),
        ("input_input_ev", "'=1+1"),
        ("note", 'a,\n"b"'),
        ("input_note", "\xe9"),
    ]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("rows_before", [0, 3000])
def test_text_passes_through_in_every_encoding(encoding, rows_before):
    """Short notes are the hardest to judge, and 3,000 rows put one past the first block."""
    for note in ("é", "€5", "™", "Café … £5", "½", "¤¦§", "É…é"):
        text = f"in €,{HEADER}\n" if not rows_before else f"note,{HEADER}\n"
        text += f"plain,{ROW}\n" * rows_before + f"{note},{ROW}"
        *_, last = read_rows(io.BytesIO(text.encode(encoding)), "file")
        assert last.cells == [note, *ROW.split(",")]


def test_bad_rows_do_not_stop_the_rest(batch):
    bad = {
        "x" + ROW[1:]: "not 'x'",
        "-" + ROW: "not '-3'",
        ROW[:-3]: "count of T is missing",
        ROW + ",extra": "'extra'",
        "0," * 9 + "0": "empty",
        "0," * 9 + "2": "too small",
        "9" * 11 + ROW: "whole number from 0",
    }
    ran = batch("\n".join([HEADER, "", *bad, ROW]))
    *failed, good = records(ran.stdout)
    assert (ran.status, "7 of 8 rows failed" in ran.stderr) == (1, True)
    for line, (row, cause) in enumerate(zip(failed, bad.values(), strict=True), 3):
        assert row["error"].startswith(f"line {line}: ") and cause in row["error"]
        assert row["ev"] == ""
    assert failed[0]["A"] == "x"
    assert float(good["ev"]) == pytest.approx(bj.Game(RULES, SHOE).ev(), abs=1e-12)


@pytest.mark.parametrize("rows", [0, 40])
def test_formats_agree(batch, rows):
    text = f"id,{HEADER}\n" + "".join(f"{row},{ROW}\n" for row in range(rows))
    as_csv, as_json, table = (batch(text, "--format", f).stdout for f in ("csv", "json", "table"))
    found = json.loads(as_json)["results"][0]["records"]
    assert [row["id"] for row in found] == list(map(str, range(rows)))
    assert [row["ev"] for row in found] == [float(row["ev"]) for row in records(as_csv)]
    assert table.count(f"{bj.Game(RULES, SHOE).ev():.6f}") == rows


@pytest.mark.parametrize("dash", [[], ["-"]])
def test_standard_input(cli, batch, monkeypatch, dash):
    pipe_in(monkeypatch, ROW)
    piped = cli("batch", *dash, "--order", "A-T", "--rules", RULES)
    assert (piped.status, piped.stdout) == (0, batch(f"{HEADER}\n{ROW}").stdout)


def test_random_shoes_are_those_of_python(cli):
    options = ["--shoe", "2D", "--remove", "AAA", "--depth", 30, "--seed", 5]
    one, three = (cli("batch", "--random", 40, *options, "--threads", n).stdout for n in (1, 3))
    shoes = bj.random_shoes(bj.Shoe.decks(2).without("AAA"), 40, 30, seed=5)
    assert [[int(row[rank]) for rank in RANKS] for row in records(one)] == shoes.array(
        RANKS
    ).tolist()
    assert one == three


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("missing.csv", "cannot read"),
        ("--strategi", "not an option"),
        ("in.csv --random 3", "no file"),
        ("in.csv --seed 3", "--random"),
        ("--random 3 --removed", "no file"),
        ("--random 0", "number of shoes"),
        ("--random many", "number of shoes"),
        ("--random 3 --rules INF", "decks"),
        ("--random 3 --resume", "--output"),
        ("--random 3 --output .", "folder"),
        ("--random 3 --threads 0", "threads"),
    ],
)
def test_bad_options(cli, options, cause):
    ran = cli("batch", *options.split())
    assert (ran.status, ran.stdout, ran.stderr.count("\n")) == (2, "", 1)
    assert cause in ran.stderr


def test_output_onto_the_input_is_refused(batch):
    text = f"{HEADER}\n" + f"{ROW}\n" * 20
    assert batch(text, "--output", "in.csv").status == 2
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"in.csv": text}


def test_standard_output_onto_the_input(batch, monkeypatch):
    with Path("in.csv").open("a") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", file)
        assert "also standard output" in batch(f"{HEADER}\n{ROW}\n").stderr


def test_a_broken_file_is_refused_before_any_work(batch):
    ran = batch(f"{HEADER}\n" + f"{ROW}\n" * 200 + '"open', "--output", "out.csv")
    assert "line 202" in ran.stderr
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


SHOES = f"id,{HEADER}\nbad\n" + "".join(f"{n},{ROW[:-2]}{n + 10}\n" for n in range(8))


@pytest.fixture
def interrupt(monkeypatch):
    """Chunks hold two rows. After `interrupt()`, Ctrl-C comes once, in the fourth of them."""
    monkeypatch.setattr(Pricer, "chunk_size", 2)
    usual, plan = BatchWriter.piece, []

    def piece(self, chunk):
        if plan and plan.pop():
            raise KeyboardInterrupt
        return usual(self, chunk)

    monkeypatch.setattr(BatchWriter, "piece", piece)
    return lambda: plan.extend([True, False, False, False])


TO_FILE = ("--output", "out", "--threads", 1)


@pytest.mark.parametrize(
    ("format", "damaged", "damage", "kept"),
    [
        ("table", "out.partial", lambda data: data, 6),
        ("csv", "out.partial", lambda data: data + b"half a li", 6),
        ("json", "out.partial", lambda data: data[:-9], 4),
        ("csv", "out.partial", lambda data: b"?" + data[1:], 0),
        ("csv", "out.resume", lambda data: data[:-1], 4),
        ("json", "out.resume", lambda data: data[:-5], 4),
    ],
)
def test_resuming(batch, interrupt, format, damaged, damage, kept):
    whole = batch(SHOES, "--format", format)
    Path("out").write_text("earlier")
    interrupt()
    assert batch(SHOES, "--format", format, *TO_FILE).status == 130
    assert Path("out").read_text() == "earlier"
    Path(damaged).write_bytes(damage(Path(damaged).read_bytes()))
    resumed = batch(SHOES, "--format", format, "--output", "out", "--resume")
    assert (resumed.status, resumed.stderr) == (1, f"Resuming after {kept} rows\n{whole.stderr}")
    assert Path("out").read_text() == whole.stdout
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out"]


def test_resuming_keeps_a_seed_that_was_not_given(cli, interrupt):
    interrupt()
    cli("batch", "--random", 9, *TO_FILE)
    assert "its seed" in cli("batch", "--random", 9, *TO_FILE, "--resume", "--seed", 1).stderr
    assert "after 6" in cli("batch", "--random", 9, *TO_FILE, "--resume").stderr
    text = Path("out").read_text()
    assert text == cli("batch", "--random", 9, "--seed", records(text)[0]["seed"]).stdout


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (SHOES, [], "add --resume"),
        (SHOES + f"9,{ROW}", ["--resume"], "its input"),
        (SHOES, ["--resume", "--rules", "S17"], "its rules"),
        (SHOES, ["--resume", "--strategy", "mimic"], "its strategy"),
        (SHOES, ["--resume", "--format", "json"], "its format"),
    ],
    ids=["afresh", "input", "rules", "strategy", "format"],
)
def test_another_run_leaves_the_unfinished_one_alone(cli, interrupt, text, options, cause):
    Path("in.csv").write_text(SHOES)
    interrupt()
    cli("batch", "in.csv", *TO_FILE)
    before = Path("out.partial").read_bytes()
    Path("in.csv").write_text(text)
    ran = cli("batch", "in.csv", *TO_FILE, *options)
    assert (ran.status, cause in ran.stderr) == (2, True)
    assert Path("out.partial").read_bytes() == before


def test_resuming_from_a_pipe(cli, interrupt, monkeypatch):
    def run(text, *options):
        pipe_in(monkeypatch, text)
        return cli("batch", *options)

    interrupt()
    run(SHOES, *TO_FILE)
    assert "its input" in run(SHOES.replace("bad", "worse"), *TO_FILE, "--resume").stderr
    assert "after 6" in run(SHOES, *TO_FILE, "--resume").stderr
    assert Path("out").read_text() == run(SHOES).stdout


def test_two_runs_cannot_share_a_file(batch, interrupt):
    interrupt()
    batch(SHOES, *TO_FILE)
    with Path("out.partial").open() as held:
        lock_descriptor(held.fileno())
        assert "another run" in batch(SHOES, *TO_FILE, "--resume").stderr
    assert "after 6" in batch(SHOES, *TO_FILE, "--resume").stderr
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out"]
