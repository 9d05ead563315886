"""The page of `bjmath serve`, driven in headless Chromium."""

import threading
from dataclasses import fields

import pytest
from browsing import SMALL_TABLE, downloaded, drop, error_beside, expect, signed_percent, tap, tile

import bjmath as bj
from bjmath.model.rules.form import rule_choices, with_choice
from bjmath.model.rules.presets import PRESETS
from bjmath.report.formatting import signed
from bjmath.web import api

GAME = bj.Game("6D H17 DAS")
MARKUP = "<img src=x onerror=ran=1>"


def test_the_form_offers_every_rule_and_spells_every_preset():
    for name in [*PRESETS, "3D SPL5 7:5 CHARLIE9 ES10 LS PAY678=5:1 PAYBJSUITED=2:1"]:
        choices = list(rule_choices(rules := bj.Rules.parse(name)))
        assert {choice.field for choice in choices} == {field.name for field in fields(rules)}
        assert all(choice.chosen in choice.options for choice in choices)
        assert bj.Rules.parse(" ".join(choice.chosen for choice in choices)) == rules


@pytest.mark.parametrize("preset", ["vegas-strip", "spanish21", "australian"])
def test_every_choice_in_the_form_can_be_made(preset):
    rules = bj.Rules.parse(preset)
    for place, choice in enumerate(rule_choices(rules)):
        for token in choice.options:
            changed = with_choice(rules, choice.field, token)
            assert list(rule_choices(changed))[place].chosen == token
            assert changed.decks == rules.decks or choice.field in ("decks", "nines")


def test_rules_come_from_words_a_preset_or_the_form(visit):
    page = visit()
    page.fill("#rules-text", "two decks, dealer stands on soft 17")
    expect(page.locator("#hand-answer")).to_contain_text(
        signed(bj.Game("2D S17").hand("T6", "T").evs["hit"], 4)
    )
    page.click("summary")
    expect(page.locator("#rule-dealer")).to_have_value("S17")
    page.select_option("#rule-surrender_any_cards", "SAN")
    expect(page.locator("#rule-surrender")).to_have_value("LS")
    expect(page.locator("#rules-text")).to_have_value(str(bj.Rules.parse("2D S17 LS SAN")))
    expect(page.locator("#hand-answer .verdict strong")).to_have_text("Surrender")
    page.select_option("#preset", "switch")
    page.fill("#second", "5 T")
    expect(page.locator("#hand-answer .verdict strong").first).to_have_text("Switch")


def test_a_tapped_hand_shows_its_evs_and_chances_and_survives_a_reload(visit):
    page, play = visit(), GAME.hand("A7", "9", chances=True)
    page.click("#clear-cards")
    tap(page, "#cards-pad", "A")
    expect(page.locator("#gist")).to_contain_text("Tap or type")
    tap(page, "#cards-pad", "7")
    tap(page, "#up-pad", "9")
    page.reload()
    hit = play.chances["hit"]
    shares = [f"{share:.1%}" for share in (hit.win, hit.push, hit.lose, hit.bust)]
    expect(page.locator("#hand-answer .best td")).to_have_text(
        [signed(play.evs["hit"], 4), *shares, ""]
    )
    expect(page.locator("#hand-answer tr").last).to_contain_text(f"Bust{play.dealer.bust:.2%}")
    rows = downloaded(page, "A+7 against 9")
    assert {row["action"]: float(row["ev"]) for row in rows} == play.evs


def test_bad_input_is_explained_beside_its_field_and_stays_text(visit):
    page = visit(remove=MARKUP)
    expect(error_beside(page, "#remove")).to_contain_text("'<IMG' is not a card")
    expect(page.locator("#remove")).to_have_value(MARKUP)
    page.fill("#remove", "5")
    expect(page.locator("#hand-answer .verdict")).to_be_visible()
    expect(page.locator(".error")).to_have_count(0)
    page.fill("#rules-text", "S18")
    expect(error_beside(page, "#rules-text")).to_contain_text("Unknown rule")
    expect(page.locator("#hand-answer")).to_have_attribute("data-status", "stale")


