"""Choi's C99: rank the similarities, divide, and choose the count."""

from typing import Any

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Matrix
from sknlpsim._core.checks import check_count
from sknlpsim._core.compile import kernel
from sknlpsim._core.nesting import check_transformer
from sknlpsim.segmentation._base import BaseSegmenter
from sknlpsim.segmentation._sentences import Sentences
from sknlpsim.segmentation._vectors import cosines

# Two square matrices of this side take 400 MB.
MAX_SENTENCES = 5000
# Ranking takes a step for each cell of each window: 1e11 at both limits.
MAX_MASK_SIZE = 101

# Choi's rule for the number of segments smooths the gains with this mask, and keeps
# those that are this many standard deviations above the mean.
_SMOOTHING = np.array([1, 2, 4, 8, 4, 2, 1])
_DEVIATIONS = 1.2


class C99Segmenter(BaseSegmenter):
    """Cut documents with Choi's C99, over any sentence vectors.

    It ranks each cosine between two sentences among its neighbours, then divides the
    document where the ranks inside segments are densest. Time and memory are quadratic,
    so it refuses a document of more than 5,000 sentences. On natural text it cuts too
    often; prefer :class:`TopicSegmenter` there.

    Parameters
    ----------
    vectorizer : transformer, default=None
        Turns a list of sentences into a matrix. A copy is fitted on all sentences, with
        corpus-wide segment numbers as its ``y`` if `fit` is given labels. None counts
        the stems of content words.
    n_segments : int, default=None
        The number of segments in each document. None finds it by Choi's rule.
    mask_size : int, default=11
        The side of the window in which a cosine is ranked; odd, and at most 101.
    max_words, split_lines, output, n_jobs, verbose
        As for :class:`TopicSegmenter`.

    Attributes
    ----------
    vectorizer_ : transformer or None
        The fitted copy of `vectorizer`.

    Examples
    --------
    >>> from sknlpsim import C99Segmenter
    >>> text = (
    ...     "The storm closed the harbour. Ships wait for the storm to pass. "
    ...     "Knead the dough well. Bake the dough for an hour."
    ... )
    >>> C99Segmenter(n_segments=2).fit_predict([text])[0]
    array([0, 0, 1, 1])
    """

    _max_sentences = MAX_SENTENCES

    def __init__(
        self,
        *,
        vectorizer: Any = None,
        n_segments: int | None = None,
        mask_size: int = 11,
        max_words: int | None = None,
        split_lines: bool = False,
        output: str = "segments",
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.vectorizer = vectorizer
        self.n_segments = n_segments
        self.mask_size = mask_size
        self.max_words = max_words
        self.split_lines = split_lines
        self.output = output
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _check_parameters(self) -> None:
        check_transformer(self.vectorizer, "vectorizer")
        check_mask_size(self.mask_size)

    def _boundaries(self, sentences: Sentences, vectors: Matrix | None) -> IntArray:
        vectors = sentences.stem_counts if vectors is None else vectors
        return c99_boundaries(vectors, self.mask_size, self.n_segments)


def check_mask_size(mask_size: int) -> None:
    """Require a window that has a centre and something around it."""
    check_count(mask_size, "mask_size", minimum=3)
    if mask_size % 2 == 0 or mask_size > MAX_MASK_SIZE:
        raise ValueError(
            f"mask_size must be odd, and at most {MAX_MASK_SIZE} as time grows with "
            f"its square; got {mask_size!r}. Choi's is 11."
        )


def rank_matrix(vectors: Matrix, mask_size: int) -> Array:
    """Replace each cosine by the share of smaller ones in the window around it."""
    return _local_ranks(np.ascontiguousarray(cosines(vectors)), int(mask_size) // 2)


def c99_boundaries(vectors: Matrix, mask_size: int, n_segments: int | None) -> IntArray:
    """Segment two or more sentence vectors; `n_segments` None finds the count."""
    n = vectors.shape[0]
    ranks = rank_matrix(vectors, mask_size)
    sums = np.zeros((n + 1, n + 1))
    np.cumsum(np.cumsum(ranks, axis=0, out=ranks), axis=1, out=sums[1:, 1:])
    cuts, densities = _divide(sums, int(n_segments or n) - 1)
    if n_segments is None:
        cuts = cuts[: _count_cuts(np.diff(densities))]
    return np.sort(cuts)


def _count_cuts(gains: Array) -> int:
    """The length of the leading run of unusually large gains in density."""
    centre = slice(len(_SMOOTHING) // 2, len(_SMOOTHING) // 2 + len(gains))
    weights = np.convolve(np.ones(len(gains)), _SMOOTHING)[centre]
    smoothed = np.convolve(gains, _SMOOTHING)[centre] / weights
    return int(np.argmin(smoothed > smoothed.mean() + _DEVIATIONS * smoothed.std()))


@kernel
def _local_ranks(similarity: Array, radius: int) -> Array:
    n = len(similarity)
    ranks = np.empty((n, n))
    for i in range(n):
        # Counting for a whole row at once, one offset after another, is vectorised.
        rows = similarity[max(0, i - radius) : i + radius + 1]
        smaller = np.zeros(i + 1, np.intp)
        for row in rows:
            for shift in range(-radius, radius + 1):
                first = max(0, -shift)
                values, others = similarity[i, first : i + 1], row[first + shift :]
                counts = smaller[first:]
                for j in range(min(len(values), len(others))):
                    counts[j] += others[j] < values[j]
        for j in range(i + 1):
            size = len(rows) * (min(n, j + radius + 1) - max(0, j - radius))
            ranks[i, j] = ranks[j, i] = smaller[j] / max(size - 1, 1)
    return ranks


@kernel
def _divide(sums: Array, n_cuts: int) -> tuple[IntArray, Array]:
    """Return the cuts in the order made, and the density before and after each.

    `sums[i, j]` is the sum of the ranks above row i and left of column j.
    """

    def inside(start: int, end: int) -> float:
        return sums[end, end] - 2 * sums[end, start] + sums[start, start]

    n = len(sums) - 1
    # Each of these describes the segment that starts at its index.
    ends, proposals = np.zeros(n, np.intp), np.zeros(n, np.intp)
    lost_rank, lost_area = np.zeros(n), np.zeros(n)

    def propose(start: int, end: int) -> None:
        ends[start], proposals[start], best = end, 0, -np.inf
        for cut in range(start + 1, end):
            rank = inside(start, cut) + inside(cut, end)
            area = (cut - start) ** 2 + (end - cut) ** 2
            if rank / area >= best:
                best, proposals[start] = rank / area, cut
                lost_rank[start] = inside(start, end) - rank
                lost_area[start] = (end - start) ** 2 - area

    cuts, densities = np.empty(n_cuts, np.intp), np.full(n_cuts + 1, -np.inf)
    total_rank, total_area = inside(0, n), float(n * n)
    densities[0] = total_rank / total_area
    propose(0, n)
    for step in range(n_cuts):
        chosen = 0
        for start in range(n):
            if proposals[start]:
                rank = total_rank - lost_rank[start]
                density = rank / (total_area - lost_area[start])
                if density >= densities[step + 1]:
                    chosen, densities[step + 1] = start, density
        cuts[step] = proposals[chosen]
        total_rank -= lost_rank[chosen]
        total_area -= lost_area[chosen]
        propose(cuts[step], ends[chosen])
        propose(chosen, cuts[step])
    return cuts, densities
