"""Scores of a clustering against known classes."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics.cluster import contingency_matrix

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import is_missing


class BCubed(NamedTuple):
    """B-cubed precision and recall, and their harmonic mean."""

    precision: float
    recall: float
    fscore: float


def clustering_f_measure(y_true: Any, y_pred: Any) -> float:
    """Match each class with its best cluster, and average their F1 by class size.

    One giant cluster can score well above zero, so report the adjusted Rand index too.
    Every label is a cluster, -1 included, as in scikit-learn's clustering scores.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        The classes.
    y_pred : array-like of shape (n_samples,)
        The clusters.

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
    classes, overlap, class_size, cluster_size = _overlaps(y_true, y_pred)
    best = np.zeros(classes.max() + 1)
    np.maximum.at(best, classes, 2 * overlap / (class_size + cluster_size))
    return float(np.average(best[classes], weights=overlap))


def bcubed(y_true: Any, y_pred: Any) -> BCubed:
    """Average over samples how pure their cluster is and how complete their class.

    A sample counts as its own neighbour. Every label is a cluster, -1 included.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        The classes.
    y_pred : array-like of shape (n_samples,)
        The clusters.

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
    _, overlap, class_size, cluster_size = _overlaps(y_true, y_pred)
    precision = float(np.average(overlap / cluster_size, weights=overlap))
    recall = float(np.average(overlap / class_size, weights=overlap))
    return BCubed(precision, recall, 2 * precision * recall / (precision + recall))


def _overlaps(y_true: Any, y_pred: Any) -> tuple[IntArray, Array, Array, Array]:
    """Describe each pair of a class and a cluster that share samples.

    Return the class, the number of shared samples, and the sizes of class and cluster.
    """
    y_true, y_pred = _labels(y_true, "y_true"), _labels(y_pred, "y_pred")
    if len(y_true) != len(y_pred):
        raise ValueError(f"y_true has {len(y_true)} labels and y_pred {len(y_pred)}.")
    table = contingency_matrix(y_true, y_pred, sparse=True).tocoo()
    class_sizes = np.bincount(table.row, table.data)
    cluster_sizes = np.bincount(table.col, table.data)
    return table.row, table.data, class_sizes[table.row], cluster_sizes[table.col]


def _labels(labels: Any, name: str) -> Array:
    # As objects, a NaN in a list of strings does not become the label "nan".
    given, labels = np.asarray(labels, dtype=object), np.asarray(labels)
    if labels.ndim != 1 or not len(labels):
        raise ValueError(
            f"{name} has shape {labels.shape}; expected one label a sample."
        )
    for row, label in enumerate(given):
        if is_missing(label):
            raise ValueError(
                f"{name}[{row}] is {label!r}. Drop or fill missing labels."
            )
    return labels
