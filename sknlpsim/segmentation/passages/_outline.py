"""The places where a document may be cut, priced by its structure."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from sknlpsim._core.arrays import Array, Span
from sknlpsim.segmentation._sentences import Sentences
from sknlpsim.segmentation.passages import _costs as costs
from sknlpsim.text._blocks import Block, typed_contents
from sknlpsim.text._documents import Document, blocks_of
from sknlpsim.text._markup import ANY_TAG
from sknlpsim.text._sentences import sentence_spans

VISIBLE = re.compile(r"\S")
_NEXT_LINE = re.compile(r"[\r\n]\s*+(?=\S)")
# The end of a line that was wrapped to a width: a word goes on, or the line is full.
_WRAP = re.compile(
    r"\n(?:(?<=[^\n]{40}[^\n.!?]\n)(?=[ \t]*[a-zà-ÿа-я])"
    r"|(?<=[^\n\t|]{59}[a-zà-ÿа-я,]\n)(?<![^\n]{100}\n)(?=[ \t]*[^\W\d]))"
)
_CLOSED = re.compile(r"[.!?…。！？:,;][\W\d]{0,12}$")
_LINE = re.compile(r"[^\r\n]+")
_MAX_TITLE_CHARACTERS = 80


class Outline(NamedTuple):
    """Offsets are those of the first character after a cut, which is never a space."""

    cuts: dict[int, float]
    paths: dict[int, tuple[str, ...]]  # The headings in force from an offset on.
    sealed: list[Block]  # Code and tables, which make no sense from the middle on.
    whole: list[Span]  # Code and rows, which are not cut if they fit.
    unread: list[Span]  # What belongs in no passage.


def outline_of(document: Document) -> Outline:
    """Outline a document's main text."""
    text, lang = document.main_text, document.lang
    if document.format == "text":
        outline = Outline(_plain_cuts(text, lang), {}, [], [], [])
    else:
        outline = _block_outline(text, lang, blocks_of(document))
    for (start, end), is_sure in typed_contents(text):
        if is_sure and not block_around(end - 1, outline.sealed):
            outline.unread.append((start, end))
    return outline


def block_around(offset: int, blocks: Sequence[Block]) -> Block | None:
    """Find the block that began before an offset and goes on at it."""
    index = bisect_left(blocks, offset, key=lambda block: block.start)
    return blocks[index - 1] if index and offset < blocks[index - 1].end else None


def blocks_within(start: int, end: int, blocks: list[Block]) -> list[Block]:
    """Take the blocks that reach into a stretch."""
    first = bisect_left(blocks, start, key=lambda block: block.end)
    return blocks[first : bisect_left(blocks, end, key=lambda block: block.start)]


def table_header(text: str, offset: int, outline: Outline) -> tuple[str, ...]:
    """The first row of the table that goes on at an offset, if one does."""
    block = block_around(offset, outline.sealed)
    if block is None or block.kind != "table":
        return ()
    [row] = islice(_LINE.finditer(text, block.start), 1)
    return (row[0].strip(),) * (offset > row.end())


def headings_of(document: Document) -> dict[int, str]:
    """The heading, or the last of the run of headings, that stands at each offset."""
    cuts, paths, *_ = outline_of(document)
    headings = {at: path[-1] for at, path in paths.items()}
    for start, after in pairwise(cuts):
        if cuts[start] == costs.TITLE and cuts[after] == costs.AFTER_TITLE:
            headings[start] = " ".join(document.main_text[start:after].split())
    return headings


def sentence_prices(sentences: Sentences) -> Array:
    """The price of a cut before each sentence of a document."""
    if sentences.spans is None:
        return np.full(len(sentences), costs.SENTENCE)
    cuts = outline_of(sentences.document).cuts
    return np.array([cuts.get(start, costs.CLAUSE) for start, _ in sentences.spans])


