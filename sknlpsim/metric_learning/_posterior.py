"""The estimator that places rows by their class probabilities."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.ensemble import VotingClassifier
from sklearn.feature_selection import VarianceThreshold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.utils import Tags, gen_batches, get_tags
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array, IntArray, Matrix
from sknlpsim._core.estimator import atomic, logistic_regression
from sknlpsim._core.labelled_rows import (
    UNLABELLED,
    check_finite,
    empty_rows,
    read_matrix,
)
from sknlpsim._core.nesting import plain_output
from sknlpsim._stored import VersionedEstimator
from sknlpsim.metric_learning._clusters import why_unlearnable
from sknlpsim.metric_learning._columns import select_columns, used_columns
from sknlpsim.metric_learning._learner import MetricLearner
from sknlpsim.metric_learning._limits import check_array_size
from sknlpsim.metric_learning._moments import BATCH_ROWS
from sknlpsim.metrics._labels import read_classes

# Logistic regression's C for rows of length 1. The metric has pulled the classes apart,
# so the rows that it has mapped need smaller coefficients than those given.
_C_GIVEN, _C_MAPPED = 30.0, 10.0
# L-BFGS keeps about this many copies of the coefficients.
_SOLVER_COPIES = 25
_MANY_CLASSES = "With so many classes, use MetricLearner."


class PosteriorEmbedding(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, VersionedEstimator
):
    """Map rows to the square roots of their class probabilities.

    Two rows are then close if they probably have the same class: their cosine is the
    Bhattacharyya coefficient of their probabilities. Among the classes of the training
    rows this retrieves better than :class:`MetricLearner`. It says little about other
    classes, and the rows of one class all look alike, so it does not find duplicates.

    Parameters
    ----------
    classifier : classifier, default=None
        Anything with ``predict_proba``. None is the mean of two logistic regressions:
        one on the rows, and one on the rows under a :class:`MetricLearner`.

    Attributes
    ----------
    classifier_ : classifier
        The fitted classifier.
    classes_ : ndarray of shape (n_classes,)
        The label of each output column.
    n_features_in_ : int
        Number of features seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_features,)
        Their names, if ``X`` had string column names.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sknlpsim import PosteriorEmbedding
    >>> from sknlpsim.metrics import r_precision
    >>> X, y = load_wine(return_X_y=True)
    >>> rows = PosteriorEmbedding().fit(X[::2], y[::2]).transform(X[1::2])
    >>> rows.shape
    (89, 3)
    >>> r_precision(y[1::2], rows) > 0.9
    True
    """

    def __init__(self, *, classifier: Any = None) -> None:
        self.classifier = classifier

    @atomic
    def fit(self, X: Any, y: Any) -> Self:
        """Fit the classifier.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Training rows.
        y : array-like of shape (n_samples,)
            Each row's class, a string or number. The label -1 marks a row to ignore,
            unless the labels are just -1 and 1, which are two classes.

        Returns
        -------
        self : PosteriorEmbedding
            The fitted estimator.
        """
        if not (self.classifier is None or hasattr(self.classifier, "predict_proba")):
            raise ValueError(
                f"classifier must have predict_proba; got {self.classifier!r}. Wrap it "
                "in CalibratedClassifierCV."
            )
        if y is None:
            raise ValueError(
                "PosteriorEmbedding requires y to be passed, but the target y is None."
            )
        X = read_matrix(self, X, reset=True)
        check_finite(X)
        classes, labels = read_classes(y, X.shape[0])
        if not (is_labelled := labels != UNLABELLED).all():
            X, labels = X[is_labelled], labels[is_labelled]
        # The user's classifier may be frozen, and know columns that X does not use.
        self._columns: IntArray | None = None
        if self.classifier is None:
            self._columns = used_columns(X) if sparse.issparse(X) else None
            classifier = _default_classifier(X, labels, self._columns)
        else:
            classifier = clone(self.classifier)
        with plain_output():
            self.classifier_ = classifier.fit(X, classes[labels])
        self.classes_ = np.asarray(getattr(self.classifier_, "classes_", classes))
        self._n_features_out = len(self.classes_)
        return self

    def transform(self, X: Any) -> Array:
        """Map rows to the square roots of their class probabilities.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Rows to map.

        Returns
        -------
        X_new : ndarray of shape (n_samples, n_classes)
            Rows of length 1, and float32 if ``X`` is. In a sparse ``X``, a text
            without a known word maps to zeros.
        """
        check_is_fitted(self)
        X = read_matrix(self, X, reset=False)
        check_finite(X)
        shape = X.shape[0], len(self.classes_)
        check_array_size("The output", shape, "Transform the rows in batches.")
        mapped = np.empty(shape, X.dtype)
        with plain_output():
            for rows in gen_batches(X.shape[0], BATCH_ROWS):
                mapped[rows] = self.classifier_.predict_proba(X[rows])
        mapped[empty_rows(select_columns(X, self._columns))] = 0
        return np.sqrt(mapped, out=mapped)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        has_tags = hasattr(self.classifier, "__sklearn_tags__")
        tags.input_tags.sparse = (
            not has_tags or get_tags(self.classifier).input_tags.sparse
        )
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _default_classifier(
    X: Matrix, labels: IntArray, columns: IntArray | None
) -> VotingClassifier:
    sizes, (n_rows, n_features) = np.bincount(labels), X.shape
    if problem := why_unlearnable(sizes):
        raise ValueError(problem)
    n_used = n_features if columns is None else len(columns)
    shape = len(sizes), max(n_rows, _SOLVER_COPIES * n_used)
    check_array_size("The regression's workspace", shape, _MANY_CLASSES)
    if sparse.issparse(X):
        # The regression would keep a coefficient for each class in every empty column.
        selection = [VarianceThreshold()] if n_used < n_features else []
        given = make_pipeline(Normalizer(), *selection, logistic_regression(_C_GIVEN))
    else:  # Standardised rows have a squared length of n_features.
        given = make_pipeline(
            StandardScaler(), logistic_regression(_C_GIVEN / n_features)
        )
    mapped = make_pipeline(
        MetricLearner(), Normalizer(), logistic_regression(_C_MAPPED)
    )
    return VotingClassifier([("given", given), ("mapped", mapped)], voting="soft")
