from playwright.sync_api import expect

from support.browser import PHONE, choose, faces, holding, press, settle, visit

OPENING = "/train?round=1v1&seed=1&kind=opening"


def blunder(page):
    """It is sure to lose unless both dice are wild."""
    return f"#bid-2x{min(set('23456') - set(faces(page, '#own-hand')))}"


def test_a_miss_looks_wrong_is_in_view_and_comes_back(page):
    page.set_viewport_size(PHONE)
    visit(page, OPENING)
    page.focus(blunder(page))
    page.keyboard.press("Enter")
    expect(page.locator(".wrong #outcome")).to_contain_text("✗ A blunder.")
    expect(page.locator("#next")).to_be_focused()
    for each in "#outcome .reason", "#chief-moves .yours":
        expect(page.locator(each)).to_be_in_viewport(ratio=1)
    expect(page.locator(".bid, #dudo:enabled")).to_have_count(0)
    expect(page.locator("main")).to_contain_text("You make the first bid.")
    page.reload()
    expect(page.locator("#outcome")).to_contain_text("A blunder")
    expect(page.locator("#score")).to_have_text("0 of 1")

    visit(page, "/train?round=1v1&seed=2&kind=likely")
    press(page, "#dudo", "#next")
    assert "kind=opening" in page.url
    page.once("dialog", lambda question: question.accept())
    press(page, "#reset")
    expect(page.locator("#score")).to_have_text("0 of 0")


def test_two_tabs_score_a_position_once_and_other_rules_have_their_own_score(page):
    visit(page, OPENING)
    other = page.context.new_page()
    visit(other, OPENING)
    press(other, blunder(other))
    other.close()
    press(page, "#bid-1x6")
    expect(page.locator("#outcome")).to_contain_text("A blunder")
    expect(page.locator("#score")).to_have_text("0 of 1")
    visit(page, "/train?rules=bluff")
    expect(page.locator("#score")).to_have_text("0 of 0")


def test_the_latest_choice_and_the_address_win(page):
    visit(page, "/train?round=3v3&seed=1")
    with holding(page, "**/trainer/question?*"):
        page.select_option("#round", "1v1")
        page.select_option("#round", "2v2")
    settle(page)
    assert (page.input_value("#round"), len(faces(page, "#own-hand"))) == ("2v2", 2)
    choose(page, round="1v1")
    hand = faces(page, "#own-hand")
    press(page, "nav >> text=Train")
    assert faces(page, "#own-hand") == hand
    visit(page, "/train?round=2v2")
    assert len(faces(page, "#own-hand")) == 2
