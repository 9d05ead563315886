"""`bjmath batch` with other programs' files, counts of cards removed, pipes and failing disks."""

import csv
import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import bjmath as bj
from bjmath.files.export import csv_cell
from bjmath.model.cards import RANKS

HEADER = ",".join(RANKS)
COUNTS = [3, 4, 2, 4, 1, 4, 3, 4, 4, 15]
ROW = ",".join(map(str, COUNTS))
GONE = "1,0,2,0,3,0,1,0,0,1"
"""What leaves COUNTS of one deck."""
RULES = "1D SPL0"
COMMAND = [sys.executable, "-m", "bjmath", "batch", "--rules", RULES]


@pytest.fixture
def batch(cli):
    def command(text, *options):
        Path("in.csv").write_text(text, encoding="utf-8")
        return cli("batch", "in.csv", "--rules", RULES, *options)

    return command


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


def is_the_shoe(row):
    ev = bj.Game(RULES, bj.Shoe(COUNTS, RANKS)).ev()
    return [int(row[rank]) for rank in RANKS] == COUNTS and abs(float(row["ev"]) - ev) < 1e-12


def labelled(pattern):
    return ",".join(map(pattern.format, RANKS))


@pytest.mark.parametrize("header", ["", HEADER, " ".join(RANKS)])
@pytest.mark.parametrize("delimiter", " ,\t")
@pytest.mark.parametrize("fmt", ["%.18e", "%f", "%d"])
def test_files_from_numpy(batch, header, delimiter, fmt):
    file = io.StringIO()
    np.savetxt(file, [COUNTS, COUNTS], fmt, delimiter, header=header)
    rows = records(batch(file.getvalue(), *([] if header else ["--order", "A-T"])).stdout)
    assert list(map(is_the_shoe, rows)) == [True, True]


@pytest.mark.parametrize("typed", ["4.5e+00", "4.000", "1e99"])
def test_a_float_that_is_no_count_fails_its_row(batch, typed):
    (row,) = records(batch(f"{HEADER}\n{typed}{ROW[1:]}").stdout)
    assert "the count of A must be a whole number" in row["error"]


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ('"","A","X2","X3","X4","X5","X6","X7","X8","X9","T"', []),
        ('""' + "".join(f',"V{n}"' for n in range(1, 11)), ["--order", "A-T"]),
        (",0,1,2,3,4,5,6,7,8,9", ["--order", "A-T"]),
        ("id,1,2,3,4,5,6,7,8,9,10", ["--order", "A-T"]),
    ],
)
def test_row_names_from_r_and_pandas_pass_through(batch, header, options):
    (row,) = records(batch(f'{header}\n"7",{ROW}', *options).stdout)
    assert is_the_shoe(row) and next(iter(row.values())) == "7"


@pytest.mark.parametrize(
    ("first", "rows", "said"), [(0, 1, "read as a header"), (1, 2, "read as a shoe")]
)
def test_a_first_row_that_could_be_either_is_pointed_out(batch, first, rows, said):
    ran = batch(",".join(map(str, range(first, first + 10))) + f"\n{ROW}", "--order", "A-T")
    assert len(records(ran.stdout)) == rows and said in ran.stderr


@pytest.mark.parametrize("labels", ["T/J/Q/K,faces", "T/J/Q/K,J,Q,K"])
def test_face_cards_are_not_counted_twice(batch, labels):
    (row,) = records(batch(f"{HEADER[:-1]}{labels}\n{ROW}" + ",3" * labels.count(",")).stdout)
    assert is_the_shoe(row)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (f"{HEADER}\n{GONE}", ["--removed"]),
        (GONE, ["--removed", "--order", "A-T"]),
        (f"{labelled('removed_{}')}\n{GONE}", []),
        (f"{labelled('{}s seen')},faces seen\n{GONE[:-1]}0,1", []),
        (f"{labelled('removed_{}')}\n0{GONE[1:]}", ["--remove", "A"]),
        (f"{HEADER},{labelled('dealt_{}')}\n{ROW},{ROW}", []),
        (f"{HEADER},{labelled('dealt_{}')}\n{GONE},{GONE}", ["--removed"]),
    ],
)
def test_counts_of_cards_removed(batch, text, options):
    (row,) = records(batch(text, *options).stdout)
    assert is_the_shoe(row)


