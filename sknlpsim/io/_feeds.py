"""Read the items of RSS and Atom feeds as rows. Nothing is fetched."""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from io import BytesIO
from typing import Any
from xml.parsers import expat

from babel import Locale

from sknlpsim._core.messages import option, warn
from sknlpsim.io._columns import Row
from sknlpsim.text._codes import UNDETERMINED, code_or_name
from sknlpsim.text._fields import column_key
from sknlpsim.text._markup import TAG, as_headline, as_written
from sknlpsim.text._pages import html_to_text

# All that comes before a feed's root element.
_PROLOG = re.compile(
    r"(?:[\s\ufeff]|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^[>]*+(?:\[.*?\]\s*+)?>)*+"
    r"(?=<(?:rss|(?:atom:)?feed)[\s/>]|<rdf:RDF\s(?=.*?<(?:\w+:)?channel\b))",
    re.DOTALL,
)
# Only a short text without references, so that a feed cannot grow by much.
_OWN_ENTITY = re.compile(r"""<!ENTITY\s+(\w+)\s+(["'])((?:[^&<"']{0,80}|&#\w+;))\2""")
_VERBATIM_OR_REFERENCE = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
    r"|&(?!(?:amp|lt|gt|quot|apos);)(#?\w{1,32};)?",
    re.DOTALL,
)
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Under this name, feedparser would take a picture's caption for the full content.
_CAPTION = re.compile(r"<(/?)media:description\b[^<>]*?(/?)>")
_CODE_OR_TABLE = re.compile(r"<(?:pre|th)[\s>]", re.IGNORECASE)
PAGE_START = "<!DOCTYPE html><main>"  # All of an item is the article.
_NO_LANGUAGE = UNDETERMINED, "mul", "zxx"


def looks_like_feed(text: str) -> bool:
    """Whether a text's root element is that of RSS or Atom."""
    return _PROLOG.match(text) is not None


def feed_rows(text: str, name: str) -> Iterator[Row]:
    """Give a row for each item."""
    import feedparser

    if not text.strip():
        warn(f"{name} is empty.")
        return
    # A stream, since it would take a string or bytes for an address or a path. It
    # need not sanitize, which drops words: only the main text is ever shown.
    stream = BytesIO(_CAPTION.sub(r"<\1caption\2>", _well_formed(text, name)).encode())
    parsed = feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False)
    for number, item in enumerate(parsed.entries, start=1):
        cells = _cells(item, parsed.feed)
        yield f"{name}:{number}", {column_key(k): cell for k, cell in cells.items()}


def _well_formed(text: str, name: str) -> str:
    """Mend what is merely sloppy, and refuse the rest: feedparser would read a part."""
    if not (prolog := _PROLOG.match(text)):
        raise ValueError(
            f"{name} is no RSS or Atom feed; it opens with {text.lstrip()[:40]!r}. "
            f"Fetch it again, or name its format, such as {option('format', 'text')}."
        )
    own = {f"{key};": value for key, _, value in _OWN_ENTITY.findall(prolog[0])}

    def spelled_out(found: re.Match[str]) -> str:
        if found[0][0] == "<":
            return found[0]
        meant = own.get(found[1]) or html5.get(found[1]) or found[0]
        meant = html.unescape(meant) if meant.startswith("&#") else meant
        return "".join(f"&#{ord(letter)};" for letter in _NOT_XML.sub(" ", meant))

    # Without the prolog, no parser sees a doctype, so none loads or expands an entity.
    body = _NOT_XML.sub(" ", text[prolog.end() :])
    body = _VERBATIM_OR_REFERENCE.sub(spelled_out, body)
    try:
        expat.ParserCreate().Parse(body, True)
    except expat.ExpatError as error:
        line = prolog[0].count("\n") + error.lineno
        raise ValueError(
            f"{name}, line {line}: the feed is broken or cut off "
            f"({expat.ErrorString(error.code)}). Fetch it again, or leave it out."
        ) from None
    return body


def _cells(item: Any, feed: Any) -> dict[str, Any]:
    bodies = [*item.get("content", ()), item.get("summary_detail", {})]
    texts = ((text, body) for body in bodies if (text := _text_of(body)))
    text, body = next(texts, (as_written(item.get("caption", "")), {}))
    parts: list[Any] = [item, body, item.get("title_detail", {}), feed]
    stated = (part.get("language") for part in parts)
    url = item.get("link", "")
    outlet = item.get("source", {}).get("title") or feed.get("title", "")
    return {
        "id": item.get("id"),
        "title": as_headline(item.get("title", "")) or None,
        "text": text,
        "date": item.get("published") or dict(item.items()).get("updated"),
        "lang": _known_language(next(filter(None, stated), None)),
        # feedparser takes a guid for the link, even one such as "4711".
        "url": "" if item.get("guidislink") and "://" not in url else url,
        "outlet": as_headline(outlet),
    }


def _text_of(body: Any) -> str:
    value, kind = body.get("value", ""), body.get("type", "")
    if "html" not in kind:
        return value if kind.startswith("text/") else ""
    if "</" not in value and "/>" not in value and not TAG.search(value):
        return as_written(value).strip()
    text = html_to_text(page := f"{PAGE_START}{value}</main>")
    # In plain text, code and rows would pass for sentences.
    return page if text and _CODE_OR_TABLE.search(value) else text


def _known_language(tag: str | None) -> str | None:
    code = code_or_name(tag)
    return code if code in Locale("en").languages and code not in _NO_LANGUAGE else None
