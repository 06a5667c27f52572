"""What all segmenters share: input, labels, passages, scores and parallel work."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable
from itertools import chain
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array, IntArray, Matrix
from sknlpsim._core.checks import check_count, check_not_empty, check_option
from sknlpsim._core.defaults import DefaultPartsMixin
from sknlpsim._core.estimator import FitTransformMixin, atomic
from sknlpsim._core.messages import for_caller, option
from sknlpsim._core.parallel import map_items, workers
from sknlpsim.metrics._segmentation import pk
from sknlpsim.segmentation._labels import Labels, read_labels
from sknlpsim.segmentation._search import MAX_SENTENCES
from sknlpsim.segmentation._sentences import Sentences, label_sentences
from sknlpsim.segmentation._vectors import fit_vectorizer, vectorize
from sknlpsim.segmentation.chapters._chapter import cut_chapters, joined_text
from sknlpsim.segmentation.passages._outline import outline_of
from sknlpsim.segmentation.passages._splitter import Passage
from sknlpsim.segmentation.passages._word_limit import cut_passages, limit_words
from sknlpsim.text._documents import Document
from sknlpsim.text._reading import TextsToTextsMixin, TextTransformer, as_documents

# Makes a result of a document's boundaries, its sentences and `max_words`.
Presenter = Callable[[IntArray, Sentences, int | None], Any]


class BaseSegmenter(DefaultPartsMixin, FitTransformMixin, TextTransformer, ABC):
    """A segmenter supplies `_check_parameters` and `_boundaries`."""

    _max_sentences: ClassVar[int] = MAX_SENTENCES
    n_segments: int | None
    max_words: int | None
    split_lines: bool
    output: str
    n_jobs: int | None
    verbose: int

    @atomic
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn what there is to learn from a corpus.

        Parameters
        ----------
        X : iterable of shape (n_documents,)
            The documents. Each is a string or a list of sentences, or a mapping with
            one of these as ``text`` and optionally ``lang``. Of a web page, only the
            main text is read.
        y : iterable of shape (n_documents,), default=None
            For each document, the segment label of each sentence. A string's sentences
            are those of :func:`sknlpsim.text.sentence_spans`. For a document with
            times, its chapters' starts may stand instead: in seconds, as "12:34", or
            as from :func:`sknlpsim.io.read_chapters`.

        Returns
        -------
        self : object
            The fitted segmenter.
        """
        check_count(self.n_segments, "n_segments", optional=True)
        check_count(self.max_words, "max_words", optional=True)
        check_option(self.split_lines, "split_lines", [False, True])
        check_option(self.output, "output", ["segments", "texts"])
        self._check_parameters()
        documents, labels = as_documents(X, allow_sentences=True), None
        check_not_empty(documents)
        corpus = [Sentences(one, split_lines=self.split_lines) for one in documents]
        vectorizer = getattr(self, "vectorizer", None)
        # Splitting is left to the workers unless it is needed here.
        for sentences in corpus if y is not None or vectorizer is not None else ():
            self._check_length(sentences)
        if y is not None:
            labels = read_labels(y, corpus)
        self.vectorizer_ = (
            None if vectorizer is None else fit_vectorizer(vectorizer, corpus, labels)
        )
        self._learn(corpus, labels)
        return self

    def predict(self, X: Any) -> Array:
        """Give each sentence its segment's number; `X` is as for :meth:`fit`.

        A sentence of more than `max_words` is a segment of its own here;
        :meth:`transform` cuts it further.

        Returns
        -------
        labels : object ndarray of shape (n_documents,)
            For each document an integer array of shape (n_sentences,), rising from 0.
        """
        return self._map(_labels, X)

    def transform(self, X: Any) -> Array:
        """Cut each document into its segments; `X` is as for :meth:`fit`.

        Returns
        -------
        segments : object ndarray of shape (n_documents,)
            For each document a list of :class:`Segment`, empty if it has no text.
            With ``output="texts"``, the texts of all segments instead, as strings in an
            array of shape (n_segments,). :meth:`split` tells where each stands.
        """
        segments = self._map(cut_passages, X)
        if self.output == "segments":
            return segments
        return np.fromiter(map(joined_text, chain.from_iterable(segments)), object)

    def split(self, X: Any) -> list[Passage]:
        """Cut each document, and say where each segment stands, in one flat list.

        Item ``i`` is the source of row ``i`` of what ``output="texts"`` gives for the
        same `X`, and so of that row in every later step of a Pipeline.

        Returns
        -------
        passages : list of Passage of shape (n_segments,)
            Each has its text, its document's index in `X`, its offsets, and the
            headings that it starts under. For a list of sentences the offsets count
            sentences, and the text has a line for each.
        """
        return [
            passage._replace(document=index)
            for index, passages in enumerate(self._map(_placed_passages, X))
            for passage in passages
        ]

    def chapters(self, X: Any) -> Array:
        """Cut each document into segments, and give each a title and its times.

        `X` is as for :meth:`fit`. Times come from a :class:`~sknlpsim.text.Document`
        that has them, such as a transcript from :func:`sknlpsim.io.read_documents`.

        Returns
        -------
        chapters : object ndarray of shape (n_documents,)
            For each document a list of :class:`Chapter`, one for each segment.
        """
        return self._map(cut_chapters, X)

    @atomic
    def fit_predict(self, X: Any, y: Any = None) -> Array:
        """Call :meth:`fit`, then :meth:`predict` on the same documents."""
        documents = as_documents(X, allow_sentences=True)
        return self.fit(documents, y).predict(documents)

    def score(self, X: Any, y: Any) -> float:
        """Return 1 minus the mean :func:`~sknlpsim.metrics.pk` of the documents.

        It is from 0 to 1, and higher is better. `X` and `y` are as for :meth:`fit`.
        """
        documents = as_documents(X, allow_sentences=True)
        predicted = self.predict(documents)
        if not len(predicted):
            raise ValueError("X is empty; score needs at least one document.")
        corpus = [Sentences(one, split_lines=self.split_lines) for one in documents]
        true = read_labels(y, corpus)
        return 1 - float(np.mean(list(map(pk, true, predicted))))

    get_feature_names_out = available_if(lambda self: self.output == "texts")(
        TextsToTextsMixin.get_feature_names_out
    )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags

    @abstractmethod
    def _check_parameters(self) -> None:
        """Check the parameters that not every segmenter has."""

    @abstractmethod
    def _boundaries(self, sentences: Sentences, vectors: Matrix | None) -> IntArray:
        """Segment two or more sentences; `vectors` are those of a vectorizer."""

    def _check_length(self, sentences: Sentences) -> None:
        """Refuse a document that is too long for the method."""
        self._check_size(sentences, len(sentences), self._max_sentences, "sentences")

    def _check_size(
        self, sentences: Sentences, size: int, limit: int, unit: str
    ) -> None:
        if size <= limit:
            return
        advice = "Pass its parts separately"
        if limit < MAX_SENTENCES:
            linear = for_caller("TopicSegmenter", "--method topic")
            advice = f"Use {linear}, which takes whole books"
        raise ValueError(
            f"{sentences.where} has {size:,} {unit}; {type(self).__name__} takes at "
            f"most {limit:,}. {advice}."
        )

    def _learn(self, corpus: list[Sentences], labels: Labels | None) -> None:
        """Fit more than the vectorizer."""

    def _gather(self, attribute: str, corpus: list[Sentences]) -> list[Any]:
        """Let the workers compute one attribute of each document's sentences."""
        return [*map_items(_attribute, corpus, attribute, self, n_jobs=self.n_jobs)]

    def _vectors(self, sentences: Sentences) -> Matrix | None:
        if self.vectorizer_ is None:
            return None
        return vectorize(self.vectorizer_, sentences)

    def _segment(self, sentences: Sentences) -> IntArray:
        self._check_length(sentences)
        if self.n_segments is not None and 0 < len(sentences) < self.n_segments:
            raise ValueError(
                f"{sentences.where} has {len(sentences)} sentence(s), too few for "
                f"{option('n_segments')}={self.n_segments}. Lower it, or leave it out."
            )
        if len(sentences) < 2:
            return np.empty(0, dtype=np.intp)
        vectors = self._vectors(sentences)
        boundaries = self._boundaries(sentences, vectors)
        if self.max_words is None:
            return boundaries
        vectors = sentences.stem_counts if vectors is None else vectors
        min_words = getattr(self, "min_words", None) or 0
        return limit_words(boundaries, sentences, vectors, self.max_words, min_words)

    def _map(self, present: Presenter, X: Any) -> Array:
        check_is_fitted(self)
        documents = as_documents(X, allow_sentences=True)
        results = map_items(
            _cut, documents, self, present, **workers(self, "Segmenting")
        )
        return np.fromiter(results, dtype=object)


def _attribute(sentences: Sentences, name: str, segmenter: BaseSegmenter) -> Any:
    segmenter._check_length(sentences)
    return getattr(sentences, name)


def _cut(document: Document, segmenter: BaseSegmenter, present: Presenter) -> Any:
    sentences = Sentences(document, split_lines=segmenter.split_lines)
    return present(segmenter._segment(sentences), sentences, segmenter.max_words)


def _labels(cuts: IntArray, sentences: Sentences, _: int | None) -> IntArray:
    return label_sentences(cuts, len(sentences))


def _placed_passages(
    cuts: IntArray, sentences: Sentences, max_words: int | None
) -> list[Passage]:
    document = sentences.document
    has_headings = document.sentences is None and document.format != "text"
    paths = {-1: (), **(outline_of(document).paths if has_headings else {})}
    offsets, passages = [*paths], []
    for segment in cut_passages(cuts, sentences, max_words):
        _, start, end = segment
        headings = paths[offsets[bisect_right(offsets, start) - 1]]
        passages.append(Passage(joined_text(segment), 0, start, end, headings))
    return passages
