"""The rows that both estimators read: their clusters, weights, columns and limits."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.utils import gen_batches

from sknlpsim._core.arrays import Array, IntArray, Matrix, Sparse
from sknlpsim._core.checks import check_number
from sknlpsim._core.labelled_rows import (
    UNLABELLED,
    check_finite,
    read_weights,
    without_classes,
)
from sknlpsim._core.numbering import distinct

BATCH_ROWS = 4096
MAX_ARRAY_GIB = 4


class Examples(NamedTuple):
    """Training rows, each with its index among the classes and a positive weight."""

    X: Matrix
    classes: Array
    labels: IntArray
    weights: Array

    def masses(self) -> Array:
        """Sum the weights of each cluster's rows."""
        return self._cluster_sums(self.weights)

    def sizes(self) -> Array:
        """Count each cluster's rows, as if weights repeated them.

        A light row still counts once, or weights that sum to 1 would leave no evidence.
        """
        return self._cluster_sums(self.weights.clip(min=1))

    def where(self, is_kept: Array) -> Self:
        """Keep some rows, and the classes that they have."""
        if is_kept.all():
            return self
        is_lost = self._cluster_sums(is_kept) == 0
        classes, labels = without_classes(self.classes, self.labels[is_kept], is_lost)
        return type(self)(self.X[is_kept], classes, labels, self.weights[is_kept])

    def labelled(self) -> Self:
        """Keep the rows that have a label."""
        return self.where(self.labels != UNLABELLED)

    def inverted(self) -> Self:
        """Make the unlabelled rows one cluster, and the others unlabelled."""
        labels = np.where(self.labels == UNLABELLED, 0, UNLABELLED)
        return self._replace(classes=np.arange(labels.max() + 1), labels=labels)

    def _cluster_sums(self, values: Array) -> Array:
        return np.bincount(self.labels + 1, values, len(self.classes) + 1)[1:]


def weigh_examples(
    X: Matrix, classes: Array, labels: IntArray, sample_weight: Any
) -> Examples:
    """Give the rows their weights, and leave out those that weigh nothing."""
    weights = read_weights(sample_weight, len(labels))
    if not weights.all():
        check_finite(X)  # Later, the row would be named by another number.
    return Examples(X, classes, labels, weights).where(weights > 0)


def why_unlearnable(sizes: Array) -> str | None:
    """Say what clusters of these sizes lack, or return None if they will do."""
    if len(sizes) < 2:
        found = "one class" if len(sizes) else "no labelled row"
        return (
            f"y has {found}, and a metric needs at least two clusters. Note that -1 "
            "marks unlabelled rows, as None and NaN do: rename a class that has this "
            "label."
        )
    if sizes.max() < 2:
        return (
            "Every cluster in y has size one, so nothing shows how similar rows "
            "differ. Give rows that belong together the same label."
        )
    return None


def check_cluster_weight(cluster_weight: Any) -> None:
    """Require None, "balanced" or a mapping of labels to positive numbers."""
    if isinstance(cluster_weight, Mapping):
        for label, weight in cluster_weight.items():
            check_number(weight, f"cluster_weight[{label!r}]", above_low=True)
    elif cluster_weight is not None and str(cluster_weight) != "balanced":
        raise ValueError(
            'cluster_weight must be None, "balanced" or a dict from label to weight; '
            f"got {cluster_weight!r}."
        )


def check_weighted_labels(cluster_weight: Any, classes: Array) -> None:
    """Refuse a weight for an unknown label, which is probably misspelt.

    Weights that cover every label may name others too, because a fold of a
    cross-validation can lack some clusters.
    """
    if not isinstance(cluster_weight, Mapping):
        return
    labels = set(classes.tolist())
    unknown = [label for label in cluster_weight if label not in labels]
    if unknown and labels.difference(cluster_weight):
        raise ValueError(
            f"cluster_weight names {unknown[0]!r}, which is no label in y. Correct it, "
            "or give every label in y a weight."
        )


def cluster_weights(cluster_weight: Any, examples: Examples) -> Array:
    """Return the weight that each cluster gives to each of its rows."""
    if cluster_weight == "balanced":
        return 1 / examples.masses()
    given = cluster_weight or {}
    return np.array([given.get(label, 1) for label in examples.classes.tolist()], float)


def used_columns(X: Sparse) -> IntArray:
    """Find the columns that hold a value other than 0.

    A HashingVectorizer makes a million columns, and a set of texts fills few of them.
    The others would cost memory, and would hide that a new text has no known word.
    """
    columns = distinct(X.indices[X.data != 0])
    # A matrix of zeros keeps one column, since the solvers need something to work on.
    return columns if len(columns) else np.arange(1)


def select_columns(X: Matrix, columns: IntArray | None) -> Matrix:
    """Keep the given columns; None stands for all of them."""
    return X if columns is None or len(columns) == X.shape[1] else X[:, columns]


def map_rows(function: Callable[[Matrix], Array], X: Matrix, width: int) -> Array:
    """Fill an output of X's precision in batches, to spare large temporary arrays."""
    mapped = np.empty((X.shape[0], width), X.dtype)
    for rows in gen_batches(X.shape[0], BATCH_ROWS):
        # Slicing one sparse row takes longer than mapping it.
        mapped[rows] = function(X[rows] if X.shape[0] > BATCH_ROWS else X)
    return mapped


def check_array_size(name: str, shape: tuple[int, int], advice: str) -> None:
    """Refuse a float64 array of `shape` that would exceed the limit."""
    gib = 8 * int(shape[0]) * int(shape[1]) / 2**30
    if gib > MAX_ARRAY_GIB:
        raise ValueError(
            f"{name} would be {shape[0]:,} x {shape[1]:,} and take {gib:,.1f} GiB of "
            f"memory; the limit is {MAX_ARRAY_GIB} GiB. {advice}"
        )
