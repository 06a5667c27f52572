"""The signs by which speech shows a new subject, before the subject's words arrive."""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sknlpsim._core.arrays import Array, IntArray, Matrix, Sparse
from sknlpsim.segmentation._sentences import Sentences
from sknlpsim.segmentation.chapters._announcements import is_question, says
from sknlpsim.segmentation.cohesion._gap_features import waits
from sknlpsim.segmentation.cohesion._marks import pause_log_odds
from sknlpsim.segmentation.cohesion._priors import cohesion_log_odds

# What each sign adds to the log odds that a sentence opens a chapter. These are round
# values between those of an interview show and of a show with two hosts.
WEIGHTS = {
    # Its own phrases, by their kinds in announcements.toml.
    "next": 2.2,
    "moves": 1.5,
    "invites": 0.8,
    "opens": 0.4,
    "continues": -0.7,
    # People lead up to an announcement or a question, and answer one that was asked.
    "announces_soon": 1.0,
    "asks_soon": 0.5,
    "question_soon": 0.3,
    "question_before": -0.4,
    # The words; the first three are in standard deviations.
    "fresh": 0.2,
    "fresh_after": 0.3,
    "spent_before": 0.3,
    "cohesion": 0.3,
    "cut_by_words": 0.7,
    # The delivery. A host is whoever asks more questions than the others.
    "pause": 1.0,
    "turn": 0.5,
    "turn_asks": 0.5,
    "host": 1.0,
    "host_turn": 1.0,
}
# A subject is announced up to this many sentences before its words arrive.
LEAD = 3
# In seconds: about three sentences.
_SOON = 20.0
# A word is fresh if it was not said for three minutes and comes again within two.
_LONG_AGO, _AGAIN = 180.0, 120.0
# Shorter questions are tags such as "Right?", and shorter turns only show attention.
_QUESTION_WORDS, _TURN_WORDS = 4, 15
# Each speaker starts with this many sentences at the recording's rate of questions.
_IMAGINED_SENTENCES = 20
# A lecturer's questions are rhetorical, so in a monologue cohesion counts this many
# times. Replies a minute tell it from a conversation: up to the first, from the second.
_IN_MONOLOGUE, _REPLIES = 4.0, (0.2, 0.6)
# Words recur within a subject from `_SOON` to this many seconds later.
_SUBJECT = 90.0
# A ratio of counts starts with this many on both sides, so that a few show nothing.
_IMAGINED_MATCHES = 10


def signs_of(
    sentences: Sentences, vectors: Matrix | None, cuts: IntArray
) -> dict[str, Array]:
    """Measure each sign of `WEIGHTS` at each sentence; `cuts` are by words alone."""
    starts, lang = sentences.clock[:-1], sentences.document.lang
    kinds = ("next", "moves", "invites", "opens", "continues", "asks")
    signs = {kind: says(kind, sentences.tokens, lang) for kind in kinds}
    if not sentences.are_punctuated:  # Lines of captions begin anywhere.
        del signs["opens"], signs["continues"]
    announces = signs["next"] | signs["moves"]
    questions = np.array([*map(is_question, sentences.said)])
    questions &= sentences.lengths >= _QUESTION_WORDS
    asks, cohesion = signs.pop("asks"), cohesion_log_odds(sentences, vectors)
    extra = np.interp(_replies_a_minute(sentences), _REPLIES, (_IN_MONOLOGUE - 1, 0))
    signs |= {
        "announces_soon": (within(announces, starts, 0, _SOON) > 0) & ~announces,
        "asks_soon": within(asks, starts, 0, _SOON) > 0,
        "question_soon": within(questions, starts, 0, _SOON) > 0,
        "question_before": within(questions, starts, -_SOON, 0) > 0,
        "cohesion": _stressed(np.arcsinh(np.r_[cohesion[0], cohesion]), extra),
        "cut_by_words": _stressed(np.isin(range(len(starts)), cuts), extra),
        "pause": np.r_[0, pause_log_odds(np.array(sentences.document.times))],
    }
    signs |= _fresh_words(sentences.stem_counts, starts)
    if sentences.document.speakers is not None:
        signs |= _turns(sentences, questions if questions.any() else asks)
    return {name: signs.get(name, 0 * starts).astype(float) for name in WEIGHTS}


