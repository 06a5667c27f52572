"""Learn from reference summaries which words and word pairs are worth covering."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any, Self

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.utils import check_random_state, gen_even_slices
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array, Sparse, as_shares
from sknlpsim._core.estimator import atomic
from sknlpsim.metrics._summaries import as_references
from sknlpsim.summarization._kind import kind_of
from sknlpsim.summarization.features._measures import term_weights, weight_density
from sknlpsim.summarization.features._term_table import (
    TermHistory,
    familiarity,
    inner_familiarity,
    merge_histories,
    reference_shares,
    term_features,
    topic_history,
)
from sknlpsim.summarization.scorers._coverage import CoverageScorer, coverage_scores
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._samples import (
    SentenceScorer,
    as_sentences,
    group_by_topic,
    training_sentences,
)

# The power of a sentence's length that suits learned weights.
_EXPONENT = 0.8
# Each fifth of the training topics is described by the other four, as a new topic will
# be.
_HISTORY_FOLDS = 5
# Most terms are in no reference. To save time, about this many a topic stand for them
# all.
_UNUSED_TERMS = 400
# Single words are easier to hit than pairs, and say less about the wording.
_WORD_WEIGHT = 0.03
# The share of the learned correction that is applied runs from none to 85%. It is never
# all, because the untrained weights steady what a few dozen topics have taught.
_TRUST = [0, 0.85]
# It rises between these two ratios of how well training knows a topic's words to how
# well it knew those of its own topics. Another domain usually lies below the first.
_FAMILIAR = [0.7, 0.9]
# It also rises between these two ratios of how much of a topic is about its query to
# how much was in training. Topics that are all about it teach that the query does not
# matter.
_FOCUSED = [0.4, 0.7]
# This is added to both shares, so that the ratio of two small ones stays near 1.
_FOCUS_PRIOR = 0.2


class LearnedCoverageScorer(SentenceScorer):
    """Score sentences by how likely a person's summary is to use their word pairs.

    Boosted trees learn the share of the references that hold each stem and each pair
    of adjacent stems. They see how the term recurs, how near the query's words it
    stands, and how often other topics' references used it. They start from the weights
    of :class:`CoverageScorer`, so with few topics the two behave alike. It falls back
    to those weights on a topic that is unlike its training: one with other words, with
    far less text about the query, or with reviews where it learned from other
    documents, or the reverse. Fitted without references, it is that scorer.

    Parameters
    ----------
    length_exponent : float or None, default=0.8
        A sentence's weight is divided by its words to this power, from 0 to 1. Lower
        values favour longer sentences. None is 0.8 with references, and 0.9 without.
    random_state : int, RandomState instance or None, default=0
        Controls the sample of terms and the trees.

    Attributes
    ----------
    regressor_ : HistGradientBoostingRegressor or None
        Predicts the factor by which to correct a term's untrained weight. It is None
        without references.
    n_topics_ : int
        Number of topics that it learned from.

    See Also
    --------
    OpinionSentenceRegressor : Learns from whole sentences, with any regressor.

    Examples
    --------
    >>> from sknlpsim.datasets import load_opinions
    >>> from sknlpsim import LearnedCoverageScorer, sentence_dataset
    >>> sample = load_opinions()
    >>> X, y, _ = sentence_dataset(
    ...     sample.topics, sample.references, target="references"
    ... )
    >>> LearnedCoverageScorer().fit(X, y).predict(X[:3]).shape
    (3,)
    """

    target = "references"  # What sentence_dataset must make as its y.
    wants_screening = True  # A summarizer then rules out what is no answer.

    def __init__(
        self, *, length_exponent: float | None = _EXPONENT, random_state: Any = 0
    ) -> None:
        self.length_exponent = length_exponent
        self.random_state = random_state

    @atomic
    def fit(self, X: Any, y: Any) -> Self:  # type: ignore[override]
        """Learn the weights of terms from every topic that has a sentence in `X`.

        Parameters
        ----------
        X : iterable of Sentence of shape (n_sentences,)
            Samples from :func:`sentence_dataset`.
        y : iterable of shape (n_sentences,) or None
            The references of each sentence's topic, from ``target="references"``.

        Returns
        -------
        self : LearnedCoverageScorer
            The fitted scorer.
        """
        self._untrained()._check_parameters()
        random_state = check_random_state(self.random_state)
        sentences = training_sentences(X)
        if y is None:
            self.regressor_, self.n_topics_, self._kinds = None, 0, list[str]()
            return self
        references = as_references(y, len(sentences), "y")
        topics = group_by_topic(sentences)
        histories = [
            topic_history(a, references[rows[0]]) for a, rows in topics.items()
        ]
        tables, *rest = zip(*_examples([*topics], histories, random_state), strict=True)
        factors, weights = map(np.concatenate, rest)
        self._feature_names = list(tables[0])
        features = np.vstack([self._as_matrix(table) for table in tables])
        if not factors.any():
            raise ValueError(
                "The references share no word with their topics, so there is nothing "
                "to learn. Check that they are in the topics' order and language."
            )
        self.regressor_ = HistGradientBoostingRegressor(
            loss="poisson",
            learning_rate=0.1,
            max_iter=80,
            max_leaf_nodes=15,
            min_samples_leaf=40,
            l2_regularization=5,
            max_features=0.3,
            early_stopping=False,
            random_state=random_state.randint(2**31 - 1),
        ).fit(features, factors, sample_weight=weights)
        self._codes, self._totals, self.n_topics_ = merge_histories(histories)
        self._familiarity = _usual_familiarity([*topics], histories)
        self._focus = float(np.quantile([*map(_focus, topics)], 0.25))
        self._kinds = sorted({*map(kind_of, topics)})
        return self

    def score_terms(self, X: Any) -> tuple[Array, Sparse, Array]:
        """Score one topic's sentences, and tell which terms earn them their scores.

        ``selection="coverage"`` then discounts a sentence by these terms and weights.

        Parameters
        ----------
        X : iterable of Sentence of shape (n_sentences,)
            Samples from :func:`sentence_dataset`, all of one topic.

        Returns
        -------
        scores : ndarray of shape (n_sentences,)
            As from :meth:`predict`.
        terms : CSR matrix of shape (n_sentences, n_terms)
            Whether each sentence holds each term.
        weights : ndarray of shape (n_terms,)
            What each term is worth.
        """
        check_is_fitted(self)
        sentences = as_sentences(X)
        if len(topics := group_by_topic(sentences)) != 1:
            raise ValueError(f"X holds sentences of {len(topics)} topics; expected 1.")
        (analysis,), rows = topics, [sentence._row for sentence in sentences]
        scores, weights = self._scores_and_weights(analysis)
        return scores[rows], analysis.terms[rows], weights

    def weighs_names(self, X: Any) -> bool:
        """Tell a summarizer whether to leave the product's name in the query.

        Parameters
        ----------
        X : iterable of Sentence of shape (n_sentences,)
            Samples from :func:`sentence_dataset`, all of one topic.

        Returns
        -------
        weighs_names : bool
            True for a topic like those of its training, which saw whole queries.
        """
        check_is_fitted(self)
        return all(self._trust(a) > 0.5 for a in group_by_topic(as_sentences(X)))

    def _untrained(self) -> CoverageScorer:
        """Give the scorer that this one is without references."""
        if self.length_exponent is None:
            return CoverageScorer()
        return CoverageScorer(length_exponent=self.length_exponent)

    def _as_matrix(self, table: dict[str, Array]) -> Array:
        return np.column_stack([table[name] for name in self._feature_names])

    def _scores_and_weights(self, analysis: Analysis) -> tuple[Array, Array]:
        if self.regressor_ is None:
            return self._untrained()._score_topic(analysis), term_weights(analysis)
        factors = self.regressor_.predict(
            self._as_matrix(term_features(analysis, self._history()))
        )
        factors *= np.where(analysis.is_pair, 1, _WORD_WEIGHT)
        untrained, trust = term_weights(analysis), self._trust(analysis)
        exponent = _EXPONENT if self.length_exponent is None else self.length_exponent
        learned = weight_density(analysis, untrained * factors, exponent)
        scores = learned**trust * coverage_scores(analysis) ** (1 - trust)
        return scores, untrained * factors**trust

    def _history(self) -> TermHistory:
        return TermHistory(self._codes, self._totals, self.n_topics_)

    def _trust(self, analysis: Analysis) -> float:
        """How much of the learned correction to apply: less on an unfamiliar topic."""
        # Stories hold most words of reviews, but are summarized in another way.
        if kind_of(analysis) not in self._kinds:
            return 0.0
        if not self._familiarity:  # Training topics that share no word set no bar.
            return 1.0
        share = familiarity(analysis, self._history()) / self._familiarity
        by_focus = np.interp(_focus(analysis) / self._focus, _FOCUSED, _TRUST)
        return float(min(np.interp(share, _FAMILIAR, _TRUST), by_focus))

    def _score_topic(self, analysis: Analysis) -> Array:
        return self._scores_and_weights(analysis)[0]

    def _derive_stale(self) -> None:
        if getattr(self, "_familiarity", 0) is None:
            self._familiarity = inner_familiarity(self._history())


def _focus(analysis: Analysis) -> float:
    """The share of sentences with a query word (1 if none has), plus the prior."""
    matches = analysis.content_counts @ analysis.in_query.astype(float) > 0
    return float(matches.mean() or 1) + _FOCUS_PRIOR


def _folds(histories: list[TermHistory]) -> Iterator[tuple[slice, TermHistory]]:
    """Yield runs of topics, each with the history of the rest.

    A topic must not see its own references. The folds are runs because neighbouring
    topics often share their documents.
    """
    for fold in gen_even_slices(len(histories), _HISTORY_FOLDS):
        yield fold, merge_histories(histories[: fold.start] + histories[fold.stop :])


def _usual_familiarity(topics: list[Analysis], histories: list[TermHistory]) -> float:
    folds = _folds(histories)
    return fmean(familiarity(a, others) for fold, others in folds for a in topics[fold])


def _examples(
    topics: list[Analysis],
    histories: list[TermHistory],
    random_state: np.random.RandomState,
) -> Iterator[tuple[dict[str, Array], Array, Array]]:
    """Yield the features, correction factors and sample weights of each topic."""
    for fold, others in _folds(histories):
        for analysis, own in zip(topics[fold], histories[fold], strict=True):
            used, untrained = reference_shares(analysis, own), term_weights(analysis)
            chances = _UNUSED_TERMS * as_shares(np.sqrt(untrained))
            chances = np.where(used > 0, 1, np.minimum(1, chances))
            kept = random_state.random_sample(len(used)) < chances
            # With this target and weight, the Poisson loss learns a factor on the
            # untrained weight. Dividing by `chances` makes up for the sampling.
            yield (
                {k: v[kept] for k, v in term_features(analysis, others).items()},
                (used / untrained)[kept],
                (untrained / chances)[kept],
            )
