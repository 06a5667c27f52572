"""CLASSY's approximate oracle: how likely a person is to use each term."""

from collections import Counter

import numpy as np
from scipy.special import xlogy

from sknlpsim._core.arrays import Array, row_sums, safe_divide
from sknlpsim._core.checks import check_count, check_number
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._samples import (
    Sentence,
    SentenceScorer,
    group_by_topic,
)


def is_signature(
    counts: Array, background: Array, background_size: float, threshold: float
) -> Array:
    """Whether each term is significantly more frequent than in the background."""
    size = counts.sum()
    statistic = 2 * (
        _log_likelihood(counts, size)
        + _log_likelihood(background, background_size)
        - _log_likelihood(counts + background, size + background_size)
    )
    return (statistic > threshold) & (counts * background_size > background * size)


def _log_likelihood(hits: Array, trials: float) -> Array:
    rate = safe_divide(hits, trials)
    return xlogy(hits, rate) + xlogy(trials - hits, 1 - rate)


class CLASSYScorer(SentenceScorer):
    """Score sentences by query terms, signature terms and feedback, as CLASSY does.

    A term's probability is ``q / 4 + s / 4 + p / 2``: `q` if it is in the query, `s` if
    it is a signature term, and `p` the share of the likely sentences that hold it. A
    sentence scores the mean over its distinct content terms. The likely sentences are
    our reading: the best by `q` and `s` alone. CLASSY goes on with ``selection="qr"``.

    Parameters
    ----------
    significance : float, default=10.83
        The log-likelihood ratio above which a term is a signature; the default is
        p = 0.001.
    n_feedback : int, default=20
        Number of likely sentences. The thesis gives none; 20 fill a few summaries.

    Attributes
    ----------
    background_ : dict of str to int
        The count of each content stem in the sentences seen in :meth:`fit`. They should
        span many subjects: against its own text alone, a topic has no signature terms.

    Examples
    --------
    >>> from sknlpsim import CLASSYScorer, Topic, sentence_dataset
    >>> X, _, _ = sentence_dataset([Topic(["The fan is loud. It looks green."], "fan")])
    >>> CLASSYScorer().fit(X).predict(X)
    array([0.625, 0.   ])
    """

    def __init__(self, *, significance: float = 10.83, n_feedback: int = 20) -> None:
        self.significance = significance
        self.n_feedback = n_feedback

    def _fit(self, sentences: list[Sentence]) -> None:
        check_number(self.significance, "significance")
        check_count(self.n_feedback, "n_feedback")
        background: Counter[str] = Counter()
        for analysis, places in group_by_topic(sentences).items():
            rows = [sentences[place]._row for place in places]
            counts = row_sums(analysis.content_counts[rows].T).astype(int).tolist()
            background.update(dict(zip(analysis.stems, counts, strict=True)))
        self.background_ = dict(+background)
        self._background_size = background.total()

    def _score_topic(self, analysis: Analysis) -> Array:
        signatures = is_signature(
            row_sums(analysis.content_counts.T),
            np.array([self.background_.get(stem, 0) for stem in analysis.stems]),
            self._background_size,
            self.significance,
        )
        holds = analysis.content_counts.sign()
        prior = analysis.in_query / 4 + signatures / 4
        first_scores = safe_divide(holds @ prior, row_sums(holds))
        likely = np.argsort(-first_scores, kind="stable")[: self.n_feedback]
        likely = likely[first_scores[likely] > 0]
        feedback = safe_divide(row_sums(holds[likely].T), len(likely))
        return safe_divide(holds @ (prior + feedback / 2), row_sums(holds))
