"""The link rule: how close two groups of articles are, on a scale from 0 to 1."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, NamedTuple, TypedDict

import numpy as np
from scipy.special import logit

from sknlpsim._core.arrays import Array, IntArray, Sparse, membership, row_sums
from sknlpsim._core.checks import unexpected

# What each feature of an edge adds to the log-odds of its weight, until labels say
# otherwise. Each doubt is enough to part two headlines that are alike but for it.
DEFAULT_LINK: dict[str, float] = {
    "bias": 0,
    "similarity": 0,
    "cosine": 0,
    "days_apart": 0,
    "same_language": 0,
    "rank": 0,
    "shared_neighbors": 0,
    "crowding": 0,
    "fullness": 0,
    "best_in_language": 0,
    "one_word": -3.5,
    "clashing_names": -6,
}
# An article that is judged alone may lack its whole story, which no labelled one did.
# So what was learned may weaken its links, but add no more than this to their log-odds.
_MAX_GAIN_ALONE = 0.5
_MAX_NUMBER = 100  # Learned ones stay far below it.
_MAX_SHIFT = 50  # Its exponential fits in single precision.
_WEIGHTS_TOLD_APART = 1e-6, 1 - 1e-4

Feature = Callable[[str], Array]  # Gives a value for each edge, by name.


class Groups(TypedDict):
    """What the rule needs of each group; an edge counts in both directions."""

    size: Array
    inner: Array  # The weight of the edges between its articles.
    outer: Array  # The weight of the edges that leave it.


class LinkRule(NamedTuple):
    """The numbers that turn a graph's similarities into links between groups."""

    numbers: Mapping[str, float] = DEFAULT_LINK
    # An edge weighs its similarity to this power, so that many weak edges do not add up
    # to a strong one.
    sharpness: float = 4
    # The mean weight between two groups is divided by each one's cohesion to this
    # power. A half gives their geometric mean; more lets a loose story reach further.
    cohesion_power: float = 0.58
    # A group's cohesion is the mean weight inside it, with one imagined pair of this
    # weight. That gives a single article one too, and makes small groups hard to join.
    imagined_pair: float = 0.85
    # The share of a group's outer edges that lead to one other group would be 1 if it
    # had only one edge, however weak. So its size and inner weight add to the divisor.
    leak_per_article: float = 0.2
    leak_of_inner: float = 0.38
    # A batch is a sample of more news, so a story's size is judged among so many more.
    other_articles: float = 100
    # So many are added for each article of the features' background. Against that, what
    # the whole batch shares is a subject, and not just the language.
    others_per_background: float = 2.7
    # A share that rests on few pairs of articles is unreliable. It counts for half when
    # it rests on this many.
    prior_pairs: float = 5
    # The links that give broad subjects, stories and single events lie close together.
    # They are stretched from the first list to the second, the scale of `threshold`.
    links: tuple[float, ...] = (0, 0.2, 0.25, 0.37, 1)
    thresholds: tuple[float, ...] = (0, 0.2, 0.42, 0.6, 1)

    def among(self, n_background: float) -> "LinkRule":
        """Suit a graph whose features were weighed among so many further articles."""
        more = self.others_per_background * n_background
        return self._replace(other_articles=self.other_articles + more)

    def weigh(
        self, similarities: Sparse, feature: Feature, *, is_alone: bool = False
    ) -> Sparse:
        """Give each edge the weight with which it counts."""
        cells = similarities.indices, similarities.indptr  # Shared, to save memory.
        weights = Sparse(
            (similarities.data**self.sharpness, *cells), similarities.shape
        )
        shifts = self._shifts(self.numbers, similarities, feature)
        if is_alone:
            default = self._shifts(DEFAULT_LINK, similarities, feature)
            shifts = np.minimum(shifts, default + _MAX_GAIN_ALONE)
        if np.any(shifts):
            odds = weights.data * np.exp(np.clip(shifts, -_MAX_SHIFT, _MAX_SHIFT))
            weights.data = odds / (odds + (1 - weights.data))
        return weights

    def values(self, name: str, similarities: Sparse, feature: Feature) -> Array:
        """Give what one of the `numbers` multiplies, for each edge."""
        if name == "bias":
            return np.ones(similarities.nnz)
        if name == "similarity":
            weights = similarities.data**self.sharpness
            return logit(np.clip(weights, *_WEIGHTS_TOLD_APART))
        return feature(name)

    def link(self, cross: Array, left: Groups, right: Groups, n_articles: int) -> Array:
        """Judge the weight between groups in two ways, either of which can suffice.

        The likeness compares `cross` with the weight inside the groups, and finds
        single events. The share is the part of one group's outer edges that lead to the
        other group, and keeps broad stories whole.
        """
        likeness = np.minimum(cross / (self._cohesion(left) * self._cohesion(right)), 1)
        share = np.maximum(
            self._share_above_chance(cross, left, right, n_articles),
            self._share_above_chance(cross, right, left, n_articles),
        )
        n_pairs = left["size"] * right["size"]
        share *= n_pairs / (n_pairs + self.prior_pairs)
        return np.interp(1 - (1 - likeness) * (1 - share), self.links, self.thresholds)

    def closeness(self, weights: Sparse, labels: IntArray, stories: Groups) -> Sparse:
        """Link each new article, as a group of one, with each story."""
        cross = weights @ membership(labels)
        outer = row_sums(cross).repeat(np.diff(cross.indptr))
        story = take(stories, cross.indices)
        # Not in place: NumPy's sums over a graph without edges are integers.
        story["outer"] = story["outer"] + cross.data
        cross.data = self.link(cross.data, _alone(outer), story, len(labels) + 1)
        return cross

    def strengths(self, weights: Sparse, labels: IntArray, stories: Groups) -> Array:
        """Link each article with the rest of its story; 0 if there is no rest."""
        cross, outer = sums_of_rows(weights, labels)
        outer += cross
        story = take(stories, labels)
        rest = Groups(
            size=np.maximum(story["size"] - 1, 1),
            inner=np.maximum(story["inner"] - 2 * cross, 0),
            outer=story["outer"] - outer + 2 * cross,
        )
        return self.link(cross, _alone(outer), rest, len(labels))

    def _shifts(self, numbers: Mapping[str, float], *edges: Any) -> Any:
        return sum(n * self.values(name, *edges) for name, n in numbers.items() if n)

    def _cohesion(self, groups: Groups) -> Array:
        size = groups["size"]
        mean = (groups["inner"] + self.imagined_pair) / (size * (size - 1) + 1)
        return size * mean**self.cohesion_power

    def _share_above_chance(
        self, cross: Array, source: Groups, target: Groups, n_articles: int
    ) -> Array:
        """Find the share of the source's edges that lead to the target, less chance.

        Without the discount for chance, the largest story would attract all others.
        """
        leak = self.leak_per_article * source["size"]
        leak += self.leak_of_inner * source["inner"]
        chance = target["size"] / (n_articles + self.other_articles)
        return np.maximum(cross / (source["outer"] + leak) - chance, 0)


