"""The places where a document may be cut, priced by its structure."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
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
ONLY_TAGS = re.compile(rf"(?i)(?:\s|{ANY_TAG.pattern})*+")  # Such as anchors for links.


class Outline(NamedTuple):
    """Offsets are those of the first character after a cut, which is never a space."""

    cuts: dict[int, float]  # Between blocks; in plain text, between sentences.
    paths: dict[int, tuple[str, ...]]  # The headings in force from an offset on.
    blocks: dict[int, Block]  # The innermost one that opens at a cut.
    sealed: list[Block]  # Code and tables, which make no sense from the middle on.
    unread: list[Span]  # What belongs in no passage.


def outline_of(document: Document) -> Outline:
    """Outline a document's main text."""
    text = document.main_text
    if document.format == "text":
        outline = Outline(_plain_cuts(text, document.lang), {}, {}, [], [])
    else:
        outline = _block_outline(text, blocks_of(document))
    for (start, end), is_sure in typed_contents(text):
        if is_sure and not block_around(end - 1, outline.sealed):
            outline.unread.append((start, end))
    return outline


def sentence_cuts(text: str, start: int, end: int, lang: str) -> dict[int, float]:
    """Price the cuts inside a paragraph."""
    spans = sentence_spans(text[start:end], lang)
    return {start + at: costs.INSIDE_PARAGRAPH for at, _ in spans[1:]}


def line_cuts(text: str, start: int, end: int) -> dict[int, float]:
    """Price the cuts inside code."""
    cuts, gaps = {}, [*_NEXT_LINE.finditer(text, start, end)]
    for gap in gaps:
        cost = costs.CODE_BLANK_LINE if gap[0].count("\n") > 1 else costs.CODE_LINE
        # Avoid a cut that parts the opening or closing ``` from its code.
        cuts[gap.end()] = cost + (gap in (gaps[0], gaps[-1]))
    return cuts


def block_around(offset: int, blocks: Sequence[Block]) -> Block | None:
    """Find the block that began before an offset and goes on at it."""
    index = bisect_left(blocks, offset, key=lambda block: block.start)
    return blocks[index - 1] if index and offset < blocks[index - 1].end else None


def table_header(text: str, offset: int, outline: Outline) -> tuple[str, ...]:
    """The first row of the table that goes on at an offset, if one does."""
    block = block_around(offset, outline.sealed)
    if block is None or block.kind != "table":
        return ()
    row = next(_LINE.finditer(text, block.start))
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
    document, text = sentences.document, sentences.document.main_text
    cuts, _, blocks, *_ = outline_of(document)
    for start, block in blocks.items():
        if block.kind == "paragraph":
            cuts |= sentence_cuts(text, start, block.end, document.lang)
        elif block.kind in ("code", "html"):
            cuts |= line_cuts(text, start, block.end)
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


def _block_outline(text: str, blocks: list[Block]) -> Outline:
    outline = cuts, paths, opened, sealed, unread = Outline({}, {}, {}, [], [])
    headings: list[Block] = []
    item_end, previous, opening, line, seen = 0, "", 0, 0, 0
    is_stranded, lines = False, text.replace("\r", "\n")
    for block in blocks:
        kind, first, end, level, _ = block
        if kind == "unread":
            unread.append((first, end))
            is_stranded, line, seen = previous == "heading", end, end
            continue
        # A cut comes before the marks of a list or a quotation.
        line, seen = lines.rfind("\n", seen, first) + 1 or line, first
        visible = VISIBLE.search(text, line, end)
        if visible is None or (is_stranded and ONLY_TAGS.fullmatch(text, first, end)):
            continue
        if is_stranded:
            # The headings would be a passage of their own, and the next one has them.
            unread.append((opening, line))
        start, is_stranded = visible.start(), False
        cost = costs.LINE if kind in ("item", "row") else costs.PARAGRAPH
        if previous == "heading":
            cost = costs.AFTER_HEADING
        elif kind == "heading":
            cost, opening = costs.HEADING, start
        elif start < item_end:
            cost = costs.INSIDE_ITEM
        elif previous == "header":
            cost = costs.AFTER_TITLE
        cuts.setdefault(start, cost)
        opened[start] = block
        if kind == "item":
            item_end = max(item_end, end)
        elif kind in ("code", "html", "table"):
            sealed.append(Block(kind, line, start + len(text[start:end].rstrip())))
        elif level:
            headings = [*(h for h in headings if h.level < level), block]
            # A run of headings opens one passage, which lies under the last of them.
            paths[opening] = tuple(heading.words for heading in headings)
        previous = "header" if previous == "table" else kind
    return outline
