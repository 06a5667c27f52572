"""Scorers that judge a transformer by what its output retrieves."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sknlpsim._core.checks import check_option
from sknlpsim._core.nesting import steps_of, transform_through
from sknlpsim.metrics._retrieval import METRICS, eleven_point_precision, r_precision

_SCORES = {"r_precision": r_precision, "eleven_point_precision": eleven_point_precision}


def retrieval_scorer(
    name: str = "r_precision", *, metric: str = "cosine"
) -> Callable[..., float]:
    """Make a scorer that lets the transformed rows retrieve each other.

    Parameters
    ----------
    name : {"r_precision", "eleven_point_precision"}, default="r_precision"
        The function of :mod:`sknlpsim.metrics` to apply.
    metric : {"cosine", "euclidean"}, default="cosine"
        How transformed rows are compared.

    Returns
    -------
    scorer : callable
        ``scorer(estimator, X, y)``, for the ``scoring`` parameter of a search over
        any transformer or Pipeline; a final predictor is left out. Higher is better.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sklearn.model_selection import GridSearchCV, StratifiedKFold
    >>> from sknlpsim import MetricLearner
    >>> from sknlpsim.model_selection import retrieval_scorer
    >>> search = GridSearchCV(
    ...     MetricLearner(),
    ...     {"n_components": [1, 2]},
    ...     scoring=retrieval_scorer("r_precision"),
    ...     cv=StratifiedKFold(3),
    ... )
    >>> search.fit(*load_wine(return_X_y=True)).best_params_
    {'n_components': 2}
    """
    check_option(name, "name", _SCORES)
    check_option(metric, "metric", METRICS)
    return partial(_score_retrieval, name=name, metric=metric)


def _score_retrieval(
    estimator: Any, X: Any, y: Any = None, *, name: str, metric: str
) -> float:
    if y is None:
        raise ValueError(f"{name} needs labels; pass y to fit.")
    steps = steps_of(estimator)
    if not hasattr(steps[-1], "transform") and len(steps) > 1:
        steps.pop()
    return _SCORES[name](y, transform_through(steps, X), metric=metric)
