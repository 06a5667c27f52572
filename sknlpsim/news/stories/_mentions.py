"""The whole names that articles hold, as they write them."""

import re
from collections import Counter
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from sknlpsim._core.arrays import IntArray, Span
from sknlpsim._core.numbering import distinct, pick
from sknlpsim.news._articles import Articles, Part
from sknlpsim.news._calendar import calendar_words
from sknlpsim.text.names._capitalized import is_acronym, non_name_words
from sknlpsim.text.names._lower_case import WordCounts
from sknlpsim.text.names._places import place_named

_LEAD_CHARACTERS = 600
_KNOWN_ARTICLES = 500
_MAX_WORDS = 5
_PARTICLES = r"(?:v[ao]n(?: de[nr]?)?|bin|ibn|d[aeiu]|de la|del|dos) |[ae]l-"
_PARTICLE = re.compile(f" (?:{_PARTICLES}|of )")
_SURNAME = re.compile(rf"(?<![\w-])((?i:{_PARTICLES}))([^\W\da-z]\w+)")
_TAKE_OF = (
    *("Bank", "Church", "Council", "Court", "Department", "Gulf", "House", "Institute"),
    *("Isle", "Ministry", "Museum", "Republic", "Secretary", "Strait", "University"),
)

# A run, whether it opens a sentence, and whether it stands in a headline.
_Use = tuple[str, bool, bool]


class _Leads(NamedTuple):
    """The runs in some leads, and the distinct ways in which they stand there."""

    part: Part
    runs: IntArray
    uses: list[_Use]
    use: IntArray  # For each run.


def whole_names(articles: Articles, known: list[list[str]]) -> list[list[str]]:
    """Find the names in each lead; other leads and `known` names settle doubts."""
    found: list[list[str]] = [[] for _ in articles.texts]
    if not (groups := [*map(_leads, articles.parts())]):
        return found
    attested, ordinary = _judge_words(groups, known)
    for group in groups:
        rows, scan = group.part
        parts = [_parts(use, scan.lang, attested, ordinary) for use in group.uses]
        _add_joined(group, parts, found)
        places = scan.places.take(rows[scan.places.row] >= 0)
        for row, place in zip(rows[places.row], places.spelling, strict=True):
            found[row].append(places.spellings[place])
    return [*map(_with_particles, found, articles.texts, articles.languages())]


def _with_particles(names: list[str], text: str, lang: str) -> list[str]:
    """Complete a surname that stands alone, such as "von der Leyen"."""
    for particle, word in _SURNAME.findall(text, 0, _LEAD_CHARACTERS):
        if _joins("", f" {particle.lower()}", lang):
            names = [
                particle + name if name.split()[0] == word else name
                for name in names
                if name != particle.split()[0]
            ]
    return names


def _leads(part: Part) -> _Leads:
    rows, scan = part
    chosen = np.flatnonzero((scan.start < _LEAD_CHARACTERS) & (rows[scan.row] >= 0))
    runs = scan.runs
    ways = (4 * runs.spelling + 2 * runs.opens_sentence + runs.in_headline)[chosen]
    ways, use = np.unique(ways, return_inverse=True)
    opens, in_headline = (ways & 2 > 0).tolist(), (ways & 1 > 0).tolist()
    uses = [*zip(pick(runs.spellings, ways // 4), opens, in_headline, strict=True)]
    return _Leads(part, chosen, uses, use)


def _judge_words(
    groups: list[_Leads], known: list[list[str]]
) -> tuple[set[str], set[str]]:
    """Judge the words whose capital may be due to a sentence's start or a headline.

    Return those that are mostly names elsewhere, and those that occur in lower case.
    """
    capitalized = Counter(" ".join(chain(*known[-_KNOWN_ARTICLES:])).split())
    doubtful = set()
    for group in groups:
        rows, n_uses = group.part.scan.row[group.runs], len(group.uses)
        n_holders = np.bincount(distinct(rows * n_uses + group.use) % n_uses).tolist()
        for (run, opens, in_headline), n in zip(group.uses, n_holders, strict=True):
            words = run.split()
            n_doubtful = len(words) if in_headline else opens
            doubtful.update(words[:n_doubtful])
            for word in words[n_doubtful:]:
                capitalized[word] += n
    parts = [group.part for group in groups]
    lower_case = WordCounts.total(s.lower_case.counts(rows >= 0) for rows, s in parts)
    words = [*doubtful]
    counts = dict(zip(words, lower_case.of(words).tolist(), strict=True))
    attested = {w for w, count in counts.items() if capitalized.get(w, 0) > count}
    return attested, {word for word, count in counts.items() if count}


def _parts(use: _Use, lang: str, attested: set[str], ordinary: set[str]) -> list[Span]:
    """List the spans of a run that are names."""
    run, opens, in_headline = use
    days, months = calendar_words(lang, "days"), calendar_words(lang, "months")
    words, lowered = run.split(" "), run.lower().split(" ")
    is_sure = not (opens or in_headline or lowered[0] in months)
    if is_sure and days.isdisjoint(lowered) and len(words) <= _MAX_WORDS:
        return [(0, len(run))] * (len(run) > 1 and run != "No")  # "№", normalised.
    is_name = [word not in days for word in lowered]
    # The first of two or three words is a given name, unless it is known as a word.
    is_given_name = not in_headline and 1 < len(words) <= 3
    for i, word in enumerate(words if in_headline else words[:opens]):
        if word not in attested and not place_named(word, lang):
            is_ordinary = word in ordinary or lowered[i] in non_name_words(lang)
            is_name[i] &= not is_ordinary and (is_given_name or is_acronym(word))
    if len(words) == 1 and not is_name[0]:
        return []
    if place_named(run, lang):
        return [(0, len(run))]
    spans, start = [], 0
    for keep, group in groupby(zip(is_name, words, strict=True), itemgetter(0)):
        part = [word for _, word in group]
        end = start + len(" ".join(part))
        while part and part[0].lower() in months:
            start += len(part.pop(0)) + 1
        if keep and 0 < len(part) <= _MAX_WORDS and end - start > 1:
            spans.append((start, end))
        start = end + 1
    return spans


def _add_joined(group: _Leads, parts: list[list[Span]], found: list[list[str]]) -> None:
    """Join the parts of such names as "Ursula von der Leyen" and "Bank of Japan"."""
    (rows, scan), is_open = group.part, False
    for row, gap, (run, _, _), spans in zip(
        rows[scan.row[group.runs]].tolist(),
        scan.gap[group.runs].tolist(),
        pick(group.uses, group.use),
        pick(parts, group.use),
        strict=True,
    ):
        names = found[row]
        for start, end in spans:
            may_join = is_open and not start and gap and _PARTICLE.fullmatch(gap)
            if may_join and _joins(names[-1], gap, scan.lang):
                names[-1] += gap + run[:end]
            else:
                names.append(run[start:end])
        is_open = bool(spans) and spans[-1][1] == len(run)


def _joins(name: str, gap: str, lang: str) -> bool:
    if gap == " of ":
        return name.endswith(_TAKE_OF)
    # In its own language a particle is an ordinary word between two names.
    return lang == "en" or gap.split()[0] not in non_name_words(lang)
