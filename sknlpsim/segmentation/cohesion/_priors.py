"""Estimate from one document what its segments cost and what a boundary costs.

Unrelated passages share hardly a word, and a faint hint is enough to cut between them.
The sections of one article share many, and its wording also drifts within a section,
which the model mistakes for boundaries. So a first cheap segmentation measures the
overlap between neighbouring segments. The overlap sets the *stiffness*, a number from 1
up that strengthens the prior on each word and raises the cost of a boundary.

All costs are negative log probabilities, in nats.
"""

import numpy as np

from sknlpsim._core.arrays import (
    Array,
    IntArray,
    Matrix,
    Sparse,
    paired_products,
    unit_rows,
)
from sknlpsim.segmentation._costs import (
    Costs,
    add_scatter_costs,
    add_shortfall_costs,
    add_word_costs,
)
from sknlpsim.segmentation._search import (
    LONGEST_SEGMENT,
    boundary_log_odds,
    empty_band,
    search,
)
from sknlpsim.segmentation._sentences import Sentences, label_sentences
from sknlpsim.segmentation.cohesion._marks import Marks, marks_of

# The constants were chosen together on the corpora of benchmarks/segmentation.py.

# The priors on stems and on stop words weigh as much as this many sentences.
_STEM_PRIOR_SENTENCES = 60
_STOP_WORD_PRIOR_SENTENCES = 150
# In a document of fewer sentences than this, the prior on stems shrinks in proportion.
_FULL_PRIOR_SENTENCES = 20
# The highest prior count of one stem, which a small vocabulary would otherwise exceed.
_MAX_STEM_PRIOR = 1.1
# The vocabulary is counted in stretches of this many sentences.
_LOCAL_SENTENCES = 100
# Unrelated passages overlap this much through common words. Only more adds stiffness.
_CHANCE_OVERLAP = 0.13
_STIFFNESS_PER_OVERLAP = 8
# The cost of a boundary, what each unit of stiffness adds to it, and the number of
# stems in a sentence for which that cost holds.
_PENALTY, _PENALTY_PER_STIFFNESS, _USUAL_STEMS = 1.5, 5.0, 10
# A boundary costs less at a paragraph break, because the writer chose that place.
_BREAK_PENALTY = 0.7
# Text without punctuation counts as one sentence for every 20 words. In text with
# punctuation, sentences that average under 10 words count as fractions.
_USUAL_WORDS, _FEWEST_WORDS = 20, 10
# A sliver is a segment too short to be a topic. It has under 18 words, or is under both
# a fortieth of the text and a third of the mean segment (times the stiffness).
_SLIVER_WORDS, _SLIVERS_A_TEXT, _SLIVERS_A_SEGMENT = 18, 40, 3
# The extra cost of a sliver that is too short by a factor of e.
_SLIVER_COST = 16.0
# The weight of sentence vectors beside the words. Vectors drift within a section as
# words do, so it is divided by the stiffness.
_VECTOR_WEIGHT = 5.0
# Vectors get their full weight from this ratio of signal to noise, which is what a
# sentence encoder reaches on articles.
_CLEAR_SIGNAL = 0.2
_NO_NOISE = 1e-9
# The stiffness of most talks, and the most sentences that one spends on a subject.
_TALK_STIFFNESS, _TALK_SENTENCES = 3.0, 300


def untrained_costs(
    sentences: Sentences, vectors: Matrix | None, longest: int, penalty: float
) -> tuple[Costs, float]:
    """Return the costs by words, layout and any vectors, and their stiffness."""
    marks = marks_of(sentences)
    costs = _marked_costs(sentences, marks, LONGEST_SEGMENT, _SLIVER_WORDS, 1.0, 1.0)
    pilot = search(*costs, None)
    stiffness = 1 + penalty * (_stiffness(sentences, marks, pilot) - 1)
    sizes = np.add.reduceat(sentences.lengths, np.r_[0, pilot])
    sliver = min(
        stiffness * sizes.mean() / _SLIVERS_A_SEGMENT, sizes.sum() / _SLIVERS_A_TEXT
    )
    is_final = stiffness == penalty == 1 and sizes.min() >= sliver
    if not is_final or longest > LONGEST_SEGMENT:
        del costs  # For a book, two bands at once would double the memory.
        sliver = max(sliver, _SLIVER_WORDS)
        costs = _marked_costs(sentences, marks, longest, sliver, stiffness, penalty)
    margin = (penalty + stiffness - 1) * marks.caution
    return _with_vectors(costs, vectors, stiffness, margin), stiffness


def untrained_cuts(sentences: Sentences, vectors: Matrix | None) -> IntArray:
    """Find the boundaries that `untrained_costs` give with default settings."""
    return search(*untrained_costs(sentences, vectors, LONGEST_SEGMENT, 1.0)[0], None)


def cohesion_log_odds(sentences: Sentences, vectors: Matrix | None) -> Array:
    """What the words and any vectors say of each gap, in a talk of usual stiffness."""
    costs = stiff_word_costs(sentences, _TALK_SENTENCES, _TALK_STIFFNESS)
    costs = _with_vectors(costs, vectors, _TALK_STIFFNESS, _TALK_STIFFNESS)
    return boundary_log_odds(*costs).clip(-100, 100)


