"""Learn the link rule's numbers from the edges between labelled articles.

It is a logistic regression for "same story" that starts from the given rule, and is
held to it unless the labels bear a change out.
"""

from functools import partial
from typing import Any, TypedDict

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim.news.stories._edges import Edges
from sknlpsim.news.stories._graph import Graph
from sknlpsim.news.stories._link import DEFAULT_LINK, LinkRule

# The usual spread of each feature, which puts one prior on all their numbers.
_SPREADS = {
    "bias": 1,
    "similarity": 4,
    "cosine": 0.15,
    "days_apart": 1,
    "same_language": 0.5,
    "rank": 1,
    "shared_neighbors": 0.25,
    "crowding": 0.5,
    "fullness": 0.25,
    "best_in_language": 0.25,
    "one_word": 0.5,
    "clashing_names": 0.5,
}
_PENALTY = 0.1
_BIAS, _SIMILARITY, _RANK = map([*DEFAULT_LINK].index, ["bias", "similarity", "rank"])
# Two articles join at a weight of about 0.15, so a weight's log-odds plus this are
# those of "same story".
_EVEN_ODDS = 2
# The given rule counts as so many labelled edges, spread over the graph. Only edges
# between stories show where one ends, so it counts double until there are the second
# number of those, and without any it stands.
_RULE_EDGES, _EDGES_BETWEEN = 300, 200
# The edges of one article err together, and its label may be wrong. So together they
# may surprise the rule no more than this many edges can.
_EDGES_PER_ARTICLE = 4
# A loose story falls apart if no two of its articles are close enough to begin it. So
# weakening such best matches has a price of its own, of so many edges.
_SEED_EDGES, _SEED_RANK = 12, 2
_MAX_EDGES = 20_000  # More edges teach no more.
# In a feed's first days, and in `predict`, most of an article's story is missing, and
# its best match may be on another. So the rule also learns from the graph cut at random
# into so many parts.
_PARTS = 3, 10
_DIGITS = 4


class Lessons(TypedDict):
    """Edges to learn from, which outlive their articles' time in the window."""

    pairs: IntArray  # The two articles of each edge whose ends are both labelled,
    features: Array  # and what each of the rule's numbers multiplies.
    rarity: Array  # How many edges between stories one of them stands for.
    typical: Array  # The features of a sample of all edges.


def no_lessons() -> Lessons:
    """What there is to learn from before the first label."""
    none = np.empty((0, len(DEFAULT_LINK)), np.float32)
    pairs = np.empty((0, 2), int)
    return Lessons(pairs=pairs, features=none, rarity=np.empty(0), typical=none)


def with_graph(
    lessons: Lessons, graph: Graph, edges: Edges, stories: IntArray
) -> Lessons:
    """Add a graph's `edges`; its nodes are in `stories`, or have -1 for no label."""
    nodes = graph.feed["nodes"]
    views = [edges, *map(graph.edges, _PARTS)]
    found: list[Any] = [_lessons_of(view, nodes, stories) for view in views]
    is_kept = ~np.isin(lessons["pairs"], nodes).all(axis=1)
    earlier: Any = lessons
    joined: Any = {
        name: _thinned(
            np.concatenate([earlier[name][is_kept], *(f[name] for f in found)])
        )
        for name in ("pairs", "features", "rarity")
    }
    # The earlier sample only makes up for a small graph.
    typical = _thinned(np.vstack([part["typical"] for part in found]))
    return joined | {"typical": np.vstack([typical, lessons["typical"]])[:_MAX_EDGES]}


def _lessons_of(edges: Edges, articles: IntArray, stories: IntArray) -> Lessons:
    once = np.flatnonzero(edges.rows < edges.columns)
    ends = np.array([edges.rows[once], edges.columns[once]])
    chosen = _thinned(once[(stories[ends] >= 0).all(axis=0)])
    sample, rule = np.append(chosen, _thinned(once)), LinkRule()
    values = partial(
        rule.values, similarities=edges.similarities, feature=edges.feature
    )
    features = np.array([values(name)[sample] for name in DEFAULT_LINK], np.float32).T
    weights = edges.similarities.data[once] ** rule.sharpness
    return Lessons(
        pairs=articles[np.column_stack([edges.rows[chosen], edges.columns[chosen]])],
        features=features[: len(chosen)],
        rarity=np.full(len(chosen), _rarity(stories, ends, weights)),
        typical=features[len(chosen) :],
    )


