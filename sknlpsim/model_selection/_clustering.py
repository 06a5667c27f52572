"""Hyperparameter search for clusterers."""

from collections.abc import Callable, Iterator
from functools import partial
from inspect import signature
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.metrics import silhouette_samples
from sklearn.model_selection import BaseCrossValidator

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import check_option
from sknlpsim._core.labelled_rows import UNLABELLED, encode_labels, read_weights
from sknlpsim.metrics._clustering import adjusted_rand, bcubed, clustering_f_measure
from sknlpsim.model_selection._folds import Clustering, clustering_of
from sknlpsim.model_selection._scorer import Scorer

Score = Callable[..., float]


def _bcubed_f(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    return bcubed(y_true, y_pred, sample_weight=sample_weight).fscore


_SCORES: dict[str, Score] = {
    "f_measure": clustering_f_measure,
    "adjusted_rand": adjusted_rand,
    "bcubed": _bcubed_f,
}
_WORST_SILHOUETTE = -1.0


class FullSplit(BaseCrossValidator):
    """One split that fits and scores on all samples.

    Use it to tune a clusterer. A fold of ``KFold`` holds fewer clusters than the whole
    corpus, so a search over such folds would choose too small an `n_clusters`.
    The score is not held out: it says how well a setting fits this corpus. So it does
    not suit a Pipeline with a step that learns from `y`.

    Examples
    --------
    >>> from sknlpsim.model_selection import FullSplit
    >>> list(FullSplit().split(["a", "b", "c"]))
    [(array([0, 1, 2]), array([0, 1, 2]))]
    """

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[IntArray, IntArray]]:
        """Yield the indices of all rows of `X` twice; `y` and `groups` are ignored."""
        rows = np.arange(X.shape[0] if hasattr(X, "shape") else len(X))
        yield rows, rows.copy()

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Count the one split; the arguments are ignored."""
        return 1


def clustering_scorer(name: str | Score = "f_measure") -> Callable[..., float]:
    """Make a scorer that clusters the rows that it is given, and scores the result.

    All rows are clustered, and those with a label are scored: None, NaN and -1 in `y`
    mark the others. A noise point is a cluster of its own.

    It needs no ``predict``, and is right under any ``cv``. Rows that the search has
    just fitted keep their clusters. Others go through a clone, which sees no label;
    the steps that learn from labels, and those before them, stay as they were fitted.

    Parameters
    ----------
    name : str or callable, default="f_measure"
        "f_measure", "adjusted_rand", "bcubed", "silhouette", or a function of
        ``(y_true, y_pred)`` for which higher is better. "silhouette" needs no `y`. It
        is measured on the input of a Pipeline's last step, or on
        ``pairwise_distances(X)`` if the clusterer has that method. It is -1 if all
        samples are in one cluster, or each is in its own.

    Returns
    -------
    scorer : callable
        ``scorer(estimator, X, y, sample_weight=None)``, for the ``scoring`` parameter.
        Higher is better.

    Examples
    --------
    >>> from sklearn.cluster import AgglomerativeClustering
    >>> from sklearn.model_selection import GridSearchCV
    >>> from sknlpsim.model_selection import FullSplit, clustering_scorer
    >>> search = GridSearchCV(
    ...     AgglomerativeClustering(),
    ...     {"n_clusters": [2, 3, 4]},
    ...     cv=FullSplit(),
    ...     scoring=clustering_scorer("f_measure"),
    ... )
    >>> search.fit([[0], [1], [5], [6], [9]], [0, 0, 1, 1, 2]).best_params_
    {'n_clusters': 3}
    """
    if not callable(name):
        check_option(name, "name", [*_SCORES, "silhouette"])
    return Scorer(partial(_score_clustering, name=name), f"clustering_scorer({name!r})")


def _score_clustering(
    estimator: Any, X: Any, y: Any = None, sample_weight: Any = None, *, name: Any
) -> float:
    """Stored searches name this function, so it keeps its name and its arguments."""
    if name == "silhouette":
        return _silhouette(estimator, X, sample_weight)
    score = name if callable(name) else _SCORES[name]
    if y is None:
        raise ValueError("This score needs labels; pass y to fit, or use 'silhouette'.")
    found = clustering_of(estimator, X)
    classes = encode_labels(y, len(found.labels))[1]
    weights = read_weights(sample_weight, len(classes))
    is_scored = (classes != UNLABELLED) & (weights > 0)
    if is_scored.any() and not (is_scored := is_scored & ~found.is_taught).any():
        raise ValueError(
            "The estimator has learned from the labels of all the rows that would be "
            "scored. Hold some out, with cv=GroupKFold or StratifiedKFold."
        )
    _check_classes(classes[is_scored])
    scored = classes[is_scored], _noise_alone(found.labels)[is_scored]
    if sample_weight is None:
        return float(score(*scored))
    if not _takes_weights(score):
        raise ValueError(f"sample_weight was given, but {score!r} does not take it.")
    return float(score(*scored, sample_weight=weights[is_scored]))


def _check_classes(classes: IntArray) -> None:
    """Refuse labels by which one cluster, or none at all, would be perfect."""
    sizes = np.unique(classes, return_counts=True)[1]
    if len(sizes) < 2 or sizes.max() < 2:
        raise ValueError(
            f"The {len(classes)} labelled rows of this fold are of {len(sizes)} "
            "classes; a score needs two classes, and two rows of one. Label more rows, "
            "or use cv=FullSplit(), or fewer folds of StratifiedKFold or GroupKFold."
        )


def _takes_weights(score: Score) -> bool:
    parameters = signature(score).parameters.values()
    return any(p.name == "sample_weight" or p.kind is p.VAR_KEYWORD for p in parameters)


def _noise_alone(labels: Array) -> IntArray:
    """Give each point with a negative label a cluster of its own."""
    is_noise = labels < 0 if labels.dtype.kind in "if" else False
    codes = np.unique(labels, return_inverse=True)[1]
    return np.where(is_noise, len(codes) + np.arange(len(codes)), codes)


def _silhouette(estimator: Any, X: Any, sample_weight: Any) -> float:
    found = clustering_of(estimator, X)
    labels = _noise_alone(found.labels)
    if not 1 < len(np.unique(labels)) < len(labels):
        return _WORST_SILHOUETTE
    rows, metric = _geometry(found)
    weights = read_weights(sample_weight, len(labels))
    scores = silhouette_samples(rows, labels, metric=metric)
    return float(np.average(scores, weights=weights))


def _geometry(found: Clustering) -> tuple[Any, Any]:
    """Give the rows or distances by which the clusterer went, and their metric."""
    clusterer, rows = found.clusterer, found.rows()
    if hasattr(clusterer, "pairwise_distances"):
        return clusterer.pairwise_distances(rows), "precomputed"
    if str(getattr(clusterer, "affinity", "")).startswith("precomputed"):
        raise ValueError(
            "The silhouette needs distances, but this clusterer takes similarities. "
            "Use a score with labels, or a clusterer with metric='precomputed'."
        )
    metric = getattr(clusterer, "metric", "euclidean")
    if metric == "precomputed" and sparse.issparse(rows):
        raise ValueError("The silhouette needs all distances; set n_neighbors=None.")
    return rows, metric
