"""StoryClusterer."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin, clone
from sklearn.utils.validation import check_is_fitted

from sknlpsim._estimator import atomic
from sknlpsim._labelled_rows import joined_labels
from sknlpsim._nesting import check_transformer
from sknlpsim._parameters import check_count, check_not_empty, check_number
from sknlpsim._storage import VersionedEstimator
from sknlpsim._typing import Array, IntArray, Sparse
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.affinity._cross_lingual import CrossLingualAffinity
from sknlpsim.news.features._names import NO_NAMES_WARNING, CognateNEVectorizer
from sknlpsim.news.features._sources import TextDocument, apply_source, fit_source
from sknlpsim.news.features._union import SourceUnion
from sknlpsim.news.stories._descriptions import central_documents, top_names
from sknlpsim.news.stories._linkage import agglomerate, closeness_to_stories
from sknlpsim.text._documents import Document, TextInputMixin, as_documents

_N_NEIGHBORS = 40
_MAX_EXACT_DOCUMENTS = 5_000
NEW_STORY = -1


class StoryClusterer(TextInputMixin, ClusterMixin, VersionedEstimator):
    """Group news articles in any mix of languages into stories.

    It describes the articles with `vectorizer`, links each to its 40 nearest by
    :class:`CrossLingualAffinity`, and merges the closest groups by average link. An
    article that matches no other is a story of one. Past 5,000 articles the neighbours
    are approximate, and time and memory grow linearly.

    Parameters
    ----------
    n_clusters : int, default=None
        The number of stories, if it is known. For `partial_fit` it is an upper bound.
    threshold : float in (0, 1], default=0.42
        A similarity of two groups of articles: they need this much to merge. 0.2
        gives broad subjects and 0.6 single events. `fit` ignores it if `n_clusters`
        is given.
    vectorizer : transformer, default=None
        Any transformer of texts, a Pipeline or a frozen one too. None is
        ``SourceUnion()``: names, n-grams and numbers.
    n_jobs : int, default=None
        Processes that read and compare articles. None is 1 and -1 is all cores.
    verbose : int, default=0
        Whether to show progress bars.

    Attributes
    ----------
    labels_ : ndarray of shape (n_documents,)
        The story of every article seen, over all calls of `partial_fit`. Stories are
        numbered from 0 in order of appearance.
    n_clusters_ : int
        The number of stories.
    story_names_ : list of list of str
        Up to five top names for each story, the best first.
    central_documents_ : ndarray of shape (n_stories,)
        For each story, the index of the article that is closest to its others.
    vectorizer_ : transformer
        The fitted vectorizer.
    affinity_ : CrossLingualAffinity
        The fitted affinity.

    Examples
    --------
    >>> from sknlpsim import StoryClusterer
    >>> from sknlpsim.datasets import load_news
    >>> stories = StoryClusterer().fit(load_news().data)
    >>> stories.story_names_[0][:3]
    ['Marlena', 'Tarvik', 'Norway']
    >>> stories.predict(["The ferry Marlena is back in Tarvik, Solheim said."])
    array([0])
    """

    def __init__(
        self,
        *,
        n_clusters: int | None = None,
        threshold: float = 0.42,
        vectorizer: Any = None,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.threshold = threshold
        self.vectorizer = vectorizer
        self.n_jobs = n_jobs
        self.verbose = verbose

    @atomic
    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the stories of a corpus.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            Anything that :func:`sknlpsim.text.as_documents` reads.
        y : array-like of shape (n_documents,), default=None
            Passed to the vectorizer.

        Returns
        -------
        self : StoryClusterer
            The fitted clusterer.
        """
        self._check_parameters()
        documents = as_documents(X)
        check_not_empty(documents)
        if self.n_clusters is not None and self.n_clusters > len(documents):
            raise ValueError(
                f"n_clusters={self.n_clusters} is more than the {len(documents)} "
                "documents in X."
            )
        threshold = self.threshold if self.n_clusters is None else None
        return self._cluster(documents, y, np.empty(0, int), threshold)

    @atomic
    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Add articles to the stories so far, or start new ones with them.

        An earlier article never changes its story. The model keeps every text, and
        each call reads them all again, since new articles change what is rare.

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
        self._check_parameters()
        documents = as_documents(X)
        if not hasattr(self, "labels_"):
            check_not_empty(documents)
            return self._cluster(documents, y, np.empty(0, int), self.threshold)
        if not documents:
            return self
        seen = as_documents(self._documents)
        y = joined_labels([self._y, y], [len(seen), len(documents)])
        return self._cluster(seen + documents, y, self.labels_, self.threshold)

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
            The closest story, or -1 if none reaches `threshold`. A copy of a fitted
            article gets that article's story.
        """
        check_is_fitted(self)
        documents = as_documents(X)
        if not documents:
            return np.empty(0, int)
        graph = self.affinity_.transform(self._features(documents))
        story, closeness = _row_maxima(closeness_to_stories(graph, self.labels_))
        nearest, similarity = _row_maxima(graph)
        labels = np.where(closeness >= self.threshold, story, NEW_STORY)
        return np.where(similarity == 1, self.labels_[nearest], labels)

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
        return affinity.fit_transform(self._features(as_documents(X)))

    def _check_parameters(self) -> None:
        check_count(self.n_clusters, "n_clusters", optional=True)
        check_number(self.threshold, "threshold", high=1, above_low=True)
        check_transformer(self.vectorizer, "vectorizer")

    def _features(self, documents: list[Document]) -> EntityMatrix:
        return apply_source(self.vectorizer_, documents, TextDocument)

    def _cluster(
        self,
        documents: list[Document],
        y: Any,
        fixed: IntArray,
        threshold: float | None,
    ) -> Self:
        vectorizer = SourceUnion() if self.vectorizer is None else self.vectorizer
        settings: dict[str, Any] = {"n_jobs": self.n_jobs, "verbose": self.verbose}
        with warnings.catch_warnings():
            # The other sources carry a corpus without names.
            warnings.filterwarnings("ignore", NO_NAMES_WARNING)
            vectorizer, features = fit_source(
                vectorizer, documents, y, settings, TextDocument
            )
            weights, names = _name_weights(vectorizer, features, documents)
        affinity = CrossLingualAffinity(
            n_neighbors=_N_NEIGHBORS,
            approximate=len(documents) > _MAX_EXACT_DOCUMENTS,
            **settings,
        )
        graph = affinity.fit_transform(features)
        labels = agglomerate(
            graph, fixed, threshold=threshold, n_clusters=self.n_clusters
        )

        self.vectorizer_, self.affinity_ = vectorizer, affinity
        self.labels_, self.n_clusters_ = labels, int(labels.max()) + 1
        self.story_names_ = top_names(weights, names, labels)
        self.central_documents_ = central_documents(graph, labels)
        self._y = None if y is None else np.asarray(y).tolist()
        self._documents = [
            {"text": d.text, "lang": d.lang, "entities": d.entities} for d in documents
        ]
        return self


def _name_weights(
    vectorizer: Any, features: Sparse, documents: list[Document]
) -> tuple[Sparse, Array]:
    """Take the names from the features where they hold some, or else find them."""
    names = vectorizer.name_columns() if hasattr(vectorizer, "name_columns") else {}
    if not names:
        finder = CognateNEVectorizer()
        features, names = finder.fit_transform(documents), finder.name_columns()
    return features[:, list(names)], np.array(list(names.values()), object)


def _row_maxima(matrix: Sparse) -> tuple[IntArray, Array]:
    return np.ravel(matrix.argmax(axis=1)), matrix.max(axis=1).toarray().ravel()
