"""From boundaries to passages of the document, within a limit on words."""

import re
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sknlpsim._core.arrays import IntArray, Matrix, Span, unit_rows
from sknlpsim._core.messages import option
from sknlpsim.segmentation._sentences import Sentences
from sknlpsim.segmentation._vectors import block_cosines
from sknlpsim.segmentation.passages import _costs as costs
from sknlpsim.segmentation.passages._costs import BLOCK_PIECES, cohesion_costs
from sknlpsim.segmentation.passages._fitting import fit_passages
from sknlpsim.segmentation.passages._outline import sentence_prices
from sknlpsim.segmentation.passages._pieces import Limits, word_pieces, words
from sknlpsim.segmentation.passages._search import cheapest_cuts
from sknlpsim.text._tokens import count_words

_RUNS_ON = re.compile(r"\w *")


class Segment(NamedTuple):
    """A passage on one topic, such that ``document[start:end] == text``.

    For a document given as a string, `text` is a string and the offsets count
    characters. For a list of sentences, `text` is a list and they count sentences.
    For a web page they are into :func:`~sknlpsim.text.html_to_text` of it.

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
    boundaries: IntArray,
    sentences: Sentences,
    vectors: Matrix,
    max_words: int,
    min_words: int,
) -> IntArray:
    """Add boundaries until each segment fits `max_words` or is one sentence."""
    # An overlong sentence fills a segment alone.
    lengths = np.minimum(sentences.lengths, max_words)
    ends = np.cumsum(lengths)
    too_long = [
        slice(first, stop)
        for first, stop in pairwise([0, *boundaries, len(sentences)])
        if lengths[first:stop].sum() > max_words
    ]
    if not too_long:
        return boundaries
    agreement = block_cosines(unit_rows(vectors), BLOCK_PIECES)
    agreement -= agreement.min()  # Embeddings agree with each other everywhere.
    cut_costs = sentence_prices(sentences) + cohesion_costs(sentences.texts, agreement)
    cut_costs += costs.MOST_SAVED  # Inside one topic, cut no more often than needed.
    starts = ends - lengths
    limits = max_words, min_words
    added = [
        run.start + cheapest_cuts(starts[run], ends[run], cut_costs[run], *limits)[1:]
        for run in too_long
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
    text, spans = sentences.document.main_text, sentences.spans
    pieces: list[tuple[Span, bool]] = []
    limit = max_words or np.inf
    for first, stop in runs:
        start, end = spans[first][0], spans[stop - 1][1]
        is_long = stop - first == 1 and count_words(text[start:end]) > limit
        # Units of unpunctuated text that are all too long are cut as one.
        follows_long = is_long and pieces and pieces[-1][1]
        if follows_long and _RUNS_ON.fullmatch(text, pieces[-1][0][1] - 1, start):
            start = pieces.pop()[0][0]
        pieces.append(((start, end), is_long))
    return [
        Segment(text[start:end], start, end)
        for span, is_long in pieces
        for start, end in (_parts(text, span, max_words) if is_long else [span])
    ]


def _parts(text: str, span: Span, max_words: Any) -> list[Span]:
    """Cut a sentence that is too long, at its clauses or words."""
    limits = Limits(words, max_words)
    pieces = [*word_pieces(text, limits, *span, 0)]
    return [(start, end) for start, end, _ in fit_passages(text, pieces, limits)]


def _check_sentences_fit(sentences: Sentences, max_words: int | None) -> None:
    if max_words is None:
        return
    for index, text in enumerate(sentences.texts):
        if (n_words := count_words(text)) > max_words:
            raise ValueError(
                f"{sentences.where}[{index}] has {n_words} words, more than "
                f"{option('max_words')}={max_words}, and a list is cut only between "
                "its sentences. Pass the document as one string, or raise the limit."
            )
