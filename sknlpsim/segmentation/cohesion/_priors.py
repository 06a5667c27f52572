"""Estimate from one document what its segments cost and what a boundary costs.

Unrelated passages share hardly a word, and a faint hint is enough to cut between them.
The sections of one article share many, and its wording also drifts within a section,
which the model mistakes for boundaries. So a first cheap segmentation measures the
overlap between neighbouring segments, and that stiffens both prior and penalty.
"""

from typing import NamedTuple

import numpy as np

from sknlpsim._core.arrays import (
    Array,
    IntArray,
    Matrix,
    Sparse,
    paired_products,
    unit_rows,
)
from sknlpsim.segmentation._search import LONGEST_SEGMENT, best_boundaries, empty_band
from sknlpsim.segmentation._sentences import Sentences, label_sentences
from sknlpsim.segmentation.cohesion._costs import add_scatter_costs, add_word_costs

# The constants were chosen together on the corpora of benchmarks/segmentation.py.
# The priors weigh as much as this many sentences, or less in a very short document.
_STEM_PRIOR_SENTENCES = 60
_STOP_WORD_PRIOR_SENTENCES = 150
_FULL_PRIOR_SENTENCES = 20
_MAX_STEM_PRIOR = 1.1
_LOCAL_SENTENCES = 100
# Unrelated passages overlap this much through common words.
_CHANCE_OVERLAP = 0.13
_STIFFNESS_PER_OVERLAP = 8
# In nats, for sentences of this many stems.
_PENALTY, _PENALTY_PER_STIFFNESS, _USUAL_STEMS = 1.5, 5.0, 10
# In units of the variance within segments.
_VECTOR_PENALTY, _LEAST_SIGNAL = 1.35, 0.04


class Costs(NamedTuple):
    """What the search minimises."""

    segments: Array
    boundary: float | Array


def untrained_costs(
    sentences: Sentences, vectors: Matrix | None, longest: int, penalty: float
) -> Costs:
    """Costs of the vectors, or of the words if there are none."""
    if vectors is None:
        return word_costs(sentences, longest, penalty)
    return vector_costs(sentences, vectors, longest, penalty)


def word_costs(sentences: Sentences, longest: int, penalty: float) -> Costs:
    """Costs under a bag of words for each segment; `penalty` scales the caution."""
    pilot = stiff_word_costs(sentences, LONGEST_SEGMENT, 1.0)
    stiffness = 1 + penalty * (_stiffness(sentences, pilot) - 1)
    if stiffness == 1 and longest <= LONGEST_SEGMENT:
        return Costs(pilot.segments, penalty * pilot.boundary)
    del pilot  # For a book, two bands at once would double the memory.
    return stiff_word_costs(sentences, longest, stiffness, penalty)


def vector_costs(
    sentences: Sentences, vectors: Matrix, longest: int, penalty: float
) -> Costs:
    """Costs under a mean direction for each segment."""
    stiffness = _stiffness(sentences, stiff_word_costs(sentences, LONGEST_SEGMENT, 1.0))
    vectors = unit_rows(vectors)
    steps = vectors[1:] - vectors[:-1]
    noise = paired_products(steps, steps).mean() / 2
    mean = np.asarray(vectors.mean(axis=0)).ravel()
    variance = paired_products(vectors, vectors).mean() - mean @ mean
    # A cut at random removes `noise`; a true one also removes signal.
    signal = max(variance - noise, _LEAST_SIGNAL * noise)
    margin = _VECTOR_PENALTY * stiffness * np.sqrt(signal * noise)
    costs = empty_band(len(sentences), longest)
    add_scatter_costs(costs, vectors)
    # Identical vectors leave only rounding errors, which must not pay for a boundary.
    return Costs(costs, max(float(noise + penalty * margin), 1e-6))


def stiff_word_costs(
    sentences: Sentences, longest: int, stiffness: float, penalty: float = 1.0
) -> Costs:
    """Word costs with priors `stiffness` times as heavy as for unrelated passages."""
    stems, stops, n = sentences.stem_counts, sentences.stop_word_counts, len(sentences)
    costs = empty_band(n, longest)
    if not stems.nnz:
        return Costs(costs, _PENALTY)
    stems_per_sentence = stems.nnz / np.count_nonzero(np.diff(stems.indptr))
    mass = _STEM_PRIOR_SENTENCES * stems_per_sentence
    mass *= min(1, n / _FULL_PRIOR_SENTENCES)
    prior = min(mass / _local_vocabulary(stems), _MAX_STEM_PRIOR)
    priors = np.full(stems.shape[1], stiffness * prior)
    add_word_costs(costs, stems, priors, stiffness * mass)
    # Stop words carry style, as departures from their rates in the whole document.
    priors = np.bincount(stops.indices) * (stiffness * _STOP_WORD_PRIOR_SENTENCES / n)
    add_word_costs(costs, stops, priors, priors.sum())
    boundary = penalty * _PENALTY * np.sqrt(stems_per_sentence / _USUAL_STEMS)
    return Costs(costs, boundary + _PENALTY_PER_STIFFNESS * (stiffness - 1))


def overlap(counts: Sparse, boundaries: IntArray) -> float:
    """How often stems match across boundaries, over how often they do within them."""
    if not len(boundaries):
        return 1.0
    lengths = np.diff(counts.indptr).astype(float)
    segment_of = np.repeat(
        label_sentences(boundaries, counts.shape[0]), np.diff(counts.indptr)
    )
    n_segments = len(boundaries) + 1
    keys, uses = np.unique(
        counts.indices.astype(np.int64) * (n_segments + 1) + segment_of,
        return_counts=True,
    )
    sizes = np.bincount(segment_of, minlength=n_segments).astype(float)
    matches_across = (uses[1:] * uses[:-1])[np.diff(keys) == 1].sum()
    across = (matches_across + 1) / (sizes[1:] @ sizes[:-1] + 1)
    within = (uses @ (uses - 1) + 1) / (sizes @ sizes - lengths @ lengths + 1)
    return min(1.0, float(across / within))


def _stiffness(sentences: Sentences, pilot: Costs) -> float:
    """Return 1 for unrelated passages, and more the more that neighbours overlap."""
    excess = overlap(sentences.stem_counts, best_boundaries(*pilot)) - _CHANCE_OVERLAP
    return 1 + _STIFFNESS_PER_OVERLAP * max(0.0, excess)


def _local_vocabulary(counts: Sparse) -> float:
    """Distinct stems in a stretch of text, so that a book is treated like a page."""
    n_stretches = max(1, round(counts.shape[0] / _LOCAL_SENTENCES))
    rows = np.linspace(0, counts.shape[0], n_stretches + 1).astype(int)
    stretches = np.split(counts.indices, counts.indptr[rows[1:-1]])
    return float(np.mean([len(set(stretch.tolist())) for stretch in stretches]))
