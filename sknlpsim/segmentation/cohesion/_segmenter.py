"""The recommended segmenter: exact search over costs fitted to each document."""

from typing import Any

import numpy as np

from sknlpsim._core.arrays import IntArray, Matrix
from sknlpsim._core.checks import check_count, check_number, check_option
from sknlpsim._core.messages import option
from sknlpsim._core.nesting import check_transformer
from sknlpsim._core.parallel import map_items, workers
from sknlpsim.segmentation._base import BaseSegmenter
from sknlpsim.segmentation._costs import Costs, add_shortfall_costs
from sknlpsim.segmentation._labels import Labels
from sknlpsim.segmentation._search import (
    MAX_CANDIDATES,
    check_search_size,
    count_within,
    longest_segment,
    search,
)
from sknlpsim.segmentation._sentences import Sentences
from sknlpsim.segmentation.chapters._chapter import SHORTEST_CHAPTER
from sknlpsim.segmentation.cohesion._boundary_model import (
    BoundaryModel,
    expected_pk_costs,
    fit_boundary_model,
    fit_validated_model,
    gap_log_odds,
    stacked,
)
from sknlpsim.segmentation.cohesion._gap_features import GapFeatures, gap_features
from sknlpsim.segmentation.cohesion._priors import untrained_costs
from sknlpsim.segmentation.cohesion._recordings import (
    Habits,
    episode_features,
    learn_habits,
    recording_costs,
)

# The cost of a segment that is too short outweighs any evidence. It is finite, so that
# a document that is itself too short still makes one segment.
_UNDER_FLOOR = 1e9
# The seconds give way to `n_segments` and `min_words`, and then the evidence counts.
_TOO_BRIEF = 1e4


