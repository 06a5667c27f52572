"""Which sentences a summary may take."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sknlpsim._typing import Array, IntArray
from sknlpsim.sentiment._polarity import sentence_polarity
from sknlpsim.summarization.features._measures import is_question, lexicon_languages
from sknlpsim.summarization.topics._analysis import Analysis

POLARITIES = (None, "positive", "negative", "query")


def has_polarity(
    analysis: Analysis, polarity: str | None, lexicon: Any, scores: Mapping[str, float]
) -> Array:
    """Whether each sentence takes the side asked for; `scores` is `lexicon` loaded."""
    sign = {"positive": 1.0, "negative": -1.0}.get(polarity or "", 0.0)
    if polarity == "query":
        sign = sentence_polarity(analysis.topic.query, scores)
    languages = lexicon_languages(analysis, lexicon) if polarity else []
    if not sign:
        return np.ones(len(analysis), dtype=bool)
    polarities = [
        sentence_polarity(s.trimmed, scores) if s.lang in languages else 0
        for s in analysis.sentences
    ]
    # "Is it any good?" states no opinion.
    return (sign * np.array(polarities) > 0) & np.logical_not(is_question(analysis))


def candidates(analysis: Analysis, scores: Array) -> IntArray:
    """The sentences with a finite score, best first, with one copy of each."""
    # "Thanks!" and "So it is." would fill the last words of every budget. "Great food."
    # and "It is loud." each say something.
    n_content = analysis.content_counts.getnnz(axis=1)
    is_informative = n_content >= np.where(analysis.lengths > 2, 1, 2)
    usable = scores > -np.inf
    if (usable & is_informative).any():
        usable &= is_informative
    ranked = np.argsort(-scores, kind="stable")
    bounds = np.searchsorted(analysis.token_rows, np.arange(len(analysis) + 1)).tolist()
    best: dict[bytes, int] = {}
    for row in ranked[usable[ranked]].tolist():
        stems = analysis.token_stems[bounds[row] : bounds[row + 1]]
        best.setdefault(stems.tobytes(), row)
    return np.array(list(best.values()), dtype=int)
