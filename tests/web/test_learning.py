"""The home page, how to play, the house rules and the chart."""

import re

from playwright.sync_api import expect

from support.browser import choose, faces, press, settle, visit


def test_the_home_page_leads_to_every_other_and_the_logo_leads_back(page):
    visit(page, "/")
    expect(page.locator(".welcome")).to_contain_text("liar's dice")
    assert "certif" not in page.inner_text("body")
    links = "links => links.map((link) => link.pathname).sort()"
    doors = page.eval_on_selector_all(".door", links)
    assert doors == page.eval_on_selector_all("nav a, header > a", links)
    press(page, "text=Learn the game")
    for words in "five dice", "half the quantity, rounded up", "7 fours after 3 ones", "real dice":
        expect(page.locator("main")).to_contain_text(words)
    press(page, "h1 a")
    expect(page.locator(".welcome")).to_be_visible()


def test_the_lesson_follows_the_house_rules_and_no_box_is_idle(page):
    visit(page, "/learn")
    press(page, "#ones-before-double")
    expect(page.locator(".lesson")).to_contain_text("6 fours after 3 ones")
    press(page, "#ones-before-double", "#ones-lowest")
    expect(page.locator(".lesson")).to_contain_text("They rank as the lowest face")
    expect(page.locator("#ones-before-double")).to_be_disabled()
    expect(page.locator("label:has(#ones-before-double)")).to_contain_text("Untick “The wild face")
    choose(page, rules="no-wilds")
    expect(page.locator(".lesson")).to_contain_text("Nothing is wild")
    expect(page.locator("#open-ones")).to_have_count(0)
    press(page, "nav >> text=Odds")
    held = faces(page, "#cup").count("4")
    expect(page.locator("#answer")).to_contain_text(f"{held + 15 / 6:.2f}")


def test_the_rules_of_an_address_hold_and_back_never_changes_them(page):
    visit(page, "/learn?rules=no-wilds")
    press(page, "nav >> text=Train")
    expect(page.locator("footer")).to_contain_text("Rules: no-wilds.")
    visit(page, "/explore?round=1v1&rules=perudo")
    press(page, "text=Choose house rules", "#no-calza")
    page.go_back()
    expect(page).to_have_url(re.compile("no-calza"))
    expect(page.locator("footer")).to_contain_text("Rules: perudo+no-calza.")
    visit(page, "/odds?rules=poker")
    expect(page.locator("#error")).to_contain_text("The rules here are perudo+no-calza.")


def test_long_work_starts_when_it_is_asked_for_and_can_be_cancelled(page):
    posted = []
    page.route(re.compile("/api/(solve|chart/search)"), lambda r: (posted.append(1), r.continue_()))
    for path in "/?rules=openspiel", "/explore", "/chart?round=5v5", "/train":
        visit(page, path)
    assert posted == []
    expect(page.locator("#work")).to_contain_text("takes up to 10 seconds")
    page.click("#agree")
    expect(page.locator("#work")).to_contain_text("of perfect play so far")
    page.click("#cancel")
    expect(page.locator("#agree")).to_be_visible()
    choose(page, round="1v1")
    expect(page.locator("#work")).to_contain_text("the round 1v1")
    page.click("#agree")
    expect(page.locator("#wild")).to_have_text("sixes are wild")
    assert len(posted) == 2


def test_the_chart_opens_on_the_commands_pocket_card_under_any_rules(page, run):
    visit(page, "/chart?rules=no-ace-bids")
    expect(page.locator(".pocket li")).to_have_count(5)
    expect(page.locator("#agree")).to_have_count(0)
    visit(page, "/chart?card=pocket&round=1v1&rules=perudo")
    printed = " ".join(run("chart", "1v1", "--pocket")[1].split())
    shown = page.locator(".pocket li, #claim").all_inner_texts()
    assert [line in printed for line in shown] == [True] * 7


def test_the_full_card_is_the_commands_follows_the_dice_and_prints_alone(page, run):
    visit(page, "/chart?round=1v1")
    expect(page.locator("#print")).to_be_disabled()
    page.click("#agree")
    printed = " ".join(run("chart", "1v1")[1].split())
    assert page.inner_text("#claim") in printed
    assert all(line in printed for line in page.locator(".key li").all_inner_texts())
    assert (
        page.locator(".key").bounding_box()["y"] < page.locator(".sheet").first.bounding_box()["y"]
    )
    expect(page.locator("#example")).to_contain_text("you hold 2, and they open 1x6. That needs 1.")
    page.emulate_media(media="print")
    expect(page.locator("nav, #print").locator("visible=true")).to_have_count(0)
    expect(page.locator("#claim")).to_be_visible()
    page.emulate_media(media="screen")
    choose(page, dice0=2)
    expect(page.locator("#claim, #print:enabled")).to_have_count(0)
    press(page, "nav >> text=Odds", "nav >> text=Chart")
    settle(page)
    expect(page.locator("#dice0")).to_have_value("2")
