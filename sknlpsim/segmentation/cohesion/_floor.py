"""Keep every segment above a number of words, and a chapter above some seconds."""

import numpy as np

from sknlpsim._core.messages import option
from sknlpsim.segmentation._search import MAX_CANDIDATES
from sknlpsim.segmentation._sentences import Sentences
from sknlpsim.segmentation.chapters._chapter import SHORTEST_CHAPTER
from sknlpsim.segmentation.cohesion._costs import add_shortfall_costs
from sknlpsim.segmentation.cohesion._priors import Costs

# The cost of a segment that is too short outweighs any evidence. It is finite, so that
# a document that is itself too short still makes one segment.
_UNDER_FLOOR = 1e9
# The seconds give way to `n_segments` and `min_words`, and then the evidence counts.
_TOO_BRIEF = 1e4


def with_floors(costs: Costs, sentences: Sentences, min_words: int | None) -> Costs:
    """Rule out, in place, the segments that are too short or hold only a loop."""
    segments, boundary = costs
    if min_words is not None:
        add_shortfall_costs(
            segments, sentences.lengths, min_words, lambda _: _UNDER_FLOOR
        )
    if sentences.document.times is None:
        return costs
    starts, ends = np.array(sentences.document.times).T
    # In a list the first chapter starts at 0:00, and each lasts until the next.
    edges = np.maximum.accumulate(np.r_[0, starts[1:], ends.max()])
    add_shortfall_costs(
        segments, np.diff(edges), SHORTEST_CHAPTER, lambda _: _TOO_BRIEF
    )
    is_said = np.array([*map(bool, sentences.said)])
    may_open = is_said[1:] & np.logical_or.accumulate(is_said[:-1])
    return Costs(segments, boundary + _TOO_BRIEF * ~may_open)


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
