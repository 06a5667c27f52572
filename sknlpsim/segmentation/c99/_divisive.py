"""The steps of Choi's C99: rank the similarities, divide, and choose the count."""

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Matrix
from sknlpsim._core.checks import check_count
from sknlpsim._core.compile import kernel
from sknlpsim._core.messages import for_caller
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


def check_mask_size(mask_size: int) -> None:
    """Require a window that has a centre and something around it."""
    check_count(mask_size, "mask_size", minimum=3)
    if mask_size % 2 == 0:
        raise ValueError(f"mask_size must be odd; got {mask_size!r}.")
    if mask_size > MAX_MASK_SIZE:
        raise ValueError(
            f"mask_size must be at most {MAX_MASK_SIZE}, as time grows with its "
            f"square; got {mask_size!r}. Choi's is 11."
        )


def check_length(sentences: Sentences) -> None:
    """Refuse a document whose square matrices would be too large."""
    if len(sentences) > MAX_SENTENCES:
        raise ValueError(
            f"{sentences.where} has {len(sentences):,} sentences; C99 is quadratic and "
            f"takes at most {MAX_SENTENCES:,}. Use "
            f"{for_caller('TopicSegmenter', '--method topic')}, which is linear."
        )


def rank_matrix(vectors: Matrix, mask_size: int) -> Array:
    """Replace each cosine by the share of smaller ones in the window around it."""
    return _local_ranks(cosines(vectors), int(mask_size) // 2)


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
        rows = similarity[max(0, i - radius) : i + radius + 1]
        for j in range(i + 1):
            window = rows[:, max(0, j - radius) : j + radius + 1]
            value, smaller = similarity[i, j], 0
            for row in range(window.shape[0]):
                for column in range(window.shape[1]):
                    smaller += window[row, column] < value
            ranks[i, j] = ranks[j, i] = smaller / max(window.size - 1, 1)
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
