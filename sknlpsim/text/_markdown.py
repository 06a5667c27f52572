"""The blocks of a Markdown document, with their offsets."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from html import unescape
from typing import Any

import numpy as np
import pyromark

from sknlpsim.text._blocks import (
    BOLD_LEVEL,
    CONTENTS_TITLE,
    Block,
    bold_heading,
    heading_words,
)
from sknlpsim.text._markup import ANY_TAG, TAG, strip_markup

_FRONT_MATTER = re.compile(
    r"\ufeff?(---|\+\+\+)[ \t]*\r?\n(?:(?:#.*)?\r?\n){0,50}+\w[\w -]*[:=]"
    r"(?s:.){0,20000}?\n(?:\1|\.\.\.)[ \t]*(?=[\r\n]|$)"
)
_HEADING_OR_FENCE = r"[ ]{0,3}(?:#{1,6}[ \t]+\S|```|~~~)"
_SIGNS = re.compile(
    rf"\n(?:{_HEADING_OR_FENCE}|(?:==+|--+|\+\+\+|\*\*[^*\n]+\*\*)[ \t]*[\r\n]|<!--"
    r"|[ |:-]{0,500}?-[ :]*\|[ :]*-)"
)
_SURE_SIGNS = re.compile(rf"\n\r?\n{_HEADING_OR_FENCE}")
_LIST = re.compile(r"\n[ ]*(?:[-*+]|\d+\.) .*\n+[ ]*(?:[-*+]|\d+\.) ")
# A long plain text holds a list or a line of dashes somewhere.
_SHORT_CHARACTERS = 50_000
_WHOLE_PAGE = re.compile(r"<(?:!doctype|html|body|pre)\b", re.IGNORECASE)

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_GFM
)
_INLINE = {
    *("Emphasis", "Strong", "Strikethrough", "Link", "Image"),
    *("SoftBreak", "HardBreak", None),  # Text and code have no tag.
}
_KINDS = {"Item": "item", "Table": "table", "Rule": "rule"}
_KINDS |= {"TableHead": "row", "TableRow": "row"}
_LEVELS = {f"H{level}": level for level in range(1, 7)}
_UNSHOWN = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)")
_HTML_HEADING = re.compile(r"(?is)\s*<h([1-6])\b[^<>]*>(.*)</h\1>\s*")
_HTML_CODE = re.compile(r"(?is)\s*<pre\b")
_PHRASE_TAG = re.compile(r"(?i)</?(?:abbr|cite|code|ins|kbd|mark|q|samp|tt|var)\b")
_STRUCK_TAG = re.compile(r"(?i)<(/?)(?:del|s|strike)>")
# Items that are only links into the document itself, or the mark that stands for them.
_CONTENTS = re.compile(
    r"(?i)(?:\s*+(?:[-*+]|\d++[.)])[ \t\d.]++\[.*\]\(#[^()\n]*\)){2,}+\s*+"
    r"|\[\[?_?toc_?\]\]?"
)
# One word that clings to a link, such as "[a](b)<!-- ignore -->", is meant for a tool.
_DIRECTIVE = re.compile(r"(?<=[\])])<!--\s*[a-z-]+\s*-->")
_MARKS = re.compile(r"[.,;:!?]+(?!\S)")

Place = dict[str, int]  # Where an event starts and ends, in bytes.
Event = tuple[Any, Place]
Offset = Callable[[int], int]


def looks_like_markdown(text: str) -> bool:
    """Whether a text has headings, fences or tables, or is short and has a list."""
    text = "\n\n" + text.removeprefix("\ufeff")
    if len(text) < _SHORT_CHARACTERS:
        return bool(_SIGNS.search(text) or _LIST.search(text))
    is_frequent = len(_SIGNS.findall(text)) > len(text) / _SHORT_CHARACTERS
    return is_frequent or bool(_SURE_SIGNS.search(text))


def is_markdown_with_tags(text: str) -> bool:
    """Whether a text that opens with a tag goes on as Markdown, as READMEs do."""
    return bool(_SURE_SIGNS.search(text)) and not _WHOLE_PAGE.search(text)


def markdown_blocks(text: str, *, inline: bool = False) -> list[Block]:
    """List the blocks in the order in which they open; `inline` adds their insides."""
    # CommonMark would read the last lines of front matter as a heading.
    front = _FRONT_MATTER.match(text)
    body = front.end() if front else int(text.startswith("\ufeff"))
    blocks = [Block("unread", 0, body)] if front else []
    events, offset = _parse("\n" * body + text[body:])
    nested_to = quoted_to = unread_to = 0
    for tag, place, run in _structure(events):
        start, end = offset(place["start"]), offset(place["end"])
        if start < unread_to:
            continue
        is_free = start >= nested_to
        may_list = tag == "List" or (tag == "Paragraph" and text[start] == "[")
        if may_list and is_free and _CONTENTS.fullmatch(text, start, end):
            if blocks and CONTENTS_TITLE.fullmatch(blocks[-1].words):
                start = blocks.pop().start
            blocks.append(Block("unread", start, unread_to := end))
        elif tag == "Paragraph":
            title = _bold_title(run) if is_free and text[start] in "*_" else ""
            kind, level = ("heading", BOLD_LEVEL) if title else ("paragraph", 0)
            blocks.append(Block(kind, start, end, level, title))
            if text.find("<!--", start, end) >= 0:
                blocks += _comments(text, run, offset, end)
        elif tag == "CodeBlock":
            code = "".join([event["Text"] for event, _ in run])
            blocks.append(Block("code", start, end, 0, code.strip("\n")))
        elif tag == "HtmlBlock":
            blocks += _html_blocks(text, start, end, inline)
        elif tag in _LEVELS:
            level, title = _LEVELS[tag] * (start >= quoted_to), _words(run)
            blocks.append(Block("heading", start, end, level, heading_words(title)))
            blocks += _comments(text, run, offset, end)
        else:
            if tag in _KINDS:
                blocks.append(Block(_KINDS[tag], start, end))
            if tag in ("BlockQuote", "Item", "FootnoteDefinition"):
                nested_to = max(nested_to, end)
                quoted_to = max(quoted_to, end) if tag == "BlockQuote" else quoted_to
        if inline and run and tag in ("Paragraph", "TableCell"):
            blocks += _insides(text, run, offset)
    return blocks


def _parse(text: str) -> tuple[Iterator[Any], Offset]:
    """Give the events, and the way from their bytes to characters."""
    if "\r" in text:
        text = re.sub(r"\r(?!\n)", "\n", text)
    if text.isascii():
        return _PARSER.events_with_range(text), int
    data = text.encode(errors="replace")
    opens_character = np.frombuffer(data + b" ", np.uint8) & 0xC0 != 0x80
    offsets = np.cumsum(opens_character, dtype=np.int32) - 1
    return _PARSER.events_with_range(data.decode()), offsets.item


def _structure(events: Iterator[Event]) -> Iterator[tuple[str, Place, list[Event]]]:
    """Yield each block's tag and place, and the events of the text that it holds."""
    loose: list[Event] = []  # The items of a tight list have no paragraphs.
    read = partial(next, events)
    for event, place in events:
        tag = event if type(event) is str else event.get("Start") or event.get("End")
        if type(tag) is dict:
            [(tag, detail)] = tag.items()
        if tag in _INLINE:
            loose.append((event, place))
            continue
        if loose:
            span = {"start": loose[0][1]["start"], "end": loose[-1][1]["end"]}
            yield "Paragraph", span, loose
            loose = []
        if tag in ("Paragraph", "CodeBlock", "HtmlBlock", "TableCell"):
            yield tag, place, [*iter(read, ({"End": tag}, place))]
        elif tag == "Heading":
            level = detail["level"]
            yield level, place, [*iter(read, ({"End": {tag: level}}, place))]
        elif "End" not in event:
            yield tag, place, []


