"""Scorers that judge a transformer by what its output retrieves."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sklearn.utils import check_array

from sknlpsim._core.checks import check_option
from sknlpsim._core.nesting import steps_of, transform_through
from sknlpsim.metrics._retrieval import (
    Metric,
    check_metric,
    eleven_point_precision,
    r_precision,
    scored_rows,
)
from sknlpsim.model_selection._scorer import Scorer

Score = Callable[..., float]

_SCORES = {"r_precision": r_precision, "eleven_point_precision": eleven_point_precision}


def retrieval_scorer(
    name: str | Score = "r_precision", *, metric: Metric = "cosine"
) -> Callable[..., float]:
    """Make a scorer that lets the transformed rows retrieve each other.

    Only the labelled rows of a fold count: None, NaN and -1 in `y` mark the others. A
    fold whose labels are all alike, or all different, is an error.

    Parameters
    ----------
    name : {"r_precision", "eleven_point_precision"} or callable, default="r_precision"
        The function of :mod:`sknlpsim.metrics` to apply, or your own ``score(y, X)``.
        That gets the labelled rows, transformed, and their classes as integers. It
        also gets the keywords ``sample_weight``, if there are weights, and ``metric``,
        unless that is "cosine".
    metric : {"cosine", "euclidean"} or callable, default="cosine"
        How transformed rows are compared. A callable gives the distance of two rows.

    Returns
    -------
    scorer : callable
        ``scorer(estimator, X, y, sample_weight=None)``, for the ``scoring`` parameter
        of a search over any transformer or Pipeline; a final predictor is left out.
        Higher is better. With metadata routing, it asks for ``sample_weight``.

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
    if not callable(name):
        check_option(name, "name", _SCORES)
    check_metric(metric)
    description = f"retrieval_scorer({name!r}, metric={metric!r})"
    return Scorer(partial(_score_retrieval, name=name, metric=metric), description)


def _score_retrieval(
    estimator: Any,
    X: Any,
    y: Any = None,
    sample_weight: Any = None,
    *,
    name: str | Score,
    metric: Metric,
) -> float:
    if y is None:
        raise ValueError("retrieval_scorer needs labels; pass y to fit.")
    steps = steps_of(estimator)
    if not hasattr(steps[-1], "transform") and len(steps) > 1:
        steps.pop()
    X = transform_through(steps, X)
    if not callable(name):
        return _SCORES[name](y, X, metric=metric, sample_weight=sample_weight)
    X = check_array(X, accept_sparse="csr")
    rows, labels, weights = scored_rows(y, X.shape[0], sample_weight)
    options: dict[str, Any] = {} if metric == "cosine" else {"metric": metric}
    if sample_weight is not None:
        options["sample_weight"] = weights
    return float(name(labels, X[rows], **options))
