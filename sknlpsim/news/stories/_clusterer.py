"""StoryClusterer."""

from collections.abc import Callable, Mapping, Sized
from copy import copy
from functools import partial
from itertools import islice
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClusterMixin, clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils.validation import check_is_fitted, check_memory

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim._core.checks import (
    check_count,
    check_not_empty,
    check_number,
    is_collection,
)
from sknlpsim._core.defaults import DefaultPartsMixin
from sknlpsim._core.estimator import atomic
from sknlpsim._core.messages import option, warn
from sknlpsim._core.nesting import check_transformer
from sknlpsim._core.numbering import find
from sknlpsim._stored import VersionedEstimator
from sknlpsim.news._articles import Articles, read_articles
from sknlpsim.news.affinity._cross_lingual import CrossLingualAffinity
from sknlpsim.news.affinity._rows import TIME_SCALE, check_days
from sknlpsim.news.features._sources import vector_columns
from sknlpsim.news.features._union import SourceUnion, with_encoder
from sknlpsim.news.stories._cache import remembered
from sknlpsim.news.stories._corrections import (
    Labels,
    merged,
    moved,
    read_labels,
    read_numbers,
)
from sknlpsim.news.stories._descriptions import headline_of
from sknlpsim.news.stories._desk import Desk, added, corrected, refreshed, restarted
from sknlpsim.news.stories._explanation import shared_terms
from sknlpsim.news.stories._feed import empty_feed
from sknlpsim.news.stories._graph import Graph, trimmed
from sknlpsim.news.stories._growth import Growth, Options, grow
from sknlpsim.news.stories._learning import no_lessons
from sknlpsim.news.stories._link import DEFAULT_LINK, read_link
from sknlpsim.news.stories._table import (
    StoryTable,
    empty_table,
    measured,
    stories_of,
    story_info,
    with_rows,
)
from sknlpsim.text._codes import normalize_language
from sknlpsim.text._encoder import encoder_name
from sknlpsim.text._reading import TextInputMixin

MAX_ARTICLES = 2_500_000  # Their graph has 100 million edges.
NEW_STORY = -1


