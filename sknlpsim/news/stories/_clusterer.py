"""StoryClusterer."""

from collections import Counter
from collections.abc import Sized
from itertools import islice
from typing import Any, Self, cast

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
from sknlpsim._core.messages import unwarned, warn
from sknlpsim._core.nesting import check_transformer
from sknlpsim._stored import VersionedEstimator
from sknlpsim.exceptions import LongTextWarning, NoNamesWarning
from sknlpsim.news._articles import Articles, read_articles
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.affinity._base import MAX_EXACT_DOCUMENTS
from sknlpsim.news.affinity._cross_lingual import CrossLingualAffinity
from sknlpsim.news.affinity._links import (
    Links,
    fit_links,
    keep_fitted,
    no_links,
    similarity_graph,
)
from sknlpsim.news.affinity._rows import COPY_SCALES, TIME_SCALE, check_days
from sknlpsim.news.features._base import Window
from sknlpsim.news.features._sources import (
    Settings,
    apply_source,
    fit_source,
    update_source,
    vector_columns,
)
from sknlpsim.news.features._union import with_encoder
from sknlpsim.news.stories._bookkeeping import describe_stories, number_stories
from sknlpsim.news.stories._clock import advanced
from sknlpsim.news.stories._copies import NO_COPY
from sknlpsim.news.stories._descriptions import (
    add_coverage,
    names_in,
    statuses,
    with_rows,
)
from sknlpsim.news.stories._feed import (
    Analysis,
    Batch,
    Feed,
    cleaned,
    cut_long_edges,
    empty_feed,
    find_batch,
    with_window,
)
from sknlpsim.news.stories._linkage import (
    closeness_to_stories,
    count_others,
    edge_weights,
    measure_groups,
    member_strengths,
    take,
)
from sknlpsim.news.stories._merging import agglomerate
from sknlpsim.text._dates import as_days
from sknlpsim.text._encoder import encoder_name
from sknlpsim.text._reading import TextInputMixin

