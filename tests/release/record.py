"""Record what release 0.1.0 (commit 6c5dc15) offers, for tests/test_release.py.

Run this only with that release installed. Recording from later code would hide the very changes
that the tests are there to catch.
"""

import dataclasses
import gzip
import inspect
import json
import pickle
import shlex
import subprocess
import sys
import time
from contextlib import chdir, redirect_stdout
from io import BytesIO, TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory

import surface
from surface import HERE, SAVED

import bjmath as bj
from bjmath.cli import app, run

INFINITE = "--rules 'INF SPL0'"
ONE_DECK = "--rules '1D SPL0'"
TINY = "--rules SPL0 --shoe '9=6 T=8'"
DEAL = f"simulate {ONE_DECK} --rounds 100 --seed 1"
CSV_COMMANDS = [
    f"dealer {INFINITE}",
    f"dealer 6 {INFINITE}",
    f"dealer --total 13 {INFINITE}",
    f"dealer 6 --exact {INFINITE}",
    f"hand T6 T {INFINITE}",
    f"hand T6 A {INFINITE}",
    f"hand T9 T --exact {TINY}",
    f"chart {INFINITE}",
    f"chart --long {INFINITE}",
    f"chart --exceptions {ONE_DECK}",
    f"edge {INFINITE}",
    f"edge --by-up {INFINITE}",
    f"edge --exact {TINY}",
    f"edge {INFINITE} --rules 'INF SPL0 S17'",
    f"effects {INFINITE}",
    "presets",
    f"report {ONE_DECK} --no-plots --output out",
    f"grid {INFINITE} --vary 'H17 S17' --output out",
    f"audit SAVED/chart.csv {INFINITE}",
    "values",
    f"count removal {ONE_DECK}",
    f"count removal T6 T {ONE_DECK}",
    f"count systems --system hi-lo {ONE_DECK}",
    f"count indices --top 3 --save indices.csv {ONE_DECK}",
    f"count decision 'hard 16' T {ONE_DECK}",
    f"count decision insurance A {ONE_DECK}",
    f"count edge {ONE_DECK}",
    f"count bets --ramp '1=1 2=4' {ONE_DECK}",
    f"count bets --spread 4 --bankroll 100 {ONE_DECK}",
    f"risk {INFINITE}",
    f"risk --rounds 3 --bankroll 5 --goal 10 {INFINITE}",
    f"batch --random 2 --seed 1 {ONE_DECK}",
    f"batch SAVED/hands.csv {ONE_DECK}",
    f"batch SAVED/hands.csv --both {ONE_DECK}",
    f"batch --random 2 --seed 1 --both {ONE_DECK}",
    f"{DEAL} --log log.csv",
    f"{DEAL} --seats 2 --cut-card 20",
    f"{DEAL} --cut-card 26 --system hi-lo --ramp '1=1 2=4'",
    f"{DEAL} --up 6",
    f"{DEAL} --up T --hand T6 --action hit",
    f"verify {INFINITE} --rounds 10000 --seed 1 --effort 0.001",
]
# Re-optimised and fixed play are journalled in pieces of different sizes.
BATCHES = {
    "from-file.csv": "shoes.csv --rules '2D SPL0'",
    "random.csv": "--random 56 --seed 1 --rules '2D SPL0'",
    "fixed.csv": "--random 2100 --seed 2 --depth 25% --strategy basic --rules '2D SPL0'",
}


def in_process(*words):
    with redirect_stdout(TextIOWrapper(BytesIO(), encoding="utf-8")) as printed:
        status = run(list(words))
    printed.seek(0)
    return status, printed.read()


def write(name, data):
    """JSON with a line for each entry of each section."""
    sections = [
        f" {json.dumps(title)}: {{\n"
        + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in part.items())
        + "\n }"
        for title, part in data.items()
    ]
    (HERE / name).write_text("{\n" + ",\n".join(sections) + "\n}\n")


def keep(path):
    """Copy a file into saved/, compressed if it is large."""
    data = Path(path).read_bytes()
    if len(data) > 12_000:
        (SAVED / f"{path}.gz").write_bytes(gzip.compress(data, mtime=0))
    else:
        (SAVED / path).write_bytes(data)


def record_python():
    names = {}
    for name in bj.__all__:
        value = getattr(bj, name)
        called = inspect.isfunction(value) or name in {"Game", "RationalGame", "Shoe", "Table"}
        names[name] = surface.parameters(value) if called else None
    methods, records = {}, {}
    for kind, (_, attributes) in surface.OBJECTS.items():
        example = surface.example(kind)
        for name in attributes.split():
            if inspect.isroutine(value := getattr(example, name)):
                methods[f"{kind}.{name}"] = surface.parameters(value)
        if "to_records" in attributes:
            records[kind] = ",".join(example.to_records()[0])
    fields = {each.name: repr(each.default) for each in dataclasses.fields(bj.Rules)}
    write("python.json", {"names": names, "methods": methods, "records": records, "rules": fields})


def record_commands():
    names = [name for name in app if name[0] != "-" and name != "count"]
    names += [f"count {name}" for name in app["count"] if name[0] != "-"]
    columns = {}
    for command in CSV_COMMANDS:
        print(command, file=sys.stderr)
        with TemporaryDirectory() as folder, chdir(folder):
            columns[command] = surface.headers(command, in_process, Path(folder))
    arguments = {name: surface.arguments(name) for name in names}
    write("commands.json", {"arguments": arguments, "columns": columns})


def killed_batch(name, options):
    """Kill a real run once it has journalled some rows, and give how many."""
    command = [sys.executable, "-m", "bjmath", "batch", *shlex.split(options)]
    journal = Path(f"{name}.resume")
    with subprocess.Popen([*command, "--threads", "1", "--output", name]) as process:
        while not journal.exists() or journal.read_bytes().count(b"\n") < 2:
            assert process.poll() is None, "the run ended before it could be killed"
            time.sleep(0.0002)
        process.kill()
    keep(f"{name}.partial")
    keep(f"{name}.resume")
    return sum(json.loads(line)[3] for line in journal.read_text().splitlines()[1:])


def record_files():
    SAVED.mkdir(exist_ok=True)
    chart = bj.Game("2D H17 DAS LS").chart()
    plays = bj.indices("1D SPL1 LS").top(20)
    for ending in ("csv", "json"):
        chart.save(f"chart.{ending}")
        plays.save(f"indices.{ending}")
    pickled = pickle.dumps((chart, bj.IndexChart.read("indices.json")))
    Path("chart-and-indices.pickle").write_bytes(pickled)
    in_process("chart", "--rules", "2D H17 DAS LS", "--long", "--output", "chart-long.csv")
    header = "A,2,3,4,5,6,7,8,9,T"
    shoes = bj.random_shoes("2D", 56, "0-50%", seed=3).array("A23456789T").tolist()
    rows = [f"shoe {number},{','.join(map(str, shoe))}\n" for number, shoe in enumerate(shoes, 1)]
    Path("shoes.csv").write_text(f"id,{header}\n{''.join(rows)}")
    Path("hands.csv").write_text(f"id,hand,up,{header}\nfirst,T6,T,4,4,4,4,4,4,4,4,4,16\n")
    for path in sorted(Path().iterdir()):
        keep(path.name)
    batches = {
        name: {"options": options, "rows done": killed_batch(name, options)}
        for name, options in BATCHES.items()
    }
    contents = {"chart": surface.chart_rows(chart), "indices": surface.strategy(plays)}
    write("saved.json", contents | {"batches": batches})


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, chdir(scratch):
        record_files()
    record_python()
    record_commands()
