"""Rules that choose sentences by score within a budget, avoiding repetition.

Each takes the scores, a sparse row for each sentence and a `Budget`, which it fills.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.cluster import AgglomerativeClustering

from sknlpsim._core.arrays import Array, IntArray, Sparse, safe_divide, unit_range
from sknlpsim.summarization.features._measures import term_weights
from sknlpsim.summarization.scorers._protocol import Scores
from sknlpsim.summarization.topics._analysis import Analysis

SELECTIONS = ("coverage", "threshold", "mmr", "clustering", "qr")

# Clustering and QR compare all pairs, so they see only the best sentences: enough to
# fill the budget this many times, as in CLASSY.
_POOL_BUDGETS = 9
MAX_POOL_SENTENCES = 3000
# A sentence with less than this share of the best remaining gain, even of one that no
# longer fits, would only be padding.
_FILLER = 0.3
_ROUNDING = 1e-9


class Budget:
    """The sentences chosen so far, and those that may still be."""

    def __init__(
        self, lengths: IntArray, max_words: int, max_sentences: int | None
    ) -> None:
        self.lengths, self.words_left = lengths, max_words
        self.max_sentences = max_sentences
        self.available = lengths <= max_words
        self.chosen: list[int] = []

    def exclude(self, sentences: Array) -> None:
        """Rule some sentences out."""
        self.available[sentences] = False

    def take(self, sentence: int) -> None:
        """Choose a sentence if it is still available."""
        if self.available[sentence]:
            self.chosen.append(sentence)
            self.words_left -= int(self.lengths[sentence])
            self.available &= self.lengths <= self.words_left
            self.available &= len(self.chosen) != self.max_sentences
            self.available[sentence] = False

    def take_best(self, gains: Array, among: IntArray | None = None) -> int | None:
        """Choose the available sentence of the highest gain, if there is one."""
        among = np.arange(len(gains)) if among is None else among
        places = np.flatnonzero(self.available[among])
        if not len(places):
            return None
        best = int(among[places[gains[places].argmax()]])
        self.take(best)
        return best


class Rule(NamedTuple):
    """One of the `SELECTIONS` or a user's function, with the settings of all."""

    selection: str | Callable[..., Any]
    threshold: float
    diversity: float


def select(
    rule: Rule, analysis: Analysis, scored: Scores, rows: IntArray, budget: Budget
) -> None:
    """Fill the budget from the candidates in `rows`."""
    scores, terms, weights = scored.sentences[rows], scored.terms, scored.weights
    if rule.selection == "coverage":
        if terms is None or weights is None:
            terms, weights = analysis.terms, term_weights(analysis)
        select_by_coverage(scores, sparse.csr_matrix(terms)[rows], budget, weights)
        return
    vectors = analysis.vectors[rows]
    if callable(rule.selection):
        for index in rule.selection(scores, vectors, budget.lengths.copy()):
            budget.take(index)
    elif rule.selection == "threshold":
        select_by_threshold(scores, vectors, budget, rule.threshold)
    elif rule.selection == "mmr":
        select_by_mmr(scores, vectors, budget, rule.diversity)
    elif rule.selection == "clustering":
        select_by_clustering(scores, vectors, budget, rule.threshold)
    else:
        select_by_qr(scores, vectors, budget)


def select_by_coverage(
    scores: Array, terms: Sparse, budget: Budget, weights: Array
) -> None:
    """Discount each score by the share of its terms' weight that is already said."""
    scores = scores - min(scores.min(), 0)
    totals, unsaid = terms @ weights, weights.copy()
    gains, worthy = scores, np.arange(len(scores))
    while (chosen := budget.take_best(gains[worthy], among=worthy)) is not None:
        unsaid[terms[chosen].indices] = 0
        fresh = safe_divide(terms @ unsaid, totals)
        budget.exclude(fresh == 0)
        gains = scores * fresh
        worthy = np.flatnonzero(gains >= _FILLER * gains.max())