class TopicSegmenter(BaseSegmenter):
    """Cut documents where their topic changes; the segmenter to try first.

    It finds the most probable segmentation exactly, by dynamic programming, with each
    segment a bag of words of its own. The prior and the cost of a boundary are
    estimated from each document, so it needs no count and may find no boundary.
    Headings and paragraph breaks make a boundary likelier.

    In a document with times it looks for chapters of a few minutes, and never of under
    ten seconds. Announcements, questions, turns, pauses and fresh words show where they
    start. Given the published start times of earlier episodes, `fit` learns how long a
    show's chapters are, and what opens them.

    Given a label for each sentence, `fit` learns where boundaries fall in that kind of
    text: from cohesion, marks, sentence length, position and cue words. It keeps what
    it learned only if that does better on held-out text.

    To keep time and memory linear, a segment has at most 1,000 sentences, or twice the
    mean if `n_segments` calls for more. A document has at most 250,000.

    Parameters
    ----------
    vectorizer : transformer, default=None
        Turns a list of sentences into a matrix, such as embeddings, whose evidence is
        added to that of the words. A copy is fitted on all sentences, with corpus-wide
        segment numbers as its ``y`` if `fit` is given labels.
    n_segments : int, default=None
        The number of segments in each document. None estimates it.
    penalty : float, default=1.0
        Use about 0.5 for more segments, and about 2 for fewer. It multiplies the
        evidence that a boundary needs, and the usual length of a recording's chapters;
        with a learned model, it divides the odds.
    learn_boundaries : "auto" or bool, default="auto"
        Whether labels train a model of boundaries. "auto" cross-validates it, tunes
        how readily it cuts, and drops it unless it clearly beats the untrained search.
        True keeps it untested. Start times need no test, since a few move the defaults
        only a little. With False the labels reach only `vectorizer`.
    min_words : int, default=None
        No segment is shorter, unless the document is or `max_words` demands it. Even
        with None, a very short segment of a long text needs strong evidence.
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
    validation_pk_ : dict of str to float
        The mean Pk on the labelled documents of the cross-validated model
        (``"learned"``), of the ``"untrained"`` search and of ``"no boundary"``. Empty
        if nothing was cross-validated.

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
        learn_boundaries: str | bool = "auto",
        min_words: int | None = None,
        max_words: int | None = None,
        split_lines: bool = False,
        output: str = "segments",
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.vectorizer = vectorizer
        self.n_segments = n_segments
        self.penalty = penalty
        self.learn_boundaries = learn_boundaries
        self.min_words = min_words
        self.max_words = max_words
        self.split_lines = split_lines
        self.output = output
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _check_parameters(self) -> None:
        check_transformer(self.vectorizer, "vectorizer")
        check_number(self.penalty, "penalty", above_low=True)
        check_option(self.learn_boundaries, "learn_boundaries", ["auto", True, False])
        check_count(self.min_words, "min_words", optional=True)
        if self.min_words and self.max_words and self.min_words > self.max_words:
            raise ValueError(
                f"{option('min_words')}={self.min_words} cannot fit in "
                f"{option('max_words')}={self.max_words}."
            )

    def _check_length(self, sentences: Sentences) -> None:
        super()._check_length(sentences)
        check_search_size(sentences, self.n_segments, "penalty")

    def _learn(self, corpus: list[Sentences], labels: Labels | None) -> None:
        self._model: BoundaryModel | None = None
        self._habits: Habits | None = None
        self.validation_pk_: dict[str, float] = {}
        if labels is None or not self.learn_boundaries:
            return
        timed = [i for i, one in enumerate(corpus) if len(one.document.times or ()) > 1]
        if episodes := [corpus[i] for i in timed]:
            features = map_items(_listen, episodes, self, **workers(self, "Listening"))
            clocks = [episode.clock for episode in episodes]
            self._habits = learn_habits(clocks, [*features], [labels[i] for i in timed])
        if not labels.are_times:
            self._learn_model(corpus, labels)

    def _learn_model(self, corpus: list[Sentences], labels: list[IntArray]) -> None:
        is_boundary = np.concatenate([np.diff(row) for row in labels]) > 0
        if is_boundary.all() or not is_boundary.any():
            raise ValueError(
                "y must show both a boundary and two neighbouring sentences without "
                "one. Label more documents, or fit without y."
            )
        corpus = [sentences for sentences in corpus if len(sentences) > 1]
        labels = [row for row in labels if len(row) > 1]
        described = map_items(
            _describe, corpus, self, **workers(self, "Describing gaps")
        )
        features, untrained = map(list, zip(*described, strict=True))
        if self.learn_boundaries == "auto":
            self._model, self.validation_pk_ = fit_validated_model(
                stacked(features), labels, untrained, self.n_segments
            )
        else:
            self._model = fit_boundary_model(stacked(features), is_boundary)

    def _boundaries(self, sentences: Sentences, vectors: Matrix | None) -> IntArray:
        longest = longest_segment(len(sentences), self.n_segments)
        if self.min_words is not None:
            room = _room_for_floor(sentences, self.min_words, self.n_segments)
            longest = max(longest, room)
        if self._model is None:
            costs = self._costs(sentences, vectors, longest, self.penalty)
        else:
            log_odds = gap_log_odds(self._model, gap_features(sentences, vectors))
            costs = expected_pk_costs(
                log_odds - np.log(self.penalty),
                longest,
                has_count=self.n_segments is not None,
            )
        return search(*_with_floors(costs, sentences, self.min_words), self.n_segments)

    def _costs(
        self, sentences: Sentences, vectors: Matrix | None, longest: int, penalty: float
    ) -> Costs:
        """The costs without a model of boundaries."""
        if sentences.document.times is None:
            return untrained_costs(sentences, vectors, longest, penalty)[0]
        return recording_costs(
            sentences, vectors, longest, penalty, self.n_segments, self._habits
        )


def _listen(sentences: Sentences, segmenter: TopicSegmenter) -> GapFeatures:
    return episode_features(sentences, segmenter._vectors(sentences))


def _describe(
    sentences: Sentences, segmenter: TopicSegmenter
) -> tuple[GapFeatures, IntArray]:
    """Return the features of the gaps, and the boundaries that a model must beat."""
    vectors = segmenter._vectors(sentences)
    count = count_within(segmenter.n_segments, len(sentences))
    # `penalty` is left out, so that it scales whichever rule wins.
    longest = longest_segment(len(sentences), count)
    untrained = search(*segmenter._costs(sentences, vectors, longest, 1.0), count)
    return gap_features(sentences, vectors), untrained


def _with_floors(costs: Costs, sentences: Sentences, min_words: int | None) -> Costs:
    """Rule out, in place, the segments that are too short or hold only a loop."""
    segments, boundary = costs
    if min_words is not None:
        add_shortfall_costs(
            segments, sentences.lengths, min_words, lambda _: _UNDER_FLOOR
        )
    if sentences.document.times is None:
        return costs
    starts, ends = np.array(sentences.document.times).T
    # In a list the first chapter starts at 0:00, and each lasts until the next.
    edges = np.maximum.accumulate(np.r_[0, starts[1:], ends.max()])
    add_shortfall_costs(
        segments, np.diff(edges), SHORTEST_CHAPTER, lambda _: _TOO_BRIEF
    )
    is_said = np.array([*map(bool, sentences.said)])
    may_open = is_said[1:] & np.logical_or.accumulate(is_said[:-1])
    return Costs(segments, boundary + _TOO_BRIEF * ~may_open)


def _room_for_floor(
    sentences: Sentences, min_words: int, n_segments: int | None
) -> int:
    """How many sentences a segment may need to reach `min_words`; or an error."""
    ends = np.r_[0, np.cumsum(sentences.lengths)]
    stops, n = np.searchsorted(ends, ends[:-1] + min_words), len(sentences)
    n_fitting = stop = 0
    while stop < n and (stop := stops[stop]) <= n:
        n_fitting += 1
    if n_segments is not None and n_segments > max(n_fitting, 1):
        raise ValueError(
            f"{sentences.where} has room for {n_fitting} segment(s) of "
            f"{option('min_words')}={min_words}, too few for "
            f"{option('n_segments')}={n_segments}. Lower one of them."
        )
    # The last segment may have to take in a rest that is almost as long.
    longest = min(n, 2 * int(np.max(stops - np.arange(n))))
    if n * longest > MAX_CANDIDATES:
        raise ValueError(
            f"{sentences.where} has {n:,} sentences, too many for an exact search with "
            f"{option('min_words')}={min_words}. Lower it, or pass the document's "
            "parts separately."
        )
    return longest
