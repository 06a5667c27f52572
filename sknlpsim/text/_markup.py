"""Remove the markup that is left in text taken from feeds and pages."""

import html
import re

# Each part stops at the next opening mark or within a bound, so the search is linear.
_HIDDEN = re.compile(
    r"<(script|style)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->|<!\[CDATA\[|\]\]>", re.IGNORECASE
)
_BLOCK_TAG = re.compile(r"</?(?:p|br|div|li|tr|h[1-6])\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"""</?[a-z][\w:-]*(?:\s+[\w:-]+\s*=[^<>]*)?\s*/?>""", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,30};)")
_IMAGE_OR_SHORTCODE = re.compile(r"!\[[^][]*\]\([^()]*\)|\[\w+ \w+=[^][]*\]|\[/\w+\]")
_LINK = re.compile(r"\[([^][]*)\]\((?:https?:|/)[^()]*\)")
_ADDRESS = re.compile(r"(?:https?://|\bwww\.)[^\s<>]+")


def strip_markup(text: str) -> str:
    """Drop tags, images and web addresses, and spell out character references."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    if "<" in text:
        text = _TAG.sub("", _BLOCK_TAG.sub("\n", _HIDDEN.sub(" ", text)))
    if "[" in text:
        text = _LINK.sub(r"\1", _IMAGE_OR_SHORTCODE.sub(" ", text))
    return _ADDRESS.sub(" ", text) if "://" in text or "www." in text else text
