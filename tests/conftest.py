"""What every test file shares: repeatable property tests, and the command line in-process."""

import shutil
import signal
import threading
from typing import NamedTuple
from urllib.parse import urlencode

import pytest
from hypothesis import HealthCheck, settings

from bjmath.cli import run

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")
# A background job ignores Ctrl-C, and so would the programs that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Ran(NamedTuple):
    status: int
    stdout: str
    stderr: str


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """`cli("hand", "T6", "T")` runs a command in `tmp_path`, 100 columns wide and uncoloured."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)

    def command(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return command


@pytest.fixture(scope="session")
def site():
    """The address of `bjmath serve`'s server, which runs on a thread and a free port."""
    from bjmath.web.server import address_of, listen, server

    with listen(0) as listener:
        running = server()
        thread = threading.Thread(target=running.run, args=[[listener]])
        thread.start()
        yield address_of(listener)
        running.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def width():
    return 1200


@pytest.fixture
def visit(browser, site, width):
    """Whatever a test does, the page must ask no other site, and no script or policy may fail."""
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.set_default_timeout(20_000)
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda message: errors.append(message.text))

    def go(**state):
        page.goto(f"{site}#{urlencode(state)}")
        return page

    yield go
    page.close()
    assert all(url.removeprefix("blob:").startswith(site) for url in requests)
    assert [text for text in errors if "Failed to load resource" not in text] == []
