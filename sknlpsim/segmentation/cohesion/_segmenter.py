"""The recommended segmenter: exact search over costs fitted to each document."""

from typing import Any

import numpy as np

from sknlpsim._nesting import check_transformer
from sknlpsim._parallel import map_items
from sknlpsim._parameters import check_number
from sknlpsim._typing import IntArray, Matrix
from sknlpsim.segmentation._base import BaseSegmenter
from sknlpsim.segmentation._search import (
    LONGEST_SEGMENT,
    best_boundaries,
    best_boundaries_for_count,
)
from sknlpsim.segmentation._sentences import Sentences
from sknlpsim.segmentation._vectors import vectorize
from sknlpsim.segmentation.cohesion._boundary_model import (
    expected_pk_costs,
    fit_boundary_model,
    gap_log_odds,
)
from sknlpsim.segmentation.cohesion._gap_features import GapFeatures, gap_features
from sknlpsim.segmentation.cohesion._priors import Costs, vector_costs, word_costs
from sknlpsim.text import Document

# The band of costs then takes 1 GB, and the search for a given count about a minute.
MAX_CANDIDATES = 250_000_000
MAX_STEPS = 50_000_000_000


class TopicSegmenter(BaseSegmenter):
    """Cut documents where their topic changes; the segmenter to try first.

    It finds the most probable segmentation exactly, by dynamic programming, with each
    segment a bag of words of its own. The prior and the cost of a boundary are
    estimated from each document, so it needs no count and may find no boundary. Given
    labels, `fit` also learns where boundaries fall in that kind of text: from cohesion,
    sentence length, position and cue words.

    Time and memory are linear. For that, a segment has at most 1,000 sentences (or
    twice the mean, given `n_segments`), and a document at most 250,000.

    Parameters
    ----------
    vectorizer : transformer, default=None
        Turns a list of sentences into a matrix, such as embeddings. A segment then
        costs the scatter of its rows, scaled to length 1. A copy is fitted on all
        sentences, with corpus-wide segment numbers as its ``y`` if `fit` is given
        labels. None uses the words.
    n_segments : int, default=None
        The number of segments in each document. None estimates it.
    penalty : float, default=1.0
        Higher gives fewer segments. It scales the estimated evidence that a boundary
        needs, or divides its learned odds.
    max_words : int, default=None
        No segment is longer. One that would be is divided where its sentences agree
        least, even if that makes more than `n_segments`.
    split_lines : bool, default=False
        Whether every line end in a string closes a sentence, as in transcripts.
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
    >>> from sknlpsim import TopicSegmenter
    >>> text = (
    ...     "The storm closed the harbour. Ships wait for the storm to pass. "
    ...     "The harbour opens to ships on Monday. Knead the dough well. "
    ...     "Let the dough rise while the oven warms. Bake it in the hot oven."
    ... )
    >>> for segment in TopicSegmenter().fit_transform([text])[0]:
    ...     print(segment.start, segment.text[:20])
    0 The storm closed the
    102 Knead the dough well
    """

    def __init__(
        self,
        *,
        vectorizer: Any = None,
        n_segments: int | None = None,
        penalty: float = 1.0,
        max_words: int | None = None,
        split_lines: bool = False,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.vectorizer = vectorizer
        self.n_segments = n_segments
        self.penalty = penalty
        self.max_words = max_words
        self.split_lines = split_lines
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _check_parameters(self) -> None:
        check_transformer(self.vectorizer, "vectorizer")
        check_number(self.penalty, "penalty", above_low=True)

    def _check_length(self, sentences: Sentences) -> None:
        n = len(sentences)
        if n * LONGEST_SEGMENT > MAX_CANDIDATES:
            raise ValueError(
                f"{sentences.where} has {n:,} sentences; TopicSegmenter takes at most "
                f"{MAX_CANDIDATES // LONGEST_SEGMENT:,}. Pass its parts separately."
            )
        candidates = n * self._longest(n)
        steps = candidates * int(self.n_segments or 1)
        if candidates > MAX_CANDIDATES or steps > MAX_STEPS:
            raise ValueError(
                f"{sentences.where} has {n:,} sentences, too many for an exact search "
                f"with n_segments={self.n_segments}. Leave n_segments None, and steer "
                "the count with penalty or max_words."
            )

    def _learn(
        self,
        documents: list[Document],
        corpus: list[Sentences],
        labels: list[IntArray] | None,
    ) -> None:
        self._model = None
        if labels is None:
            return
        is_boundary = np.concatenate([np.diff(row) for row in labels]) > 0
        if is_boundary.all() or not is_boundary.any():
            raise ValueError(
                "y must show both a boundary and two neighbouring sentences without "
                "one. Label more documents, or fit without y."
            )
        features = map_items(
            _gap_features,
            [sentences for sentences in corpus if len(sentences) > 1],
            self.vectorizer_,
            n_jobs=self.n_jobs,
            verbose=self.verbose,
            description="Describing gaps",
        )
        self._model = fit_boundary_model(list(features), is_boundary)

    def _boundaries(self, sentences: Sentences, vectors: Matrix) -> IntArray:
        segments, boundary = self._costs(sentences, vectors)
        if self.n_segments is None:
            return best_boundaries(segments, boundary)
        return best_boundaries_for_count(segments, int(self.n_segments), boundary)

    def _costs(self, sentences: Sentences, vectors: Matrix) -> Costs:
        longest = self._longest(len(sentences))
        uses_words = self.vectorizer_ is None
        if self._model is not None:
            features = gap_features(sentences, None if uses_words else vectors)
            log_odds = gap_log_odds(self._model, features) - np.log(self.penalty)
            return expected_pk_costs(log_odds, longest, has_count=bool(self.n_segments))
        if uses_words:
            return word_costs(sentences, longest, self.penalty)
        return vector_costs(sentences, vectors, longest, self.penalty)

    def _longest(self, n_sentences: int) -> int:
        twice_the_mean = 2 * n_sentences // self.n_segments if self.n_segments else 0
        return min(n_sentences, max(LONGEST_SEGMENT, int(twice_the_mean)))


def _gap_features(sentences: Sentences, vectorizer: Any) -> GapFeatures:
    vectors = None if vectorizer is None else vectorize(vectorizer, sentences)
    return gap_features(sentences, vectors)
