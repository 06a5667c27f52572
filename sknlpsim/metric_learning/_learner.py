"""The estimator that learns a Mahalanobis distance from clusters."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, gen_batches
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array, IntArray, Matrix
from sknlpsim._core.checks import check_count, check_number, check_option
from sknlpsim._core.estimator import atomic
from sknlpsim._core.labelled_rows import (
    UNLABELLED,
    check_finite,
    empty_rows,
    encode_labels,
    read_matrix,
)
from sknlpsim._stored import VersionedEstimator
from sknlpsim.metric_learning._clusters import (
    check_cluster_weight,
    check_weighted_labels,
    cluster_weights,
    why_unlearnable,
)
from sknlpsim.metric_learning._dense import solve_dense
from sknlpsim.metric_learning._limits import check_array_size, check_dense_width
from sknlpsim.metric_learning._moments import (
    BATCH_ROWS,
    Moments,
    gather_moments,
    merge_moments,
)
from sknlpsim.metric_learning._sparse import solve_sparse


class MetricLearner(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, VersionedEstimator
):
    """Learn a distance under which rows with the same label are close.

    The solution is in closed form, for sparse text, embeddings and unscaled tables.
    Euclidean distance between transformed rows is the learned distance; for cosine,
    which usually retrieves text better, add a ``Normalizer``.

    Parameters
    ----------
    objective : {"separation", "distortion"}, default="separation"
        Both shrink the directions in which rows of one cluster differ.
        "separation" also favours those in which clusters differ. "distortion" with
        ``shrinkage=0`` is the metric of Mochihashi, Kikui and Kita: of determinant
        1, with the least squared distance of rows to their centroids. It needs
        dense input.
    shrinkage : float, default=0.5
        From 0 to 1: how far the covariance within clusters is moved towards a
        diagonal. Raise it when there are few rows for each feature. Sparse input
        needs more than 0.
    n_components : int, default=None
        How many axes to keep, the best at separating clusters first. None keeps
        ``n_features`` for dense input; for sparse input ``n_clusters - 1``, but from
        100 to 512, and at most the number of features or of rows less one.
    cluster_weight : dict or "balanced", default=None
        A positive weight for the rows of each label; labels left out weigh 1, and
        only ratios matter. "balanced" makes large and small clusters count alike.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The linear part of the map ``(X - mean_) @ components_.T``.
    mean_ : ndarray of shape (n_features,)
        The weighted mean of the labelled rows.
    n_features_in_ : int
        Number of features seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_features,)
        Their names, if ``X`` had string column names.

    Notes
    -----
    Dense input may have 10,000 features. Sparse input is never made dense, and no
    array above 4 GiB is made for it. It is shrunk towards a diagonal that suits words,
    so the same numbers give another metric when they are passed dense.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sknlpsim import MetricLearner
    >>> from sknlpsim.metrics import r_precision
    >>> X, y = load_wine(return_X_y=True)
    >>> learner = MetricLearner().fit(X[::2], y[::2])
    >>> round(r_precision(y[1::2], X[1::2]), 2)
    0.55
    >>> round(r_precision(y[1::2], learner.transform(X[1::2])), 2)
    0.9
    """

    def __init__(
        self,
        *,
        objective: str = "separation",
        shrinkage: float = 0.5,
        n_components: int | None = None,
        cluster_weight: Mapping[Any, float] | str | None = None,
    ) -> None:
        self.objective = objective
        self.shrinkage = shrinkage
        self.n_components = n_components
        self.cluster_weight = cluster_weight

    @atomic
    def fit(self, X: Any, y: Any) -> Self:
        """Learn the metric.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Training rows.
        y : array-like of shape (n_samples,)
            Each row's cluster, a string or number. Rows labelled -1 are ignored.

        Returns
        -------
        self : MetricLearner
            The fitted estimator.
        """
        X, labels, classes, sizes = self._read_training_rows(X, y, reset=True)
        if problem := why_unlearnable(sizes):
            raise ValueError(problem)
        check_weighted_labels(self.cluster_weight, classes)
        weights = cluster_weights(self.cluster_weight, classes, sizes)
        self._moments: Moments | None = None
        if sparse.issparse(X):
            solution = solve_sparse(
                X,
                labels,
                weights,
                shrinkage=self.shrinkage,
                n_components=self.n_components,
            )
            return self._store(*solution, X.dtype)
        return self._solve(gather_moments(X, labels, classes, sizes, weights), X.dtype)

    @atomic
    def partial_fit(self, X: Any, y: Any) -> Self:
        """Add a batch of dense rows; the result is that of ``fit`` on all so far.

        A batch may bring new labels, or hold only one. The estimator counts as
        fitted once it has seen two clusters, one of them with two rows.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            Training rows.
        y : array-like of shape (n_samples,)
            Each row's cluster, a string or number. Rows labelled -1 are ignored.

        Returns
        -------
        self : MetricLearner
            The updated estimator.
        """
        earlier = getattr(self, "_moments", None)
        if sparse.issparse(X) or (earlier is None and self.__sklearn_is_fitted__()):
            raise ValueError(
                "partial_fit neither takes sparse input nor continues a fit on it. "
                "Call fit with all the rows, or put TruncatedSVD first."
            )
        X, labels, classes, sizes = self._read_training_rows(X, y, earlier is None)
        if self.cluster_weight == "balanced":
            raise ValueError(
                'cluster_weight="balanced" needs the final cluster sizes, which '
                "partial_fit cannot know. Pass {label: 1 / size} instead."
            )
        if not len(classes):
            return self
        weights = cluster_weights(self.cluster_weight, classes, sizes)
        moments = gather_moments(X, labels, classes, sizes, weights)
        if earlier is not None:
            moments = merge_moments(earlier, moments)
        if why_unlearnable(moments["sizes"]):
            self._moments = moments
            return self
        return self._solve(moments, X.dtype)

    def transform(self, X: Any) -> Array:
        """Map rows to the space in which the learned distance is Euclidean.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Rows to map.

        Returns
        -------
        X_new : ndarray of shape (n_samples, n_components)
            Dense, and float32 if ``X`` is. An empty row of a sparse ``X`` is a text
            without a known word. It maps to zeros, whose cosine with any row is 0.
        """
        self._check_fitted()
        X = read_matrix(self, X, reset=False)
        check_finite(X)
        shape = (X.shape[0], len(self.components_))
        if sparse.issparse(X):
            check_array_size("The output", shape, "Transform the rows in batches.")
        mapped = np.empty(shape, dtype=X.dtype)
        for rows in gen_batches(X.shape[0], BATCH_ROWS):
            if sparse.issparse(X):
                mapped[rows] = X[rows] @ self.components_.T - self._mapped_mean
            else:
                mapped[rows] = (X[rows] - self.mean_) @ self.components_.T
        mapped[empty_rows(X)] = 0
        return mapped

    def get_mahalanobis_matrix(self) -> Array:
        """Return M, for which the squared distance is ``(a - b) @ M @ (a - b)``.

        Returns
        -------
        M : ndarray of shape (n_features, n_features)
            Symmetric and positive semi-definite. Refused above 23,170 features.
        """
        self._check_fitted()
        check_array_size(
            "The Mahalanobis matrix",
            (self.n_features_in_, self.n_features_in_),
            "Use transform, or its factor: M = components_.T @ components_.",
        )
        return self.components_.T @ self.components_

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "components_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self._takes_sparse()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _takes_sparse(self) -> bool:
        return self.objective == "separation" and self.shrinkage != 0

    def _check_fitted(self) -> None:
        moments = getattr(self, "_moments", None)
        check_is_fitted(self, msg=moments and why_unlearnable(moments["sizes"]))

    def _read_training_rows(
        self, X: Any, y: Any, reset: bool
    ) -> tuple[Matrix, IntArray, Array, IntArray]:
        """Return X, each row's cluster, and the clusters' labels and sizes."""
        check_option(self.objective, "objective", ["separation", "distortion"])
        check_number(self.shrinkage, "shrinkage", high=1)
        check_count(self.n_components, "n_components", optional=True)
        check_cluster_weight(self.cluster_weight)
        if y is None:
            raise ValueError(
                "MetricLearner requires y to be passed, but the target y is None. "
                "Give rows that belong together the same label."
            )
        X = read_matrix(self, X, reset)
        if not sparse.issparse(X):
            check_dense_width(X.shape[1])
        elif not self._takes_sparse():
            raise ValueError(
                'Sparse input needs objective="separation" and shrinkage above 0. For '
                "other settings, put TruncatedSVD first."
            )
        if (self.n_components or 0) > X.shape[1]:
            raise ValueError(
                f"n_components={self.n_components} is more than X has: "
                f"n_features={X.shape[1]}. Lower it, or leave it None."
            )
        classes, labels = encode_labels(y, X.shape[0])
        return X, labels, classes, np.bincount(labels[labels != UNLABELLED])

    def _solve(self, moments: Moments, dtype: np.dtype) -> Self:
        solution = solve_dense(
            moments,
            objective=self.objective,
            shrinkage=self.shrinkage,
            n_components=self.n_components,
            dtype=dtype,
        )
        self._moments = moments
        return self._store(*solution, dtype)

    def _store(self, mean: Array, components: Array, dtype: np.dtype) -> Self:
        self.mean_ = mean.astype(dtype, copy=False)
        self.components_ = components.astype(dtype, copy=False)
        # Sparse rows cannot be centred before they are mapped.
        self._mapped_mean = self.components_ @ self.mean_
        self._n_features_out = len(components)
        return self
