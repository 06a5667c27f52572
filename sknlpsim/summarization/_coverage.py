"""Score sentences by the recurring words and word pairs that they hold."""

from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from sknlpsim._parameters import check_number
from sknlpsim._typing import Array
from sknlpsim.summarization._analysis import Analysis
from sknlpsim.summarization._scorer import SentenceScorer, training_sentences
from sknlpsim.summarization._signals import is_question, pronoun_share, relevance

# Each factor is against a recurring pair with a content word, which counts 1.
_UNREPEATED_TERM = 0.1
_CONTENT_WORD = 0.15
_STOP_WORD = 0.01
_STOP_WORD_PAIR = 0.6
# Anecdotes and questions answer less than statements do.
_PERSONAL_SENTENCE = 0.75
_QUESTION = 0.7


def term_weights(analysis: Analysis) -> Array:
    """Weigh each term by the root of its share of the relevance; all are above 0."""
    shares = analysis.terms.T @ relevance(analysis)
    recurs = analysis.terms.getnnz(axis=0) > 1
    # If one sentence alone answers the query, its terms need not recur.
    support = np.where(recurs, 1, np.maximum(_UNREPEATED_TERM, shares))
    first, last = analysis.term_stems
    has_content = analysis.is_content[first] | analysis.is_content[last]
    kinds = np.where(
        analysis.is_pair,
        np.where(has_content, 1, _STOP_WORD_PAIR),
        np.where(has_content, _CONTENT_WORD, _STOP_WORD),
    )
    return np.sqrt(shares) * support * kinds


def weight_density(analysis: Analysis, weights: Array, length_exponent: float) -> Array:
    """The weight of each sentence's distinct terms, for its length."""
    return analysis.terms @ weights / analysis.lengths**length_exponent


class CoverageScorer(SentenceScorer):
    """Score sentences by what recurs near the query's words; it needs no training.

    Each stem and each pair of adjacent stems weighs the root of its share of the
    relevance to the query. Pairs count most, and what occurs once counts little. A
    sentence scores the weight of its terms for its length, less a quarter if it speaks
    of "I", "we" or "you", and less 30% if it asks a question.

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

    def __init__(self, *, length_exponent: float = 0.9) -> None:
        self.length_exponent = length_exponent

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters and the input; there is nothing to learn.

        Parameters
        ----------
        X : iterable of Sentence of shape (n_sentences,)
            Samples from :func:`sentence_dataset`.
        y : None
            Ignored.

        Returns
        -------
        self : CoverageScorer
            The scorer.
        """
        self._check_parameters()
        training_sentences(X)
        return self

    def _check_parameters(self) -> None:
        check_number(self.length_exponent, "length_exponent", high=1)

    def _score_topic(self, analysis: Analysis) -> Array:
        self._check_parameters()
        return (
            weight_density(analysis, term_weights(analysis), self.length_exponent)
            * np.where(pronoun_share(analysis) > 0, _PERSONAL_SENTENCE, 1)
            * np.where(is_question(analysis), _QUESTION, 1)
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags
