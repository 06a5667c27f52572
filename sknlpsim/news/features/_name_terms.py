"""From articles to the terms of their names, which are compared across languages.

Each distinct name is read once, and each distinct word; mentions only index them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from operator import call
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim._core.numbering import grouped, numbered, pick, ranges, where_true
from sknlpsim._core.parallel import map_items
from sknlpsim.news._articles import Articles
from sknlpsim.news._calendar import calendar_words
from sknlpsim.news.features._corrections import Corrections, words_of
from sknlpsim.text._characters import lengths_of, word_hashes
from sknlpsim.text._documents import Entities, name_of
from sknlpsim.text._tokens import normalize_text
from sknlpsim.text.names._capitalized import is_acronym, non_name_words
from sknlpsim.text.names._ner import (
    CATEGORIES,
    LOC,
    PER,
    category_of,
    extract_entities,
    names_among,
)
from sknlpsim.text.names._places import may_begin_place, place_named
from sknlpsim.text.names._scan import Scan, as_mentions
from sknlpsim.text.names._skeleton import as_strings, romanized, skeleton

# Two letters match too much across languages: initials, particles, "EU" and "UE".
MIN_LETTERS = 3
# Edit distance is quadratic, and anything longer is no name but a heading or a hash.
_COMPARED_CHARACTERS = 200
_MAX_PLACE_WORDS = 4
_MAX_WORDS = 5


class Terms(NamedTuple):
    """Names, or single words of them; each array has an entry for each term."""

    lang: Array
    key: Array  # What is compared.
    spelling: Array  # What was written.
    label: Array  # Set for a known entity: a place, or a name that the user gave.
    hash: Array  # Of the spelling.
    category: IntArray
    is_guess: Array  # Whether it may be an ordinary word with a capital.

    def take(self, chosen: IntArray) -> "Terms":
        """Select some terms, or repeat them."""
        return Terms(*(column[chosen] for column in self))


class TermCounts(NamedTuple):
    """How often each document mentions each term of each language."""

    counts: Sparse  # Documents by terms.
    terms: Terms
    lower_case: dict[str, list[Array]]  # By language, as `Scan.lower_case_of` gives.
    tagged: list[list[str] | None]  # Each document's names, if a tagger gave them.


class Reading(NamedTuple):
    """How names become terms."""

    by_word: bool
    places: bool
    corrections: Corrections


_Found = tuple[Terms, Sparse]  # With their counts, up to the last row that has any.


def count_terms(
    articles: Articles,
    extractor: Callable[[str], Any] | None,
    reading: Reading,
    n_jobs: int | None,
    verbose: int,
) -> TermCounts:
    """Count the terms of every article's entities, or else of its capitalised words."""
    entities = _entities(articles, extractor, n_jobs, verbose)
    untagged = np.flatnonzero([found is None for found in entities])
    rest = articles if len(untagged) == len(articles) else articles.take(untagged)
    jobs, lower_case = [], defaultdict(list)
    for rows, scan in rest.parts(n_jobs, verbose):
        jobs.append(_scanned(scan, np.append(untagged, -1)[rows], reading))
        lower_case[scan.lang].append(scan.lower_case_of(rows >= 0))
    if len(rest) < len(articles):
        for lang, rows in grouped(articles.languages(n_jobs)):
            jobs += _tagged(pick(entities, rows), rows, lang, reading)
    parts = [*map_items(call, jobs, n_jobs=n_jobs)]
    parts = parts or [_read([], as_mentions(row=[]), "en", reading, is_tagged=True)]
    # A term may stand in several parts, which hold different documents.
    own_terms, own_counts = zip(*parts, strict=True)
    terms = Terms(*map(np.concatenate, zip(*own_terms, strict=True)))
    for own in own_counts:
        own.resize(len(articles), own.shape[1])
    counts = sparse.hstack(own_counts, "csc").tocsr()
    tagged = [None if own is None else names_among(own) for own in entities]
    return TermCounts(counts, terms, lower_case, tagged)


