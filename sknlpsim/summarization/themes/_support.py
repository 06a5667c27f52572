"""Find the sentences that make the same point as another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, pairwise, product, starmap
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from sknlpsim.sentiment._constructions import PLAIN
from sknlpsim.sentiment._language_file import language
from sknlpsim.sentiment._phrases import BREAK, join_words
from sknlpsim.summarization.clauses._cutting import Clause, clause_sides, cut_clauses
from sknlpsim.summarization.clauses._index import Hit, ThemeIndex
from sknlpsim.summarization.clauses._terms import Terms, terms_by_language
from sknlpsim.summarization.clauses._words import (
    is_telling,
    is_verdict,
    theme_list,
    whole_words,
)
from sknlpsim.summarization.topics._parsing import ParsedSentence

# What a clause judges stands this near to the judgement.
_REACH = 3
# A faint word alone, or a bare "not", stays below this.
_SURE = 0.6
_MIN_LIKENESS = 0.4


class Term(NamedTuple):
    """A word of a clause."""

    key: str
    themes: frozenset[str] = frozenset()  # The listed ones that have it.
    stands_for_them: bool = False  # As "staff" and "rude" do, but not "pool" or "cold".


class Point(NamedTuple):
    """What a clause says."""

    subjects: set[Term]  # What it speaks of: "zipper".
    qualities: set[Term]  # What it says of that, beyond good or bad: "broke".
    is_denial: bool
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
    wordings = [_wording(clause) for clause in clauses]
    lists = {lang: ThemeIndex(own.listed()).finder(lang) for lang, own in terms.items()}

    @cache
    def point(row: int) -> Point:
        clause = clauses[row]
        return _point(clause, lists[clause.lang].hits(clause.words), terms[clause.lang])

    found = []
    for claim, side in claims.items():
        rows = np.flatnonzero(labels == side).tolist()
        is_sure = (confidence > _SURE) | (side == "neutral")
        own = [row for row in rows if clauses[row].sentence == claim]
        # A clause that only borrows its side is not what the sentence claims.
        own = [row for row in own if is_sure[row]] or own
        said = [*map(point, own)]
        same, scores = {wordings[row] for row in own}, defaultdict[int, float](float)
        for row in rows:
            sentence = clauses[row].sentence
            if (is_sure[row] or wordings[row] in same) and sentence != claim:
                for likeness in filter(None, (agreement(p, point(row)) for p in said)):
                    scores[sentence] = max(scores[sentence], likeness)
        found.append(dict(sorted(scores.items(), key=lambda pair: -pair[1])))
    return found


def agreement(claim: Point, other: Point) -> float:
    """How alike two points are; 0 if they are about other things, or other faults."""
    mine, theirs = claim.subjects | claim.qualities, other.subjects | other.qualities
    if claim.wording == other.wording:
        return 1.0 * bool(mine)
    if not (pairs := [pair for pair in product(mine, theirs) if _is_same(*pair)]):
        return 0.0
    shared, echoed = map(set, zip(*pairs, strict=True))
    # It speaks of the pay and not the commute; or, as "It broke", of who knows what.
    if other.subjects - echoed or not (other.subjects or claim.subjects & shared):
        return 0.0
    if _is_other_fault(claim, other):
        return 0.0
    if any(term.themes for term in mine) and not any(term.themes for term in shared):
        return 0.0
    # "The pool is awful" says that the facilities are, but not the reverse.
    keys = {term.key for term in theirs}
    if not any(term.stands_for_them or term.key in keys for term in shared):
        return 0.0
    # "No music" and "awful music" are both complaints.
    if claim.is_denial != other.is_denial and not claim.qualities | other.qualities:
        return 0.0
    likeness = sqrt(len(shared) * len(echoed) / (len(mine) * len(theirs)))
    return likeness if likeness >= _MIN_LIKENESS else 0.0


def _is_other_fault(claim: Point, other: Point) -> bool:
    """Dear food is not bland food, and a heavy battery is not one that drains."""
    # "The kettle is awful" does not say that it leaks. "The price is high" does say
    # that it is dear, but a thing that both name says nothing of its own fault.
    both = claim.subjects & other.subjects
    pairs = chain(
        product(claim.qualities, other.qualities | other.subjects - both),
        product(claim.subjects - both, other.qualities),
    )
    if claim.qualities and not any(starmap(_is_same, pairs)):
        return True
    mine, theirs = map(_respects, (claim, other))
    return bool(mine and theirs) and mine.isdisjoint(theirs)


def _respects(point: Point) -> set[str]:
    """The themes of what is said; or, if that has none, of what it is said of."""
    said, of = (
        {theme for term in terms for theme in term.themes}
        for terms in (point.qualities, point.subjects)
    )
    return said or of


def _is_same(one: Term, other: Term) -> bool:
    stands_in = one.stands_for_them or other.stands_for_them
    return one.key == other.key or (
        stands_in and not one.themes.isdisjoint(other.themes)
    )


def _point(clause: Clause, hits: list[Hit], terms: Terms) -> Point:
    lang, words, cues = clause.lang, clause.words, theme_list(clause.lang)
    subjects, qualities = set[Term](), set[Term]()
    taken, near = set[int](), set[int]()
    judgements = [*_judgements(clause)]
    particular = {start for start, _, kind in judgements if kind == "particular"}
    for hit in hits:
        word = hit.word
        is_weak, is_name = word in cues.cues["weak words"], word in cues.all_names
        judges = is_verdict(word, lang)
        themes = frozenset(h.theme for h in hits if h.start == hit.start)
        term = Term(terms.key(word), themes, is_name or (judges and not is_weak))
        is_quality = judges or is_weak or hit.start in particular
        (qualities if is_quality and not is_name else subjects).add(term)
        taken.update(range(hit.start, hit.end))
    is_denial = False
    for start, end, kind in judgements:
        if kind == "particular" and taken.isdisjoint(range(start, end)):
            qualities.add(Term(terms.key(join_words(words[start:end]))))
        is_denial |= kind == "denial"
        taken.update(range(start, end))
        near.update(range(start - _REACH, end + _REACH))
    free = (near or set(range(len(words)))) - taken
    rest = [word if at in free else BREAK for at, word in enumerate(words)]
    # "This kettle" is the product, and no thing about it.
    itself = {b for a, b in pairwise(words) if a in cues.cues["before names"]}
    for word in whole_words(rest, lang):
        if is_telling(word, lang) and not (terms.is_name(word) or word in itself):
            subjects.add(Term(terms.key(word)))
    return Point(subjects, qualities, is_denial, _wording(clause))


def _wording(clause: Clause) -> str:
    return " ".join(filter(str.isalnum, clause.words))


def _judgements(clause: Clause) -> Iterator[tuple[int, int, str]]:
    """Find what judges, and tell whether it says more than "great" or "bad" does."""
    own = language(clause.lang)
    words = clause.words
    asking = {at for a, b, _ in own.questions.find(words) for at in range(a, b)}
    for start, end, value in own.entries.find(words):
        if value == "excess" and end < len(words):
            yield end, end + 1, "particular"
        elif isinstance(value, float):
            # The words by which a question asks for a side are the general ones.
            is_general = abs(value) > PLAIN or not asking.isdisjoint(range(start, end))
            yield start, end, "particular" if value and not is_general else "general"
        elif "negation" in value:
            yield start, end, "denial"
