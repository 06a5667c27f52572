"""The cross-lingual similarity: centre, calibrate, and judge against the best."""

from typing import TypedDict

import numpy as np

from sknlpsim._typing import Array, IntArray
from sknlpsim.news.affinity._calibration import calibrate, relative_to_best
from sknlpsim.news.affinity._centring import Centred, centred_cosines
from sknlpsim.news.affinity._rows import Rows
from sknlpsim.news.affinity._time import scaled_gaps

_MIN_FEATURES = 40


class Calibration(TypedDict):
    """What puts the cosines of the fitted documents on one scale."""

    offsets: Array  # By pair of languages; the last row is for an unseen one.
    gains: Array
    scales: Array  # By document.
    days: Array
    time_scale: float | None
    chance_features: int


def cross_lingual_similarity(
    rows: Rows, fitted: Centred, calibration: Calibration, columns: IntArray | None
) -> Array:
    """Compare rows with all fitted documents, or with a shortlist for each."""
    cosines = centred_cosines(rows, fitted, columns)
    calibrated = calibrated_cosines(cosines, rows, fitted, calibration, columns)
    scales = calibration["scales"]
    scales = scales if columns is None else scales[columns]
    return relative_to_best(calibrated, chance_cosines(rows, calibration), scales)


def chance_cosines(rows: Rows, calibration: Calibration) -> Array:
    """Estimate how well each row may match by chance; short ones do so easily."""
    n_features = np.diff(rows.features.indptr)
    return calibration["chance_features"] / np.maximum(n_features, _MIN_FEATURES)


def calibrated_cosines(
    cosines: Array,
    rows: Rows,
    fitted: Centred,
    calibration: Calibration,
    columns: IntArray | None,
) -> Array:
    """Apply to each cosine the statistics of its languages, and the days between."""
    chosen = slice(None) if columns is None else columns
    pairs = rows.languages[:, None], fitted["terms"]["languages"][chosen]
    offsets, gains = calibration["offsets"][pairs], calibration["gains"][pairs]
    days = rows.days[:, None], calibration["days"][chosen]
    return calibrate(
        cosines, offsets, gains, scaled_gaps(*days, calibration["time_scale"])
    )
