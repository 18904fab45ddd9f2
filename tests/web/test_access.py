"""Every page on the smallest phone, and under axe-core's rules for accessibility."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.browser import PHONE, choose, enter, press, visit

SMALLEST = {"width": 320, "height": 568}
SCENES = {
    "hint": ("/play?own=1&other=2&seed=2", "#hint"),
    "home": ("/",),
    "grades": ("/play?own=1&other=2&seed=2", "#bid-3x6", "#review-match"),
    "train": ("/train?round=1v1&seed=1", ".bid:enabled >> nth=0"),
    "explore": ("/explore?round=1v2&bids=1x6&hand1=7",),
    "six": ("/play?players=6&own=1&opponent=honest&seed=1", "#bid-26x6"),
    "table": ("/table", "#bid-6x4", "#next"),
    "odds": ("/odds",),
    "chart": ("/chart?round=5v5",),
    "review": ("/review",),
    "learn": ("/learn",),
}
MISFITS = """() => {
  const misfits = document.documentElement.scrollWidth > innerWidth ? ["the page is too wide"] : [];
  for (const node of document.querySelectorAll("body *:not(i, option, noscript)")) {
    if (!node.checkVisibility()) continue;
    const note = (fault) => misfits.push(`${fault}: ${node.outerHTML.slice(0, 70)}`);
    const hasText = [...node.childNodes].some((child) => child.data?.trim());
    if (hasText && parseFloat(getComputedStyle(node).fontSize) < 12) note("small text");
    if (node.matches("button, select, header a") && node.offsetHeight < 44) note("too low");
    if (node.matches("button, .card, .felt") && node.scrollWidth > node.clientWidth) note("spills");
  }
  return misfits;
}"""


@pytest.mark.parametrize("scene", SCENES)
def test_a_page_fits_a_phone_and_breaks_no_rule_of_accessibility(page, scene):
    page.set_viewport_size(SMALLEST)
    path, *clicks = SCENES[scene]
    visit(page, path)
    press(page, *clicks)
    assert page.evaluate(MISFITS) == []
    page.evaluate("scrollTo(0, 0)")
    found = Axe().run(page)
    assert found.violations_count == 0, found.generate_report()


def test_on_a_phone_the_bidding_and_the_next_bids_stay_on_the_screen(page):
    page.set_viewport_size(SMALLEST)
    visit(page, "/play?opponent=never-calls&seed=1")
    for bid in "1x2", "3x2", "5x2", "7x2":
        press(page, f"#bid-{bid}")
        for each in "#outcome", "#own-hand", ".felt li:last-child", f"#bid-{int(bid[0]) + 1}x6":
            expect(page.locator(each)).to_be_in_viewport(ratio=0.9)
    assert page.evaluate(MISFITS) == []
    press(page, "#start")
    expect(page.locator("#bid-3x4")).to_be_in_viewport(ratio=0.9)
    press(page, "text=Choose house rules")
    expect(page.locator("#rules")).to_be_in_viewport()


def test_at_a_large_table_the_lowest_raises_are_in_view_together(page):
    page.set_viewport_size(SMALLEST)
    visit(page, "/table")
    for bid, raises in {"2x3": "2x4 1x1 3x2", "11x4": "11x5 6x1 12x2", "7x1": "15x2 8x1"}.items():
        press(page, f"#bid-{bid}")
        page.locator(".bids").scroll_into_view_if_needed()
        for each in raises.split():
            expect(page.locator(f"#bid-{each}")).to_be_in_viewport(ratio=0.9)
    expect(page.locator(".bid")).to_have_count(20 * 6)
    press(page, "#next", "[aria-label='Player 2: lost a die']")
    expect(page.locator("#hand")).to_be_in_viewport(ratio=0.9)


def test_on_a_phone_the_advised_opening_and_its_reason_are_in_view(page):
    page.set_viewport_size(PHONE)
    visit(page, "/table")
    choose(page, players=5)
    enter(page, "#hand", "13446")
    advised = page.inner_text("#outcome b").split()[0]
    for each in f"#bid-{advised}", "#outcome .reason":
        expect(page.locator(each)).to_be_in_viewport(ratio=0.9)
