"""The Play page. A seed fixes the rolls, and `never-calls` raises for as long as it can."""

import pytest
from playwright.sync_api import expect

from support.browser import bid, downloaded, faces, holding, moves, press, settle, visit

RAISER = "/play?own=2&other=3&opponent=never-calls&seed=1"


def centre(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_match_survives_other_pages_a_new_match_and_a_link(page):
    visit(page, RAISER)
    bid(page, "1x2")
    address = page.url
    press(page, "nav >> text=Odds", "nav >> text=Play")
    assert (page.url, moves(page)) == (address, 2)
    press(page, "#start")
    assert (moves(page), faces(page, "#other-hands")) == (0, "???")
    page.go_back()
    expect(page.locator(".felt li")).to_have_count(2)
    visit(page, "/play?own=1&other=1")
    assert (moves(page), faces(page, "#other-hands")) == (0, "?")
    press(page, "#displaced")
    assert (page.url, moves(page)) == (address, 2)


def test_a_match_and_its_rules_survive_the_server(page, server):
    visit(page, f"{RAISER}&rules=perudo%2Bno-calza")
    bid(page, "1x2")
    hand = faces(page, "#own-hand")
    visit(page, "/learn?rules=perudo")
    press(page, "nav >> text=Play")
    server.stop()
    try:
        assert "1x2" in downloaded(page).read_text("utf-8")
    finally:
        server.start()
    page.reload()
    bid(page, "3x6")
    assert (moves(page), faces(page, "#own-hand")) == (4, hand)
    expect(page.locator("footer")).to_contain_text("perudo+no-calza")


def test_a_match_ends_with_its_review_and_record_and_is_played_again_alike(page):
    visit(page, "/play?own=1&other=2&seed=2")
    expect(page.locator("#dudo")).to_be_disabled()
    expect(page.locator("#bid-1x1")).to_be_disabled()
    bid(page, "3x6")
    expect(page.locator("#outcome")).to_have_text(
        "1 six + 1 wild one = 2, so 3x6 was false. You lose 1 die. The solver wins the match."
    )
    page.reload()
    expect(page.locator("#review")).to_contain_text("blunder")
    press(page, "#review-match")
    expect(page.locator("#summary")).to_contain_text("1 move")
    assert "1 vs 36, I opened: 3x6 dudo" in downloaded(page).read_text("utf-8")

    press(page, "#review a")
    expect(page.locator("#your-hand")).to_have_value("1")
    press(page, "nav >> text=Play", "text=Play again")
    assert (len(faces(page, "#own-hand")), faces(page, "#other-hands")) == (1, "??")


def test_a_match_at_a_table_has_hints_and_grades_and_the_command_reads_its_record(page, run):
    visit(page, "/play?players=3&own=1&other=1&seed=2")
    press(page, "#hint")
    expect(page.locator("#chief-moves")).to_contain_text("Wins the match")
    expect(page.locator("#outcome .reason")).not_to_be_empty()
    bid(page, "3x6")
    expect(page.locator("#outcome")).to_contain_text("You finish third of 3.")
    expect(page.locator("#review")).to_contain_text("3x6 to open")
    assert "?" not in faces(page, "#other-hands")
    status, text, _ = run("review", downloaded(page))
    assert (status, "3x6" in text) == (0, True)


def test_each_question_of_calza_takes_a_tap_and_one_tap_passes_to_my_turn(page):
    visit(page, "/play?players=6&opponent=never-calls&seed=4")
    bid(page, "3x2")
    expect(page.locator("#outcome")).to_contain_text("Call calza, or pass.")
    expect(page.locator(".bid:enabled, #dudo:enabled")).to_have_count(0)
    page.hover("#pass")
    for count in 1, 2:
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        settle(page)
        assert moves(page) == 2 + count
    press(page, "text=Pass to my turn")
    assert (moves(page), page.is_enabled("#dudo")) == (6, True)


def test_a_hint_and_its_grade_have_one_figure_and_name_the_opponent(page):
    visit(page, "/play?own=2&other=2&opener=solver&opponent=honest&seed=189")
    press(page, "#hint")
    expect(page.locator("#outcome")).to_contain_text("Hint against honest")
    wins = page.locator("#chief-moves tr", has_text="dudo").locator("td").last.inner_text()
    press(page, "#dudo")
    expect(page.locator("#review")).to_contain_text(wins)


def test_a_stale_tab_plays_nothing_and_catches_up(page):
    visit(page, RAISER)
    press(page, "#bid-1x2")
    other = page.context.new_page()
    visit(other, page.url)
    press(other, "#bid-3x6")
    other.close()
    press(page, "#dudo")
    expect(page.locator("#error")).to_contain_text("nothing was played")
    assert (moves(page), faces(page, "#other-hands")) == (4, "???")


def test_a_second_click_or_key_does_nothing(page):
    visit(page, "/play?own=2&other=1&opponent=never-calls&seed=1")
    buttons = "#dudo", "#next", "#bid-1x2", "#bid-3x6"
    places = [centre(page, each) for each in buttons]
    press(page, "#bid-1x2")
    assert [centre(page, each) for each in buttons] == places
    page.hover("#bid-3x5")
    page.mouse.down(click_count=2)  # even on a live button
    page.mouse.up(click_count=2)
    settle(page)
    assert moves(page) == 2

    press(page, "#bid-3x6")
    page.focus("#dudo")
    for _ in range(2):
        page.keyboard.press("Enter")
        settle(page)
    expect(page.locator("#review")).to_be_visible()
    assert "?" not in faces(page, "#other-hands")


def test_a_second_tap_does_nothing_though_the_browser_does_not_count_it(page):
    tap = """(button, time) => {
      const down = new PointerEvent("pointerdown", { pointerType: "touch" });
      button.dispatchEvent(Object.defineProperty(down, "timeStamp", { value: time }));
      button.dispatchEvent(new MouseEvent("click", { detail: 1 }));
    }"""
    visit(page, RAISER)
    for each, time, made in ("1x2", 1000, 2), ("3x5", 1450, 2), ("3x5", 2450, 4):
        page.eval_on_selector(f"#bid-{each}", tap, time)
        settle(page)
        assert moves(page) == made


def test_a_second_tap_on_next_round_does_not_bid(page):
    visit(page, "/play?own=2&other=1&seed=4")
    press(page, "#bid-3x6")
    place = centre(page, "#next")
    for _ in range(2):
        page.mouse.click(*place)
        settle(page)
    assert (len(faces(page, "#own-hand")), moves(page)) == (1, 0)


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (lambda route: route.abort(), "The server does not answer"),
        (lambda route: route.fulfill(status=500, body="Internal Server Error"), "status 500"),
    ],
    ids=["no answer", "plain text"],
)
def test_a_failed_request_is_said_so_and_can_be_tried_again(page, failure, message):
    visit(page, "/play?own=1&other=2&seed=2")
    for step in "reply?*", "grades?*":
        page.route(f"**/{step}", failure, times=1)
    press(page, "#bid-3x6")
    expect(page.locator("#error")).to_contain_text(message)
    expect(page.locator("#outcome")).to_contain_text("paused")
    press(page, "#retry")
    expect(page.locator("main")).to_contain_text("Grade my moves")
    press(page, "#retry")
    expect(page.locator("#review")).to_contain_text("3x6 to open")


