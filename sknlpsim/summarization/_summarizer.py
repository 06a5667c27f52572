"""Answer a question from many documents with a few of their sentences."""

from collections.abc import Callable, Iterator
from statistics import fmean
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
from sknlpsim.sentiment._lexicon import lexicon_scores
from sknlpsim.summarization.scorers._coverage import CoverageScorer
from sknlpsim.summarization.scorers._learned_coverage import LearnedCoverageScorer
from sknlpsim.summarization.scorers._protocol import apply_scorer, fit_scorer
from sknlpsim.summarization.selection._candidates import POLARITIES, has_polarity
from sknlpsim.summarization.selection._rules import SELECTIONS, Rule
from sknlpsim.summarization.selection._summary import (
    ORDERS,
    ScoredSentence,
    describe,
    extract_summary,
)
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._samples import ObjectInputMixin
from sknlpsim.summarization.topics._topic import Topic, as_topics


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
        references, or inside a ``FrozenEstimator``. It may offer ``target`` and
        ``score_terms``, as :class:`LearnedCoverageScorer` does.
    selection : str or callable, default="coverage"
        "coverage" discounts a score by the share of the sentence's terms already said.
        "threshold" skips a sentence too like a chosen one. "mmr" trades score against
        likeness. "clustering" takes the centre of each group. "qr" is CLASSY's pivoted
        QR. A callable gets the candidates' scores, TF-IDF rows and word counts, and
        returns their indices by preference; those that fit are taken.
    max_words : int, default=100
        The budget, which is never exceeded. A word is a run between spaces, or two
        characters of a script without spaces. If no sentence fits, the summary is the
        beginning of the best one and "…".
    max_sentences : int, default=None
        The most sentences in a summary.
    polarity : {"positive", "negative", "query"}, default=None
        Keep only praise or only complaints. "query" follows the sentiment of each
        topic's query, such as "What do people dislike?", and keeps all if it has none.
    lexicon : "vader", path or mapping, default="vader"
        Word sentiment for `polarity`, as for :func:`~sknlpsim.sentiment.load_lexicon`.
    threshold : float, default=0.5
        A TF-IDF cosine: above it, two sentences repeat each other. Higher allows more
        repetition. Only the selections "threshold" and "clustering" use it.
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
        self.lexicon_ = lexicon_scores(self.lexicon) if self.polarity else {}
        default = CoverageScorer if y is None else LearnedCoverageScorer
        self.scorer_ = fit_scorer(
            default() if self.scorer is None else self.scorer,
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
        return np.fromiter(map(_as_text, self._map_topics(self._summary, X)), object)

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
        return np.fromiter(self._map_topics(self._summary, X), object)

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
        return np.fromiter(self._map_topics(self._all_sentences, X), object)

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
            Mean ROUGE-2 F, from 0 to 1, with the stems of each topic's language.
        """
        results = list(self._map_topics(self._text_and_language, X))
        if not results:
            raise ValueError("X is empty; score needs at least one topic.")
        references = as_references(y, len(results), "y")
        return fmean(
            rouge(wanted, summary, lang=lang)
            for wanted, (summary, lang) in zip(references, results, strict=True)
        )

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

    def _map_topics(self, method: Callable[[Analysis], Any], X: Any) -> Iterator[Any]:
        check_is_fitted(self)
        self._check_parameters()
        return map_items(
            _on_analysis,
            list(enumerate(as_topics(X))),
            method,
            n_jobs=self.n_jobs,
            verbose=self.verbose,
            description="Summaries",
        )

    def _summary(self, analysis: Analysis) -> list[ScoredSentence]:
        return extract_summary(
            analysis,
            apply_scorer(self.scorer_, analysis),
            has_polarity(analysis, self.polarity, self.lexicon, self.lexicon_),
            Rule(self.selection, self.threshold, self.diversity),
            max_words=self.max_words,
            max_sentences=self.max_sentences,
            trim=self.trim,
            order=self.order,
        )

    def _all_sentences(self, analysis: Analysis) -> list[ScoredSentence]:
        scores = apply_scorer(self.scorer_, analysis).sentences
        return describe(analysis, range(len(analysis)), scores, self.trim)

    def _text_and_language(self, analysis: Analysis) -> tuple[str, str]:
        return _as_text(self._summary(analysis)), analysis.lang


def _on_analysis(item: tuple[int, Topic], method: Callable[[Analysis], Any]) -> Any:
    index, topic = item
    return method(Analysis(topic, f"X[{index}]"))


def _as_text(summary: list[ScoredSentence]) -> str:
    return "\n".join(sentence.edited for sentence in summary)