def learned(start: dict[str, float], lessons: Lessons, stories: IntArray) -> dict:
    """Move a rule's numbers as far as the lessons ask; `stories` is by article."""
    is_same = np.equal(*stories[lessons["pairs"].T])
    if is_same.all():
        return start
    numbers, spreads = np.array([*start.values()]), np.array([*_SPREADS.values()])
    features = np.vstack([lessons["features"], lessons["typical"]]).astype(float)
    odds = features @ numbers + features[:, _SIMILARITY] + _EVEN_ODDS
    believed, typical = np.split(expit(odds), [len(is_same)])
    # Around the edges in doubt, a change of one number moves no boundary by itself.
    doubt = typical * (1 - typical)
    centre = np.average(lessons["typical"], axis=0, weights=doubt + 1e-12)
    centre[_BIAS] = 0
    X = (features - centre) / spreads
    pull = _RULE_EDGES * (1 + _EDGES_BETWEEN / np.sum(~is_same)) / len(typical)
    weights = np.append(
        _edge_weights(lessons, is_same, believed), np.full(len(typical), pull)
    )
    is_seed = (typical > 0.5) & (
        lessons["typical"][:, _RANK] < np.log(_SEED_RANK + 0.5)
    )
    arguments = (
        X,
        odds,
        np.append(is_same, typical),
        weights,
        X[len(is_same) :][is_seed],
    )
    changes = minimize(_loss, 0 * numbers, arguments, "L-BFGS-B", jac=True).x / spreads
    changes[_BIAS] -= centre @ changes
    return dict(zip(start, (numbers + changes).round(_DIGITS).tolist(), strict=True))


def _loss(
    changes: Array, X: Array, odds: Array, targets: Array, weights: Array, seeds: Array
) -> tuple[float, Array]:
    odds = odds + X @ changes
    loss = weights @ (np.logaddexp(0, odds) - targets * odds)
    gradient = X.T @ (weights * (expit(odds) - targets))
    # A hinge, with its corner rounded.
    weakened = np.minimum(seeds @ changes, 0)
    hinge, price = np.hypot(weakened, 0.1), _SEED_EDGES / max(len(seeds), 1)
    loss += price * hinge.sum() + _PENALTY * changes @ changes / 2
    return loss, gradient + price * seeds.T @ (weakened / hinge) + _PENALTY * changes


def _edge_weights(lessons: Lessons, is_same: Array, believed: Array) -> Array:
    weights = np.where(is_same, 1, lessons["rarity"])
    ends = np.unique(2 * lessons["pairs"].T + is_same, return_inverse=True)[1]
    ends, surprises = ends.reshape(2, -1), weights * np.abs(is_same - believed)
    by_article = np.bincount(ends.ravel(), np.tile(surprises, 2))
    return weights / np.maximum(by_article[ends].max(axis=0) / _EDGES_PER_ARTICLE, 1)


def _rarity(stories: IntArray, ends: IntArray, weights: Array) -> float:
    """Estimate how much less often an edge between stories is seen than one inside.

    Whoever labels a few whole stories shows all their inner edges, and few others.
    """
    share, (ours, theirs) = np.mean(stories >= 0), stories[ends]
    n_labelled = 1 * (ours >= 0) + (theirs >= 0)
    # The strongest edges lie inside stories, and so tell how whole the labelled are.
    strong, is_seen = weights**2, n_labelled == 2
    inside = (2 * strong[is_seen].sum() + share) / (strong @ n_labelled + 1)
    n_between = 2 * np.sum(is_seen & (ours != theirs))
    n_inside = 2 * np.sum(is_seen & (ours == theirs)) / max(inside, share, 1e-9)
    between = n_between / max(n_labelled.sum() - n_inside, n_between, 1)
    return max(inside / max(between, share, 1e-9), 1)


def _thinned(rows: Array) -> Array:
    return rows[np.linspace(0, len(rows), min(len(rows), _MAX_EDGES), False, dtype=int)]
