"""How common each feature is: in ordinary text, and in the articles so far.

The statistics begin as those of some imaginary articles, and real ones add to them. So
what three articles share stays rare, and what three thousand share does not.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypedDict

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import (
    Array,
    IntArray,
    Sparse,
    column_frequencies,
    members_of,
    membership,
    row_norms,
    row_sums,
    safe_divide,
)
from sknlpsim.news._matrix import Background, EntityMatrix, widening
from sknlpsim.news.features._weighting import BATCH_CELLS, inverse_frequencies, weigh

# The imagined articles must outweigh a keyword search of a hundred results, or the
# words of its one story would pass for common. Thousands of articles outweigh them.
PRIOR_ARTICLES = 700
# Ordinary text explains nearly all the n-grams of real articles, but only two thirds of
# those in codes or made-up words. The imagined articles count for nothing below the
# first of these shares, and in full above the second.
_UNFIT, _FIT = 0.75, 0.9
_JUDGED_ARTICLES = 200
# Articles that have left a feed's window still count, with at most the weight of this
# many, so that the statistics follow the news. Only this many of their features are
# kept, so that the model stops growing.
_REMEMBERED_ARTICLES, REMEMBERED_FEATURES = 5_000, 50_000


class Frequencies(TypedDict):
    """Sums over the articles so far, in which the older ones count for less."""

    holders: Array  # For each column, the articles that hold it.
    languages: Array  # Sorted; the rest has a row for each.
    unit_sums: Sparse  # The sum of the rows at length 1, with the IDF divided out.
    totals: Array  # In the order of `_Totals`.


class _Totals(NamedTuple):
    n_articles: Array
    length: Array  # Occurrences of features.
    length_per_norm: Array
    ordinary_length: Array  # The occurrences that ordinary text would explain.


class Ordinary(NamedTuple):
    """The columns that occur in a language's ordinary text."""

    columns: IntArray
    rates: Array  # Per occurrence of any feature.
    coverage: float  # The share of more such text that its features would make up.


def learn_weights(
    counts: Sparse,
    languages: Sequence[str],
    known: Frequencies | None,
    n_kept: int,
    ordinary_of: Callable[[str], Ordinary] | None = None,
    power: float = 1,
) -> tuple[Frequencies, Array, Background]:
    """Add articles to the sums, and replace their counts by log-TF-IDF in place.

    Return the sums, the columns' factors, and the background of these articles and of
    `n_kept` earlier ones. Without `ordinary_of`, ordinary text holds no feature.
    """
    known = known or Frequencies(  # The sums before the first article.
        holders=np.zeros(counts.shape[1]),
        languages=np.empty(0, str),
        unit_sums=sparse.csr_matrix((0, counts.shape[1]), dtype=np.float32),
        totals=np.empty((0, len(_Totals._fields))),
    )
    names = np.union1d(known["languages"], languages)
    codes = np.searchsorted(names, languages)
    widen = widening(known["languages"], names)
    earlier_totals = widen @ known["totals"]
    totals, lengths = _Totals(*earlier_totals.T.copy()), row_sums(counts)
    totals.n_articles[:] += np.bincount(codes, minlength=len(names))
    totals.length[:] += np.bincount(codes, lengths, len(names))

    n_imagined = np.full(len(names), float(PRIOR_ARTICLES))
    expected = sparse.csr_matrix((len(names), counts.shape[1]))
    if ordinary_of is not None:
        ordinary = [*map(ordinary_of, names.tolist())]
        for code, own in enumerate(members_of(codes)):
            share = _ordinary_share(counts[own[:_JUDGED_ARTICLES]], ordinary[code])
            totals.ordinary_length[code] += share * lengths[own].sum()
        fit = safe_divide(totals.ordinary_length, totals.length)
        n_imagined *= np.interp(fit, [_UNFIT, _FIT], [0, 1])
        expected = _expected_counts(ordinary, totals, counts.shape[1])
    # The chance that an ordinary article holds each feature, if counts are Poisson.
    chances = -(-expected).expm1()

    holders = known["holders"] + column_frequencies(counts)
    imagined = n_imagined * totals.n_articles / totals.n_articles.sum()
    n_articles = totals.n_articles.sum() + imagined.sum()
    idf = inverse_frequencies(holders + imagined @ chances, n_articles, "bm25") ** power
    weigh(counts, "log-tfidf", idf)

    to_unit = safe_divide(1, row_norms(counts))
    totals.length_per_norm[:] += np.bincount(codes, lengths * to_unit, len(names))
    # The row of an ordinary article: each chance times the log-TF that it would have.
    chances.data *= 1 + np.log(expected.data / chances.data)
    rows = sparse.diags(safe_divide(totals.length_per_norm, totals.length)) @ chances
    earlier_sums = widen @ known["unit_sums"]
    n_earlier = _Totals(*earlier_totals.T).n_articles
    # The share of the earlier articles that have left the window.
    gone = max(1 - safe_divide(n_kept, n_earlier.sum()), 0)
    background = Background(
        languages=names,
        sums=_scaled(sparse.diags(n_imagined) @ rows + gone * earlier_sums, idf),
        ordinary=_scaled(rows, idf),
        sizes=(n_imagined + gone * n_earlier)[:, None],
        source=np.zeros(len(idf), np.int16),
    )
    sums = (
        membership(codes, len(names), to_unit.astype(counts.dtype)).T.tocsr() @ counts
    )
    frequencies = Frequencies(
        holders=holders,
        languages=names,
        unit_sums=(earlier_sums + _scaled(sums, 1 / idf)).astype(np.float32),
        totals=np.column_stack(totals),
    )
    return frequencies, idf, background


