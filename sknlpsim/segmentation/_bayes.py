"""Eisenstein and Barzilay's BayesSeg: each segment has a language model of its own."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import digamma, gammaln

from sknlpsim._core.arrays import Array, IntArray, Matrix, Sparse, membership, row_sums
from sknlpsim._core.checks import check_number, check_option
from sknlpsim._core.compile import kernel
from sknlpsim._core.parallel import map_items, workers
from sknlpsim.segmentation._base import BaseSegmenter
from sknlpsim.segmentation._search import (
    check_search_size,
    count_within,
    empty_band,
    longest_segment,
    search,
)
from sknlpsim.segmentation._sentences import Sentences, label_sentences

MIN_PRIOR, MAX_PRIOR = 1e-6, 1e3

_FIRST_PRIOR = 0.2
_MAX_ROUNDS, _LEAST_GAIN = 20, 1e-6
# The model has no penalty. This one keeps rounding errors from paying for a boundary.
_TIE_PENALTY = 1e-6


class Tallies(NamedTuple):
    """All that the likelihood needs of some segments."""

    counts: Array  # Of each word in each segment, without the zeros.
    totals: Array  # Of each segment's words.
    vocabularies: Array  # For each segment, the distinct words of its document.


class BayesSegmenter(BaseSegmenter):
    """Cut documents with BayesSeg (Eisenstein and Barzilay).

    It finds exactly the segmentation under which the stems of content words are most
    probable, each segment being a Dirichlet-multinomial. A boundary costs nothing, so
    without `n_segments` it cuts too often; :class:`TopicSegmenter` is the remedy.

    To keep time and memory linear, a segment has at most 1,000 sentences, or twice the
    mean if `n_segments` calls for more. A document has at most 250,000.

    Parameters
    ----------
    n_segments : int, default=None
        The number of segments in each document. None takes the most probable.
    prior : float or "auto", default=0.2
        The prior count of each word in a segment, from 1e-6 to 1,000. Higher gives
        fewer segments. "auto" estimates one for the corpus in `fit`: from the true
        segments if there are labels, or else by segmenting and refitting it in turn.
    max_words : int, default=None
        No segment is longer. One that would be is divided where its sentences agree
        least, even if that makes more than `n_segments`.
    split_lines : bool, default=False
        Whether every line end in a string closes a sentence, as in transcripts.
    output : {"segments", "texts"}, default="segments"
        What `transform` gives: each document's segments, or the texts of all in one
        flat array, for the next step of a Pipeline.
    n_jobs : int, default=None
        The number of processes that share the documents.
    verbose : int, default=0
        Whether to show progress bars.

    Attributes
    ----------
    prior_ : float
        The prior in use.

    Examples
    --------
    >>> from sknlpsim import BayesSegmenter
    >>> text = (
    ...     "The storm closed the harbour. Ships wait for the storm to pass. "
    ...     "Knead the dough well. Bake the dough for an hour."
    ... )
    >>> BayesSegmenter(n_segments=2).fit_predict([text])[0]
    array([0, 0, 1, 1])
    """

    def __init__(
        self,
        *,
        n_segments: int | None = None,
        prior: float | str = 0.2,
        max_words: int | None = None,
        split_lines: bool = False,
        output: str = "segments",
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.n_segments = n_segments
        self.prior = prior
        self.max_words = max_words
        self.split_lines = split_lines
        self.output = output
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _check_parameters(self) -> None:
        if isinstance(self.prior, str):
            check_option(self.prior, "prior", ["auto"])
        else:
            check_number(self.prior, "prior", low=MIN_PRIOR, high=MAX_PRIOR)

    def _check_length(self, sentences: Sentences) -> None:
        check_search_size(sentences, self.n_segments, "BayesSegmenter", "prior")

    def _learn(self, corpus: list[Sentences], labels: list[IntArray] | None) -> None:
        if self.prior != "auto":
            self.prior_ = float(self.prior)
            return
        counts = self._gather("stem_counts", corpus)
        if labels is None:
            self.prior_ = self._alternate(counts)
        else:
            self.prior_, _ = best_prior(tally(counts, labels), _FIRST_PRIOR)

    def _alternate(self, counts: list[Sparse]) -> float:
        """Hard EM: segment, then maximise over the prior, until neither gains."""
        prior, best = _FIRST_PRIOR, -np.inf
        for _ in range(_MAX_ROUNDS):
            labels = map_items(
                _labels,
                counts,
                prior,
                self.n_segments,
                **workers(self, "Estimating the prior"),
            )
            prior, likelihood = best_prior(tally(counts, list(labels)), prior)
            if likelihood <= best + _LEAST_GAIN:
                break
            best = likelihood
        return prior

    def _boundaries(self, sentences: Sentences, vectors: Matrix | None) -> IntArray:
        return bayes_boundaries(sentences.stem_counts, self.prior_, self.n_segments)


def bayes_boundaries(counts: Sparse, prior: float, n_segments: int | None) -> IntArray:
    """The most probable segmentation of sentences by their counts of words."""
    n, n_words = counts.shape
    costs = empty_band(n, longest_segment(n, n_segments))
    # These tables hold the log gammas of the likelihood. They leave out the log of the
    # vocabulary size for each word, which is the same in all segmentations.
    earlier = np.arange(counts.sum())
    by_word = np.r_[0, np.cumsum(np.log1p(earlier / prior))]
    by_total = np.r_[0, np.cumsum(np.log1p(earlier / (n_words * prior)))]
    rows = counts.indptr, counts.indices, counts.data.astype(np.intp)
    _fill_costs(costs, rows, n_words, by_word, by_total)
    return search(costs, _TIE_PENALTY, n_segments)


def tally(counts: list[Sparse], labels: list[IntArray]) -> Tallies:
    """Count the words in the segments of each document."""
    segments = [
        (membership(row).T @ matrix).tocsr()
        for matrix, row in zip(counts, labels, strict=True)
        if matrix.nnz
    ]
    return Tallies(
        np.concatenate([[], *(matrix.data for matrix in segments)]),
        np.concatenate([[], *map(row_sums, segments)]),
        np.concatenate([[], *(np.full(*matrix.shape) for matrix in segments)]),
    )


def log_likelihood(tallies: Tallies, prior: float) -> float:
    """Sum the Dirichlet-multinomial log likelihood of each segment's words."""
    counts, totals, sizes = tallies
    in_words = (gammaln(counts + prior) - gammaln(prior)).sum()
    in_totals = (gammaln(totals + sizes * prior) - gammaln(sizes * prior)).sum()
    return float(in_words - in_totals)


