"""The reference pages list exactly what is public, and the manual's links lead somewhere."""

import inspect
import re
from functools import cache, reduce
from pathlib import Path

import pytest

import bjmath as bj
from bjmath.cli import _COMMANDS, app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
README, PYTHON = ((ROOT / name).read_text("utf-8") for name in ("README.md", "docs/python.md"))
SIGNATURES = dict(re.findall(r"(?m)^\| `bj\.([\w.]+)(\(.*?\))?`", PYTHON))
OPTION = re.compile(r"--[a-z][a-z-]*")


def test_the_python_page_lists_the_public_names():
    assert {name.partition(".")[0] for name in SIGNATURES} == set(bj.__all__)


@pytest.mark.parametrize("name", [name for name, shown in SIGNATURES.items() if shown])
def test_a_listed_signature_is_the_real_one(name):
    real = inspect.signature(reduce(getattr, name.split("."), bj)).parameters
    listed = inspect.signature(eval(f"lambda {SIGNATURES[name][1:-1]}: None")).parameters
    assert list(listed) == [each for each in real if each != "self"]
    for each in listed.values():
        assert each.kind == real[each.name].kind
        assert each.default in (..., real[each.name].default)


def test_the_readme_lists_every_command():
    assert set(_COMMANDS) <= set(re.findall(r"`([a-z-]+)`", README.partition("## The manual")[2]))


def test_the_help_explains_every_option():
    shown = [argument for argument in all_arguments() if argument.show]
    assert len(shown) > 100
    assert [argument.name for argument in shown if not argument.parameter.help] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_an_option_in_the_manual_is_a_real_one(page):
    of_other_programs = {"--check", "--host", "--nthreads", "--nworkers", "--peer", "--release"}
    real = {"--help", "--version", *(name for each in all_arguments() for name in each.names)}
    assert set(OPTION.findall(page.read_text("utf-8"))) - of_other_programs <= real


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\(docs/(\S+\.md)", README)) == {page.name for page in PAGES[1:]}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def commands_under(parent):
    for name in (name for name in parent if not name.startswith("-")):
        yield from commands_under(parent[name])
    if parent.default_command:
        yield parent


@cache
def all_arguments():
    return [
        argument
        for command in commands_under(app)
        for argument in command.assemble_argument_collection(parse_docstring=True)
    ]


def test_no_option_rounds_a_fraction(cli):
    """cyclopts rounds for a plain `int`, so each needs the converter of `Whole`."""
    arguments = [
        argument
        for command in commands_under(app)
        for argument in command.assemble_argument_collection()
        if re.search(r"\bint\b", str(argument.hint))
    ]
    assert len(arguments) > 20
    assert [argument.name for argument in arguments if not argument.parameter.converter] == []
    for option in ("--doubled", "--split"):
        assert "a whole number, not '1.5'" in cli("hand", "T6", "T", option, 1.5).stderr
    ran = cli("simulate", "--cut-card", 0.75)
    assert ran.status == 2
    assert re.fullmatch(r"bjmath: .*--cut-card.* a whole number, not '0.75'\..*\n", ran.stderr)
    assert cli("hand", "T6", "T", "--at-count", "hi-lo", 2, 3.5).status == 2
