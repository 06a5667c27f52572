"""Use a nested estimator alike whether it is plain, piped, frozen or searched."""

from typing import Any

from sklearn import config_context
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline


def check_transformer(transformer: Any, name: str) -> None:
    """Require a transformer or None."""
    if transformer is not None and not is_transformer(transformer):
        raise ValueError(
            f"{name} must be a scikit-learn transformer or None; got {transformer!r}. "
            "Wrap a function of a list of texts in FunctionTransformer."
        )


def is_transformer(estimator: Any) -> bool:
    """Whether an estimator transforms; a frozen one has no `fit_transform`."""
    return hasattr(estimator, "transform") or hasattr(estimator, "fit_transform")


def plain_output() -> Any:
    """Make nested steps pass arrays: a DataFrame cannot hold their sparse rows."""
    return config_context(transform_output="default")


def unfrozen(estimator: Any) -> Any:
    """The estimator inside a FrozenEstimator, or else itself."""
    is_frozen = isinstance(estimator, FrozenEstimator)
    return unfrozen(estimator.estimator) if is_frozen else estimator


def steps_of(estimator: Any) -> list[Any]:
    """List the estimators that the data passes; of a fitted search, its best one's."""
    estimator = unfrozen(estimator)
    if hasattr(estimator, "best_estimator_"):
        return steps_of(estimator.best_estimator_)
    if not isinstance(estimator, Pipeline):
        return [estimator]
    active = [step for _, step in estimator.steps if step not in (None, "passthrough")]
    return [inner for step in active for inner in steps_of(step)]


def declared(estimator: Any, name: str, default: Any = None) -> Any:
    """Look up an optional attribute or method; in a Pipeline it is the last step's."""
    return getattr(steps_of(estimator)[-1], name, default)


def transform_through(steps: list[Any], X: Any) -> Any:
    """Apply fitted transformers in turn."""
    for step in steps:
        X = step.transform(X)
    return X
