"""Photograph each page of `dudo serve`, wide and narrow, into build/. The README shows one.

Name some of the scenes to take only those.
"""

import shutil
import sys

from project import ROOT, support, use_shipped_policies_only

FOLDER = ROOT / "build" / "screenshots"
SCENES = {  # an address, and then what to click there
    "home": ["/"],
    "explore": ["/explore?round=5v5&bids=3x6&hand1=13446"],
    "ending": ["/explore?round=5v5&bids=3x6&hand1=13446", "#dudo"],
    "play": ["/play?seed=1&opponent=never-calls", "#bid-3x4", "#hint"],
    "grades": ["/play?seed=2&own=1&other=2", "#bid-3x6", "#review-match"],
    "six": ["/play?seed=1&players=6&opener=solver", "#hint"],
    "showdown": ["/play?seed=1&players=6", "#bid-25x6"],
    "seating": ["/table"],
    "table": ["/table", "#bid-5x3", "#bid-6x3", "#bid-6x4", "#bid-7x4"],
    "endings": ["/table", "#bid-5x3", "#next"],
    "train": ["/train?seed=3", ".bid:enabled >> nth=0"],
    "offer": ["/train?rules=bluff"],
    "odds": ["/odds"],
    "pocket": ["/chart"],
    "chart": ["/chart?round=5v5"],
    "review": ["/review", "#grade"],
    "learn": ["/learn"],
}
TYPED = {  # into a box, before the clicks
    "table": ("#hand", "13446"),
    "review": ("#text", "12446 vs 5 dice, I opened: 4x3 5x3 dudo\n1336 vs 24456, me: 2x3 2x2 dudo"),
}
SIZES = {"smallest": (320, 568), "narrow": (390, 720), "wide": (1280, 820)}


def main(names: list[str]) -> None:
    use_shipped_policies_only()
    browser = support("browser")
    with browser.Server() as server, browser.launched() as chromium:
        for name in names:
            page = chromium.new_page(
                base_url=server.address, viewport={"width": 320, "height": 568}
            )
            page.set_default_timeout(browser.PATIENCE)
            browser.visit(page, SCENES[name][0])
            if name in TYPED:
                browser.enter(page, *TYPED[name])
            browser.press(page, *SCENES[name][1:])
            page.mouse.move(0, 0)
            for size, (width, height) in SIZES.items():
                page.set_viewport_size({"width": width, "height": height})
                page.evaluate("scrollTo(0, 0)")
                page.screenshot(path=FOLDER / f"{name}-{size}.png", full_page=True)
            page.close()
    if "explore" in names:
        shutil.copy(FOLDER / "explore-wide.png", ROOT / "docs" / "explore.png")


if __name__ == "__main__":
    main(sys.argv[1:] or list(SCENES))
