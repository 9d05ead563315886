"""The report's page, driven from a file in headless Chromium."""

import pytest

import bjmath as bj
from bjmath.report.contents import ReportContents
from bjmath.report.formatting import signed
from bjmath.report.page import page as page_text

GAME = bj.Game("2D H17 DAS LS")
TITLE = (
    '</title><script>window.ran = 1</script><img src=x onerror="ran = 1">{{ 7 }} &amp;' + "W" * 60
)
PHONE = {"width": 320, "height": 640}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "index.html"
    path.write_text(page_text(ReportContents(GAME), TITLE), encoding="utf-8")
    return path.as_uri()


@pytest.fixture
def page(browser, address):
    """Whatever a test does, the page must ask for nothing else and report no error."""
    tab = browser.new_page(viewport={"width": 1280, "height": 900})
    requests, errors = [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("pageerror", lambda error: errors.append(error))
    tab.on("console", lambda message: errors.append(message.text))
    tab.goto(address)
    yield tab
    tab.close()
    assert (requests, errors) == ([address], [])


def cell(page, name):
    return page.locator(f'[data-cell="{name}"]')


def test_a_title_stays_text(page):
    assert page.title() == page.text_content("h1") == TITLE
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]


def test_the_cells_spell_out_the_chart(page):
    assert page.locator("[data-cell]").all_text_contents() == list(GAME.chart().codes.values())


def test_a_click_shows_every_ev_and_the_hands_behind_it(page):
    cell(page, "hard 16 against T").click()
    shown = page.inner_text("#detail")
    evs = [
        GAME.chart().cell("hard 16", "T").evs,
        GAME.hand("T6", "T").evs,
        GAME.hand("97", "T").evs,
    ]
    assert all(signed(ev, 4) in shown for each in evs for ev in each.values())
    assert "Surrender, else hit" in shown
    assert ("T+6" in shown, "9+7" in shown, "8+8" in shown) == (True, True, False)


def test_every_cell_opens_and_fits_its_panel(page):
    fits = """button => {
        button.click();
        const detail = document.getElementById("detail");
        return detail.scrollWidth <= detail.clientWidth;
    }"""
    assert page.eval_on_selector_all("[data-cell]", f"buttons => buttons.every({fits})")


def test_the_keyboard_reaches_the_cells(page):
    page.focus(".skip")
    for key, name in [
        ("Tab", "Hard 4 against 2"),
        ("Tab", "Hard 4 against 3"),
        ("ArrowDown", "Hard 5 against 3"),
        ("ArrowLeft", "Hard 5 against 2"),
    ]:
        page.keyboard.press(key)
        assert page.inner_text("#detail h3") == name


def test_on_a_phone(page):
    page.set_viewport_size(PHONE)
    page.click("summary")
    chosen = cell(page, "pair 8 against A")
    chosen.click()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    box = chosen.bounding_box()
    assert box["y"] + box["height"] <= page.locator("#detail").bounding_box()["y"]
    page.click("#close")
    assert page.is_hidden("#detail")


def test_print_keeps_the_figures_and_drops_the_controls(page):
    page.emulate_media(media="print")
    assert page.is_hidden("#detail") and page.is_hidden("nav")
    assert all(page.is_visible(f"#{name}") for name in ("chart", "dealer", "exceptions", "changes"))
