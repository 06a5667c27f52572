"""Add articles to the graph, and renew its statistics if they have moved."""

from copy import copy
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim._core.messages import unwarned, warn
from sknlpsim.news._articles import Articles
from sknlpsim.news.affinity._base import MAX_EXACT_DOCUMENTS
from sknlpsim.news.affinity._cross_lingual import CrossLingualAffinity
from sknlpsim.news.affinity._rows import COPY_SCALES
from sknlpsim.news.features._base import Window
from sknlpsim.news.features._sources import (
    Fitted,
    Settings,
    fit_source,
    misses_nothing,
    update_source,
    vector_columns,
)
from sknlpsim.news.stories._descriptions import names_in
from sknlpsim.news.stories._edges import Edges
from sknlpsim.news.stories._feed import Batch, find_batch, with_window
from sknlpsim.news.stories._graph import (
    EXPECTED_WARNINGS,
    Graph,
    Nodes,
    with_unseen_hashed,
)
from sknlpsim.news.stories._headlines import take_wording, wording_of
from sknlpsim.news.stories._link import LinkRule

# Enough edges to hold a large story together, and few enough for linear memory.
_N_NEIGHBORS = 40
_MAX_EXACT_DOCUMENTS = 5_000
# Renewing the statistics takes time in proportion to the window. So for every four
# articles beyond a quick window, a new one may wait for that. Those that wait are
# compared with each later one, which limits their number.
_QUICK_WINDOW, _WAITING_SHARE, _MAX_WAITING = 1_000, 0.25, 1_000


class Options(NamedTuple):
    """All that the graph depends on, beside the articles."""

    source: Any
    time_scale: float | None
    window: float | None
    settings: Settings


class Growth(NamedTuple):
    """A graph whose last nodes are the new originals of a batch."""

    graph: Graph
    batch: Batch
    names: list[list[str]]  # Of each original.
    edges: Edges | None  # If statistics were renewed. The nodes then are the originals.

    def weighed(self, rule: LinkRule, groups: IntArray) -> tuple[Nodes, Sparse, Array]:
        """Give the originals, their edges' weights, and whose edges these are.

        Unless the statistics were renewed, only those of the `groups` that the new
        originals reach are needed.
        """
        graph, batch, names, edges = self
        is_near = np.ones(len(groups), bool)
        if edges is None:
            nodes = np.flatnonzero(np.isin(graph.feed["nodes"], batch.rows))
            new = nodes[len(nodes) - len(batch.unread) :]
            reached = np.append(new, graph.affinity.neighbor_graph(rows=new).indices)
            is_near = np.isin(groups, groups[np.isin(nodes, reached)])
            edges = graph.edges_of(nodes[is_near])
        similarities = edges.similarities
        weights = rule.weigh(similarities, edges.feature)
        if weights.shape[0] > len(groups):
            similarities, weights = (
                m[nodes][:, nodes] for m in (similarities, weights)
            )
        known = batch.languages, names, batch.originals, batch.feed["languages"]
        return Nodes(batch.rows, similarities, *known), weights, is_near


