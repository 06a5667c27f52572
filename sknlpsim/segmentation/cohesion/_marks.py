"""What the layout of a text, or the delivery of a talk, says of its boundaries."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sknlpsim._core.arrays import Array, Span
from sknlpsim.segmentation._sentences import Sentences
from sknlpsim.segmentation.passages import _costs as prices
from sknlpsim.segmentation.passages._outline import sentence_prices

# Log odds of a boundary, against a gap of which nothing is known.
_HEADING, _INSIDE_BLOCK = 15.0, -5.0
# Up to about this many sentences, a paragraph or a speaker's turn keeps to one topic.
_MIXED_PARAGRAPH, _MIXED_TURN = 20, 4
# Most paragraphs go on with the topic, so `Marks.caution` is never lower than this.
_LEAST_CAUTION = 0.2
# Speakers draw breath for up to a second, and this share of pauses mean nothing.
_BREATH, _USUAL_PAUSES = 1.0, 0.85
# The log odds for a pause that is e times the usual, and the most for any pause and for
# a rare mark. Both may have other causes, so even together they do not force a cut.
_PER_LOG_PAUSE, _MOST_FOR_PAUSE, _MOST_FOR_RARITY = 2.0, 2.5, 2.0


class Marks(NamedTuple):
    """A value for each gap."""

    log_odds: Array
    # A boundary costs extra because wording drifts within a topic. This is the share of
    # that extra cost which is charged: 1 at most gaps, and less at a paragraph break.
    caution: Array


def marks_of(sentences: Sentences) -> Marks:
    """Read headings and paragraph breaks, pauses and changes of speaker."""
    document, text = sentences.document, sentences.document.main_text
    if sentences.spans is not None and ("\n" in text or "\r" in text):
        return _layout(_gap_prices(sentences, sentences.spans))
    log_odds = np.zeros(len(sentences) - 1)
    if document.speakers is not None:
        log_odds += _turns(np.array(document.speakers, dtype=object))
    if document.times is not None:
        log_odds += pause_log_odds(np.array(document.times))
    return Marks(log_odds, np.ones(len(log_odds)))


def _gap_prices(sentences: Sentences, spans: list[Span]) -> Array:
    if sentences.are_punctuated or sentences.document.format != "text":
        return sentence_prices(sentences)[1:]
    # In captions every line looks like a title, and only blank lines say anything.
    text = sentences.document.main_text
    spaces = (text[end:start] for (_, end), (start, _) in pairwise(spans))
    is_blank = [len(f"{space}.".splitlines()) > 2 for space in spaces]
    return np.where(is_blank, prices.PARAGRAPH, prices.SENTENCE)


def _layout(gaps: Array) -> Marks:
    """Tell the kind of each gap by the price that the outline puts on a cut there."""
    is_heading, is_title = gaps == prices.HEADING, gaps == prices.TITLE
    # Without blank lines, a line is a paragraph.
    is_break = gaps <= (prices.PARAGRAPH if prices.PARAGRAPH in gaps else prices.LINE)
    log_odds = _wholeness(is_break, _MIXED_PARAGRAPH)
    log_odds[np.isin(gaps, prices.INSIDE_BLOCK)] = _INSIDE_BLOCK
    # A short line without a full stop may also name a speaker, but then it is frequent.
    log_odds[is_title], log_odds[is_heading] = _rarity(is_title), _HEADING
    # A break after every sentence says nothing.
    share = max(is_break.sum() / max(len(gaps), 1), _LEAST_CAUTION)
    return Marks(log_odds, np.where(is_break, share, 1))


def _turns(speakers: Array) -> Array:
    is_turn = speakers[1:] != speakers[:-1]
    return _wholeness(is_turn, _MIXED_TURN) + is_turn * _rarity(is_turn)


def _rarity(is_marked: Array) -> float:
    """The log odds of a boundary at a kind of mark: the rarer it is, the higher."""
    spacing = (1 + len(is_marked)) / (1 + is_marked.sum())
    return np.log(spacing / _MIXED_TURN).clip(0, _MOST_FOR_RARITY)


def _wholeness(is_break: Array, mixed_length: int) -> Array:
    """Log odds against a boundary inside a paragraph or turn, most in a short one."""
    run = np.cumsum(np.r_[0, is_break])
    log_odds = -np.log1p((mixed_length / np.bincount(run)[run[1:]]) ** 2)
    return np.where(is_break | ~is_break.any(), 0, log_odds)


def pause_log_odds(times: Array) -> Array:
    """A pause counts as far as it is longer than this recording's usual ones."""
    pauses = times[1:, 0] - np.maximum.accumulate(times[:-1, 1])
    usual = _BREATH + max(np.quantile(pauses, _USUAL_PAUSES, method="lower"), 0)
    log_odds = _PER_LOG_PAUSE * np.log(np.maximum(pauses / usual, 1))
    return log_odds.clip(max=_MOST_FOR_PAUSE)