def within(values: Array, times: Array, first: float, last: float) -> Array:
    """For each of the rising times, sum the values from `first` to `last` after it."""
    totals = np.r_[0, np.cumsum(values)]
    after, before = (np.searchsorted(times, times + shift) for shift in (last, first))
    return totals[after] - totals[before]


def drift(sentences: Sentences) -> float:
    """How many times more often words recur soon than by chance: 1 on one subject."""
    starts, uses = sentences.clock[:-1], sentences.stem_counts.tocsc()
    sizes = np.diff(sentences.stem_counts.indptr)
    # Each stem gets a stretch of one line of time, far from those of the others.
    stems = np.repeat(np.arange(uses.shape[1]), np.diff(uses.indptr))
    end = sentences.clock[-1] + _SUBJECT
    times, ones = starts[uses.indices] + 2 * end * stems, np.ones(uses.nnz)
    soon, ever = (within(ones, times, _SOON, last).sum() for last in (_SUBJECT, end))
    near, far = (sizes @ within(sizes, starts, _SOON, last) for last in (_SUBJECT, end))
    by_chance = ever * near / max(far, 1)
    return float((soon + _IMAGINED_MATCHES) / (by_chance + _IMAGINED_MATCHES))


def _stressed(values: Array, extra: float) -> Array:
    """Count the words `extra` times more, also for the sentences that lead to them."""
    ahead = sliding_window_view(np.pad(values, (0, LEAD), "edge"), LEAD + 1)
    return values + extra * ahead.max(axis=1)


def _replies_a_minute(sentences: Sentences) -> float:
    replies = says("replies", sentences.tokens, sentences.document.lang)
    if speakers := sentences.document.speakers:
        replies[1:] |= [before != after for before, after in pairwise(speakers)]
    return float(60 * replies.sum() / max(sentences.clock[-1], 1))


def _fresh_words(stems: Sparse, starts: Array) -> dict[str, Array]:
    """Count the words that come into use, and those that go out of it."""
    sentence, since, until = waits(stems, starts)
    fresh, spent = (
        np.bincount(sentence, (away > _LONG_AGO) & (near < _AGAIN), len(starts))
        for away, near in ((since, until), (until, since))
    )

    def rise(counts: Array) -> Array:
        return within(counts, starts, 0, _SOON) - within(counts, starts, -_SOON, 0)

    signs = {
        "fresh": np.sqrt(fresh),
        "fresh_after": rise(fresh),
        "spent_before": -rise(spent),
    }
    return {name: sign / (sign.std() or 1) for name, sign in signs.items()}


def _turns(sentences: Sentences, questions: Array) -> dict[str, Array]:
    names = np.array(sentences.document.speakers, dtype=str)
    speakers = np.unique(names, return_inverse=True)[1]
    is_new = np.diff(speakers, prepend=-1) != 0
    turns = np.cumsum(is_new) - 1
    opens = is_new & (np.bincount(turns, sentences.lengths)[turns] >= _TURN_WORDS)
    usual = (questions.sum() + 1) / len(questions)
    asked = np.bincount(speakers, questions) + _IMAGINED_SENTENCES * usual
    rates = asked / (np.bincount(speakers) + _IMAGINED_SENTENCES)
    host = np.log(rates / usual).clip(-1, 1)[speakers]
    return {
        "turn": opens,
        "turn_asks": opens & (np.bincount(turns, questions)[turns] > 0),
        "host": host,
        "host_turn": opens * host.clip(min=0),
    }
