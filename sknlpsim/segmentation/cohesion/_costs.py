"""The cost of every candidate segment, as the band that the search takes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches
from sklearn.utils.extmath import safe_sparse_dot

from sknlpsim._core.arrays import Array, IntArray, Matrix, Sparse
from sknlpsim._core.compile import kernel

_BATCH_SENTENCES = 256


def add_word_costs(
    costs: Array, counts: Sparse, priors: Array, concentration: float
) -> None:
    """Add each segment's Dirichlet-multinomial negative log likelihood, in place.

    A word counts once a sentence. It has probability ``(earlier uses + its prior) /
    (earlier words + concentration)``. The term that all segmentations share is left
    out, so a segment of one word costs 0.
    """
    if counts.nnz:
        growth = np.cumsum(np.log1p(np.arange(counts.nnz) / concentration))
        _add_word_costs(costs, counts.indptr, counts.indices, priors, np.r_[0, growth])


def add_scatter_costs(costs: Array, vectors: Matrix) -> None:
    """Add each segment's summed squared distances from its mean, in place."""
    n, longest = costs.shape
    if not sparse.issparse(vectors):
        vectors = vectors - vectors.mean(axis=0)
    squares, pairs = np.zeros(n), np.zeros(n)
    for rows in gen_batches(n, _BATCH_SENTENCES):
        near = vectors[max(0, rows.start + 1 - longest) : rows.stop]
        products = safe_sparse_dot(vectors[rows], near.T, dense_output=True)
        products = np.ascontiguousarray(products)
        _add_scatter_costs(costs, rows.start, products, squares, pairs)


def add_shortfall_costs(
    costs: Array, lengths: Array, floor: float, cost_of: Callable[[Array], Any]
) -> None:
    """Add ``cost_of(length / floor)`` to each segment of under `floor` in length."""
    ends = np.r_[0, np.cumsum(lengths)]
    for extra in range(costs.shape[1]):
        n_words = ends[extra + 1 :] - ends[: len(lengths) - extra]
        if not (short := np.flatnonzero(n_words < floor)).size:
            break
        costs[extra + short, extra] += cost_of(np.maximum(n_words[short], 1) / floor)


@kernel
def _add_word_costs(
    costs: Array, offsets: IntArray, words: IntArray, priors: Array, growth: Array
) -> None:
    """Extend all open segments by one sentence, visiting only its words' last uses."""
    n, longest = costs.shape
    latest, previous = np.full(len(priors), -1), np.empty(len(words), np.intp)
    sentence_of = np.empty(len(words), np.intp)
    reward, steps = np.zeros(n), np.zeros(longest)
    for last in range(n):
        steps[:] = 0
        for token in range(offsets[last], offsets[last + 1]):
            word, sentence_of[token] = words[token], last
            use = previous[token] = latest[word]
            latest[word], weight = token, priors[word]
            while use >= 0 and last - sentence_of[use] < longest:
                steps[last - sentence_of[use]] += np.log(1 + 1 / weight)
                use, weight = previous[use], weight + 1
        gained = 0.0
        for extra in range(min(longest, last + 1)):
            gained += steps[extra]
            reward[last - extra] += gained
            n_words = offsets[last + 1] - offsets[last - extra]
            costs[last, extra] += growth[n_words] - reward[last - extra]


@kernel
def _add_scatter_costs(
    costs: Array, first: int, products: Array, squares: Array, pairs: Array
) -> None:
    """`squares` and `pairs` hold running sums of dot products, one for each start."""
    for row in range(len(products)):
        last, own = first + row, products.shape[1] - len(products) + row
        with_last = -products[row, own]
        for extra in range(min(costs.shape[1], last + 1)):
            start = last - extra
            with_last += 2 * products[row, own - extra]
            squares[start] += products[row, own]
            pairs[start] += with_last
            costs[last, extra] += squares[start] - pairs[start] / (extra + 1)
