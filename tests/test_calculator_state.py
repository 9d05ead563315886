"""The calculator never shows a stale answer or loses a shoe, on a desktop or on a phone."""

import random
import threading

import pytest
from browsing import SMALL_TABLE, drop, error_beside, expect, tap, tile

import bjmath as bj
from bjmath.web import api


@pytest.fixture(params=[1200, 390])
def width(request):
    return request.param


def gist(page):
    return page.locator("#gist[data-status=fresh]")


def ruin(**options):
    report = bj.counter_report("1D SPL0", penetration=0.3, **options)
    return f"Win an hour {report.hourly_win:,.2f} · Risk of ruin {report.risk_of_ruin(20_000):.2%}"


def test_back_and_forward_change_only_the_view(visit):
    page = visit(view="shoe")
    tap(page, "#shoe-pad", "55")
    page.click("[data-view=chart]")
    page.click("[data-view=shoe]")
    tap(page, "#shoe-pad", "666")
    page.fill("#rules-text", "2D")
    page.go_back()
    expect(page.locator("#chart")).to_be_visible()
    page.reload()
    page.go_back()
    expect(gist(page)).to_contain_text("Count +5, true +2.6, 99 cards left")
    expect(page.locator("#rules-text")).to_have_value("2D")


def test_no_tap_is_dropped_while_the_server_is_down_or_the_rules_change(visit):
    page = visit(view="shoe")
    expect(gist(page)).to_contain_text("312 cards left")
    page.route("**/view/**", lambda route: route.abort())
    tap(page, "#shoe-pad", "5")
    expect(page.locator("#gist")).to_contain_text("does not answer")
    page.fill("#rules-text", "1D")
    tap(page, "#shoe-pad", "5555")
    page.unroute("**/view/**")
    expect(gist(page)).to_contain_text("48 cards left")
    expect(page.locator("#table-answer")).to_contain_text("Not counted: the shoe has no 5 left")
    expect(page.locator(".error")).to_have_count(0)
    page.fill("#rules-text", "2D")
    expect(gist(page)).to_have_text("Count +5, true +2.6, 99 cards left.")


def test_a_round_is_followed_as_it_was_dealt(visit):
    page = visit(view="shoe", seen="hand 5 6;up 6", to="up")
    page.click("[data-entry=double]")
    page.keyboard.type("2k")
    expect(gist(page)).to_contain_text("307 cards left")
    expect(page.locator(".felt div:has-text('You') .card")).to_have_text(["5", "6", "2"])
    page.get_by_label("The dealer", exact=True).check()
    page.click("[data-entry=round]")
    expect(page.get_by_label("Others")).to_be_checked()
    for to, cards in [("You", "106"), ("The dealer", "a")]:
        page.get_by_label(to, exact=True).check()
        page.keyboard.type(cards)
    expect(gist(page)).to_contain_text("T+6 against A: decline insurance, then hit.")
    page.keyboard.type("2")
    expect(gist(page)).to_contain_text("The dealer is drawing.")
    page.get_by_label("You", exact=True).check()
    page.keyboard.type("9")
    expect(gist(page)).to_contain_text("Bust.")
    expect(page.locator(".error")).to_have_count(0)
    page.click("#reshuffle")
    expect(page.locator("#undo")).to_have_text("Undo reshuffle")
    page.click("#undo")
    expect(gist(page)).to_contain_text("before the reshuffle is back. Count")


def test_a_split_can_be_entered_late_in_a_deck(visit):
    gone = "A=3 2=4 3=3 4=4 5=4 6=3 7=4 8=2 9=4 T=15"
    page = visit(view="shoe", rules="1D", seen=f"{gone};hand 8 8;up 6")
    expect(gist(page)).to_contain_text("3 cards left")
    page.click("[data-entry=split]")
    expect(page.locator(".felt div:has-text('To play') .card")).to_have_text(["8"])


