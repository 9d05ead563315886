"""The examples in the README and in docs/ run, and print what they show.

A `pycon` block is a doctest, with `bj` imported. In a `console` block, `$ bjmath ...` must
succeed and, if any output is shown below it, print that; `$ cat NAME` creates the file shown.
In both, `...` stands for any text and all whitespace is alike. A page's blocks run in order, in
one namespace and one folder. Other blocks are not run.
"""

import doctest
import re
import shlex
import textwrap
from pathlib import Path

import pytest

import bjmath as bj

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def run_page(text, name, cli):
    namespace = {"bj": bj}
    for block in BLOCK.finditer(text):
        body, line = textwrap.dedent(block[2]), text.count("\n", 0, block.start(2))
        if block[1] == "pycon":
            namespace = run_python(body, namespace, name, line)
        elif block[1] == "console":
            run_console(body, cli, f"{name}:{line}")


def run_python(body, namespace, name, line):
    test = doctest.DocTestParser().get_doctest(body, namespace, name, name, line)
    assert test.examples, f"{name}:{line}: a pycon block with no >>> line"
    report = []
    runner = doctest.DocTestRunner(optionflags=FLAGS, verbose=False)
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    return test.globs


def run_console(body, cli, where):
    before, *steps = re.split(r"(?m)^\$ ", body)
    assert steps and not before.strip(), f"{where}: a console block starts with $"
    for step in steps:
        command, _, shown = re.sub(r"\\\n", " ", step).partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        if program == "cat":
            (path,) = map(Path, arguments)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(shown.rstrip("\n") + "\n", encoding="utf-8")
            continue
        assert program == "bjmath", f"{where}: {program} belongs in an sh block"
        status, stdout, stderr = cli(*arguments)
        assert status == 0, f"{where}: {command}\n{stderr}"
        matches = doctest.OutputChecker().check_output(shown, stdout, FLAGS)
        assert matches or not shown.strip(), f"{where}: {command} printed\n{stdout}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, cli):
    run_page(page.read_text(encoding="utf-8"), page.name, cli)


def test_blocks_share_a_namespace_and_a_folder(cli):
    page = """
        ```console
        $ cat rules.txt
        2D
        ```
        ```pycon
        >>> from pathlib import Path
        ```
        ```pycon
        >>> bj.Rules.parse(Path("rules.txt").read_text()).decks
        2
        ```
    """
    run_page(textwrap.dedent(page), "page", cli)


@pytest.mark.parametrize(
    "block",
    [
        "pycon\n>>> 1 + 1\n3",
        "pycon\n1 + 1",
        "console\n$ bjmath no-such-command",
        "console\n$ bjmath --version\nsomething else",
        "console\n$ ls",
    ],
)
def test_a_wrong_example_fails(block, cli):
    with pytest.raises(AssertionError):
        run_page(f"```{block}\n```\n", "page", cli)
