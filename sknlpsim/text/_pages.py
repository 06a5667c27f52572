"""The main text of a web page, without its menus, adverts and footers."""

import re
import warnings
from typing import Any, NamedTuple

from sknlpsim._core.checks import warn
from sknlpsim.text._markup import BLOCK_TAG, TAG, as_written

# The parser stops reading at a lone surrogate, and refuses control characters.
_UNPARSABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")
_LAYOUT = re.compile(r"<div|<li\b[^<>]*>\s*<a\b", re.IGNORECASE)  # As of a menu.
_OTHER_MARKUP = re.compile("<[A-Za-z!?/]")
_HEADING = re.compile(r"<h([1-6])\b[^<>]*>((?:[^<]|<(?!/?h\d))*+)", re.IGNORECASE)
_LIST_MARKER = re.compile(r"^ *- ", re.MULTILINE)
_LISTS = "ul", "ol", "dl"
_HEADINGS = tuple(f"h{level}" for level in range(1, 7))
# trafilatura drops these with their words, also in the middle of a sentence.
_INLINE = (
    "//*[self::p or self::li or self::td]//*[self::time or self::label or self::output]"
)
_BLOCK_CHILDREN = "p|div|ul|ol|dl|table|pre"
_MAX_DEPTH = 100  # trafilatura recurses.

_NO_TEXT = (
    "Found no text in the HTML of {}. If scripts build the page, save it from a "
    "browser."
)
_NO_MAIN_TEXT = "Found no main text in the HTML of {}, only menus, forms or footers."
_CUT_SHORT = "Lost the end of the HTML of {}, which is nested too deep to parse."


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
        Whether readers' comments follow the main text.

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
    page = read_page(html, include_comments)
    if page.problem and page.problem != _NO_TEXT:
        warn(page.problem.format("this page"))
    return page.text


def read_page(html: str, include_comments: bool) -> Page:
    """Read a page, or a fragment that holds only prose and so has nothing to drop."""
    html = _UNPARSABLE.sub("", html)
    if _LAYOUT.search(html) or _OTHER_MARKUP.search(TAG.sub("", html)):
        return _extracted(html, include_comments)
    blocks = re.split(r"\n\s*\n", BLOCK_TAG.sub("\n\n", html))
    text = "\n\n".join(filter(None, map(_one_line, blocks)))
    levels = {_one_line(title): int(n) for n, title in _HEADING.findall(html)}
    return Page(text, levels, None if text else _NO_TEXT)


def _one_line(markup: str) -> str:
    return " ".join(as_written(markup).split())


def _extracted(html: str, include_comments: bool) -> Page:
    """Parse without lxml's limits on size, and let trafilatura choose the main text."""
    with warnings.catch_warnings():
        # Its downloader, which we never use, warns of missing proxy support.
        warnings.filterwarnings("ignore", module="urllib3")
        from lxml import etree
        from lxml.html import HTMLParser
        from trafilatura import extract, settings

    parser = HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    tree = etree.fromstring(html.encode(), parser)
    if tree is None:
        return Page("", {}, _NO_TEXT)
    is_cut = any("depth" in error.message for error in parser.error_log)
    levels = {_line(h): int(h.tag[1]) for h in tree.iter(*_HEADINGS)}
    _simplify(tree)
    visible = "".join(
        tree.xpath("//body//text()[not(parent::script or parent::style)]")
    )
    options = settings.Extractor(comments=include_comments)
    # Below this size it distrusts its result, and falls back on a dump that breaks
    # lines at every tag. A small page is right to give little.
    size = min(len(html) // 100, len(visible) // 4)
    options.min_extracted_size = min(options.min_extracted_size, size)
    text = _LIST_MARKER.sub("", extract(tree, options=options) or "")
    text = "\n\n".join(filter(str.strip, text.split("\n")))
    problem = None if text else _NO_MAIN_TEXT if visible.strip() else _NO_TEXT
    return Page(text, levels, _CUT_SHORT if is_cut else problem)


def _line(element: Any) -> str:
    return " ".join(element.text_content().split())


def _simplify(tree: Any) -> None:
    """Rewrite what trafilatura would lose."""
    from lxml import etree

    for element in tree.xpath(_INLINE):
        element.tag = "span"
    too_deep = tree.xpath("/*" * _MAX_DEPTH)
    for element in too_deep:
        names = {child.tag for child in element.iterdescendants()}
        for block in element.iter("p", "div", "li", *_HEADINGS):
            block.text = f" {block.text or ''}"
        etree.strip_elements(element, "script", "style", with_tail=False)
        etree.strip_tags(element, *names - {"p"})
    # Outside a container that it knows, it recovers paragraphs and little else. So
    # what stands beside a paragraph, and is not mostly links, becomes one.
    for parent in dict.fromkeys(p.getparent() for p in tree.iter("p")):
        for sibling in parent.iterchildren(*_LISTS, *_HEADINGS):
            linked = sum(len(_line(link)) for link in sibling.iter("a"))
            if 2 * linked < len(_line(sibling)) and not sibling.get("id", "").count(
                "comment"
            ):
                _as_paragraphs(sibling)


def _as_paragraphs(block: Any) -> None:
    for element in list(block.iter(*_LISTS, "li", "dt", "dd", *_HEADINGS)):
        inner = element.xpath(_BLOCK_CHILDREN)
        if inner and element.tag not in _LISTS:
            # The item's own words come before its first block.
            lead = element.makeelement("p")
            lead.text, element.text = element.text, None
            lead.extend(element[: element.index(inner[0])])
            element.insert(0, lead)
        element.tag = "div" if inner or element.tag in _LISTS else "p"
