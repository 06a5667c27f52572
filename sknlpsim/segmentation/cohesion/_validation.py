"""Keep a model of boundaries only if it does better on held-out text."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim.metrics._segmentation import pk
from sknlpsim.segmentation._search import count_within
from sknlpsim.segmentation._sentences import label_sentences
from sknlpsim.segmentation.cohesion._boundary_model import (
    BoundaryModel,
    fit_boundary_model,
    gap_log_odds,
    learned_boundaries,
)
from sknlpsim.segmentation.cohesion._gap_features import GapFeatures

_N_FOLDS = 5
# Each of these is tried as an addition to the log odds, to cut more or less readily.
# The first wins a tie, and the last makes no cut at all.
_SHIFTS = (0.0, 0.3, -0.3, 0.6, 0.9, -1.0, -30.0)
# With few labels the best shift may win by luck. So it must lower Pk by this number
# divided by the square root of the number of true segments, about one standard error.
_MARGIN = 0.3


def fit_validated_model(
    features: list[GapFeatures],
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
    margin = _MARGIN / np.sqrt(is_boundary.sum() + len(labels))
    if errors["learned"] > errors["untrained"] - margin:
        return None, errors
    model = fit_boundary_model(features, is_boundary)
    model["intercept"] += shift
    return model, errors


def held_out_log_odds(features: list[GapFeatures], is_boundary: Array) -> Array | None:
    """Score each stretch of the gaps by a model of the rest; None if it cannot be fit.

    The folds are runs of gaps. That keeps most documents whole, and also works when
    there is only one, such as a book.
    """
    measures = {
        name: np.concatenate([row.measures[name] for row in features])
        for name in features[0].measures
    }
    cues = sparse.vstack([row.cues for row in features], format="csr")

    def take(gaps: Array) -> GapFeatures:
        return GapFeatures({k: v[gaps] for k, v in measures.items()}, cues[gaps])

    log_odds = np.empty(len(is_boundary))
    folds = np.arange(len(is_boundary)) * _N_FOLDS // len(is_boundary)
    for fold in np.unique(folds):
        is_held = folds == fold
        rest = is_boundary[~is_held]
        if rest.all() or not rest.any():
            return None
        model = fit_boundary_model([take(~is_held)], rest)
        log_odds[is_held] = gap_log_odds(model, take(is_held))
    return log_odds


def _mean_pk(labels: list[IntArray], boundaries: Iterable[IntArray]) -> float:
    pairs = zip(labels, boundaries, strict=True)
    return float(np.mean([pk(y, label_sentences(cuts, len(y))) for y, cuts in pairs]))
