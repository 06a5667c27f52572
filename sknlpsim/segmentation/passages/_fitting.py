"""Join pieces into passages, and check each passage's length as a whole."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np

from sknlpsim._core.arrays import Array, Span, safe_divide
from sknlpsim.segmentation.passages import _costs as costs
from sknlpsim.segmentation.passages._outline import block_around
from sknlpsim.segmentation.passages._pieces import (
    Limits,
    Piece,
    between_characters,
    word_starts,
    words,
)
from sknlpsim.segmentation.passages._search import cheapest_cuts
from sknlpsim.text._blocks import Block

# A tokenizer's count of a passage need not be the sum over its pieces. So the search is
# repeated with corrected lengths, up to this many times in all.
_MAX_SEARCHES = 4


def fit_passages(
    text: str, pieces: list[Piece], limits: Limits, sealed: Sequence[Block] = ()
) -> list[tuple[int, int, int]]:
    """Find each passage's start, its end, and its start without the overlap.

    No overlap starts inside one of the `sealed` blocks.
    """
    if not pieces:
        return []
    room = limits.for_pieces()
    starts, ends, prices, lengths = map(np.array, zip(*pieces, strict=True))
    gaps = (starts - np.append(starts[0], ends[:-1])) * (limits.measure is len)
    is_sealed = [bool(block_around(p[0], sealed)) for p in pieces if limits.overlap]
    # A passage has no more words or characters than its pieces, if no word is parted.
    are_whole = prices.max() < costs.CHARACTER and lengths.max() <= limits.longest
    is_certain = limits.measure in (words, len) and are_whole and not limits.shortest
    for _ in range(_MAX_SEARCHES):
        firsts = _search(lengths, gaps, prices, np.array(is_sealed, bool), room)
        lasts = np.append(firsts[1:], len(pieces)) - 1
        found = [*zip(starts[firsts].tolist(), ends[lasts].tolist(), strict=True)]
        if is_certain:
            break
        measured = np.array([limits.measure(text[a:b]) for a, b in found])
        spaces = np.add.reduceat(gaps, firsts) - gaps[firsts]
        own = np.maximum(measured - spaces - limits.measure(""), 0)
        factors = safe_divide(own, np.add.reduceat(lengths, firsts))
        is_short = measured.min() < limits.shortest and not np.allclose(factors, 1)
        if measured.max() <= limits.longest and not is_short:
            break
        lengths = lengths * factors.repeat(lasts - firsts + 1)
    else:
        found = [part for span in found for part in _halved(text, *span, limits)]
    passages = [(start, end, start) for start, end in found]
    if limits.overlap:
        sentences = starts[prices < costs.CLAUSE].tolist()
        openings = set(starts[prices < 0].tolist())
        for index, (start, end) in enumerate(found):
            if index and start not in openings:
                before = passages[index - 1][:2]
                first = _overlap(text, before, (start, end), sentences, limits)
                if around := block_around(first, sealed):
                    first = start - len(text[around.end : start].lstrip())
                passages[index] = first, end, start
    return passages


def _search(
    lengths: Array, gaps: Array, prices: Array, is_sealed: Array, room: Limits
) -> Array:
    """`gaps` are the lengths of the spaces before the pieces."""
    ends = np.cumsum(gaps + lengths)
    starts = ends - lengths
    # A document or a section that fits is never cut just to be even.
    sections = np.cumsum(prices < 0)
    fits = np.bincount(sections, lengths + gaps * (prices >= 0)) <= room.longest
    if room.overlap:
        starts = _with_room_for_overlap(starts, ends, prices, is_sealed, room)
    prices = prices + costs.MOST_SAVED * fits[sections]
    return cheapest_cuts(starts, ends, prices, room.longest, room.shortest)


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


def _halved(text: str, start: int, end: int, limits: Limits) -> Iterator[Span]:
    """Cut what is still too long in the middle, between words if it has several."""
    if (length := limits.measure(text[start:end])) <= limits.longest:
        yield start, end
        return
    if text[start].isspace():  # The indentation of code.
        yield from _halved(text, end - len(text[start:end].lstrip()), end, limits)
        return
    if end - start == 1:
        raise ValueError(
            f"{text[start]!r} alone has the length {length:g}, more than "
            f"max_length={limits.longest:g}."
        )
    starts, middle = word_starts(text, start, end), (start + end) // 2
    if len(starts) > 1:
        middle = starts[len(starts) // 2]
    elif (moved := between_characters(text, middle, end)) < end:
        middle = moved
    before = start + len(text[start:middle].rstrip())
    yield from _halved(text, start, before, limits)
    yield from _halved(text, middle, end, limits)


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