def read_link(link: Any, encoder: str | None) -> dict[str, float]:
    """Check a `link` parameter against the encoder in use, and give its numbers."""
    if link is None:
        return DEFAULT_LINK
    if not isinstance(link, Mapping):
        raise unexpected("link", link, "a StoryClusterer's link_, which is a dict")
    names = [*DEFAULT_LINK, "encoder"]
    faults = [f"lacks {name!r}" for name in names if name not in link]
    faults += [f"has the unknown key {name!r}" for name in link if name not in names]
    if faults:
        raise ValueError(f"link {faults[0]}, so it is no StoryClusterer's link_.")
    for name in DEFAULT_LINK:
        is_number = isinstance(link[name], Real) and not isinstance(link[name], bool)
        if not (is_number and abs(link[name]) <= _MAX_NUMBER):
            expected = f"a number from -{_MAX_NUMBER} to {_MAX_NUMBER}"
            raise unexpected(f"link[{name!r}]", link[name], expected)
    if link["encoder"] != encoder:
        raise ValueError(
            f"link was learned with {link['encoder'] or 'no encoder'}, and does not "
            f"suit {encoder or 'a clusterer without one'}. Learn it again from labels."
        )
    return {name: float(link[name]) for name in DEFAULT_LINK}


def average_link(cross: Array, left: Groups, right: Groups) -> Array:
    """Average over all pairs, where no edge counts as 0."""
    return cross / (left["size"] * right["size"])


def sums_of_rows(weights: Sparse, labels: IntArray) -> tuple[Array, Array]:
    """Sum each row's edges that stay in its group, and those that leave it."""
    labels = labels.astype(np.int32)
    stays = labels.repeat(np.diff(weights.indptr)) == labels[weights.indices]
    return row_sums(weights, stays), row_sums(weights, ~stays)


def measure_groups(weights: Sparse, labels: IntArray) -> Groups:
    """Sum the edges inside and out of each group."""
    inner, outer = (np.bincount(labels, sums) for sums in sums_of_rows(weights, labels))
    return Groups(size=np.bincount(labels).astype(float), inner=inner, outer=outer)


def take(groups: Groups, index: IntArray) -> Groups:
    """Select some groups, or repeat them."""
    return Groups(
        size=groups["size"][index],
        inner=groups["inner"][index],
        outer=groups["outer"][index],
    )


def _alone(outer: Array) -> Groups:
    return Groups(size=np.ones_like(outer), inner=np.zeros_like(outer), outer=outer)
