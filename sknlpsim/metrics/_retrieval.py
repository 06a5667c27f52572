"""How well distances between rows retrieve the rows that share a label."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import get_config
from sklearn.metrics import pairwise_distances
from sklearn.preprocessing import normalize
from sklearn.utils import check_array, gen_batches
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from sknlpsim._core.arrays import Array, IntArray, members_of
from sknlpsim._core.checks import check_option
from sknlpsim._core.labelled_rows import (
    UNLABELLED,
    check_finite,
    encode_labels,
    read_weights,
)

Metric = str | Callable[[Any, Any], float]

# Time is quadratic in the rows, and this many already take hours.
_MAX_ROWS = 500_000
# Larger blocks of scores are no faster.
_BLOCK_MEGABYTES = 32
# BLAS can give two equal rows scores that differ in the last digits.
_TIE_TOLERANCE = 1e-12


def r_precision(
    y: Any, X: Any, *, metric: Metric = "cosine", sample_weight: Any = None
) -> float:
    """Share of each row's R nearest rows that have its label, averaged over rows.

    Each row queries all the others; R is how many of them have its label. A tie counts
    as a miss: of equally near rows, those with another label come first.

    Parameters
    ----------
    y : array-like of shape (n_samples,)
        Labels, of at least two classes. Rows marked None, NaN or -1 are left out, by
        the rules of ``MetricLearner.fit``. A row that is alone with its label is not
        used as a query, but others can retrieve it.
    X : {array-like, sparse matrix} of shape (n_samples, n_features)
        The rows as vectors.
    metric : {"cosine", "euclidean"} or callable, default="cosine"
        What "near" means. A row of zeros has cosine 0 with every row. A callable takes
        two rows and returns their distance.
    sample_weight : array-like of shape (n_samples,), default=None
        Each row's weight as a query. Rows of weight 0 are left out altogether.

    Returns
    -------
    score : float
        From 0 to 1; higher is better.

    See Also
    --------
    eleven_point_precision : Precision over the whole ranking.

    Notes
    -----
    Time is quadratic in the rows and memory linear: queries are scored in blocks.

    Examples
    --------
    >>> from sknlpsim.metrics import r_precision
    >>> r_precision(["a", "a", "b", "b"], [[0], [2], [3], [9]], metric="euclidean")
    0.5
    """
    return _mean_over_queries(_precision_at_r, y, X, metric, sample_weight)


def eleven_point_precision(
    y: Any, X: Any, *, metric: Metric = "cosine", sample_weight: Any = None
) -> float:
    """Interpolated precision at recall 0, 0.1, ..., 1, averaged over rows.

    Each row queries all the others. The precision at a level of recall is the
    highest at that recall or beyond. Ties are broken as in :func:`r_precision`.

    Parameters
    ----------
    y, X, metric, sample_weight
        As for :func:`r_precision`, which measures one point of the ranking.

    Returns
    -------
    score : float
        From 0 to 1; higher is better.

    Examples
    --------
    >>> from sknlpsim.metrics import eleven_point_precision
    >>> X = [[0], [2], [3], [9]]
    >>> round(eleven_point_precision(["a", "a", "b", "b"], X, metric="euclidean"), 3)
    0.708
    """
    return _mean_over_queries(_eleven_points, y, X, metric, sample_weight)


def check_metric(metric: Any) -> None:
    """Require a known name or a function."""
    if not callable(metric):
        check_option(metric, "metric", ["cosine", "euclidean"])


def scored_rows(y: Any, n_rows: int, sample_weight: Any) -> tuple[Array, Array, Array]:
    """Return the positions, class numbers and weights of the rows that count.

    Labels by which every ranking would be equally good are refused.
    """
    labels, weights = encode_labels(y, n_rows)[1], read_weights(sample_weight, n_rows)
    rows = np.flatnonzero((labels != UNLABELLED) & (weights > 0))
    sizes = np.bincount(labels[rows])
    if not (sizes > 1).any():
        raise ValueError(
            "No two rows share a label, so there is nothing to retrieve. In "
            "cross-validation, GroupKFold keeps small clusters whole."
        )
    if np.count_nonzero(sizes) < 2:
        raise ValueError(
            "All labelled rows are of one class, so any ranking would be perfect. In "
            "cross-validation, use StratifiedKFold or KFold(shuffle=True), or fewer "
            "folds of GroupKFold."
        )
    return rows, labels[rows], weights[rows]


def _precision_at_r(ranks: IntArray) -> float:
    return np.count_nonzero(ranks <= len(ranks)) / len(ranks)


def _eleven_points(ranks: IntArray) -> float:
    precision = np.arange(1, len(ranks) + 1) / ranks
    best_from_here = np.maximum.accumulate(precision[::-1])[::-1]
    hits_needed = np.ceil(np.arange(11) * len(ranks) / 10).astype(int).clip(min=1)
    return best_from_here[hits_needed - 1].mean()


def _mean_over_queries(
    score: Callable[[IntArray], float],
    y: Any,
    X: Any,
    metric: Metric,
    sample_weight: Any,
) -> float:
    check_metric(metric)
    X = check_array(X, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False)
    check_finite(X)
    rows, labels, weights = scored_rows(y, X.shape[0], sample_weight)
    if len(labels) > _MAX_ROWS:
        raise ValueError(
            f"X has {len(labels):,} labelled rows, and every row queries every other; "
            f"the limit is {_MAX_ROWS:,}. Score a sample of the clusters."
        )
    is_query = np.bincount(labels)[labels] > 1
    scores = [*map(score, _ranks(X[rows], labels, is_query, metric))]
    return float(np.average(scores, weights=weights[is_query]))


def _ranks(
    X: Any, labels: IntArray, is_query: Array, metric: Metric
) -> Iterator[IntArray]:
    """Yield for each query the ranks, from 1, of the other rows with its label."""
    distance_rows = (
        _called_rows(X, metric) if callable(metric) else _distance_rows(X, metric)
    )
    members = members_of(labels)
    for query, (distances, magnitude) in enumerate(distance_rows):
        if not is_query[query]:
            continue
        same, distances[query] = members[labels[query]], np.inf
        relevant = np.sort(distances[same])[:-1]
        relevant += _TIE_TOLERANCE * (magnitude + np.abs(relevant))
        distances[same] = np.inf
        rivals = np.sort(distances[distances <= relevant[-1]])
        yield np.arange(1, len(same)) + rivals.searchsorted(relevant, side="right")


def _called_rows(X: Any, metric: Metric) -> Iterator[tuple[Array, float]]:
    """Yield each row's distances by the user's function, which are taken as exact."""
    for row in range(X.shape[0]):
        distances = pairwise_distances(X[[row]], X, metric=metric)[0]
        # A NaN rival would never be counted as nearer, and the score would be perfect.
        if not np.isfinite(distances).all():
            raise ValueError(
                "metric returned NaN or infinity. Make it return a finite distance for "
                "any two rows, also for a row of zeros."
            )
        yield distances, 0.0


def _distance_rows(X: Any, metric: str) -> Iterator[tuple[Array, float]]:
    """Yield, for each row, values that sort the rows as their distances from it do.

    With them comes the row's squared norm, which sets the size of rounding errors.
    """
    if sparse.issparse(X):
        X.sum_duplicates()
    if metric == "cosine":
        X = normalize(X, copy=False)
    elif not sparse.issparse(X):
        X -= X.mean(axis=0)  # Far from the origin, dot products lose the distances.
    squared_norms = row_norms(X, squared=True)
    offsets = squared_norms / 2 if metric == "euclidean" else 0.0
    columns = sparse.csr_matrix(X.T) if sparse.issparse(X) else X.T
    megabytes = min(get_config()["working_memory"], _BLOCK_MEGABYTES)
    block_rows = max(1, int(megabytes * 2**20) // (8 * X.shape[0]))
    for rows in gen_batches(X.shape[0], block_rows):
        products = safe_sparse_dot(X[rows], columns, dense_output=True)
        yield from zip(offsets - products, squared_norms[rows], strict=True)
