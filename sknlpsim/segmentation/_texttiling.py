"""Hearst's TextTiling: cut in the valleys of the similarity between blocks of words."""

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Matrix
from sknlpsim._core.checks import check_count, check_option
from sknlpsim.segmentation._base import BaseSegmenter
from sknlpsim.segmentation._sentences import Sentences, number_terms
from sknlpsim.segmentation._vectors import block_cosines, term_cosines
from sknlpsim.text import stop_words

# How many deviations below the mean depth a valley may be.
_CUTOFFS = {"conservative": 0.5, "liberal": 1.0}
# The least distance between two valleys, in runs.
_SPACING = 4
# A flat stretch has depths of rounding errors.
_LEAST_DEPTH = 1e-9
# If the valleys are too few, this many sentences on either side of a gap are compared.
_SPARE_WIDTH = 3


class TextTilingSegmenter(BaseSegmenter):
    """Cut documents with Hearst's TextTiling, in any language.

    It compares the words in the blocks on either side of each gap, and cuts at the
    sentence ends nearest to the deepest valleys. The scores are those of nltk. It is a
    baseline, and cuts natural text far too often; prefer :class:`TopicSegmenter`.
    Time and memory are linear, and a document has at most 250,000 sentences.

    Parameters
    ----------
    n_segments : int, default=None
        The number of segments in each document; the deepest valleys are kept, whatever
        `cutoff`. If they are too few, the rest fall where sentences agree least.
    run_length : int, default=20
        The words in a run, stop words included: Hearst's w. Gaps lie between runs.
    block_size : int, default=10
        The runs in a block: Hearst's k.
    cutoff : {"conservative", "liberal"}, default="conservative"
        A valley must be deeper than the mean depth minus half a standard deviation.
        "liberal" subtracts a whole one, and so cuts more often.
    max_words, split_lines, output, n_jobs, verbose
        As for :class:`TopicSegmenter`.

    Examples
    --------
    >>> from sknlpsim import TextTilingSegmenter
    >>> text = "The storm closed the harbour. " * 40 + "Knead the bread dough. " * 50
    >>> segments = TextTilingSegmenter(n_segments=2).fit_transform([text])[0]
    >>> [segment.text[:15] for segment in segments]
    ['The storm close', 'Knead the bread']
    """

    def __init__(
        self,
        *,
        n_segments: int | None = None,
        run_length: int = 20,
        block_size: int = 10,
        cutoff: str = "conservative",
        max_words: int | None = None,
        split_lines: bool = False,
        output: str = "segments",
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.n_segments = n_segments
        self.run_length = run_length
        self.block_size = block_size
        self.cutoff = cutoff
        self.max_words = max_words
        self.split_lines = split_lines
        self.output = output
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _check_parameters(self) -> None:
        check_count(self.run_length, "run_length")
        check_count(self.block_size, "block_size")
        check_option(self.cutoff, "cutoff", _CUTOFFS)

    def _boundaries(self, sentences: Sentences, vectors: Matrix | None) -> IntArray:
        terms, words, offsets = number_terms(sentences.tokens)
        run_length = min(int(self.run_length), max(len(words), 1))
        ignored = stop_words(sentences.document.lang)
        is_content = np.array([term not in ignored for term in terms], dtype=bool)
        block_size = min(int(self.block_size), len(words))
        depths = depth_scores(
            smooth(gap_scores(words, is_content, run_length, block_size))
        )
        cutoff = 0.0
        if self.n_segments is None and len(depths):
            cutoff = depths.mean() - _CUTOFFS[self.cutoff] * depths.std()
        cuts = _nearest_sentences((valleys(depths, cutoff) + 1) * run_length, offsets)
        if self.n_segments is None:
            return np.sort(cuts)
        if len(cuts) < self.n_segments - 1:
            agreement = block_cosines(sentences.stem_counts, _SPARE_WIDTH)
            spare = np.argsort(agreement, kind="stable") + 1
            cuts = np.r_[cuts, spare[~np.isin(spare, cuts)]]
        return np.sort(cuts[: self.n_segments - 1])


def gap_scores(
    words: IntArray, is_content: Array, run_length: int, block_size: int
) -> Array:
    """The cosine of the blocks around each gap; near an end, both blocks shrink."""
    offsets = np.r_[0 : len(words) : run_length, len(words)]
    gaps = np.arange(1, len(offsets) - 1)
    widths = np.minimum(gaps, gaps[::-1]).clip(max=block_size)
    return term_cosines(words, offsets, is_content * 1.0, widths)


def smooth(scores: Array) -> Array:
    """Take the mean of three, with the ends padded as nltk pads them."""
    if len(scores) < 3:
        return scores
    padded = np.r_[2 * scores[0] - scores[2], scores, scores[-1]]
    return np.convolve(np.full(3, 1 / 3), padded, mode="valid")


def depth_scores(scores: Array) -> Array:
    """How far each score lies below the peaks on both sides; 0 near the ends."""
    depths = _peaks_before(scores) + _peaks_before(scores[::-1])[::-1] - 2 * scores
    margin = min(max(len(scores) // 10, 2), 5)
    depths[:margin] = depths[-margin:] = 0
    return depths


def valleys(depths: Array, cutoff: float) -> IntArray:
    """The gaps deeper than `cutoff`, deepest first, except those near a deeper one."""
    order = np.argsort(depths, kind="stable")[::-1]
    found, is_free = [], np.ones(len(depths), dtype=bool)
    for gap in order[depths[order] > max(cutoff, _LEAST_DEPTH)].tolist():
        if is_free[gap]:
            found.append(gap)
            is_free[max(0, gap + 1 - _SPACING) : gap + _SPACING] = False
    return np.array(found, dtype=np.intp)


def _peaks_before(scores: Array) -> Array:
    """Climb back from each score for as long as the scores do not fall."""
    is_peak = np.diff(scores, prepend=-np.inf) > 0
    return scores[np.maximum.accumulate(np.arange(len(scores)) * is_peak)]


def _nearest_sentences(places: IntArray, offsets: IntArray) -> IntArray:
    """The boundary nearest to each place among the words: once each, in that order."""
    starts = offsets[1:-1]
    nearest = np.searchsorted((starts[1:] + starts[:-1]) / 2, places) + 1
    return np.array([*dict.fromkeys(nearest.tolist())], dtype=np.intp)