def test_an_edited_bet_is_kept_apart_from_the_rest(visit):
    page = visit(**SMALL_TABLE, ramp="0=$10 2=50", bankroll="20,000")
    page.fill("#leave-at", "\N{MINUS SIGN}2")
    expect(gist(page)).to_contain_text(ruin(ramp="0=10 2=50", leave_at=-2))
    page.fill("#bet3", "$80")
    expect(gist(page)).to_contain_text(ruin(ramp="0=10 2=50 3=80 4=50", leave_at=-2))
    expect(gist(page)).to_be_in_viewport()
    expect(page.locator("#bet3")).to_be_focused()
    page.fill("#leave-at", "")
    page.focus("#bet-3")
    expect(gist(page)).to_contain_text(ruin(ramp="0=10 2=50 3=80 4=50"))
    expect(page.locator("#bet-3")).to_have_value("10")
    page.fill("#system", "ko")
    expect(gist(page)).to_contain_text(ruin(system="ko", ramp="0=10 2=50"))
    expect(page.locator(".edited")).to_have_count(0)
    page.fill("#system", "")
    page.fill("#ramp", "0=10 2=60")
    expect(gist(page)).to_contain_text(ruin(ramp="0=10 2=60"))


def test_counting_takes_decks_cut_off_and_gives_a_trip_and_a_card(visit):
    page = visit(**SMALL_TABLE | {"penetration": "30%"}, min="$15", hours="20", strategy="i18")
    page.fill("#decks-cut", "0.7")
    expect(page.locator("#penetration")).to_have_value("")
    bets = {"table_min": 15, "table_max": 150, "bankroll": 20_000, "hours": 20}
    report = bj.counter_report("1D SPL0", strategy="i18", decks_cut=0.7, **bets)
    expect(tile(page, "Trip: chance to end ahead")).to_have_text(f"{report.trip['trip_ahead']:.1%}")
    expect(page.locator("#index-card")).to_contain_text("S≥")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.evaluate("() => { window.print = () => {} }")
    page.get_by_role("button", name="Print a wallet card").click()
    page.emulate_media(media="print")
    assert page.is_hidden("main") and "S≥" in page.inner_text("#wallet")
    overflows = "all => all.filter(panel => panel.scrollHeight > panel.clientHeight).length"
    assert page.eval_on_selector_all("#wallet section", overflows) == 0


def test_a_newer_question_cancels_an_older_one(visit, monkeypatch, width):
    real, started = api.CounterEdges, threading.Semaphore(0)

    def endless_but_the_last(table, progress):
        started.release()
        while table.seat.others < 6:
            progress(0.5)
            threading.Event().wait(0.01)
        return real(table, progress)

    monkeypatch.setattr(api, "CounterEdges", endless_but_the_last)
    monkeypatch.setattr(api.limits, "ABANDONED_SECONDS", 300)
    page = visit(**SMALL_TABLE | {"penetration": str(0.1 + width / 10_000)})
    for others in range(1, 7):
        assert started.acquire(timeout=30)
        page.fill("#others", str(others))
    expect(gist(page)).to_contain_text("Win an hour")


def test_a_file_dropped_anywhere_is_audited_and_a_refusal_takes_its_place(visit, tmp_path):
    bj.Game("").chart().save(tmp_path / "mine.csv")
    page = visit()
    expect(gist(page)).to_be_visible()
    drop(page, "mine.csv", (tmp_path / "mine.csv").read_text())
    expect(page.locator("#audit-answer")).to_contain_text("Wrong cells: 0")
    drop(page, "letter.csv", "Dear Sir")
    expect(error_beside(page, "#file")).to_be_in_viewport()
    expect(page.locator("#audit-answer")).to_be_empty()


@pytest.mark.parametrize(
    ("preset", "field", "token", "gave_way"),
    [("vegas-strip", "splits", "SPL0", "NRSA"), ("vegas-shoe", "hole_card", "ENHC", "NS")],
)
def test_rules_give_way_to_a_choice(visit, preset, field, token, gave_way):
    page, rules = visit(rules=preset), bj.Rules.parse(f"{preset} {token} {gave_way}")
    page.click("summary")
    page.select_option(f"#rule-{field}", token)
    expect(page.locator("#rules-text")).to_have_value(str(rules))
    expect(page.locator("#gave-way")).to_contain_text("also changed")


