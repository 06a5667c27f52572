"""What the estimators of sentences share."""

from typing import Any, Self

from sknlpsim._estimator import atomic
from sknlpsim._storage import VersionedEstimator
from sknlpsim.summarization.topics._samples import (
    ObjectInputMixin,
    Sentence,
    training_sentences,
)


class SentenceEstimator(ObjectInputMixin, VersionedEstimator):
    """An estimator whose samples are sentences."""

    def _fit(self, sentences: list[Sentence]) -> None:
        """Check the parameters and learn, for an estimator that needs no `y`."""

    @atomic
    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters, and learn what can be learned without targets.

        Parameters
        ----------
        X : iterable of Sentence of shape (n_sentences,)
            Samples from :func:`sentence_dataset`.
        y : None
            Ignored.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        self._fit(training_sentences(X))
        return self