def _plain_cuts(text: str, lang: str) -> dict[int, float]:
    # Each replacement keeps the length.
    unwrapped = _WRAP.sub(" ", text.replace("\r\n", "\n ").replace("\r", "\n"))
    spans = sentence_spans(unwrapped, lang, split_lines=True)
    ends = [0, *(end for _, end in spans)]
    n_line_ends = [
        unwrapped.count("\n", end, start)
        for end, (start, _) in zip(ends, spans, strict=False)
    ]
    cuts, follows_title = {}, False
    for i, (start, end) in enumerate(spans):
        is_line = (
            (n_line_ends[i] or not i) and i + 1 < len(spans) and n_line_ends[i + 1]
        )
        is_short = is_line and end - start <= _MAX_TITLE_CHARACTERS
        is_title = bool(
            is_short and not _CLOSED.search(text, max(start, end - 13), end)
        )
        by_gap = (costs.SENTENCE, costs.LINE, costs.PARAGRAPH)[min(n_line_ends[i], 2)]
        if follows_title:
            cuts[start] = costs.SENTENCE if is_title else costs.AFTER_TITLE
        else:
            cuts[start] = costs.TITLE if is_title else by_gap
        follows_title = is_title
    return cuts


def _block_outline(text: str, lang: str, blocks: list[Block]) -> Outline:
    sentences = [start for start, _ in sentence_spans(text, lang)]
    outline = cuts, paths, sealed, whole, unread = Outline({}, {}, [], [], [])
    headings: list[Block] = []
    item_end, previous, opening, line, seen = 0, "", 0, 0, 0
    stranded = None
    for block in blocks:
        if block.kind == "unread":
            unread.append((block.start, block.end))
            stranded = block.end if previous == "heading" else None
            continue
        # A cut comes before the marks of a list or a quotation.
        line = max(line, *(text.rfind(end, seen, block.start) + 1 for end in "\r\n"))
        line, seen = max(line, unread[-1][1] if unread else 0), block.start
        visible = VISIBLE.search(text, line, block.end)
        if visible is None or (stranded and _is_only_tags(text, block)):
            continue
        if stranded:
            # The headings would be a passage of their own, and the next one has them.
            unread.append((opening, line))
        start, stranded = visible.start(), None
        cost = costs.LINE if block.kind in ("item", "row") else costs.PARAGRAPH
        if previous == "heading":
            cost = costs.AFTER_HEADING
        elif block.kind == "heading":
            cost, opening = costs.HEADING, start
        elif start < item_end:
            cost = costs.INSIDE_ITEM
        elif previous == "header":
            cost = costs.AFTER_TITLE
        cuts.setdefault(start, cost)
        if block.kind == "item":
            item_end = max(item_end, block.end)
        elif block.kind == "paragraph":
            inside = slice(
                *(bisect_left(sentences, at) for at in (block.start + 1, block.end))
            )
            cuts.update(dict.fromkeys(sentences[inside], costs.INSIDE_PARAGRAPH))
        elif block.kind in ("code", "html", "table", "row"):
            end = start + len(text[start : block.end].rstrip())
            if block.kind in ("code", "html"):
                cuts.update(_code_lines(text, start, end))
            if block.kind != "row":
                sealed.append(Block(block.kind, line, end))
            if block.kind in ("code", "row"):
                whole.append((start, end))
        if block.level:
            headings = [*(h for h in headings if h.level < block.level), block]
            # A run of headings opens one passage, which lies under the last of them.
            paths[opening] = tuple(heading.words for heading in headings)
        previous = "header" if previous == "table" else block.kind
    return outline


def _is_only_tags(text: str, block: Block) -> bool:
    return block.kind == "paragraph" and not has_words(text[block.start : block.end])


def has_words(markdown: str) -> bool:
    """Whether a stretch holds more than tags, such as the anchors for links."""
    return bool(ANY_TAG.sub("", markdown).strip())


def _code_lines(text: str, start: int, end: int) -> Iterator[tuple[int, float]]:
    gaps = list(_NEXT_LINE.finditer(text, start, end))
    for index, gap in enumerate(gaps):
        cost = costs.CODE_BLANK_LINE if gap[0].count("\n") > 1 else costs.CODE_LINE
        # Avoid a cut that parts the opening or closing ``` from its code.
        yield gap.end(), cost + (index in (0, len(gaps) - 1))