def test_only_a_current_answer_is_saved_or_printed(visit):
    page = visit(view="chart", rules="vegas-strip")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV of Basic strategy").first.click()
    assert download.value.suggested_filename.startswith("vegas-strip-basic-strategy")
    page.get_by_label("hard 16 against T:").click()
    expect(gist(page)).to_contain_text("Hard 16 against T: surrender")
    expect(gist(page)).to_be_in_viewport()
    page.fill("#rules-text", "S18")
    expect(error_beside(page, "#rules-text")).to_be_visible()
    expect(page.locator("#chart [data-export]:enabled, #rules-form select:enabled")).to_have_count(
        0
    )
    page.emulate_media(media="print")
    assert page.is_visible("main") and not page.inner_text("#wallet")


def test_the_advice_is_in_words_and_in_view(visit):
    for state, advice in [
        ({"rules": "switch", "second": "5 T"}, "Switch the second cards."),
        ({"rules": "switch", "second": "T 6"}, "Do not switch. T+6 against T: hit."),
        ({"rules": "switch"}, "Give your other hand"),
        ({"rules": "double-exposure", "cards": "T 9", "up": "20"}, "T+9 against T+T: hit."),
        ({"rules": "double-exposure", "cards": "11", "up": "6"}, "against hard 6: double."),
        ({"rules": "free-bet", "cards": "6 4", "up": "5"}, "6+4 against 5: free double."),
        ({"rules": "free-bet", "cards": "A 7", "up": "6"}, "A+7 against 6: paid double."),
        ({"rules": "free-bet", "cards": "9 9", "up": "5"}, "9+9 against 5: free split."),
        ({"up": "A", "remove": "5=24 4=24 3=24"}, "take insurance, then"),
        ({"rules": "HOLE=T/2-9", "cards": "T 9", "hole": "T"}, "T+9 against T: hit."),
    ]:
        page = visit(**state)
        expect(gist(page)).to_contain_text(advice)
    page.select_option("#hole", "2-9")
    expect(gist(page)).to_contain_text("T+9 against T: stand.")
    page.click("#clear-cards")
    page.keyboard.type("a7")
    page.locator("#up-pad button").first.press("9")
    expect(page.get_by_role("status").first).to_contain_text("A+7 against 9")
    expect(gist(page)).to_be_in_viewport()
    expect(page.locator("#up-pad button").first).to_be_focused()


def test_an_error_is_by_its_field_and_in_the_pages_words(visit):
    for state, field in [
        ({"up": "Z"}, "#up"),
        ({"up": "T 5"}, "#up"),
        ({"up": "5", "remove": "5=24"}, "#up"),
        ({"rules": "switch", "up": "Z", "second": "5 T"}, "#up"),
        ({"rules": "switch", "second": "5"}, "#second"),
        ({"rules": "double-exposure", "up": "T Z"}, "#up"),
        ({"cards": "16", "split": "1"}, "#cards"),
        ({"rules": "free-bet", "free": "true"}, "[name=free]"),
        ({"rules": "6D 75%"}, "#rules-text"),
        ({"view": "side-bets", "pays": "100;x;30;10;5"}, "#pay-1"),
        (SMALL_TABLE | {"leave-at": "99"}, "#leave-at"),
        (SMALL_TABLE | {"leave-at": "x"}, "#leave-at"),
        (SMALL_TABLE | {"ramp": "lots"}, "#ramp"),
        (SMALL_TABLE | {"bankroll": "20.000"}, "#bankroll"),
        (SMALL_TABLE | {"system": "zz"}, "#system"),
        (SMALL_TABLE | {"max": ""}, "#max"),
        (SMALL_TABLE | {"risk": "1%", "max": "10"}, "#risk"),
        (SMALL_TABLE, "#bet2"),
    ]:
        page = visit(**state)
        if field == "#bet2":
            page.fill(field, "-5")
        expect(error := error_beside(page, field), str(state)).to_be_visible()
        expect(page.locator("#gist")).to_contain_text(error.inner_text())
        assert not any(word in error.inner_text() for word in ("--", "ramp", "file", "=True"))
        assert error.bounding_box()["height"] < (150 if field == "#system" else 100)