def _entities(
    articles: Articles, extractor: Any, n_jobs: int | None, verbose: int
) -> list[Entities | None]:
    jobs = [
        partial(extract_entities, text, extractor, name_of(document))
        for document, text in zip(articles.documents, articles.texts, strict=True)
        if extractor is not None and document.entities is None
    ]
    options = {"n_jobs": n_jobs, "verbose": verbose, "description": "Finding names"}
    found = iter([*map_items(call, jobs, **options)] if jobs else ())
    return [
        next(found, None) if d.entities is None else d.entities
        for d in articles.documents
    ]


def _scanned(scan: Scan, rows: IntArray, reading: Reading) -> partial[_Found]:
    dates = calendar_words(scan.lang, "days") | calendar_words(scan.lang, "months")
    spellings = ["" if name.lower() in dates else name for name in scan.spellings]
    mentions = scan.mentions[~scan.mentions["is_common"]]
    mentions["row"] = rows[mentions["row"]]
    is_used = (mentions["row"] >= 0) & (reading.places | (mentions["category"] != LOC))
    return partial(
        _read, spellings, mentions[is_used], scan.lang, reading, is_tagged=False
    )


def _tagged(
    entities: list[Entities | None], rows: IntArray, lang: str, reading: Reading
) -> Iterator[partial[_Found]]:
    found = [
        (normalize_text(name), row, CATEGORIES.index(category))
        for row, of_row in zip(rows.tolist(), entities, strict=True)
        for name, label in of_row or ()
        if (category := category_of(label))
    ]
    # A tagger knows better than the list whether Jordan is a person.
    for is_person in False, True:
        if chosen := [m for m in found if (m[2] == PER) == is_person]:
            names, own, categories = zip(*chosen, strict=True)
            spellings, spelling = numbered(names)
            mentions = as_mentions(spelling=spelling, row=own, category=categories)
            how = reading._replace(places=reading.places and not is_person)
            yield partial(_read, spellings, mentions, lang, how, is_tagged=True)


def spelling_keys(spellings: Sequence[str]) -> list[str]:
    """Give what is compared of each spelling, or "" if it is too short or a number."""
    lines = romanized([spelling[:_COMPARED_CHARACTERS] for spelling in spellings])
    pairs = zip(as_strings(skeleton(lines)), lines.splitlines(), strict=True)
    # A line has a space at each end.
    return [
        k if len(line) >= MIN_LETTERS + 2 and line.islower() else ""
        for k, line in pairs
    ]


def _read(
    names: list[str], mentions: Array, lang: str, reading: Reading, *, is_tagged: bool
) -> _Found:
    by_name = [(n,) if n.isalpha() else _units(n, lang, reading) for n in names]
    units, unit = numbered([*chain.from_iterable(by_name)])
    keys, labels, is_place = _identify(units, lang, reading)

    # From here on, a mention is repeated for each of its units.
    sizes = lengths_of(by_name)
    starts, sizes = np.cumsum(sizes) - sizes, sizes[mentions["spelling"]]
    unit = unit[ranges(starts[mentions["spelling"]], sizes)]
    row, category, is_guess = (
        mentions[field].repeat(sizes) for field in ("row", "category", "is_guess")
    )
    category[is_place[unit] & (not is_tagged)] = LOC
    is_known = labels.astype(bool)[unit]
    is_filler = _are_fillers(units, unit, is_guess, lang) & (sizes > 1).repeat(sizes)
    kept = np.flatnonzero(is_known | (keys.astype(bool)[unit] & ~is_filler))

    meant = unit.copy()
    if not reading.by_word:  # "Clinton" is the one Clinton whom the text names in full.
        plain = kept[~is_known[kept]]
        for _, members in grouped((row * len(CATEGORIES) + category)[plain].tolist()):
            own = keys[unit[plain[members]]].tolist()
            unit_of = dict(zip(own, unit[plain[members]], strict=True))
            full = short_forms(Counter(own))
            meant[plain[members]] = [unit_of[full.get(key, key)] for key in own]

    shape = len(units) + 1, len(units) + 1, len(CATEGORIES), 2
    codes = np.ravel_multi_index((unit, meant, category, is_guess & ~is_known), shape)
    codes, term = np.unique(codes[kept], return_inverse=True)
    unit, meant, category, is_guess = np.unravel_index(codes, shape)
    terms = Terms(
        lang=np.array([lang], object).repeat(len(unit)),  # np.full copies the string.
        key=keys[meant],
        spelling=np.array(units, object)[unit],
        label=labels[unit],
        hash=word_hashes(units)[unit],
        category=category,
        is_guess=is_guess.astype(bool),
    )
    cells = np.ones(len(kept)), (row[kept], term)
    return terms, sparse.csc_matrix(cells, (row.max(initial=-1) + 1, len(codes)))


