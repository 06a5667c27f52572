"""The main text of a web page, without its menus, adverts and footers."""

import re
from itertools import accumulate
from typing import Any, NamedTuple

from sknlpsim._core.messages import warn
from sknlpsim.text._blocks import BOLD_LEVEL, Block, bold_heading, heading_words
from sknlpsim.text._elements import (
    Part,
    line_of,
    parts_of,
    remove_unseen,
    take_comments,
)
from sknlpsim.text._main_text import guessed_text, marked_text
from sknlpsim.text._markup import BLOCK_TAG, TAG, as_written, with_superscripts
from sknlpsim.text._sealing import CODE_MARK, seal_blocks

# The parser stops reading at a lone surrogate, and refuses control characters.
_UNPARSABLE = re.compile(
    rf"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff{CODE_MARK}\ufeff\ufffe\uffff]"
)
# What may hold a menu or an advert.
_LAYOUT = re.compile(
    r"<(?:html|body|div|main|article|section|aside|nav|header|footer|form|center)\b"
    r"|<li\b[^<>]*>\s*<a\b",
    re.IGNORECASE,
)
_STRUCTURE = re.compile(
    r"<(?:h\d|li|tr)\b|</(?:b|strong)>:?\s*<(?:/p|br)|hidden\b|display\s*:",
    re.IGNORECASE,
)
_MARKUP = re.compile("<[A-Za-z!?/]")
# Old pages leave these open by the thousand, and the parser stops at those closed.
_IGNORED_TAG = re.compile(r"</?font\b[^<>]*>|</(?:html|body)\s*>", re.IGNORECASE)
# With less text than this beside them, readers' comments are what a page is for.
_MIN_OWN_CHARACTERS = 200

_NO_TEXT = (
    "Found no text in the HTML of {}. If scripts build the page, save it from a "
    "browser."
)
_NO_MAIN_TEXT = "Found no main text in the HTML of {}, only menus, forms or footers."


class Page(NamedTuple):
    """What was read of a page."""

    text: str
    blocks: list[Block]
    problem: str | None  # A warning, with a place for the page's name.

    def warning(self, name: str, *, is_file: bool) -> str:
        """Word the problem; a file's name stands first, as in its other messages."""
        problem = self.problem or ""
        if is_file:
            return f"{name}: {problem[0].lower()}{problem[1:].replace(' of {}', '')}"
        return problem.format(name)


def html_to_text(html: str, *, include_comments: bool = False) -> str:
    """Extract the main text of a page or a fragment of HTML, however broken.

    Parameters
    ----------
    html : str
        The markup. It is read as HTML whatever it looks like.
    include_comments : bool, default=False
        Whether readers' comments follow the main text. They do anyway on a page that
        has little else, such as one of reviews.

    Returns
    -------
    text : str
        The blocks, with a blank line between them; empty if there is no text. Code is
        as it was written, and a table has a line for each row.

    Examples
    --------
    >>> from sknlpsim.text import html_to_text
    >>> html_to_text("<p>Fish &amp; <b>chips</b>.<script>track()</script>")
    'Fish & chips.'
    """
    page = read_page(html, include_comments, "this page")
    if page.problem and page.problem != _NO_TEXT:
        warn(page.problem.format("this page"))
    return page.text


def read_page(html: str, include_comments: bool, name: str) -> Page:
    """Read a page, or a fragment that holds only content and so has nothing to drop."""
    html = with_superscripts(_UNPARSABLE.sub("", html))
    is_page = _LAYOUT.search(html)
    if not (is_page or _STRUCTURE.search(html) or _MARKUP.search(TAG.sub("", html))):
        blocks = re.split(r"\n\s*\n", BLOCK_TAG.sub("\n\n", html))
        lines = (" ".join(as_written(block).split()) for block in blocks)
        return _page([Part("paragraph", line) for line in lines if line], _NO_TEXT)
    tree = _parsed(html, name)
    if tree is None:
        return _page([], _NO_TEXT)
    remove_unseen(tree)
    seal_blocks(tree)
    if not is_page:
        return _page(parts_of(tree), _NO_TEXT)
    has_text, comments = bool(line_of(tree)), take_comments(tree)
    parts = marked_text(tree) or guessed_text(tree, len(html))
    n_own = sum(len(part.text) for part in parts if part.kind != "heading")
    n_commented = sum(len(part.text) for part in comments)
    if include_comments or n_own < min(_MIN_OWN_CHARACTERS, n_commented):
        parts += comments
    return _page(parts, _NO_MAIN_TEXT if has_text else _NO_TEXT)


def _page(parts: list[Part], problem_if_empty: str) -> Page:
    """Join the parts, and note where each stands."""
    texts, blocks, start = [], [], 0
    for kind, marked, level, marker in parts:
        pieces = (marker + marked).split(CODE_MARK)
        text = "".join(pieces)
        end = start + len(text)
        words = heading_words(text) if kind == "heading" else text * (kind == "code")
        words = bold_heading(text) if level == BOLD_LEVEL else words
        blocks.append(Block(kind, start, end, level, words))
        if kind == "item":
            blocks.append(Block("paragraph", start + len(marker), end))
        for row in re.finditer(".+", text) if kind == "table" else ():
            blocks.append(Block("row", start + row.start(), start + row.end()))
        edges = [*accumulate(map(len, pieces), initial=start)]
        for code, first, last in zip(
            pieces[1::2], edges[1::2], edges[2::2], strict=False
        ):
            blocks.append(Block("span", first, last, words=code))
        texts.append(text)
        start = end + 2
    return Page("\n\n".join(texts), blocks, None if texts else problem_if_empty)


def _parsed(html: str, name: str) -> Any:
    """Parse without lxml's limits on size."""
    from lxml import etree
    from lxml.html import HTMLParser

    parser = HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    tree = etree.fromstring(_IGNORED_TAG.sub("", html).encode(), parser)
    for error in parser.error_log:
        if "depth" in error.message:
            raise ValueError(
                f"The HTML of {name} is nested over 2,048 deep, the limit, at its line "
                f"{error.line}. Close its tags, or save it from a browser."
            )
    return tree
