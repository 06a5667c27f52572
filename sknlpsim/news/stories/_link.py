"""How close two groups of articles are, on a scale from 0 to 1."""

from typing import TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Sparse, membership, row_sums
from sknlpsim.news._matrix import Background

# An edge weighs its similarity to this power, so that many weak edges do not add up to
# a strong one.
_SHARPNESS = 4
# The mean weight between two groups is divided by each one's cohesion to this power. A
# half would give their geometric mean. A little more lets a loose story reach further.
_COHESION_POWER = 0.58
# A group's cohesion is the mean weight inside it, with one imagined pair of this
# weight. That gives a single article a cohesion, and makes small groups hard to join.
_IMAGINED_PAIR = 0.85
# The share of a group's outer edges that lead to one other group would be 1 if it had
# only one edge, however weak. So its size and its inner weight add to the divisor.
_LEAK_PER_ARTICLE, _LEAK_OF_INNER = 0.2, 0.38
# A batch is a sample of more news, so a story's size is judged among this many further
# articles. The larger number is for features that know ordinary text: with those, what
# the whole batch shares is a subject and not just the language.
_OTHER_ARTICLES, _OTHER_ARTICLES_IF_KNOWN = 100, 2_000
# A share that rests on few pairs of articles is unreliable. It counts for half when it
# rests on this many.
_PRIOR_PAIRS = 5
# The links that give broad subjects, stories and single events lie close together. They
# are stretched from the first list to the second, which is the scale of `threshold`.
_SCALE = [0, 0.2, 0.25, 0.37, 1], [0, 0.2, 0.42, 0.6, 1]


class Groups(TypedDict):
    """What the linkage needs of each group; an edge counts in both directions."""

    size: Array
    inner: Array  # The weight of the edges between its articles.
    outer: Array  # The weight of the edges that leave it.


def count_others(background: Background | None) -> int:
    """Count the imagined articles among which a group's size is judged."""
    is_known = background is not None and background["ordinary"].nnz
    return _OTHER_ARTICLES_IF_KNOWN if is_known else _OTHER_ARTICLES


def edge_weights(similarities: Sparse) -> Sparse:
    """Weigh the edges of a graph for the story linkage."""
    return similarities.power(_SHARPNESS)


def story_link(cross: Array, left: Groups, right: Groups, n_articles: int) -> Array:
    """Judge the weight between groups in two ways, either of which can suffice.

    The likeness compares `cross` with the weight inside the groups, and finds single
    events. The share is the part of one group's outer edges that lead to the other
    group, and keeps broad stories whole.
    """
    likeness = np.minimum(cross / (_cohesion(left) * _cohesion(right)), 1)
    share = np.maximum(
        _share_above_chance(cross, left, right, n_articles),
        _share_above_chance(cross, right, left, n_articles),
    )
    n_pairs = left["size"] * right["size"]
    share *= n_pairs / (n_pairs + _PRIOR_PAIRS)
    return np.interp(1 - (1 - likeness) * (1 - share), *_SCALE)


def average_link(cross: Array, left: Groups, right: Groups) -> Array:
    """Average over all pairs, where no edge counts as 0."""
    return cross / (left["size"] * right["size"])


def measure_groups(weights: Sparse, labels: IntArray) -> Groups:
    """Sum the edges inside and out of each group, less those of a row to itself."""
    edges = weights.tocoo()
    group, n_groups = labels[edges.row], labels.max() + 1
    leaves = group != labels[edges.col]
    stays = ~leaves & (edges.row != edges.col)
    return Groups(
        size=np.bincount(labels).astype(float),
        inner=np.bincount(group, edges.data * stays, n_groups),
        outer=np.bincount(group, edges.data * leaves, n_groups),
    )


def take(groups: Groups, index: IntArray) -> Groups:
    """Select some groups, or repeat them."""
    return Groups(
        size=groups["size"][index],
        inner=groups["inner"][index],
        outer=groups["outer"][index],
    )


def closeness_to_stories(
    similarities: Sparse, labels: IntArray, stories: Groups, n_others: int
) -> Sparse:
    """Link each new article, as a group of one, with each story."""
    cross = edge_weights(similarities) @ membership(labels)
    outer = row_sums(cross).repeat(np.diff(cross.indptr))
    story = take(stories, cross.indices)
    # Not in place: NumPy's sums over a graph without edges are integers.
    story["outer"] = story["outer"] + cross.data
    cross.data = story_link(
        cross.data, _alone(outer), story, len(labels) + 1 + n_others
    )
    return cross


def member_strengths(
    weights: Sparse, labels: IntArray, stories: Groups, n_others: int
) -> Array:
    """Link each article with the rest of its story; 0 if there is no rest."""
    edges = weights.tocoo()
    others = edges.data * (edges.row != edges.col)
    stays = labels[edges.row] == labels[edges.col]
    cross = np.bincount(edges.row, others * stays, len(labels))
    outer = np.bincount(edges.row, others, len(labels))
    story = take(stories, labels)
    rest = Groups(
        size=np.maximum(story["size"] - 1, 1),
        inner=np.maximum(story["inner"] - 2 * cross, 0),
        outer=story["outer"] - outer + 2 * cross,
    )
    return story_link(cross, _alone(outer), rest, len(labels) + n_others)


def _alone(outer: Array) -> Groups:
    return Groups(size=np.ones_like(outer), inner=np.zeros_like(outer), outer=outer)


def _cohesion(groups: Groups) -> Array:
    size = groups["size"]
    mean = (groups["inner"] + _IMAGINED_PAIR) / (size * (size - 1) + 1)
    return size * mean**_COHESION_POWER


def _share_above_chance(
    cross: Array, source: Groups, target: Groups, n_articles: int
) -> Array:
    """Find the share of the source's edges that lead to the target, less chance.

    Without the discount for chance, the largest story would attract all others.
    """
    leak = _LEAK_PER_ARTICLE * source["size"] + _LEAK_OF_INNER * source["inner"]
    chance = target["size"] / n_articles
    return np.maximum(cross / (source["outer"] + leak) - chance, 0)
