import os

import pytest
from playwright.sync_api import expect

from support.browser import CHROMIUM, chromium, serving

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("DUDO_NEED_BROWSER"), reason="Chromium is not installed"
)
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def site():
    with serving() as address, chromium() as browser:
        yield address, browser


@pytest.fixture
def page(site):
    address, browser = site
    page, faults = browser.new_page(base_url=address), []
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request))
    yield page
    page.close()
    assert faults == []


def test_exploring_keeps_the_position_in_the_address(page):
    page.goto("/explore?round=2v2")
    page.click("#bid-1x6")
    expect(page.locator("h2").first).to_contain_text("The responder to move")
    page.click("#tile-14")
    expect(page.locator("#hand")).to_have_value("14")
    assert page.url.endswith("round=2v2&bids=1x6&hand1=14")
    page.reload()
    expect(page.locator("#tile-14")).to_be_checked()
    expect(page.locator("#bid-1x6")).to_have_count(0)
    page.go_back()
    page.go_back()
    expect(page.locator("h2").first).to_contain_text("The opener to move")


def test_an_odd_position_is_marked_as_resolved(page):
    page.goto("/explore?round=1v1&bids=1x2+1x3+1x4+1x5+2x2")
    expect(page.locator("main")).to_contain_text("The certificate does not cover it")


def test_a_whole_match_by_keyboard(page):
    def press(selector):
        for _ in range(80):
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        return pytest.fail(f"Tab never reaches {selector}")

    page.goto("/play?seed=1")
    expect(page.locator("#own-hand .die")).to_have_count(5)
    page.select_option("#own", "1")
    page.select_option("#other", "2")
    press("#start")
    expect(page.locator("#solver-hand .hidden")).to_have_count(2)
    expect(page.locator("#dudo")).to_be_disabled()
    expect(page.locator("#bid-1x1")).to_have_count(0)
    press("#hint")
    expect(page.locator("table")).to_contain_text("How often")
    press("#bid-3x6")
    expect(page.locator("#outcome")).to_contain_text("The solver wins the match.")
    expect(page.locator("#solver-hand .hidden")).to_have_count(0)
    expect(page.locator("table")).to_contain_text("Given up")
    expect(page.locator("#next")).to_be_focused()


def test_a_match_goes_on_after_a_round_and_a_reload(page):
    page.goto("/play?seed=2")
    page.click("#bid-10x6")
    page.click("#next")
    expect(page.locator("#own-hand .die")).to_have_count(4)
    page.reload()
    expect(page.locator("#own-hand .die")).to_have_count(4)


def test_odds(page):
    page.goto("/odds")
    page.select_option("#players", "5")
    for field, text in ("#hand", "44136"), ("#bid", "eight fours"):
        page.fill(field, text)
        page.press(field, "Enter")
    expect(page.locator("#answer")).to_contain_text("84.8%")
    page.check("#cover")
    expect(page.locator("#cup .hidden")).to_have_count(5)


def test_what_a_user_types_stays_text(page):
    page.goto("/explore?bids=<b id=typed>x</b>")
    expect(page.locator("#error")).to_contain_text("<b id=typed>x</b>")
    expect(page.locator("#typed")).to_have_count(0)


@pytest.mark.parametrize(
    ("path", "ready"), [("/explore?bids=3x6", ".tile"), ("/play", ".bid"), ("/odds", ".shaded")]
)
def test_pages_fit_a_phone(page, path, ready):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(path)
    page.wait_for_selector(ready)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
