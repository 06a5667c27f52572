"""The main text of a web page, without its menus, adverts and footers."""

import re
import warnings
from typing import Any, NamedTuple

from sknlpsim._core.checks import warn
from sknlpsim.text._documents import Document

# Markup opens with a doctype or a known element, unlike "<3"; not just a comment.
_OPENING_TAG = re.compile(
    r"(?:[\s\ufeff]|<!--(?s:.)*?-->)*+"
    r"<(?:!doctype\s|\?xml\s|(?:html|head|body|meta|link|title|script"
    r"|style|main|article|section|header|nav|div|span|p|h[1-6]|[uod]l|li|table"
    r"|blockquote|figure|center|font|pre|a|b|i|em|strong|img|br)(?:\s[^<>]*)?/?>)",
    re.IGNORECASE,
)
# The parser stops reading at a lone surrogate, and refuses control characters.
_UNPARSABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")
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


def is_html(text: str) -> bool:
    """Whether a text opens with a tag, which plain text does not."""
    return _OPENING_TAG.match(text) is not None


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


def is_page(document: Document) -> bool:
    """Whether a document is HTML, by its file or else by its opening."""
    return document._format == "html" if document._format else is_html(document.text)


def plain_text(document: Document, where: str) -> str:
    """Take a page's main text, or any other text as it is; `where` names it."""
    return named_page(document.text, where).text if is_page(document) else document.text


def named_page(html: str, where: str) -> Page:
    """Read a page, and warn by its name of any loss."""
    page = read_page(html, False)
    if page.problem:
        warn(page.problem.format(where))
    return page


def read_page(html: str, include_comments: bool) -> Page:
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
    tree = etree.fromstring(_UNPARSABLE.sub("", html).encode() or b" ", parser)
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
