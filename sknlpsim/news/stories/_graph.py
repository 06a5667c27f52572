"""From articles to their neighbour graph, which depends on no threshold."""

from copy import copy
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import IntArray, Sparse
from sknlpsim._core.messages import unwarned
from sknlpsim.exceptions import LongTextWarning, NoNamesWarning
from sknlpsim.news._articles import Articles, read_articles
from sknlpsim.news._matrix import EntityMatrix, days_of
from sknlpsim.news.affinity._base import MAX_EXACT_DOCUMENTS
from sknlpsim.news.affinity._cross_lingual import CrossLingualAffinity
from sknlpsim.news.affinity._rows import COPY_SCALES
from sknlpsim.news.features._base import Window
from sknlpsim.news.features._sources import (
    Fitted,
    Settings,
    apply_source,
    fit_source,
    update_source,
    vector_columns,
)
from sknlpsim.news.stories._descriptions import names_in
from sknlpsim.news.stories._feed import Batch, Feed, cleaned, find_batch, with_window

# Enough edges to hold a large story together, and few enough for linear memory.
_N_NEIGHBORS = 40
_MAX_EXACT_DOCUMENTS = 5_000
_KEPT_SHARE = 2 / 3  # With more left than this, a copy costs more than it frees.
# The other sources carry a corpus without names, and news opens with its subject.
_EXPECTED_WARNINGS = NoNamesWarning, LongTextWarning


class Options(NamedTuple):
    """All that the graph depends on, beside the articles."""

    source: Any
    time_scale: float | None
    window: float | None
    settings: Settings


class Graph(NamedTuple):
    """The fitted steps and the feed. Each of the affinity's rows is a node."""

    vectorizer: Any
    affinity: CrossLingualAffinity
    feed: Feed

    @property
    def window_nodes(self) -> IntArray:
        """The nodes that new articles are compared with."""
        return np.flatnonzero(np.isin(self.feed["nodes"], self.feed["rows"]))

    def features(self, X: Any) -> EntityMatrix:
        """Describe other articles as the nodes are described."""
        columns = vector_columns(self.vectorizer)
        articles = read_articles(X, columns, self.feed["day_first"])
        if not articles:  # Not every transformer takes an empty list.
            return EntityMatrix((0, self.affinity.n_features_in_), languages=[])
        articles = cleaned(articles, self.feed["boilerplate"])
        with unwarned(*_EXPECTED_WARNINGS):
            return apply_source(self.vectorizer, articles, as_documents=True)

    def edges_from(self, X: Any, window: float | None) -> Sparse:
        """Compare other articles with the nodes that are within `window` days."""
        edges: Sparse = self.affinity.transform(features := self.features(X))
        if window is not None:
            ours = np.nan_to_num(days_of(features), nan=self.feed["clock"]["now"])
            theirs = days_of(self.affinity.features_)[edges.indices]
            edges.data[np.abs(ours.repeat(np.diff(edges.indptr)) - theirs) > window] = 0
            edges.eliminate_zeros()
        return edges

    def open_articles(self, window: float | None) -> IntArray:
        """Index the originals that are at most `window` days behind the feed."""
        ages = self.feed["clock"]["now"] - self.feed["days"]
        return self.feed["rows"][~(ages > (window or np.inf))]


class Growth(NamedTuple):
    """A graph whose nodes are the originals of a batch."""

    graph: Graph
    batch: Batch
    edges: Sparse  # Similarities, in both directions.
    names: list[list[str]]  # That each node mentions.


def grow(graph: Graph, new: Articles, y: Any, options: Options) -> Growth:
    """Link new articles with their nearest in the window, and judge all links anew."""
    window = options.window or np.inf
    batch = find_batch(
        graph.feed,
        new,
        y,
        columns=vector_columns(options.source),
        max_gap=min(COPY_SCALES * (options.time_scale or np.inf), window),
        settings=options.settings,
    )
    with unwarned(*_EXPECTED_WARNINGS):
        vectorizer, features = _vectorize(graph, batch, options)
    analysis = graph.feed["analysis"]
    known = analysis["names"] if analysis else []
    tagged = None if features.mentions is None else features.mentions[len(known) :]
    names = known + names_in(batch.unread, tagged, known)
    # An index of rare features finds nothing among dense vectors.
    is_dense = features.nnz > np.prod(features.shape) / 2
    limit = MAX_EXACT_DOCUMENTS if is_dense else _MAX_EXACT_DOCUMENTS
    affinity = copy(graph.affinity).set_params(
        n_neighbors=_N_NEIGHBORS,
        approximate=features.shape[0] > limit,
        time_scale=options.time_scale,
        **options.settings,
    )
    earlier = graph.window_nodes if analysis else ()
    affinity.extend(features, earlier=earlier, max_days=options.window)
    feed = with_window(batch, names, window)
    feed["n_background"] = (
        features.background["sizes"].max() if features.background else 0
    )
    return Growth(
        Graph(vectorizer, affinity, feed), batch, affinity.neighbor_graph(), names
    )


def trimmed(graph: Graph, n_earlier: int) -> Graph:
    """Free the nodes of the first articles, if many of them have left the window."""
    nodes = graph.feed["nodes"]
    is_kept = nodes >= n_earlier
    is_kept[graph.window_nodes] = True
    if is_kept.mean() >= _KEPT_SHARE:
        return graph
    affinity = copy(graph.affinity).forget(np.flatnonzero(~is_kept))
    return Graph(graph.vectorizer, affinity, graph.feed | {"nodes": nodes[is_kept]})


def _vectorize(graph: Graph, batch: Batch, options: Options) -> Fitted:
    """Describe the originals; the vectorizer learns from those that are new."""
    arguments = batch.unread, batch.y, options.settings
    if graph.feed["analysis"] is None:
        return fit_source(options.source, *arguments, as_documents=True)
    n_read = len(graph.feed["rows"])
    window = Window(
        sparse.csr_matrix(graph.affinity.features_),
        graph.window_nodes,
        slice(None),
        batch.languages[:n_read],
        lambda: batch.originals(np.arange(n_read)),
    )
    vectorizer, features = update_source(
        options.source, graph.vectorizer, window, *arguments, as_documents=True
    )
    features.languages, features.dates = np.array(batch.languages), batch.dates
    return vectorizer, features
