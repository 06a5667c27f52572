"""Fit and apply any scorer: an estimator with `fit` and `predict` on sentences.

It may also have `target`, the kind of `y` that it learns from, `score_terms`,
`wants_screening` and `weighs_names`, as LearnedCoverageScorer has.
"""

from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array, Sparse
from sknlpsim._core.nesting import declared, steps_of, transform_through, unfrozen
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
    if (ready := unfrozen(scorer)) is not scorer:
        check_is_fitted(ready)
        return ready
    if references is None and hasattr(scorer, "_untrained") and not _is_fitted(scorer):
        scorer = scorer._untrained()
    *_, last_step = steps = steps_of(scorer)
    learns = any(get_tags(step).requires_fit for step in reversed(steps))
    if not learns or (references is None and _is_fitted(scorer)):
        # Skipping its fit saves parsing twice, but a wrong parameter should show now.
        getattr(last_step, "_check_parameters", lambda: None)()
        return deepcopy(scorer)
    if references is None and get_tags(last_step).target_tags.required:
        raise ValueError(
            f"{type(last_step).__name__} learns from reference summaries. Pass them as "
            "y, wrap a fitted scorer in FrozenEstimator, or leave scorer=None."
        )
    # A search that is yet to be fitted wants what its estimator does.
    if (own := declared(getattr(last_step, "estimator", scorer), "target")) in TARGETS:
        target = own
    X, y, _ = sentence_dataset(topics, references, target=target, **options)
    if not len(X):
        raise ValueError("No topic in X has any text, so the scorer cannot be fitted.")
    return clone(scorer).fit(X, y)


def apply_scorer(scorer: Any, analysis: Analysis) -> Scores:
    """Score a topic's sentences."""
    if not len(analysis):
        return Scores(np.empty(0))
    *transformers, last_step = steps_of(scorer)
    X, terms = transform_through(transformers, samples_of(analysis)), list[Any]()
    if hasattr(last_step, "score_terms"):
        scores, *terms = last_step.score_terms(X)
    else:
        scores = last_step.predict(X)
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
