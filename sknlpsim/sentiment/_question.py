"""Read which side a question asks for."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from sknlpsim.sentiment._constructions import NEGATION_REACH
from sknlpsim.sentiment._judge import Lexicons, language_of
from sknlpsim.sentiment._language_file import Language
from sknlpsim.sentiment._phrases import PUNCTUATION, join_words, split_words
from sknlpsim.sentiment._rules import judge

_SIDES = {
    "praise": ["positive"],
    "complaints": ["negative"],
    "both sides": ["negative", "positive"],
}
# "What is awful?" asks for a side, and "Is it quiet?" does not.
STRONG = 0.75


class Question(NamedTuple):
    """What a query asks for."""

    sides: tuple[str, ...]  # "negative", "positive", both or neither.
    subject: str  # The query without the words that only ask.


def read_question(query: str, languages: Iterable[str], lexicons: Lexicons) -> Question:
    """Read a query in the first of some languages, or English, in which it asks."""
    readings = [
        _read(query, language_of(lang, lexicons), lexicons["scores"])
        for lang in dict.fromkeys([*languages, "en"])
    ]
    return max(readings, key=lambda r: (bool(r.sides), -len(r.subject)))


def _read(query: str, language: Language, scores: dict[str, float] | None) -> Question:
    words = split_words(query, language.lang)
    n_words = sum(word[0].isalnum() for word in words)
    for pattern in language.under("no side"):
        opening, gap, last = pattern.partition(" … ")
        if gap and re.search(
            rf"\b{opening} .*\b{last}\b(?! (?:about|most|best))", " ".join(words)
        ):
            words.remove(last)
    # Some negations follow their word: "Was gefällt nicht?"
    denied = {
        at + distance
        for at, _, rule in language.rules.find(words)
        if str(rule).startswith("negation")
        for distance in range(0 if rule == "negation" else -2, NEGATION_REACH + 1)
    }
    sides, asking = set[str](), set[int]()
    for start, end, kind in language.questions.find(words):
        asking.update(range(start, end))
        is_denied = start in denied or language.negates_itself(words[start])
        # "What do people not like?", and "What do they like least?"
        if kind == "praise" and (is_denied or "least" in words[end : end + 2]):
            kind = "complaints"
        sides.update(_SIDES.get(kind, ()))
    rest = [w for at, w in enumerate(words) if not (at in asking or w in PUNCTUATION)]
    subject = query if len(rest) == n_words else join_words(rest)
    if not sides:
        praise, complaint, _ = judge(subject, language, scores)
        if abs(praise - complaint) > (STRONG if scores is None else 0.1):
            sides.add("positive" if praise > complaint else "negative")
    # Praise alone would always answer "Is it good?" with yes.
    if sides == {"positive"} and asks_yes_or_no(words, language):
        sides.clear()
    return Question(tuple(sorted(sides)), subject)


def asks_yes_or_no(words: list[str], language: Language) -> bool:
    """Such a question opens with its verb, or in some languages ends in a particle."""
    words = [word for word in words if word not in PUNCTUATION]
    found = language.yes_or_no.find(words)
    return any(start == 0 or end == len(words) for start, end, _ in found)