def _shown(run: list[Event]) -> Iterator[tuple[str, str, Place]]:
    """Yield the kind, content and place of all but images and what is struck out."""
    hidden_to, is_struck = 0, False
    for event, place in run:
        [(kind, value)] = event.items() if isinstance(event, dict) else [(event, " ")]
        if place["start"] < hidden_to:
            continue
        if kind == "Start" and ("Image" in value or value == "Strikethrough"):
            hidden_to = place["end"]
        elif kind == "InlineHtml" and (tag := _STRUCK_TAG.match(value)):
            is_struck = not tag[1]
        elif kind == "InlineHtml" and (value[1] == "!" or _PHRASE_TAG.match(value)):
            continue
        elif kind in ("Text", "Code", "InlineHtml", "SoftBreak", "HardBreak"):
            yield from [(kind, value, place)] * (not is_struck)


def _words(run: list[Event]) -> str:
    return "".join(
        words
        for kind, words, _ in _shown(run)
        if not (kind == "InlineHtml" and TAG.match(words))
    )


def _bold_title(run: list[Event]) -> str:
    if run[0][0] != {"Start": "Strong"}:
        return ""
    after = (event for event, place in run if place["start"] >= run[0][1]["end"])
    return bold_heading(_words(run)) if all(e == {"Text": ":"} for e in after) else ""


