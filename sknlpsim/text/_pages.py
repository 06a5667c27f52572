"""The main text of a web page, without its menus, adverts and footers."""

import re
from typing import Any, NamedTuple

from sknlpsim._core.messages import warn
from sknlpsim.text._elements import HEADINGS, line_of, remove_unseen, take_comments
from sknlpsim.text._main_text import guessed_text, marked_text
from sknlpsim.text._markup import BLOCK_TAG, TAG, as_written, with_superscripts

# The parser stops reading at a lone surrogate, and refuses control characters.
_UNPARSABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")
_LAYOUT = re.compile(r"<div|<li\b[^<>]*>\s*<a\b", re.IGNORECASE)  # As of a menu.
_OTHER_MARKUP = re.compile("<[A-Za-z!?/]")
_HEADING = re.compile(r"<h([1-6])\b[^<>]*>((?:[^<]|<(?!/?h\d))*+)", re.IGNORECASE)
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
    levels: dict[str, int]  # Of each heading, by its text.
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
        The paragraphs, with a blank line between them; empty if there is no text.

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
    """Read a page, or a fragment that holds only prose and so has nothing to drop."""
    html = with_superscripts(_UNPARSABLE.sub("", html))
    if _LAYOUT.search(html) or _OTHER_MARKUP.search(TAG.sub("", html)):
        return _extracted(html, include_comments, name)
    blocks = re.split(r"\n\s*\n", BLOCK_TAG.sub("\n\n", html))
    text = "\n\n".join(filter(None, map(_one_line, blocks)))
    levels = {_one_line(title): int(n) for n, title in _HEADING.findall(html)}
    return Page(text, levels, None if text else _NO_TEXT)


def _one_line(markup: str) -> str:
    return " ".join(as_written(markup).split())


def _extracted(html: str, include_comments: bool, name: str) -> Page:
    tree = _parsed(html, name)
    if tree is None:
        return Page("", {}, _NO_TEXT)
    remove_unseen(tree)
    levels = {line_of(h): int(h.tag[1]) for h in tree.iter(*HEADINGS)}
    has_text, comments = bool(line_of(tree)), take_comments(tree)
    paragraphs = marked_text(tree) or guessed_text(tree, len(html))
    n_own = sum(len(paragraph) for paragraph in paragraphs if paragraph not in levels)
    if include_comments or n_own < min(_MIN_OWN_CHARACTERS, sum(map(len, comments))):
        paragraphs += comments
    problem = None if paragraphs else _NO_MAIN_TEXT if has_text else _NO_TEXT
    return Page("\n\n".join(paragraphs), levels, problem)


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
