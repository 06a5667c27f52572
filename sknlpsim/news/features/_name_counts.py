"""Count the terms of a corpus, a batch of documents at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse, members_of
from sknlpsim._core.numbering import grouped, numbered, pick
from sknlpsim._core.parallel import count_workers, map_batches
from sknlpsim.news._articles import Article, PlainArticle, as_plain, languages_of
from sknlpsim.news.features._name_terms import Reading, Terms, read_terms
from sknlpsim.news.features._short_forms import short_forms
from sknlpsim.text._characters import chunks_of
from sknlpsim.text._tokens import normalize_text
from sknlpsim.text.names._default_extractor import Mentions, find_names
from sknlpsim.text.names._lower_case import WordCounts, Words
from sknlpsim.text.names._ner import (
    CATEGORIES,
    PER,
    Entities,
    category_of,
    extract_entities,
    names_among,
)

# Large batches read each distinct name less often; bounded ones save memory.
_MIN_BATCH, _MAX_BATCH, _MAX_CHARACTERS = 100, 10_000, 2**23


class TermCounts(NamedTuple):
    """How often each document mentions each term of each language."""

    counts: Sparse  # Documents by terms.
    terms: Terms
    languages: Array
    lower_case: dict[str, WordCounts]  # By language.
    tagged: list[list[str] | None]  # Each document's names, if a tagger gave them.


class _Part(NamedTuple):
    """The terms of some documents of one language, and where each occurs."""

    terms: Terms
    row: IntArray
    term: IntArray
    words: tuple[str, WordCounts] | None = None


def count_terms(
    documents: Sequence[Article],
    extractor: Callable[[str], Any] | None,
    reading: Reading,
    n_jobs: int | None,
    verbose: int,
) -> TermCounts:
    """Extract the entities of every document and count their terms."""
    n_workers = count_workers(n_jobs)
    n_batches = n_workers * ceil(len(documents) / (n_workers * _MAX_BATCH))
    # A model is slow, so it gets small batches, which show its progress.
    size = 0 if extractor is not None else ceil(len(documents) / max(n_batches, 1))
    parts, languages, tagged = [], [], []
    for batch in map_batches(
        _read_batch,
        as_plain(documents),
        extractor,
        reading,
        batch_size=max(size, _MIN_BATCH),
        n_jobs=n_jobs,
        verbose=verbose,
        description="Finding names",
        chunks_per_worker=1,
    ):
        parts += batch[0]
        languages += batch[1]
        tagged += batch[2]
    counts, terms = _merge(parts, len(documents), reading)
    words = defaultdict(list)
    for lang, counted in filter(None, (part.words for part in parts)):
        words[lang].append(counted)
    lower_case = {lang: WordCounts.total(counted) for lang, counted in words.items()}
    return TermCounts(counts, terms, np.array(languages, str), lower_case, tagged)


def _read_batch(
    documents: Sequence[PlainArticle],
    first_row: int,
    extractor: Callable[[str], Any] | None,
    reading: Reading,
) -> tuple[list[_Part], list[str], list[list[str] | None]]:
    entities = [
        extract_entities(text, extractor, f"X[{row}]")
        if given is None and extractor is not None
        else given
        for row, (text, _, given) in enumerate(documents, start=first_row)
    ]
    texts, languages = [text for text, _, _ in documents], languages_of(documents)
    kinds = [(lang, e is None) for lang, e in zip(languages, entities, strict=True)]
    parts = []
    for (lang, is_untagged), rows in grouped(kinds):
        if is_untagged:
            found = _read_texts(pick(texts, rows), lang, reading)
        else:
            found = _read_entities(pick(entities, rows), lang, reading)
        parts += [part._replace(row=first_row + rows[part.row]) for part in found]
    return parts, languages, [None if e is None else names_among(e) for e in entities]


def _read_texts(texts: list[str], lang: str, reading: Reading) -> Iterator[_Part]:
    for chunk in chunks_of(texts, _MAX_CHARACTERS):
        normalized = [*map(normalize_text, texts[chunk])]
        words = Words(normalized)
        mentions = find_names(normalized, lang, words, reading.places)
        terms, row, term = read_terms(mentions, lang, reading, is_tagged=False)
        yield _Part(terms, chunk.start + row, term, (lang, words.counts()))


def _read_entities(
    entities: list[Entities], lang: str, reading: Reading
) -> Iterator[_Part]:
    found = [
        (name, row, CATEGORIES.index(category))
        for row, of_row in enumerate(entities)
        for name, label in of_row
        if (category := category_of(label))
    ]
    # A tagger knows better than the list whether Jordan is a person.
    for is_person in False, True:
        if chosen := [m for m in found if (m[2] == PER) == is_person]:
            names, rows, categories = zip(*chosen, strict=True)
            is_guess = np.zeros(len(rows), bool)
            mentions = Mentions(
                *numbered(names), np.array(rows), np.array(categories), is_guess
            )
            how = reading._replace(places=reading.places and not is_person)
            yield _Part(*read_terms(mentions, lang, how, is_tagged=True))


def _merge(parts: list[_Part], n_rows: int, reading: Reading) -> tuple[Sparse, Terms]:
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
