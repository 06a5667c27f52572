"""What the sentence scorers share."""

from abc import ABCMeta, abstractmethod
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sknlpsim._parameters import check_not_empty
from sknlpsim._typing import Array
from sknlpsim.summarization._analysis import Analysis
from sknlpsim.summarization._dataset import Sentence, as_sentences, compute_by_topic


class ObjectInputMixin:
    """Tell scikit-learn that X is a flat array of objects."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.two_d_array = False
        tags.input_tags.one_d_array = True
        return tags


class SentenceScorer(ObjectInputMixin, BaseEstimator, metaclass=ABCMeta):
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


def training_sentences(X: Any) -> list[Sentence]:
    """Read the samples to fit on."""
    sentences = as_sentences(X)
    check_not_empty(sentences)
    return sentences