MAX_ARTICLES = 2_500_000  # Their graph has 100 million edges.
NEW_STORY = -1
# Enough edges to hold a large story together, and few enough for linear memory.
_N_NEIGHBORS = 40
_MAX_EXACT_DOCUMENTS = 5_000
_KEPT_SHARE = 2 / 3  # With more left than this, a copy costs more than it frees.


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

    affinity_: CrossLingualAffinity
    _feed: Feed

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
        table = with_rows(self._feed["stories"], self.n_clusters_)
        self._feed = self._feed | {"stories": table}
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
        articles, feed = self._read_fitted(X), self._feed
        if not articles:
            return np.empty(0, int)
        graph = self.affinity_.transform(self._features(articles))
        days = np.nan_to_num(as_days(articles.dates), nan=feed["clock"]["now"])
        cut_long_edges(graph, days, self.affinity_._fitted.days, self.window)
        stories, labels = np.unique(feed["labels"], return_inverse=True)
        story, closeness = _row_maxima(
            closeness_to_stories(graph, labels, feed["groups"], feed["n_others"])
        )
        nearest, similarity = _row_maxima(graph)
        story = np.where(similarity == 1, labels[nearest], story)
        belongs = (closeness >= self.threshold) | (similarity == 1)
        return np.where(belongs, stories[story], NEW_STORY)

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
        feed, table = self._feed, self._feed["stories"]
        is_old = feed["clock"]["now"] - feed["days"] > (self.window or np.inf)
        return {
            "story": np.arange(self.n_clusters_),
            "size": np.bincount(
                self.merged_into_[self.labels_], minlength=self.n_clusters_
            ),
            "names": [*map(list, table["names"])],
            "headline": list(table["headline"]),
            "languages": [*map(list, table["languages"])],
            # polars reads no datetime64 in seconds.
            "first_date": table["first_date"].astype("datetime64[us]"),
            "last_date": table["last_date"].astype("datetime64[us]"),
            "merged_into": self.merged_into_.copy(),
            "added": table["added"].copy(),
            "status": statuses(table, self._stories_of(feed["rows"][~is_old])),
        }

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
        return affinity.fit_transform(self._features(self._read_fitted(X)))

    def _start(self) -> None:
        self.labels_, self.duplicate_of_ = np.empty(0, int), np.empty(0, int)
        self.strengths_, self.n_clusters_ = np.empty(0), 0
        self.merged_into_, self._feed = np.empty(0, int), empty_feed()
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

    def _read_fitted(self, X: Any) -> Articles:
        columns = vector_columns(self.vectorizer_)
        articles = read_articles(X, columns, self._feed["day_first"])
        return cleaned(articles, self._feed["boilerplate"])

    def _features(self, articles: Articles) -> EntityMatrix:
        with unwarned(NoNamesWarning, LongTextWarning):
            return apply_source(self.vectorizer_, articles, as_documents=True)

    @property
    def _settings(self) -> Settings:
        return {"n_jobs": self.n_jobs, "verbose": self.verbose}

    def _add(self, new: Articles, y: Any, threshold: float | None) -> Self:
        """Cluster new articles together with those in the window."""
        window = self.window or np.inf
        batch = find_batch(
            self._feed,
            new,
            y,
            columns=vector_columns(self.vectorizer),
            n_seen=len(self.labels_),
            max_gap=min(COPY_SCALES * (self.time_scale or np.inf), window),
            settings=self._settings,
        )
        self._feed = feed = batch.feed
        feed["clock"] = advanced(feed["clock"], as_days(new.dates))
        feed["languages"] = dict(
            Counter(feed["languages"]) + Counter(batch.new.languages())
        )
        if self.window is not None and np.isnan(feed["clock"]["now"]):
            warn("No article has a date yet, so window closes no story.")
        features = self._vectorize(batch)
        feed["n_others"] = count_others(features.background)
        known = feed["analysis"]["names"] if feed["analysis"] else []
        tagged = (
            [None] * len(batch.rows) if features.mentions is None else features.mentions
        )
        names = known + names_in(batch.unread, [*tagged[len(known) :]], known)
        links, graph = self._compare(batch, features)
        labels, changed = self._assign(batch, graph, threshold)
        self._measure(batch, graph, labels, changed)
        describe_stories(feed, batch, graph, labels, changed, names)
        self._feed = with_window(feed, batch, links, names, window)
        del features, graph
        self._forget(len(feed["rows"]))
        return self

    def _forget(self, n_earlier: int) -> None:
        """Free the features of earlier articles, if many have left the window."""
        feed, n_rows = self._feed, self.affinity_.n_samples_fit_
        analysis = cast(Analysis, feed["analysis"])
        kept = np.union1d(analysis["places"], np.arange(n_earlier, n_rows))
        if len(kept) < _KEPT_SHARE * n_rows:
            keep_fitted(self.affinity_, kept)
            groups = np.unique(feed["labels"], return_inverse=True)[1]
            feed["groups"] = take(feed["groups"], np.unique(groups[kept]))
            feed["labels"] = feed["labels"][kept]
            analysis["places"] = np.searchsorted(kept, analysis["places"])

    def _vectorize(self, batch: Batch) -> EntityMatrix:
        """Describe the originals; the vectorizer learns from those that are new."""
        source = with_encoder(self.vectorizer, self.encoder)
        analysis, arguments = (
            self._feed["analysis"],
            (batch.unread, batch.y, self._settings),
        )
        with unwarned(NoNamesWarning, LongTextWarning):
            if analysis is None:
                self.vectorizer_, features = fit_source(
                    source, *arguments, as_documents=True
                )
                return features
            n_read = len(analysis["places"])
            window = Window(
                self.affinity_._fit_features,
                analysis["places"],
                slice(None),
                batch.languages[:n_read],
                lambda: batch.originals(np.arange(n_read)),
            )
            self.vectorizer_, features = update_source(
                source, self.vectorizer_, window, *arguments, as_documents=True
            )
        features.languages, features.dates = np.array(batch.languages), batch.dates
        return features

    def _compare(self, batch: Batch, features: EntityMatrix) -> tuple[Links, Sparse]:
        """Link the new originals with their nearest, and judge all links anew."""
        (n_rows, n_columns), analysis = features.shape, self._feed["analysis"]
        # An index of rare features finds nothing among dense vectors.
        is_dense = features.nnz > n_rows * n_columns / 2
        limit = MAX_EXACT_DOCUMENTS if is_dense else _MAX_EXACT_DOCUMENTS
        self.affinity_ = CrossLingualAffinity(
            n_neighbors=_N_NEIGHBORS,
            approximate=n_rows > limit,
            time_scale=self.time_scale,
            **self._settings,
        )
        known = analysis["links"] if analysis else no_links()
        links = fit_links(self.affinity_, features, known, self.window)
        return links, similarity_graph(self.affinity_, links)

    def _assign(
        self, batch: Batch, graph: Sparse, threshold: float | None
    ) -> tuple[IntArray, IntArray]:
        """Number the originals' groups; also list those that grew or merged."""
        feed, earlier = self._feed, self._stories_of(self._feed["rows"])
        labels = agglomerate(
            graph,
            np.unique(earlier, return_inverse=True)[1],
            threshold=threshold,
            n_clusters=self.n_clusters,
            n_others=feed["n_others"],
        )
        table, stories, changed = number_stories(feed["stories"], earlier, labels)
        add_coverage(table, stories[batch.original_of], batch.new)
        feed["stories"], feed["labels"] = table, stories
        self.labels_ = np.append(self.labels_, stories[batch.original_of])
        self.duplicate_of_ = np.append(self.duplicate_of_, batch.duplicate_of)
        self.merged_into_, self.n_clusters_ = table["merged_into"], len(table["names"])
        self.story_names_, self.central_documents_ = table["names"], table["central"]
        return labels, changed

    def _stories_of(self, rows: IntArray) -> IntArray:
        return self.merged_into_[self.labels_[rows]]

    def _measure(
        self, batch: Batch, graph: Sparse, labels: IntArray, changed: IntArray
    ) -> None:
        """Keep what `predict` needs, and renew the strengths in the changed groups."""
        weights, rows = edge_weights(graph), np.isin(labels, changed)
        groups = self._feed["groups"] = measure_groups(weights, labels)
        strengths = np.append(self.strengths_, np.zeros(len(batch.new)))
        strengths[batch.rows[rows]] = member_strengths(
            weights, labels, groups, self._feed["n_others"]
        )[rows]
        is_copy = self.duplicate_of_ != NO_COPY
        self.strengths_ = np.where(is_copy, strengths[self.duplicate_of_], strengths)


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
