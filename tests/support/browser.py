"""A running `dudo serve`, and a headless Chromium to visit it."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
PATIENCE = 120_000  # milliseconds. Only a failing test waits so long
PHONE = {"width": 390, "height": 720}
FLAGS = [  # no traffic of its own, and no emulated GPU
    "--disable-gpu",
    "--in-process-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


class Server:
    """A context in which it runs. It keeps its `address` if it is stopped and started again."""

    def __init__(self):
        self.address, self._process = "http://127.0.0.1:0", None

    def start(self):
        command = [sys.executable, "-m", "dudo", "serve", "--port", self.address.rpartition(":")[2]]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = re.search(r"http://127\.0\.0\.1:\d+", self._process.stdout.readline())[0]
        return self

    def stop(self, *_):
        with self._process:
            self._process.terminate()

    __enter__, __exit__ = start, stop


@contextmanager
def launched():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


def settle(page):
    """Wait until the page is drawn, and has nothing more to ask the server unless the user does."""
    page.wait_for_selector("body:has(main > *):has(#status:empty, #agree)")


def visit(page, path):
    page.goto(path)
    settle(page)


def press(page, *selectors):
    for selector in selectors:
        page.click(selector)
        settle(page)


def enter(page, selector, text):
    page.fill(selector, text)
    page.press(selector, "Enter")
    settle(page)


def choose(page, **values):
    """Pick from the lists that have these ids."""
    for name, value in values.items():
        page.select_option(f"#{name}", str(value))
        settle(page)


def bid(page, bids):
    press(page, *(f"#bid-{each}" for each in bids.split()))


def moves(page):
    return page.locator(".felt li").count()


def downloaded(page):
    with page.expect_download() as download:
        page.click("#record")
    return download.value.path()


def faces(page, selector):
    """The dice shown there, as in "146", with "?" for one that is hidden."""
    script = "dice => dice.map((die) => die.ariaLabel).join('')"
    return page.eval_on_selector_all(f"{selector} .die", script).replace("hidden die", "?")


@contextmanager
def holding(page, pattern):
    """Keep the requests that match from the server until the block ends."""
    held = []

    def hold(route):
        return route.continue_() if held is None else held.append(route)

    page.route(pattern, hold)
    yield
    waiting, held = held, None
    for route in waiting:
        route.continue_()
