"""Find the sentences that make the same point as another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt
from typing import Any, NamedTuple

from sknlpsim.sentiment._constructions import PLAIN
from sknlpsim.sentiment._language_file import language
from sknlpsim.sentiment._phrases import BREAK, join_words, matches
from sknlpsim.summarization.clauses._cutting import Clause, clause_sides, cut_clauses
from sknlpsim.summarization.clauses._index import Hit, ThemeIndex, untagged
from sknlpsim.summarization.clauses._lists import theme_list
from sknlpsim.summarization.clauses._terms import Terms, listed_words, terms_by_language
from sknlpsim.summarization.clauses._words import is_telling, is_verdict, whole_words
from sknlpsim.summarization.topics._parsing import ParsedSentence

# What a clause judges stands this near to the judgement.
_REACH = 3
# A faint word alone, or a bare "not", stays below this.
_SURE = 0.6
_MIN_LIKENESS = 0.5

Term = int | str  # A listed theme, for any of its words; or another word's key.


class Point(NamedTuple):
    """What a clause says."""

    subjects: set[Term]  # What it speaks of: "zipper".
    qualities: set[Term]  # What it says of that, beyond good or bad: "broke".
    wording: str


def supporters(
    sentences: Sequence[ParsedSentence],
    claims: dict[int, str],
    classifier: Any,
    where: str,
) -> list[dict[int, float]]:
    """For each claim's row and side, the rows that agree, the most alike first."""
    clauses = cut_clauses(sentences)
    labels, confidence = clause_sides(classifier, clauses, where)
    terms = terms_by_language(clauses)
    hits = ThemeIndex(listed_words(terms)).hits(clauses)
    points = [
        _point(c, own, terms[c.lang]) for c, own in zip(clauses, hits, strict=True)
    ]
    found = []
    for claim, side in claims.items():
        rows = (labels == side).nonzero()[0]
        own = [points[row] for row in rows if clauses[row].sentence == claim]
        scores = defaultdict[int, float](float)
        for row in rows:
            likeness = max((agreement(mine, points[row]) for mine in own), default=0)
            is_sure = confidence[row] > _SURE or side == "neutral" or likeness == 1
            if likeness and is_sure and (sentence := clauses[row].sentence) != claim:
                scores[sentence] = max(scores[sentence], likeness)
        found.append(dict(sorted(scores.items(), key=lambda pair: -pair[1])))
    return found


def agreement(claim: Point, other: Point) -> float:
    """How alike two points are; 0 if they are about other things, or other faults."""
    if claim.wording == other.wording:
        return 1.0
    mine, theirs = claim.subjects | claim.qualities, other.subjects | other.qualities
    if not (shared := mine & theirs):
        return 0.0
    facets = (claim.subjects, other.subjects), (claim.qualities, other.qualities)
    if any(a and b and shared.isdisjoint(a | b) for a, b in facets):
        return 0.0
    # "The kettle is awful" does not say that it leaks.
    particulars = claim.qualities | {term for term in mine if isinstance(term, int)}
    if particulars and shared.isdisjoint(particulars):
        return 0.0
    likeness = len(shared) / sqrt(len(mine) * len(theirs))
    return likeness if likeness >= _MIN_LIKENESS else 0.0


def _point(clause: Clause, hits: list[Hit], terms: Terms) -> Point:
    lang, words, cues = clause.lang, clause.words, theme_list(clause.lang)
    point = Point(set(), set(), " ".join(filter(str.isalnum, words)))
    taken, near = set[int](), set[int]()
    for hit in hits:
        word = untagged(hit.word)
        is_quality = is_verdict(word, lang) or word in cues.cue("weak words")
        is_subject = word in cues.names or not is_quality
        (point.subjects if is_subject else point.qualities).add(hit.theme)
        taken.update(range(hit.start, hit.end))
    for start, end, is_particular in _judgements(clause):
        if is_particular and taken.isdisjoint(range(start, end)):
            point.qualities.add(terms.key(join_words(words[start:end])))
        taken.update(range(start, end))
        near.update(range(start - _REACH, end + _REACH))
    free = (near or set(range(len(words)))) - taken
    rest = [word if at in free else BREAK for at, word in enumerate(words)]
    for word in whole_words(rest, lang):
        if is_telling(word, lang) and not terms.is_name(word):
            point.subjects.add(terms.key(word))
    return point


def _judgements(clause: Clause) -> Iterator[tuple[int, int, bool]]:
    """Find what judges, and tell whether it says more than "great" or "bad" does."""
    own = language(clause.lang)
    keys = own.keys(clause.words)
    for start, end, value in matches(keys, own.entries):
        if value == "excess":
            yield end, end + 1, end < len(keys)
        elif isinstance(value, float):
            # The words by which a question asks for a side are the general ones.
            is_general = abs(value) > PLAIN or matches(keys[start:end], own.questions)
            yield start, end, bool(value) and not is_general
        elif "negation" in value:
            yield start, end, False
