"""The Table page, which follows a match with real dice."""

import json

from playwright.sync_api import expect

from support.browser import bid, choose, downloaded, enter, faces, moves, press, visit


def seat(page, *dice, rules="perudo"):
    visit(page, f"/table?rules={rules}")
    choose(page, players=len(dice), **{f"dice{n}": held for n, held in enumerate(dice) if held < 5})


def end(page, how):
    press(page, "#next", f"[aria-label='{how}']")
    return page.inner_text("#outcome")


def test_the_rules_decide_palifico_calza_and_who_is_out(page):
    seat(page, 2, 2, 3)
    assert "Palifico" in end(page, "Player 2: lost a die")
    bid(page, "1x1")
    expect(page.locator("#bid-2x6")).to_be_disabled()
    assert "Player 3 called dudo on 1x1. Player 3 loses 1 die." in end(page, "Player 3: lost a die")
    words = end(page, "Player 2: calza, right")
    assert "regains 1 die" in words and "Tap the bid that Player 2 makes" in words
    assert "Palifico" not in end(page, "Player 2: calza, wrong")  # each player has only one
    assert "is out" in end(page, "Player 2: lost a die")
    end(page, "You: lost a die")
    assert "You finish second of 3" in end(page, "You: lost a die")
    press(page, "#undo")
    end(page, "Player 3: lost a die")
    assert "You win the match" in end(page, "Player 3: lost a die")


def test_under_bluff_several_dice_are_lost_and_the_winner_opens(page):
    seat(page, 5, 5, 5, rules="bluff")
    words = end(page, "Player 2, against Player 3: lost 3")
    assert "12 dice in play" in words and "Tap the bid that Player 3 makes" in words


def test_no_tap_destroys_a_bidding(page):
    seat(page, 3, 1, 2)
    choose(page, opener=1)
    enter(page, "#hand", "245")
    bid(page, "4x3 4x5 5x2")
    press(page, "#palifico")
    expect(page.locator("#error")).to_contain_text("only the quantity may rise")
    expect(page.locator("#palifico")).not_to_be_checked()
    end(page, "You: lost a die")
    press(page, "#start", "#undo")
    page.reload()
    press(page, "#undo")
    assert (moves(page), faces(page, "#own-hand")) == (3, "245")
    press(page, "#undo")
    assert moves(page) == 2


def test_the_advice_is_the_commands_and_any_move_can_be_looked_up(page, run):
    seat(page, 2, 1, 2)
    bid(page, "1x2 1x4")
    enter(page, "#hand", "14")
    press(page, "#ask-calza")
    expect(page.locator("#outcome")).to_contain_text("calza")
    bid(page, "2x4")
    command = "query", "--hand", "14", "--against", "1,2", "--bids", "1x2 1x4 2x4", "--json"
    advice = json.loads(run(*command)[1])
    expect(page.locator("#outcome")).to_contain_text(f"Your turn: {advice['actions'][0]['action']}")
    page.click("#every-move summary")
    expect(page.locator("#every-move tbody tr")).to_have_count(len(advice["actions"]))
    expect(page.locator(".badge")).to_have_text("estimate")

    page.locator("#hand").press_sequentially("6")
    expect(page.locator(".fault")).to_have_text("You have 2 dice, not 3.")
    expect(page.locator("#chief-moves")).to_have_count(0)
    page.route("**/api/**", lambda route: route.abort())
    press(page, "#undo")
    expect(page.locator("#error")).to_contain_text("The server does not answer")
    expect(page.locator("#outcome")).to_contain_text("that was not entered")


def test_a_followed_match_is_reviewed_and_the_command_reads_its_record(page, run):
    seat(page, 1, 1, 1)
    enter(page, "#hand", "2")
    bid(page, "3x6")
    end(page, "You: lost a die")
    press(page, "#review-match")
    expect(page.locator(".grades").first).to_contain_text("3x6 to open")
    status, text, _ = run("review", downloaded(page), "--json")
    assert (status, json.loads(text)["mistakes"][0]["action"]) == (0, "3x6")
