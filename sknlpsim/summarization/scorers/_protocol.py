"""Fit and apply whichever scorer a summarizer is given."""

from copy import deepcopy
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from sknlpsim._typing import Array
from sknlpsim.summarization.features._dataset import sentence_dataset
from sknlpsim.summarization.features._term_weights import weight_density
from sknlpsim.summarization.scorers._coverage import CoverageScorer
from sknlpsim.summarization.scorers._learned_coverage import LearnedCoverageScorer
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._samples import samples_of
from sknlpsim.summarization.topics._topic import Topic


def fit_scorer(
    scorer: Any,
    topics: list[Topic],
    references: list[list[str]] | None,
    *,
    target: str,
    **options: Any,
) -> Any:
    """Fit a clone of a scorer, or copy one that is ready; `options` make its data."""
    if scorer is None:
        scorer = CoverageScorer() if references is None else LearnedCoverageScorer()
    if not (hasattr(scorer, "fit") and hasattr(scorer, "predict")):
        raise ValueError(
            f"scorer is {scorer!r}; expected an estimator with fit and predict, "
            "such as OpinionSentenceRegressor()."
        )
    if isinstance(scorer, FrozenEstimator):
        check_is_fitted(scorer.estimator)
        return scorer.estimator
    if isinstance(scorer, CoverageScorer):
        scorer._check_parameters()  # Its fit is skipped, which saves parsing twice.
    tags = get_tags(scorer)
    if not tags.requires_fit or (references is None and _is_fitted(scorer)):
        return deepcopy(scorer)
    if references is None and tags.target_tags.required:
        raise ValueError(
            f"{type(scorer).__name__} learns from reference summaries. Pass them as y, "
            "wrap a fitted scorer in FrozenEstimator, or leave scorer=None."
        )
    if isinstance(scorer, LearnedCoverageScorer):
        target = "references"
    X, y, _ = sentence_dataset(topics, references, target=target, **options)
    if not len(X):
        raise ValueError("No topic in X has any text, so the scorer cannot be fitted.")
    return clone(scorer).fit(X, y)


def apply_scorer(scorer: Any, analysis: Analysis) -> tuple[Array, Array | None]:
    """Score a topic's sentences; also give the terms' weights if they are learned."""
    if not len(analysis):
        return np.empty(0), None
    if isinstance(scorer, LearnedCoverageScorer):
        weights = scorer._term_weights(analysis)
        return weight_density(analysis, weights, scorer.length_exponent), weights
    scores = np.asarray(scorer.predict(samples_of(analysis)), dtype=float)
    if scores.shape != (len(analysis),) or not (scores < np.inf).all():
        raise ValueError(
            f"The scorer must give each sentence of {analysis.where} one score, which "
            "is finite or minus infinity."
        )
    return scores, None


def _is_fitted(scorer: Any) -> bool:
    try:
        check_is_fitted(scorer)
    except NotFittedError:
        return False
    return True
