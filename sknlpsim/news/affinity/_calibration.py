"""The cross-lingual similarity: centred cosines, put on one scale for all languages."""

from itertools import combinations_with_replacement
from typing import TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim.news.affinity._centring import Centred, by_pair, centred_cosines
from sknlpsim.news.affinity._rows import COPY_SCALES, Rows, recency, scaled_gaps

_MIN_FEATURES = 40

# The pairs that a block needs before its own statistics count for half.
_PRIOR_PAIRS = 50
# Languages that share almost nothing have almost no noise to be judged by.
_MAX_GAIN = 5.0
_SAMPLE_DOCUMENTS, _MIN_SAMPLE_OF_LANGUAGE = 1000, 50
_LOCAL_NEIGHBORS = 3
# Without it, the best match of a document that matches nothing would look strong.
_MIN_LOCAL_SCALE = 0.05
# Single precision leaves the cosine of two copies this far from 1.
_COPY_COSINE = 1 - 1e-4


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


def calibration_sample(languages: IntArray, usable: Array) -> IntArray:
    """Choose evenly spaced rows of each language in turn, enough to tell its noise."""
    share = min(1, _SAMPLE_DOCUMENTS / len(languages))
    chosen = [np.empty(0, int)]
    for code in np.unique(languages[usable]):
        rows = np.flatnonzero(usable & (languages == code))
        count = min(len(rows), max(_MIN_SAMPLE_OF_LANGUAGE, int(share * len(rows))))
        chosen.append(rows[np.arange(count) * len(rows) // count])
    return np.concatenate(chosen)


def language_pair_statistics(
    cosines: Array, languages: IntArray, n_languages: int
) -> tuple[Array, Array]:
    """Estimate the offset and gain that even out the pairs of languages.

    `languages` is sorted. The extra last row of each result is for an unseen language.
    """
    bounds = np.searchsorted(languages, np.arange(n_languages + 1))
    overall_mean, overall_noise = _shrunk_statistics(_off_diagonal(cosines), 0, None)
    offsets = np.full((n_languages + 1, n_languages), overall_mean)
    gains = np.ones_like(offsets)
    for a, b in combinations_with_replacement(range(n_languages), 2):
        block = cosines[bounds[a] : bounds[a + 1], bounds[b] : bounds[b + 1]]
        values = _off_diagonal(block) if a == b else block.ravel()
        mean, noise = _shrunk_statistics(values, overall_mean, overall_noise)
        offsets[a, b] = offsets[b, a] = mean
        if overall_noise > 1e-6:
            gains[a, b] = gains[b, a] = min(overall_noise / noise, _MAX_GAIN)
    # Centring pulls unrelated documents below 0; a mean above it is shared stories.
    return np.minimum(offsets, 0), gains


def _off_diagonal(square: Array) -> Array:
    return square.ravel()[1:].reshape(-1, len(square) + 1)[:, :-1].ravel()


def _shrunk_statistics(
    values: Array, prior_mean: float, prior_noise: float | None
) -> tuple[float, float]:
    if not len(values):
        return prior_mean, prior_noise or 0.0
    # Only the lower half is surely noise. The full deviation grows with the true
    # matches, and would damp just those pairs of languages that have many.
    values, half = np.partition(values, len(values) // 2), len(values) // 2
    median = (values[half] + values[: len(values) - half].max()) / 2
    noise = np.sqrt(np.sum((values[:half] - median) ** 2) / len(values))
    trust = len(values) / (len(values) + _PRIOR_PAIRS)
    mean = trust * values.mean() + (1 - trust) * prior_mean
    if prior_noise is not None:
        noise = trust * noise + (1 - trust) * prior_noise
    return float(mean), float(noise)


def calibrate(cosines: Array, offsets: Array, gains: Array, gaps: Array | None) -> None:
    """Even out the languages and discount by time; copies become infinitely similar."""
    is_empty, are_copies = cosines == 0, cosines > _COPY_COSINE
    cosines -= offsets
    cosines *= gains
    np.maximum(cosines, 0, out=cosines)
    cosines[is_empty] = 0  # An empty document is like no other.
    if gaps is not None:
        cosines *= recency(gaps)
        are_copies &= gaps <= COPY_SCALES
    cosines[are_copies] = np.inf


def relative_to_best(
    calibrated: Array, row_scales: Array, fitted_scales: Array
) -> Array:
    """Judge each match against both documents' best ones, from 0 to 1."""
    # A new document may be a fitted one's best match, and then counts among them.
    scales = np.minimum(calibrated, _MAX_GAIN)
    scales /= _LOCAL_NEIGHBORS
    scales += _MIN_LOCAL_SCALE
    np.maximum(
        np.sqrt(scales, out=scales), fitted_scales.astype(scales.dtype), out=scales
    )
    scales *= row_scales[:, None].astype(scales.dtype)
    return np.tanh(np.divide(calibrated, scales, out=scales), out=scales)


def local_scales(calibrated: Array, floors: Array) -> Array:
    """Take the root of how close each row is to its nearest others, copies aside."""
    others, total = calibrated.copy(), np.zeros(len(calibrated))
    others[others == np.inf] = 0
    for _ in range(_LOCAL_NEIGHBORS):
        best = np.arange(len(others)), others.argmax(axis=1)
        total += others[best]
        others[best] = 0
    return np.sqrt(np.maximum(total / _LOCAL_NEIGHBORS + _MIN_LOCAL_SCALE, floors))
