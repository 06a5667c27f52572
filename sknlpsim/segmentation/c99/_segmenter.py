"""Choi's C99 as an estimator."""

from typing import Any

from sknlpsim._core.arrays import IntArray, Matrix
from sknlpsim._core.nesting import check_transformer
from sknlpsim.segmentation._base import BaseSegmenter
from sknlpsim.segmentation._sentences import Sentences
from sknlpsim.segmentation.c99._divisive import (
    c99_boundaries,
    check_length,
    check_mask_size,
)


class C99Segmenter(BaseSegmenter):
    """Cut documents with Choi's C99, over any sentence vectors.

    It ranks each cosine between two sentences among its neighbours, then divides the
    document where the ranks inside segments are densest. Time and memory are quadratic,
    so it refuses a document of more than 5,000 sentences. On natural text it cuts too
    often; prefer :class:`TopicSegmenter` there.

    Parameters
    ----------
    vectorizer : transformer, default=None
        Turns a list of sentences into a matrix. A copy is fitted on all sentences, with
        corpus-wide segment numbers as its ``y`` if `fit` is given labels. None counts
        the stems of content words.
    n_segments : int, default=None
        The number of segments in each document. None finds it by Choi's rule.
    mask_size : int, default=11
        The side of the window in which a cosine is ranked; odd, and at most 101.
    max_words : int, default=None
        No segment is longer. One that would be is divided where its sentences agree
        least, even if that makes more than `n_segments`.
    split_lines : bool, default=False
        Whether every line end in a string closes a sentence, as in transcripts.
    output : {"segments", "texts"}, default="segments"
        What `transform` gives: each document's segments, or the texts of all in one
        flat array, for the next step of a Pipeline.
    n_jobs : int, default=None
        The number of processes that share the documents.
    verbose : int, default=0
        Whether to show a progress bar.

    Attributes
    ----------
    vectorizer_ : transformer or None
        The fitted copy of `vectorizer`.

    Examples
    --------
    >>> from sknlpsim import C99Segmenter
    >>> text = (
    ...     "The storm closed the harbour. Ships wait for the storm to pass. "
    ...     "Knead the dough well. Bake the dough for an hour."
    ... )
    >>> C99Segmenter(n_segments=2).fit_predict([text])[0]
    array([0, 0, 1, 1])
    """

    def __init__(
        self,
        *,
        vectorizer: Any = None,
        n_segments: int | None = None,
        mask_size: int = 11,
        max_words: int | None = None,
        split_lines: bool = False,
        output: str = "segments",
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.vectorizer = vectorizer
        self.n_segments = n_segments
        self.mask_size = mask_size
        self.max_words = max_words
        self.split_lines = split_lines
        self.output = output
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _check_parameters(self) -> None:
        check_transformer(self.vectorizer, "vectorizer")
        check_mask_size(self.mask_size)

    def _check_length(self, sentences: Sentences) -> None:
        check_length(sentences)

    def _boundaries(self, sentences: Sentences, vectors: Matrix | None) -> IntArray:
        vectors = sentences.stem_counts if vectors is None else vectors
        return c99_boundaries(vectors, self.mask_size, self.n_segments)
