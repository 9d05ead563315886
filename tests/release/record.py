"""Record what the latest of `surface.RELEASES` offers and stores, for tests/test_release.py.

Run this only with that release installed. Recording from later code would hide the very changes
that the tests are there to catch. A release passes the tests of the one before, so its names and
columns replace that one's. Stored files are kept for every release.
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
from surface import HERE

import bjmath as bj
from bjmath.cli import app, run

SAVED = HERE / surface.RELEASES[-1]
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
    f"hand T6 T --chances {INFINITE}",
    "hand T24 T --doubled --rules 'INF SPL0 RESCUE'",
    "switch T5 5T 9 --rules 'switch INF SPL0'",
    "chart --long --rules 'spanish21 INF SPL1'",
    "chart --long --rules 'switch INF SPL0'",
    "chart --rules 'double-exposure INF SPL0'",
    f"edge --cut-card 26 {ONE_DECK}",
    f"report {ONE_DECK} --no-plots --side-bet royal-match --output out",
    f"grid {ONE_DECK} --vary 'H17 S17' --indices i18 --output out",
    "side-bet",
    f"side-bet royal-match {ONE_DECK}",
    f"side-bet royal-match --removal {ONE_DECK}",
    f"count edge --side-bet over-13 {ONE_DECK}",
    f"count report --min 5 --max 50 --bankroll 5000 {ONE_DECK}",
    f"count compare --cut-card 20 --cut-card 26 --ramp '1=1 2=4' {ONE_DECK}",
    f"batch --random 2 --seed 1 --side-bet royal-match {ONE_DECK}",
    "batch SAVED/hands.csv --rules '1D SPL0 RESCUE'",
    f"{DEAL} --cut-card 26 --others 1 --ramp '1=1 2=4'",
    f"{DEAL} --side-bet royal-match",
    "simulate --rules free-bet --rounds 100 --seed 1 --log log.csv",
]
# Re-optimised and fixed play are journalled in pieces of different sizes.
BATCHES = {
    "from-file.csv": "shoes.csv --rules 2D",
    "fixed.csv": "--random 2100 --seed 2 --depth 25% --strategy basic --rules '2D SPL0'",
    "variant.json": "--random 56 --seed 1 --rules free-bet --side-bet royal-match",
    "of-hands.csv": "hands.csv --rules 2D",
}
# The figures of these have been corrected since.
CORRECTED_BATCHES = {
    "side-bet.csv": "shoes.csv --rules '2D SPL0' --side-bet perfect-pairs",
    "suited-bonus.csv": "--random 56 --seed 1 --rules spanish21",
    "charlie.csv": "--random 2100 --seed 2 --depth 25% --strategy basic --rules '2D SPL0 CHARLIE5'",
    "few-cards.csv": "--random 20 --seed 1 --depth 36 --rules 1D",
    "switch.csv": "--random 3 --seed 1 --rules 'SWITCH SPL0'",
}
_CALLED_CLASSES = ("Game", "RationalGame", "Shoe", "SideBet", "Table")
COUNTED = "2 decks at hi-lo count +4 with 52 cards left"
VARIANTS = ("spanish21", "free-bet", "double-exposure", "switch")


def in_process(*words):
    with redirect_stdout(TextIOWrapper(BytesIO(), encoding="utf-8")) as printed:
        status = run(list(words))
    printed.seek(0)
    return status, printed.read()


def write(path, data):
    """JSON with a line for each entry of each section."""
    sections = [
        f" {json.dumps(title)}: {{\n"
        + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in part.items())
        + "\n }"
        for title, part in data.items()
    ]
    path.write_text("{\n" + ",\n".join(sections) + "\n}\n")


def keep(path):
    """Copy a file into saved/, compressed if it is large."""
    data = Path(path).read_bytes()
    if len(data) > 2_000:
        (SAVED / f"{path}.gz").write_bytes(gzip.compress(data, mtime=0))
    else:
        (SAVED / path).write_bytes(data)


def record_python():
    names = {}
    for name in bj.__all__:
        value = getattr(bj, name)
        called = inspect.isfunction(value) or name in _CALLED_CLASSES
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
    found = {"names": names, "methods": methods, "records": records, "rules": fields}
    write(HERE / "python.json", found)


def record_commands():
    names = [name for name in app if name[0] != "-" and name != "count"]
    names += [f"count {name}" for name in app["count"] if name[0] != "-"]
    columns = {}
    for command in CSV_COMMANDS:
        print(command, file=sys.stderr)
        with TemporaryDirectory() as folder, chdir(folder):
            columns[command] = surface.headers(command, in_process, Path(folder))
    arguments = {name: surface.arguments(name) for name in names}
    write(HERE / "commands.json", {"arguments": arguments, "columns": columns})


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
    charts = {name: bj.Game(name).chart() for name in VARIANTS}
    for name, variant in charts.items():
        for ending in ("csv", "json", "md"):
            variant.save(f"{name}.{ending}")
    charts["suits"] = bj.Game("PAYBJSUITED=2:1", bj.Shoe.decks(1).without("Ks Qh 5")).chart()
    charts["counted"] = bj.Game("SPL0", bj.Shoe.parse(COUNTED)).chart()
    Path("charts.pickle").write_bytes(pickle.dumps(charts))
    charlie = bj.indices("1D SPL0 CHARLIE5", "ko from -4").top(5)
    charlie.save("charlie-indices.csv")
    Path("charlie-indices.pickle").write_bytes(pickle.dumps(charlie))
    edge = bj.edge_by_count("1D SPL0", cut_card=26)
    edge.save("edge.json")

    header = "A,2,3,4,5,6,7,8,9,T"
    shoes = bj.random_shoes("2D", 200, "0-50%", seed=3).array("A23456789T").tolist()
    rows = [f"shoe {number},{','.join(map(str, shoe))}\n" for number, shoe in enumerate(shoes, 1)]
    Path("shoes.csv").write_text(f"id,{header}\n{''.join(rows[:56])}")
    Path("hands.csv").write_text(f"hand,up,id,{header}\n" + "".join(f"TT,6,{n}" for n in rows))
    for path in sorted(Path().iterdir()):
        keep(path.name)

    def killed(batches):
        return {
            name: {"options": options, "rows done": killed_batch(name, options)}
            for name, options in batches.items()
        }

    contents = {
        "chart": surface.chart_rows(chart),
        "indices": surface.strategy(plays),
        "charts": {name: surface.pickled_chart(each) for name, each in charts.items()},
        "charlie indices": surface.strategy(charlie),
        "edge": {"title": edge.title, "records": edge.to_records()},
        "batches": killed(BATCHES),
        "corrected batches": killed(CORRECTED_BATCHES),
    }
    write(SAVED / "saved.json", contents)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, chdir(scratch):
        record_files()
    record_python()
    record_commands()
