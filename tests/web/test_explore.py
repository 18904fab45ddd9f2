import pytest
from playwright.sync_api import expect

import dudo
from support.browser import enter, holding, press, settle, visit


def test_the_address_holds_the_position_and_back_steps_through_the_bidding(page):
    visit(page, "/explore?round=2v2")
    press(page, "#bid-1x6", "#tile-14")
    expect(page.locator("#their-hand")).to_have_value("14")
    assert "bids=1x6&hand1=14" in page.url
    press(page, "nav >> text=Explore")  # its address names no position
    expect(page.locator("#tile-14")).to_be_checked()
    expect(page.locator("#bid-1x6")).to_be_disabled()
    for _ in range(2):
        page.go_back()
        settle(page)
    expect(page.locator("#outcome")).to_contain_text("The opener (you) is to move")


def test_a_hand_stays_with_its_player_and_an_example_is_marked(page):
    visit(page, "/explore?round=2v2")
    enter(page, "#your-hand", "14")
    page.select_option("#seat", "responder")
    expect(page.locator("#outcome")).to_contain_text("(them) is to move. With the example hand")
    expect(page.locator(".badge.example")).to_be_visible()
    with holding(page, "**/api/explore?*"):
        page.click("#bid-1x6")
        page.fill("#your-hand", "25")
    expect(page.locator("#outcome")).to_contain_text("responder (you) is to move. With 25")
    expect(page.locator(".badge.example")).to_have_count(0)
    assert "hand0" not in page.url


def test_a_mistyped_hand_blocks_nothing_and_loses_no_click(page):
    visit(page, "/explore?round=2v2")
    page.fill("#their-hand", "4")
    page.hover("#bid-1x6")
    page.mouse.down()  # which leaves the box, so the page is redrawn before the click ends
    expect(page.locator("#error")).to_contain_text("has 2 dice, not 1")
    page.mouse.up()
    expect(page.locator("#outcome")).to_contain_text("After 1x6")
    expect(page.locator("#their-hand")).to_have_attribute("aria-invalid", "true")
    assert "hand1" not in page.url


def test_a_hand_of_too_many_dice_is_refused_as_it_is_typed(page):
    visit(page, "/explore?round=2v2")
    expect(page.locator(".steps button")).to_have_count(0)  # there is nothing to go back to
    page.locator("#your-hand").press_sequentially("124")
    expect(page.locator("#error")).to_contain_text("has 2 dice, not 3")
    expect(page.locator("#outcome")).to_contain_text("With the example hand")


def test_a_bad_address_loses_only_its_bad_part_which_stays_text(page):
    visit(page, "/explore?round=2v1&hand0=14&bids=<b id=typed>x</b>")
    expect(page.locator("#error")).to_contain_text("<b id=typed>x</b>")
    expect(page.locator("#typed")).to_have_count(0)
    expect(page.locator("#their-dice")).to_have_value("1")
    expect(page.locator("#outcome")).to_contain_text("With 14")
    assert page.goto("/explor").status == 404
    expect(page.locator("main")).to_contain_text("No such page")


def test_a_challenge_ends_the_bidding_with_who_wins(page):
    visit(page, "/explore?round=1v2&seat=0&bids=1x4&hand1=14")
    press(page, "#bid-3x4")
    enter(page, "#your-hand", "4")
    advice = dudo.advise(dudo.load("1v2"), "4", "1x4 3x4")
    wins = next(option.win for option in advice.actions if option.action == "dudo")
    enter(page, "#their-hand", "")
    press(page, "#dudo")
    shown = page.locator("#outcome").inner_text().split(" wins ")[1].split("%")[0]
    assert float(shown.lstrip("<>")) == pytest.approx(100 * wins, abs=1)
    enter(page, "#their-hand", "14")
    expect(page.locator("#outcome")).to_contain_text(
        "2 fours + 1 wild one = 3, so 3x4 was true. The responder (them) wins the round."
    )


def test_an_odd_position_is_marked_as_an_estimate(page):
    visit(page, "/explore?round=1v2&bids=1x2+1x3+1x4+1x5+1x6+2x2")
    expect(page.locator("main")).to_contain_text("estimate")
    expect(page.locator("main")).to_contain_text("nothing here is proved")


def test_picking_hands_keeps_the_list_still_and_the_result_in_view(page):
    page.set_viewport_size({"width": 320, "height": 568})
    visit(page, "/explore?round=3v1")
    page.locator("#tile-666").scroll_into_view_if_needed()
    state = "[document.querySelector('.tiles').scrollTop, history.length]"
    before = page.evaluate(state)
    press(page, "#tile-556")
    page.keyboard.press("ArrowRight")
    settle(page)
    expect(page.locator("#outcome")).to_contain_text("With 566")
    expect(page.locator("#outcome")).to_be_in_viewport(ratio=1)
    assert page.evaluate(state) == before
    assert before[0] > 0
