"""From boundaries to passages of the document, within a limit on words."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sknlpsim._linalg import unit_rows
from sknlpsim._typing import IntArray, Matrix, Span
from sknlpsim.segmentation._search import LONGEST_SEGMENT, best_boundaries
from sknlpsim.segmentation._sentences import Sentences
from sknlpsim.segmentation._vectors import block_cosines
from sknlpsim.text._words import count_words, word_spans

_BLOCK_SENTENCES = 3
# In units of one cosine: a cut must buy more than a slightly better place for another.
_CUT_COST = 1.0
_FULLNESS_COST = 0.25


class Segment(NamedTuple):
    """A passage on one topic, such that ``document[start:end] == text``.

    For a document given as a string, `text` is a string and the offsets count
    characters. For a list of sentences, `text` is a list and they count sentences.

    Examples
    --------
    >>> from sknlpsim import TopicSegmenter
    >>> TopicSegmenter().fit_transform([" The port is shut. "])[0]
    [Segment(text='The port is shut.', start=1, end=18)]
    """

    text: str | list[str]
    start: int
    end: int


def limit_words(
    boundaries: IntArray, sentences: Sentences, vectors: Matrix, max_words: int
) -> IntArray:
    """Add boundaries until each segment fits `max_words` or is one sentence."""
    words = np.array([count_words(text) for text in sentences.texts])
    added = [
        start + _weakest_cuts(words[start:end], vectors[start:end], max_words)
        for start, end in pairwise([0, *boundaries, len(sentences)])
        if words[start:end].sum() > max_words and end - start > 1
    ]
    return np.sort(np.concatenate([boundaries, *added]))


def cut_passages(
    boundaries: IntArray, sentences: Sentences, max_words: int | None
) -> list[Segment]:
    """Slice the document; a sentence of more than `max_words` is cut between words."""
    runs = list(pairwise([0, *boundaries.tolist(), len(sentences)]))
    if not len(sentences):
        return []
    if sentences.spans is None:
        _check_sentences_fit(sentences, max_words)
        return [Segment(sentences.texts[start:end], start, end) for start, end in runs]
    text, spans = sentences.document.text, sentences.spans
    return [
        Segment(text[start:end], start, end)
        for first, stop in runs
        for start, end in _pieces(
            text,
            (spans[first][0], spans[stop - 1][1]),
            max_words if stop - first == 1 else None,
        )
    ]


def _weakest_cuts(words: IntArray, vectors: Matrix, max_words: int) -> IntArray:
    """Cut into few pieces of like size, where the sentences around agree least."""
    n = len(words)
    before = np.concatenate([[0], np.cumsum(words)])
    earliest = np.searchsorted(before, before[1:] - max_words)
    longest = np.clip((np.arange(1, n + 1) - earliest).max(), 1, LONGEST_SEGMENT)
    costs = np.full((n, longest), np.inf, dtype=np.float32)
    for extra in range(longest):
        fullness = (before[extra + 1 :] - before[: n - extra]) / max_words
        costs[extra:, extra] = np.where(
            fullness <= 1, _FULLNESS_COST * fullness**2, np.inf if extra else 0
        )
    agreement = block_cosines(unit_rows(vectors), _BLOCK_SENTENCES)
    return best_boundaries(costs, _CUT_COST + agreement - agreement.min())


def _pieces(text: str, span: Span, max_words: int | None) -> Iterator[Span]:
    """Cut a span into the fewest equal pieces that fit."""
    starts = [start for start, _ in word_spans(text, *span)] if max_words else []
    n_pieces = -(-len(starts) // max_words) if max_words else 1
    cuts = [starts[len(starts) * piece // n_pieces] for piece in range(1, n_pieces)]
    for start, end in pairwise([span[0], *cuts, span[1]]):
        yield start, start + len(text[start:end].rstrip())


def _check_sentences_fit(sentences: Sentences, max_words: int | None) -> None:
    if max_words is None:
        return
    for index, text in enumerate(sentences.texts):
        if (n_words := count_words(text)) > max_words:
            raise ValueError(
                f"{sentences.where}[{index}] has {n_words} words, more than max_words="
                f"{max_words}, and a list is cut only between its sentences. Pass the "
                "document as one string, or raise max_words."
            )
