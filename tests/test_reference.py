"""The reference pages list exactly what is public, and the manual's links lead somewhere."""

import inspect
import re
from functools import reduce
from pathlib import Path

import pytest

import bjmath as bj
from bjmath.cli import _COMMANDS, app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
README, PYTHON, COMMANDS = (
    (ROOT / name).read_text(encoding="utf-8")
    for name in ("README.md", "docs/python.md", "docs/commands.md")
)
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


@pytest.mark.parametrize("command", _COMMANDS)
def test_the_commands_page_lists_every_option(cli, command):
    shared, *sections = COMMANDS.split("\n### ")
    (section,) = (text for text in sections if text.startswith(f"`{command}"))
    parts = re.findall(r"(?m)^\| `(\w+)", section) if command == "count" else [""]
    helps = "".join(cli(command, *part.split(), "--help").stdout for part in parts)
    real = set(re.findall(r"(?m)^\W+?(--[a-z][a-z-]*)", helps))
    assert real - set(OPTION.findall(shared)) <= set(OPTION.findall(section))
    assert set(re.findall(r"(?m)^\| `(--[a-z-]+)", section)) <= real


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
    ran = cli("simulate", "--cut-card", 0.75)
    assert ran.status == 2
    assert re.fullmatch(r"bjmath: .*--cut-card.* a whole number, not '0.75'\..*\n", ran.stderr)
    assert cli("hand", "T6", "T", "--at-count", "hi-lo", 2, 3.5).status == 2
