"""Photograph each page of `dudo serve`, wide and narrow, into build/. The README shows one."""

import shutil

from playwright.sync_api import Page

from project import ROOT, support, use_shipped_policies_only

FOLDER = ROOT / "build" / "screenshots"
PAGES = {
    "explore": "/explore?round=5v5&bids=3x6&hand1=13446",
    "play": "/play?seed=1",
    "odds": "/odds",
}
SIZES = {"wide": {"width": 1240, "height": 820}, "narrow": {"width": 375, "height": 740}}


def shoot(page: Page, name: str) -> None:
    page.wait_for_selector("main .card")
    page.wait_for_selector("#status:empty", state="attached")
    page.screenshot(path=FOLDER / f"{name}.png", full_page=True)


def main() -> None:
    use_shipped_policies_only()
    browser = support("browser")
    with browser.serving() as address, browser.chromium() as chromium:
        for size, viewport in SIZES.items():
            page = chromium.new_page(viewport=viewport)
            for name, path in PAGES.items():
                page.goto(address + path)
                shoot(page, f"{name}-{size}")
                if name == "play":
                    page.click("#bid-3x4")
                    page.click("#dudo:enabled")
                    page.wait_for_selector("#next")
                    shoot(page, f"review-{size}")
    shutil.copy(FOLDER / "explore-wide.png", ROOT / "docs" / "explore.png")


if __name__ == "__main__":
    main()
