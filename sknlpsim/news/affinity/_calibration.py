"""The cross-lingual similarity: centred cosines, put on one scale for all languages."""

from typing import TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Sparse, safe_divide
from sknlpsim.news.affinity._centring import Centred, Means, by_pair
from sknlpsim.news.affinity._rows import COPY_SCALES, Rows, recency, scaled_gaps

# A cosine across two languages is divided by the cosine of their means, which tells how
# much of their ordinary words they share. Names and numbers survive translation better
# than those words, so a power below 1 makes up for only part of the loss.
_GAIN_POWER = 0.7
# Two scripts share almost nothing, and a larger gain would only magnify chance matches.
_MAX_GAIN = 6.0
# A match is judged against the mean of a document's best few. One alone could be luck,
# and many would reach beyond a small story.
LOCAL_NEIGHBORS = 3
# This is added to that mean. Without it, the best match of a document that matches
# nothing would look strong.
_MIN_LOCAL_SCALE = 0.09
# One word in common is a large part of two headlines, and yet little evidence. So a
# good match shares at least two words, which make about this many n-grams. A higher
# bar parts true pairs of headlines about as often as false ones.
_NGRAMS_OF_TWO_WORDS = 10
_NAME_SHARE = 0.65  # A name is worth this much of two ordinary words.
_BATCH_ROWS = 1_000
# Single precision leaves the cosine of two copies this far from 1.
_COPY_COSINE = 1 - 1e-4


class Calibration(TypedDict):
    """What puts the cosines of the fitted documents on one scale."""

    gains: Array  # By pair of languages; the last row is for an unseen one.
    scales: Array  # By document.
    two_words: Array  # Their worth in each document.
    days: Array
    time_scale: float | None
    is_relative: bool


def language_gains(means: Means) -> Array:
    """Find, for each pair of languages, the factor that makes up for translation."""
    n_languages = len(means["products"]) // 2 - 1
    products = means["products"][:n_languages, :n_languages]
    norms = np.sqrt(products.diagonal())
    shared = safe_divide(products, np.outer(norms, norms))
    gains = np.minimum(np.maximum(shared, 1e-9) ** -_GAIN_POWER, _MAX_GAIN)
    np.fill_diagonal(gains, 1)
    return np.vstack([gains, np.ones(len(gains))])


def calibrate(
    cosines: Array,
    rows: Rows,
    fitted: Centred,
    calibration: Calibration,
    columns: IntArray | None,
) -> None:
    """Even out the languages and discount by time, in place; copies become infinite."""
    chosen = slice(None) if columns is None else columns
    are_copies = cosines > _COPY_COSINE
    np.maximum(cosines, 0, out=cosines)
    gains = calibration["gains"].astype(cosines.dtype)
    gains = by_pair(gains, rows.languages, fitted["terms"]["languages"][chosen])
    if calibration["is_relative"]:
        cosines *= gains
    else:
        # No better match will put a lone shared name in its place, so it gains nothing.
        ours = worth_of_two_words(rows.features, fitted["means"])[:, None]
        one_name = _NAME_SHARE * np.sqrt(ours * calibration["two_words"][chosen])
        cosines += (gains - 1) * np.maximum(cosines - one_name, 0)
    days = rows.days[:, None], calibration["days"][chosen]
    if (gaps := scaled_gaps(*days, calibration["time_scale"])) is not None:
        cosines *= recency(gaps)
        are_copies &= gaps <= COPY_SCALES
    cosines[are_copies] = np.inf


def best_matches(calibrated: Array) -> Array:
    """Find how close each row is to its nearest others, copies aside."""
    others, best = calibrated.copy(), np.zeros((len(calibrated), LOCAL_NEIGHBORS))
    others[others == np.inf] = 0
    for rank in range(LOCAL_NEIGHBORS):
        cells = np.arange(len(others)), others.argmax(axis=1)
        best[:, rank], others[cells] = others[cells], 0
    return best


def local_scales(best: Array, least: Array, calibration: Calibration) -> Array:
    """Estimate the cosine of a good match for each row, and return its square root."""
    if not calibration["is_relative"]:
        return np.ones(len(best))
    return np.sqrt(np.maximum(best.mean(axis=1) + _MIN_LOCAL_SCALE, least).clip(0, 1))


def worth_of_two_words(features: Sparse, means: Means) -> Array:
    """Find the share of each row's squared length that two ordinary words make up.

    It is large for a headline, small for an article, and 0 for features that come
    without ordinary text, such as names or embeddings.
    """
    columns = means["columns"]
    is_ordinary = columns @ (np.arange(columns.shape[1]) >= columns.shape[1] / 2) != 0
    shares = np.zeros(features.shape[0])
    for start in range(0, len(shares) if is_ordinary.any() else 0, _BATCH_ROWS):
        ends = features.indptr[start : start + _BATCH_ROWS + 1]
        cells, filled = slice(ends[0], ends[-1]), np.flatnonzero(np.diff(ends))
        squares, counted = (
            features.data[cells] ** 2,
            is_ordinary[features.indices[cells]],
        )
        whole, ordinary, n_ordinary = (
            np.add.reduceat(values, ends[filled] - ends[0], dtype=squares.dtype)
            for values in (squares, squares * counted, counted)
        )
        shares[start + filled] = safe_divide(ordinary, whole * n_ordinary)
    return _NGRAMS_OF_TWO_WORDS * shares


def relative_to_best(
    calibrated: Array, row_scales: Array, fitted_scales: Array
) -> Array:
    """Judge each match against both documents' best ones, from 0 to 1."""
    # A new document may be a fitted one's best match, and then counts among them.
    scales = calibrated / LOCAL_NEIGHBORS
    scales += _MIN_LOCAL_SCALE
    np.minimum(scales, 1, out=scales)
    np.maximum(
        np.sqrt(scales, out=scales), fitted_scales.astype(scales.dtype), out=scales
    )
    scales *= row_scales.astype(scales.dtype)
    return np.tanh(np.divide(calibrated, scales, out=scales), out=scales)
