"""The cost of every candidate segment, as the band that the search takes."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches
from sklearn.utils.extmath import safe_sparse_dot

from sknlpsim._core.arrays import Array, IntArray, Matrix, Sparse
from sknlpsim._core.compile import kernel

_BATCH_SENTENCES = 256


class Costs(NamedTuple):
    """What the search minimises."""

    segments: Array
    boundary: float | Array


def add_word_costs(
    costs: Array, counts: Sparse, priors: Array, concentration: float, *, once: bool
) -> None:
    """Add each segment's Dirichlet-multinomial negative log likelihood, in place.

    A word has probability ``(earlier uses + its prior) / (earlier words +
    concentration)``. The terms that all segmentations share are left out, so a segment
    of one word costs 0. With `once`, a word counts once a sentence.
    """
    if counts.nnz:
        repeats = (counts.data.clip(max=1) if once else counts.data).astype(np.intp)
        sizes = np.append(0, repeats.cumsum())[counts.indptr]
        growth = np.cumsum(np.log1p(np.arange(sizes[-1]) / concentration))
        rows = counts.indptr, counts.indices, repeats, sizes
        _add_word_costs(costs, rows, priors, np.append(0, growth))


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
    costs: Array, rows: tuple[IntArray, ...], priors: Array, growth: Array
) -> None:
    """Extend all open segments by one sentence, visiting only its words' last uses."""
    offsets, words, repeats, sizes = rows
    n, longest = costs.shape
    latest, previous = np.full(len(priors), -1), np.empty(len(words), np.intp)
    sentence_of = np.empty(len(words), np.intp)
    reward, steps = np.zeros(n), np.zeros(longest)
    for last in range(n):
        steps[:] = 0
        for token in range(offsets[last], offsets[last + 1]):
            word, sentence_of[token] = words[token], last
            previous[token], latest[word] = latest[word], token
            for repeat in range(repeats[token]):
                use, weight = previous[token], priors[word] + repeat
                if repeat:
                    steps[0] += np.log(weight / priors[word])
                while use >= 0 and last - sentence_of[use] < longest:
                    steps[last - sentence_of[use]] += np.log(1 + repeats[use] / weight)
                    use, weight = previous[use], weight + repeats[use]
        gained = 0.0
        for extra in range(min(longest, last + 1)):
            gained += steps[extra]
            reward[last - extra] += gained
            n_words = sizes[last + 1] - sizes[last - extra]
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
