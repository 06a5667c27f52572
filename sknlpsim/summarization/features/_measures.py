"""What each sentence and each term says about itself, the query and its topic."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sknlpsim._core.arrays import Array, as_shares, safe_divide
from sknlpsim._core.messages import warn
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._sides import QUESTION_MARKS

_PERSONAL_PRONOUNS = frozenset(["i", "me", "my", "we", "us", "our", "you", "your"])
# An answer often goes on without repeating the query's words, so the sentences within
# about this distance of a match get this much of its relevance.
_NEIGHBOUR_WIDTH, _NEIGHBOUR_WEIGHT = 4, 0.2
# This share of relevance is spread evenly, for what the query leaves unsaid.
_GENERAL_INTEREST = 0.2

# A recurring pair of stems with a content word weighs 1, as it best shows what many
# people say. These are the factors for other terms.
_UNREPEATED_TERM = 0.1
_CONTENT_WORD = 0.15
_STOP_WORD = 0.01
_STOP_WORD_PAIR = 0.6


def cosine_with(analysis: Analysis, direction: Array) -> Array:
    """The cosine of each sentence with a vector over the stems."""
    return safe_divide(analysis.vectors @ direction, float(np.linalg.norm(direction)))


def centroid_similarity(analysis: Analysis) -> Array:
    """The cosine of each sentence with the mean of all."""
    return cosine_with(analysis, analysis.vectors.T @ np.ones(len(analysis)))


def query_similarity(analysis: Analysis) -> Array:
    """The cosine of each sentence with the query."""
    return cosine_with(analysis, analysis.in_query * analysis.idf)


def query_matches(analysis: Analysis) -> Array:
    """Add up the query words in each sentence, the rarer the heavier."""
    return analysis.content_counts.sign() @ (analysis.in_query * np.sqrt(analysis.idf))


def spread(analysis: Analysis, values: Array, width: float) -> Array:
    """Add to each value its neighbours' in the document, under a Gaussian window."""
    totals = values.astype(float)
    for distance in range(1, min(int(3 * width) + 1, len(values))):
        together = analysis.documents[distance:] == analysis.documents[:-distance]
        weights = together * np.exp(-0.5 * (distance / width) ** 2)
        totals[distance:] += weights * values[:-distance]
        totals[:-distance] += weights * values[distance:]
    return totals


def relevance(analysis: Analysis) -> Array:
    """Each sentence's share of the answer, from its own and its neighbours' words."""
    matches = query_matches(analysis)
    around = spread(analysis, matches, _NEIGHBOUR_WIDTH) - matches
    asked = as_shares(analysis.focus * (matches + _NEIGHBOUR_WEIGHT * around) ** 2)
    general = as_shares(analysis.focus * np.ones(len(analysis)))
    return (1 - _GENERAL_INTEREST) * asked + _GENERAL_INTEREST * general


def pronoun_share(analysis: Analysis) -> Array:
    """The share of each sentence's words that are English "I", "we" or "you"."""
    flags = [
        lang == "en" and word in _PERSONAL_PRONOUNS for lang, word in analysis.words
    ]
    return token_means(analysis, np.array(flags, dtype=float)[analysis.token_words])


def holds_any(analysis: Analysis, marks: str) -> Array:
    """Whether each sentence holds one of some characters."""
    return np.array([any(m in s.text for m in marks) for s in analysis.sentences])


def is_question(analysis: Analysis) -> Array:
    """Whether each sentence holds a question mark."""
    return holds_any(analysis, QUESTION_MARKS)


def token_means(analysis: Analysis, values: Array) -> Array:
    """Average a value of tokens over each sentence."""
    rows, n_rows = analysis.token_rows, len(analysis)
    return safe_divide(
        np.bincount(rows, values, n_rows), np.bincount(rows, None, n_rows)
    )


def token_sentiment(
    analysis: Analysis, lexicon: Any, scores: Mapping[str, float]
) -> Array:
    """Each token's score; zero, with a warning, where `lexicon` lacks its language."""
    served = analysis.languages if hasattr(lexicon, "items") else ["en"]
    if others := [lang for lang in analysis.languages if lang not in served]:
        warn(
            f"The lexicon is English, so sentiment is zero for the text of "
            f"{analysis.where} in {', '.join(map(repr, others))}. Pass a mapping from "
            'words to scores as lexicon, or lang="en" if the text is English.'
        )
    by_word = [scores.get(w, 0) if lang in served else 0 for lang, w in analysis.words]
    return np.array(by_word, dtype=float)[analysis.token_words]


def term_weights(analysis: Analysis) -> Array:
    """Weigh each term by how relevant the sentences that hold it are; never by 0.

    The square root keeps the commonest terms from outweighing all the others.
    """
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
