from playwright.sync_api import expect

from support.browser import press, visit

RECORD = "4 vs 1 die, they opened: 1x4 dudo\n<b id=typed>4</b> vs 1 die, me: 1x2 dudo\n"


def upload(page, content):
    page.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": content})


def test_a_pasted_record_shows_what_was_read_and_its_bad_lines_as_text(page):
    visit(page, "/review")
    page.fill("#text", RECORD)
    expect(page.locator("#rounds tbody tr")).to_have_count(1)
    expect(page.locator(".remarks.bad")).to_contain_text("<b id=typed>4</b>")
    expect(page.locator(".remarks.bad")).to_contain_text("Line 2")
    expect(page.locator("#typed")).to_have_count(0)
    press(page, "text=Grade the other lines")
    expect(page.locator(".grades").first).to_contain_text("Round 1, with 4: dudo after 1x4")
    expect(page.locator(".grades .reason").first).not_to_be_empty()
    page.fill("#text", "")
    expect(page.locator(".grades, #grade:enabled")).to_have_count(0)


def test_an_upload_keeps_its_own_rules_and_a_large_one_is_refused(page):
    visit(page, "/review?rules=no-wilds")
    upload(
        page, "\ufeff4 vs 1 die, me: 1x1 dudo\r\nrules: bluff\r\n4 vs 1 die, me: 1x2 dudo".encode()
    )
    expect(page.locator("#rounds tbody tr")).to_have_count(2)
    for rules in "no-wilds", "bluff":
        expect(page.locator("main")).to_contain_text(rules)
    upload(page, b"#" * 1_000_001)
    expect(page.locator(".fault")).to_have_text(
        "a.txt is over the limit of 1 MB, and was not read."
    )
    assert "1x1" in page.input_value("#text")
