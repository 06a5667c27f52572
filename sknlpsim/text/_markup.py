"""The HTML tags that are known here, and the markup that is left in scraped text."""

import html
import re
from collections.abc import Callable
from functools import partial

from sknlpsim._core.arrays import Span

# In prose, only the elements that people use count: "List<String>" is no markup.
_INLINE = "a|b|i|u|em|strong|span|font|small|su[bp]|img"
BLOCKS = "p|div|br|hr|[uo]l|li|h[1-6]|blockquote|t[rd]"
_PAGE_PARTS = (
    "html|head|body|meta|link|title|script|style|main|article|section|header|nav|dl"
    "|table|figure|center|pre|code|del|details"
)

# Each part stops at the next opening mark or within a bound, so the search is linear.
TAG = re.compile(rf"<(?i:/?(?:{_INLINE}|{BLOCKS})(?:\s+[\w-]+=[^<>]*)?\s*/?>)")
BLOCK_TAG = re.compile(rf"</?(?:{BLOCKS})\b[^<>]*>", re.IGNORECASE)
_UNCLOSED_TAG = re.compile(rf"{TAG.pattern}<?\w")  # As in a title that was cut short.
_CLOSING = re.compile(r"/(?<=[<;]/)([\w:-]+)")
ANY_TAG = re.compile(
    r'</?[a-z][\w:-]*(?:\s+[\w:-]+\s*=(?:(?<==)"[^"]{0,500}"|[^<>])*+)?\s*/?>',
    re.IGNORECASE,
)
# After a letter a backtick is an apostrophe, as in "don`t".
CODE_SPAN = re.compile(
    r"`(?<![\w`]`)(`{0,2}+)(?![`\s])(?:[^`\n]|\n(?!\s*\n)){1,200}+`\1"
)
# Markup opens with a doctype or a known element, unlike "<3"; not just a comment.
_OPENING_TAG = re.compile(
    r"(?:[\s\ufeff]|<!--(?s:.)*?-->)*+<(?:!doctype\s|\?xml\s"
    rf"|(?:{_INLINE}|{BLOCKS}|{_PAGE_PARTS})(?:\s[^<>]*)?/?>)",
    re.IGNORECASE,
)
_HIDDEN = re.compile(
    r"<(script|style|del)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->|<!\[CDATA\[|\]\]>",
    re.IGNORECASE,
)
# In prose, a script is more often what a writer has typed than a leftover.
_WITHDRAWN = re.compile(r"<del\b[^<>]*>[^<]*</del>|<!--[^<>]*-->", re.IGNORECASE)
_EDGES = re.compile(rf"(?:\s|&nbsp;|{TAG.pattern})*+")
_RAISED = re.compile(r"<sup\b[^<>]*>\s*([-−+]?\d{1,9}|n)\s*</sup>", re.IGNORECASE)
_SUPERSCRIPTS = str.maketrans("0123456789-−+n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺ⁿ")
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,30};)")
_IMAGE_OR_SHORTCODE = re.compile(r"!\[[^][]*\]\([^()]*\)|\[\w+ \w+=[^][]*\]|\[/\w+\]")
_LINK = re.compile(r"\[([^][]*)\]\((?:https?:|/)[^()]*\)")
_ADDRESS = re.compile(r"(?:https?://|\bwww\.)[^\s<>]+")


def opens_with_tag(text: str) -> bool:
    """Whether a text opens as HTML does, and plain text does not."""
    return _OPENING_TAG.match(text) is not None


def with_superscripts(text: str) -> str:
    """Keep a raised number apart from the one before it, when its tags go."""
    return _RAISED.sub(lambda raised: raised[1].translate(_SUPERSCRIPTS), text)


def strip_markup(text: str) -> str:
    """Drop tags, images and web addresses, and spell out character references."""
    return _outside_code(partial(_stripped, _closed_in(text)), text)


def as_written(text: str) -> str:
    """Read scraped prose as its writer meant it, without tags or references."""
    return _outside_code(_untagged, text)


def _outside_code(change: Callable[[str], str], text: str) -> str:
    if "`" not in text:
        return change(text)
    parts, end = list[str](), 0
    for code in CODE_SPAN.finditer(text):
        parts += change(text[end : code.start()]), code[0]
        end = code.end()
    return "".join([*parts, change(text[end:])])


def _stripped(closed: set[str], text: str) -> str:
    text = _unescape(text)
    if "<" in text:
        text = _without_tags(BLOCK_TAG.sub("\n", text), closed)
    if "[" in text:
        text = _LINK.sub(r"\1", _IMAGE_OR_SHORTCODE.sub(" ", text))
    return _ADDRESS.sub(" ", text) if "://" in text or "www." in text else text


def _untagged(text: str) -> str:
    if "<" in text:
        text = with_superscripts(_WITHDRAWN.sub("", text))
        text = TAG.sub(lambda tag: " " if BLOCK_TAG.match(tag[0]) else "", text)
    return _unescape(text)


def as_headline(title: str) -> str:
    """Put a title on one line without markup."""
    title = _LINK.sub(r"\1", _unescape(title))
    if "<" in title:
        title = _without_tags(title, {"br", *_closed_in(title)})
    return " ".join(title.split())


def _closed_in(text: str) -> set[str]:
    return {name.lower() for name in _CLOSING.findall(text)}


def _without_tags(text: str, closed: set[str]) -> str:
    """A lone tag, as in "Vec<T>", is a word, unless its name is among the `closed`."""

    def cleaned(tag: re.Match[str]) -> str:
        name = tag[0][1:-1].lower()
        is_lone = name not in closed and not re.search("[/=]", name)
        if is_lone and not _UNCLOSED_TAG.match(tag.string, tag.start()):
            return tag[0]
        return " " if BLOCK_TAG.match(tag[0]) else ""

    return ANY_TAG.sub(cleaned, _HIDDEN.sub(" ", with_superscripts(text)))


def without_edge_tags(text: str, start: int, end: int) -> Span:
    """Narrow a span by the tags with which it begins and ends."""
    start = _EDGES.match(text, start, end).end()  # type: ignore[union-attr]
    while text.endswith(">", start, end):
        opening = text.rfind("<", start, end)
        if opening < 0 or not TAG.fullmatch(text, opening, end):
            break
        end = opening
        while text[end - 1].isspace():
            end -= 1
    return start, end


def _unescape(text: str) -> str:
    if "&" not in text:
        return text
    return _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
