"""Fit and apply any scorer: an estimator with `fit` and `predict` on sentences.

It may also have `target`, the kind of `y` that it learns from, and `score_terms`, as
LearnedCoverageScorer has. In a Pipeline these are the last step's.
"""

from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array, Sparse
from sknlpsim._core.nesting import steps_of, transform_through
from sknlpsim.summarization.features._dataset import sentence_dataset
from sknlpsim.summarization.features._targets import TARGETS
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._samples import samples_of
from sknlpsim.summarization.topics._topic import Topic


class Scores(NamedTuple):
    """What a scorer says of a topic."""

    sentences: Array
    terms: Sparse | None = None  # Sentences by the terms that earn the scores.
    weights: Array | None = None


def fit_scorer(
    scorer: Any,
    topics: list[Topic],
    references: list[list[str]] | None,
    *,
    target: str,
    **options: Any,
) -> Any:
    """Fit a clone of a scorer, or copy it if ready; sentence_dataset gets `options`."""
    if not (hasattr(scorer, "fit") and hasattr(scorer, "predict")):
        raise ValueError(
            f"scorer is {scorer!r}; expected an estimator with fit and predict, "
            "such as OpinionSentenceRegressor()."
        )
    if isinstance(scorer, FrozenEstimator):
        return scorer.fit(None, None).estimator
    last_step = steps_of(scorer)[-1]
    if not get_tags(scorer).requires_fit or (references is None and _is_fitted(scorer)):
        # Skipping its fit saves parsing twice, but a wrong parameter should show now.
        getattr(scorer, "_check_parameters", lambda: None)()
        return deepcopy(scorer)
    if references is None and get_tags(last_step).target_tags.required:
        raise ValueError(
            f"{type(last_step).__name__} learns from reference summaries. Pass them as "
            "y, wrap a fitted scorer in FrozenEstimator, or leave scorer=None."
        )
    if getattr(last_step, "target", None) in TARGETS:
        target = last_step.target
    X, y, _ = sentence_dataset(topics, references, target=target, **options)
    if not len(X):
        raise ValueError("No topic in X has any text, so the scorer cannot be fitted.")
    return clone(scorer).fit(X, y)


def apply_scorer(scorer: Any, analysis: Analysis) -> Scores:
    """Score a topic's sentences."""
    if not len(analysis):
        return Scores(np.empty(0))
    *transformers, last_step = steps_of(scorer)
    samples, terms = samples_of(analysis), list[Any]()
    if hasattr(last_step, "score_terms"):
        scores, *terms = last_step.score_terms(transform_through(transformers, samples))
    else:
        scores = scorer.predict(samples)
    scores = np.asarray(scores, dtype=float)
    if scores.shape != (len(analysis),) or not (scores < np.inf).all():
        raise ValueError(
            f"The scorer must give each sentence of {analysis.where} one score, which "
            "is finite or minus infinity."
        )
    return Scores(scores, *terms)


def _is_fitted(scorer: Any) -> bool:
    try:
        check_is_fitted(scorer)
    except NotFittedError:
        return False
    return True