def select_by_threshold(
    scores: Array, vectors: Sparse, budget: Budget, threshold: float
) -> None:
    """Go down the scores, skipping whatever is too like a chosen sentence."""
    while (chosen := budget.take_best(scores)) is not None:
        budget.exclude(cosines(vectors, chosen) > threshold + _ROUNDING)


def select_by_mmr(
    scores: Array, vectors: Sparse, budget: Budget, diversity: float
) -> None:
    """Trade the score against the highest cosine with a chosen sentence."""
    gains = scores = unit_range(scores)
    redundancy = np.zeros(len(scores))
    while (chosen := budget.take_best(gains)) is not None:
        redundancy = np.maximum(redundancy, cosines(vectors, chosen))
        gains = (1 - diversity) * scores - diversity * redundancy


def select_by_clustering(
    scores: Array, vectors: Sparse, budget: Budget, threshold: float
) -> None:
    """Take the most central sentence of each group, groups by their total score."""
    pool, similarities = _best_sentences(scores, vectors, budget)
    labels = np.zeros(len(pool), dtype=int)
    if len(pool) > 1:
        labels = AgglomerativeClustering(
            n_clusters=None,
            metric="precomputed",
            linkage="average",
            distance_threshold=1 - threshold + _ROUNDING,
        ).fit_predict(np.maximum(1 - similarities, 0))
    merits = unit_range(scores)[pool]
    for label in np.argsort(-np.bincount(labels, merits), kind="stable"):
        members = np.flatnonzero(labels == label)
        centrality = similarities[np.ix_(members, members)].sum(axis=1)
        # The pool is in order of score, so the higher score wins a tie.
        budget.take_best(centrality.round(9), among=pool[members])


def select_by_qr(scores: Array, vectors: Sparse, budget: Budget) -> None:
    """Pivot on the row of the largest L1 norm in LSI space, and project it out."""
    pool, similarities = _best_sentences(scores, vectors, budget)
    variances, axes = np.linalg.eigh(similarities)
    # The thesis gives no number of dimensions, so the stronger half of the axes is
    # kept. A sentence unlike all others has an axis of variance 1, which must survive.
    kept = variances >= max(min(np.median(variances), 1) - _ROUNDING, _ROUNDING)
    rows = axes[:, kept] * np.sqrt(variances[kept])
    # The small constant keeps the worst sentence from becoming a row of zeros.
    merits = (scores - min(scores.min(), 0))[pool]
    merits = safe_divide(merits, merits.max()) + 1e-3
    rows *= safe_divide(merits, np.abs(rows).sum(axis=1))[:, None]
    norms = merits
    while (chosen := budget.take_best(norms.round(9), among=pool)) is not None:
        pivot = rows[pool == chosen][0]
        rows -= np.outer(safe_divide(rows @ pivot, pivot @ pivot), pivot)
        norms = np.abs(rows).sum(axis=1)
        budget.exclude(pool[norms < _ROUNDING])


def cosines(vectors: Sparse, row: int) -> Array:
    """The cosine of every unit row with one of them."""
    return vectors @ vectors[row].toarray().ravel()


def _best_sentences(
    scores: Array, vectors: Sparse, budget: Budget
) -> tuple[IntArray, Array]:
    """The pool of best sentences that fit the budget, and their cosines."""
    ranked = np.argsort(-scores, kind="stable")
    ranked = ranked[budget.available[ranked]]
    pool = ranked[budget.lengths[ranked].cumsum() <= _POOL_BUDGETS * budget.words_left]
    if len(pool) > MAX_POOL_SENTENCES:
        raise ValueError(
            f"max_words={budget.words_left} needs all pairs of {len(pool):,} sentences "
            f"compared, and the limit is {MAX_POOL_SENTENCES:,}. Lower max_words, or "
            'use selection="coverage", "mmr" or "threshold".'
        )
    return pool, (vectors[pool] @ vectors[pool].T).toarray()
