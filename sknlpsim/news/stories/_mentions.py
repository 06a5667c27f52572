"""The whole names that articles hold, as they write them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

from babel import Locale, localedata

from sknlpsim.text.names._capitalized import (
    Run,
    find_runs,
    is_acronym,
    lower_case_words,
    non_name_words,
)
from sknlpsim.text.names._places import caseless_places, place_named

_LEAD_CHARACTERS = 1000
_MAX_WORDS = 5
_PARTICLE = re.compile(
    r" (v[ao]n(?: de[nr]?)?|bin|ibn|d[aeiu]|de la|del|dos) | (?:al|el)-"
)
_TAKES_OF = re.compile(
    r"(?:Bank|Church|Council|Court|Department|Gulf|House|Institute|Isle|Ministry|Museum"
    r"|Republic|Secretary|Strait|University)$"
)


def whole_names(texts: Sequence[str], languages: Sequence[str]) -> list[list[str]]:
    """Find the names in each lead, judging doubtful capitals by all the leads."""
    leads = [_lead(text) for text in texts]
    runs = [list(find_runs(*pair)) for pair in zip(leads, languages, strict=True)]
    lower_case: Counter[str] = Counter()
    capitalized: Counter[str] = Counter()
    for lead, of_lead in zip(leads, runs, strict=True):
        lower_case.update(lower_case_words(lead))
        capitalized.update({word for run in of_lead for word in _sure_words(run)})
    # Words that are capitalised where nothing but a name would be.
    attested = {w for w, count in capitalized.items() if count > lower_case[w.lower()]}
    found = []
    for lead, lang, of_lead in zip(leads, languages, runs, strict=True):
        parts = [
            part for run in of_lead for part in _parts(run, lang, attested, lower_case)
        ]
        found.append([*_joined(parts, lead, lang), *caseless_places(lead, lang)])
    return found


def is_date_word(word: str, lang: str) -> bool:
    """Whether a word names a weekday or a month."""
    return word.lower() in _calendar(lang, "days") | _calendar(lang, "months")


def _lead(text: str) -> str:
    if len(text) <= _LEAD_CHARACTERS:
        return text
    # Ending on a sentence cuts no name in two.
    lead = text[:_LEAD_CHARACTERS]
    return lead[: max(lead.rfind(". "), _LEAD_CHARACTERS // 2 - 1) + 1].rsplit(" ", 1)[
        0
    ]


def _sure_words(run: Run) -> list[str]:
    return [] if run.in_headline else run.text.split()[run.opens_sentence :]


def _parts(
    run: Run, lang: str, attested: set[str], lower_case: Counter[str]
) -> Iterator[tuple[int, int]]:
    """Yield the spans of a run that are names."""
    words = run.text.split(" ")
    if place_named(run.text, lang):
        yield run.start, run.start + len(run.text)
        return
    is_name = [
        bool(word) and word.lower() not in _calendar(lang, "days") for word in words
    ]
    for i, word in enumerate(words):
        is_doubtful = run.in_headline or (i == 0 and run.opens_sentence)
        if not is_doubtful or word in attested or place_named(word, lang):
            continue
        is_ordinary = word.lower() in lower_case or word.lower() in non_name_words(lang)
        # The first of two or three words is a given name, unless it is known as a word.
        is_given_name = not run.in_headline and 1 < len(words) <= 3
        is_name[i] &= not is_ordinary and (is_acronym(word) or is_given_name)
    start = run.start
    for keep, group in groupby(zip(is_name, words, strict=True), lambda pair: pair[0]):
        part = [word for _, word in group]
        end = start + len(" ".join(part))
        while part and is_date_word(part[0], lang):
            start += len(part.pop(0)) + 1
        if keep and 0 < len(part) <= _MAX_WORDS and end - start > 1:
            yield start, end
        start = end + 1


def _joined(spans: list[tuple[int, int]], text: str, lang: str) -> list[str]:
    """Join the parts of such names as "Ursula von der Leyen" and "Bank of Japan"."""
    names: list[str] = []
    previous_end = 0
    for start, end in spans:
        gap = text[previous_end:start]
        particle = _PARTICLE.fullmatch(gap)
        # In its own language a particle is an ordinary word between two names.
        joins = particle and (
            lang == "en" or gap.split()[0] not in non_name_words(lang)
        )
        if names and (joins or (gap == " of " and _TAKES_OF.search(names[-1]))):
            names[-1] += text[previous_end:end]
        else:
            names.append(text[start:end])
        previous_end = end
    return names


@cache
def _calendar(lang: str, unit: str) -> frozenset[str]:
    """The names of the "days" or "months", in a language and in English."""
    own = Locale.parse(lang if localedata.exists(lang) else "en")
    forms = [getattr(own, unit)[use]["wide"] for use in ("format", "stand-alone")]
    english = getattr(Locale("en"), unit)["format"]
    forms += [english["wide"], english["abbreviated"] if unit == "months" else {}]
    names = {name.lower() for form in forms for name in form.values()}
    # "Jan" is more often a person, and "Sept" is how newspapers shorten September.
    return frozenset(names ^ {"jan", "sept"} if unit == "months" else names)
