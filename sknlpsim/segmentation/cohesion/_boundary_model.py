"""Learn from labelled documents where boundaries fall, and place them for a low Pk."""

from typing import TypedDict

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim.metrics._segmentation import default_window
from sknlpsim.segmentation._search import empty_band, longest_segment, search
from sknlpsim.segmentation.cohesion._gap_features import GapFeatures
from sknlpsim.segmentation.cohesion._priors import Costs

# Features are multiplied by these. The smaller the scale, the more it is regularised.
_MEASURE_SCALE, _CUE_SCALE = 0.1, 0.25
_MIN_CUE_USES = 3
# One of Pk's windows is worth a cut if its chance of holding a boundary is above this.
_WINDOW_THRESHOLD = 0.45
# Pk does not care where in a window a boundary falls, so a cut also costs a little for
# being improbable. With `n_segments` it costs more, or spare cuts would go to where Pk
# does not notice them.
_SURPRISE_COST, _SURPRISE_COST_FOR_COUNT = 0.01, 0.25


class BoundaryModel(TypedDict):
    """A logistic regression on the features of a gap."""

    measure_weights: dict[str, float]
    cues: IntArray
    cue_weights: Array
    intercept: float


def fit_boundary_model(
    features: list[GapFeatures], is_boundary: Array
) -> BoundaryModel:
    """Fit on the gap features of each document, and a truth value for each gap."""
    measures = np.vstack([np.column_stack([*row.values()]) for row, _ in features])
    cues = sparse.vstack([cues for _, cues in features], format="csr")
    scaler = StandardScaler().set_output(transform="default").fit(measures)
    kept = np.flatnonzero(cues.getnnz(axis=0) >= _MIN_CUE_USES)
    table = sparse.hstack(
        [
            sparse.csr_matrix(_MEASURE_SCALE * scaler.transform(measures)),
            _CUE_SCALE * cues[:, kept],
        ],
        format="csr",
    )
    regression = LogisticRegression(solver="newton-cg").fit(table, is_boundary)
    on_measures, on_cues = np.split(regression.coef_[0], [measures.shape[1]])
    weights = _MEASURE_SCALE * on_measures / scaler.scale_
    return BoundaryModel(
        measure_weights=dict(zip(features[0].measures, weights.tolist(), strict=True)),
        cues=kept,
        cue_weights=_CUE_SCALE * on_cues,
        intercept=float(regression.intercept_[0] - weights @ scaler.mean_),
    )


def gap_log_odds(model: BoundaryModel, features: GapFeatures) -> Array:
    """The log odds of a boundary at each gap."""
    log_odds = features.cues[:, model["cues"]] @ model["cue_weights"]
    for name, weight in model["measure_weights"].items():
        log_odds += weight * features.measures[name]
    return log_odds + model["intercept"]


def learned_boundaries(log_odds: Array, n_segments: int | None) -> IntArray:
    """Place boundaries for the least expected Pk."""
    longest = longest_segment(len(log_odds) + 1, n_segments)
    costs = expected_pk_costs(log_odds, longest, has_count=n_segments is not None)
    return search(*costs, n_segments)


def expected_pk_costs(log_odds: Array, longest: int, *, has_count: bool) -> Costs:
    """Cost a segment by the chance that the windows inside it hold a true boundary."""
    n = len(log_odds) + 1
    log_no, log_yes = -np.logaddexp(0, log_odds), -np.logaddexp(0, -log_odds)
    window = min(default_window(n, 1 + np.exp(log_yes).sum()), n - 1)
    running = np.r_[0, np.cumsum(log_no)]
    parted = 1 - np.exp(running[window:] - running[:-window])
    regret = np.r_[0, np.cumsum(2 * (parted - _WINDOW_THRESHOLD) / window)]
    costs = empty_band(n, longest)
    for extra in range(window, costs.shape[1]):
        costs[extra:, extra] = regret[extra - window + 1 :] - regret[: n - extra]
    weight = _SURPRISE_COST_FOR_COUNT if has_count else _SURPRISE_COST
    return Costs(costs, weight * (0.1 - log_yes))
