"""Eisenstein and Barzilay's BayesSeg: each segment has a language model of its own."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import gammaln

from sknlpsim._core.arrays import Array, IntArray, Matrix, Sparse, membership, row_sums
from sknlpsim._core.checks import check_number, check_option
from sknlpsim._core.parallel import map_items, workers
from sknlpsim.segmentation._base import BaseSegmenter
from sknlpsim.segmentation._costs import add_word_costs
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
    max_words, split_lines, output, n_jobs, verbose
        As for :class:`TopicSegmenter`.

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
        super()._check_length(sentences)
        check_search_size(sentences, self.n_segments, "prior")

    def _learn(self, corpus: list[Sentences], labels: list[IntArray] | None) -> None:
        if self.prior != "auto":
            self.prior_ = float(self.prior)
            return
        counts = self._gather("stem_counts", corpus)
        # Hard EM: segment, then maximise over the prior, until neither gains.
        self.prior_, best = _FIRST_PRIOR, -np.inf
        options = workers(self, "Estimating the prior")
        for _ in range(_MAX_ROUNDS if labels is None else 1):
            found = labels or [
                *map_items(_labels, counts, self.prior_, self.n_segments, **options)
            ]
            self.prior_, likelihood = best_prior(counts, found, self.prior_)
            if likelihood <= best + _LEAST_GAIN:
                break
            best = likelihood

    def _boundaries(self, sentences: Sentences, vectors: Matrix | None) -> IntArray:
        return bayes_boundaries(sentences.stem_counts, self.prior_, self.n_segments)


def bayes_boundaries(counts: Sparse, prior: float, n_segments: int | None) -> IntArray:
    """The most probable segmentation of sentences by their counts of words."""
    n, n_words = counts.shape
    costs = empty_band(n, longest_segment(n, n_segments))
    add_word_costs(costs, counts, np.full(n_words, prior), n_words * prior, once=False)
    return search(costs, _TIE_PENALTY, n_segments)


def best_prior(
    counts: list[Sparse], labels: list[IntArray], start: float
) -> tuple[float, float]:
    """Return the prior that makes these segments likeliest, and the log likelihood."""
    pairs = zip(counts, labels, strict=True)
    segments = [membership(row).T.tocsr() @ words for words, row in pairs if words.nnz]
    uses = np.concatenate([[], *(matrix.data for matrix in segments)])
    totals = np.concatenate([[], *map(row_sums, segments)])
    vocabularies = np.concatenate([[], *(np.full(*one.shape) for one in segments)])
    uses, repeats = np.unique(uses, return_counts=True)

    def loss(log_prior: Array) -> float:
        prior = np.exp(log_prior[0])
        in_totals = gammaln(totals + vocabularies * prior) - gammaln(
            vocabularies * prior
        )
        return in_totals.sum() - repeats @ (gammaln(uses + prior) - gammaln(prior))

    bounds = [np.log([MIN_PRIOR, MAX_PRIOR])]
    found = minimize(loss, [np.log(start)], jac="3-point", bounds=bounds)
    return float(np.exp(found.x[0]).clip(MIN_PRIOR, MAX_PRIOR)), -float(found.fun)


def _labels(counts: Sparse, prior: float, n_segments: int | None) -> IntArray:
    if (n := counts.shape[0]) < 2:
        return np.zeros(n, np.intp)
    cuts = bayes_boundaries(counts, prior, count_within(n_segments, n))
    return label_sentences(cuts, n)
