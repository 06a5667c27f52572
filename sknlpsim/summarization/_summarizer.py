"""Answer a question from many documents with a few of their sentences."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.frozen import FrozenEstimator
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array
from sknlpsim._core.checks import (
    check_count,
    check_not_empty,
    check_number,
    check_option,
)
from sknlpsim._core.defaults import DefaultPartsMixin
from sknlpsim._core.estimator import FitTransformMixin, atomic
from sknlpsim._core.messages import option, unwarned, warn
from sknlpsim._core.nesting import declared
from sknlpsim._core.parallel import map_items, workers
from sknlpsim._stored import VersionedEstimator
from sknlpsim.exceptions import NoLexiconWarning
from sknlpsim.metrics._summaries import as_references, rouge
from sknlpsim.sentiment._classifier import PolarityClassifier
from sknlpsim.sentiment._language_file import is_no_answer
from sknlpsim.sentiment._question import Question
from sknlpsim.summarization._kind import KINDS, kind_of
from sknlpsim.summarization.scorers._learned_coverage import LearnedCoverageScorer
from sknlpsim.summarization.scorers._protocol import Scores, apply_scorer, fit_scorer
from sknlpsim.summarization.selection._answers import narrow
from sknlpsim.summarization.selection._opinions import prefer_substance
from sknlpsim.summarization.selection._rules import SELECTIONS, Rule
from sknlpsim.summarization.selection._subject import without_the_asked
from sknlpsim.summarization.selection._summary import (
    ORDERS,
    Form,
    ScoredSentence,
    choose,
    scored,
    write_summary,
)
from sknlpsim.summarization.themes._support import supporters
from sknlpsim.summarization.topics._analysis import Analysis, Tokenized
from sknlpsim.summarization.topics._samples import ObjectInputMixin, samples_of
from sknlpsim.summarization.topics._sides import (
    Sides,
    check_can_judge,
    classify,
    is_unjudged,
    question_of,
    ready_classifier,
)
from sknlpsim.summarization.topics._topic import Topic, as_topics

_POLARITIES = (None, "positive", "negative", "query", "any")
# How much the other sentences count towards what recurs on a side.
_OTHER_SIDE = 0.1


class OpinionSummarizer(
    DefaultPartsMixin,
    ObjectInputMixin,
    FitTransformMixin,
    TransformerMixin,
    VersionedEstimator,
):
    """Answer each topic's question with a few sentences from its documents.

    A scorer rates every sentence, and a selection rule fills a budget of words with the
    best ones that do not repeat each other. One sample is a :class:`Topic`.

    With the two default scorers, a question that has a clear subject is answered from
    reviews only with sentences on that subject. "How is the price?" also finds "It is
    too expensive", and the product's name in a question does no harm. If no review
    speaks of a common subject such as the battery, the summary is empty.

    Parameters
    ----------
    scorer : estimator, default=None
        Anything with ``fit`` and ``predict`` on the samples of
        :func:`sentence_dataset`; a score of minus infinity rules a sentence out. None
        is ``LearnedCoverageScorer(length_exponent=None)``, which becomes a
        :class:`CoverageScorer` if :meth:`fit` gets no references. A fitted scorer is
        not fitted again if there are no references, or if it is inside a
        ``FrozenEstimator``. A scorer may also offer ``target``, ``score_terms``,
        ``wants_screening`` and ``weighs_names``, as the learned one does.
    selection : str or callable, default="coverage"
        How repetition is avoided. "coverage" lowers a sentence's score as far as the
        summary already holds its words. "threshold" skips a sentence that is too like a
        chosen one, and "mmr" weighs its score against that likeness. "clustering"
        groups similar sentences and takes the most central of each group. "qr" is
        CLASSY's pivoted QR. A callable gets the candidates' scores, TF-IDF rows and
        word counts, and returns their indices, best first; those that fit are taken.
    max_words : int, default=100
        The budget, which is never exceeded. A word is a run between spaces, or two
        characters of a script without spaces. If no sentence fits, the summary is the
        beginning of the best one and "…".
    max_sentences : int, default=None
        The most sentences in a summary.
    polarity : {"positive", "negative", "query", "any"}, default=None
        Keep only praise or only complaints. "query" reads each topic's question: "What
        could be improved?" asks for complaints, "Pros and cons?" for some of each, and
        "What is the sound like?" for no side. "any" ignores sides. None is "query" for
        reviews, and "any" for documents.
    kind : {"auto", "reviews", "documents"}, default="auto"
        What the texts are. Reviews are held to the side and the subject of a question;
        documents, such as meetings and stories, are not. "auto" takes a topic's texts
        for reviews unless they hold too few words of opinion for their length, and
        :meth:`get_summary_info` says what it chose.
    sentiment : classifier, default=None
        Tells the side of each sentence, for `polarity` and :meth:`support`: anything
        whose ``predict`` gives "negative", "neutral" or "positive" for each of a list
        of strings. It is used as it is, so put a trained one in a ``FrozenEstimator``
        to clone or search. None is :class:`PolarityClassifier`.
    threshold : float, default=0.5
        A TF-IDF cosine: above it, two sentences repeat each other. Higher allows more
        repetition, and at 0.5 they share about half of their weighted words. Only the
        selections "threshold" and "clustering" use it.
    diversity : float, default=0.5
        The weight of likeness against score, from 0 to 1, for "mmr".
    target : {"density", "rouge", "rouge_f"}, default="density"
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
    sentiment_ : classifier
        The classifier of sides.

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
        kind: str = "auto",
        sentiment: Any = None,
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
        self.kind = kind
        self.sentiment = sentiment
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
        self.sentiment_ = ready_classifier(self._part("sentiment"))
        self.scorer_ = fit_scorer(
            self._part("scorer"),
            topics,
            None if y is None else as_references(y, len(topics), "y"),
            target=self.target,
            max_words=self.max_words,
            kind=self.kind,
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

    def support(self, X: Any) -> Array:
        """Find what else in its topic says the same as each sentence of a summary.

        A sentence does so if one of its clauses takes the same side on the same thing,
        and names no other fault: "the cord is flimsy" does not support "the cord is
        short". The name of the product is no such thing.

        Parameters
        ----------
        X : iterable or DataFrame of shape (n_topics,)
            Topics.

        Returns
        -------
        support : ndarray of list of list of ScoredSentence of shape (n_topics,)
            For each sentence of :meth:`transform`, the others, the most alike first.
            Their `score` is that likeness, from 0 to 1. Count their distinct `document`
            to tell how many agree; copies of a document are left out.
        """
        return np.fromiter((i["support"] for i in self.get_summary_info(X)), object)

    def get_summary_info(self, X: Any) -> Array:
        """Give each topic's summary with its support, from one reading of the topic.

        Parameters
        ----------
        X : iterable or DataFrame of shape (n_topics,)
            Topics.

        Returns
        -------
        info : ndarray of dict of shape (n_topics,)
            ``sentences``, as from :meth:`transform`; ``support``, as from
            :meth:`support`; ``sides``, each sentence's class; ``n_documents``, those
            with text that are no copies; ``n_unjudged``, those of them in a language
            for which `sentiment` knows no sides; and ``kind``, "reviews" or
            "documents", as it was given or assumed.
        """
        return np.fromiter(self._map_topics(self._info, X), object)

    def score_sentences(self, X: Any) -> Array:
        """Give every sentence of each topic with its score, chosen or not.

        Parameters
        ----------
        X : iterable or DataFrame of shape (n_topics,)
            Topics.

        Returns
        -------
        sentences : ndarray of list of ScoredSentence of shape (n_topics,)
            In the order of the documents. A copy has the scores of its original, and a
            sentence that is ruled out as no answer to the question scores 0.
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

    def _default_parts(self) -> dict[str, Any]:
        scorer = LearnedCoverageScorer(length_exponent=None)
        return {"scorer": scorer, "sentiment": PolarityClassifier()}

    def _check_parameters(self) -> None:
        if not callable(self.selection):
            check_option(self.selection, "selection", SELECTIONS)
        check_count(self.max_words, "max_words")
        check_count(self.max_sentences, "max_sentences", optional=True)
        check_option(self.polarity, "polarity", _POLARITIES)
        check_option(self.kind, "kind", KINDS)
        check_number(self.threshold, "threshold", high=1)
        check_number(self.diversity, "diversity", high=1)
        check_option(self.target, "target", ["density", "rouge", "rouge_f"])
        check_option(self.trim, "trim", [False, True])
        check_option(self.order, "order", ORDERS)

    def _derive_stale(self) -> None:
        """Move the `lexicon` that a summarizer once had into its classifier."""
        lexicon = self.__dict__.pop("_moved_lexicon", None)
        words = lexicon if hasattr(lexicon, "items") else None
        if lexicon is not None:
            self.sentiment = PolarityClassifier(lexicon=lexicon)
        if not hasattr(self, "sentiment_"):
            return
        if self.sentiment_ is None:
            self.sentiment_ = ready_classifier(PolarityClassifier(lexicon=words))
        elif lexicon is not words:  # Its file may be gone, so a clone must not read it.
            self.sentiment = FrozenEstimator(self.sentiment_)

    def _map_topics(self, method: Callable[[Analysis], Any], X: Any) -> Iterator[Any]:
        check_is_fitted(self)
        self._check_parameters()
        return map_items(
            _on_analysis,
            list(enumerate(as_topics(X))),
            method,
            self.kind,
            **workers(self, "Summaries"),
        )

    def _summary(
        self, analysis: Analysis, sides: Sides | None = None
    ) -> list[ScoredSentence]:
        if not len(analysis):
            return []
        by_side = self._scores_by_side(analysis, sides)
        merits = np.max([scores.sentences for scores, _ in by_side], axis=0)
        ranked = [scores._replace(sentences=ranks) for scores, ranks in by_side]
        rule = Rule(self.selection, self.threshold, self.diversity)
        form = Form(self.max_words, self.max_sentences, self.trim, self.order)
        chosen = choose(analysis, ranked, rule, form)
        return write_summary(analysis, chosen, merits, form)

    def _scores_by_side(
        self, analysis: Analysis, sides: Sides | None
    ) -> list[tuple[Scores, Array]]:
        """For each wanted side, give the scores to show and the ranks to choose by."""
        analysis, question = self._question(analysis)
        if not (wanted := self._wanted_sides(analysis, question.sides)):
            scores = self._scores(*self._narrow(analysis, question.subject))
            if not self._wants_screening():
                return [(scores, scores.sentences)]
            return [(scores, prefer_substance(scores.sentences, analysis, None))]
        check_can_judge(self.sentiment_, analysis.languages, analysis.where)
        sides, by_side = sides or self._sides(analysis), []
        asked = analysis.focused(question.subject)
        asked, factors = self._narrow(asked, question.subject)
        for side in wanted:
            on_side = sides.labels == side
            focus = np.where(on_side, 1, _OTHER_SIDE)
            focused = asked.focused(asked.topic.query, focus)
            # The side that `polarity` sets comes before the subject, if no sentence has
            # both. A question that asks for both gets no answer on anything else.
            yields = not question.sides and not factors[on_side].any() and factors.any()
            scores = self._scores(focused, on_side * (1.0 if yields else factors))
            by_side.append((scores, prefer_substance(scores.sentences, focused, sides)))
        has_subject = question.sides and factors.any() and not factors.all()
        if has_subject and not factors[np.isin(sides.labels, wanted)].any():
            warn(
                f"No sentence of {analysis.where} on the question's subject is "
                f"{' or '.join(wanted)}, so its summary is empty. Pass "
                f"{option('polarity', 'any')} for all that is said of it."
            )
        return by_side

    def _question(self, analysis: Analysis) -> tuple[Analysis, Question]:
        """Read the query. In reviews, those who are asked are not its subject."""
        query = analysis.topic.query
        sides, subject = question_of(query, analysis.languages, self.sentiment_)
        if analysis.kind == "reviews" and self._wants_screening():
            query, subject = without_the_asked(analysis, subject)
        return analysis.focused(query), Question(sides, subject)

    def _wanted_sides(self, analysis: Analysis, asked: Sequence[str]) -> Sequence[str]:
        if self.polarity is not None:
            return {"query": asked, "any": ()}.get(self.polarity, [self.polarity])
        # In a meeting or a story, "the problems" are a subject and no side.
        if analysis.kind == "documents":
            return ()
        return () if all(is_unjudged(self.sentiment_, analysis.languages)) else asked

    def _wants_screening(self) -> bool:
        """Other scorers, such as the published ones, choose by their scores alone."""
        return declared(self.scorer_, "wants_screening", False)

    def _narrow(self, analysis: Analysis, subject: str) -> tuple[Analysis, Array]:
        if not (subject and len(analysis) and self._wants_screening()):
            return analysis, np.ones(len(analysis))
        weighs_names = declared(self.scorer_, "weighs_names")
        keep_names = bool(weighs_names and weighs_names(samples_of(analysis)))
        return narrow(analysis, subject, keep_names=keep_names)

    def _scores(self, analysis: Analysis, factors: Array) -> Scores:
        """Apply the scorer and the factors, of which 0 rules a sentence out."""
        scores = apply_scorer(self.scorer_, analysis)
        scaled = np.full(len(analysis), -np.inf)
        np.multiply(scores.sentences, factors, out=scaled, where=factors > 0)
        return scores._replace(sentences=scaled)

    def _info(self, analysis: Analysis) -> dict[str, Any]:
        sentences, where = analysis.sentences, analysis.where
        # The result itself says how many documents were not judged.
        with unwarned(NoLexiconWarning):
            sides = self._sides(analysis)
            summary = self._summary(analysis, sides)
            row_of = {(s.document, s.start): row for row, s in enumerate(sentences)}
            rows = (row_of[s.document, s.start] for s in summary)
            claims = {row: str(sides.labels[row]) for row in rows}
            found = supporters(sentences, claims, self.sentiment_, where)
        languages = {sentence.document: sentence.lang for sentence in sentences}
        return {
            "sentences": summary,
            "sides": [*claims.values()],
            "support": [
                [scored(sentences[row], score, self.trim) for row, score in own.items()]
                for own in found
            ],
            "n_documents": len(languages),
            "n_unjudged": sum(is_unjudged(self.sentiment_, [*languages.values()])),
            "kind": analysis.kind,
        }

    def _sides(self, analysis: Analysis) -> Sides:
        return classify(self.sentiment_, analysis.sentences, analysis.where)

    def _all_sentences(self, analysis: Analysis) -> list[ScoredSentence]:
        analysis, question = self._question(analysis)
        asked, factors = self._narrow(analysis, question.subject)
        scores = apply_scorer(self.scorer_, asked).sentences * factors
        return [scored(s, scores[row], self.trim) for s, row in analysis.with_copies()]

    def _text_and_language(self, analysis: Analysis) -> tuple[str, str]:
        return _as_text(self._summary(analysis)), analysis.lang


class _Answers(Analysis):
    """A topic without the documents that only decline to answer, such as "N/A"."""

    def _read(self) -> Iterator[Tokenized]:
        for read in super()._read():
            yield [] if len(read) == 1 and is_no_answer(read[0][0].trimmed) else read


def _on_analysis(
    item: tuple[int, Topic], method: Callable[[Analysis], Any], kind: str
) -> Any:
    index, topic = item
    analysis = _Answers(topic, f"X[{index}]", kind)
    # It is settled before the query is narrowed, so that every step assumes the same.
    analysis.kind = kind_of(analysis)
    return method(analysis)


def _as_text(summary: list[ScoredSentence]) -> str:
    return "\n".join(sentence.edited for sentence in summary)
