"""CrossLingualAffinity."""

import numpy as np

from sknlpsim._linalg import column_frequencies
from sknlpsim._parameters import check_option
from sknlpsim._typing import Array, IntArray, Sparse
from sknlpsim.news.affinity._base import BaseAffinity, Rows, block_rows
from sknlpsim.news.affinity._calibration import (
    calibrate,
    calibration_sample,
    language_pair_statistics,
    local_scales,
    relative_to_best,
)
from sknlpsim.news.affinity._centring import (
    centred_cosines,
    centring_terms,
    language_means,
)
from sknlpsim.news.affinity._shortlist import (
    MAX_COMPARISONS,
    build_index,
    shortlist,
    shortlist_products,
)

# BLAS beats a sparse product on the columns that this share of the documents hold.
_DENSE_SHARE = 0.1
_SHORTLIST_PER_NEIGHBOR, _MIN_SHORTLIST = 2, 60


class CrossLingualAffinity(BaseAffinity):
    """Compare documents so that their languages do not count.

    For AgglomerativeClustering and the silhouette, ask for ``output="distance"``: given
    a similarity they return nonsense without an error.

    Each unit row loses its language's mean; the cosines of each pair of languages are
    brought to one level of noise; and each is judged against the two documents' best
    matches. Sparse features stay sparse. A language that `fit` did not see is compared
    as it is.

    Parameters
    ----------
    output : {"similarity", "distance"}, default="similarity"
        The similarity is 0 at or below chance, about 0.7 for a match as good as the
        documents' best, and 1 for copies. The distance is 1 minus that.
    n_neighbors : int, default=None
        If set, a sparse graph of each document and at least this many neighbours.
        Dense output is refused past 30,000 documents.
    approximate : bool, default=False
        Whether to seek neighbours only among the documents that share a rare feature,
        in linear time. It needs `n_neighbors`, and suits sparse features only.
    n_jobs : int, default=None
        Processes that compare blocks of rows. None is 1 and -1 is all cores.
    verbose : int, default=0
        Whether to show a progress bar.

    Attributes
    ----------
    languages_ : ndarray of str of shape (n_languages,)
        The fitted languages, sorted.
    n_samples_fit_ : int
        The number of fitted documents.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    The first two columns only tell the language, and outweigh the rest.

    >>> from sknlpsim import CrossLingualAffinity
    >>> from sknlpsim.news import EntityMatrix
    >>> rows = [[3, 0, 2, 0], [3, 0, 0, 2], [0, 3, 2, 0], [0, 3, 0, 2]]
    >>> X = EntityMatrix(rows * 5, languages=["en", "en", "es", "es"] * 5)
    >>> similarity = CrossLingualAffinity().fit_transform(X)
    >>> bool(similarity[0, 2] > similarity[0, 1])
    True
    """

    def __init__(
        self,
        *,
        output: str = "similarity",
        n_neighbors: int | None = None,
        approximate: bool = False,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.output = output
        self.n_neighbors = n_neighbors
        self.approximate = approximate
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _learn(self, rows: Rows, categories: Array | None) -> None:
        check_option(self.approximate, "approximate", (False, True))
        if self.approximate and self.n_neighbors is None:
            raise ValueError("approximate=True needs n_neighbors.")
        self._means = language_means(rows.features, rows.languages)
        self._centring = centring_terms(rows.features, rows.languages, self._means)
        self._is_dense = column_frequencies(rows.features) > _DENSE_SHARE * len(rows)
        if self.approximate:
            self._is_dense[:] = False
            self._index, self._rarity = build_index(rows.features)
        self._dense_features = rows.features[:, self._is_dense].toarray()

        chosen = calibration_sample(rows.languages, np.diff(rows.features.indptr) > 0)
        sample = rows[chosen]
        products = self._products(sample, sample.features, self._dense_features[chosen])
        cosines = self._cosines(sample, chosen[None], products)
        self._offsets, self._gains = language_pair_statistics(
            cosines, sample.languages, len(self.languages_)
        )
        if len(sample) == len(rows) and not self.approximate:
            self._scales = local_scales(self._calibrate(rows, chosen[None], cosines))
        else:
            scales = self._map_blocks(_scale_block, rows, "Calibrating")
            self._scales = np.concatenate(list(scales))

    def _block_rows(self) -> int:
        return (
            block_rows(MAX_COMPARISONS) if self.approximate else super()._block_rows()
        )

    def _similarities(self, rows: Rows) -> Array:
        return self._scaled(*self._compare(rows, None))

    def _candidates(self, rows: Rows) -> tuple[IntArray, Array]:
        if not self.approximate:
            return super()._candidates(rows)
        count = max(_SHORTLIST_PER_NEIGHBOR * (self.n_neighbors or 0), _MIN_SHORTLIST)
        columns, calibrated = self._compare(rows, count)
        return columns, self._scaled(columns, calibrated)

    def _scaled(self, columns: IntArray, calibrated: Array) -> Array:
        return relative_to_best(calibrated, self._scales[columns])

    def _compare(self, rows: Rows, n_shortlisted: int | None) -> tuple[IntArray, Array]:
        """Compare rows with their shortlists, or with all fitted documents."""
        if n_shortlisted is None:
            columns = np.arange(self.n_samples_fit_)[None]
            products = self._products(rows, self._fit_features, self._dense_features)
        else:
            count = min(n_shortlisted, self.n_samples_fit_)
            columns = shortlist(
                rows.features, self._index, self._rarity, count, rows.own
            )
            products = shortlist_products(rows.features, self._fit_features, columns)
        cosines = self._cosines(rows, columns, products)
        return columns, self._calibrate(rows, columns, cosines)

    def _calibrate(self, rows: Rows, columns: IntArray, cosines: Array) -> Array:
        pairs = rows.languages[:, None], self._fit_languages[columns]
        return calibrate(cosines, self._offsets[pairs], self._gains[pairs])

    def _products(self, rows: Rows, fitted: Sparse, fitted_dense: Array) -> Array:
        rare = rows.features.astype(fitted.dtype)
        rare.data[self._is_dense[rare.indices]] = 0
        rare.eliminate_zeros()
        products = rows.features[:, self._is_dense].toarray() @ fitted_dense.T
        if rare.nnz:
            products += (fitted @ rare.T).T.toarray()
        return products

    def _cosines(self, rows: Rows, columns: IntArray, products: Array) -> Array:
        left = centring_terms(rows.features, rows.languages, self._means)
        return centred_cosines(products, left, self._centring, columns)


def _scale_block(rows: Rows, first_row: int, affinity: CrossLingualAffinity) -> Array:
    n_shortlisted = _MIN_SHORTLIST if affinity.approximate else None
    return local_scales(affinity._compare(rows, n_shortlisted)[1])
