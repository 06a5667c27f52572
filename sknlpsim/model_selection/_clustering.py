"""Hyperparameter search for clusterers."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.model_selection import BaseCrossValidator
from sklearn.pipeline import Pipeline

from sknlpsim._core.arrays import IntArray
from sknlpsim._core.checks import check_option
from sknlpsim.metrics._clustering import bcubed, clustering_f_measure

_SCORES: dict[str, Callable[[Any, Any], float]] = {
    "f_measure": clustering_f_measure,
    "adjusted_rand": adjusted_rand_score,
    "bcubed": lambda y_true, y_pred: bcubed(y_true, y_pred).fscore,
}
_WORST_SILHOUETTE = -1.0


class FullSplit(BaseCrossValidator):
    """One split that fits and scores on all samples.

    Use it to tune a clusterer. A fold of ``KFold`` holds fewer clusters than the whole
    corpus, so a search over such folds would choose too small an `n_clusters`.
    The score is not held out: it says how well a setting fits this corpus.

    Examples
    --------
    >>> from sknlpsim.model_selection import FullSplit
    >>> list(FullSplit().split(["a", "b", "c"]))
    [(array([0, 1, 2]), array([0, 1, 2]))]
    """

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[IntArray, IntArray]]:
        """Yield all rows as both the training and the test set.

        Parameters
        ----------
        X : array-like of shape (n_samples, ...)
            The samples.
        y, groups : None
            Ignored.

        Yields
        ------
        train, test : ndarray of shape (n_samples,)
            The row indices.
        """
        rows = np.arange(X.shape[0] if hasattr(X, "shape") else len(X))
        yield rows, rows.copy()

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Count the splits.

        Parameters
        ----------
        X, y, groups : None
            Ignored.

        Returns
        -------
        n_splits : int
            Always 1.
        """
        return 1


def clustering_scorer(name: str = "f_measure") -> Callable[..., float]:
    """Make a scorer that clusters the rows that it is given, and scores the result.

    It refits a clone on those rows, so it needs no ``predict`` and is right under any
    ``cv``.

    Parameters
    ----------
    name : {"f_measure", "adjusted_rand", "bcubed", "silhouette"}, default="f_measure"
        "silhouette" needs no `y`. It is measured on the input of a Pipeline's last
        step, or on ``pairwise_distances(X)`` if the clusterer has that method. It is
        -1 if all samples are in one cluster, or each is in its own.

    Returns
    -------
    scorer : callable
        ``scorer(estimator, X, y)``, for the ``scoring`` parameter. Higher is better.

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
    check_option(name, "name", [*_SCORES, "silhouette"])
    return partial(_score_clustering, name=name)


def _score_clustering(estimator: Any, X: Any, y: Any = None, *, name: str) -> float:
    estimator = clone(estimator)
    if name == "silhouette":
        return _silhouette(estimator, X)
    if y is None:
        raise ValueError(f"{name} needs labels; pass y to fit, or use 'silhouette'.")
    return float(_SCORES[name](y, estimator.fit_predict(X)))


def _silhouette(estimator: Any, X: Any) -> float:
    if isinstance(estimator, Pipeline):
        X = estimator[:-1].fit_transform(X) if len(estimator) > 1 else X
        estimator = estimator[-1]
    labels = estimator.fit_predict(X)
    if not 1 < len(np.unique(labels)) < len(labels):
        return _WORST_SILHOUETTE
    metric = getattr(estimator, "metric", "euclidean")
    if hasattr(estimator, "pairwise_distances"):
        X, metric = estimator.pairwise_distances(X), "precomputed"
    elif str(getattr(estimator, "affinity", "")).startswith("precomputed"):
        raise ValueError(
            "The silhouette needs distances, but this clusterer takes similarities. "
            "Use a score with labels, or a clusterer with metric='precomputed'."
        )
    if metric == "precomputed" and sparse.issparse(X):
        raise ValueError("The silhouette needs all distances; set n_neighbors=None.")
    return float(silhouette_score(X, labels, metric=metric))
