"""Add up the judgements of a sentence, clause by clause and under contrast."""

from collections import defaultdict
from collections.abc import Mapping
from operator import itemgetter

from sknlpsim.sentiment._constructions import (
    PLAIN,
    TROUBLE,
    Places,
    Scores,
    apply_constructions,
)
from sknlpsim.sentiment._language_file import Language
from sknlpsim.sentiment._phrases import BREAK, PUNCTUATION, Match, split_words

# What is left of a judgement that a later "but" contradicts, or that "although" opens.
_CONCEDED = 0.25
_BOUNDARIES = frozenset([BREAK, "and", "contrast", "concession"])
# Real clauses are short; this keeps the rules linear in a text without punctuation.
_MAX_CLAUSE_WORDS = 200
_ROUNDING = 1e-9

# Praise and complaint, both at least 0; and the reservation, which is what is said
# against the side that prevails before contrast is weighed.
Judgement = tuple[float, float, float]


def judge(
    text: str, language: Language, lexicon: Mapping[str, float] | None = None
) -> Judgement:
    """Judge by a language's own words, or by another `lexicon` under its rules."""
    words = split_words(text, language.lang)
    faintest = PLAIN if words[-1:] == ["?"] else 0  # "Don't you think?" denies nothing.
    parts, weight = [[0.0, 0.0]], 1.0  # The praise and complaint between contrasts.
    scores: Scores = {}
    places: Places = defaultdict(list)
    for start, end, value in _events(words, language, lexicon):
        if value in _BOUNDARIES:
            if places:
                apply_constructions(scores, places)
                places.clear()
            if scores:
                for score in scores.values():
                    if (size := weight * abs(score)) >= faintest:
                        parts[-1][score < 0] += size
                scores.clear()
            if value != "and":
                weight = _CONCEDED if value == "concession" else 1.0
            if value == "contrast":
                parts.append([0.0, 0.0])
        elif isinstance(score := TROUBLE if value == "troubles" else value, float):
            if score:
                scores[start] = score
            if score < 0 < start and words[start - 1] in language.definite:
                places["definite"].append((start - 1, start))
        elif value == "false negation" and lexicon is None:
            # Its other words still count: "cannot believe how good".
            for at, _, score in language.entries.find(words[start + 1 : end]):
                if isinstance(score, float) and score:
                    scores[start + 1 + at] = score
        # "Me too" is no excess.
        elif value != "excess" or not PUNCTUATION.issuperset(words[end : end + 1]):
            places[value].append((start, end))
    return _under_contrast(parts)


def _under_contrast(parts: list[list[float]]) -> Judgement:
    praise = complaint = said_for = said_against = last = 0.0
    for good, bad in reversed(parts):
        lead = good - bad if abs(good - bad) > _ROUNDING else 0
        last = last or lead
        weight = _CONCEDED if lead * last < 0 else 1
        praise, complaint = praise + weight * good, complaint + weight * bad
        said_for, said_against = said_for + good, said_against + bad
    return praise, complaint, said_against if praise > complaint else said_for


def _events(
    words: list[str], language: Language, lexicon: Mapping[str, float] | None
) -> list[Match]:
    """List scores, rules, roles and the ends of clauses in their order."""
    found = (language.entries if lexicon is None else language.rules).find(words)
    others: list[Match] = []
    if language.endings:
        neutral = {start for start, _, value in found if value == 0}
        others += [
            (at + 1, at + 1, "negation after")
            for at, word in enumerate(words)
            if at not in neutral and language.negates_itself(word)
        ]
    if lexicon is not None:
        covered = {
            at
            for start, end, value in found
            for at in range(start, start + 1 if value == "false negation" else end)
        }
        scored = ((at, lexicon.get(word)) for at, word in enumerate(words))
        others += [(at, at + 1, s) for at, s in scored if s and at not in covered]
    if roles := language.roles.find(words):
        if any(isinstance(listed[-1], tuple) for _, _, listed in roles):  # A quality.
            roles += language.things.find(words)
        phrases = {at: b - a for a, b, _ in found if b - a > 1 for at in range(a, b)}
        for start, end, listed in roles:
            # A word has no role inside a longer phrase, such as "high street".
            for role in listed if phrases.get(start, 0) <= end - start else ():
                # "Kindly fix it" asks, and "he kindly fixed it" does not.
                is_bare = role == "request" and end - start == 1
                if not is_bare or PUNCTUATION.issuperset(words[start - 1 : start]):
                    others.append((start, end, role))
    if len(words) > _MAX_CLAUSE_WORDS:
        others += [(at, at, "and") for at in range(0, len(words), _MAX_CLAUSE_WORDS)]
    events = sorted(found + others, key=itemgetter(0, 1)) if others else found
    return [*events, (0, 0, BREAK)]
