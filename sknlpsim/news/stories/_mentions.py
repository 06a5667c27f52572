"""The whole names that articles hold, as they write them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from babel import Locale, localedata
from sklearn.utils import gen_batches

from sknlpsim._core.arrays import IntArray, Span
from sknlpsim._core.numbering import grouped, pick
from sknlpsim.text.names._capitalized import Runs, find_runs, is_acronym, non_name_words
from sknlpsim.text.names._lower_case import WordCounts, Words
from sknlpsim.text.names._places import caseless_places, place_named

_LEAD_CHARACTERS = 700
_BATCH_LEADS = 5000
_MAX_WORDS = 5
_PARTICLES = {
    *(
        f" {word}{article} "
        for word in ("van", "von")
        for article in ("", " de", " den", " der")
    ),
    *(
        f" {word} "
        for word in ("bin", "ibn", "da", "de", "di", "du", "de la", "del", "dos")
    ),
    *(" al-", " el-", " of "),
}
_TAKE_OF = (
    *("Bank", "Church", "Council", "Court", "Department", "Gulf", "House", "Institute"),
    *("Isle", "Ministry", "Museum", "Republic", "Secretary", "Strait", "University"),
)

# A run, whether it opens a sentence, and whether it stands in a headline.
_Use = tuple[str, bool, bool]


class _Leads(NamedTuple):
    """Some leads of one language, and the distinct ways in which runs stand in them."""

    rows: IntArray
    texts: list[str]
    lang: str
    runs: Runs
    uses: list[_Use]
    use: IntArray  # For each run.


def whole_names(texts: Sequence[str], languages: Sequence[str]) -> list[list[str]]:
    """Find the names in each lead, judging doubtful capitals by all the leads."""
    leads = [*map(_lead, texts)]
    groups = [*_read(leads, languages)]
    attested, ordinary = _judge_words(groups)
    found: list[list[str]] = [[] for _ in leads]
    for group in groups:
        parts = [_parts(use, group.lang, attested, ordinary) for use in group.uses]
        for row, text, names in zip(
            group.rows, group.texts, _joined(group, parts), strict=True
        ):
            found[row] = names + caseless_places(text, group.lang)
    return found


def is_date_word(word: str, lang: str) -> bool:
    """Whether a word names a weekday or a month."""
    word = word.lower()
    return word in _calendar(lang, "days") or word in _calendar(lang, "months")


def _lead(text: str) -> str:
    if len(text) <= _LEAD_CHARACTERS:
        return text
    # Ending on a sentence cuts no name in two.
    end = max(text.rfind(". ", 0, _LEAD_CHARACTERS) + 1, _LEAD_CHARACTERS // 2)
    return text[:end].rsplit(" ", 1)[0]


def _read(leads: list[str], languages: Sequence[str]) -> Iterator[_Leads]:
    for lang, of_lang in grouped(languages):
        for batch in gen_batches(len(of_lang), _BATCH_LEADS):
            texts = pick(leads, of_lang[batch])
            runs = find_runs(texts, lang)
            ways = 4 * runs.spelling + 2 * runs.opens_sentence + runs.in_headline
            ways, use = np.unique(ways, return_inverse=True)
            opens, in_headline = (ways & 2 > 0).tolist(), (ways & 1 > 0).tolist()
            uses = [
                *zip(pick(runs.spellings, ways // 4), opens, in_headline, strict=True)
            ]
            yield _Leads(of_lang[batch], texts, lang, runs, uses, use)


def _judge_words(groups: list[_Leads]) -> tuple[set[str], set[str]]:
    """Find which doubtful words are mostly sure names, and which have a lower case."""
    capitalized: Counter[str] = Counter()
    doubtful = set()
    for group in groups:
        sure = []
        for run, opens, in_headline in group.uses:
            words = run.split()
            n_doubtful = len(words) if in_headline else opens
            doubtful.update(words[:n_doubtful])
            sure.append(words[n_doubtful:])
        ends = np.searchsorted(group.runs.row, np.arange(len(group.rows) + 1)).tolist()
        by_run = pick(sure, group.use)
        capitalized.update(
            chain.from_iterable({*chain(*by_run[a:b])} for a, b in pairwise(ends))
        )
    lower_case = WordCounts.total(Words(group.texts).counts() for group in groups)
    words = [*doubtful]
    counts = dict(zip(words, lower_case.in_lower_case(words).tolist(), strict=True))
    attested = {w for w, count in counts.items() if capitalized.get(w, 0) > count}
    return attested, {word for word, count in counts.items() if count}


def _parts(use: _Use, lang: str, attested: set[str], ordinary: set[str]) -> list[Span]:
    """List the spans of a run that are names."""
    run, opens, in_headline = use
    words = run.split(" ")
    days, months = _calendar(lang, "days"), _calendar(lang, "months")
    lowered = run.lower().split(" ")
    is_name = [bool(word) and word not in days for word in lowered]
    # The first of two or three words is a given name, unless it is known as a word.
    is_given_name = not in_headline and 1 < len(words) <= 3
    for i, word in enumerate(words if in_headline else words[:opens]):
        if word not in attested and not place_named(word, lang):
            is_ordinary = word in ordinary or lowered[i] in non_name_words(lang)
            is_name[i] &= not is_ordinary and (is_given_name or is_acronym(word))
    is_whole = all(is_name) and lowered[0] not in months and len(words) <= _MAX_WORDS
    if (is_whole and len(run) > 1) or place_named(run, lang):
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


def _joined(group: _Leads, parts: list[list[Span]]) -> list[list[str]]:
    """Join the parts of such names as "Ursula von der Leyen" and "Bank of Japan"."""
    text, runs = "\n".join(group.texts), group.runs
    found: list[list[str]] = [[] for _ in group.texts]
    previous_end = 0
    for row, offset, spans in zip(
        runs.row.tolist(), runs.start.tolist(), pick(parts, group.use), strict=True
    ):
        names = found[row]
        for start, end in spans:
            gap = text[previous_end : offset + start]
            name, previous_end = text[offset + start : offset + end], offset + end
            if names and gap in _PARTICLES and _joins(names[-1], gap, group.lang):
                names[-1] += gap + name
            else:
                names.append(name)
    return found


def _joins(name: str, gap: str, lang: str) -> bool:
    if gap == " of ":
        return name.endswith(_TAKE_OF)
    # In its own language a particle is an ordinary word between two names.
    return lang == "en" or gap.split()[0] not in non_name_words(lang)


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