def stiff_word_costs(
    sentences: Sentences, longest: int, stiffness: float, penalty: float = 1.0
) -> Costs:
    """Word costs with priors `stiffness` times as heavy as for unrelated passages."""
    stems, stops = sentences.stem_counts, sentences.stop_word_counts
    costs = empty_band(len(sentences), longest)
    if not stems.nnz:
        return Costs(costs, _PENALTY)
    n, n_with_stems = _count_sentences(sentences)
    stems_per_sentence = stems.nnz / n_with_stems
    mass = _STEM_PRIOR_SENTENCES * stems_per_sentence
    mass *= min(1, n / _FULL_PRIOR_SENTENCES)
    prior = min(mass / _local_vocabulary(stems, n), _MAX_STEM_PRIOR)
    priors = np.full(stems.shape[1], stiffness * prior)
    add_word_costs(costs, stems, priors, stiffness * mass, once=True)
    # Stop words carry style, as departures from their rates in the whole document.
    priors = np.bincount(stops.indices) * (stiffness * _STOP_WORD_PRIOR_SENTENCES / n)
    add_word_costs(costs, stops, priors, priors.sum(), once=True)
    boundary = penalty * _PENALTY * np.sqrt(stems_per_sentence / _USUAL_STEMS)
    return Costs(costs, boundary + _PENALTY_PER_STIFFNESS * (stiffness - 1))


def overlap(counts: Sparse, boundaries: IntArray, *, are_marked: bool = False) -> float:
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
    # In any short text a search can find a cut that no word crosses. So one match is
    # added, unless the cuts are at the writer's own breaks.
    across = (matches_across + (not are_marked)) / (sizes[1:] @ sizes[:-1] + 1)
    within = (uses @ (uses - 1) + 1) / (sizes @ sizes - lengths @ lengths + 1)
    return min(1.0, float(across / within))


def _stiffness(sentences: Sentences, marks: Marks, pilot: IntArray) -> float:
    """Return 1 for unrelated passages, and more the more that neighbours overlap."""
    are_marked = bool((marks.caution[pilot - 1] < 1).all())
    shared = overlap(sentences.stem_counts, pilot, are_marked=are_marked)
    return 1 + _STIFFNESS_PER_OVERLAP * max(0.0, shared - _CHANCE_OVERLAP)


def _marked_costs(
    sentences: Sentences,
    marks: Marks,
    longest: int,
    sliver: float,
    stiffness: float,
    penalty: float,
) -> Costs:
    """Add to the word costs those of slivers, and the evidence of the layout."""
    costs, boundary = stiff_word_costs(sentences, longest, stiffness, penalty)
    weight = _SLIVER_COST * stiffness * min(penalty, 1)
    add_shortfall_costs(
        costs, sentences.lengths, sliver, lambda share: weight * np.log(share) ** 2
    )
    at_break = penalty * _BREAK_PENALTY
    boundary = at_break + marks.caution * (boundary - at_break)
    return Costs(costs, boundary - stiffness * marks.log_odds / max(penalty, 1))


def _with_vectors(
    costs: Costs, vectors: Matrix | None, stiffness: float, margin: float | Array
) -> Costs:
    """Add to each segment's cost, in place, how much its vectors scatter.

    The unit is the noise, which is the scatter between two neighbouring sentences.
    """
    if vectors is None:
        return costs
    vectors, weight = unit_rows(vectors), _VECTOR_WEIGHT / stiffness
    steps = vectors[1:] - vectors[:-1]
    noise = paired_products(steps, steps).mean() / 2
    # Identical vectors leave only rounding errors, which must not pay for a boundary.
    if noise < _NO_NOISE:
        return costs
    mean = np.asarray(vectors.mean(axis=0)).ravel()
    variance = paired_products(vectors, vectors).mean() - mean @ mean
    # Vectors say nothing unless neighbours are more alike than any two sentences.
    signal = variance * (1 + 1 / steps.shape[0]) - noise
    trust = np.clip(signal / noise / _CLEAR_SIGNAL, 0, 1) ** 2
    add_scatter_costs(costs.segments, vectors * np.sqrt(trust * weight / noise))
    # Even a cut at random removes one unit of scatter, so a boundary must cost more.
    return Costs(
        costs.segments, costs.boundary + trust * (weight + _VECTOR_WEIGHT * margin)
    )


def _count_sentences(sentences: Sentences) -> tuple[float, float]:
    """Count all sentences, and those with a stem.

    Fragments and lines of captions count by their words, and not as whole sentences.
    """
    n, n_words = len(sentences), sentences.lengths.sum()
    if sentences.document.times is not None:  # Loops are not speech.
        n = max(sum(map(bool, sentences.said)), 1)
    n_with_stems = int(np.count_nonzero(np.diff(sentences.stem_counts.indptr)))
    # Only in a long text do fragments add up to false evidence.
    if n < _STEM_PRIOR_SENTENCES:
        return n, n_with_stems
    # A user's own list holds sentences, even if their marks are gone.
    is_given = sentences.spans is None and sentences.document.times is None
    if not (is_given or sentences.are_punctuated):
        return n_words / _USUAL_WORDS, n_words / _USUAL_WORDS
    share = min(1, n_words / n / _FEWEST_WORDS)
    return share * n, share * n_with_stems


def _local_vocabulary(counts: Sparse, n_sentences: float) -> float:
    """Distinct stems in a stretch of text, so that a book is treated like a page."""
    n_stretches = max(1, round(n_sentences / _LOCAL_SENTENCES))
    rows = np.linspace(0, counts.shape[0], n_stretches + 1).astype(int)
    stretches = np.split(counts.indices, counts.indptr[rows[1:-1]])
    return float(np.mean([len(set(stretch.tolist())) for stretch in stretches]))
