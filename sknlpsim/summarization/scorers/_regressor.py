"""Learn a sentence's worth from its features."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin, clone
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_array, check_consistent_length, column_or_1d, resample

from sknlpsim._core.arrays import Array
from sknlpsim._core.checks import check_count
from sknlpsim._core.estimator import atomic
from sknlpsim.summarization.features._transformer import SentenceFeatures
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._samples import SentenceScorer, training_sentences


class OpinionSentenceRegressor(RegressorMixin, SentenceScorer):
    """Predict a sentence's worth in a summary from its features, with any regressor.

    Features are standardised within each topic. So is `y`, over all samples, for the
    nested regressor only: raw ROUGE is smaller than the tolerance of ``SVR()``.

    Parameters
    ----------
    features : {"aueb08", "auebop10", "full"} or list of str, default="full"
        As for :class:`SentenceFeatures`.
    regressor : estimator, default=None
        Any regressor; None is gradient-boosted trees. ``features="auebop10"`` with
        ``regressor=SVR()`` is the AUEBop10 system of Liassas (2010).
    lexicon : "vader", path or mapping, default="vader"
        Word sentiment, as for :func:`~sknlpsim.sentiment.load_lexicon`.
    max_samples : int, default=None
        Fit on a random sample of at most this many sentences. Set it for a regressor
        whose cost is quadratic, such as ``SVR``.
    random_state : int, RandomState instance or None, default=0
        Controls that sample and the default regressor.

    Attributes
    ----------
    features_ : SentenceFeatures
        The fitted transformer, which names the columns.
    regressor_ : estimator
        The fitted clone of `regressor`.
    target_scaler_ : StandardScaler
        Standardises `y`.

    See Also
    --------
    sknlpsim.model_selection.TopicKFold : Keeps each topic's sentences in one fold.

    Examples
    --------
    >>> from sklearn.svm import SVR
    >>> from sknlpsim.datasets import load_opinions
    >>> from sknlpsim import OpinionSentenceRegressor, sentence_dataset
    >>> sample = load_opinions()
    >>> X, y, _ = sentence_dataset(sample.topics, sample.references)
    >>> model = OpinionSentenceRegressor(features="auebop10", regressor=SVR())
    >>> model.fit(X, y).predict(X[:3]).shape
    (3,)
    """

    def __init__(
        self,
        *,
        features: Any = "full",
        regressor: Any = None,
        lexicon: Any = "vader",
        max_samples: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.features = features
        self.regressor = regressor
        self.lexicon = lexicon
        self.max_samples = max_samples
        self.random_state = random_state

    @atomic
    def fit(self, X: Any, y: Any) -> Self:  # type: ignore[override]
        """Fit the nested regressor on the sentences' features.

        Parameters
        ----------
        X : iterable of Sentence of shape (n_sentences,)
            Samples from :func:`sentence_dataset`.
        y : array-like of shape (n_sentences,)
            The worth of each.

        Returns
        -------
        self : OpinionSentenceRegressor
            The fitted regressor.
        """
        check_count(self.max_samples, "max_samples", optional=True)
        sentences = training_sentences(X)
        y = check_array(column_or_1d(y, dtype=float), ensure_2d=False, input_name="y")
        check_consistent_length(sentences, y)
        if self.max_samples is not None and self.max_samples < len(y):
            sentences, y = resample(
                sentences,
                y,
                replace=False,
                n_samples=self.max_samples,
                random_state=self.random_state,
            )
        # Plain arrays, whatever `transform_output` is configured.
        self.features_ = SentenceFeatures(
            features=self.features, lexicon=self.lexicon, standardize=True
        ).set_output(transform="default")
        self.target_scaler_ = StandardScaler().set_output(transform="default")
        self.regressor_ = self._new_regressor().fit(
            self.features_.fit_transform(sentences),
            self.target_scaler_.fit_transform(y[:, None]).ravel(),
        )
        return self

    def _new_regressor(self) -> Any:
        if self.regressor is not None:
            return clone(self.regressor)
        return HistGradientBoostingRegressor(
            learning_rate=0.06,
            max_leaf_nodes=15,
            max_features=0.3,
            max_bins=63,
            early_stopping=False,
            random_state=self.random_state,
        )

    def _score_topic(self, analysis: Analysis) -> Array:
        scores = self.regressor_.predict(self.features_._table(analysis))
        return self.target_scaler_.inverse_transform(np.c_[scores]).ravel()
