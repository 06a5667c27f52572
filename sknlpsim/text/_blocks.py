"""The blocks of a document, which are the same for Markdown and for a web page."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sknlpsim._core.arrays import Span

BOLD_LEVEL = 7  # A paragraph in bold lies under any true heading.
CONTENTS_TITLE = re.compile(
    r"\W*(?:(?:table of )?contents|toc|on this page|inhalt(?:sverzeichnis)?|sommaire"
    r"|table des matières|[ií]ndice|содержание|目录|目次)\W*",
    re.IGNORECASE,
)
_MAX_BOLD_CHARACTERS = 80
# An id for links to a heading, or the sign of such a link.
_ANCHOR = re.compile(r"^[¶🔗] ?|(?:\{:? ?[#.][^{}]*\}|[¶🔗\u200b]| [#§])$")
_PAGE_NUMBER = re.compile(
    r"(?:[…\t]|   |(?:[.·_-] ?){3}) *(?:p\. ?)?(?:(?:\d\d?-)?\d{1,4}|[ivx]{1,6})\Z"
)
_MAY_END_ENTRY = re.compile(r"\n(?<=[\divx \t\r]\n)")  # Far quicker to search for.
_LONG_LEADER = re.compile(r"(?:[.·_-] ?){5}|……")
# Between two entries may stand the first half of one, or the name of a part.
_INSIDE_CONTENTS = re.compile(r"\s*+(?:[^\n.!?:。]{1,80}+\n)?")
_AROUND_TITLE = " \t\r.…·#*_-0123456789"
_MAX_ENTRY_CHARACTERS = 160


class Block(NamedTuple):
    """A stretch of the main text; an item or a table holds the blocks that follow it.

    Its kind is paragraph, heading, item, table, row, code, html or rule. What is no
    part of the text, such as front matter or a comment, is "unread". Inside a block, a
    "span" is code, and "markup" and "blank" are not shown.
    """

    kind: str
    start: int
    end: int
    level: int = 0  # Of a heading; 0 inside a quotation.
    words: str = ""  # Of a heading or of code, without their markup.


def heading_words(title: str) -> str:
    """Give a heading on one line, without its anchor."""
    return _ANCHOR.sub("", " ".join(title.split())).strip()


def bold_heading(words: str) -> str:
    """Give the heading that a paragraph in bold is; a warning or the like is none."""
    title = heading_words(words).rstrip(":： ")
    is_short = len(title) <= _MAX_BOLD_CHARACTERS and any(map(str.isalpha, title))
    return title if is_short and title[-1] not in ".!,;。！" else ""


def typed_contents(text: str) -> Iterator[tuple[Span, bool]]:
    """Find runs of lines such as "Hens ..... 3", and whether each is surely contents.

    A list of prices looks the same, but its entries do not return as titles.
    """
    runs: list[list[Span]] = []
    for line_end in _MAY_END_ENTRY.finditer(text + "\n"):
        start = text.rfind("\n", 0, end := line_end.start()) + 1
        if _entry(text[start:end]):
            if not (runs and _INSIDE_CONTENTS.fullmatch(text, runs[-1][-1][1], start)):
                runs.append([])
            runs[-1].append((start, end))
    lines = {*map(_title, text.split("\n"))} - {""} if runs else set()
    for run in runs:
        start, end = run[0][0], run[-1][1]
        entries = [_entry(text[a:b]) for a, b in run]
        n_titles = sum(entry.strip(_AROUND_TITLE).lower() in lines for entry in entries)
        near = max(start - _MAX_ENTRY_CHARACTERS, 0)
        above = text.rfind("\n", 0, near + len(text[near:start].rstrip())) + 1
        if is_named := above >= near and CONTENTS_TITLE.fullmatch(text, above, start):
            start = above
        is_sure = bool(is_named) or 2 * n_titles > len(run) > 1
        if is_sure or any(_LONG_LEADER.search(text, *line) for line in run):
            yield (start, end), is_sure


def _entry(line: str) -> str:
    """Give what stands before a line's leader and page number, if it has them."""
    line = line.rstrip() if len(line) <= _MAX_ENTRY_CHARACTERS else ""
    number = _PAGE_NUMBER.search(line, len(line) - 16)
    return line[: number.start()].strip() if number else ""


def _title(line: str) -> str:
    return "" if _entry(line) else line.strip(_AROUND_TITLE).lower()
