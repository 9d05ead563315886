"""A cached kernel must be compiled again whenever anything that it uses has changed."""

import ast
from pathlib import Path

import pytest

import bjmath
from bjmath.runtime.jit import sources_of_kernels

PACKAGE = Path(bjmath.__file__).parent
DECORATORS = {"kernel", "helper", "called", "inline"}


def names_in_kernels(tree):
    """The names in the bodies of a module's compiled functions. Annotations are not compiled."""
    return {
        node.id
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef)
        and DECORATORS & {getattr(each, "id", "") for each in function.decorator_list}
        for statement in function.body
        for node in ast.walk(statement)
        if isinstance(node, ast.Name)
    }


TREES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")}
WITH_KERNELS = sorted(path for path, tree in TREES.items() if names_in_kernels(tree))


def test_kernels_are_found():
    assert PACKAGE / "engine" / "graph" / "backward.py" in WITH_KERNELS


@pytest.mark.parametrize("path", WITH_KERNELS, ids=lambda path: str(path.relative_to(PACKAGE)))
def test_kernels_use_only_files_that_the_fingerprint_covers(path):
    used = names_in_kernels(TREES[path])
    covered = {
        ".".join(each.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
        for each in sources_of_kernels(path.relative_to(PACKAGE).parts[0])
    }
    sources = {
        node.module
        for node in ast.walk(TREES[path])
        if isinstance(node, ast.ImportFrom)
        and node.module.startswith("bjmath")
        and used & {alias.asname or alias.name for alias in node.names}
    }
    assert sources <= covered
