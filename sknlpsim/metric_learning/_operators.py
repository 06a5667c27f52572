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
from sknlpsim.metric_learning._moments import check_no_overflow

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
    """The covariances of labelled rows, with each column multiplied by its `scale`.

    That is 0 for a column that does not vary.
    """

    def __init__(self, X: Sparse, labels: IntArray, row_weights: Array) -> None:
        row_shares = row_weights / row_weights.sum()
        self.shares = np.bincount(labels, row_shares)
        rows = sparse.diags(np.sqrt(row_shares)) @ X
        mean, squares = row_shares @ X, _column_squares(rows)
        check_no_overflow(squares)
        total = (squares - mean**2).clip(min=0)

        # A column such as a length beside TF-IDF would drown the rest.
        self.typical_entry = _typical_entry(X, row_weights)
        limit = safe_divide(_MAX_DEVIATION * self.typical_entry, np.sqrt(total))
        self.scale = limit.clip(max=1) * (total > _RELATIVE_NOISE * squares)
        self._rows, self._mean = rows @ sparse.diags(self.scale), mean * self.scale
        # Like the rows, each centroid is multiplied by the root of its share.
        roots = np.sqrt(row_shares / self.shares[labels])
        self._centroids = membership(labels, values=roots).T.tocsr() @ self._rows
        self.total_variances = total * self.scale**2
        within = squares * self.scale**2 - _column_squares(self._centroids)
        self.within_variances = within.clip(min=0)

    def within(self, vectors: Array) -> Array:
        """Multiply by the covariance within clusters."""
        product = self._rows.T @ (self._rows @ vectors)
        product -= self._centroids.T @ (self._centroids @ vectors)
        return product

    def total(self, vectors: Array) -> Array:
        """Multiply by the covariance of all rows."""
        product = self._rows.T @ (self._rows @ vectors)
        product -= np.outer(self._mean, self._mean @ vectors)
        return product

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
