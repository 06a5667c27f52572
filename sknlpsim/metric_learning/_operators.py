"""Covariances of sparse rows, applied to blocks of vectors but never formed."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from sknlpsim._core.arrays import (
    Array,
    IntArray,
    Sparse,
    membership,
    paired_products,
    safe_divide,
)
from sknlpsim._core.messages import warn
from sknlpsim.metric_learning._limits import check_no_overflow

# A loose tolerance is enough. The solutions only choose a subspace, and the metric is
# then solved exactly within it.
_TOLERANCE = 1e-3
_MAX_ITERATIONS = 1000
# Variances come from a difference of squares, which is no more exact than this.
_RELATIVE_NOISE = 1e-12
# A column is scaled down if its standard deviation is more than this many times the
# median non-zero entry. A word's column is mostly zeros, so it stays well below that.
_MAX_DEVIATION = 2


class SparseCovariances:
    """The covariances of labelled rows, over the `features` that vary among them.

    `mean` and `centroids` describe all columns of X, unscaled. The weighted `rows`, the
    variances and the products describe only the columns in `features`, each multiplied
    by its `scale`.
    """

    def __init__(self, X: Sparse, labels: IntArray, row_weights: Array) -> None:
        row_shares = row_weights / row_weights.sum()
        self.shares = np.bincount(labels, row_shares)
        fractions = row_shares / self.shares[labels]
        self.centroids = membership(labels, values=fractions).T.tocsr() @ X
        self.mean = self.centroids.T @ self.shares

        rows = sparse.diags(np.sqrt(row_shares)) @ X
        centroids = sparse.diags(np.sqrt(self.shares)) @ self.centroids
        squares = _column_squares(rows)
        check_no_overflow(squares)
        total = squares - self.mean**2
        self.features = np.flatnonzero(total > _RELATIVE_NOISE * squares)
        within = (squares - _column_squares(centroids)).clip(min=0)

        # A column such as a length beside TF-IDF would drown the rest.
        self.typical_entry = _typical_entry(X, row_weights)
        limit = _MAX_DEVIATION * self.typical_entry
        self.scale = np.minimum(1, limit / np.sqrt(total[self.features]))
        self.total_variances = total[self.features] * self.scale**2
        self.within_variances = within[self.features] * self.scale**2
        self.rows = rows[:, self.features] @ sparse.diags(self.scale)
        self._centroids = centroids[:, self.features] @ sparse.diags(self.scale)
        self._mean = self.mean[self.features] * self.scale

    def within(self, vectors: Array) -> Array:
        """Multiply by the covariance within clusters."""
        product = self.rows.T @ (self.rows @ vectors)
        product -= self._centroids.T @ (self._centroids @ vectors)
        return product

    def total(self, vectors: Array) -> Array:
        """Multiply by the covariance of all rows."""
        product = self.rows.T @ (self.rows @ vectors)
        return product - np.outer(self._mean, self._mean @ vectors)

    def to_clusters(self, vectors: Array) -> Array:
        """Multiply by G, the centred centroids times the roots of their shares."""
        centre = np.outer(np.sqrt(self.shares), self._mean @ vectors)
        return self._centroids @ vectors - centre

    def from_clusters(self, contrasts: Array) -> Array:
        """Multiply by G.T; the covariance between clusters is ``G.T @ G``."""
        centre = np.outer(self._mean, np.sqrt(self.shares) @ contrasts)
        return self._centroids.T @ contrasts - centre


def conjugate_gradients(
    multiply: Callable[[Array], Array], diagonal: Array, targets: Array
) -> Array:
    """Solve ``multiply(x) = targets``, preconditioned by the matrix's diagonal.

    SciPy's solver takes one column at a time; a block shares each pass over the rows.
    """
    solution, residual = np.zeros_like(targets), targets.copy()
    direction = residual / diagonal[:, None]
    error = paired_products(residual.T, direction.T)
    goal = _TOLERANCE**2 * error
    for _ in range(_MAX_ITERATIONS):
        active = error > goal
        if not active.any():
            return solution
        product = multiply(direction)
        step = safe_divide(error * active, paired_products(direction.T, product.T))
        solution += step * direction
        residual -= step * product
        scaled = residual / diagonal[:, None]
        previous, error = error, paired_products(residual.T, scaled.T)
        direction *= safe_divide(error * active, previous)
        direction += scaled
    warn(
        "The sparse solver did not converge, so the metric is approximate. Raise "
        "shrinkage, or put TruncatedSVD first.",
        ConvergenceWarning,
    )
    return solution


def _typical_entry(X: Sparse, row_weights: Array) -> float:
    """Return the median size of the entries that are not zero."""
    X = X @ sparse.eye(X.shape[1])  # A product sums the entries that are stored twice.
    is_filled, weights = X.data != 0, None
    if not is_filled.any():
        return 0.0
    if np.ptp(row_weights):  # A weighted median takes a sort.
        weights = row_weights.repeat(np.diff(X.indptr))[is_filled]
    entries = np.abs(X.data[is_filled])
    return float(np.quantile(entries, 0.5, weights=weights, method="inverted_cdf"))


@np.errstate(over="ignore")
def _column_squares(X: Sparse) -> Array:
    return np.bincount(X.indices, X.data**2, minlength=X.shape[1])
