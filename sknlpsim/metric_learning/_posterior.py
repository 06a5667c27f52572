"""The estimator that places rows by their class probabilities."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import (
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
    clone,
)
from sklearn.ensemble import VotingClassifier
from sklearn.feature_selection import VarianceThreshold
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.utils import Tags, gen_batches, get_tags
from sklearn.utils.validation import check_is_fitted, column_or_1d

from sknlpsim._core.arrays import Array, IntArray, Matrix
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
from sknlpsim.metric_learning._clusters import Examples, weigh_examples, why_unlearnable
from sknlpsim.metric_learning._columns import select_columns, used_columns
from sknlpsim.metric_learning._learner import MetricLearner
from sknlpsim.metric_learning._limits import check_array_size
from sknlpsim.metric_learning._moments import BATCH_ROWS

# Logistic regression's C for rows of length 1. The metric has pulled the classes apart,
# so the rows that it has mapped need smaller coefficients than those given.
_C_GIVEN, _C_MAPPED = 30.0, 10.0
# L-BFGS keeps about this many copies of the coefficients.
_SOLVER_COPIES = 25
_MANY_CLASSES = "With so many classes, use MetricLearner."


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
        """Fit the classifier.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Training rows.
        y : array-like of shape (n_samples,)
            Each row's class, a string or number. Rows marked None, NaN or -1 are
            ignored, by the rules of :meth:`MetricLearner.fit`.
        sample_weight : array-like of shape (n_samples,), default=None
            How many times each row counts, as if it were repeated.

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
        examples = weigh_examples(X, *encode_labels(y, X.shape[0]), sample_weight)
        examples = examples.labelled()
        if np.asarray(y).ndim == 2:
            column_or_1d(y, warn=True)  # As every classifier of scikit-learn warns.
        if not len(examples.classes):
            raise ValueError(why_unlearnable(examples.sizes()))
        if any(isinstance(c, float) and c % 1 for c in examples.classes.tolist()):
            raise ValueError(
                "Unknown label type: y is continuous. Give each row's class, as a "
                "string or a whole number."
            )
        # The user's classifier may be frozen, and know columns that X does not use.
        self._columns: IntArray | None = None
        with plain_output():
            if self.classifier is None:
                self._columns = used_columns(examples.X) if sparse.issparse(X) else None
                self.classifier_ = _default_classifier(examples, self._columns)
            else:
                self.classifier_ = _fitted(clone(self.classifier), examples)
        self.classes_ = np.asarray(
            getattr(self.classifier_, "classes_", examples.classes)
        )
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
        """Estimate the probability of each class.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Rows to classify.

        Returns
        -------
        probabilities : ndarray of shape (n_samples, n_classes)
            In the order of ``classes_``. Each row sums to 1, even that of a text
            without a known word.
        """
        return self._probabilities(self._read_rows(X))

    def predict(self, X: Any) -> Array:
        """Name the most probable class.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Rows to classify.

        Returns
        -------
        y : ndarray of shape (n_samples,)
            One of ``classes_`` for each row.
        """
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Measure the accuracy on the rows that have a label.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Rows to classify.
        y : array-like of shape (n_samples,)
            Their classes, or None or NaN. -1 is a class only if ``fit`` took it as one.
        sample_weight : array-like of shape (n_samples,), default=None
            How many times each row counts.

        Returns
        -------
        accuracy : float
            From 0 to 1.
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
        probabilities = np.empty(shape, X.dtype)
        with plain_output():
            for rows in gen_batches(X.shape[0], BATCH_ROWS):
                probabilities[rows] = self.classifier_.predict_proba(X[rows])
        return probabilities

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        has_tags = hasattr(self.classifier, "__sklearn_tags__")
        tags.input_tags.sparse = (
            not has_tags or get_tags(self.classifier).input_tags.sparse
        )
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _default_classifier(
    examples: Examples, columns: IntArray | None
) -> VotingClassifier:
    X, sizes = examples.X, examples.sizes()
    n_rows, n_features = X.shape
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
    # Fitted first, since the vote passes weights into a Pipeline only if it may route.
    voters = [
        (name, FrozenEstimator(_fitted(pipeline, examples)))
        for name, pipeline in [("given", given), ("mapped", mapped)]
    ]
    y = examples.classes[examples.labels]
    return VotingClassifier(voters, voting="soft").fit(X, y)


def _fitted(classifier: Any, examples: Examples) -> Any:
    X, classes, labels, weights = examples
    if isinstance(classifier, FrozenEstimator):
        return classifier
    return fit_weighted(classifier, X, classes[labels], weights)
