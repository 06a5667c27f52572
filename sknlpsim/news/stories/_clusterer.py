"""StoryClusterer."""

from collections.abc import Sized
from copy import copy
from itertools import islice
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClusterMixin, clone
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim._core.checks import (
    check_count,
    check_not_empty,
    check_number,
    is_collection,
)
from sknlpsim._core.estimator import atomic
from sknlpsim._core.messages import warn
from sknlpsim._core.nesting import check_transformer
from sknlpsim._stored import VersionedEstimator
from sknlpsim.news._articles import Articles, read_articles
from sknlpsim.news.affinity._cross_lingual import CrossLingualAffinity
from sknlpsim.news.affinity._rows import TIME_SCALE, check_days
from sknlpsim.news.features._sources import vector_columns
from sknlpsim.news.features._union import with_encoder
from sknlpsim.news.stories._descriptions import headline_of
from sknlpsim.news.stories._feed import empty_feed
from sknlpsim.news.stories._graph import Graph, Options, grow, trimmed
from sknlpsim.news.stories._link import LinkRule
from sknlpsim.news.stories._merging import agglomerate
from sknlpsim.news.stories._table import (
    StoryTable,
    empty_table,
    entered,
    measured,
    stories_of,
    story_info,
    with_rows,
)
from sknlpsim.text._encoder import encoder_name
from sknlpsim.text._reading import TextInputMixin

MAX_ARTICLES = 2_500_000  # Their graph has 100 million edges.
NEW_STORY = -1


class StoryClusterer(TextInputMixin, ClusterMixin, VersionedEstimator):
    """Group news articles in any mix of languages into stories.

    It sets aside reprints and boilerplate, describes the articles with `vectorizer`,
    links each to its 40 nearest by :class:`CrossLingualAffinity`, and merges the
    closest groups. An article that matches no other is a story of one. Past 5,000
    articles the neighbours are approximate, and time and memory grow linearly.

    Parameters
    ----------
    n_clusters : int, default=None
        The number of stories, if it is known. For `partial_fit` it is an upper bound,
        and stories do not merge.
    threshold : float in (0, 1], default=0.42
        A closeness of two groups of articles: they need this much to merge. 0.2
        gives broad subjects and 0.6 single events. `fit` ignores it if `n_clusters`
        is given.
    time_scale : float or None, default=7.0
        The days between two articles at which their likeness counts for a quarter.
        None ignores dates.
    window : float, default=None
        A story with nothing new for this many days is closed. `partial_fit` forgets
        older articles, so its cost stays level. None keeps every story open.
    vectorizer : transformer or str, default=None
        Any transformer of texts, a Pipeline or a frozen one too, or the name of a
        column of vectors. None is ``SourceUnion()``: names, n-grams and numbers.
        `partial_fit` continues with the vectorizer of the first call.
    encoder : SentenceEncoder, transformer or str, default=None
        Adds the meaning of each article's title and opening to what `vectorizer`
        finds. It helps most on headlines. A string is a model's name or folder. A feed
        keeps the encoder with which it began.
    n_jobs : int, default=None
        Processes that read and compare articles. None is 1 and -1 is all cores.
    verbose : int, default=0
        Whether to show progress bars.

    Attributes
    ----------
    labels_ : ndarray of shape (n_documents,)
        The story that each article joined when it came, over all calls of
        `partial_fit`. Stories are numbered from 0 in order of appearance.
    merged_into_ : ndarray of shape (n_stories,)
        For each story, the older one that it is now part of, or itself. So
        ``merged_into_[labels_]`` are today's stories.
    n_clusters_ : int
        The number of stories, with those that have merged into others.
    duplicate_of_ : ndarray of shape (n_documents,)
        The first article of which each is a copy or near copy, or -1. A copy shares
        that article's story, and counts in no statistic.
    strengths_ : ndarray of shape (n_documents,)
        How close each article is to the rest of its story, from 0 to 1 on the scale of
        `threshold`. It is 0 in a story of one article and its copies.
    story_names_ : list of list of str
        Up to five names for each story, the best first, as its articles write them.
    central_documents_ : ndarray of shape (n_stories,)
        For each story, the index of the article that is closest to its others, among
        those in the feed's commonest language that the story has.
    vectorizer_ : transformer
        The fitted vectorizer.
    affinity_ : CrossLingualAffinity
        The fitted affinity.

    Examples
    --------
    >>> from sknlpsim import StoryClusterer
    >>> from sknlpsim.datasets import load_news
    >>> stories = StoryClusterer().fit(load_news().data)
    >>> stories.story_names_[0][:2]
    ['Marlena', 'Tarvik']
    >>> stories.predict(["The ferry Marlena is back in Tarvik, Solheim said."])
    array([0])
    """

    def __init__(
        self,
        *,
        n_clusters: int | None = None,
        threshold: float = 0.42,
        time_scale: float | None = TIME_SCALE,
        window: float | None = None,
        vectorizer: Any = None,
        encoder: Any = None,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.threshold = threshold
        self.time_scale = time_scale
        self.window = window
        self.vectorizer = vectorizer
        self.encoder = encoder
        self.n_jobs = n_jobs
        self.verbose = verbose

    @atomic
    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the stories of a corpus.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            Anything that :func:`sknlpsim.text.as_documents` reads, with a ``title``
            and a ``date`` where they are known. At most 2.5 million.
        y : array-like of shape (n_documents,), default=None
            Passed to the vectorizer.

        Returns
        -------
        self : StoryClusterer
            The fitted clusterer.
        """
        self._start()
        articles = self._read_new(X)
        check_not_empty(articles)
        if self.n_clusters is None:
            return self._add(articles, y, self.threshold)
        if self.n_clusters > len(articles):
            raise ValueError(
                f"n_clusters={self.n_clusters} is more than the {len(articles)} "
                "documents in X."
            )
        if self._add(articles, y, None).n_clusters_ < self.n_clusters:
            warn(
                f"n_clusters={self.n_clusters}, but X holds only {self.n_clusters_} "
                "articles that are no copies."
            )
        return self

    @atomic
    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Add articles to the stories so far, or start new ones with them.

        An earlier article never changes its label; when two stories turn out to be
        one, `merged_into_` says so. Only the new articles are analysed, and compared
        with those within `window`. An article that comes after its story has closed
        starts a new one.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            The new articles; they become the last entries of `labels_`.
        y : array-like of shape (n_documents,), default=None
            Passed to the vectorizer, where a batch without labels counts as -1.

        Returns
        -------
        self : StoryClusterer
            The updated clusterer.
        """
        if not hasattr(self, "labels_"):
            self._start()
        articles = self._read_new(X)
        if not len(self.labels_):
            check_not_empty(articles)
        if articles:
            return self._add(articles, y, self.threshold)
        self._keep(self._graph, with_rows(self._table, self.n_clusters_))
        return self

    def fit_predict(self, X: Any, y: Any = None) -> IntArray:
        """Find the stories of a corpus, and return `labels_`.

        Parameters
        ----------
        X, y : iterable of shape (n_documents,)
            As for :meth:`fit`.

        Returns
        -------
        labels : ndarray of shape (n_documents,)
            The story of each article.
        """
        return self.fit(X, y).labels_

    def predict(self, X: Any) -> IntArray:
        """Assign articles to the fitted stories.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            Anything that :func:`sknlpsim.text.as_documents` reads.

        Returns
        -------
        labels : ndarray of shape (n_documents,)
            The closest open story, or -1 if none reaches `threshold`. A copy of a
            fitted article gets that article's story.
        """
        check_is_fitted(self)
        edges = self._graph.edges_from(X, self.window)
        stories = stories_of(self._table, self._feed["nodes"])
        rule, groups = self._rule(self._graph), self._table["groups"]
        story, closeness = _row_maxima(
            rule.closeness(rule.weigh(edges), stories, groups)
        )
        nearest, similarity = _row_maxima(edges)
        story = np.where(closeness >= self.threshold, story, NEW_STORY)
        return np.where(similarity == 1, stories[nearest], story)

    def get_story_info(self) -> dict[str, Any]:
        """Describe every story, open or closed, in columns for a DataFrame.

        Returns
        -------
        info : dict of str to array-like of shape (n_stories,)
            ``story``, its label; ``size``, with copies and the stories that it has
            absorbed; ``names``; ``headline``, that of its central article;
            ``languages``; ``first_date`` and ``last_date``, in UTC, or NaT without
            dates; ``merged_into``; ``added``, its articles from the latest call; and
            ``status``, which is "new", "growing" or "quiet" by that call, or "closed".
            A story that is now part of another is closed, and has size 0.

        Examples
        --------
        >>> from sknlpsim import StoryClusterer
        >>> from sknlpsim.datasets import load_news
        >>> info = StoryClusterer().fit(load_news().data).get_story_info()
        >>> int(info["size"][0]), info["languages"][0]
        (6, ['de', 'en', 'es', 'fr', 'ru'])
        """
        check_is_fitted(self)
        return story_info(self._table, self._graph.open_articles(self.window))

    def pairwise_distances(self, X: Any) -> Array:
        """Compare articles with each other by the fitted features, for a silhouette.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            At most 30,000 articles.

        Returns
        -------
        distances : ndarray of shape (n_documents, n_documents)
            As from :class:`CrossLingualAffinity`.
        """
        check_is_fitted(self)
        affinity = clone(self.affinity_).set_output(transform="default")
        affinity.set_params(output="distance", n_neighbors=None, approximate=False)
        return affinity.fit_transform(self._graph.features(X))

    @property
    def _graph(self) -> Graph:
        return Graph(self.vectorizer_, self.affinity_, self._feed)

    def _rule(self, graph: Graph) -> LinkRule:
        return LinkRule().among(graph.feed["n_background"])

    def _keep(self, graph: Graph, table: StoryTable) -> None:
        self.vectorizer_, self.affinity_, self._feed = graph
        self._table, self.n_clusters_ = table, len(table["names"])
        self.labels_, self.merged_into_ = table["labels"], table["merged_into"]
        self.duplicate_of_, self.strengths_ = table["duplicate_of"], table["strengths"]
        self.story_names_, self.central_documents_ = table["names"], table["central"]

    def _start(self) -> None:
        self._keep(Graph(None, CrossLingualAffinity(), empty_feed()), empty_table())
        self._encoder_name = encoder_name(self.encoder)

    def _read_new(self, X: Any) -> Articles:
        check_count(self.n_clusters, "n_clusters", optional=True)
        check_number(self.threshold, "threshold", high=1, above_low=True)
        check_days(self.time_scale, "time_scale")
        check_days(self.window, "window")
        if not isinstance(self.vectorizer, str):
            check_transformer(self.vectorizer, "vectorizer")
        if (name := encoder_name(self.encoder)) != self._encoder_name:
            raise ValueError(
                f"This feed began with {self._encoder_name or 'no encoder'}, and "
                f"cannot go on with {name or 'none'}. Keep to that, or begin a new one."
            )
        X = _within_limit(X, len(self._feed["rows"]))
        columns = vector_columns(self.vectorizer)
        return read_articles(X, columns, self._feed["day_first"])

    def _add(self, new: Articles, y: Any, threshold: float | None) -> Self:
        """Cluster new articles together with those in the window."""
        source = with_encoder(self.vectorizer, self.encoder)
        settings = {"n_jobs": self.n_jobs, "verbose": self.verbose}
        options = Options(source, self.time_scale, self.window, settings)
        growth = grow(self._graph, new, y, options)
        graph, rule = growth.graph, self._rule(growth.graph)
        if self.window is not None and np.isnan(graph.feed["clock"]["now"]):
            warn("No article has a date yet, so window closes no story.")
        labels = agglomerate(
            growth.edges,
            stories_of(self._table, self._feed["rows"]),
            rule,
            threshold=threshold,
            n_clusters=self.n_clusters,
        )
        table = entered(self._table, growth, labels, rule)
        del growth  # Its memory serves the copy that trimming makes.
        self._keep(trimmed(graph, len(self.labels_)), table)
        return self

    def _derive_stale(self) -> None:
        if (table := getattr(self, "_table", None)) is None:
            return
        if table["headline"] is None:
            leads = read_articles([self._feed["records"][a] for a in table["central"]])
            table["headline"] = [headline_of(leads, row) for row in range(len(leads))]
        if table["groups"] is None:
            # Opening a file starts no processes.
            affinity = copy(self.affinity_).set_params(n_jobs=None, verbose=0)
            edges, nodes = affinity.transform(affinity.features_), self._feed["nodes"]
            is_stale = np.isnan(table["strengths"][nodes])
            table = measured(table, edges, nodes, self._rule(self._graph), is_stale)
        self._keep(self._graph, table)


def _within_limit(X: Any, n_kept: int) -> Any:
    """Refuse too many articles before any is read."""
    if is_collection(X) and not isinstance(X, Sized):
        X = list(islice(X, MAX_ARTICLES + 1))
    if is_collection(X) and not sparse.issparse(X) and len(X) + n_kept > MAX_ARTICLES:
        raise ValueError(
            f"X makes more than {MAX_ARTICLES:,} articles, the limit. Set window, and "
            "pass them to partial_fit in order of date."
        )
    return X


def _row_maxima(matrix: Sparse) -> tuple[IntArray, Array]:
    return np.ravel(matrix.argmax(axis=1)), matrix.max(axis=1).toarray().ravel()
