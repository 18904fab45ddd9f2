import io
import re
import shlex
from pathlib import Path

import pytest

import dudo
from dudo._cli import commands

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("results/*.md"))]
ONLY_PARSED = "dudo serve", "--device gpu"  # one never ends, and the other needs a card


def examples(language, start=""):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, code in enumerate(
            re.findall(rf"```{language}\n({start}.*?)```", page.read_text("utf-8"), re.S)
        )
    ]


def parse(line):
    """Raises if the command or an option does not exist, or if a value has the wrong type."""
    _, name, *arguments = shlex.split(line, comments=True)
    commands.commands[name].make_context(name, arguments)


@pytest.mark.parametrize("code", examples("python"))
def test_the_examples_run(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code, {})


@pytest.mark.parametrize("lines", examples("sh", start="dudo "))
def test_the_commands_run(lines, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in lines.splitlines():
        if any(words in line for words in ONLY_PARSED):
            parse(line)
            continue
        monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
        status, _, errors = run(*shlex.split(line, comments=True)[1:])
        assert status == 0, f"{line}: {errors}"


def test_the_commands_and_options_in_the_text_exist():
    known = {name: {"--help"} for name in commands.commands}
    for name, command in commands.commands.items():
        known[name].update(word for parameter in command.params for word in parameter.opts)
    for page in PAGES:
        text = page.read_text("utf-8")
        for name, rest in re.findall(r"`dudo ([a-z][\w-]*)([^`]*)`", text):
            assert set(re.findall(r"--[\w-]+", rest)) <= known[name], page.name
        if page.name not in ("development.md", "performance.md"):  # which give scripts' options
            assert set(re.findall(r"`(--[\w-]+)", text)) <= set().union(*known.values()), page.name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [h.lower().replace(",", "").replace(" ", "-") for h in headings]


def test_the_source_and_the_manual_name_only_each_others_files():
    sources = [
        path for top in ("games", "solver", "scripts") for path in ROOT.glob(f"{top}/**/*.py")
    ]
    for path in [*PAGES, *sources]:
        text = path.read_text("utf-8")
        named = re.findall(r"\b(?:docs|games|solver|scripts)/[\w/-]+\.(?:md|py)\b", text)
        assert [name for name in named if not (ROOT / name).exists()] == [], path


def test_the_readme_leads_to_every_page():
    text = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in text] == []


def test_every_public_name_is_documented():
    text = (ROOT / "docs" / "library.md").read_text("utf-8")
    assert [name for name in dudo.__all__ if f"dudo.{name}" not in text] == []


def test_the_readmes_bounds_are_those_that_ship():
    start, text = dudo.match()["5v5"], (ROOT / "README.md").read_text("utf-8")
    claims = re.findall(r"between (\d\d\.\d+)% and (\d\d\.\d+)%", " ".join(text.split()))
    for (low, high), (lower, upper) in zip(claims, (start.round, start.match), strict=True):
        assert 0 <= lower - float(low) / 100 < 1e-4
        assert 0 <= float(high) / 100 - upper < 1e-4
