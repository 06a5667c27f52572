"""The estimator that learns a Mahalanobis distance from clusters."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array, IntArray, Matrix
from sknlpsim._core.checks import check_count, check_number, check_option
from sknlpsim._core.estimator import atomic
from sknlpsim._core.labelled_rows import (
    UNLABELLED,
    check_finite,
    check_minus_one_is_a_mark,
    empty_rows,
    encode_labels,
    encode_literally,
    is_minus_one,
    read_matrix,
    without_classes,
)
from sknlpsim._stored import VersionedEstimator
from sknlpsim.metric_learning._blend import blend_dense, blend_sparse
from sknlpsim.metric_learning._dense import solve_dense
from sknlpsim.metric_learning._examples import (
    Examples,
    check_array_size,
    check_cluster_weight,
    check_weighted_labels,
    cluster_weights,
    map_rows,
    select_columns,
    weigh_examples,
    why_unlearnable,
)
from sknlpsim.metric_learning._moments import Moments, gather_moments, merge_moments
from sknlpsim.metric_learning._sparse import solve_sparse

# A dense fit holds about eight matrices of features by features: 6.4 GB at the limit.
MAX_DENSE_FEATURES = 10_000


class MetricLearner(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, VersionedEstimator
):
    """Learn a distance under which rows with the same label are close.

    The solution is in closed form, for sparse text, embeddings and unscaled tables.
    Euclidean distance between transformed rows is the learned distance; for cosine,
    which usually retrieves text better, add a ``Normalizer``.

    Pass the rows that have no label too. The distance is then a blend of the learned
    and the plain one, so that rows of which the labels say nothing keep their
    neighbours. The more the labels explain, the more the learned distance counts.

    Parameters
    ----------
    objective : {"separation", "distortion"}, default="separation"
        A cluster is the set of rows with one label. Both objectives give less weight
        to the directions in which the rows of a cluster differ from each other.
        "separation" also favours those in which clusters differ. "distortion" with
        ``shrinkage=0`` is the published metric of Mochihashi, Kikui and Kita. It
        needs dense input, and ignores unlabelled rows.
    shrinkage : float, default=0.5
        From 0 to 1: how far to distrust the correlations that the training rows show.
        It moves the covariance within clusters towards a diagonal matrix. With
        "separation", its effect weakens as the rows outnumber the features, so the
        default suits small and large sets. Sparse input needs more than 0.
    n_components : int, default=None
        How many axes to keep; those that separate clusters best come first. For dense
        input, None keeps one for each feature. For sparse input it keeps about one for
        each cluster, between 100 and 512, or fewer if X has fewer rows or features.
        If some rows are unlabelled, 512 axes are added for the plain distance, and the
        axes along which the rows vary most come first.
    cluster_weight : dict or "balanced", default=None
        A positive weight for the rows of each label; labels left out weigh 1, and
        only ratios matter. "balanced" makes large and small clusters count alike.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The linear part of the map ``(X - mean_) @ components_.T``.
    mean_ : ndarray of shape (n_features,)
        The weighted mean of the training rows.
    n_features_in_ : int
        Number of features seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_features,)
        Their names, if ``X`` had string column names.

    Notes
    -----
    Dense input may have 10,000 features. Sparse input is never made dense, and no
    array above 4 GiB is made for it. Columns that no training row uses are left out, so
    a ``HashingVectorizer`` can keep its default width. Sparse columns are treated as
    words, and dense ones as measurements in any unit, so the same numbers give another
    metric when they are passed dense.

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
    0.91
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
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the metric.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Training rows. Include those that have no label.
        y : array-like of shape (n_samples,)
            Each row's cluster, a string or number, or None or NaN if it is not known.
            The label -1 marks such a row too, but -1 and 1 alone are two classes, and
            -1, 0 and 1 are refused.
        sample_weight : array-like of shape (n_samples,), default=None
            How many times each row counts, as if it were repeated. A weight between 0
            and 1 lessens a row's influence, but not the number of rows.

        Returns
        -------
        self : MetricLearner
            The fitted estimator.
        """
        X = self._read_training_rows(X, y, reset=True)
        examples = weigh_examples(X, *encode_labels(y, X.shape[0]), sample_weight)
        blends = self._blends() and UNLABELLED in examples.labels
        if problem := _why_unfit(examples.sizes(), blends):
            raise ValueError(problem)
        check_weighted_labels(self.cluster_weight, examples.classes)
        self._forget_rows()
        if sparse.issparse(X):
            return self._solve_sparse(examples)
        self._gather(examples)
        return self._solve_dense(X.dtype)

    @atomic
    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Add a batch of dense rows; the result is that of ``fit`` on all so far.

        A batch may bring new labels, or hold only one, or none. The estimator counts
        as fitted once ``fit`` would accept the rows so far.

        The arguments are those of :meth:`fit`, but -1 is a class only if ``fit`` has
        taken it as one. One batch cannot show that -1 and 1 will be the only labels.
        """
        has_moments = any(map(vars(self).get, ["_moments", "_unlabelled"]))
        if sparse.issparse(X) or (self.__sklearn_is_fitted__() and not has_moments):
            raise ValueError(
                "partial_fit neither takes sparse input nor continues a fit on it. "
                "Call fit with all the rows, or put TruncatedSVD first."
            )
        X = self._read_training_rows(X, y, reset=not has_moments)
        if self.cluster_weight == "balanced":
            raise ValueError(
                'cluster_weight="balanced" needs the final cluster sizes, which '
                "partial_fit cannot know. Pass {label: 1 / size} instead."
            )
        if not hasattr(self, "_moments"):
            self._forget_rows()
        classes, labels = encode_literally(y, X.shape[0])
        if not (self._moments and is_minus_one(self._moments["classes"]).any()):
            self._marks_with_minus_one |= bool(is_minus_one(classes).any())
            classes, labels = without_classes(classes, labels, is_minus_one(classes))
        self._gather(weigh_examples(X, classes, labels, sample_weight))
        if self._why_waiting():
            self.__dict__.pop("_components", None)
            return self
        if self._marks_with_minus_one and self._moments:
            check_minus_one_is_a_mark(self._moments["classes"])
        return self._solve_dense(X.dtype)

    def transform(self, X: Any) -> Array:
        """Map rows to the space in which the learned distance is Euclidean.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Rows to map.

        Returns
        -------
        X_new : ndarray of shape (n_samples, n_components)
            Dense, and float32 if ``X`` is. In a sparse ``X``, a text that shares no
            word with the training rows maps to zeros, whose cosine with any row is 0.
        """
        self._check_fitted()
        X = read_matrix(self, X, reset=False)
        check_finite(X)
        if sparse.issparse(X):
            shape = X.shape[0], len(self._components)
            check_array_size("The output", shape, "Transform the rows in batches.")
        return map_rows(self._map, X, len(self._components))

    @property
    def components_(self) -> Array:
        """The linear part of the map, with zeros for the columns that were left out."""
        self._check_fitted()
        shape = len(self._components), self.n_features_in_
        if self._components.shape == shape:
            return self._components
        check_array_size("components_", shape, "Use transform.")
        components = np.zeros(shape, self._components.dtype)
        components[:, self._columns] = self._components
        return components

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
        components = self.components_
        return components.T @ components

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_components")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self._takes_sparse()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _map(self, X: Matrix) -> Array:
        """Transform rows that have been validated."""
        X = select_columns(X, self._columns)
        if not sparse.issparse(X):
            mean = self.mean_ if self._columns is None else self.mean_[self._columns]
            return (X - mean) @ self._components.T
        mapped = X @ self._components.T
        mapped -= self._mapped_mean
        mapped[empty_rows(X)] = 0
        return mapped

    def _takes_sparse(self) -> bool:
        return self.objective == "separation" and self.shrinkage != 0

    def _blends(self) -> bool:
        """Whether unlabelled rows count; the published objective ignores them."""
        return self.objective == "separation"

    def _check_fitted(self) -> None:
        is_waiting = hasattr(self, "_moments") and not self.__sklearn_is_fitted__()
        check_is_fitted(self, msg=self._why_waiting() if is_waiting else None)

    def _why_waiting(self) -> str | None:
        """Say what the batches so far lack, or return None if they will do."""
        sizes = self._moments["sizes"] if self._moments else np.zeros(0)
        # Beside a single class, -1 may yet turn out to be the other one.
        is_open = self._marks_with_minus_one and len(sizes) == 1
        blends = self._blends() and self._unlabelled is not None
        return _why_unfit(sizes, blends and not is_open)

    def _read_training_rows(self, X: Any, y: Any, reset: bool) -> Matrix:
        """Check the parameters against the input, and return X as a matrix."""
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
        if not sparse.issparse(X) and X.shape[1] > MAX_DENSE_FEATURES:
            raise ValueError(
                f"X is dense with {X.shape[1]:,} features, and fitting decomposes a "
                f"square matrix of that side; the limit is {MAX_DENSE_FEATURES:,}. "
                "Pass a sparse matrix, or put TruncatedSVD or PCA first."
            )
        if sparse.issparse(X) and not self._takes_sparse():
            raise ValueError(
                'Sparse input needs objective="separation" and shrinkage above 0. For '
                "other settings, put TruncatedSVD first."
            )
        if (self.n_components or 0) > X.shape[1]:
            raise ValueError(
                f"n_components={self.n_components} is more than X has: "
                f"n_features={X.shape[1]}. Lower it, or leave it None."
            )
        return X

    def _forget_rows(self) -> None:
        self._moments: Moments | None = None
        self._unlabelled: Moments | None = None
        self._marks_with_minus_one = False

    def _gather(self, examples: Examples) -> None:
        weights = cluster_weights(self.cluster_weight, examples)
        self._moments = merge_moments(self._moments, gather_moments(examples, weights))
        if self._blends():
            unlabelled = gather_moments(examples.inverted(), np.ones(1))
            self._unlabelled = merge_moments(self._unlabelled, unlabelled)

    def _solve_dense(self, dtype: np.dtype) -> Self:
        assert self._moments is not None
        unlabelled = self._unlabelled if self._blends() else None
        components = np.zeros((0, self.n_features_in_))
        if not why_unlearnable(self._moments["sizes"]):
            mean, components = solve_dense(
                self._moments,
                objective=self.objective,
                shrinkage=self.shrinkage,
                n_components=None if unlabelled else self.n_components,
                dtype=dtype,
                is_blended=bool(unlabelled),
            )
        if unlabelled:
            mean, components = blend_dense(
                components, self._moments, unlabelled, self.n_components
            )
        return self._store(mean, components, dtype)

    def _solve_sparse(self, examples: Examples) -> Self:
        check_finite(examples.X)
        weights = cluster_weights(self.cluster_weight, examples)
        blends = UNLABELLED in examples.labels
        components, columns = np.zeros((0, 0)), np.arange(0)
        if not why_unlearnable(examples.sizes()):
            mean, components, columns = solve_sparse(
                examples.labelled(),
                weights,
                shrinkage=self.shrinkage,
                n_components=None if blends else self.n_components,
            )
        if blends:
            mean, components, columns = blend_sparse(
                components, columns, examples, weights, self.n_components
            )
        return self._store(mean, components, examples.X.dtype, columns)

    def _store(
        self,
        mean: Array,
        components: Array,
        dtype: np.dtype,
        columns: IntArray | None = None,
    ) -> Self:
        """Keep a solution, which refers to the given columns of X or to all."""
        self._columns = columns
        self._components = components.astype(dtype, copy=False)
        self.mean_ = np.zeros(self.n_features_in_, dtype)
        self.mean_[slice(None) if columns is None else columns] = mean
        # Sparse rows cannot be centred before they are mapped.
        self._mapped_mean = self._components @ mean.astype(dtype)
        self._n_features_out = len(components)
        return self


def _why_unfit(sizes: Array, blends: bool) -> str | None:
    """Beside unlabelled rows any label will do: the plain geometry is always there."""
    return None if blends and len(sizes) else why_unlearnable(sizes)
