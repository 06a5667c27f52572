"""Which clusters a metric can be learned from, and how much each one counts."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Matrix
from sknlpsim._core.checks import check_number
from sknlpsim._core.labelled_rows import (
    UNLABELLED,
    check_finite,
    read_weights,
    without_classes,
)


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
