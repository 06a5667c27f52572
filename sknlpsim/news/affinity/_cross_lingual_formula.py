"""The cross-lingual similarity: centre, calibrate, and judge against the best."""

from typing import TypedDict

from sknlpsim._typing import Array, IntArray
from sknlpsim.news.affinity._calibration import calibrate, relative_to_best
from sknlpsim.news.affinity._centring import Centred, centred_cosines
from sknlpsim.news.affinity._rows import Rows


class Calibration(TypedDict):
    """What puts the cosines of the fitted documents on one scale."""

    offsets: Array  # By pair of languages; the last row is for an unseen one.
    gains: Array
    scales: Array  # By document.


def cross_lingual_similarity(
    rows: Rows, fitted: Centred, calibration: Calibration, columns: IntArray | None
) -> Array:
    """Compare rows with all fitted documents, or with a shortlist for each."""
    cosines = centred_cosines(rows, fitted, columns)
    calibrated = calibrated_cosines(cosines, rows, fitted, calibration, columns)
    scales = calibration["scales"]
    return relative_to_best(calibrated, scales if columns is None else scales[columns])


def calibrated_cosines(
    cosines: Array,
    rows: Rows,
    fitted: Centred,
    calibration: Calibration,
    columns: IntArray | None,
) -> Array:
    """Apply to each cosine the offset and gain of its pair of languages."""
    languages = fitted["terms"]["languages"]
    pairs = (
        rows.languages[:, None],
        languages if columns is None else languages[columns],
    )
    return calibrate(
        cosines, calibration["offsets"][pairs], calibration["gains"][pairs]
    )
