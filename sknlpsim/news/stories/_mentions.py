"""The whole names that articles hold, as they write them."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain, groupby
from operator import itemgetter

import numpy as np

from sknlpsim._core.numbering import find, pick
from sknlpsim.news._articles import Articles, Part
from sknlpsim.news._calendar import calendar_words
from sknlpsim.text._characters import word_hashes
from sknlpsim.text._tokens import single_spaced
from sknlpsim.text.names._capitalized import is_acronym, non_name_words
from sknlpsim.text.names._places import place_named
from sknlpsim.text.names._scan import LEAD_CHARACTERS

_KNOWN_ARTICLES = 500
_MAX_WORDS, _MAX_WORD_LETTERS = 5, 20
# It opens with one set of characters, which `re` can skip to.
_PARTICLE = re.compile(
    r"[ \n\"'“‘«(\[/–—](?=[VBIDAEvbidaeo][aofibnelu])"
    r"((?i:(?:v[ao]n(?: de[nr]?)?|bin|ibn|d[aeiu]|de la|del|dos|of) |[ae]l-))"
    r"(?=([^\W\da-z]\w+))"
)
_TAKE_OF = (
    *("Bank", "Church", "Council", "Court", "Department", "Gulf", "House", "Institute"),
    *("Isle", "Ministry", "Museum", "Republic", "Secretary", "Strait", "University"),
)


def whole_names(articles: Articles, known: list[list[str]]) -> list[list[str]]:
    """Find the names in each lead; other leads and `known` names settle doubts."""
    verdicts, languages = _judge_words(articles, known), articles.languages()
    found: list[list[str]] = [[] for _ in languages]
    for part in articles.parts():
        names_in = cache(partial(_names_in, lang=part.scan.lang, verdicts=verdicts))
        for row, run, opens, in_headline in _runs_in_leads(part):
            found[row] += names_in(run, opens, in_headline)
    return [*map(_with_particles, found, articles.texts, languages)]


def _runs_in_leads(part: Part) -> Iterator[tuple[int, str, bool, bool]]:
    """Give each run's article, its words, and its two reasons for doubt."""
    rows, runs = part.rows[part.scan.mentions["row"]], part.scan.mentions
    chosen = runs["in_lead"] & (rows >= 0)
    places = (
        runs[field][chosen].tolist() for field in ("opens_sentence", "in_headline")
    )
    written = pick(part.scan.spellings, runs["spelling"][chosen])
    return zip(rows[chosen].tolist(), written, *places, strict=True)


def _judge_words(articles: Articles, known: list[list[str]]) -> dict[str, bool]:
    """Judge the words whose capital may be due to a sentence's start or a headline.

    True is for one that is mostly a name elsewhere, and False for any other that occurs
    in lower case.
    """
    sure, doubtful = [*chain(*known[-_KNOWN_ARTICLES:])], set()
    for part in articles.parts():
        for _, run, opens, in_headline in {*_runs_in_leads(part)}:
            if in_headline or opens:
                first, _, run = (run, "", "") if in_headline else run.partition(" ")
                doubtful.add(first)
            sure.append(run)
    n_sure = Counter(chain.from_iterable(map(str.split, sure)))
    words = [*{*" ".join(doubtful).split()}]
    hashes, n_lower = word_hashes(words), np.zeros(len(words), int)
    for rows, scan in articles.parts():
        held, counts = np.unique(scan.lower_case_of(rows >= 0), return_counts=True)
        n_lower += np.append(counts, 0)[find(held, hashes)]
    counted = zip(words, n_lower.tolist(), strict=True)
    return {word: n_sure[word] > n for word, n in counted if n or word in n_sure}


def _names_in(
    run: str, opens: bool, in_headline: bool, lang: str, verdicts: dict[str, bool]
) -> tuple[str, ...]:
    """List the stretches of a run that are names."""
    days, months = calendar_words(lang, "days"), calendar_words(lang, "months")
    words, lowered = run.split(" "), run.lower().split(" ")
    is_sure = not (opens or in_headline or lowered[0] in months)
    if is_sure and days.isdisjoint(lowered) and len(words) <= _MAX_WORDS:
        return (run,) * (len(run) > 1 and run != "No")  # "№", normalised.
    is_name = [word not in days for word in lowered]
    # The first of two or three words is a given name, unless it is known as a word.
    is_given_name = not in_headline and 1 < len(words) <= 3
    for i, word in enumerate(words if in_headline else words[:opens]):
        if not verdicts.get(word) and not place_named(word, lang):
            is_ordinary = word in verdicts or lowered[i] in non_name_words(lang)
            is_name[i] &= not is_ordinary and (is_given_name or is_acronym(word))
    if len(words) == 1 and not is_name[0]:
        return ()
    if place_named(run, lang):
        return (run,)
    names = []
    for keep, group in groupby(zip(is_name, words, strict=True), itemgetter(0)):
        part = [word for _, word in group]
        while part and part[0].lower() in months:
            del part[0]
        if keep and len(part) <= _MAX_WORDS and len(name := " ".join(part)) > 1:
            names.append(name)
    return tuple(names)


def _with_particles(names: list[str], text: str, lang: str) -> list[str]:
    """Complete such names as "Ursula von der Leyen", "Bank of Japan" and "al-Sisi"."""
    lead = " " + single_spaced(text[: LEAD_CHARACTERS + _MAX_WORD_LETTERS])
    # Small letters first: a capital may be due to the start of a sentence.
    for found in sorted(_PARTICLE.finditer(lead), key=lambda m: m[1][0].isupper()):
        particle, word, before = found[1], found[2], lead[: found.start()]
        first = particle.lower().split()[0]
        # In its own language a particle is an ordinary word between two names.
        is_ordinary = lang != "en" and first in non_name_words(lang)
        if not before.endswith(_TAKE_OF) if first == "of" else is_ordinary:
            continue
        completed: list[str] = []
        for name in names:
            if (bare := name.removeprefix(particle)).partition(" ")[0] == word:
                if completed and before.endswith(completed[-1]) and found[0][0] == " ":
                    name = f"{completed.pop()} {particle}{bare}"
                elif first != "of":
                    name = particle + bare
            if name != particle.split()[0]:
                completed.append(name)
        names = completed
    return names
