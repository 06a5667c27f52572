"""Join pieces into passages, and check each passage's length as a whole."""

from bisect import bisect_left
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from sknlpsim._core.arrays import Array, Span, safe_divide
from sknlpsim.segmentation.passages import _costs as costs
from sknlpsim.segmentation.passages._outline import block_around
from sknlpsim.segmentation.passages._pieces import (
    Measure,
    Pieces,
    between_characters,
    measure_pieces,
    word_starts,
)
from sknlpsim.segmentation.passages._search import cheapest_cuts
from sknlpsim.text._blocks import Block

# A tokenizer's count of a passage need not be the sum over its pieces. So the search is
# repeated with corrected lengths, up to this many times in all.
_MAX_SEARCHES = 4


class Limits(NamedTuple):
    """In the units of `measure`."""

    measure: Measure
    longest: float
    shortest: float = 0
    overlap: float = 0


def fit_passages(
    text: str,
    spans: list[Span],
    cut_costs: Array,
    limits: Limits,
    sealed: Sequence[Block] = (),
    intact: Container[int] = (),
) -> list[tuple[int, int, int]]:
    """Find each passage's start, its end, and its start without the overlap.

    No overlap starts inside one of the `sealed` blocks. The spans whose starts are
    `intact` are never cut.
    """
    overhead = limits.measure("")
    # What the overhead leaves of the limits, for the pieces themselves.
    longest, shortest = limits.longest - overhead, limits.shortest - overhead
    room = limits._replace(longest=longest, shortest=shortest)
    # Smaller pieces leave a way to meet all limits, also under a heading.
    slack = longest - max(shortest, limits.overlap)
    pieces = measure_pieces(
        text, spans, cut_costs, limits.measure, intact, whole=slack / 2, longest=longest
    )
    is_sealed = np.zeros(len(pieces.starts), dtype=bool)
    for block in sealed:
        is_sealed[
            slice(*np.searchsorted(pieces.starts, [block.start + 1, block.end]))
        ] = True

    @cache
    def length(start: int, end: int) -> float:
        return limits.measure(text[start:end])

    for _ in range(_MAX_SEARCHES):
        firsts = _search(pieces, is_sealed, room)
        lasts = np.append(firsts[1:], len(pieces.starts)) - 1
        found = np.column_stack([pieces.starts[firsts], pieces.ends[lasts]]).tolist()
        measured = np.array([length(*span) for span in found])
        estimated = np.add.reduceat(pieces.lengths, firsts)
        spaces = np.add.reduceat(pieces.gaps, firsts) - pieces.gaps[firsts]
        factors = safe_divide(np.maximum(measured - overhead - spaces, 0), estimated)
        is_short = limits.shortest > measured.min() and not np.allclose(factors, 1)
        if measured.max() <= limits.longest and not is_short:
            break
        pieces = pieces._replace(
            lengths=pieces.lengths * factors.repeat(lasts - firsts + 1)
        )
    found = [
        part for a, b in found for part in _halved(text, a, b, length, limits.longest)
    ]
    sentences = pieces.starts[pieces.costs < costs.CLAUSE].tolist()
    headings = set(pieces.starts[pieces.costs < 0].tolist())
    passages = [(*found[0], found[0][0])]
    for start, end in found[1:]:
        first = start
        if limits.overlap and start not in headings:
            first = _overlap(text, passages[-1][:2], (start, end), sentences, limits)
            if around := block_around(first, sealed):
                first = start - len(text[around.end : start].lstrip())
        passages.append((first, end, start))
    return passages


def _search(pieces: Pieces, is_sealed: Array, room: Limits) -> Array:
    _, longest, shortest, overlap = room
    ends = np.cumsum(pieces.gaps + pieces.lengths)
    starts = ends - pieces.lengths
    # A document or a section that fits is never cut just to be even.
    sections = np.cumsum(pieces.costs < 0)
    fits = np.bincount(sections, pieces.gaps + pieces.lengths)[sections] <= longest
    cut_costs = pieces.costs + costs.MOST_SAVED * fits
    if overlap:
        starts = _with_room_for_overlap(starts, ends, pieces.costs, is_sealed, room)
    return cheapest_cuts(starts, ends, cut_costs, longest, shortest)


def _with_room_for_overlap(
    starts: Array, ends: Array, cut_costs: Array, is_sealed: Array, room: Limits
) -> Array:
    """Move each start back over the sentences, or else the words, that it repeats."""
    earliest, longest = np.append(0, ends[:-1]) - room.overlap, room.longest
    sentences = np.append(starts[cut_costs < costs.CLAUSE], np.inf)
    whole = sentences[np.searchsorted(sentences, earliest)]
    moved = np.where(whole < starts, whole, earliest)
    reached = np.searchsorted(starts, moved).clip(max=len(starts) - 1)
    outside = np.append(starts[~is_sealed], np.inf)
    past_block = np.minimum(outside[np.searchsorted(outside, moved)], starts)
    moved = np.where(is_sealed[reached], past_block, moved)
    moved = np.maximum(moved, np.where(cut_costs < 0, starts, 0))
    # A block that fits only without the overlap does without it.
    firsts = np.flatnonzero(np.append(True, cut_costs[1:] < costs.INSIDE_ITEM))
    block_ends = ends[np.append(firsts[1:], len(ends)) - 1]
    fits = block_ends - starts[firsts] <= longest
    moved[firsts[fits]] = np.maximum(moved[firsts], block_ends - longest)[fits]
    return np.minimum(np.maximum.accumulate(np.maximum(moved, ends - longest)), starts)


def _halved(
    text: str, start: int, end: int, length: Callable[[int, int], float], longest: float
) -> Iterator[Span]:
    """Cut what is still too long in the middle, between words if it has several."""
    if length(start, end) <= longest:
        yield start, end
        return
    if text[start].isspace():  # The indentation of code.
        start = end - len(text[start:end].lstrip())
        yield from _halved(text, start, end, length, longest)
        return
    if end - start == 1:
        raise ValueError(
            f"{text[start]!r} alone has the length {length(start, end):g}, more than "
            f"max_length={longest:g}."
        )
    starts, middle = word_starts(text, start, end), (start + end) // 2
    if len(starts) > 1:
        middle = starts[len(starts) // 2]
    elif (moved := between_characters(text, middle, end)) < end:
        middle = moved
    before = start + len(text[start:middle].rstrip())
    yield from _halved(text, start, before, length, longest)
    yield from _halved(text, middle, end, length, longest)


def _overlap(
    text: str, before: Span, own: Span, sentences: list[int], limits: Limits
) -> int:
    """Find the earliest sentence of the passage before, or else word, that fits."""

    def fits(start: int) -> bool:
        repeated = limits.measure(text[start : before[1]]) - limits.measure("")
        return (
            repeated <= limits.overlap
            and limits.measure(text[start : own[1]]) <= limits.longest
        )

    inside = slice(*(bisect_left(sentences, at) for at in (before[0] + 1, before[1])))
    whole = sentences[inside]
    if not (whole and fits(whole[-1])):
        whole = word_starts(text, whole[-1] if whole else before[0], before[1])[1:]
    index = bisect_left(whole, True, key=fits)
    return whole[index] if index < len(whole) else own[0]