def test_removing_nothing_too_much_and_everything(batch):
    ran = batch(f"{HEADER}\n{'0,' * 9}0\n5{GONE[1:]}\n{'4,' * 9}16", "--removed")
    nothing, too_much, everything = records(ran.stdout)
    assert float(nothing["ev"]) == pytest.approx(bj.Game(RULES).ev(), abs=1e-12)
    assert too_much["error"] == "line 3: that takes 5 of rank A, but the shoe has 4"
    assert "empty" in everything["error"]
    assert "removed from 1 deck" in ran.stderr


@pytest.mark.parametrize(
    ("header", "options", "cause"),
    [
        (HEADER, "--remove 5", "--remove would be ignored"),
        (HEADER, "--at-count hi-lo 2 26", "--at-count would be ignored"),
        (HEADER, "--removed --at-count hi-lo 2 26", "known cards"),
        (HEADER, "--removed --shoe INF", "known cards"),
        (labelled("{} left"), "--removed", "drop --removed"),
    ],
)
def test_options_that_do_not_fit_the_file_are_refused(batch, header, options, cause):
    ran = batch(f"{header}\n{GONE}", *options.split())
    assert (ran.status, ran.stdout) == (2, "") and cause in ran.stderr


@pytest.mark.parametrize(
    ("cell", "written"),
    [("x;=1+1;", "x;'=1+1;"), ("x\t@y", "x\t'@y"), ('x\n "+1', "x\n' \"+1"), ("a; b", "a; b")],
)
def test_no_part_of_a_cell_is_a_formula(cell, written):
    assert csv_cell(cell) == written


@pytest.mark.parametrize("options", [[], ["--resume"]])
def test_an_empty_partial_file_is_no_obstacle(batch, options):
    Path("out.partial").touch()
    assert batch(f"{HEADER}\n{ROW}", "--output", "out", *options).status == 0
    assert is_the_shoe(*records(Path("out").read_text()))
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out"]


@pytest.mark.parametrize("room", [0, 1000])
def test_a_failed_write_names_the_file_and_leaves_nothing(tmp_path, room):
    resource = pytest.importorskip("resource")
    done = subprocess.run(
        [*COMMAND, "--random", "16", "--output", "out.csv"],
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "cannot write out.csv" in done.stderr) == (2, True)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def piped():
    """`batch -` in another process, and a function that sends it text and awaits one line."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*COMMAND, "-", "--threads", "2"]
    with subprocess.Popen(command, text=True, **pipes) as process, ThreadPoolExecutor() as waiter:

        def ask(text):
            process.stdin.write(text)
            process.stdin.flush()
            return waiter.submit(process.stdout.readline).result(timeout=300)

        yield process, ask
        process.kill()


def test_each_piped_row_is_answered_before_the_next_is_sent(piped):
    process, ask = piped
    header = ask(f"Shoes\n;{HEADER}\n0;{ROW}\n".replace(",", ";"))
    answers = [ask(""), ask(f"1;{ROW}\n\n".replace(",", ";")), ask("2;x\n")]
    first, second, bad = records(header + "".join(answers))
    assert is_the_shoe(first) and is_the_shoe(second) and second["column_1"] == "1"
    assert bad["error"].startswith("line 6: ")
    process.stdin.close()
    assert process.wait(60) == 1


def test_a_refusal_does_not_wait_for_the_pipe_to_close(piped):
    process, ask = piped
    assert ask(f"{ROW}\n") == ""
    assert process.wait(60) == 2
    assert "--order" in process.stderr.read()
