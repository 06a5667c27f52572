"""The formula of each sentence feature."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from sknlpsim._core.arrays import Array, row_sums, safe_divide
from sknlpsim._core.checks import check_option, is_collection
from sknlpsim.summarization.features._measures import (
    centroid_similarity,
    is_question,
    pronoun_share,
    query_similarity,
    spread,
    term_weights,
    token_means,
    token_sentiment,
)
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.text._characters import Words
from sknlpsim.text._tokens import normalize_text
from sknlpsim.text.names._capitalized import capitalized_spans, opens_sentence

_CONTEXT_WIDTH = 4


def _named_entities(analysis: Analysis) -> Array:
    # Any word has a capital at the start of a sentence, and "I" has one anywhere.
    words = Words([sentence.trimmed for sentence in analysis.sentences])
    first, before_space, last, end = capitalized_spans(words)
    is_name = ~opens_sentence(words, first) | (before_space < last)
    is_name &= end - words.start[first] > 1
    return np.bincount(words.row[first], is_name, len(analysis)) / analysis.lengths


def _edit_distance(analysis: Analysis) -> Array:
    query, *texts = (
        normalize_text(text).lower()
        for text in [analysis.topic.query, *(s.trimmed for s in analysis.sentences)]
    )
    return cdist([query], texts, scorer=Levenshtein.distance)[0]


def _content_means(analysis: Analysis, values: Array) -> Array:
    return safe_divide(
        analysis.content_counts @ values, row_sums(analysis.content_counts)
    )


def _word_frequency(analysis: Analysis) -> Array:
    counts = row_sums(analysis.content_counts.T)
    return _content_means(analysis, safe_divide(counts, counts.sum()))


def _coverage(analysis: Analysis, columns: Array) -> Array:
    return analysis.terms @ (term_weights(analysis) * columns) / analysis.lengths


def _absolute_sentiment(analysis: Analysis, scores: Array) -> Array:
    return safe_divide(
        token_means(analysis, abs(scores)), token_means(analysis, scores != 0)
    )


def _highest(analysis: Analysis, scores: Array) -> Array:
    highest = np.full(len(analysis), -np.inf)
    np.maximum.at(highest, analysis.token_rows, scores)
    return highest


_AUEB08 = {
    "position": lambda topic: topic.positions,
    "named_entities": _named_entities,
    "edit_distance": _edit_distance,
    "word_overlap": lambda topic: topic.content_counts.sign() @ topic.in_query,
    "word_frequency": _word_frequency,
    "document_frequency": lambda topic: _content_means(
        topic, topic.document_shares(topic.content_counts)
    ),
}
# These also take the lexicon's score of each token.
_SENTIMENT = {
    "absolute_sentiment": _absolute_sentiment,
    "sentiment_share": lambda topic, scores: token_means(topic, scores != 0),
    "max_sentiment": _highest,
    "min_sentiment": lambda topic, scores: 0 - _highest(topic, -scores),
}
_ADDED = {
    "length": lambda topic: topic.lengths,
    "centroid_similarity": centroid_similarity,
    "query_similarity": query_similarity,
    "context_similarity": lambda topic: spread(
        topic, query_similarity(topic), _CONTEXT_WIDTH
    ),
    "unigram_coverage": lambda topic: _coverage(topic, ~topic.is_pair),
    "bigram_coverage": lambda topic: _coverage(topic, topic.is_pair),
    "pronoun_share": pronoun_share,
    "question": is_question,
}
_PLAIN: dict[str, Any] = _AUEB08 | _ADDED
_FEATURE_SETS = {
    "aueb08": [*_AUEB08],
    "auebop10": [*_AUEB08, *_SENTIMENT],
    "full": [*_AUEB08, *_SENTIMENT, *_ADDED],
}


def feature_table(
    analysis: Analysis, names: list[str], lexicon: Any, scores: Mapping[str, float]
) -> Array:
    """Compute a column for each name; `scores` is what `lexicon` was loaded as."""
    sentiment = np.empty(0)
    if any(name in _SENTIMENT for name in names):
        sentiment = token_sentiment(analysis, lexicon, scores)
    columns = [
        _PLAIN[name](analysis)
        if name in _PLAIN
        else _SENTIMENT[name](analysis, sentiment)
        for name in names
    ]
    return np.array(columns, dtype=float).T


def feature_names(features: Any) -> list[str]:
    """Expand the name of a set of features, or check a list of names."""
    if not is_collection(features) or not len(features):
        check_option(features, "features", _FEATURE_SETS)
        return list(_FEATURE_SETS[features])
    for index, name in enumerate(features):
        check_option(name, f"features[{index}]", _FEATURE_SETS["full"])
    return [str(name) for name in features]
