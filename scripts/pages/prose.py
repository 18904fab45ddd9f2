"""Writing Markdown for the generated pages."""

import re
from pathlib import Path
from textwrap import fill

from dudo._rulecheck.findings import Exhibit
from project import markdown


def paragraphs(*parts: str | Exhibit | None) -> str:
    """Prose is wrapped like the rest of the docs. A table follows its caption."""
    blocks = []
    for part in filter(None, parts):
        if isinstance(part, Exhibit):
            blocks += [paragraphs(part.caption), markdown(part.headers, part.rows)]
        else:
            blocks.append(fill(part, 100, break_long_words=False, break_on_hyphens=False))
    return "\n\n".join(blocks)


def replace_table(page: Path, table: str) -> None:
    """Put this table in the place of the page's table with the same column headings."""
    headings = re.escape(table.partition("\n")[0])
    old = page.read_text("utf-8")
    text, found = re.subn(rf"^{headings}(\n\|.*)+", lambda _: table, old, flags=re.M)
    if found != 1:
        raise LookupError(f"{page.name} has {found} tables with these headings, instead of one")
    page.write_text(text, "utf-8", newline="\n")