class Carryover:
    """What an update keeps: the columns of the window, and the commonest others."""

    def __init__(self, known: Frequencies, window: Sparse, idf: Array) -> None:
        self._known, self._window, self._idf = known, window, idf
        is_kept = column_frequencies(window) > 0
        others = np.flatnonzero(~is_kept)
        order = np.argsort(-known["holders"][others], kind="stable")
        is_kept[others[order[:REMEMBERED_FEATURES]]] = True
        self.kept = np.flatnonzero(is_kept)
        n_known = max(_Totals(*known["totals"].T).n_articles.sum(), 1)
        # The factor that keeps the weight of the earlier articles within bounds.
        self.fading = min(1, (window.shape[0] + _REMEMBERED_ARTICLES) / n_known)

    def frequencies(self, places: IntArray, n_columns: int) -> Frequencies:
        """Fade the sums, and move the kept columns to their new `places`."""
        known, holders = self._known, np.zeros(n_columns)
        holders[places] = self.fading * known["holders"][self.kept]
        sums = known["unit_sums"][:, self.kept]
        parts = self.fading * sums.data, places[sums.indices], sums.indptr
        return Frequencies(
            holders=holders,
            languages=known["languages"],
            unit_sums=sparse.csr_matrix(parts, (sums.shape[0], n_columns)),
            totals=self.fading * known["totals"],
        )

    def rows(self, places: IntArray, idf: Array) -> EntityMatrix:
        """Move the window's kept columns to `places` and renew their IDF, in place."""
        window, kept = self._window, self.kept
        columns = np.zeros(window.shape[1], window.indices.dtype)
        ratios = np.zeros(window.shape[1], window.dtype)
        columns[kept], ratios[kept] = places, idf[places] / self._idf[kept]
        for start in range(0, window.nnz, BATCH_CELLS):
            cells = slice(start, start + BATCH_CELLS)
            window.data[cells] *= ratios.take(window.indices[cells])
            window.indices[cells] = columns.take(window.indices[cells])
        parts = window.data, window.indices, window.indptr
        return EntityMatrix(parts, (window.shape[0], len(idf)))


def _ordinary_share(counts: Sparse, ordinary: Ordinary) -> float:
    is_ordinary = np.zeros(counts.shape[1], bool)
    is_ordinary[ordinary.columns] = True
    held = counts.data[is_ordinary[counts.indices]].sum()
    return float(safe_divide(held, counts.data.sum() * ordinary.coverage))


def _expected_counts(
    ordinary: list[Ordinary], totals: _Totals, n_columns: int
) -> Sparse:
    """Count the features in an ordinary article of each language's usual length."""
    lengths = np.maximum(safe_divide(totals.length, totals.n_articles), 1)
    parts = (
        np.concatenate([o.rates * n for o, n in zip(ordinary, lengths, strict=True)]),
        np.concatenate([o.columns for o in ordinary]),
        np.cumsum([0, *(len(o.columns) for o in ordinary)]),
    )
    return sparse.csr_matrix(parts, (len(ordinary), n_columns))


def _scaled(matrix: Sparse, factors: Array) -> Sparse:
    matrix = sparse.csr_matrix(matrix, dtype=np.float32)
    matrix.data *= factors[matrix.indices]
    return matrix