def _comments(text: str, run: list[Event], offset: Offset, end: int) -> Iterator[Block]:
    """Find a paragraph's comments, but for those that only mark a link in it."""
    for event, place in run:
        if "InlineHtml" in event and event["InlineHtml"].startswith("<!--"):
            first, last = offset(place["start"]), offset(place["end"])
            if last + 1 >= end or not _DIRECTIVE.match(text, first):
                marks = _MARKS.match(text, last, end)  # No passage should open so.
                yield Block("unread", first, marks.end() if marks else last)


def _insides(text: str, run: list[Event], offset: Offset) -> Iterator[Block]:
    """Yield the code in a paragraph, and all that lies between its words."""
    at, last = offset(run[0][1]["start"]), run[-1][1]["end"]
    for kind, words, place in [*_shown(run), ("", "", {"start": last, "end": last})]:
        start, end = offset(place["start"]), offset(place["end"])
        if at < start:
            is_blank = text[at] in " \t>!" or text.startswith(("<!", "[ ]", "[x]"), at)
            yield Block("blank" if is_blank else "markup", at, start)
        if kind == "Code":
            fence = text[start : end - len(text[start:end].lstrip("`"))]
            space = " " * ("`" in (words[:1], words[-1:]))
            yield Block("span", start, end, words=space.join([fence, words, fence]))
        elif kind == "HardBreak" and text[start] == "\\":
            yield Block("blank", start, start + 1)
        at = max(at, end)


def _html_blocks(text: str, start: int, end: int, inline: bool) -> Iterator[Block]:
    """Read the HTML that stands between paragraphs."""
    if _HTML_CODE.match(text, start, end):
        code = unescape(ANY_TAG.sub("", text[start:end])).strip("\r\n")
        yield Block("code", start, end, words=code)
        return
    if heading := _HTML_HEADING.fullmatch(text, start, end):
        title = heading_words(strip_markup(heading[2]))
        yield Block("heading", start, end, int(heading[1]), title)
        return
    unread = [found.span() for found in _UNSHOWN.finditer(text, start, end)]
    for first, last in [*unread, (end, end)]:
        if text[start:first].strip():
            yield Block("html", start, first)
            for tag in ANY_TAG.finditer(text, start, first) if inline else ():
                if not TAG.match(tag[0]):
                    yield Block("blank", *tag.span())
        if first < (start := last):
            yield Block("unread", first, last)
