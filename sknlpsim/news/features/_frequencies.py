"""How common each feature is: in ordinary text, and in the articles so far.

The statistics begin as those of some imaginary articles, and real ones add to them. So
what three articles share stays rare, and what three thousand share does not.
"""

from abc import abstractmethod
from typing import Any, NamedTuple, TypedDict

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import (
    Array,
    IntArray,
    Sparse,
    batches,
    column_frequencies,
    members_of,
    membership,
    row_norms,
    row_sums,
    safe_divide,
    scaled_rows,
)
from sknlpsim.news._articles import Articles
from sknlpsim.news._matrix import Background, EntityMatrix, stacked, widening
from sknlpsim.news.features._base import DocumentVectorizer, Window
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


class CountingVectorizer(DocumentVectorizer):
    """Log-TF-IDF of counted features, whose statistics outlive a feed's window."""

    _idf_power = 1.0
    _background: Background | None
    _frequencies: Frequencies
    idf_: Array

    @abstractmethod
    def _extend(
        self, articles: Articles, old: "Carryover | None"
    ) -> tuple[EntityMatrix, IntArray]:
        """Add to the kept columns and count; also tell where those columns went."""

    def _ordinary(self, languages: list[str]) -> tuple[Sparse, Array] | None:
        """Tell how each language's ordinary text holds the columns, if it holds any.

        Return their rates per occurrence of any feature, in a row for each language,
        and the share of more such text that the features of each would make up.
        """
        return None

    def _learn(self, articles: Articles, y: Any, window: Window | None) -> EntityMatrix:
        old = Carryover(self._frequencies, window, self.idf_) if window else None
        features, places = self._extend(articles, old)
        languages, width = articles.languages(self.n_jobs), features.shape[1]
        if not (old and window):
            return self._weighed(features, languages, _no_frequencies(width), 0)
        known = old.frequencies(places, width)
        self._weighed(features, languages, known, len(window.rows))
        parts = [old.rows(places, self.idf_), features]
        del old, features
        return stacked(parts)

    def _weighed(
        self,
        counts: EntityMatrix,
        languages: list[str],
        known: Frequencies,
        n_kept: int,
    ) -> EntityMatrix:
        """Add articles to the sums, and replace their counts by weights in place.

        The background is for these articles and `n_kept` earlier ones.
        """
        names = np.union1d(known["languages"], languages)
        codes = np.searchsorted(names, languages)
        widen = widening(known["languages"], names)
        totals, lengths = (
            _Totals(*(widen @ known["totals"]).T),
            np.ravel(counts.sum(axis=1)),
        )
        n_earlier, earlier_sums = totals.n_articles.copy(), widen @ known["unit_sums"]
        totals.n_articles[:] += np.bincount(codes, minlength=len(names))
        totals.length[:] += np.bincount(codes, lengths, len(names))

        n_imagined = np.full(len(names), float(PRIOR_ARTICLES))
        # The counts in an ordinary article of each language's usual length.
        expected = sparse.csr_matrix((len(names), counts.shape[1]))
        if ordinary := self._ordinary(names.tolist()):
            rates, coverage = ordinary
            shares = safe_divide(_ordinary_shares(counts, codes, rates), coverage)
            totals.ordinary_length[:] += shares * np.bincount(
                codes, lengths, len(names)
            )
            fit = safe_divide(totals.ordinary_length, totals.length)
            n_imagined *= np.interp(fit, [_UNFIT, _FIT], [0, 1])
            usual = np.maximum(safe_divide(totals.length, totals.n_articles), 1)
            expected = scaled_rows(rates, usual)
        # The chance that an ordinary article holds each feature, if counts are Poisson.
        chances = -(-expected).expm1()

        holders = known["holders"] + column_frequencies(counts)
        imagined = n_imagined * totals.n_articles / totals.n_articles.sum()
        n_articles = totals.n_articles.sum() + imagined.sum()
        idf = inverse_frequencies(holders + imagined @ chances, n_articles, "bm25")
        self.idf_ = idf = idf**self._idf_power
        weigh(counts, "log-tfidf", idf)

        to_unit = safe_divide(1, row_norms(counts))
        totals.length_per_norm[:] += np.bincount(codes, lengths * to_unit, len(names))
        # The row of an ordinary article: each chance times the log-TF it would have.
        chances.data *= 1 + np.log(expected.data / chances.data)
        rows = scaled_rows(chances, safe_divide(totals.length_per_norm, totals.length))
        # The share of the earlier articles that have left the window.
        gone = max(1 - safe_divide(n_kept, n_earlier.sum()), 0)
        counts.background = self._background = Background(
            languages=names,
            sums=_scaled(scaled_rows(rows, n_imagined) + gone * earlier_sums, idf),
            ordinary=_scaled(rows, idf),
            sizes=(n_imagined + gone * n_earlier)[:, None],
            source=np.zeros(len(idf), np.int16),
        )
        by_language = membership(codes, len(names), to_unit.astype(counts.dtype))
        sums = _scaled(by_language.T.tocsr() @ counts, 1 / idf)
        self._frequencies = Frequencies(
            holders=holders,
            languages=names,
            unit_sums=earlier_sums.astype(np.float32) + sums,
            totals=np.column_stack(totals),
        )
        return counts


class Carryover:
    """What an update keeps: the columns of the window, and the commonest others."""

    def __init__(self, known: Frequencies, window: Window, idf: Array) -> None:
        self._known, self._window, self._idf = known, window.features(), idf
        is_kept = column_frequencies(self._window) > 0
        others = np.flatnonzero(~is_kept)
        is_kept[others[largest(known["holders"][others], REMEMBERED_FEATURES)]] = True
        self.kept = np.flatnonzero(is_kept)
        n_known = max(_Totals(*known["totals"].T).n_articles.sum(), 1)
        # The factor that keeps the weight of the earlier articles within bounds.
        self.fading = min(1, (len(window.rows) + _REMEMBERED_ARTICLES) / n_known)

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
        for cells in batches(window.nnz, BATCH_CELLS):
            window.data[cells] *= ratios.take(window.indices[cells])
            window.indices[cells] = columns.take(window.indices[cells])
        parts = window.data, window.indices, window.indptr
        return EntityMatrix(parts, (window.shape[0], len(idf)))


def largest(values: Array, count: int) -> IntArray | slice:
    """Index, in their order, the `count` largest values."""
    if len(values) <= count:
        return slice(None)
    return np.sort(np.argsort(-values, kind="stable")[:count])


def _no_frequencies(n_columns: int) -> Frequencies:
    return Frequencies(
        holders=np.zeros(n_columns),
        languages=np.empty(0, str),
        unit_sums=sparse.csr_matrix((0, n_columns), dtype=np.float32),
        totals=np.empty((0, len(_Totals._fields))),
    )


def _ordinary_shares(counts: Sparse, codes: IntArray, rates: Sparse) -> Array:
    """Tell for each language what share of its counts are of ordinary features."""
    rows = np.concatenate([own[:_JUDGED_ARTICLES] for own in members_of(codes)])
    by_language = membership(codes[rows], rates.shape[0]).T.tocsr()
    sample = by_language @ sparse.csr_matrix(counts)[rows]
    return safe_divide(row_sums(sample.multiply(rates > 0)), row_sums(sample))


def _scaled(matrix: Sparse, factors: Array) -> Sparse:
    matrix = sparse.csr_matrix(matrix, dtype=np.float32)
    matrix.data *= factors[matrix.indices]
    return matrix
