"""The estimator that places rows by their class probabilities."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.base import (
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
    clone,
)
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import accuracy_score
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags, check_array, get_tags
from sklearn.utils.validation import check_is_fitted, column_or_1d

from sknlpsim._core.arrays import Array, IntArray, Matrix, row_norms, safe_divide
from sknlpsim._core.defaults import DefaultPartsMixin
from sknlpsim._core.estimator import atomic, logistic_regression
from sknlpsim._core.labelled_rows import (
    UNLABELLED,
    check_finite,
    empty_rows,
    encode_labels,
    encode_literally,
    is_minus_one,
    read_matrix,
    read_weights,
    without_classes,
)
from sknlpsim._core.nesting import plain_output
from sknlpsim._core.weights import fit_weighted
from sknlpsim._stored import VersionedEstimator
from sknlpsim.metric_learning._examples import (
    Examples,
    check_array_size,
    map_rows,
    select_columns,
    used_columns,
    weigh_examples,
    why_unlearnable,
)
from sknlpsim.metric_learning._learner import MetricLearner

# Logistic regression's C for rows of length 1. The metric has pulled the classes apart,
# so the rows that it has mapped need smaller coefficients than those given.
_C_GIVEN, _C_MAPPED = 30.0, 10.0
# L-BFGS keeps about this many copies of the coefficients.
_SOLVER_COPIES = 25


class PosteriorEmbedding(
    DefaultPartsMixin,
    ClassNamePrefixFeaturesOutMixin,
    ClassifierMixin,
    TransformerMixin,
    VersionedEstimator,
):
    """Map rows to the square roots of their class probabilities.

    Two rows are then close if they probably have the same class: their cosine is the
    Bhattacharyya coefficient of their probabilities. Among the classes of the training
    rows this retrieves better than :class:`MetricLearner`. It says little about other
    classes, and the rows of one class all look alike, so it does not find duplicates.
    It is a classifier too.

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
    >>> model = PosteriorEmbedding().fit(X[::2], y[::2])
    >>> model.predict(X[[1, 71, 171]]).tolist()
    [0, 1, 2]
    >>> rows = model.transform(X[1::2])
    >>> rows.shape
    (89, 3)
    >>> r_precision(y[1::2], rows) > 0.9
    True
    """

    def __init__(self, *, classifier: Any = None) -> None:
        self.classifier = classifier

    @atomic
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the classifier on the rows that have a label.

        The arguments are those of :meth:`MetricLearner.fit`.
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
        examples = weigh_examples(X, *encode_labels(y, X.shape[0]), sample_weight)
        examples = examples.labelled()
        if np.asarray(y).ndim == 2:
            column_or_1d(y, warn=True)  # As every classifier of scikit-learn warns.
        if any(isinstance(c, float) and c % 1 for c in examples.classes.tolist()):
            raise ValueError(
                "Unknown label type: y is continuous. Give each row's class, as a "
                "string or a whole number."
            )
        problem = why_unlearnable(examples.sizes())
        if problem and (self.classifier is None or not len(examples.classes)):
            raise ValueError(problem)
        # The user's classifier may be frozen, and know columns that X does not use.
        self._columns: IntArray | None = None
        X, classes, labels, weights = examples
        with plain_output():
            if self.classifier is None:
                self.classifier_: Any = TwoRegressions(examples)
                self._columns = self.classifier_.columns
            elif isinstance(self.classifier, FrozenEstimator):
                self.classifier_ = self.classifier
            else:
                classifier = clone(self.classifier)
                self.classifier_ = fit_weighted(classifier, X, classes[labels], weights)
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
        X = self._read_rows(X)
        mapped = self._probabilities(X)
        mapped[empty_rows(select_columns(X, self._columns))] = 0
        return np.sqrt(mapped, out=mapped)

    def predict_proba(self, X: Any) -> Array:
        """Estimate each class's probability, in the shape (n_samples, n_classes).

        The columns are in the order of ``classes_``. Each row sums to 1, even that of a
        text without a known word.
        """
        return self._probabilities(self._read_rows(X))

    def predict(self, X: Any) -> Array:
        """Name the most probable of ``classes_``, in the shape (n_samples,)."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Measure the accuracy, from 0 to 1, on the rows that have a label.

        The arguments are those of :meth:`fit`, but -1 is a class only if ``fit`` took
        it as one.
        """
        predicted = self.predict(X)
        classes, labels = encode_literally(y, len(predicted))
        if not is_minus_one(self.classes_).any():
            classes, labels = without_classes(classes, labels, is_minus_one(classes))
        weights = read_weights(sample_weight, len(labels))
        rows = np.flatnonzero((labels != UNLABELLED) & (weights > 0))
        if not len(rows):
            raise ValueError("y has no labelled row, so there is nothing to score.")
        truth = classes[labels[rows]]
        return accuracy_score(truth, predicted[rows], sample_weight=weights[rows])

    def _read_rows(self, X: Any) -> Matrix:
        check_is_fitted(self)
        X = read_matrix(self, X, reset=False)
        check_finite(X)
        return X

    def _probabilities(self, X: Matrix) -> Array:
        shape = X.shape[0], len(self.classes_)
        check_array_size("The output", shape, "Pass the rows in batches.")
        with plain_output():
            return map_rows(self.classifier_.predict_proba, X, len(self.classes_))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        has_tags = hasattr(self.classifier, "__sklearn_tags__")
        tags.input_tags.sparse = (
            not has_tags or get_tags(self.classifier).input_tags.sparse
        )
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class TwoRegressions(ClassifierMixin):
    """The default classifier, fitted as it is made.

    A vote of two Pipelines would validate each row five times, which takes far longer
    than classifying it.
    """

    def __init__(self, examples: Examples) -> None:
        X, self.classes_, labels, weights = examples
        # The regression would keep a coefficient for each class in every empty column.
        self.columns = used_columns(X) if sparse.issparse(X) else None
        n_used = X.shape[1] if self.columns is None else len(self.columns)
        shape = len(self.classes_), max(X.shape[0], _SOLVER_COPIES * n_used)
        advice = "With so many classes, use MetricLearner."
        check_array_size("The regression's workspace", shape, advice)
        self.metric = MetricLearner().fit(X, labels, weights)
        self.scaler, C_given = None, _C_GIVEN
        if self.columns is None:  # Standardised rows have a squared length of n_used.
            self.scaler, C_given = (
                StandardScaler().fit(X, None, weights),
                _C_GIVEN / n_used,
            )

        self.regressions = []
        for C, (rows, scale) in zip([C_given, _C_MAPPED], self._views(X), strict=True):
            rows = sparse.diags(scale.astype(X.dtype), format="csr") @ rows
            model = fit_weighted(logistic_regression(C), rows, labels, weights)
            table = np.c_[model.coef_, model.intercept_]
            # Of two classes, scikit-learn gives the first no coefficients.
            table = np.pad(table, [(len(self.classes_) - len(table), 0), (0, 0)])
            self.regressions.append(table.T.copy())

    def predict_proba(self, X: Any) -> Array:
        """Give the mean of both regressions' probabilities."""
        views = self._views(check_array(X, accept_sparse="csr"))
        first, second = (
            softmax(scale[:, None] * (rows @ table[:-1]) + table[-1], axis=1)
            for table, (rows, scale) in zip(self.regressions, views, strict=True)
        )
        return (first + second) / 2

    def predict(self, X: Any) -> Array:
        """Name the most probable class."""
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _views(self, X: Matrix) -> list[tuple[Matrix, Array]]:
        """Give the rows that each regression sees, and the factor for each row."""
        if self.scaler is None:
            given = select_columns(X, self.columns), safe_divide(1, row_norms(X))
        else:
            rows = np.asarray(X - self.scaler.mean_) / self.scaler.scale_
            given = rows, np.ones(len(rows))
        mapped = self.metric._map(X)
        return [given, (mapped, safe_divide(1, row_norms(mapped)))]
