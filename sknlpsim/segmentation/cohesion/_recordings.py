"""Cost the chapters of a recording, by the signs of speech and by minutes.

The signs and a log-normal prior on a chapter's length give each sentence its chance of
opening a chapter. A listener does not mind half a minute, so a cut earns the chances
near it, and the search takes the cuts that earn more than they cost.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from sknlpsim._core.arrays import Array, IntArray, Matrix, membership
from sknlpsim._core.compile import kernel
from sknlpsim.segmentation._costs import Costs, add_shortfall_costs
from sknlpsim.segmentation._search import LONGEST_SEGMENT, search
from sknlpsim.segmentation._sentences import Sentences, find_boundaries
from sknlpsim.segmentation.cohesion._boundary_model import (
    BoundaryModel,
    as_table,
    gap_log_odds,
    stacked,
)
from sknlpsim.segmentation.cohesion._gap_features import GapFeatures, cue_words
from sknlpsim.segmentation.cohesion._priors import untrained_costs, untrained_cuts
from sknlpsim.segmentation.cohesion._speech import (
    LEAD,
    WEIGHTS,
    drift,
    signs_of,
    within,
)

# An hour's chapters last five minutes. A longer recording has longer ones, since its
# list must stay readable: eight hours have chapters of ten minutes.
_USUAL_SECONDS, _HOUR, _GROWTH = 300.0, 3600.0, 1 / 3
# The deviation of a chapter's log length, and the longest one that counts, in means.
_SPREAD, _LONGEST = 0.7, 5
# A cut earns the chances within this share of a chapter, and within this many seconds.
_REACH_SHARE, _REACH = 1 / 8, 28.0
# The share of its earnings that a cut gets only at the very sentence.
_EXACT = 0.15
# A cut at random earns up to two reaches of a chapter, and a real one must earn more.
_PRICE = 0.275
# Words drift by this much in any whole episode. With less, the signs count less.
_FULL_DRIFT = 1.5
# What a sure chapter is worth beside the costs of words, in nats.
_NATS = 100.0
# Those costs count half at a stiffness of 1.1, and hardly at all from 1.5.
_DISTRUST = 8
# The usual length counts as this many chapters. A show's weights lie about this far
# from the usual ones, which are 0 for cue words.
_IMAGINED_CHAPTERS, _DEPARTURE = 100, 0.125


class Habits(BoundaryModel):
    """How the makers of a show set their chapters; the intercept is not used."""

    pace: float  # The length of their chapters, over the usual one.


def recording_costs(
    sentences: Sentences,
    vectors: Matrix | None,
    longest: int,
    penalty: float,
    n_segments: int | None,
    habits: Habits | None,
) -> Costs:
    """Add the evidence of speech to that of the words."""
    (costs, boundary), stiffness = untrained_costs(sentences, vectors, longest, penalty)
    cuts = search(costs, boundary, None)
    signs, clock = signs_of(sentences, vectors, cuts), sentences.clock
    if habits:
        log_odds = gap_log_odds(habits, _with_cues(signs, sentences))
    else:
        log_odds = np.sum([WEIGHTS[name] * signs[name] for name in WEIGHTS], axis=0)
    if n_segments is None:
        seconds = penalty * _usual_seconds(clock) * (habits["pace"] if habits else 1)
        trust = np.clip((drift(sentences) - 1) / (_FULL_DRIFT - 1), 0, 1)
    else:
        seconds, trust = max(clock[-1] / n_segments, 1), 1
    chances = chances_of(clock, _calibrated(clock, log_odds, seconds), seconds)[0]
    chances[0], reach = 0, min(_REACH_SHARE * seconds, _REACH)
    near = within(chances, clock[:-1], -reach, reach).clip(max=1)
    earned = trust * ((1 - _EXACT) * near + _EXACT * chances)

    # Between unrelated items, as in a bulletin, the words decide however short these
    # are. The more that neighbours share, the less the words can be trusted.
    of_words = stiffness**-_DISTRUST
    of_speech = _NATS * (1 - of_words) * trust
    # A cut that the words demand moves back to any better signs.
    behind = np.zeros(len(log_odds))
    for cut in cuts:
        lead = slice(max(cut - LEAD, 0), cut)
        behind[lead] = log_odds[cut] - log_odds[lead]
    costs *= of_words
    # Two cuts must not earn the same chances.
    add_shortfall_costs(costs, np.diff(clock), 2 * reach, lambda _: of_speech)
    return Costs(
        costs, of_words * (boundary + behind[1:]) + of_speech * (_PRICE - earned[1:])
    )


def episode_features(sentences: Sentences, vectors: Matrix | None) -> GapFeatures:
    """Describe the start of each sentence by its signs and its words."""
    signs = signs_of(sentences, vectors, untrained_cuts(sentences, vectors))
    return _with_cues(signs, sentences)


def learn_habits(
    clocks: list[Array], features: list[GapFeatures], labels: list[IntArray]
) -> Habits:
    """Find the most probable habits, with the usual ones as their prior."""
    opens = np.concatenate([*map(_findable_starts, clocks, labels)])
    n_usual = sum(max(clock[-1] / _usual_seconds(clock), 1) for clock in clocks)
    pace = float((n_usual / opens.sum()) ** (n_usual / (n_usual + _IMAGINED_CHAPTERS)))
    seconds = [pace * _usual_seconds(clock) for clock in clocks]
    measures, cues, kept = as_table(stacked(features))
    # Each episode has an intercept, as it will when it is cut.
    intercepts = membership(np.repeat(np.arange(len(labels)), [*map(len, labels)]))
    table = sparse.hstack([_DEPARTURE * measures, _DEPARTURE * cues, intercepts], "csr")
    usual, edges = np.array([*WEIGHTS.values()]), np.cumsum([*map(len, labels)])[:-1]
    rows = np.split(measures @ usual, edges)
    offset = np.concatenate([*map(_calibrated, clocks, rows, seconds)])

    def loss(changes: Array) -> tuple[float, Array]:
        log_odds = offset + table @ changes
        found = map(chances_of, clocks, np.split(log_odds, edges), seconds)
        chances, totals = zip(*found, strict=True)
        return (
            sum(totals) - log_odds[opens].sum() + changes @ changes / 2,
            (np.concatenate(chances) - opens) @ table + changes,
        )

    start = np.zeros(table.shape[1])
    changes = (
        _DEPARTURE * minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-3).x
    )
    of_signs, of_cues, _ = np.split(changes, [len(usual), len(usual) + len(kept)])
    weights = dict(zip(WEIGHTS, (usual + of_signs).tolist(), strict=True))
    return Habits(
        measure_weights=weights,
        cues=kept,
        cue_weights=of_cues,
        intercept=0.0,
        pace=pace,
    )


def chances_of(clock: Array, log_odds: Array, seconds: float) -> tuple[Array, float]:
    """Each sentence's chance of opening a chapter, and the log weight of all lists."""
    lengths = np.arange(1, _LONGEST * min(seconds, clock[-1]) + 2)
    logs = np.log(lengths / seconds) + _SPREAD**2 / 2
    prior = -((logs / _SPREAD) ** 2) / 2 - logs
    opening = np.r_[log_odds, 0]
    before = _log_totals(clock, opening, prior)
    after = _log_totals(clock[-1] - clock[::-1], opening[::-1].copy(), prior)[::-1]
    return np.exp(before + after + opening - after[0] - opening[0])[:-1], before[-1]


