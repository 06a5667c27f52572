"""Describe each gap between two sentences, for a model that learns boundaries."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.ndimage import minimum_filter1d
from sklearn.feature_extraction import FeatureHasher

from sknlpsim._core.arrays import Array, IntArray, Matrix, Sparse, unit_rows
from sknlpsim.segmentation._search import LONGEST_SEGMENT, boundary_log_odds
from sknlpsim.segmentation._sentences import Sentences
from sknlpsim.segmentation._vectors import block_cosines
from sknlpsim.segmentation.cohesion._marks import marks_of
from sknlpsim.segmentation.cohesion._priors import stiff_word_costs, untrained_cuts

N_CUES = 2**17

# Segments may be short or long, so each measure is taken at several scales: the
# sentences compared on either side, the stiffness of the search, and the distance to
# its cuts.
_WIDTHS = (1, 2, 4, 8, 16)
_STIFFNESSES = (1.0, 2.0, 5.0)
_REACHES = (1, 4, 16)
# A word opens a chain if it was absent for 30 sentences and returns within 4.
_NEIGHBOURS = 4
_RECENT_SENTENCES = 30
# The sentences around a gap that are described.
_PLACES = ("2_before", "before", "after", "2_after")


class GapFeatures(NamedTuple):
    """A row for each gap."""

    measures: dict[str, Array]
    cues: Sparse


def gap_features(sentences: Sentences, vectors: Matrix | None) -> GapFeatures:
    """Describe each gap by named measurements, and by hashed cue words."""
    stems, n = sentences.stem_counts, len(sentences)
    frequencies = np.bincount(stems.indices, minlength=stems.shape[1])
    weighted = stems.copy()
    weighted.data = np.log((n + 1) / frequencies)[stems.indices]
    lengths = np.log1p([len(tokens) for tokens in sentences.tokens])
    of_sentences = {"length": lengths, "is_short": lengths <= np.log1p(5)}
    of_sentences |= _recurrence(stems) | _subject(weighted, frequencies)

    measures = _cosines("stems", weighted)
    measures |= {} if vectors is None else _cosines("vectors", vectors)
    measures |= _search_odds(sentences) | _nearness_to_cuts(sentences, vectors)
    marks = marks_of(sentences)
    measures |= {"marked_log_odds": marks.log_odds, "marked_caution": marks.caution}
    for name, measure in of_sentences.items():
        padded = np.pad(measure - measure.mean(), 1)
        for shift, place in enumerate(_PLACES):
            measures[f"{name}_{place}"] = padded[shift : shift + n - 1]
    return GapFeatures(measures | _position(n), cue_words(sentences.tokens))


def _cosines(source: str, rows: Matrix) -> dict[str, Array]:
    unit, measures = unit_rows(rows), {}
    for width in _WIDTHS:
        cosine, name = block_cosines(unit, width), f"{source}_cosine_{width}"
        measures[f"{name}_root"] = np.sign(cosine) * np.sqrt(np.abs(cosine))
        measures[f"{name}_z"] = (cosine - cosine.mean()) / (cosine.std() + 1e-6)
        measures[f"{name}_dip"] = _dip(cosine)
    return measures


def _search_odds(sentences: Sentences) -> dict[str, Array]:
    """The untrained search's log odds at each gap, under several stiffnesses."""
    measures = {}
    for stiffness in _STIFFNESSES:
        costs = stiff_word_costs(sentences, LONGEST_SEGMENT, stiffness)
        odds, name = boundary_log_odds(*costs).clip(-1e3, 1e3), f"odds_{stiffness:g}"
        measures[f"{name}_arcsinh"] = np.arcsinh(odds)
        measures[f"{name}_positive"] = odds > 0
        measures[f"{name}_dip"] = np.arcsinh(_dip(-odds))
    return measures


def _nearness_to_cuts(sentences: Sentences, vectors: Matrix | None) -> dict[str, Array]:
    """How near each gap is to a cut of the untrained search."""
    cuts = untrained_cuts(sentences, vectors)
    gaps, edges = np.arange(1, len(sentences)), np.r_[-np.inf, cuts, np.inf]
    after = np.searchsorted(edges, gaps)
    distance = np.minimum(edges[after] - gaps, gaps - edges[after - 1])
    return {f"cut_within_{reach}": np.exp(-distance / reach) for reach in _REACHES}


def _position(n_sentences: int) -> dict[str, Array]:
    gaps, measures = np.arange(1, n_sentences), {}
    for end, distance in (("start", gaps), ("end", n_sentences - gaps)):
        measures[f"{end}_log_distance"] = np.log(distance)
        measures |= {f"{end}_within_{most}": distance <= most for most in (1, 3, 10)}
    return measures | {"log_sentences": np.full(len(gaps), np.log(n_sentences))}


def cue_words(tokens: list[list[str]]) -> Sparse:
    """Hash the words on either side of each gap."""
    rows = (
        [
            *dict.fromkeys(after),
            *(f"<{token}" for token in dict.fromkeys(before)),
            *(f"^{' '.join(after[:length])}" for length in (1, 2)),
            f"<^{' '.join(before[:1])}",
        ]
        for before, after in pairwise(tokens)
    )
    return sparse.csr_matrix(FeatureHasher(N_CUES, input_type="string").transform(rows))


def waits(stems: Sparse, times: Array) -> tuple[IntArray, Array, Array]:
    """For each use of a stem: its sentence, and the time to the uses on both sides."""
    uses = stems.tocsc()
    steps = np.diff(times[uses.indices], prepend=0, append=0)
    steps[uses.indptr] = np.inf
    return uses.indices, steps[:-1], steps[1:]


def _recurrence(stems: Sparse) -> dict[str, Array]:
    """For each sentence, the shares of its stems that start or end a run of uses."""
    sentence, since, until = waits(stems, np.arange(stems.shape[0], dtype=float))
    sizes = np.diff(stems.indptr) + 2
    kinds = {
        "opens_chain": (since > _RECENT_SENTENCES) & (until <= _NEIGHBOURS),
        "closes_chain": (until > _RECENT_SENTENCES) & (since <= _NEIGHBOURS),
        "just_used": since <= 2,
        "used_next": until <= 2,
        "returns": np.isfinite(since) & (since > _NEIGHBOURS),
    }
    return {k: np.bincount(sentence, v, len(sizes)) / sizes for k, v in kinds.items()}


def _subject(weighted: Sparse, frequencies: Array) -> dict[str, Array]:
    """How far each sentence names the document's subject, as a section's first does."""
    present = weighted.sign()
    sizes = np.diff(weighted.indptr) + 1
    commonest = np.isin(frequencies, np.sort(frequencies)[-3:])
    return {
        "commonest_stems": np.log1p(present @ commonest),
        "opening_stems": np.log1p(present @ present[0].toarray().ravel()),
        "mean_frequency": present @ np.log(frequencies) / sizes,
        "unique_stems": present @ (frequencies == 1) / sizes,
    }


def _dip(values: Array) -> Array:
    """How far each value lies above the lowest one near it."""
    return values - minimum_filter1d(values, 2 * _NEIGHBOURS + 1, mode="nearest")
