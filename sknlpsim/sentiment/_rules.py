"""Add up the judgements of a sentence, under negation, excess and contrast."""

from collections.abc import Mapping
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from sknlpsim.sentiment._constructions import PLAIN, clause_scores
from sknlpsim.sentiment._language_file import Language
from sknlpsim.sentiment._phrases import BREAK, PUNCTUATION, Match, split_words

# What is left of a judgement that a later "but" contradicts, or that "although" opens.
_CONCEDED = 0.25
_BOUNDARIES = frozenset([BREAK, "and", "contrast", "concession"])


class Judgement(NamedTuple):
    """What a sentence holds of each side, both at least 0."""

    praise: float
    complaint: float
    # Before contrast is weighed: what is said against the side that prevails.
    reservation: float


def judge(
    text: str, language: Language, scores: Mapping[str, float] | None = None
) -> Judgement:
    """Judge by a language's own words, or by `scores` under its rules."""
    parts: list[list[float]] = [[]]  # Between contrasts.
    clause: list[Match] = []
    weight, words = 1.0, split_words(text, language.lang)
    for event in [*_events(words, language, scores), (0, 0, BREAK)]:
        rule = event[2]
        if rule not in _BOUNDARIES:
            clause.append(event)
            continue
        if clause:
            found = clause_scores(clause)
            parts[-1] += found if weight == 1 else [weight * score for score in found]
            clause = []
        if rule != "and":
            weight = _CONCEDED if rule == "concession" else 1.0
        if rule == "contrast":
            parts.append([])
    if words[-1:] == ["?"]:  # "Don't you think?" denies nothing.
        parts = [[score for score in part if abs(score) >= PLAIN] for part in parts]
    if len(parts) == 1:
        praise, complaint = _sides(parts[0])
        return Judgement(praise, complaint, min(praise, complaint))
    last = next((total for part in reversed(parts) if (total := sum(part))), 0)
    weights = [_CONCEDED if sum(part) * last < 0 else 1 for part in parts]
    praise, complaint = _sides(
        [w * score for w, part in zip(weights, parts, strict=True) for score in part]
    )
    said_for, said_against = _sides([*chain(*parts)])
    return Judgement(
        praise, complaint, said_against if praise > complaint else said_for
    )


def _sides(scores: list[float]) -> tuple[float, float]:
    praise = complaint = 0.0
    for score in scores:
        if score > 0:
            praise += score
        else:
            complaint -= score
    return praise, complaint


def _events(
    words: list[str], language: Language, scores: Mapping[str, float] | None
) -> list[Match]:
    found = (language.entries if scores is None else language.rules).find(words)
    events: list[Match] = []
    for event in found:
        start, end, value = event
        if value == "false negation":
            # Its other words still count: "cannot believe how good".
            own = language.entries.find(words[start + 1 : end] * (scores is None))
            events += [
                (start + 1 + a, start + 1 + b, v)
                for a, b, v in own
                if isinstance(v, float)
            ]
        # "Me too" is no excess.
        elif value != "excess" or not PUNCTUATION.issuperset(words[end : end + 1]):
            events.append(event)
    n_in_order = len(events)
    if language.endings:
        neutral = {start for start, _, value in events if value == 0}
        events += [
            (at + 1, at + 1, "negation after")
            for at, word in enumerate(words)
            if at not in neutral and language.negates_itself(word)
        ]
    if scores is not None:
        covered = {
            at
            for start, end, value in found
            for at in range(start, start + 1 if value == "false negation" else end)
        }
        scored = ((at, scores.get(word)) for at, word in enumerate(words))
        events += [
            (at, at + 1, score) for at, score in scored if score and at not in covered
        ]
    if roles := language.roles.find(words):
        # A word has no role inside a longer phrase, such as "high street".
        lengths = {at: b - a for a, b, _ in found for at in range(a, b)}
        events += [
            (start, end, role)
            for start, end, listed in roles
            if lengths.get(start, 0) <= end - start
            for role in listed
            # "Kindly fix it" asks, and "he kindly fixed it" does not.
            if role != "request"
            or end - start > 1
            or not start
            or words[start - 1] in PUNCTUATION
        ]
    return events if len(events) == n_in_order else sorted(events, key=itemgetter(0, 1))
