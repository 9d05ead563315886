"""Programs written against release 0.1.0 keep working, and the files that it saved still open.

The data in release/ was recorded from that release by release/record.py. When one of these tests
fails, mend the code and leave the data alone. Names, optional parameters, flags and trailing
columns may be added.
"""

import csv
import gzip
import io
import json
import pickle
import shlex
from pathlib import Path

import pytest
from release import surface

import bjmath as bj

PYTHON, COMMANDS, SAVED = (
    json.loads((surface.HERE / f"{name}.json").read_text())
    for name in ("python", "commands", "saved")
)


def check_parameters(function, released):
    current = surface.parameters(function)
    assert [each for each in current if each in released] == released
    positional = [each for each in released if "positional" in each.split()[1]]
    assert current[: len(positional)] == positional
    for added in set(current) - set(released):
        _, kind, *default = added.split()
        assert default or kind.startswith("var_"), f"the new parameter {added} is required"


def check_columns(current, released):
    assert list(current)[: len(released)] == released


def restore(name, folder):
    """Put one of the release's files in `folder`, byte for byte."""
    plain, packed = surface.SAVED / name, surface.SAVED / f"{name}.gz"
    data = plain.read_bytes() if plain.exists() else gzip.decompress(packed.read_bytes())
    (folder / name).write_bytes(data)
    return folder / name


@pytest.mark.parametrize("name", PYTHON["names"])
def test_a_public_name_keeps_its_parameters(name):
    assert name in bj.__all__
    value = getattr(bj, name)
    if PYTHON["names"][name] is None:
        assert isinstance(value, type)
    else:
        check_parameters(value, PYTHON["names"][name])


@pytest.mark.parametrize("kind", surface.OBJECTS)
def test_an_object_keeps_its_attributes_and_methods(kind):
    example = surface.example(kind)
    for name in surface.OBJECTS[kind][1].split():
        value = getattr(example, name)
        if f"{kind}.{name}" in PYTHON["methods"]:
            check_parameters(value, PYTHON["methods"][f"{kind}.{name}"])
        else:
            assert not callable(value), f"{name} has become a method"
    if kind in PYTHON["records"]:
        check_columns(example.to_records()[0], PYTHON["records"][kind].split(","))


def test_rules_keep_their_fields_and_defaults():
    assert {name: repr(getattr(bj.Rules(), name)) for name in PYTHON["rules"]} == PYTHON["rules"]
    assert bj.Rules(**{name: getattr(bj.Rules(), name) for name in PYTHON["rules"]}) == bj.Rules()
    assert str(bj.Rules()) == "6D H17 DOA DAS SPL3 NRSA NHSA NDSA CDZ- NS PEEK 3:2"


def test_actions_errors_and_the_version_keep_their_types():
    for name in ("stand", "hit", "double", "split", "surrender"):
        assert bj.Action[name.upper()] == name
    assert issubclass(bj.InputError, ValueError)
    assert issubclass(bj.OutOfCardsError, bj.InputError)
    assert issubclass(bj.TooLargeError, bj.InputError)
    assert isinstance(bj.__version__, str)


def test_results_are_still_looked_up_by_their_keys():
    for kind in ("dealer", "dealer_from", "sample_dealer", "outcomes"):
        assert sum(dict(surface.example(kind)).values()) == pytest.approx(1)
    assert surface.example("Game").dealer("A")["blackjack"] == pytest.approx(16 / 51)
    assert set(surface.example("effects_of_removal")) == set("A23456789T")
    assert surface.example("Shoe")["A"] == 4
    assert [each.at_or_above for each in surface.example("IndexChart")["hard 16", "T"]] == ["stand"]
    assert surface.example("count") in list(surface.example("edge_by_count"))
    assert [type(shoe) for shoe in surface.example("random_shoes")] == [bj.Shoe] * 2


@pytest.mark.parametrize("command", COMMANDS["arguments"])
def test_a_command_keeps_its_arguments_and_flags(command):
    current, released = surface.arguments(command), COMMANDS["arguments"][command]
    for name, shape in released.items():
        assert name in current
        takes, *traits = shape.split(", ")
        assert current[name].split(", ")[0] == takes, name
        assert "repeats" in current[name] or "repeats" not in traits, name
    for name, shape in current.items():
        assert "required" not in shape or "required" in released.get(name, ""), name


def test_the_version_flag_prints_the_version(cli):
    assert cli("--version")[:2] == (0, f"{bj.__version__}\n")


@pytest.mark.parametrize("command", COMMANDS["columns"])
def test_a_command_keeps_its_csv_columns(command, cli, tmp_path):
    current = surface.headers(command, cli, tmp_path)
    for name, header in COMMANDS["columns"][command].items():
        check_columns(current[name].split(","), header.split(","))


@pytest.mark.parametrize("name", ["chart.csv", "chart-long.csv", "chart.json"])
def test_a_saved_chart_reads_back_whole(name, tmp_path):
    assert surface.chart_rows(bj.Chart.read(restore(name, tmp_path))) == SAVED["chart"]


@pytest.mark.parametrize("name", ["indices.csv", "indices.json"])
def test_saved_indices_read_back_whole(name, tmp_path):
    assert surface.strategy(bj.IndexChart.read(restore(name, tmp_path))) == SAVED["indices"]


def test_a_pickled_chart_and_indices_load_whole(tmp_path):
    chart, indices = pickle.loads(restore("chart-and-indices.pickle", tmp_path).read_bytes())
    assert surface.chart_rows(chart) == SAVED["chart"]
    assert surface.strategy(indices) == SAVED["indices"]
    game = bj.Game("2D H17 DAS LS")
    assert game.ev(chart) == game.ev("basic")


@pytest.mark.parametrize("name", SAVED["batches"])
def test_a_killed_batch_resumes_as_if_it_had_run_on(name, cli, tmp_path):
    batch = SAVED["batches"][name]
    options, done = shlex.split(batch["options"]), batch["rows done"]
    restore("shoes.csv", tmp_path)
    partial, journal = (restore(f"{name}.{end}", tmp_path) for end in ("partial", "resume"))
    kept = b"".join(partial.read_bytes().splitlines(keepends=True)[: 1 + done])

    resumed = cli("batch", *options, "--output", name, "--resume")
    assert resumed.status == 0, resumed.stderr
    assert f"after {done:,} rows" in resumed.stderr
    assert Path(name).read_bytes().startswith(kept)
    assert not partial.exists() and not journal.exists()

    rows = list(csv.DictReader(io.StringIO(Path(name).read_text())))
    unbroken = list(csv.DictReader(io.StringIO(cli("batch", *options).stdout)))
    assert 0 < done < len(rows) == len(unbroken)
    for row, expected in zip(rows, unbroken, strict=True):
        for figure in ("ev", "insurance"):
            assert abs(float(row.pop(figure)) - float(expected[figure])) <= 1e-12
        assert row.items() <= expected.items()
