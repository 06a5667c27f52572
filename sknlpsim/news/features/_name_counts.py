"""Count the terms of a corpus, a batch of documents at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from operator import call
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import IntArray, Sparse, members_of
from sknlpsim._core.numbering import grouped, numbered, pick, where_true
from sknlpsim._core.parallel import map_items
from sknlpsim.news._articles import Articles
from sknlpsim.news._calendar import is_date_word
from sknlpsim.news.features._name_terms import (
    Part,
    Reading,
    Terms,
    read_terms,
    short_forms,
)
from sknlpsim.text._documents import Entities, name_of
from sknlpsim.text._tokens import normalize_text
from sknlpsim.text.names._lower_case import WordCounts
from sknlpsim.text.names._ner import (
    CATEGORIES,
    PER,
    category_of,
    extract_entities,
    names_among,
)
from sknlpsim.text.names._scan import Mentions, mentions_in

Extractor = Callable[[str], Any]


class TermCounts(NamedTuple):
    """How often each document mentions each term of each language."""

    counts: Sparse  # Documents by terms.
    terms: Terms
    lower_case: dict[str, WordCounts]  # By language.
    tagged: list[list[str] | None]  # Each document's names, if a tagger gave them.


def count_terms(
    articles: Articles,
    extractor: Extractor | None,
    reading: Reading,
    n_jobs: int | None,
    verbose: int,
) -> TermCounts:
    """Count the terms of every article's entities, or else of its capitalised words."""
    entities = _entities(articles, extractor, n_jobs, verbose)
    untagged = np.flatnonzero([found is None for found in entities])
    rest = articles if len(untagged) == len(articles) else articles.take(untagged)
    jobs, words = [], defaultdict(list)
    for rows, scan in rest.parts(n_jobs, verbose):
        mentions = mentions_in(scan, reading.places)
        is_date = where_true(partial(is_date_word, lang=scan.lang), mentions.spellings)
        mentions = mentions.take(
            (rows[mentions.row] >= 0) & ~is_date[mentions.spelling]
        )
        mentions = mentions._replace(row=untagged[rows[mentions.row]])
        jobs.append(partial(read_terms, mentions, scan.lang, reading, is_tagged=False))
        words[scan.lang].append(scan.lower_case.counts(rows >= 0))
    if len(rest) < len(articles):
        for lang, rows in grouped(articles.languages(n_jobs)):
            jobs += _tagged(pick(entities, rows), rows, lang, reading)
    parts = [*map_items(call, jobs, n_jobs=n_jobs)]
    return TermCounts(
        *_merge(parts, len(articles), reading),
        {lang: WordCounts.total(counts) for lang, counts in words.items()},
        [None if own is None else names_among(own) for own in entities],
    )


def _entities(
    articles: Articles, extractor: Extractor | None, n_jobs: int | None, verbose: int
) -> list[Entities | None]:
    entities = [document.entities for document in articles.documents]
    if extractor is not None:
        jobs = {
            row: partial(extract_entities, articles.texts[row], extractor, name_of(own))
            for row, own in enumerate(articles.documents)
            if own.entities is None
        }
        options = {"n_jobs": n_jobs, "verbose": verbose, "description": "Finding names"}
        found = map_items(call, [*jobs.values()], **options)
        for row, names in zip(jobs, found, strict=True):
            entities[row] = names
    return entities


def _tagged(
    entities: list[Entities | None], rows: IntArray, lang: str, reading: Reading
) -> Iterator[partial[Part]]:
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
            is_guess = np.zeros(len(names), bool)
            mentions = Mentions(
                *numbered(names), np.array(own), np.array(categories), is_guess
            )
            how = reading._replace(places=reading.places and not is_person)
            yield partial(read_terms, mentions, lang, how, is_tagged=True)


def _merge(parts: list[Part], n_rows: int, reading: Reading) -> tuple[Sparse, Terms]:
    """Give the parts one set of terms."""
    nothing = np.empty(0, int)
    none = Terms(*(np.empty(0, kind) for kind in (object,) * 4 + (int, bool)))
    terms = Terms(
        *map(np.concatenate, zip(none, *(p.terms for p in parts), strict=True))
    )
    offsets = np.cumsum([0, *(len(part.terms.key) for part in parts)])
    row = np.concatenate([nothing, *(part.row for part in parts)])
    term = np.concatenate(
        [nothing, *(p.term + o for p, o in zip(parts, offsets, strict=False))]
    )
    if not reading.by_word:
        terms, term = _with_full_names(terms, row, term)
    # The spelling and the language decide the rest, unless a full name was put in.
    strings = [terms.spelling, terms.lang, *([] if reading.by_word else [terms.key])]
    codes = 4 * terms.category + 2 * terms.is_guess + terms.label.astype(bool)
    for column in strings:
        codes = codes * len(column) + numbered(column.tolist())[1]
        _, first, codes = np.unique(codes, return_index=True, return_inverse=True)
    cells = np.ones(len(row), np.int32), (row, codes[term])
    return sparse.csr_matrix(cells, (n_rows, len(first))), terms.take(first)


def _with_full_names(
    terms: Terms, row: IntArray, term: IntArray
) -> tuple[Terms, IntArray]:
    """Read "Clinton" as the one Clinton whom the document names in full."""
    terms = terms.take(term)
    unknown = np.flatnonzero(~terms.label.astype(bool))
    _, group = np.unique(
        (row * len(CATEGORIES) + terms.category)[unknown], return_inverse=True
    )
    for members in members_of(group):
        keys = terms.key[unknown[members]].tolist()
        full = short_forms(Counter(keys))
        terms.key[unknown[members]] = [full.get(key, key) for key in keys]
    return terms, np.arange(len(term))
