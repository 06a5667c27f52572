"""How well distances between rows retrieve the rows that share a label."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import get_config
from sklearn.preprocessing import normalize
from sklearn.utils import check_array, gen_batches
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import check_option
from sknlpsim._core.labelled_rows import UNLABELLED, check_finite
from sknlpsim.metrics._labels import read_classes

METRICS = ("cosine", "euclidean")

# Time is quadratic in the rows, and this many already take hours.
_MAX_ROWS = 500_000
# Larger blocks of scores are no faster.
_BLOCK_MEGABYTES = 32
# BLAS can give two equal rows scores that differ in the last digits.
_TIE_TOLERANCE = 1e-12


def r_precision(y: Any, X: Any, *, metric: str = "cosine") -> float:
    """Share of each row's R nearest rows that have its label, averaged over rows.

    Each row queries all the others; R is how many of them have its label. A tie counts
    as a miss: of equally near rows, those with another label come first.

    Parameters
    ----------
    y : array-like of shape (n_samples,)
        Labels. Rows labelled -1 are left out, unless the labels are just -1 and 1. A
        row that is alone with its label is not used as a query, but others can
        retrieve it.
    X : {array-like, sparse matrix} of shape (n_samples, n_features)
        The rows as vectors.
    metric : {"cosine", "euclidean"}, default="cosine"
        What "near" means. A row of zeros has cosine 0 with every row.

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
    precisions = [np.mean(ranks <= len(ranks)) for ranks in _ranks(y, X, metric)]
    return float(np.mean(precisions))


def eleven_point_precision(y: Any, X: Any, *, metric: str = "cosine") -> float:
    """Interpolated precision at recall 0, 0.1, ..., 1, averaged over rows.

    Each row queries all the others. The precision at a level of recall is the
    highest at that recall or beyond. Ties are broken as in :func:`r_precision`.

    Parameters
    ----------
    y : array-like of shape (n_samples,)
        Labels. Rows labelled -1 are left out, unless the labels are just -1 and 1. A
        row that is alone with its label is not used as a query, but others can
        retrieve it.
    X : {array-like, sparse matrix} of shape (n_samples, n_features)
        The rows as vectors.
    metric : {"cosine", "euclidean"}, default="cosine"
        What "near" means. A row of zeros has cosine 0 with every row.

    Returns
    -------
    score : float
        From 0 to 1; higher is better.

    See Also
    --------
    r_precision : Precision at one point of the ranking.

    Examples
    --------
    >>> from sknlpsim.metrics import eleven_point_precision
    >>> X = [[0], [2], [3], [9]]
    >>> round(eleven_point_precision(["a", "a", "b", "b"], X, metric="euclidean"), 3)
    0.708
    """
    return float(np.mean([_eleven_points(ranks) for ranks in _ranks(y, X, metric)]))


def _eleven_points(ranks: IntArray) -> float:
    precision = np.arange(1, len(ranks) + 1) / ranks
    best_from_here = np.maximum.accumulate(precision[::-1])[::-1]
    hits_needed = np.ceil(np.arange(11) * len(ranks) / 10).astype(int).clip(min=1)
    return best_from_here[hits_needed - 1].mean()


def _ranks(y: Any, X: Any, metric: str) -> Iterator[IntArray]:
    """Yield for each query the ranks, from 1, of the other rows with its label."""
    check_option(metric, "metric", METRICS)
    X = check_array(X, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False)
    check_finite(X)
    _, labels = read_classes(y, X.shape[0])
    X, labels = X[labels != UNLABELLED], labels[labels != UNLABELLED]
    if len(labels) > _MAX_ROWS:
        raise ValueError(
            f"X has {len(labels):,} labelled rows, and every row queries every other; "
            f"the limit is {_MAX_ROWS:,}. Score a sample of the clusters."
        )
    sizes = np.bincount(labels)
    if not (sizes > 1).any():
        raise ValueError(
            "No two rows share a label, so there is nothing to retrieve. In "
            "cross-validation, GroupKFold keeps small clusters whole."
        )
    for query, (distances, magnitude) in enumerate(_distance_rows(X, metric)):
        if sizes[labels[query]] == 1:
            continue
        same = labels == labels[query]
        others = distances[~same]
        same[query] = False
        relevant = np.sort(distances[same])
        relevant += _TIE_TOLERANCE * (magnitude + np.abs(relevant))
        rivals = np.sort(others[others <= relevant[-1]])
        rivals_ahead = np.searchsorted(rivals, relevant, side="right")
        yield np.arange(1, len(relevant) + 1) + rivals_ahead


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
