"""Refuse a Pipeline that would take a similarity for a distance, or the reverse.

scikit-learn gives a step no view of its Pipeline, so this looks for one on the stack.
It only ever refuses. Where it finds none, or cannot tell, it does nothing.
"""

import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import preprocessing
from sklearn.pipeline import Pipeline

from sknlpsim._core.nesting import steps_of

# The output that a step wants, by the parameter that is "precomputed".
_WANTS = {
    "metric": "distance",
    "dissimilarity": "distance",
    "affinity": "similarity",
    "kernel": "kernel",
}
# After these, what was larger still is.
_SCALERS = (
    preprocessing.Binarizer,
    preprocessing.MaxAbsScaler,
    preprocessing.MinMaxScaler,
    preprocessing.Normalizer,
    preprocessing.PowerTransformer,
    preprocessing.QuantileTransformer,
    preprocessing.RobustScaler,
    preprocessing.StandardScaler,
)
_RISING = np.sqrt, np.square, np.log, np.log1p, np.exp, np.tanh, np.abs, np.nan_to_num


def check_wiring(kind: type[Any]) -> None:
    """Compare the output of each affinity of a kind with what the next step takes."""
    for pipeline in _fitting_pipelines():
        steps = steps_of(pipeline)
        for place, step in enumerate(steps):
            if isinstance(step, kind) and (
                found := _first_consumer(steps[place + 1 :])
            ):
                _check_output(step, *found)


def _check_output(affinity: Any, consumer: str, wanted: str) -> None:
    if (wanted == "distance") != (affinity.output == "distance"):
        name = type(affinity).__name__
        raise ValueError(
            f"{name} gives a {affinity.output}, but {consumer} takes a {wanted}. "
            f'Use {name}(output="{wanted}").'
        )


def _fitting_pipelines() -> Iterator[Pipeline]:
    frame = inspect.currentframe()
    while frame := frame.f_back if frame else None:
        is_fitting = frame.f_code.co_name in ("fit", "fit_predict", "fit_transform")
        if is_fitting and isinstance(owner := frame.f_locals.get("self"), Pipeline):
            yield owner


def _first_consumer(steps: list[Any]) -> tuple[str, str] | None:
    """Name the step that reads the matrix, and the output that it wants."""
    step = next((step for step in steps if not _keeps_meaning(step)), None)
    if not hasattr(step, "get_params") or step is None:
        return None
    if isinstance(step, preprocessing.KernelCenterer):
        return "KernelCenterer", "kernel"
    parameters = step.get_params(deep=False)
    for name, wanted in _WANTS.items():
        if isinstance(value := parameters.get(name), str) and "precomputed" in value:
            wanted = "distance" if value == "precomputed_nearest_neighbors" else wanted
            return f'{type(step).__name__}({name}="{value}")', wanted
    # A search or an ensemble passes the matrix on to its estimator.
    inner = parameters.get("estimator")
    if inner is None or _may_rewire(parameters, inner):
        return None
    return _first_consumer(steps_of(inner))


def _keeps_meaning(step: Any) -> bool:
    if not isinstance(step, preprocessing.FunctionTransformer):
        return isinstance(step, _SCALERS)
    return step.func is None or step.func in _RISING


def _may_rewire(parameters: dict[str, Any], inner: Any) -> bool:
    """Whether a search may set a step, or what a step takes."""
    grids = parameters.get("param_grid") or parameters.get("param_distributions") or []
    keys = {
        key for grid in ([grids] if isinstance(grids, dict) else grids) for key in grid
    }
    steps = {*getattr(inner, "named_steps", ()), "steps", "estimator", "func"}
    return any(key.rpartition("__")[2] in {*_WANTS, *steps} for key in keys)
