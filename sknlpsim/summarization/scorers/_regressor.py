"""Learn a sentence's worth from its features."""

from contextlib import suppress
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin, clone
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_consistent_length, column_or_1d, resample

from sknlpsim._core.arrays import Array, safe_divide, standardize
from sknlpsim._core.checks import check_count, check_not_empty, unexpected
from sknlpsim._core.defaults import DefaultPartsMixin
from sknlpsim._core.estimator import atomic
from sknlpsim._core.labelled_rows import read_weights
from sknlpsim._core.messages import warn
from sknlpsim._core.weights import fit_weighted, weight_keywords
from sknlpsim.summarization.features._sentence_table import feature_names
from sknlpsim.summarization.features._transformer import SentenceFeatures
from sknlpsim.summarization.scorers._coverage import coverage_scores
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._samples import (
    Sentence,
    SentenceScorer,
    as_sentences,
    compute_by_topic,
    rows_of,
)
from sknlpsim.text._queries import is_table

# Leaves of 20 rows allow no split below 40 rows, so a small table gets smaller ones.
_LEAF_ROWS, _MIN_LEAVES = 20, 10
# Before any rating, the untrained score is taken to correlate so with the ratings, as
# if so many rows had shown it.
_PRIOR_CORRELATION, _PRIOR_ROWS = 0.5, 20
# The trees' share of a score is taken to be 0, give or take this.
_PRIOR_SHARE = 0.15
# From so many rows on, the trees have learned all that the untrained score knows.
_ENOUGH_ROWS = 1000


