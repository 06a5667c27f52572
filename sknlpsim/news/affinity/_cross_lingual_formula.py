"""The cross-lingual similarity: centre, calibrate, and judge against the best."""

from typing import TypedDict

import numpy as np

from sknlpsim._typing import Array, IntArray
from sknlpsim.news.affinity._calibration import (
    calibrate,
    local_scales,
    relative_to_best,
)
from sknlpsim.news.affinity._centring import Centred, by_pair, centred_cosines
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
    calibrate_cosines(cosines, rows, fitted, calibration, columns)
    own = local_scales(cosines, chance_cosines(rows, calibration))
    scales = calibration["scales"]
    return relative_to_best(
        cosines, own, scales if columns is None else scales[columns]
    )


def chance_cosines(rows: Rows, calibration: Calibration) -> Array:
    """Estimate how well each row may match by chance; short ones do so easily."""
    n_features = np.diff(rows.features.indptr)
    return calibration["chance_features"] / np.maximum(n_features, _MIN_FEATURES)


def calibrate_cosines(
    cosines: Array,
    rows: Rows,
    fitted: Centred,
    calibration: Calibration,
    columns: IntArray | None,
) -> None:
    """Apply in place the statistics of each pair's languages, and the days between."""
    chosen = slice(None) if columns is None else columns
    languages = fitted["terms"]["languages"][chosen]
    offsets, gains = (
        by_pair(table.astype(cosines.dtype), rows.languages, languages)
        for table in (calibration["offsets"], calibration["gains"])
    )
    days = rows.days[:, None], calibration["days"][chosen]
    calibrate(cosines, offsets, gains, scaled_gaps(*days, calibration["time_scale"]))
