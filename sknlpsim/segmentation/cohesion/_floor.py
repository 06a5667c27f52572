"""Keep every segment above a number of words."""

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.messages import option
from sknlpsim.segmentation._search import MAX_CANDIDATES
from sknlpsim.segmentation._sentences import Sentences
from sknlpsim.segmentation.cohesion._costs import add_shortfall_costs

# The cost of a segment that is too short outweighs any evidence. It is finite, so that
# a document that is itself too short still makes one segment.
_UNDER_FLOOR = 1e9


def add_floor(costs: Array, lengths: IntArray, min_words: int) -> None:
    """Rule out the segments of under `min_words`, in place."""
    add_shortfall_costs(costs, lengths, min_words, lambda _: _UNDER_FLOOR)


def room_for_floor(sentences: Sentences, min_words: int, n_segments: int | None) -> int:
    """How many sentences a segment may need to reach `min_words`; or an error."""
    ends = np.r_[0, np.cumsum(sentences.lengths)]
    stops, n = np.searchsorted(ends, ends[:-1] + min_words), len(sentences)
    n_fitting = stop = 0
    while stop < n and (stop := stops[stop]) <= n:
        n_fitting += 1
    if n_segments is not None and n_segments > max(n_fitting, 1):
        raise ValueError(
            f"{sentences.where} has room for {n_fitting} segment(s) of "
            f"{option('min_words')}={min_words}, too few for "
            f"{option('n_segments')}={n_segments}. Lower one of them."
        )
    # The last segment may have to take in a rest that is almost as long.
    longest = min(n, 2 * int(np.max(stops - np.arange(n))))
    if n * longest > MAX_CANDIDATES:
        raise ValueError(
            f"{sentences.where} has {n:,} sentences, too many for an exact search with "
            f"{option('min_words')}={min_words}. Lower it, or pass the document's "
            "parts separately."
        )
    return longest
