"""Topics of a hierarchical Dirichlet process as a vectorizer."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array
from sknlpsim._core.checks import check_count, check_not_empty
from sknlpsim._core.estimator import FitTransformMixin, atomic
from sknlpsim._core.parallel import map_batches, workers
from sknlpsim._stored import VersionedEstimator
from sknlpsim.segmentation._sampling import draw_seeds
from sknlpsim.segmentation._sentences import number_terms
from sknlpsim.segmentation.hdp._chain import check_sampler, sample_models
from sknlpsim.segmentation.hdp._gibbs import count_topics
from sknlpsim.text import Document, as_documents, content_stems
from sknlpsim.text._documents import language_in_corpus
from sknlpsim.text._language import main_language
from sknlpsim.text._reading import TextInputMixin

_BATCH_TEXTS = 256


class HDPTopicVectorizer(
    TextInputMixin,
    ClassNamePrefixFeaturesOutMixin,
    FitTransformMixin,
    TransformerMixin,
    VersionedEstimator,
):
    """Count the topics of each text's words, with the number of topics inferred.

    It fits a hierarchical Dirichlet process to the stems of content words by Gibbs
    sampling, and samples all its concentrations too. `transform` gives each word its
    most probable topic within its text. It draws no random numbers, so a text's row
    does not depend on the rest of the batch. Words unseen in `fit` are not counted.

    Parameters
    ----------
    max_iter : int, default=200
        The number of sweeps over the corpus. The first three quarters also split and
        merge topics.
    initial_topics : int, default=None
        The number of topics at the start. None takes one for every 700 content words,
        up to 1,200. There are never more than 2,000.
    random_state : int, RandomState instance or None, default=None
        Seeds the sampler.
    n_jobs : int, default=None
        The number of processes in `transform`. Sampling is sequential.
    verbose : int, default=0
        Whether to show progress bars.

    Attributes
    ----------
    n_topics_ : int
        The number of topics that have words. The largest comes first.
    vocabulary_ : dict of str to int
        The column of `components_` for each stem.
    log_likelihoods_ : ndarray of shape (max_iter,)
        After each sweep, the mean log probability of a word given the topics.
    n_iter_ : int
        The number of sweeps made: `max_iter`, or 0 for a corpus without words.
    lang_ : str
        The main language of the corpus. A text is read in it, unless it gives its own
        ``lang`` or is clearly in another language.

    Examples
    --------
    >>> from sknlpsim import HDPTopicVectorizer
    >>> texts = ["The storm closed the harbour."] * 20 + ["Bake the dough."] * 20
    >>> hdp = HDPTopicVectorizer(random_state=0).fit(texts)
    >>> hdp.top_words(2)
    [['storm', 'close'], ['bake', 'dough']]
    >>> hdp.transform(["A storm over the harbour."])
    array([[2, 0]])
    """

    def __init__(
        self,
        *,
        max_iter: int = 200,
        initial_topics: int | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.max_iter = max_iter
        self.initial_topics = initial_topics
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    @atomic
    def fit(self, X: Any, y: Any = None) -> Self:
        """Sample the topics.

        Parameters
        ----------
        X : iterable of shape (n_texts,)
            Strings, or mappings with ``text`` and optionally ``lang``.
        y : None
            Ignored.

        Returns
        -------
        self : object
            The fitted vectorizer.
        """
        check_sampler(self.max_iter, self.initial_topics)
        documents = as_documents(X)
        check_not_empty(documents)
        self.lang_ = main_language([document.main_text for document in documents])
        self.vocabulary_, words, offsets = number_terms(_stems(documents, self.lang_))
        (seed,) = draw_seeds(self.random_state, 1)
        (self._model,), self.log_likelihoods_ = sample_models(
            seed, words, offsets, self.initial_topics, self.max_iter, 1, self.verbose
        )
        self.n_iter_ = len(self.log_likelihoods_)
        self.n_topics_ = self._n_features_out = len(self._model["prior"])
        return self

    def transform(self, X: Any) -> Array:
        """Count the words of each topic in each text; `X` is as for :meth:`fit`.

        Returns
        -------
        counts : ndarray of shape (n_texts, n_topics)
            Integers; a row sums to the text's number of known content words.
        """
        check_is_fitted(self)
        batches = map_batches(
            _count_batch,
            as_documents(X),
            self,
            batch_size=_BATCH_TEXTS,
            **workers(self, "Counting topics"),
        )
        return np.vstack([np.empty((0, self.n_topics_), np.int64), *batches])

    @property
    def components_(self) -> Array:
        """Each stem's count in each topic plus its prior; shape (n_topics, n_stems)."""
        check_is_fitted(self)
        return self._model["counts"].T.toarray() + self._model["eta"]

    def top_words(self, n_words: int = 10) -> list[list[str]]:
        """List the most frequent stems of each topic.

        Parameters
        ----------
        n_words : int, default=10
            The most stems to list for a topic.

        Returns
        -------
        words : list of list of str
            For each topic its stems, the most frequent first.
        """
        check_is_fitted(self)
        check_count(n_words, "n_words")
        stems = sorted(self.vocabulary_, key=self.vocabulary_.__getitem__)
        topics = self._model["counts"].T.tocsr()
        ranked = (row.indices[np.argsort(-row.data, kind="stable")] for row in topics)
        return [[stems[column] for column in row[:n_words]] for row in ranked]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags


def _stems(documents: Sequence[Document], main_lang: str) -> list[list[str]]:
    return [
        content_stems(d.main_text, language_in_corpus(d, main_lang)) for d in documents
    ]


def _count_batch(batch: Sequence[Document], _: int, hdp: HDPTopicVectorizer) -> Array:
    return next(count_topics(_stems(batch, hdp.lang_), hdp.vocabulary_, [hdp._model]))
