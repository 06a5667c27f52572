"""How much each word and word pair of a topic is worth covering."""

import numpy as np

from sknlpsim._typing import Array
from sknlpsim.summarization.features._measures import relevance
from sknlpsim.summarization.topics._analysis import Analysis

# Each factor is against a recurring pair with a content word, which counts 1.
_UNREPEATED_TERM = 0.1
_CONTENT_WORD = 0.15
_STOP_WORD = 0.01
_STOP_WORD_PAIR = 0.6


def term_weights(analysis: Analysis) -> Array:
    """Weigh each term by the root of its share of the relevance; all are above 0."""
    shares = analysis.terms.T @ relevance(analysis)
    recurs = analysis.terms.getnnz(axis=0) > 1
    # If one sentence alone answers the query, its terms need not recur.
    support = np.where(recurs, 1, np.maximum(_UNREPEATED_TERM, shares))
    first, last = analysis.term_stems
    has_content = analysis.is_content[first] | analysis.is_content[last]
    kinds = np.where(
        analysis.is_pair,
        np.where(has_content, 1, _STOP_WORD_PAIR),
        np.where(has_content, _CONTENT_WORD, _STOP_WORD),
    )
    return np.sqrt(shares) * support * kinds


def weight_density(analysis: Analysis, weights: Array, length_exponent: float) -> Array:
    """The weight of each sentence's distinct terms, for its length."""
    return analysis.terms @ weights / analysis.lengths**length_exponent
