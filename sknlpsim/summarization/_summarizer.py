"""Answer a question from many documents with a few of their sentences."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from sknlpsim._estimator import FitTransformMixin, atomic
from sknlpsim._parallel import map_items
from sknlpsim._parameters import (
    check_count,
    check_not_empty,
    check_number,
    check_option,
)
from sknlpsim._storage import VersionedEstimator
from sknlpsim._typing import Array
from sknlpsim.metrics._summaries import as_references, rouge
from sknlpsim.sentiment._lexicon import load_lexicon
from sknlpsim.summarization.scorers._protocol import fit_scorer
from sknlpsim.summarization.selection._summary import (
    ORDERS,
    POLARITIES,
    SELECTIONS,
    score_all,
    summarize,
)
from sknlpsim.summarization.topics._samples import ObjectInputMixin
from sknlpsim.summarization.topics._topic import as_topics


class OpinionSummarizer(
    ObjectInputMixin, FitTransformMixin, TransformerMixin, VersionedEstimator
):
    """Answer each topic's question with a few sentences from its documents.

    A scorer rates every sentence, and a selection rule fills a budget of words with the
    best ones that do not repeat each other. One sample is a :class:`Topic`.

    Parameters
    ----------
    scorer : estimator, default=None
        Anything with ``fit`` and ``predict`` on the samples of
        :func:`sentence_dataset`; a score of minus infinity rules a sentence out. None
        is :class:`LearnedCoverageScorer` if :meth:`fit` gets references, and
        :class:`CoverageScorer` if not. A fitted scorer is used as it is if there are no
        references, or inside a ``FrozenEstimator``.
    selection : str or callable, default="coverage"
        "coverage" discounts a score by the share of the sentence's terms already said.
        "threshold" skips a sentence too like a chosen one. "mmr" trades score against
        likeness. "clustering" takes the centre of each group. "qr" is CLASSY's pivoted
        QR. A callable gets the candidates' scores, TF-IDF rows and word counts, and
        returns their indices by preference; those that fit are taken.
    max_words : int, default=100
        The budget, which is never exceeded. A word is a run between spaces with a
        letter or digit, or two characters of a script without spaces. If no sentence
        fits, the summary is the beginning of the best one and "…".
    max_sentences : int, default=None
        The most sentences in a summary.
    polarity : {"positive", "negative", "query"}, default=None
        Keep only praise or only complaints. "query" follows the sentiment of each
        topic's query, such as "What do people dislike?", and keeps all if it has none.
    lexicon : "vader", path or mapping, default="vader"
        Word sentiment for `polarity`, as for :func:`~sknlpsim.sentiment.load_lexicon`.
    threshold : float, default=0.5
        The cosine above which sentences are alike, for "threshold" and "clustering".
    diversity : float, default=0.5
        The weight of likeness against score, from 0 to 1, for "mmr".
    target : {"density", "rouge"}, default="density"
        What a regressor learns, as for :func:`sentence_dataset`.
    trim : bool, default=True
        Whether to drop English discourse phrases such as "however", and capitalise.
    order : {"coherent", "source", "score"}, default="coherent"
        "coherent" keeps each document's sentences together and in order, starts with
        the first pick, and goes on to the closest in subject. "source" follows the
        documents, and "score" the order of picking.
    n_jobs : int, default=None
        Number of processes that share the topics, as in joblib.
    verbose : int, default=0
        Whether to show a progress bar.

    Attributes
    ----------
    scorer_ : estimator
        The fitted scorer.
    lexicon_ : dict of str to float
        The score of each word; empty without `polarity`.

    Examples
    --------
    >>> from sknlpsim import OpinionSummarizer, Topic
    >>> reviews = [
    ...     "I bought it in May. However, the battery lasts all day.",
    ...     "The battery lasts for ages, even with the screen on. The keys feel cheap.",
    ... ]
    >>> topics = [Topic(reviews, query="How is the battery?")]
    >>> OpinionSummarizer(max_words=8).fit(topics).predict(topics)
    array(['The battery lasts all day.'], dtype=object)
    """

    def __init__(
        self,
        *,
        scorer: Any = None,
        selection: str | Callable[..., Any] = "coverage",
        max_words: int = 100,
        max_sentences: int | None = None,
        polarity: str | None = None,
        lexicon: Any = "vader",
        threshold: float = 0.5,
        diversity: float = 0.5,
        target: str = "density",
        trim: bool = True,
        order: str = "coherent",
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.scorer = scorer
        self.selection = selection
        self.max_words = max_words
        self.max_sentences = max_sentences
        self.polarity = polarity
        self.lexicon = lexicon
        self.threshold = threshold
        self.diversity = diversity
        self.target = target
        self.trim = trim
        self.order = order
        self.n_jobs = n_jobs
        self.verbose = verbose

    @atomic
    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the scorer.

        Parameters
        ----------
        X : iterable or DataFrame of shape (n_topics,)
            Each a :class:`Topic` or a mapping with its keys.
        y : iterable of shape (n_topics,), default=None
            For each topic, a reference summary or a list of them.

        Returns
        -------
        self : OpinionSummarizer
            The fitted summarizer.
        """
        self._check_parameters()
        topics = as_topics(X)
        check_not_empty(topics)
        self.lexicon_ = load_lexicon(self.lexicon) if self.polarity else {}
        self.scorer_ = fit_scorer(
            self.scorer,
            topics,
            None if y is None else as_references(y, len(topics), "y"),
            target=self.target,
            max_words=self.max_words,
            n_jobs=self.n_jobs,
            verbose=self.verbose,
        )
        return self

    def predict(self, X: Any) -> Array:
        """Summarize each topic.

        Parameters
        ----------
        X : iterable or DataFrame of shape (n_topics,)
            Topics.

        Returns
        -------
        summaries : ndarray of str of shape (n_topics,)
            One sentence a line; empty for a topic without a sentence that qualifies.
        """
        summaries = self._map_topics(summarize, X)
        texts = ("\n".join(s.edited for s in sentences) for sentences in summaries)
        return np.fromiter(texts, dtype=object)

    def transform(self, X: Any) -> Array:
        """Give the sentences of each summary with their scores and sources.

        Parameters
        ----------
        X : iterable or DataFrame of shape (n_topics,)
            Topics.

        Returns
        -------
        sentences : ndarray of list of ScoredSentence of shape (n_topics,)
            In the order of the summary.
        """
        return self._map_topics(summarize, X)

    def score_sentences(self, X: Any) -> Array:
        """Give every sentence of each topic with its score, chosen or not.

        Parameters
        ----------
        X : iterable or DataFrame of shape (n_topics,)
            Topics.

        Returns
        -------
        sentences : ndarray of list of ScoredSentence of shape (n_topics,)
            In the order of the documents.
        """
        return self._map_topics(score_all, X)

    def score(self, X: Any, y: Any) -> float:
        """Measure the summaries by :func:`~sknlpsim.metrics.rouge`.

        Parameters
        ----------
        X : iterable or DataFrame of shape (n_topics,)
            Topics.
        y : iterable of shape (n_topics,)
            For each topic, a reference summary or a list of them.

        Returns
        -------
        score : float
            Mean ROUGE-2 F, from 0 to 1.
        """
        return rouge(y, self.predict(X))

    def _check_parameters(self) -> None:
        if not callable(self.selection):
            check_option(self.selection, "selection", SELECTIONS)
        check_count(self.max_words, "max_words")
        check_count(self.max_sentences, "max_sentences", optional=True)
        check_option(self.polarity, "polarity", POLARITIES)
        check_number(self.threshold, "threshold", high=1)
        check_number(self.diversity, "diversity", high=1)
        check_option(self.target, "target", ["density", "rouge"])
        check_option(self.trim, "trim", [False, True])
        check_option(self.order, "order", ORDERS)

    def _map_topics(self, function: Callable[..., Any], X: Any) -> Array:
        check_is_fitted(self)
        self._check_parameters()
        results = map_items(
            function,
            list(enumerate(as_topics(X))),
            self,
            n_jobs=self.n_jobs,
            verbose=self.verbose,
            description="Summaries",
        )
        return np.fromiter(results, dtype=object)