# The answer about T+2 arrives whole, but only when the test lets it, and even if it was aborted.
HOLD_AN_ANSWER = """
const realFetch = fetch;
window.fetch = async (address, options) => {
  if (!address.includes("cards=T2")) return realFetch(address, options);
  const answer = await (await realFetch(address)).json();
  await new Promise((resolve) => (window.release = resolve));
  return { status: 200, json: async () => answer };
};
"""


def test_a_late_answer_never_replaces_a_newer_one(visit):
    page = visit()
    title = page.locator("#hand-answer h2").first
    expect(title).to_have_text("T+6 against T")
    page.evaluate(f"() => {{ {HOLD_AN_ANSWER} }}")
    page.fill("#cards", "T2")
    page.evaluate(
        "async () => { while (!window.release) await new Promise(requestAnimationFrame) }"
    )
    page.fill("#cards", "T9")
    expect(title).to_have_text("T+9 against T")
    page.evaluate("async () => { release(); await new Promise(requestAnimationFrame) }")
    assert title.text_content() == "T+9 against T"


def test_the_chart_gives_a_cells_evs_by_click_and_by_keyboard(visit):
    page, chart = visit(view="chart"), GAME.chart()
    expect(page.locator("button.code")).to_have_text(list(chart.codes.values()))
    page.get_by_label("hard 15 against 9:").click()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowRight")
    page.reload()
    evs = chart.cell("hard 16", "T").evs
    expect(page.locator("#cell-answer td")).to_have_text([signed(ev, 4) for ev in evs.values()])
    page.get_by_label("hard 16 against T:").press("Tab")
    expect(page.locator("#cell-answer h2")).to_have_text("Soft 12 against 2")


@pytest.mark.parametrize(
    ("rules", "insurance"), [("1D SPL0 SWITCH", "loses 5.9%"), ("1D SPL0 EXPOSED", "no insurance")]
)
def test_the_print_is_wallet_panels_that_hold_every_cell(visit, rules, insurance):
    page = visit(view="chart", rules=rules)
    expect(page.locator("#wallet td .code")).to_have_count(len(bj.Game(rules).chart().codes))
    page.emulate_media(media="print")
    assert page.is_hidden("main")
    assert all(words in page.inner_text("#wallet") for words in ("One deck", insurance))
    sizes = "all => all.map(p => [p.scrollWidth, p.scrollHeight].map(n => Math.round(n / 3.78)))"
    assert set(map(tuple, page.eval_on_selector_all("#wallet section", sizes))) == {(54, 86)}


def test_a_dropped_chart_is_audited(visit, tmp_path):
    mine = GAME.chart().changed({("hard 11", "6"): "H"})
    mine.save(tmp_path / "mine.csv")
    page = visit(view="chart")
    page.wait_for_selector("button.code")
    page.set_input_files("#file", {"name": "a.csv", "mimeType": "", "buffer": b"x" * 3_000_000})
    expect(error_beside(page, "#file")).to_contain_text("over 1 MB")
    drop(page, f"={MARKUP}", (tmp_path / "mine.csv").read_text())
    cost = f"{bj.audit(GAME, mine).cost:.5%}"
    expect(page.locator("#audit-answer tbody td")).to_have_text(["6", "H", "Dh", cost])
    expect(page.locator("#audit-answer h2")).to_have_text(f"Audit of ={MARKUP}")
    assert downloaded(page, "Audit of")[0]["strategy"] == f"'={MARKUP}"


def test_the_shoe_follows_cards_through_a_split_a_reload_and_undo(visit):
    page = visit(view="shoe", rules="1D")
    page.wait_for_selector("#shoe-answer h2")
    # These taps come faster than any answer.
    page.eval_on_selector_all("#shoe-pad button", "keys => [4, 4, 3].map(n => keys[n].click())")
    page.get_by_label("You", exact=True).check()
    tap(page, "#shoe-pad", "88")
    page.get_by_label("The dealer", exact=True).check()
    tap(page, "#shoe-pad", "6")
    page.click("[data-entry=split]")
    page.fill("#entry", "3")
    page.keyboard.press("Enter")
    expect(tile(page, "Running count")).to_have_text("+5")
    page.reload()
    play = bj.Game("1D", bj.Shoe.decks(1).without("554")).hand("83", "6", split=True)
    expect(page.locator("#shoe-answer .best")).to_have_text(
        f"Double{signed(play.evs['double'], 4)}"
    )
    left = bj.Game("1D", bj.Shoe.decks(1).without("5548863"))
    expect(tile(page, "Next round's EV")).to_have_text(signed_percent(left.ev(), 3))
    expect(tile(page, "Insurance's EV")).to_have_text(signed_percent(left.insurance(), 2))
    expect(page.locator("tr:has-text('over-13') td")).to_have_text(
        signed_percent(bj.side_bet(left, "over-13").ev, 2)
    )
    page.fill("#entry", "5 five5")
    page.click("#enter")
    expect(error_beside(page, "#entry")).to_contain_text("is not a card")
    expect(page.locator("#entry")).to_have_value("5 five5")
    for button, cards_left in [("#reshuffle", "52"), ("#undo", "45"), ("#undo", "46")]:
        page.click(button)
        expect(tile(page, "Cards left")).to_have_text(cards_left)


def test_changing_a_bet_updates_the_counters_report(visit):
    def hourly_win(**bets):
        return f"{bj.counter_report('1D SPL0', penetration=0.3, **bets).hourly_win:,.2f}"

    page = visit(**SMALL_TABLE, ramp="0=10 2=50")
    expect(tile(page, "Win an hour")).to_have_text(hourly_win(ramp="0=10 2=50"))
    expect(page.locator("#plots svg")).to_have_count(4)
    bet = page.get_by_label("Bet at 3", exact=True)
    bet.fill("x")
    expect(error_beside(page, "#bet3")).to_contain_text("is an amount")
    bet.fill("8")
    expect(page.locator("#worth")).to_contain_text("3=8 ")
    page.keyboard.type("0")
    expect(tile(page, "Win an hour")).to_have_text(hourly_win(ramp="0=10 2=50 3=80 4=50"))
    assert {row["count"]: row["bet"] for row in downloaded(page, "Bets by")}["3"] == "80.0"
    page.click("#best-bets")
    expect(tile(page, "Win an hour")).to_have_text(
        hourly_win(table_min=10, table_max=150, bankroll=20000)
    )


def test_long_work_shows_progress_and_blocks_no_other_view(visit, monkeypatch):
    may_finish, real = threading.Event(), api.CounterEdges

    def slow(table, progress):
        progress(0.4)
        may_finish.wait(120)
        return real(table, None)

    monkeypatch.setattr(api, "CounterEdges", slow)
    try:
        page = visit(**SMALL_TABLE | {"penetration": "0.1"})
        expect(page.locator("#counting progress")).to_have_attribute("value", "0.4")
        page.get_by_role("link", name="Hand").press("Enter")
        expect(page.locator("#hand-answer .verdict")).to_be_visible()
    finally:
        may_finish.set()
    page.go_back()
    expect(tile(page, "SCORE")).to_be_visible()


def test_editing_a_pay_table_gives_its_edge(visit):
    page = visit(view="side-bets", pays="1;2;3;4;5")
    page.select_option("#bet", "royal-match")
    expect(page.locator("#pay-0")).to_have_value("25")
    page.fill("#pay-1", "lots")
    expect(error_beside(page, "#pay-1")).to_contain_text("A pay is a number")
    page.fill("#pay-1", "11 to 4")
    edge = f"{bj.side_bet(GAME, 'royal-match', [25, 2.75]).house_edge:.4%}"
    expect(tile(page, "House edge")).to_have_text(edge)
    page.reload()
    expect(tile(page, "House edge")).to_have_text(edge)
    assert [row["pay"] for row in downloaded(page, "Side bet")] == ["25.0", "2.75", "-1.0"]


def test_every_view_fits_a_phone_and_names_its_fields(visit):
    page = visit(**SMALL_TABLE)
    page.set_viewport_size({"width": 340, "height": 640})
    page.click("summary")
    for view in ("hand", "chart", "shoe", "counting", "side-bets"):
        page.click(f"[data-view={view}]")
        page.wait_for_selector(f"#{view} [data-status=fresh] table")
        too_wide = "all => all.filter(node => node.scrollWidth > node.clientWidth).length"
        assert page.eval_on_selector_all("html, .scroll", too_wide) == 0, view
    unnamed = "all => all.filter(field => !field.labels.length && !field.ariaLabel).length"
    assert page.eval_on_selector_all("input, select", unnamed) == 0
