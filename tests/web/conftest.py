"""One server and one browser for the whole run. Each test starts with nothing stored."""

import os

import pytest
from playwright.sync_api import expect

from support.browser import CHROMIUM, PATIENCE, Server, launched

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def server():
    if not CHROMIUM and not os.environ.get("DUDO_NEED_BROWSER"):
        pytest.skip("Chromium is not installed")
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def tab(server):
    with launched() as browser:
        context = browser.new_context(base_url=server.address)
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


@pytest.fixture
def page(server, tab):
    """A new tab would cost more than most tests do, so the one tab is cleaned after each."""
    page, faults = tab, []

    def on_request(request):
        if not request.url.removeprefix("blob:").startswith(server.address):
            faults.append(request)

    listeners = {"pageerror": lambda error: faults.append(error), "request": on_request}
    for event, listener in listeners.items():
        page.on(event, listener)
    page.set_viewport_size({"width": 880, "height": 640})
    yield page
    page.unroute_all(behavior="ignoreErrors")
    page.emulate_media(media="screen")
    page.evaluate("() => { localStorage.clear(); Storage.prototype.setItem = () => {}; }")
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert faults == []