def slope(tallies: Tallies, prior: float) -> float:
    """The derivative of `log_likelihood` by the log of the prior."""
    counts, totals, sizes = tallies
    in_words = (digamma(counts + prior) - digamma(prior)).sum()
    in_totals = sizes @ (digamma(totals + sizes * prior) - digamma(sizes * prior))
    return float(prior * (in_words - in_totals))


def best_prior(tallies: Tallies, start: float) -> tuple[float, float]:
    """Return the most likely prior, and the log likelihood under it."""

    def loss(log_prior: Array) -> tuple[float, float]:
        prior = np.exp(log_prior[0])
        return -log_likelihood(tallies, prior), -slope(tallies, prior)

    bounds = [np.log([MIN_PRIOR, MAX_PRIOR])]
    found = minimize(loss, [np.log(start)], method="L-BFGS-B", jac=True, bounds=bounds)
    return float(np.exp(found.x[0]).clip(MIN_PRIOR, MAX_PRIOR)), -float(found.fun)


@kernel
def _fill_costs(
    costs: Array,
    rows: tuple[IntArray, IntArray, IntArray],
    n_words: int,
    by_word: Array,
    by_total: Array,
) -> None:
    """Grow each segment backwards from its last sentence."""
    offsets, words, repeats = rows
    n, longest = costs.shape
    seen = np.zeros(n_words, np.intp)
    for last in range(n):
        first, total, reward = max(0, last + 1 - longest), 0, 0.0
        for start in range(last, first - 1, -1):
            for place in range(offsets[start], offsets[start + 1]):
                word, repeat = words[place], repeats[place]
                reward += by_word[seen[word] + repeat] - by_word[seen[word]]
                seen[word] += repeat
                total += repeat
            costs[last, last - start] = by_total[total] - reward
        for place in range(offsets[first], offsets[last + 1]):
            seen[words[place]] = 0


def _labels(counts: Sparse, prior: float, n_segments: int | None) -> IntArray:
    n = counts.shape[0]
    if n < 2:
        return np.zeros(n, np.intp)
    return label_sentences(
        bayes_boundaries(counts, prior, count_within(n_segments, n)), n
    )
