"""What the calculator's tests do in a browser."""

import csv

import pytest

from bjmath.report.formatting import signed

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)  # The first answer may have to compile the engine.

SMALL_TABLE = {"view": "counting", "rules": "1D SPL0", "penetration": "0.3"}
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  const dropped = new DragEvent("drop", { dataTransfer, bubbles: true });
  document.querySelector("h1").dispatchEvent(dropped);
}"""


def drop(page, name, text):
    page.evaluate(DROP, [name, text])


def tap(page, pad, ranks):
    for rank in ranks:
        page.locator(pad).get_by_role("button", name=rank).click()


def tile(page, label):
    return page.locator(f'.view:not([hidden]) dt:text-is("{label}") + dd')


def error_beside(page, field):
    return page.locator(f":is(.field, tbody):has({field}[aria-invalid]) .error")


def signed_percent(share, places):
    return f"{signed(100 * share, places)}%"


def downloaded(page, title):
    with page.expect_download() as download:
        page.get_by_label(f"CSV of {title}").click()
    return list(csv.DictReader(download.value.path().read_text("utf-8").splitlines()))