def _units(name: str, lang: str, reading: Reading) -> tuple[str, ...]:
    """Divide a name into its words, but leave places and corrected names whole."""
    words, corrections, start = words_of(name), reading.corrections, -1
    if not reading.by_word:
        return (" ".join(words),)
    while (start := start + 1) < len(words) - 1:
        first, second = words[start], words[start + 1]
        is_place = reading.places and may_begin_place(first, second, lang)
        if not (is_place or corrections.spellings):
            continue
        longest = max(corrections.max_words, is_place * _MAX_PLACE_WORDS)
        for end in range(min(len(words), start + longest), start + 1, -1):
            phrase = " ".join(words[start:end])
            is_corrected = phrase.casefold() in corrections.spellings
            if is_corrected or (is_place and place_named(phrase, lang)):
                words[start:end] = [phrase]
                break
    return tuple(words)


def _identify(
    units: list[str], lang: str, reading: Reading
) -> tuple[Array, Array, Array]:
    """Give each unit its key, its label if it is known, and whether it is a place."""
    places = [(reading.places and place_named(unit, lang)) or "" for unit in units]
    labels = np.array(places, object)
    is_place = labels.astype(bool)
    if corrected := reading.corrections.spellings:
        for index in np.flatnonzero([unit.casefold() in corrected for unit in units]):
            labels[index], is_apart = reading.corrections.read(units[index])
            may_be_place = reading.places and not is_apart
            is_place[index] = bool(may_be_place and place_named(labels[index], "en"))
    compared = units.copy()
    for index in np.flatnonzero(labels):
        compared[index] = normalize_text(labels[index])
    return np.array(spelling_keys(compared), object), labels, is_place


def _are_fillers(units: list[str], unit: IntArray, is_guess: Array, lang: str) -> Array:
    """Find the stop words, though not one in capitals that is surely a name."""
    is_stop = where_true(non_name_words(lang).__contains__, [*map(str.lower, units)])
    shouts = np.zeros_like(is_stop)
    shouts[is_stop] = where_true(is_acronym, pick(units, np.flatnonzero(is_stop)))
    return is_stop[unit] & (is_guess | ~shouts[unit])


def short_forms(keys: Mapping[str, int]) -> dict[str, str]:
    """Link the mentions of one entity, given how often each name occurs.

    "merkel", "angela merkel" and "chancellor angela merkel" are linked, since each
    ending is always preceded by the same word. All map to the commonest full name.
    """
    preceding = defaultdict(set)
    for key in keys:
        words = key.split(" ")[-_MAX_WORDS:]
        for start in range(1, len(words)):
            preceding[" ".join(words[start:])].add(words[start - 1])
    longer = {
        ending: f"{min(words)} {ending}"
        for ending, words in preceding.items()
        if len(words) == 1
    }
    linked: dict[str, str] = {}
    for ending in longer.keys() - longer.values():
        chain = [ending]
        while chain[-1] in longer:
            chain.append(longer[chain[-1]])
        full_names = [key for key in chain if " " in key and key in keys]
        if full_names:
            linked |= dict.fromkeys(chain, max(full_names, key=keys.__getitem__))
    return {short: full for short, full in sorted(linked.items()) if short != full}