class StoryClusterer(
    DefaultPartsMixin, TextInputMixin, ClusterMixin, VersionedEstimator
):
    """Group news articles in any mix of languages into stories.

    It sets aside reprints and boilerplate, describes the articles with `vectorizer`,
    links each to its 40 nearest by :class:`CrossLingualAffinity`, and merges the
    closest groups. An article that matches no other is a story of one. Past 5,000
    articles the neighbours are approximate, and time and memory grow linearly.

    It learns what you count as a story from `labels` and from corrections.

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
    link : dict, default=None
        The `link_` of a clusterer that has learned from the same kind of feed, with
        the same encoder. Labels then move on from it. None is the default rule.
    memory : str or joblib.Memory, default=None
        A folder in which `fit` keeps its neighbour graph, with the articles' texts. A
        search over `threshold`, `n_clusters` or `link` then builds that only once.
    headline_lang : str, default=None
        The language of a story's headline and names, if it has an article in it. None,
        and any other story, takes the feed's commonest language that the story has.
    n_jobs : int, default=None
        Processes that read and compare articles. None is 1 and -1 is all cores.
    verbose : int, default=0
        Whether to show progress bars.

    Attributes
    ----------
    labels_ : ndarray of shape (n_documents,)
        The story that each article joined when it came, over all calls of
        `partial_fit`, or the one that :meth:`move` put it in. Stories are numbered from
        0 in order of appearance.
    merged_into_ : ndarray of shape (n_stories,)
        For each story, the one that it is now part of, or itself. So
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
        those in the language of its headline.
    link_ : dict
        The rule in use, ready for JSON: the name of the encoder, and what each feature
        of two articles adds to the log-odds of their link.
    taught_ : ndarray of bool of shape (n_documents,)
        Whether each article has a label, or is in a story that was corrected.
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
        link: Mapping[str, Any] | None = None,
        memory: Any = None,
        headline_lang: str | None = None,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.threshold = threshold
        self.time_scale = time_scale
        self.window = window
        self.vectorizer = vectorizer
        self.encoder = encoder
        self.link = link
        self.memory = memory
        self.headline_lang = headline_lang
        self.n_jobs = n_jobs
        self.verbose = verbose

    @atomic
    def fit(self, X: Any, y: Any = None, *, labels: Any = None) -> Self:
        """Find the stories of a corpus.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            Anything that :func:`sknlpsim.text.as_documents` reads, with a ``title``
            and a ``date`` where they are known. At most 2.5 million.
        y : array-like of shape (n_documents,), default=None
            Passed to the vectorizer.
        labels : array-like of shape (n_documents,), default=None
            A story's name for some articles, and None, NaN or -1 for the rest. Those
            with one label share a story, and those with different ones never do. The
            rest are placed by the rule that these examples teach.

        Returns
        -------
        self : StoryClusterer
            The fitted clusterer.
        """
        X = _within_limit(X, 0)
        self._start()
        desk, options = self._ready(), self._options()

        def build() -> Growth:
            articles = self._read_new(X)
            self._first_labels(labels, articles)  # A mistake costs no graph.
            return grow(desk.graph, articles, y, options)

        growth = remembered(self.memory, build, X, y, options._replace(settings={}))
        growth.graph.affinity.set_params(**options.settings)
        given = self._first_labels(labels, growth.batch.new)
        threshold = None if self.n_clusters else self.threshold
        self._keep(added(desk, growth, given, {}, threshold, self.n_clusters))
        if self.n_clusters_ < (self.n_clusters or 0):
            warn(
                f"n_clusters={self.n_clusters}, but X holds only {self.n_clusters_} "
                "articles that are no copies."
            )
        return self

    @atomic
    def partial_fit(self, X: Any, y: Any = None, *, labels: Any = None) -> Self:
        """Add articles to the stories so far, or start new ones with them.

        An earlier article never changes its label; when two stories turn out to be
        one, `merged_into_` says so. The new articles are compared with those within
        `window`. One that comes after its story has closed starts a new one.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            The new articles; they become the last entries of `labels_`.
        y : array-like of shape (n_documents,), default=None
            Passed to the vectorizer, where a batch without labels counts as -1.
        labels : array-like of shape (n_documents,), default=None
            As for :meth:`fit`. A label of an earlier call still names its story, even
            if that has closed.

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
        given = read_labels(labels, len(articles))
        if articles:
            return self._add(articles, y, given, {})
        desk = self._ready()
        return self._keep(desk._replace(table=with_rows(desk.table, self.n_clusters_)))

    def fit_predict(self, X: Any, y: Any = None, *, labels: Any = None) -> IntArray:
        """Find the stories of a corpus, and return `labels_`.

        Parameters
        ----------
        X, y, labels : iterable of shape (n_documents,)
            As for :meth:`fit`.

        Returns
        -------
        labels : ndarray of shape (n_documents,)
            The story of each article.
        """
        return self.fit(X, y, labels=labels).labels_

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
        rule, groups = self._desk.rule, self._table["groups"]
        weights = rule.weigh(edges.similarities, edges.feature, is_alone=True)
        story, closeness = _row_maxima(rule.closeness(weights, stories, groups))
        nearest, similarity = _row_maxima(edges.similarities)
        story = np.where(closeness >= self.threshold, story, NEW_STORY)
        return np.where(similarity == 1, stories[nearest], story)

    @atomic
    def merge(self, story: int, other: int) -> Self:
        """Make two stories one, under the older number, and learn from that.

        Parameters
        ----------
        story, other : int
            Their numbers. One that has merged stands for the story it is part of.

        Returns
        -------
        self : StoryClusterer
            The corrected clusterer. `labels_` stays as it is, and `merged_into_` tells.
        """
        check_is_fitted(self)
        both = [self._story(story, "story"), self._story(other, "other")]
        return self._correct(partial(merged, stories=np.array(both)))

    @atomic
    def move(self, article: Any, story: int | None = None) -> Self:
        """Put an article into another story, and learn from that.

        Its copies go with it. The story that it leaves and the one that it joins will
        not merge again, unless you merge them.

        Parameters
        ----------
        article : int or array-like of int
            Its index in `labels_`, or those of several that go together.
        story : int, default=None
            The story's number. None begins a new one.

        Returns
        -------
        self : StoryClusterer
            The corrected clusterer.

        Examples
        --------
        >>> from sknlpsim import StoryClusterer
        >>> from sknlpsim.datasets import load_news
        >>> StoryClusterer().fit(load_news().data).move([4, 5]).labels_[:7]
        array([ 0,  0,  0,  0, 10, 10,  1])
        """
        check_is_fitted(self)
        articles = read_numbers(article, "article", "article", len(self.labels_))
        story = None if story is None else self._story(story, "story")
        return self._correct(partial(moved, articles=articles, story=story))

    def explain(self, article: int, other: int) -> dict[str, float]:
        """Tell which names, words and numbers make two articles alike.

        Parameters
        ----------
        article, other : int
            Their indices in `labels_`. Both must still be within `window`.

        Returns
        -------
        shares : dict of str to float
            As `article` writes them, the largest first. They add up to 1, since chance
            parts of words and an encoder's meaning are left out. It is empty if the two
            share nothing, and are together only through other articles.

        Examples
        --------
        >>> from sknlpsim import StoryClusterer
        >>> from sknlpsim.datasets import load_news
        >>> list(StoryClusterer().fit(load_news().data).explain(0, 1))[:2]
        ['Marlena', 'Tarvik']
        """
        check_is_fitted(self)
        rows = []
        for name, given in ("article", article), ("other", other):
            [number] = read_numbers([given], name, "article", len(self.labels_))
            original = self.duplicate_of_[number]
            rows.append(find(self._feed["rows"], np.array([number, original])).max())
            if rows[-1] < 0:
                raise ValueError(
                    f"The text of article {number} is no longer kept, so it cannot be "
                    "explained. A model keeps the originals that are within window."
                )
        desk = self._analysed(self._desk, wholly=True)
        return shared_terms(desk.graph, np.array(rows))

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
        return story_info(self._table, self._graph, self.window)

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
        return affinity.fit_transform(self._graph.features(self._graph.read(X)))

    @property
    def _graph(self) -> Graph:
        return Graph(self.vectorizer_, self.affinity_, self._feed)

    def _default_parts(self) -> dict[str, Any]:
        return {"vectorizer": SourceUnion()}

    def _taught_clone(self, *, keeps_features: bool) -> Self:
        """Make a clusterer for other articles, which knows what labels have taught."""
        other = clone(self).set_params(link=getattr(self, "link_", self.link))
        if keeps_features:  # These include the encoder's.
            frozen, link = FrozenEstimator(self.vectorizer_), {"encoder": None}
            other.set_params(vectorizer=frozen, encoder=None, link=self.link_ | link)
        return other

    def _story(self, story: Any, name: str) -> int:
        return int(read_numbers([story], name, "story", self.n_clusters_)[0])

    @property
    def _desk(self) -> Desk:
        numbers = {name: self.link_[name] for name in DEFAULT_LINK}
        return Desk(self._graph, self._table, numbers, self._lessons, self._start_link)

    def _keep(self, desk: Desk) -> Self:
        graph, table, numbers, self._lessons, self._start_link = desk
        self.vectorizer_, self.affinity_, self._feed = graph
        self.link_: dict[str, Any] = {**numbers, "encoder": self._encoder_name}
        self._table, self.n_clusters_ = table, len(table["names"])
        self.labels_, self.merged_into_ = table["labels"], table["merged_into"]
        self.duplicate_of_, self.strengths_ = table["duplicate_of"], table["strengths"]
        self.story_names_, self.central_documents_ = table["names"], table["central"]
        self.taught_ = table["taught"]
        return self

    def _start(self) -> Self:
        self._encoder_name = encoder_name(self.encoder)
        graph = Graph(None, CrossLingualAffinity(), empty_feed())
        return self._keep(
            Desk(graph, empty_table(), DEFAULT_LINK, no_lessons(), DEFAULT_LINK)
        )

    def _options(self) -> Options:
        """Check the parameters, and give those on which the graph depends."""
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
        check_memory(self.memory)
        source = with_encoder(self.vectorizer, self.encoder)
        settings = {"n_jobs": self.n_jobs, "verbose": self.verbose}
        return Options(source, self.time_scale, self.window, settings)

    def _read_new(self, X: Any) -> Articles:
        X, source = _within_limit(X, len(self._feed["rows"])), self._options().source
        return read_articles(X, vector_columns(source), self._feed["day_first"])

    def _first_labels(self, labels: Any, articles: Articles) -> Labels:
        check_not_empty(articles)
        given = read_labels(labels, len(articles))
        if self.n_clusters and self.n_clusters > len(articles):
            raise ValueError(
                f"n_clusters={self.n_clusters} is more than the {len(articles)} "
                "documents in X."
            )
        if self.n_clusters and self.n_clusters < (n_named := len({*given.values()})):
            raise ValueError(
                f"n_clusters={self.n_clusters}, but labels names {n_named} stories."
            )
        return given

    def _analysed(self, desk: Desk, *, wholly: bool = False) -> Desk:
        """Read the window if only its texts are known; `wholly`, if some wait too."""
        _, affinity, feed = desk.graph
        is_read = feed["analysis"] and not (wholly and affinity.n_appended_)
        if is_read or not feed["records"]:
            return desk
        nothing = read_articles([], [], desk.graph.feed["day_first"])
        growth = grow(desk.graph, nothing, None, self._options())
        return desk._replace(graph=growth.graph)

    def _ready(self) -> Desk:
        """Follow `link` and `headline_lang`, which may have been set anew."""
        desk = restarted(self._desk, read_link(self.link, self._encoder_name))
        if (lang := self.headline_lang) is not None:
            lang = normalize_language(lang, option("headline_lang"))
        if lang == desk.table["headline_lang"]:
            return desk
        desk = desk._replace(table=desk.table | {"headline_lang": lang})
        return refreshed(self._analysed(desk), np.arange(self.n_clusters_))

    def _add(
        self, new: Articles, y: Any, labels: Labels, places: dict[int, int]
    ) -> Self:
        """Cluster new articles together with those in the window."""
        desk = self._ready()
        # Learning from labels needs the whole graph.
        growth = grow(desk.graph, new, y, self._options(), may_wait=not labels)
        desk = added(desk, growth, labels, places, self.threshold, self.n_clusters)
        del growth  # Its memory serves the copy that trimming makes.
        return self._keep(desk._replace(graph=trimmed(desk.graph, len(self.labels_))))

    def _correct(self, change: Callable[[StoryTable], StoryTable]) -> Self:
        desk = self._analysed(self._ready())
        return self._keep(corrected(desk, change(desk.table)))

    def _derive_stale(self) -> None:
        if (table := getattr(self, "_table", None)) is None:
            return
        self._feed["wording"] = self._graph.derived_wording()
        desk = Desk(self._graph, table, DEFAULT_LINK, no_lessons(), DEFAULT_LINK)
        if table["headline"] is None:
            leads = read_articles([self._feed["records"][a] for a in table["central"]])
            table["headline"] = [headline_of(leads, row) for row in range(len(leads))]
        if table["groups"] is None:
            # Opening a file starts no processes.
            affinity = copy(self.affinity_).set_params(n_jobs=None, verbose=0)
            edges, nodes = affinity.transform(affinity.features_), self._feed["nodes"]
            edges -= sparse.diags(edges.diagonal())
            is_stale = np.isnan(table["strengths"][nodes])
            rule, table["groups"] = desk.rule, empty_table()["groups"]
            table = measured(table, edges.power(rule.sharpness), nodes, rule, is_stale)
        self._keep(desk._replace(table=table))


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