UNRELIABLE_SERVER = """
const realFetch = fetch;
let seed = SEED;
const chance = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
window.fetch = async (address, { signal, ...options }) => {
  const [wait, fails] = [chance() < 0.4 ? 300 * chance() : 0, chance() < 0.1];
  const response = await realFetch(address, options);
  await new Promise((resolve) => setTimeout(resolve, wait));
  if (fails && !address.includes("menus")) throw new TypeError("no server");
  return response;
};
"""
WHAT_LOOKS_CURRENT = """() => {
  const nodes = document.querySelectorAll("#gist, #rules-words, .view:not([hidden]) .answer");
  const bets = (node) => [...node.querySelectorAll("input")].map((f) => f.value || f.placeholder);
  const shown = [...nodes].filter((node) => node.dataset.status === "fresh");
  const text = (node) => node.textContent.replace(/The shoe from .* back. /, "") + bets(node);
  const figures = Object.fromEntries(shown.map((node) => [node.id, text(node)]));
  return { address: location.href, shoe: localStorage.getItem("bjmath shoe"), figures };
}"""
STEPS = 50
EDITS = {
    "hand": {"#cards": ["A 7", "8 8", "16", "", "Z"], "#up": ["6", "A", "Z"], "#remove": ["5", ""]},
    "chart": {},
    "shoe": {"#shoe-system": ["ko", "hi-lo", "Z"]},
    "counting": {"#leave-at": ["-2", "", "Z"], "#max": ["50", "Z"], "#bet2": ["40", "", "Z"]},
    "side-bets": {"#pay-1": ["30", "", "Z"]},
}


def random_step(page, chance):
    view = page.get_attribute("body", "data-shown")
    edits = [(field, texts) for field, texts in EDITS[view].items() if page.is_visible(field)]
    buttons = page.locator(
        ".view:visible :is(.pad, .buttons, .block) button:not([aria-disabled=true])"
    )
    match chance.choices(["edit", "rules", "view", "history", "reload"], [8, 2, 2, 2, 1])[0]:
        case "edit" if edits and chance.random() < 0.7:
            field, texts = chance.choice(edits)
            page.fill(field, chance.choice(texts))
        case "edit" if buttons.count():
            buttons.nth(chance.randrange(buttons.count())).dispatch_event("click")
        case "rules":
            page.fill("#rules-text", chance.choice(["1D SPL0", "1D SPL0 S17", "2D SPL0", "S18"]))
        case "view":
            page.click(f"[data-view={chance.choice(list(EDITS))}]")
        case "history":
            page.evaluate(f"navigation.canGoBack && history.go({chance.choice([-1, -1, 1])})")
        case "reload":
            page.reload()
            page.wait_for_selector("body[data-shown]")


def test_what_looks_current_is_what_a_fresh_load_shows(visit, browser, site, width):
    chance, page, seen = random.Random(width), visit(**SMALL_TABLE), {}
    page.add_init_script(UNRELIABLE_SERVER.replace("SEED", str(width)))
    page.reload()
    page.wait_for_selector("body[data-shown]")
    for _ in range(STEPS):
        random_step(page, chance)
        for wait in (0, chance.choice([60, 300])):
            page.wait_for_timeout(wait)
            now = page.evaluate(WHAT_LOOKS_CURRENT)
            seen.setdefault((now["address"], now["shoe"]), set()).update(now["figures"].items())
    with browser.new_page() as fresh:
        for (address, shoe), figures in seen.items():
            fresh.goto(f"{site}icon.svg")
            fresh.evaluate("shoe => localStorage.setItem('bjmath shoe', shoe)", shoe)
            fresh.goto(address)
            fresh.wait_for_selector("#gist:is([data-status=fresh], [data-status=error])")
            assert figures <= set(fresh.evaluate(WHAT_LOOKS_CURRENT)["figures"].items()), address
    assert sum(len(figures) > 1 for figures in seen.values()) > STEPS / 10
