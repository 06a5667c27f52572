"""Remove the markup that is left in text taken from feeds and pages."""

import html
import re

from sknlpsim._core.arrays import Span

# Each part stops at the next opening mark or within a bound, so the search is linear.
_HIDDEN = re.compile(
    r"<(script|style)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->|<!\[CDATA\[|\]\]>", re.IGNORECASE
)
_BLOCK_TAG = re.compile(r"</?(?:p|br|div|li|tr|h[1-6])\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"""</?[a-z][\w:-]*(?:\s+[\w:-]+\s*=[^<>]*)?\s*/?>""", re.IGNORECASE)
# In prose, only the elements that people use: "List<String>" is no markup.
TAG = re.compile(
    r"<(?i:/?(?:br|p|div|span|a|b|i|u|em|strong|[uo]l|li|h[1-6]|img|font|small|su[bp]|hr"
    r"|blockquote|t[rd])(?:\s+[\w-]+=[^<>]*)?\s*/?>)"
)
_EDGES = re.compile(rf"(?:\s|&nbsp;|{TAG.pattern})*+")
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,30};)")
_IMAGE_OR_SHORTCODE = re.compile(r"!\[[^][]*\]\([^()]*\)|\[\w+ \w+=[^][]*\]|\[/\w+\]")
_LINK = re.compile(r"\[([^][]*)\]\((?:https?:|/)[^()]*\)")
_ADDRESS = re.compile(r"(?:https?://|\bwww\.)[^\s<>]+")


def strip_markup(text: str) -> str:
    """Drop tags, images and web addresses, and spell out character references."""
    text = _unescape(text)
    if "<" in text:
        text = _TAG.sub("", _BLOCK_TAG.sub("\n", _HIDDEN.sub(" ", text)))
    if "[" in text:
        text = _LINK.sub(r"\1", _IMAGE_OR_SHORTCODE.sub(" ", text))
    return _ADDRESS.sub(" ", text) if "://" in text or "www." in text else text


def as_written(text: str) -> str:
    """Read scraped prose as its writer meant it, without tags or references."""
    if "<" in text:
        text = TAG.sub(lambda tag: " " if _BLOCK_TAG.match(tag[0]) else "", text)
    return _unescape(text)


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
