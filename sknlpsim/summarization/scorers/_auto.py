"""The summarizer's default scorer, which references turn into a learned one."""

from typing import Any, Self

from sknlpsim._core.arrays import Array
from sknlpsim._core.estimator import atomic
from sknlpsim.summarization.scorers._coverage import CoverageScorer
from sknlpsim.summarization.scorers._learned_coverage import LearnedCoverageScorer
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._samples import SentenceScorer


class AutoCoverageScorer(SentenceScorer):
    """Score by coverage, and learn its weights if there are references.

    It is :class:`LearnedCoverageScorer` if `fit` gets references, and
    :class:`CoverageScorer` if not. ``OpinionSummarizer(scorer=None)`` stands for it, so
    that ``scorer__length_exponent`` reaches whichever of the two is used.

    Parameters
    ----------
    length_exponent : float, default=None
        As for those scorers. None leaves each its own default.
    random_state : int, RandomState instance or None, default=0
        As for :class:`LearnedCoverageScorer`.

    Attributes
    ----------
    best_estimator_ : CoverageScorer or LearnedCoverageScorer
        The chosen scorer, fitted.

    Examples
    --------
    >>> from sknlpsim import OpinionSummarizer, Topic
    >>> summarizer = OpinionSummarizer().set_params(scorer__length_exponent=0.5)
    >>> summarizer.scorer
    AutoCoverageScorer(length_exponent=0.5)
    >>> summarizer.fit([Topic(["The fan is loud."])]).scorer_
    CoverageScorer(length_exponent=0.5)
    """

    target = "references"  # What sentence_dataset must make as its y.

    def __init__(
        self, *, length_exponent: float | None = None, random_state: Any = 0
    ) -> None:
        self.length_exponent = length_exponent
        self.random_state = random_state

    @atomic
    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose a scorer, and fit it.

        Parameters
        ----------
        X : iterable or DataFrame of shape (n_sentences,)
            As for :meth:`predict`.
        y : iterable of shape (n_sentences,), default=None
            The references of each sentence's topic, from ``target="references"``.

        Returns
        -------
        self : AutoCoverageScorer
            The fitted scorer.
        """
        self.best_estimator_ = self._choose(has_references=y is not None).fit(X, y)
        return self

    def _choose(self, *, has_references: bool) -> Any:
        learned = LearnedCoverageScorer(random_state=self.random_state)
        scorer = learned if has_references else CoverageScorer()
        if self.length_exponent is None:
            return scorer
        return scorer.set_params(length_exponent=self.length_exponent)

    def _score_topic(self, analysis: Analysis) -> Array:
        return self.best_estimator_._score_topic(analysis)
