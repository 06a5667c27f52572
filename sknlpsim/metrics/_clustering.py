"""Scores of a clustering against known classes."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import is_missing, unexpected
from sknlpsim._core.labelled_rows import read_weights


class BCubed(NamedTuple):
    """B-cubed precision and recall, and their harmonic mean."""

    precision: float
    recall: float
    fscore: float


def clustering_f_measure(
    y_true: Any, y_pred: Any, *, sample_weight: Any = None
) -> float:
    """Match each class with its best cluster, and average their F1 by class size.

    One giant cluster can score well above zero, so report the adjusted Rand index too.
    Every label is a cluster, -1 included, as in scikit-learn's clustering scores.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        The classes.
    y_pred : array-like of shape (n_samples,)
        The clusters.
    sample_weight : array-like of shape (n_samples,), default=None
        How many times each sample counts.

    Returns
    -------
    score : float in (0, 1]
        1 for a perfect clustering.

    Examples
    --------
    >>> from sknlpsim.metrics import clustering_f_measure
    >>> round(clustering_f_measure(["a", "a", "b", "b"], [0, 0, 0, 1]), 3)
    0.733
    """
    classes, overlap, class_size, cluster_size = _overlaps(
        y_true, y_pred, sample_weight
    )
    best = np.zeros(classes.max() + 1)
    np.maximum.at(best, classes, 2 * overlap / (class_size + cluster_size))
    return float(np.average(best[classes], weights=overlap))


def bcubed(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> BCubed:
    """Average over samples how pure their cluster is and how complete their class.

    A sample counts as its own neighbour. Every label is a cluster, -1 included.

    Parameters
    ----------
    y_true, y_pred, sample_weight
        As for :func:`clustering_f_measure`.

    Returns
    -------
    scores : named tuple of (precision, recall, fscore)
        Each in (0, 1]; `fscore` is the harmonic mean of the other two.

    Examples
    --------
    >>> from sknlpsim.metrics import bcubed
    >>> bcubed(["a", "a", "b", "b"], [0, 0, 0, 0])
    BCubed(precision=0.5, recall=1.0, fscore=0.666...)
    """
    _, overlap, class_size, cluster_size = _overlaps(y_true, y_pred, sample_weight)
    precision = float(np.average(overlap / cluster_size, weights=overlap))
    recall = float(np.average(overlap / class_size, weights=overlap))
    return BCubed(precision, recall, 2 * precision * recall / (precision + recall))


def adjusted_rand(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """Give scikit-learn's adjusted Rand index, which takes no weights, with them."""
    _, overlap, *sizes = _overlaps(y_true, y_pred, sample_weight)
    # Each sample has one partner fewer than its group has samples, counted in the
    # least weight, so that weights below 1 make no negative pairs.
    weights = read_weights(sample_weight, len(y_true))
    unit = weights.min(initial=1, where=weights > 0)
    in_both, in_class, in_cluster, in_all = (
        np.sum(overlap * (size - unit)) for size in (overlap, *sizes, overlap.sum())
    )
    chance = in_class * in_cluster / in_all if in_all else 0
    most = (in_class + in_cluster) / 2
    return 1.0 if most == chance else float((in_both - chance) / (most - chance))


def _overlaps(
    y_true: Any, y_pred: Any, sample_weight: Any
) -> tuple[IntArray, Array, Array, Array]:
    """Describe each pair of a class and a cluster that share samples.

    Return the class, the number of shared samples, and the sizes of class and cluster.
    """
    cells = _numbered(y_true, "y_true"), _numbered(y_pred, "y_pred")
    if len(y_true) != len(y_pred):
        raise ValueError(f"y_true has {len(y_true)} labels and y_pred {len(y_pred)}.")
    table = sparse.csr_matrix((read_weights(sample_weight, len(y_true)), cells))
    table.eliminate_zeros()
    table = table.tocoo()
    class_sizes = np.bincount(table.row, table.data)
    cluster_sizes = np.bincount(table.col, table.data)
    return table.row, table.data, class_sizes[table.row], cluster_sizes[table.col]


def _numbered(labels: Any, name: str) -> IntArray:
    expected = "one label a sample, in the shape (n_samples,)"
    if not len(complete_labels(labels, name, expected, "drop or fill missing labels")):
        raise unexpected(name, labels, expected)
    return np.unique(labels, return_inverse=True)[1]


def complete_labels(labels: Any, name: str, expected: str, remedy: str) -> Array:
    """Require a flat run of labels, of which none is missing."""
    if (
        isinstance(labels, np.ndarray)
        and labels.dtype.kind in "biu"
        and labels.ndim == 1
    ):
        return labels
    # As objects, a NaN in a list of strings does not become the label "nan".
    values = np.asarray(labels, dtype=object)
    kinds = {*map(type, values.flat)}
    if values.ndim != 1 or not all(issubclass(k, Hashable) for k in kinds):
        raise unexpected(name, labels, expected)
    if any(map(is_missing, set(values))):
        row = [*map(is_missing, values)].index(True)
        raise ValueError(f"{name}[{row}] is {values[row]!r}; {remedy}.")
    return values