class OpinionSentenceRegressor(DefaultPartsMixin, RegressorMixin, SentenceScorer):
    """Predict a sentence's worth in a summary from its features, with any regressor.

    It learns from reference summaries, through :func:`sentence_dataset`, or from your
    own ratings of a table with ``query`` and ``text``. The rows of one query are a
    topic, and each row is one sample.

    Features are standardised within each topic, so a score says how a sentence compares
    with the others of its topic. The nested regressor gets `y` divided by its standard
    deviation, because raw ROUGE is smaller than the tolerance of ``SVR()``. Signs are
    kept, so a Poisson or Gamma loss fits positive ratings.

    A few ratings would mislead the trees. So with all features and boosted trees, as by
    default, a score starts from that of :class:`CoverageScorer`. The trees take over as
    far as they predict held-out ratings better, and wholly from 1,000 samples on.

    Parameters
    ----------
    features : {"aueb08", "auebop10", "full"} or list of str, default="full"
        As for :class:`SentenceFeatures`.
    regressor : estimator, default=None
        Any regressor; None is gradient-boosted trees. ``features="auebop10"`` with
        ``regressor=SVR()`` is the AUEBop10 system of Liassas (2010). Where its
        ``min_samples_leaf`` is None, as the default's is, that is 20, or a tenth of the
        samples if this is less.
    lexicon : "vader", path or mapping, default="vader"
        Word sentiment, as for :func:`~sknlpsim.sentiment.load_lexicon`.
    max_samples : int, default=None
        Fit on a random sample of at most this many sentences. Set it for a regressor
        whose cost is quadratic, such as ``SVR``.
    random_state : int, RandomState instance or None, default=0
        Controls that sample, and `regressor` unless it has a seed of its own.

    Attributes
    ----------
    features_ : SentenceFeatures
        The fitted transformer, which names the columns.
    regressor_ : estimator
        The fitted clone of `regressor`.
    target_scaler_ : StandardScaler
        Scales `y`.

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
    >>> texts = ["The fan is far too loud at night.", "The fan rattles.", "It came."]
    >>> table = [{"query": "How is the fan?", "text": text} for text in texts]
    >>> scores = OpinionSentenceRegressor().fit(table, [5, 4, 1]).predict(table)
    >>> texts[scores.argmin()]
    'It came.'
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
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:  # type: ignore[override]
        """Fit the nested regressor on the sentences' features.

        Parameters
        ----------
        X : iterable or DataFrame of shape (n_sentences,)
            As for :meth:`predict`.
        y : array-like of shape (n_sentences,)
            The worth of each.
        sample_weight : array-like of shape (n_sentences,), default=None
            How many times each row counts; with 0 it is as if absent. `regressor` must
            take weights.

        Returns
        -------
        self : OpinionSentenceRegressor
            The fitted regressor.
        """
        check_count(self.max_samples, "max_samples", optional=True)
        check_not_empty(X := rows_of(X))
        weights = read_weights(sample_weight, len(X))
        sentences = as_sentences(X, kept := weights > 0)
        check_consistent_length(kept, y := _as_ratings(y))
        if is_table(X) and all(map(_is_alone, sentences)):
            raise ValueError(
                "No query in X has two different texts, so there is nothing to learn: "
                "a text is described by how it differs from the others of its query. "
                "Rate several texts for each query."
            )
        regressor = clone(self._part("regressor"))
        examples = sentences, y[kept], weights[kept]
        if weight_keywords(regressor):
            examples = _merge_repeats(*examples)
        if self.max_samples is not None and self.max_samples < len(examples[0]):
            examples = resample(
                *examples,
                replace=False,
                n_samples=self.max_samples,
                random_state=self.random_state,
            )
        sentences, y, weights = examples
        # Plain arrays, whatever `transform_output` is configured.
        self.features_ = SentenceFeatures(
            features=self.features, lexicon=self.lexicon, standardize=True
        ).set_output(transform="default")
        scaler = StandardScaler(with_mean=False).set_output(transform="default")
        self.target_scaler_ = scaler.fit(y[:, None], sample_weight=weights)
        X, y = self.features_.fit_transform(sentences), y / scaler.scale_
        regressor = self._completed(regressor, len(y))
        self.regressor_ = fit_weighted(regressor, X, y, weights)
        self._share, self._line = 1.0, np.zeros(2)
        is_boosted = isinstance(regressor, HistGradientBoostingRegressor)
        has_all = {*self.features_.features_} == {*feature_names("full")}
        if is_boosted and has_all and len(y) < _ENOUGH_ROWS:
            untrained = compute_by_topic(_untrained, sentences)
            self._line = _line(untrained, y, weights)
            start = np.polyval(self._line, untrained)
            self._share = _earned_share(regressor, X, y, weights, start)
        return self

    def _default_parts(self) -> dict[str, Any]:
        trees = HistGradientBoostingRegressor(
            learning_rate=0.06,
            max_leaf_nodes=15,
            min_samples_leaf=None,
            max_features=0.3,
            max_bins=63,
            early_stopping=False,
        )
        return {"regressor": trees}

    def _completed(self, regressor: Any, n_samples: int) -> Any:
        """Set what a regressor, or a step of it, leaves at None for us to choose."""
        ours = {
            "random_state": self.random_state,
            "min_samples_leaf": min(_LEAF_ROWS, max(1, n_samples // _MIN_LEAVES)),
        }
        for key, value in regressor.get_params().items():
            if value is None and (name := key.rpartition("__")[2]) in ours:
                regressor.set_params(**{key: ours[name]})
        return regressor

    def _samples(self, X: Any) -> list[Sentence]:
        sentences = as_sentences(X := rows_of(X))
        alone = [index for index, one in enumerate(sentences) if _is_alone(one)]
        if alone and is_table(X):
            warn(
                f"X[{alone[0]}] is the only text of its query, so it gets the score of "
                f"an average text, whatever it says ({len(alone)} such in all). Pass "
                "all the rows of a query together."
            )
        return sentences

    def _score_topic(self, analysis: Analysis) -> Array:
        scores = self.regressor_.predict(self.features_._table(analysis))
        if self._share < 1:
            start = np.polyval(self._line, _untrained(analysis))
            scores = start + self._share * (scores - start)
        return self.target_scaler_.inverse_transform(np.c_[scores]).ravel()


def _untrained(analysis: Analysis) -> Array:
    return standardize(coverage_scores(analysis)[:, None]).ravel()


def _line(untrained: Array, y: Array, weights: Array) -> Array:
    """The slope and the intercept that take untrained scores to ratings."""
    mean_x, mean_y = np.average([untrained, y], axis=1, weights=weights)
    spread = np.sqrt(np.average((y - mean_y) ** 2, weights=weights))
    offsets = untrained - mean_x
    slope = weights @ (offsets * y) + _PRIOR_ROWS * _PRIOR_CORRELATION * spread
    slope /= weights @ offsets**2 + _PRIOR_ROWS
    return np.array([slope, mean_y - slope * mean_x])


def _earned_share(
    trees: Any, X: Array, y: Array, weights: Array, start: Array
) -> float:
    """How far to move from `start` towards the trees, by their held-out predictions."""
    moves = np.zeros(len(y))
    folds = KFold(3, shuffle=True, random_state=0)
    for train, test in folds.split(X) if len(y) >= folds.n_splits else ():
        if np.ptp(y[train]):
            fitted = fit_weighted(clone(trees), X[train], y[train], weights[train])
            moves[test] = fitted.predict(X[test]) - start[test]
    noise = np.average((y - start - moves) ** 2, weights=weights)
    gain, size = weights @ (moves * (y - start)), weights @ moves**2
    share = safe_divide(gain, size + noise / _PRIOR_SHARE**2)
    return float(np.clip(share, len(y) / _ENOUGH_ROWS, 1))


def _is_alone(sentence: Sentence) -> bool:
    return len(sentence._analysis) == 1


def _as_ratings(y: Any) -> Array:
    values = column_or_1d(np.asarray(y, dtype=object))
    ratings = np.full(len(values), np.nan)
    for index, value in enumerate(values):
        with suppress(TypeError, ValueError):
            ratings[index] = float(value)
        if not np.isfinite(ratings[index]):
            expected = "a finite number, not NaN or text. Drop rows without a rating"
            raise unexpected(f"y[{index}]", value, expected)
    return ratings


def _merge_repeats(
    sentences: list[Sentence], y: Array, weights: Array
) -> tuple[list[Sentence], Array, Array]:
    """Make one heavier sample of those that are the same and are rated the same.

    Trees count rows and not weights to size a leaf, so only this makes the two equal.
    """
    firsts: dict[tuple[Analysis, int, float], int] = {}
    owners = [
        firsts.setdefault((sentence._analysis, sentence._row, rating), index)
        for index, (sentence, rating) in enumerate(zip(sentences, y, strict=True))
    ]
    rows = [*firsts.values()]
    return [sentences[row] for row in rows], y[rows], np.bincount(owners, weights)[rows]
