from playwright.sync_api import expect

from support.browser import choose, enter, faces, press, settle, visit


def test_the_answer_follows_the_keys_and_the_table_is_kept(page):
    visit(page, "/odds")
    choose(page, players=5, held=3)
    page.fill("#hand", "44136")
    page.fill("#bid", "twenty-one fours")
    expect(page.locator("#answer")).to_contain_text("21x4 is true")
    page.fill("#bid", "eight fours")
    press(page, "text=How to play", "nav >> text=Odds")
    expect(page.locator("#answer")).to_contain_text("84.8%")
    expect(page.locator("#answer")).to_contain_text("calza")
    assert faces(page, "#cup") == "13446"
    press(page, "#palifico", "#roll")
    assert ("calza" in page.inner_text("#answer"), len(faces(page, "#cup"))) == (False, 3)
    page.fill("#bid", "7x")
    expect(page.locator("#answer")).to_contain_text("Cannot read a bid")
    expect(page.locator(".shaded").first).to_be_visible()


def test_nothing_on_the_screen_gives_a_hidden_hand_away(page):
    def screen(hand):
        enter(page, "#hand", hand)
        return page.inner_html("main").replace(f'value="{hand}"', "") + page.inner_text("aside")

    visit(page, "/odds")
    press(page, "#hidden")
    expect(page.locator("#hand")).to_have_attribute("type", "password")
    assert screen("44136") == screen("22255")
    assert screen("4413q") == screen("2255z")
    expect(page.locator("main")).to_contain_text("The hidden hand cannot be read")
    page.fill("#hand", "441366")
    expect(page.locator("main")).to_contain_text("That is 6 dice")

    enter(page, "#hand", "44136")
    press(page, "#hidden")
    page.route("**/api/odds?*", lambda route: route.abort())
    page.check("#hidden")
    settle(page)
    assert (faces(page, "#cup"), page.locator(".shaded").count()) == ("?????", 0)
