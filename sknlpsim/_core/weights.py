"""Pass the weights of rows to a nested estimator."""

from typing import Any

from sklearn import config_context
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from sknlpsim._core.arrays import Array


def weight_keywords(estimator: Any) -> list[str]:
    """Name the keywords by which `fit` takes weights; none if it cannot use them."""
    if isinstance(estimator, Pipeline):
        steps = [
            [f"{name}__{keyword}" for keyword in weight_keywords(step)]
            for name, step in estimator.steps
        ]
        return [keyword for step in steps for keyword in step] if steps[-1] else []
    if hasattr(estimator, "fit") and has_fit_parameter(estimator, "sample_weight"):
        return ["sample_weight"]
    # A vote, a search and a transformed target hand on what they get.
    if members := getattr(estimator, "estimators", None):
        all_take = all(weight_keywords(one) == ["sample_weight"] for _, one in members)
        return ["sample_weight"] if all_take else []
    inner = getattr(estimator, "estimator", getattr(estimator, "regressor", None))
    return [] if inner is None else weight_keywords(inner)


def fit_weighted(estimator: Any, X: Any, y: Any, weights: Array) -> Any:
    """Fit with weights, which only an estimator that gets uneven ones must take."""
    if (weights == 1).all():
        return estimator.fit(X, y)
    if not (keywords := weight_keywords(estimator)):
        raise ValueError(
            f"{estimator!r} takes no sample_weight. Choose an estimator that does, or "
            "repeat the rows."
        )
    # With routing, each step would have to ask for what the user has already given.
    with config_context(enable_metadata_routing=False):
        return estimator.fit(X, y, **dict.fromkeys(keywords, weights))
