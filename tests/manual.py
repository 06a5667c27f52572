"""The snippets of the manual that are no doctests."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def snippets(page, language):
    """The fenced blocks of a page that are in one language."""
    text = (ROOT / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def pages_with(language):
    """The pages that have such blocks."""
    paths = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    pages = (path.relative_to(ROOT).as_posix() for path in paths)
    return [page for page in pages if snippets(page, language)]
