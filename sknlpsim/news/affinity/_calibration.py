"""Put the cosines of every pair of languages, and of every document, on one scale."""

from itertools import combinations_with_replacement

import numpy as np

from sknlpsim._typing import Array, IntArray
from sknlpsim.news.affinity._time import COPY_SCALES, recency

# The pairs that a block needs before its own statistics count for half.
_PRIOR_PAIRS = 50
# Languages that share almost nothing have almost no noise to be judged by.
_MAX_GAIN = 5.0
_SAMPLE_DOCUMENTS, _MIN_SAMPLE_OF_LANGUAGE = 2000, 30
_LOCAL_NEIGHBORS = 3
# Without it, the best match of a document that matches nothing would look strong.
_MIN_LOCAL_SCALE = 0.05
# Single precision leaves the cosine of two copies this far from 1.
_COPY_COSINE = 1 - 1e-4


def calibration_sample(languages: IntArray, usable: Array) -> IntArray:
    """Choose evenly spaced rows of each language, enough to estimate its noise."""
    share = min(1, _SAMPLE_DOCUMENTS / len(languages))
    chosen = [np.empty(0, int)]
    for code in np.unique(languages[usable]):
        rows = np.flatnonzero(usable & (languages == code))
        count = min(len(rows), max(_MIN_SAMPLE_OF_LANGUAGE, int(share * len(rows))))
        chosen.append(rows[np.arange(count) * len(rows) // count])
    return np.sort(np.concatenate(chosen))


def language_pair_statistics(
    cosines: Array, languages: IntArray, n_languages: int
) -> tuple[Array, Array]:
    """Estimate the offset and gain that even out the pairs of languages.

    The extra last row of each is for a language that was not seen.
    """
    different = ~np.eye(len(languages), dtype=bool)
    overall_mean, overall_noise = _shrunk_statistics(cosines[different], 0, None)
    offsets = np.full((n_languages + 1, n_languages), overall_mean)
    gains = np.ones_like(offsets)
    for a, b in combinations_with_replacement(range(n_languages), 2):
        block = np.ix_(languages == a, languages == b)
        values = cosines[block][different[block]]
        mean, noise = _shrunk_statistics(values, overall_mean, overall_noise)
        offsets[a, b] = offsets[b, a] = mean
        if overall_noise > 1e-6:
            gains[a, b] = gains[b, a] = min(overall_noise / noise, _MAX_GAIN)
    # Centring pulls unrelated documents below 0; a mean above it is shared stories.
    return np.minimum(offsets, 0), gains


def _shrunk_statistics(
    values: Array, prior_mean: float, prior_noise: float | None
) -> tuple[float, float]:
    if not len(values):
        return prior_mean, prior_noise or 0.0
    # Only the lower half is surely noise. The full deviation grows with the true
    # matches, and would damp just those pairs of languages that have many.
    noise = np.sqrt(np.mean(np.minimum(values - np.median(values), 0) ** 2))
    trust = len(values) / (len(values) + _PRIOR_PAIRS)
    mean = trust * values.mean() + (1 - trust) * prior_mean
    if prior_noise is not None:
        noise = trust * noise + (1 - trust) * prior_noise
    return float(mean), float(noise)


def calibrate(
    cosines: Array, offsets: Array, gains: Array, gaps: Array | None
) -> Array:
    """Even out the languages and discount by time; copies become infinitely similar."""
    calibrated = np.maximum((cosines - offsets) * gains, 0)
    calibrated[cosines == 0] = 0  # An empty document is like no other.
    are_copies = cosines > _COPY_COSINE
    if gaps is not None:
        calibrated *= recency(gaps)
        are_copies &= gaps <= COPY_SCALES
    calibrated[are_copies] = np.inf
    return calibrated


def relative_to_best(calibrated: Array, floors: Array, fitted_scales: Array) -> Array:
    """Judge each match against both documents' best ones, from 0 to 1."""
    # A new document may be a fitted one's best match, and then counts among them.
    with_this_match = np.sqrt(
        np.minimum(calibrated, _MAX_GAIN) / _LOCAL_NEIGHBORS + _MIN_LOCAL_SCALE
    )
    scales = np.maximum(fitted_scales, with_this_match, out=with_this_match)
    scales *= local_scales(calibrated, floors)[:, None]
    return np.tanh(calibrated / scales, out=scales)


def local_scales(calibrated: Array, floors: Array) -> Array:
    """Take the root of how close each row is to its nearest others, copies aside."""
    others = np.where(np.isinf(calibrated), 0, calibrated)
    if others.shape[1] > _LOCAL_NEIGHBORS:
        others = -np.partition(-others, _LOCAL_NEIGHBORS, axis=1)[:, :_LOCAL_NEIGHBORS]
    scales = others.sum(axis=1) / _LOCAL_NEIGHBORS + _MIN_LOCAL_SCALE
    return np.sqrt(np.maximum(scales, floors))
