"""Score sentences by the recurring words and word pairs that they hold."""

import numpy as np
from sklearn.utils import Tags

from sknlpsim._core.arrays import Array
from sknlpsim._core.checks import check_number
from sknlpsim.summarization.features._measures import (
    is_question,
    pronoun_share,
    term_weights,
    weight_density,
)
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._samples import Sentence, SentenceScorer

# Anecdotes and questions answer less than statements do.
_PERSONAL_SENTENCE = 0.75
_QUESTION = 0.7
# Just under 1, so that a full sentence beats a fragment of the same density.
_LENGTH_EXPONENT = 0.9


def coverage_scores(
    analysis: Analysis, length_exponent: float = _LENGTH_EXPONENT
) -> Array:
    """The untrained score of each sentence."""
    return (
        weight_density(analysis, term_weights(analysis), length_exponent)
        * np.where(pronoun_share(analysis) > 0, _PERSONAL_SENTENCE, 1)
        * np.where(is_question(analysis), _QUESTION, 1)
    )


class CoverageScorer(SentenceScorer):
    """Score sentences by what recurs near the query's words; it needs no training.

    Words count most if many sentences that match the query use them, and the sentences
    next to a match count a little too. Pairs of adjacent words count more than single
    words, and what occurs only once counts little. A sentence scores the weight of its
    words and pairs, divided by its length. It scores somewhat less if it speaks of "I",
    "we" or "you", or asks a question.

    Parameters
    ----------
    length_exponent : float, default=0.9
        The weight is divided by the sentence's words to this power, from 0 to 1. Lower
        values favour longer sentences.

    See Also
    --------
    LearnedCoverageScorer : Learns the weights from reference summaries.

    Examples
    --------
    >>> from sknlpsim import CoverageScorer, Topic, sentence_dataset
    >>> topic = Topic(["Mine is green.", "The fan is loud.", "Yes, the fan is loud!"])
    >>> X, _, _ = sentence_dataset([topic])
    >>> X[CoverageScorer().predict(X).argmax()]
    Sentence('The fan is loud.')
    """

    wants_screening = True  # A summarizer then rules out what is no answer.

    def __init__(self, *, length_exponent: float = _LENGTH_EXPONENT) -> None:
        self.length_exponent = length_exponent

    def _fit(self, sentences: list[Sentence]) -> None:
        self._check_parameters()

    def _check_parameters(self) -> None:
        check_number(self.length_exponent, "length_exponent", high=1)

    def _score_topic(self, analysis: Analysis) -> Array:
        self._check_parameters()
        return coverage_scores(analysis, self.length_exponent)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags
