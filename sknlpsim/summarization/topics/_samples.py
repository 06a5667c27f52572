"""Sentences or a table's rows as samples, and the bases of their estimators."""

import reprlib
from abc import ABCMeta, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import mode
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import check_not_empty, is_collection, unexpected
from sknlpsim._core.estimator import atomic
from sknlpsim._core.numbering import grouped
from sknlpsim._stored import VersionedEstimator
from sknlpsim.summarization.topics._analysis import Analysis, Tokenized
from sknlpsim.summarization.topics._editing import fold_spaces
from sknlpsim.summarization.topics._parsing import ParsedSentence
from sknlpsim.summarization.topics._topic import Topic
from sknlpsim.text import Document
from sknlpsim.text._queries import is_table, read_answers
from sknlpsim.text._tokens import count_words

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


class _RowAnalysis(Analysis):
    """A topic whose every document is one sample, however many sentences it has."""

    def _read(self) -> Iterator[Tokenized]:
        rows = [*super()._read()]
        usual = mode([row[0][0].lang for row in rows if row] or ["en"])
        for index, row in enumerate(rows):
            text = self.topic.documents[index].main_text
            words = " ".join(sentence.trimmed for sentence, _ in row)
            # Marks alone, such as ":)", count as one word.
            words = words or fold_spaces(text)
            tokens = [token for _, own in row for token in own] or [words]
            place = index, 0, len(text), True
            lang, n_words = row[0][0].lang if row else usual, count_words(words) or 1
            yield [(ParsedSentence(text, *place, lang, words, n_words), tokens)]


def _table_samples(X: Any, places: Sequence[int]) -> list[Sentence]:
    """Analyse the distinct texts of each query, and give each row its text's sample."""
    queries, documents = read_answers(X)
    keys = [(fold_spaces(d.text), d.given_lang or "") for d in documents]
    distinct = defaultdict[str, dict[tuple[str, str], Document]](dict)
    for place in places:
        distinct[queries[place]][keys[place]] = documents[place]
    samples = {}
    for query, texts in distinct.items():
        order = sorted(texts)  # So that the order of the table decides no tie.
        topic = Topic([texts[key] for key in order], query)
        analysis = _RowAnalysis(topic, f"the query {reprlib.repr(query)}")
        for sentence, row in analysis.with_copies():
            samples[query, order[sentence.document]] = Sentence(analysis, row)
    return [samples[queries[place], keys[place]] for place in places]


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
