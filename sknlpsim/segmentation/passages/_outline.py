"""The places where a document may be cut, priced by its structure."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sknlpsim.segmentation.passages import _costs as costs
from sknlpsim.text._documents import Document, heading_levels
from sknlpsim.text._markdown import Block, markdown_blocks
from sknlpsim.text._sentences import sentence_spans

_VISIBLE = re.compile(r"\S")
_NEXT_LINE = re.compile(r"[\r\n]\s*+(?=\S)")
# The end of a line that was wrapped to a width: a word goes on, or the line is full.
_WRAP = re.compile(
    r"\n(?:(?<=[^\n]{40}[^\n.!?]\n)(?=[ \t]*[a-zà-ÿа-я])"
    r"|(?<=[^\n\t|]{59}[a-zà-ÿа-я,]\n)(?<![^\n]{100}\n)(?=[ \t]*[^\W\d]))"
)
_CLOSED = re.compile(r"[.!?…。！？:,;][\W\d]{0,12}$")
_MAX_TITLE_CHARACTERS = 80


class Outline(NamedTuple):
    """Offsets are those of the first character after a cut, which is never a space."""

    cuts: dict[int, float]
    paths: dict[int, tuple[str, ...]]  # The headings in force from an offset on.


def outline_of(document: Document) -> Outline:
    """Outline a document's main text."""
    text, lang = document.main_text, document.lang
    if document.format == "text":
        return Outline(_plain_cuts(text, lang), {})
    if document.format == "markdown":
        return _block_outline(text, lang, markdown_blocks(text))
    levels = heading_levels(document)
    blocks = (
        Block("heading", *line.span(), levels[line[0]], line[0])
        if line[0] in levels
        else Block("row" if line[0][0] == "|" else "paragraph", *line.span())
        for line in re.finditer(".+", text)
    )
    return _block_outline(text, lang, blocks)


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


def _block_outline(text: str, lang: str, blocks: Iterable[Block]) -> Outline:
    sentences = [start for start, _ in sentence_spans(text, lang)]
    cuts: dict[int, float] = {}
    paths: dict[int, tuple[str, ...]] = {}
    headings: list[Block] = []
    item_end, previous, opening = 0, "", 0
    for block in blocks:
        visible = _VISIBLE.search(text, block.start, block.end)
        if visible is None:
            continue
        start = visible.start()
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
        elif block.kind == "code":
            cuts.update(_code_lines(text, start, block.end))
        elif block.kind == "paragraph":
            inside = slice(
                *(bisect_left(sentences, at) for at in (start + 1, block.end))
            )
            cuts.update(dict.fromkeys(sentences[inside], costs.INSIDE_PARAGRAPH))
        if block.level:
            headings = [*(h for h in headings if h.level < block.level), block]
            # A run of headings opens one passage, which lies under the last of them.
            paths[opening] = tuple(heading.title for heading in headings)
        previous = "header" if previous == "table" else block.kind
    return Outline(cuts, paths)


def _code_lines(text: str, start: int, end: int) -> Iterator[tuple[int, float]]:
    gaps = list(_NEXT_LINE.finditer(text, start, end))
    for index, gap in enumerate(gaps):
        cost = costs.CODE_BLANK_LINE if gap[0].count("\n") > 1 else costs.CODE_LINE
        # Leave no mark of a fence on its own.
        yield gap.end(), cost + (index in (0, len(gaps) - 1))
