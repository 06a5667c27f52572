"""Sentences as the samples of an estimator, and the bases of such estimators."""

from abc import ABCMeta, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import check_not_empty, is_collection, unexpected
from sknlpsim._core.estimator import atomic
from sknlpsim._core.numbering import grouped
from sknlpsim._stored import VersionedEstimator
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._table import analyse_rows
from sknlpsim.summarization.topics._topic import Topic
from sknlpsim.text._queries import is_table, read_answers

_ADVICE = (
    'Make them from topics with sentence_dataset, or pass a table with "query" and '
    '"text"'
)


class Sentence:
    """One sample of :func:`sentence_dataset`, which alone makes them.

    Examples
    --------
    >>> from sknlpsim import Topic, sentence_dataset
    >>> X, _, _ = sentence_dataset([Topic(["It is light. It is loud."], "Noise?")])
    >>> X[1], X[1].start, X[1].topic.query
    (Sentence('It is loud.'), 13, 'Noise?')
    """

    __slots__ = ("_analysis", "_row")

    def __init__(self, analysis: Analysis, row: int) -> None:
        self._analysis, self._row = analysis, row

    @property
    def topic(self) -> Topic:
        """The topic, one object for all its sentences."""
        return self._analysis.topic

    @property
    def text(self) -> str:
        """The sentence as it stands in its document."""
        return self._analysis.sentences[self._row].text

    @property
    def document(self) -> int:
        """The index of its document in the topic."""
        return self._analysis.sentences[self._row].document

    @property
    def start(self) -> int:
        """The offset of its first character in the document's plain text."""
        return self._analysis.sentences[self._row].start

    @property
    def end(self) -> int:
        """The offset just after its last character."""
        return self._analysis.sentences[self._row].end

    def __repr__(self) -> str:
        return f"Sentence({self.text!r})"


def samples_of(analysis: Analysis) -> Array:
    """Make a sample of each sentence of a topic."""
    samples = (Sentence(analysis, row) for row in range(len(analysis)))
    return np.fromiter(samples, dtype=object)


def as_sentences(X: Any, kept: Array | None = None) -> list[Sentence]:
    """Read samples, or a table with a sample a row; `kept` masks the rows to use."""
    X = rows_of(X)
    places = range(len(X)) if kept is None else np.flatnonzero(kept).tolist()
    if is_table(X):
        return _table_samples(X, places)
    for index, sentence in enumerate(X):
        if not isinstance(sentence, Sentence):
            raise unexpected(f"X[{index}]", sentence, f"a Sentence. {_ADVICE}")
    return [X[place] for place in places]


def rows_of(X: Any) -> Any:
    """Make a list of any container of samples but a DataFrame."""
    if hasattr(X, "columns"):
        return X
    if not is_collection(X):
        raise unexpected("X", X, f"a list of sentences. {_ADVICE}")
    return list(X)


def _table_samples(X: Any, places: Sequence[int]) -> list[Sentence]:
    queries, documents = read_answers(X)
    by_query = defaultdict(list)
    for place in places:
        by_query[queries[place]].append(place)
    samples: dict[int, Sentence] = {}
    for query, own in by_query.items():
        analysis, rows = analyse_rows(query, [documents[place] for place in own])
        samples |= {p: Sentence(analysis, r) for p, r in zip(own, rows, strict=True)}
    return [samples[place] for place in places]


def group_by_topic(sentences: list[Sentence]) -> dict[Analysis, IntArray]:
    """Find where each topic's sentences stand among the samples."""
    return dict(grouped([sentence._analysis for sentence in sentences]))


def compute_by_topic(
    compute: Callable[[Analysis], Array], sentences: list[Sentence], *shape: int
) -> Array:
    """Compute on each whole topic once, and pick out the rows of the samples."""
    result = np.empty((len(sentences), *shape))
    for analysis, places in group_by_topic(sentences).items():
        result[places] = compute(analysis)[[sentences[i]._row for i in places]]
    return result


def training_sentences(X: Any) -> list[Sentence]:
    """Read the samples to fit on."""
    sentences = as_sentences(X)
    check_not_empty(sentences)
    return sentences


class ObjectInputMixin:
    """Tell scikit-learn that X is a flat array of objects."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.two_d_array = False
        tags.input_tags.one_d_array = True
        return tags


class SentenceEstimator(ObjectInputMixin, VersionedEstimator):
    """An estimator whose samples are sentences."""

    def _fit(self, sentences: list[Sentence]) -> None:
        """Check the parameters and learn, for an estimator that needs no `y`."""

    @atomic
    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters, and learn what can be learned without targets.

        Parameters
        ----------
        X : iterable or DataFrame of shape (n_sentences,)
            Samples from :func:`sentence_dataset`, or rows with ``query`` and ``text``.
        y : None
            Ignored.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        self._fit(training_sentences(X))
        return self


class SentenceScorer(SentenceEstimator, metaclass=ABCMeta):
    """An estimator that scores sentences a whole topic at a time."""

    @abstractmethod
    def _score_topic(self, analysis: Analysis) -> Array:
        """Score every sentence of a topic that has some."""

    def predict(self, X: Any) -> Array:
        """Score sentences; higher is more worth a place in the summary.

        A score depends on the sentence's whole topic. A :class:`Sentence` carries its
        topic with it. In a table, the topic is the rows of `X` that have the same
        query, so pass all of them together. Other queries, the order of the rows and
        repeats of a row change nothing.

        Parameters
        ----------
        X : iterable or DataFrame of shape (n_sentences,)
            Samples from :func:`sentence_dataset`; or a table or mappings with
            ``query``, ``text`` and optionally ``lang``, of which each row is a sample.

        Returns
        -------
        scores : ndarray of shape (n_sentences,)
            Comparable within a topic.
        """
        check_is_fitted(self)
        return compute_by_topic(self._score_topic, self._samples(X))

    def _samples(self, X: Any) -> list[Sentence]:
        """Read the samples to score."""
        return as_sentences(X)
