"""The pieces between the places where a text may be cut, with their lengths."""

from collections.abc import Callable, Container, Iterator
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np
import regex

from sknlpsim._core.arrays import Array, IntArray, Span
from sknlpsim.segmentation.passages import _costs as costs
from sknlpsim.text._tokens import count_words, word_spans

Measure = Callable[[str], float]

_CLAUSE_ENDS = (*",;:，；、،.!?。！？—)",)
# A very long string without spaces, such as base64, counts as one word for every 100
# characters.
_ENDLESS_WORD, _CHARACTERS_PER_WORD = 1000, 100
_JOINS_PREVIOUS = regex.compile(r"[\p{M}\u200d\U0001f3fb-\U0001f3ff]{0,8}")


class Pieces(NamedTuple):
    """A text's pieces. With a tokenizer, their lengths add up only roughly."""

    starts: IntArray
    ends: IntArray
    costs: Array  # Of a cut before each.
    lengths: Array
    gaps: Array  # The length of the space before each.


def measure_pieces(
    text: str,
    spans: list[Span],
    cut_costs: Array,
    measure: Measure,
    intact: Container[int],
    *,
    whole: float,
    longest: float,
) -> Pieces:
    """Measure each span; one over `whole` may also be cut between its words."""
    overhead = measure("")  # Such as a tokenizer's special tokens.
    rows: list[tuple[int, int, float, float]] = []
    for (start, end), cost in zip(spans, cut_costs.tolist(), strict=True):
        length = max(measure(text[start:end]) - overhead, 0)
        if start in intact or (length <= whole and end - start < _ENDLESS_WORD):
            rows.append((start, end, cost, length))
            continue
        density = length / (end - start)
        for word in _words(text, start, end, cost):
            rows += _parts(text, *word, None if measure is words else density, longest)
    starts, ends, prices, lengths = map(np.array, zip(*rows, strict=True))
    spaces = starts - np.append(starts[0], ends[:-1])
    return Pieces(starts, ends, prices, lengths * 1.0, spaces * float(measure is len))


def fits(text: str, measure: Measure, longest: float) -> bool:
    """Whether a text can be one passage."""
    is_endless = measure is words and max(map(len, text.split())) >= _ENDLESS_WORD
    return measure(text) <= longest and not is_endless


def words(text: str) -> int:
    """Count words as every limit does, with a stray byte-order mark as a letter."""
    return count_words(text.replace("\ufeff", "_"))


def word_starts(text: str, start: int, end: int) -> list[int]:
    """List where the words of a span begin."""
    visible = text[start:end].replace("\ufeff", "_")
    return [start + at for at, _ in word_spans(visible)]


def trimmed_spans(text: str, starts: list[int], end: int) -> list[Span]:
    """Cut before each start, and leave out the space before the next."""
    return [(a, a + len(text[a:b].rstrip())) for a, b in pairwise([*starts, end])]


def _words(
    text: str, start: int, end: int, cost: float
) -> Iterator[tuple[int, int, float]]:
    previous = None
    for first, last in trimmed_spans(text, word_starts(text, start, end), end):
        if previous is not None:
            ends_clause = text.endswith(_CLAUSE_ENDS, 0, previous)
            ends_clause |= "\n" in text[previous:first]
            cost = costs.CLAUSE if ends_clause else costs.WORD
        yield first, last, cost
        previous = last


def _parts(
    text: str, start: int, end: int, cost: float, density: float | None, longest: float
) -> list[tuple[int, int, float, float]]:
    """Keep a word whole if it fits; `density` is the length of one character."""

    def length(a: int, b: int) -> float:
        return 1 if density is None else density * (b - a)

    if density is None:
        step = _CHARACTERS_PER_WORD if end - start >= _ENDLESS_WORD else end - start
    elif density * (end - start) <= longest:
        step = end - start
    else:
        step = ceil(longest / density / 8)
    cuts = {between_characters(text, at, end) for at in range(start + step, end, step)}
    return [
        (a, b, costs.CHARACTER if a > start else cost, length(a, b))
        for a, b in pairwise(sorted({start, *cuts, end}))
    ]


def between_characters(text: str, at: int, end: int) -> int:
    """Move a cut past the accents and modifiers of the character before it."""
    return _JOINS_PREVIOUS.match(text, at, end).end()
