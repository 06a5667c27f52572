"""Turn the scores of a clause's words by scales, excess, comparison and negation."""

from collections import defaultdict
from typing import Any

NEGATION_REACH = 4
# From a thing to its quality, and from "could" or "never" to a comparison.
_REACH = 5
PLAIN = 0.5  # The score of a word that is neither faint nor strong.
# "It doesn't charge" complains without a word of sentiment.
_BARE_NEGATION = -0.1
# A trouble is a complaint, but a verdict beside it prevails: "great for stress".
TROUBLE = -0.4
_NEGATIONS = ("negation", "negation after", "negation either way", "harmless negation")

Scores = dict[int, float]  # By the place of the word.
Places = defaultdict[Any, list[tuple[int, int]]]  # The spans of each rule and role.


def apply_constructions(scores: Scores, places: Places) -> None:
    """Change the scores by each construction of which the clause has a word."""
    if len(places) > 1:
        _apply_scales(scores, places)
    if not _TRIGGERS.isdisjoint(places):
        for triggers, apply in _CONSTRUCTIONS.items():
            if not places.keys().isdisjoint(triggers):
                apply(scores, places)


def _apply_scales(scores: Scores, places: Places) -> None:
    """A loud speaker is good, and a loud fan is bad."""
    nearest: dict[int, int] = {}
    for role, spans in places.items():
        if isinstance(role, tuple) and role[1] and (things := places.get((role[0], 0))):
            for start, end in spans:
                gap = min(max(start - b, a - end) for a, b in things)
                if 0 <= gap < nearest.get(start, _REACH):
                    nearest[start], scores[start] = gap, PLAIN * role[1]


def _apply_excess(scores: Scores, places: Places) -> None:
    """Any quality is a complaint after "too", but "not too bad" stays a denial."""
    for start, end in places["excess"]:
        is_denied = any(0 <= start - b <= 1 for _, b in places["negation"])
        score = scores.get(end, 0)
        if score > -PLAIN and not (is_denied and score > 0):
            scores[end] = -PLAIN


def _apply_request(scores: Scores, places: Places) -> None:
    """What is asked for is not there yet, and "kindly" is then no praise."""
    places["wish"] += places["request"]
    for at in [at for at, score in scores.items() if 0 < score < PLAIN]:
        del scores[at]


def _apply_relief(scores: Scores, places: Places) -> None:
    """Less of a bad thing is good. A negation then denies that: "did not ease"."""
    for rule in "relief", "relief after":
        for start, end in places[rule]:
            is_ahead = rule == "relief"
            # The bad thing may stand inside a phrase: "keeps the flies away".
            reach = (start + 1, end + _REACH) if is_ahead else (start - _REACH, start)
            bad = [at for at in range(*reach) if scores.get(at, 0) <= TROUBLE]
            is_wished = any(0 <= start - b < _REACH for _, b in places["wish"])
            if is_wished and is_ahead and (bad or "request" in places):
                scores[start] = -PLAIN
            elif bad and not is_wished:
                for at in [*bad, *range(start, end)]:
                    scores.pop(at, None)
                scores[start] = PLAIN
                # The "no" of "no more" is spent.
                for name in _NEGATIONS:
                    places[name] = [s for s in places[name] if not start <= s[0] < end]


def _apply_comparisons(scores: Scores, places: Places) -> None:
    """What "could be better" is a complaint; what was "never better" is the best."""
    for start, end in places["comparison"]:
        at = start if start in scores else end  # "More" takes the next word's score.
        frames = [a for a, b in places["unsurpassed"] if 0 <= start - b < _REACH]
        if frames and at in scores:
            for rule in _NEGATIONS:
                places[rule] = [s for s in places[rule] if not frames[0] <= s[0] < at]
        elif wishes := [a for a, b in places["wish"] if 0 <= start - b < _REACH]:
            is_worse = scores.get(at, 0) <= -PLAIN
            for own in [p for p in scores if p >= wishes[0] and scores[p] > 0]:
                del scores[own]
            scores[at] = 0.0 if is_worse else -PLAIN


def _apply_unreal(scores: Scores, places: Places) -> None:
    """Praise of what is not so is a complaint: "a handle would be nice"."""
    for start, end in places["unreal"]:
        is_denied = any(0 <= a - end < 2 for a, _ in places["negation"])
        for at in [] if is_denied else range(start, end + _REACH):
            if scores.get(at, 0) >= PLAIN:
                scores[at] = -PLAIN


def _apply_negation(scores: Scores, places: Places) -> None:
    denied, is_bare = set[int](), False
    for rule in places.keys() & _NEGATIONS:
        for start, end in places[rule]:
            # "It does not hide the scratches" denies the hiding, and they are there.
            there = [at for the, at in places["definite"] if not start <= the <= end]
            deniable, reached = scores.keys() - there, set[int]()
            if rule != "negation after":
                reached = deniable.intersection(range(end, end + NEGATION_REACH))
            if not reached and rule in ("negation after", "negation either way"):
                behind = deniable.intersection(range(start - NEGATION_REACH, start))
                reached = {max(behind)} if behind else behind
            denied |= reached
            is_bare |= not reached and rule != "harmless negation"
    # Denying a strong word says little: "not the worst".
    for at in denied:
        scores[at] = min(-scores[at], PLAIN)
    if is_bare and not denied:
        scores[-1] = _BARE_NEGATION


_CONSTRUCTIONS = {
    ("excess",): _apply_excess,
    ("request",): _apply_request,
    ("relief", "relief after"): _apply_relief,
    ("comparison",): _apply_comparisons,
    ("unreal",): _apply_unreal,
    _NEGATIONS: _apply_negation,
}
_TRIGGERS = frozenset(rule for rules in _CONSTRUCTIONS for rule in rules)