@kernel
def _log_totals(clock: Array, opening: Array, prior: Array) -> Array:
    """At each edge of a sentence, the log weight of all ways to cut what is before."""
    totals = np.zeros(len(clock))
    for stop in range(1, len(clock)):
        top, total = -np.inf, 0.0
        for start in range(stop - 1, max(stop - LONGEST_SEGMENT, 0) - 1, -1):
            length = min(int(clock[stop] - clock[start] + 0.5001), len(prior) - 1)
            weight = totals[start] + opening[start] + prior[length]
            if weight > top:
                top, total = weight, total * np.exp(top - weight)
            total += np.exp(weight - top)
            if length == len(prior) - 1 and start + 1 < stop:
                break
        totals[stop] = top + np.log(total)
    return totals


def _usual_seconds(clock: Array) -> float:
    return float(_USUAL_SECONDS * max(clock[-1] / _HOUR, 1) ** _GROWTH)


def _with_cues(signs: dict[str, Array], sentences: Sentences) -> GapFeatures:
    return GapFeatures(signs, cue_words([[], *sentences.tokens]))


def _findable_starts(clock: Array, labels: IntArray) -> Array:
    """Mark the first sentence of each chapter, after joining those that are too short.

    Two cuts cannot lie within two reaches, so a "Welcome" or a sponsor's line would
    only teach it to cut the rest more often.
    """
    opens, last = np.arange(len(labels)) == 0, 0.0
    reach = min(_REACH_SHARE * clock[-1] / (labels[-1] + 1), _REACH)
    for cut in find_boundaries(labels):
        if min(clock[cut] - last, clock[-1] - clock[cut]) >= 2 * reach:
            opens[cut], last = True, clock[cut]
    return opens


def _calibrated(clock: Array, log_odds: Array, seconds: float) -> Array:
    """Shift the odds until chapters last `seconds` on average.

    So a sign counts for less in a show that is full of it.
    """
    wanted = max(clock[-1] / seconds, 1)
    log_odds = log_odds + np.log(wanted) - np.logaddexp.reduce(log_odds)
    for _ in range(3):
        # The prior on lengths holds the count, which so follows the root of the odds.
        log_odds += 2 * np.log(wanted / chances_of(clock, log_odds, seconds)[0].sum())
    return log_odds
