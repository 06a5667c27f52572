"""Learn from labelled documents where boundaries fall, and place them for a low Pk."""

from collections.abc import Iterable
from typing import TypedDict

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim.metrics._segmentation import default_window, pk
from sknlpsim.segmentation._costs import Costs
from sknlpsim.segmentation._search import (
    count_within,
    empty_band,
    longest_segment,
    search,
)
from sknlpsim.segmentation._sentences import label_sentences
from sknlpsim.segmentation.cohesion._gap_features import GapFeatures

# Features are multiplied by these. The smaller the scale, the more it is regularised.
_MEASURE_SCALE, _CUE_SCALE = 0.1, 0.25
_MIN_CUE_USES = 3
# One of Pk's windows is worth a cut if its chance of holding a boundary is above this.
_WINDOW_THRESHOLD = 0.45
# Pk does not care where in a window a boundary falls, so a cut also costs a little for
# being improbable. With `n_segments` it costs more, or spare cuts would go to where Pk
# does not notice them.
_SURPRISE_COST, _SURPRISE_COST_FOR_COUNT = 0.01, 0.25

_N_FOLDS = 5
# Each of these is tried as an addition to the log odds, to cut more or less readily.
# The first wins a tie, and the last makes no cut at all.
_SHIFTS = (0.0, 0.3, -0.3, 0.6, 0.9, -1.0, -30.0)
# With few labels the best shift may win by luck. So it must lower Pk by this number
# divided by the square root of the number of true segments, about one standard error.
_MARGIN = 0.3
# With less than either of these, a model is seldom better on new documents, whatever
# its own folds say. The margin grows in proportion, so that only a plain cue is kept.
_ENOUGH_SEGMENTS, _ENOUGH_DOCUMENTS = 100, 20


class BoundaryModel(TypedDict):
    """A logistic regression on the features of a gap."""

    measure_weights: dict[str, float]
    cues: IntArray
    cue_weights: Array
    intercept: float


def stacked(features: list[GapFeatures]) -> GapFeatures:
    """Join the gaps of several documents."""
    measures = {
        name: np.concatenate([row.measures[name] for row in features])
        for name in features[0].measures
    }
    return GapFeatures(measures, sparse.vstack([cues for _, cues in features], "csr"))


def as_table(features: GapFeatures) -> tuple[Array, Sparse, IntArray]:
    """Return the measures as columns, the cues that recur, and those cues' numbers."""
    kept = np.flatnonzero(features.cues.getnnz(axis=0) >= _MIN_CUE_USES)
    return np.column_stack([*features.measures.values()]), features.cues[:, kept], kept


def fit_boundary_model(features: GapFeatures, is_boundary: Array) -> BoundaryModel:
    """Fit on the features of gaps, and a truth value for each."""
    measures, cues, kept = as_table(features)
    scaler = StandardScaler().set_output(transform="default").fit(measures)
    scaled = sparse.csr_matrix(_MEASURE_SCALE * scaler.transform(measures))
    table = sparse.hstack([scaled, _CUE_SCALE * cues], format="csr")
    regression = LogisticRegression(solver="newton-cg").fit(table, is_boundary)
    on_measures, on_cues = np.split(regression.coef_[0], [measures.shape[1]])
    weights = _MEASURE_SCALE * on_measures / scaler.scale_
    return BoundaryModel(
        measure_weights=dict(zip(features.measures, weights.tolist(), strict=True)),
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


def fit_validated_model(
    features: GapFeatures,
    labels: list[IntArray],
    untrained: list[IntArray],
    n_segments: int | None,
) -> tuple[BoundaryModel | None, dict[str, float]]:
    """Return the model, or None unless it clearly beats `untrained`, and the Pks.

    The model's intercept is shifted to where its held-out Pk is least.
    """
    is_boundary = np.concatenate([np.diff(row) for row in labels]) > 0
    log_odds = held_out_log_odds(features, is_boundary)
    if log_odds is None:
        return None, {}
    rows = np.split(log_odds, np.cumsum([len(row) - 1 for row in labels])[:-1])

    def error(shift: float) -> float:
        found = (
            learned_boundaries(row + shift, count_within(n_segments, len(row) + 1))
            for row in rows
        )
        return _mean_pk(labels, found)

    learned = {s: error(s) for s in (_SHIFTS if n_segments is None else _SHIFTS[:1])}
    shift = min(learned, key=learned.__getitem__)
    errors = {
        "learned": learned[shift],
        "untrained": _mean_pk(labels, untrained),
        "no boundary": _mean_pk(labels, (cuts[:0] for cuts in untrained)),
    }
    n_true = is_boundary.sum() + len(labels)
    lack = min(_ENOUGH_SEGMENTS / n_true, _ENOUGH_DOCUMENTS / len(labels))
    margin = _MARGIN / np.sqrt(n_true) * max(lack, 1)
    if errors["learned"] > errors["untrained"] - margin:
        return None, errors
    model = fit_boundary_model(features, is_boundary)
    model["intercept"] += shift
    return model, errors


def held_out_log_odds(features: GapFeatures, is_boundary: Array) -> Array | None:
    """Score each stretch of the gaps by a model of the rest; None if it cannot be fit.

    The folds are runs of gaps. That keeps most documents whole, and also works when
    there is only one, such as a book.
    """
    measures, cues = features

    def take(gaps: Array) -> GapFeatures:
        return GapFeatures({k: v[gaps] for k, v in measures.items()}, cues[gaps])

    log_odds = np.empty(len(is_boundary))
    folds = np.arange(len(is_boundary)) * _N_FOLDS // len(is_boundary)
    for fold in np.unique(folds):
        is_held = folds == fold
        rest = is_boundary[~is_held]
        if rest.all() or not rest.any():
            return None
        model = fit_boundary_model(take(~is_held), rest)
        log_odds[is_held] = gap_log_odds(model, take(is_held))
    return log_odds


def _mean_pk(labels: list[IntArray], boundaries: Iterable[IntArray]) -> float:
    pairs = zip(labels, boundaries, strict=True)
    return float(np.mean([pk(y, label_sentences(cuts, len(y))) for y, cuts in pairs]))