def grow(
    graph: Graph, new: Articles, y: Any, options: Options, *, may_wait: bool = False
) -> Growth:
    """Link new articles with their nearest in the window.

    If there are few and it `may_wait`, the statistics are not renewed for them.
    """
    window = options.window or np.inf
    batch = find_batch(
        graph.feed,
        new,
        y,
        columns=vector_columns(options.source),
        max_gap=min(COPY_SCALES * (options.time_scale or np.inf), window),
        window=window,
        settings=options.settings,
    )
    if options.window and np.isnan(batch.feed["clock"]["now"]) and new:
        warn("No article has a date yet, so window closes no story.")
    analysis, nodes = graph.feed["analysis"], graph.feed["nodes"]
    if waits := may_wait and _hardly_moves(graph, batch, options):
        vectorizer = graph.vectorizer
        features = with_unseen_hashed(graph.features(batch.unread), vectorizer)
    else:
        with unwarned(*EXPECTED_WARNINGS):
            vectorizer, features = _vectorize(graph, batch, options)
    known, n_new = analysis["names"] if analysis else [], len(batch.unread)
    tagged = features.mentions
    tagged = None if tagged is None else tagged[len(tagged) - n_new :]
    names = names_in(batch.unread, tagged, known)
    # The memory of the scanned words then serves the search for neighbours.
    batch = batch._replace(new=batch.new.unscanned(), unread=batch.unread.unscanned())
    if waits:
        affinity = copy(graph.affinity).append(features, max_days=options.window)
        earlier, n_background = np.arange(len(nodes)), graph.feed["n_background"]
    else:
        earlier = graph.window_nodes if analysis else np.empty(0, int)
        affinity = _affinity_for(features, graph.affinity, options)
        affinity.extend(features, earlier=earlier, max_days=options.window)
        n_background = features.background["sizes"].max() if features.background else 0
    # Only likeness by spelling can rest on one word.
    texts = [text * bool(n_background) for text in batch.unread.texts]
    wording = wording_of(texts, batch.unread.languages(), names)
    feed = with_window(batch, known + names, window) | {
        "nodes": np.append(nodes[earlier], batch.rows[len(known) :]),
        "wording": take_wording(graph.feed["wording"], earlier, wording),
        "n_background": n_background,
    }
    graph = Graph(vectorizer, affinity, feed)
    if waits:
        return Growth(graph, batch, known + names, None)
    # Every rule asks for these, so a cached graph had better hold them.
    edges = graph.edges()
    edges.feature("one_word"), edges.feature("clashing_names")
    return Growth(graph, batch, known + names, edges)


def _hardly_moves(graph: Graph, batch: Batch, options: Options) -> bool:
    """Whether the statistics would be much the same with all that is new to them."""
    affinity, feed = graph.affinity, graph.feed
    if not (feed["analysis"] and batch.new and misses_nothing(graph.vectorizer)):
        return False
    room = min(_WAITING_SHARE * (len(feed["rows"]) - _QUICK_WINDOW), _MAX_WAITING)
    return (
        affinity.n_appended_ + len(batch.unread) <= room
        and affinity.time_scale == options.time_scale
        and {*batch.unread.languages()} <= {*affinity.languages_}
    )


def _affinity_for(
    features: Sparse, earlier: CrossLingualAffinity, options: Options
) -> CrossLingualAffinity:
    # An index of rare features finds nothing among dense vectors.
    is_dense = features.nnz > np.prod(features.shape) / 2
    limit = MAX_EXACT_DOCUMENTS if is_dense else _MAX_EXACT_DOCUMENTS
    return copy(earlier).set_params(
        n_neighbors=_N_NEIGHBORS,
        approximate=features.shape[0] > limit,
        time_scale=options.time_scale,
        **options.settings,
    )


def _vectorize(graph: Graph, batch: Batch, options: Options) -> Fitted:
    """Describe the originals; the vectorizer learns from those that it has not seen."""
    arguments = batch.y, options.settings
    if graph.feed["analysis"] is None:
        return fit_source(options.source, batch.unread, *arguments, as_documents=True)
    affinity, nodes = graph.affinity, graph.window_nodes
    seen = nodes[nodes < affinity.n_samples_fit_ - affinity.n_appended_]
    window = Window(
        sparse.csr_matrix(affinity.features_),
        seen,
        slice(None),
        batch.languages[: len(seen)],
        lambda: batch.originals(np.arange(len(seen))),
    )
    unseen = batch.originals(np.arange(len(seen), len(batch.rows)))
    vectorizer, features = update_source(
        options.source, graph.vectorizer, window, unseen, *arguments, as_documents=True
    )
    features.languages, features.dates = np.array(batch.languages), batch.dates
    return vectorizer, features
