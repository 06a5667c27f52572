"""What the sentence scorers share."""

from abc import ABCMeta, abstractmethod
from typing import Any

from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._samples import (
    SentenceEstimator,
    as_sentences,
    compute_by_topic,
)


class SentenceScorer(SentenceEstimator, metaclass=ABCMeta):
    """An estimator that scores sentences a whole topic at a time."""

    @abstractmethod
    def _score_topic(self, analysis: Analysis) -> Array:
        """Score every sentence of a topic that has some."""

    def predict(self, X: Any) -> Array:
        """Score sentences; higher is more worth a place in the summary.

        A score depends on the sentence's whole topic, whichever part of it is in `X`.

        Parameters
        ----------
        X : iterable of Sentence of shape (n_sentences,)
            Samples from :func:`sentence_dataset`.

        Returns
        -------
        scores : ndarray of shape (n_sentences,)
            Comparable within a topic.
        """
        check_is_fitted(self)
        return compute_by_topic(self._score_topic, as_sentences(X))