def test_an_address_that_cannot_be_used_says_so(page):
    visit(page, "/play?match=gone&own=1&other=1")
    expect(page.locator("#error")).to_contain_text("does not have that match")
    visit(page, "/play?own=1&other=9")
    expect(page.locator("#error")).to_contain_text("other could not be used")
    assert faces(page, "#other-hands") == "?????"


def test_a_hint_marks_its_buttons_and_only_for_its_own_position(page):
    visit(page, "/play?own=1&other=1&opponent=never-calls&seed=1")
    page.route("**/advice?*", lambda route: route.abort(), times=1)
    press(page, "#hint", "#retry")
    first = page.locator("table .move").first
    assert page.locator(".bid[data-advised] .move", has_text=first.inner_text()).count() > 0
    expect(page.locator("#chief-moves")).to_contain_text("Wins the round")
    with holding(page, "**/advice?*"):
        page.click("#hint")
        page.click("#bid-1x2")
        expect(page.locator(".felt li")).to_have_count(2)
    settle(page)
    expect(page.locator("[data-advised], #error > *")).to_have_count(0)


def test_a_round_under_house_rules_is_solved_when_the_user_agrees(page):
    visit(page, "/play?rules=perudo%2Bopen-ones&own=1&other=1&seed=1")
    bid(page, "2x1")
    page.click("#agree")
    expect(page.locator("#outcome")).to_contain_text("0 ones, so 2x1 was false")
    expect(page.locator("#review")).to_contain_text("2x1 to open")


def test_any_bid_is_a_few_keys_away(page):
    visit(page, RAISER)
    page.focus("#outcome")
    for key in ["Tab"] * 2 + ["ArrowDown"] * 3 + ["ArrowRight"] * 4 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".felt li").first).to_contain_text("4×")
    assert faces(page, ".felt li:first-child") == "6"
    expect(page.locator("#outcome")).to_be_focused()
