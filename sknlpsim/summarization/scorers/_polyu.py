"""PolyU's linear mix of signals, first for paragraphs and then for their sentences."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sknlpsim._core.arrays import Array, unit_range
from sknlpsim._core.checks import check_count, check_number, check_option
from sknlpsim.sentiment._lexicon import lexicon_scores
from sknlpsim.summarization.features._measures import (
    centroid_similarity,
    query_similarity,
    token_means,
    token_sentiment,
)
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._samples import Sentence, SentenceScorer

# PolyU's weights are unpublished. In ours the subject comes first, and the other four
# signals together weigh as much as one cosine.
_DEFAULT_WEIGHTS = {
    "centroid": 1.0,
    "query": 1.0,
    "positive": 0.25,
    "negative": 0.25,
    "opinion": 0.25,
    "position": 0.25,
}
_SENTIMENT_SIGNALS = {"positive", "negative", "opinion"}


class PolyUScorer(SentenceScorer):
    """Score the sentences of the best paragraphs by a linear mix, as PolyU does.

    The signals are the cosine with the topic's ``centroid`` and with the ``query``, the
    ``positive`` and the ``negative`` sentiment per word, the share of ``opinion``
    words, and an early ``position``. A paragraph has the mean of its sentences' mix
    without position. Signals and mixes are scaled to [0, 1]; a sentence that is ruled
    out scores minus infinity. PolyU goes on with ``selection="mmr"`` and
    ``max_sentences=20``.

    Parameters
    ----------
    weights : mapping of str to float, default=None
        The weight of each signal that counts. PolyU's are unpublished; None is 1 for
        the two cosines and 0.25 for the rest.
    min_words : int, default=6
        Shorter sentences are ruled out.
    threshold : float, default=0.3
        A score, on the topic's own scale from 0 to 1: paragraphs, and then sentences,
        below it are ruled out. Higher keeps fewer.
    lexicon : "vader", path or mapping, default="vader"
        Word sentiment, as for :func:`~sknlpsim.sentiment.load_lexicon`.

    Attributes
    ----------
    weights_ : dict of str to float
        The weights in use.
    lexicon_ : dict of str to float
        The score of each word.

    Examples
    --------
    >>> from sknlpsim import PolyUScorer, Topic, sentence_dataset
    >>> X, _, _ = sentence_dataset([Topic(["The fan is far too loud. Avoid it."])])
    >>> PolyUScorer().fit(X).predict(X)
    array([  1., -inf])
    """

    def __init__(
        self,
        *,
        weights: Mapping[str, float] | None = None,
        min_words: int = 6,
        threshold: float = 0.3,
        lexicon: Any = "vader",
    ) -> None:
        self.weights = weights
        self.min_words = min_words
        self.threshold = threshold
        self.lexicon = lexicon

    def _fit(self, sentences: list[Sentence]) -> None:
        check_count(self.min_words, "min_words", minimum=0)
        check_number(self.threshold, "threshold", high=1)
        weights = _DEFAULT_WEIGHTS if self.weights is None else self.weights
        if not isinstance(weights, Mapping):
            raise ValueError(f"weights must map signals to numbers; got {weights!r}.")
        for name, weight in weights.items():
            check_option(name, "Each key of weights", _DEFAULT_WEIGHTS)
            check_number(weight, f"weights[{name!r}]", low=-np.inf, above_low=True)
        self.weights_ = {name: float(weight) for name, weight in weights.items()}
        self.lexicon_ = lexicon_scores(self.lexicon)

    def _score_topic(self, analysis: Analysis) -> Array:
        scores = np.full(len(analysis), -np.inf)
        rows = np.flatnonzero(analysis.lengths >= self.min_words)
        if not len(rows):
            return scores
        weights = np.array([self.weights_.get(name, 0) for name in _DEFAULT_WEIGHTS])
        signals = unit_range(self._signals(analysis)[rows]) * weights
        paragraphs = np.cumsum([s.opens_paragraph for s in analysis.sentences])[rows]
        _, paragraphs, sizes = np.unique(
            paragraphs, return_inverse=True, return_counts=True
        )
        means = np.bincount(paragraphs, signals[:, :-1].sum(axis=1)) / sizes
        picked = unit_range(means)[paragraphs] >= self.threshold
        mixes = unit_range(signals[picked].sum(axis=1))
        scores[rows[picked]] = np.where(mixes >= self.threshold, mixes, -np.inf)
        return scores

    def _signals(self, analysis: Analysis) -> Array:
        """One column for each of the default weights, in their order."""
        sentiment = np.zeros(len(analysis.token_words))
        if _SENTIMENT_SIGNALS.intersection(self.weights_):
            sentiment = token_sentiment(analysis, self.lexicon, self.lexicon_)
        return np.column_stack(
            [
                centroid_similarity(analysis),
                query_similarity(analysis),
                token_means(analysis, np.maximum(sentiment, 0)),
                token_means(analysis, np.maximum(-sentiment, 0)),
                token_means(analysis, sentiment != 0),
                1 - analysis.positions,
            ]
        )
