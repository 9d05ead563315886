"""What loads when, and whether cached machine code can be trusted."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bjmath
from bjmath.model.frozen import FrozenMap

CALLER = """
from bjmath.runtime.jit import kernel
from bjmath.tiny.callee import read

@kernel
def answer(numbers):
    return read(numbers)
"""
CALLEE = """
from bjmath.runtime.jit import inline

@inline
def read(numbers):
    return numbers[{}]
"""
# The view's last neighbour is still the array's own memory, so reading it is harmless.
MAIN = """
import numpy
from bjmath.tiny.caller import answer
try:
    print(answer(numpy.arange(10, 20)[:2]))
except IndexError:
    print("IndexError")
"""


@pytest.mark.parametrize(
    "code",
    [
        "import bjmath; bjmath.Rules.parse('S17'); bjmath.Shoe.decks(6)",
        "from bjmath.cli import run; assert run(['--help']) == run(['hand', '--help']) == 0",
    ],
    ids=["import", "help"],
)
def test_nothing_heavy_loads(code):
    listing = f"{code}; import sys; print(*sys.modules, file=sys.stderr)"
    ran = subprocess.run([sys.executable, "-c", listing], capture_output=True, text=True)
    loaded = set(ran.stderr.split())
    assert ran.returncode == 0
    assert "bjmath" in loaded
    assert not loaded & {"numba", "sympy", "scipy", "matplotlib"}


def test_plots_and_counting_do_not_load_the_checker():
    code = "import sys, bjmath.report.plots, bjmath.analysis.counting; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "matplotlib" in loaded
    assert "sympy" not in loaded


@pytest.mark.parametrize("name", bjmath.__all__)
def test_public_names_load(name):
    assert getattr(bjmath, name).__name__ == name


UNPICKLE = """
import pickle, sys
chart = pickle.load(sys.stdin.buffer)
chart.save("chart.csv")
assert type(chart).read("chart.csv") == chart
print(chart, chart._repr_html_(), sep="\\n")
"""


def test_a_result_unpickled_in_a_new_process_prints_and_saves(tmp_path):
    chart = bjmath.Chart.from_function(lambda total, *_: "S" if total > 16 else "H")
    ran = subprocess.run(
        [sys.executable, "-c", UNPICKLE],
        input=pickle.dumps(chart),
        cwd=tmp_path,
        capture_output=True,
    )
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.decode().splitlines() == f"{chart}\n{chart._repr_html_()}".splitlines()


def test_a_frozen_map_prints_hashes_and_pickles_but_does_not_change():
    frozen = FrozenMap({"hit": 0.5, "stand": FrozenMap({1: 2})})
    copy = pickle.loads(pickle.dumps(frozen))
    assert repr(copy) == "{'hit': 0.5, 'stand': {1: 2}}"
    assert copy == frozen == {"stand": {1: 2}, "hit": 0.5}
    assert hash(copy) == hash(frozen)
    with pytest.raises(TypeError):
        frozen["hit"] = 0


class TinyPackage:
    """A copy of jit.py and the model, with one kernel whose callee is in another file."""

    def __init__(self, root):
        self.root, self.folder = root, root / "bjmath/tiny"
        home = Path(bjmath.__file__).parent
        self.folder.mkdir(parents=True)
        shutil.copytree(home / "model", root / "bjmath/model")
        shutil.copytree(home / "runtime", root / "bjmath/runtime")
        (root / "bjmath/__init__.py").touch()
        (self.folder / "caller.py").write_text(CALLER)
        self.read_index(0)

    def read_index(self, index):
        (self.folder / "callee.py").write_text(CALLEE.format(index))

    def run(self, code=MAIN, **settings):
        """What the kernel gives in a new process, and what that says on standard error."""
        usual = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
        ran = subprocess.run(
            [sys.executable, "-B", "-c", code],
            cwd=self.root,
            env=usual | {"PYTHONPATH": str(self.root)} | settings,
            capture_output=True,
            text=True,
        )
        assert ran.returncode == 0, ran.stderr
        return ran.stdout.strip(), ran.stderr.strip()


COMPILING = "bjmath: compiling for this machine; later runs skip this."


def test_the_cache_is_used_until_it_would_be_wrong(tmp_path):
    package = TinyPackage(tmp_path)
    assert package.run() == ("10", COMPILING)
    assert package.run() == ("10", "")
    package.read_index(2)
    assert package.run() == ("12", COMPILING)
    assert package.run(NUMBA_BOUNDSCHECK="1") == ("IndexError", COMPILING)


def test_a_damaged_cache_is_replaced(tmp_path):
    package = TinyPackage(tmp_path)
    package.run()
    (index,) = package.folder.glob("__pycache__/*.nbi")
    index.write_bytes(index.read_bytes()[:40])
    assert package.run() == ("10", COMPILING)
    assert package.run() == ("10", "")


INTERRUPT_IN_LLVM = """
import signal
import llvmlite.binding.executionengine as engine, numpy
from bjmath.tiny.caller import answer

def interrupt_once(*arguments, found=engine.ExecutionEngine._find_module_ptr):
    engine.ExecutionEngine._find_module_ptr = found
    signal.raise_signal(signal.SIGINT)
    return found(*arguments)

engine.ExecutionEngine._find_module_ptr = interrupt_once  # LLVM calls this back.
try:
    answer(numpy.arange(10, 20))
except KeyboardInterrupt:
    print("interrupted", end=" ")
print(answer(numpy.arange(10, 20)))
"""


def test_ctrl_c_inside_llvm_is_not_lost(tmp_path):
    assert TinyPackage(tmp_path).run(INTERRUPT_IN_LLVM) == ("interrupted 10", COMPILING)


def test_nowhere_to_cache(tmp_path):
    package = TinyPackage(tmp_path)
    # A file in the folder's place stops every user, where permissions would not stop root.
    blocked = package.folder / "__pycache__"
    blocked.touch()
    answer, notice = package.run(HOME=str(blocked), XDG_CACHE_HOME=str(blocked))
    assert answer == "10"
    assert "NUMBA_CACHE_DIR" in notice
