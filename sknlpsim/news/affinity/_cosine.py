"""CosineAffinity: the two measures with which the NESM paper compares its own."""

from typing import Any

import numpy as np
from sklearn.utils.extmath import safe_sparse_dot

from sknlpsim._core.arrays import Array, IntArray, Sparse, row_sums, safe_divide
from sknlpsim._core.checks import check_option
from sknlpsim.news.affinity._base import BaseAffinity
from sknlpsim.news.affinity._rows import Rows

# A row that varies by less than this share of its mean varies by rounding alone.
_CONSTANT = 1e-12


class CosineAffinity(BaseAffinity):
    """Compare documents by the cosine or the Pearson correlation of their rows.

    Sparse rows stay sparse. An empty row has a similarity of 0 with every row, and for
    correlation so has a constant one. Languages and dates are ignored, so any matrix
    serves; across languages :class:`CrossLingualAffinity` clusters better.

    Parameters
    ----------
    measure : {"cosine", "correlation"}, default="cosine"
        Correlation is the cosine of rows from which their own means are taken.
    output : {"similarity", "distance", "kernel"}, default="similarity"
        The measure, from -1 to 1, or 1 less the measure. It is a kernel as it stands.
    n_neighbors : int, default=None
        If set, a sparse graph of each document and at least this many neighbours.
        Dense output is refused past 30,000 documents.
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
    >>> from sknlpsim import CosineAffinity
    >>> X = [[1, 1, 0, 0], [1, 0, 1, 0], [0, 0, 1, 1]]
    >>> CosineAffinity().fit_transform(X)[0].round(2)
    array([1. , 0.5, 0. ])
    >>> CosineAffinity(measure="correlation").fit_transform(X)[0].round(2)
    array([ 1.,  0., -1.])
    """

    _needs_languages, _is_semidefinite = False, True

    def __init__(
        self,
        *,
        measure: str = "cosine",
        output: str = "similarity",
        n_neighbors: int | None = None,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.measure = measure
        self.output = output
        self.n_neighbors = n_neighbors
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _learn(self, rows: Rows, X: Any) -> None:
        check_option(self.measure, "measure", ("cosine", "correlation"))
        self._centres = self.measure == "correlation"
        scaled, self._means = _standardized(rows.features, self._centres)
        self._postings = scaled.T.tocsr()

    def _similarities(self, rows: Rows) -> Array:
        scaled, means = _standardized(rows.features, self._centres)
        products = safe_sparse_dot(scaled, self._postings, dense_output=True)
        if self._centres:
            products -= np.outer(self.n_features_in_ * means, self._means)
        return np.clip(products, -1, 1, out=products)

    def _shares(self, row: Rows, column: int) -> tuple[IntArray, Array]:
        (left, left_mean), (right, right_mean) = (
            _standardized(features, self._centres)
            for features in (row.features, self._fit_features[[column]])
        )
        shares = ((left.toarray() - left_mean) * (right.toarray() - right_mean))[0]
        return np.flatnonzero(shares), shares[shares != 0]


def _standardized(features: Sparse, centres: bool) -> tuple[Sparse, Array]:
    """Scale each row to length 1 around its mean, or around 0; also give the means."""
    scaled, n_columns = features.astype(np.float64), features.shape[1]
    sizes = np.diff(scaled.indptr)
    means = safe_divide(centres * row_sums(scaled), n_columns)
    # Offsets first: |x|² - m·mean² would lose a row that is nearly constant.
    squares = scaled.copy()
    squares.data = (scaled.data - means.repeat(sizes)) ** 2
    norms = np.sqrt(row_sums(squares) + (n_columns - sizes) * means**2)
    factors = safe_divide(norms > _CONSTANT * abs(means) * np.sqrt(n_columns), norms)
    # A full row is no denser once centred, and its products then keep their digits.
    shifts = np.where(sizes == n_columns, means, 0)
    scaled.data = (scaled.data - shifts.repeat(sizes)) * factors.repeat(sizes)
    return scaled, (means - shifts) * factors
