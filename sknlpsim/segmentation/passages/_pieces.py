"""The pieces that passages are made of: blocks, parted only as far as they need be."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterable, Iterator
from functools import partial
from itertools import pairwise
from math import ceil
from operator import add
from typing import NamedTuple

import regex

from sknlpsim._core.arrays import Span
from sknlpsim.segmentation.passages import _costs as costs
from sknlpsim.segmentation.passages._outline import (
    ONLY_TAGS,
    VISIBLE,
    Outline,
    block_around,
    line_cuts,
    sentence_cuts,
)
from sknlpsim.text._documents import Document
from sknlpsim.text._language import detect_language
from sknlpsim.text._markup import strip_markup
from sknlpsim.text._tokens import count_words, word_spans

Measure = Callable[[str], float]
# Its start and its end, the cost of a cut before it, and its length.
Piece = tuple[int, int, float, float]

_CLAUSE_ENDS = (*",;:，；、،.!?。！？—)",)
_MAX_WORD_CHARACTERS = 100
_JOINS_PREVIOUS = regex.compile(r"[\p{M}\u200d\U0001f3fb-\U0001f3ff]{0,8}")
# A piece that fills more of a passage may not fit, since only words add up exactly.
_SURE_SHARE = 0.9


class Limits(NamedTuple):
    """In the units of `measure`."""

    measure: Measure
    longest: float
    shortest: float = 0
    overlap: float = 0

    def for_pieces(self) -> "Limits":
        """Take away what even an empty text has, such as special tokens."""
        measure, longest, shortest, overlap = self
        if not (overhead := measure("")):
            return self
        return Limits(
            lambda text: max(measure(text) - overhead, 0),
            longest - overhead,
            shortest - overhead,
            overlap,
        )


def words(text: str) -> int:
    """Count words as every limit does; base64 and the like count by their length."""
    n_words = count_words(text.replace("\ufeff", "_"))
    fewest = len(text) // _MAX_WORD_CHARACTERS
    return n_words if n_words > fewest else fewest


def pieces_of(document: Document, outline: Outline, limits: Limits) -> list[Piece]:
    """Part a document into blocks, long ones into sentences, and those into words."""
    text, room = document.main_text, limits.for_pieces()
    places, pieces = [*outline.cuts], list[Piece]()
    for start, end in _stretches(text, outline.unread):
        inside = places[bisect_right(places, start) : bisect_left(places, end)]
        cuts = {start: costs.FORCED} | {at: outline.cuts[at] for at in inside}
        pieces += _measured(text, cuts, end, outline, room)
    if not pieces:
        return []
    # A minimum or an overlap may need a cut anywhere, and smaller pieces to meet it.
    margin = max(room.shortest, room.overlap)
    share = 0.5 if margin else 1 if room.measure is words else _SURE_SHARE
    sure = share * (room.longest - margin)
    intact, lang = set[int](), document.given_lang

    def fits(start: int, end: int) -> bool:
        return room.measure(text[start:end].rstrip()) <= room.longest

    def sentences(start: int, end: int, cost: float) -> list[Piece]:
        nonlocal lang
        first = end - len(text[start:end].lstrip())
        kind, _, stop, *_ = outline.blocks.get(first, ("paragraph", first, end))
        cuts, stop = {first: cost}, min(stop, end)
        if kind == "paragraph":
            lang = lang or _prose_language(text, outline)
            cuts |= sentence_cuts(text, first, stop, lang)
        elif kind in ("code", "row") and fits(start, stop):
            intact.add(start)
        elif kind in ("code", "html"):
            cuts |= line_cuts(text, first, stop)
        if after := VISIBLE.search(text, stop, end):  # Such as definitions of links.
            cuts[after.start()] = costs.INSIDE_PARAGRAPH
        return _measured(text, cuts, end, outline, room)

    if outline.blocks:
        pieces = _parted(pieces, 0 if margin else sure, sentences)
    pieces = _with_cohesion(text, pieces)
    return _parted(pieces, sure, partial(word_pieces, text, room), intact)


def _measured(
    text: str, cuts: dict[int, float], end: int, outline: Outline, room: Limits
) -> list[Piece]:
    starts = [
        _with_indent(text, at, outline) if text[at - 1] in " \t" else at for at in cuts
    ]
    texts = [text[a:b].rstrip() for a, b in pairwise([*starts, end])]
    ends, lengths = map(add, starts, map(len, texts)), map(room.measure, texts)
    return [*zip(starts, ends, cuts.values(), lengths, strict=True)]


def _prose_language(text: str, outline: Outline) -> str:
    """Go by the wordiest paragraph, since a page may open with code or badges."""
    blocks = (block for block in outline.blocks.values() if block.kind == "paragraph")
    paragraphs = (text[block.start : block.end] for block in blocks)
    longest = max(paragraphs, key=lambda paragraph: paragraph.count(" "), default="")
    return detect_language(strip_markup(longest))


def _parted(
    pieces: list[Piece],
    longest: float,
    parts_of: Callable[[int, int, float], Iterable[Piece]],
    intact: Container[int] = (),
) -> list[Piece]:
    """Part each piece that is too long, together with the headings that it follows."""
    parts, taken = list[Piece](), 0.0
    for piece in pieces:
        start, end, cost, length = piece
        taken = length + (taken if cost >= costs.AFTER_HEADING else 0)
        if taken <= longest or start in intact:
            parts.append(piece)
        else:
            parts += parts_of(start, end, cost)
    return parts


def _with_cohesion(text: str, pieces: list[Piece]) -> list[Piece]:
    texts = [text[start:end] for start, end, _, _ in pieces]
    added = costs.cohesion_costs(texts, costs.word_agreement(texts)).tolist()
    return [
        (start, end, cost + more, length)
        for (start, end, cost, length), more in zip(pieces, added, strict=True)
    ]


def word_pieces(
    text: str, room: Limits, start: int, end: int, cost: float
) -> Iterator[Piece]:
    """Part a stretch into words, and one that fits no passage into characters."""
    # A tokenizer's counts of single words are slow to get, and add up badly.
    density = room.measure(text[start:end]) / (end - start)
    for first, stop in pairwise([*word_starts(text, start, end), end]):
        word = text[first:stop].rstrip()
        last = first + len(word)
        length = words(word) if room.measure is words else density * len(word)
        if length <= room.longest:
            yield first, last, cost, length
        else:
            step = ceil(len(word) * room.longest / length / 8)
            cuts = {
                between_characters(text, at, last) for at in range(first, last, step)
            }
            for a, b in pairwise(sorted({first, *cuts, last})):
                yield a, b, cost, length * (b - a) / len(word)
                cost = costs.CHARACTER
        ends_clause = word.endswith(_CLAUSE_ENDS) or "\n" in text[last:stop]
        cost = costs.CLAUSE if ends_clause else costs.WORD


def word_starts(text: str, start: int, end: int) -> list[int]:
    """List where the words of a span begin; a stray byte-order mark is a letter."""
    visible = text[start:end].replace("\ufeff", "_")
    return [start + at for at, _ in word_spans(visible)]


def between_characters(text: str, at: int, end: int) -> int:
    """Move a cut past the accents and modifiers of the character before it."""
    return _JOINS_PREVIOUS.match(text, at, end).end()


def _stretches(text: str, unread: list[Span]) -> Iterator[Span]:
    """Find what is left between the unread parts. No passage spans two stretches."""
    start = int(text.startswith("\ufeff"))
    for end, after in [*sorted(unread), (len(text), len(text))]:
        visible = VISIBLE.search(text, start, end)
        if visible and not (unread and ONLY_TAGS.fullmatch(text, start, end)):
            yield visible.start(), end
        start = max(start, after)


def _with_indent(text: str, start: int, outline: Outline) -> int:
    """Move the start of a line of code back over its indentation."""
    block = block_around(start, outline.sealed)
    while block and start > block.start and text[start - 1] in " \t":
        start -= 1
    return start
