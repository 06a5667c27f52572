"""Which clusters a metric can be learned from, and how much each one counts."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import check_number
from sknlpsim._core.labelled_rows import UNLABELLED


def cluster_sizes(labels: IntArray) -> IntArray:
    """Count the rows of each cluster."""
    return np.bincount(labels[labels != UNLABELLED])


def why_unlearnable(sizes: IntArray) -> str | None:
    """Say what clusters of these sizes lack, or return None if they will do."""
    if len(sizes) < 2:
        found = "one class" if len(sizes) else "no labelled row"
        return (
            f"y has {found}, and a metric needs at least two clusters. Note that -1 "
            "marks unlabelled rows: rename a class that has this label."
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


def cluster_weights(cluster_weight: Any, classes: Array, sizes: IntArray) -> Array:
    """Return the weight that each cluster gives to each of its rows."""
    if cluster_weight == "balanced":
        return 1 / sizes
    given = cluster_weight or {}
    return np.array([given.get(label, 1) for label in classes.tolist()], dtype=float)
