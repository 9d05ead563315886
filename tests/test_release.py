"""Programs written against a release keep working, and the files that it stored still open.

The data in release/ was recorded from each release by release/record.py. When one of these tests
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

PYTHON, COMMANDS = (
    json.loads((surface.HERE / f"{name}.json").read_text()) for name in ("python", "commands")
)
SAVED = {
    release: json.loads((surface.HERE / release / "saved.json").read_text())
    for release in surface.RELEASES
}


def each_stored(section):
    return [(release, name) for release in SAVED for name in SAVED[release].get(section, ())]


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


def restore(release, name, folder):
    """Put one of the release's files in `folder`, byte for byte."""
    plain, packed = surface.HERE / release / name, surface.HERE / release / f"{name}.gz"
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


@pytest.mark.parametrize("release", SAVED)
@pytest.mark.parametrize("name", ["chart.csv", "chart-long.csv", "chart.json"])
def test_a_saved_chart_reads_back_whole(release, name, tmp_path):
    chart = bj.Chart.read(restore(release, name, tmp_path))
    assert surface.chart_rows(chart) == SAVED[release]["chart"]


@pytest.mark.parametrize("name", ["spanish21", "free-bet", "double-exposure", "switch"])
@pytest.mark.parametrize("ending", ["csv", "json", "md"])
def test_a_variants_saved_chart_reads_back_whole(name, ending, tmp_path):
    chart = bj.Chart.read(restore("9124bf0", f"{name}.{ending}", tmp_path))
    assert surface.chart_rows(chart) == SAVED["9124bf0"]["charts"][name]["chart"]


@pytest.mark.parametrize("release", SAVED)
@pytest.mark.parametrize("name", ["indices.csv", "indices.json"])
def test_saved_indices_read_back_whole(release, name, tmp_path):
    plays = bj.IndexChart.read(restore(release, name, tmp_path))
    assert surface.strategy(plays) == SAVED[release]["indices"]


def test_a_saved_edge_table_reads_back_whole(tmp_path):
    edge = bj.EdgeByCount.read(restore("9124bf0", "edge.json", tmp_path))
    assert {"title": edge.title, "records": edge.to_records()} == SAVED["9124bf0"]["edge"]


@pytest.mark.parametrize("release", SAVED)
def test_a_pickled_chart_and_indices_load_whole(release, tmp_path):
    pickled = restore(release, "chart-and-indices.pickle", tmp_path)
    chart, indices = pickle.loads(pickled.read_bytes())
    assert surface.chart_rows(chart) == SAVED[release]["chart"]
    assert surface.strategy(indices) == SAVED[release]["indices"]
    game = bj.Game("2D H17 DAS LS")
    assert game.ev(chart) == game.ev("basic")


@pytest.mark.parametrize(("release", "name"), each_stored("charts"))
def test_a_pickled_chart_keeps_its_game_and_its_evs(release, name, tmp_path):
    chart = pickle.loads(restore(release, "charts.pickle", tmp_path).read_bytes())[name]
    expected = SAVED[release]["charts"][name]
    side_bet = pytest.approx(expected["side bet"], abs=1e-12)
    assert surface.pickled_chart(chart) == expected | {"side bet": side_bet}
    assert bj.Game(chart.context.rules, chart.context.shoe).chart() == chart


def test_stored_indices_of_a_charlie_game_can_still_be_played(tmp_path):
    saved = bj.IndexChart.read(restore("9124bf0", "charlie-indices.csv", tmp_path))
    pickled = pickle.loads(restore("9124bf0", "charlie-indices.pickle", tmp_path).read_bytes())
    assert surface.strategy(saved) == SAVED["9124bf0"]["charlie indices"]
    assert pickled == saved
    game = bj.Game("1D SPL0 CHARLIE5")
    with_indices, without = (
        bj.edge_by_count(game, strategy=each).ramp("0=1").win_rate
        for each in (pickled, pickled.top(0))
    )
    assert with_indices > without


def rows_in(text):
    if text.startswith("{"):
        return json.loads(text)["results"][0]["records"]
    return list(csv.DictReader(io.StringIO(text)))


def as_figure(cell):
    try:
        return float(cell)
    except (TypeError, ValueError):
        return cell


def resume(release, section, name, cli, folder):
    """Resume a stored batch, check it against an unbroken run, and give what it printed."""
    options = shlex.split(SAVED[release][section][name]["options"])
    for each in ("shoes.csv", "hands.csv"):
        restore(release, each, folder)
    partial, journal = (restore(release, f"{name}.{end}", folder) for end in ("partial", "resume"))
    resumed = cli("batch", *options, "--output", name, "--resume")
    assert resumed.status == 0, resumed.stderr
    assert not partial.exists() and not journal.exists()
    rows = rows_in(Path(name).read_text())
    unbroken = rows_in(cli("batch", *options, "--format", Path(name).suffix[1:]).stdout)
    assert 0 < SAVED[release][section][name]["rows done"] < len(rows)
    for row, expected in zip(rows, unbroken, strict=True):
        expected = pytest.approx({key: as_figure(expected[key]) for key in expected}, abs=1e-12)
        assert {key: as_figure(row[key]) for key in row} == expected
    return resumed.stderr


@pytest.mark.parametrize(("release", "name"), each_stored("batches"))
def test_a_killed_batch_resumes_as_if_it_had_run_on(release, name, cli, tmp_path):
    done = SAVED[release]["batches"][name]["rows done"]
    lines = restore(release, f"{name}.partial", tmp_path).read_bytes().splitlines()
    assert f"after {done:,} rows" in resume(release, "batches", name, cli, tmp_path)
    assert Path(name).read_bytes().startswith(b"\n".join(lines[: 1 + done]))


@pytest.mark.parametrize(("release", "name"), each_stored("corrected batches"))
def test_a_killed_batch_starts_again_where_its_figures_were_corrected(release, name, cli, tmp_path):
    assert "Starting again from row 1:" in resume(release, "corrected batches", name, cli, tmp_path)


@pytest.mark.parametrize(
    ("more", "cause"),
    [(["--rules", "1D"], "its rules"), (["--rules", "2D", "--side-bet", "21+3"], "its side bets")],
)
def test_an_earlier_releases_batch_is_not_lost_to_other_options(more, cause, cli, tmp_path):
    for name in ("shoes.csv", "from-file.csv.resume", "from-file.csv.partial"):
        done = restore("9124bf0", name, tmp_path).read_bytes()
    refused = cli("batch", "shoes.csv", *more, "--output", "from-file.csv", "--resume")
    assert refused.status == 2 and cause in refused.stderr
    assert Path("from-file.csv.partial").read_bytes() == done
