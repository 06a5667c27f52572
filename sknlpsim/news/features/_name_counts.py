"""Count the terms of a corpus, a batch of documents at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from sknlpsim._linalg import count_columns
from sknlpsim._parallel import map_batches
from sknlpsim._typing import Array, Sparse
from sknlpsim.news.features._name_terms import Term, TermReader, short_forms
from sknlpsim.text._documents import Document
from sknlpsim.text._tokens import normalize_text
from sknlpsim.text.names._capitalized import find_names, lower_case_words
from sknlpsim.text.names._ner import extract_entities

# Large batches repeat fewer terms for the caller to merge; many keep workers busy.
_N_BATCHES, _MIN_BATCH, _MAX_BATCH = 8, 100, 2500


class TermCounts(NamedTuple):
    """How often each document mentions each term of each language."""

    counts: Sparse  # Documents by terms.
    terms: list[tuple[str, Term]]
    languages: Array
    lower_case: dict[str, Counter[str]]  # By language, the documents that hold a word.


def count_terms(
    documents: Sequence[Document],
    extractor: Callable[[str], Any] | None,
    reader: TermReader,
    n_jobs: int | None,
    verbose: int,
) -> TermCounts:
    """Extract the entities of every document and count their terms."""
    column_of: dict[tuple[str, Term], int] = {}
    lower_case: dict[str, Counter[str]] = defaultdict(Counter)
    rows, columns, counts = ([np.empty(0, np.int32)] for _ in range(3))
    languages: list[str] = []
    for batch in map_batches(
        _count_batch,
        documents,
        extractor,
        reader,
        batch_size=min(max(len(documents) // _N_BATCHES + 1, _MIN_BATCH), _MAX_BATCH),
        n_jobs=n_jobs,
        verbose=verbose,
        description="Finding names",
    ):
        cells = batch.counts.tocoo()
        shared = [column_of.setdefault(term, len(column_of)) for term in batch.terms]
        rows.append(cells.row + len(languages))
        columns.append(np.array(shared, np.int32)[cells.col])
        counts.append(cells.data)
        languages += batch.languages.tolist()
        for lang, words in batch.lower_case.items():
            lower_case[lang].update(words)
    matrix = sparse.csr_matrix(
        (np.concatenate(counts), (np.concatenate(rows), np.concatenate(columns))),
        shape=(len(documents), len(column_of)),
    )
    return TermCounts(matrix, list(column_of), np.array(languages, str), lower_case)


def _count_batch(
    documents: Sequence[Document],
    first_row: int,
    extractor: Callable[[str], Any] | None,
    reader: TermReader,
) -> TermCounts:
    column_of: dict[tuple[str, Term], int] = {}
    lower_case: dict[str, Counter[str]] = defaultdict(Counter)

    def number(terms: list[Term], lang: str) -> list[int]:
        return [column_of.setdefault((lang, term), len(column_of)) for term in terms]

    @cache
    def mention_columns(name: str, label: str, lang: str, is_guess: bool) -> list[int]:
        return number(reader.read(name, label, lang, is_guess), lang)

    columns, row_ends = [], [0]
    for row, document in enumerate(documents, start=first_row):
        entities, lang, is_guess = document.entities, document.lang, False
        if entities is None and extractor is not None:
            entities = extract_entities(document.text, extractor, f"X[{row}]")
        elif entities is None:
            text = normalize_text(document.text)
            words = lower_case_words(text)
            entities, is_guess = find_names(text, lang, words), True
            lower_case[lang].update(words)
        if reader.by_word:
            for name, label in entities:
                columns += mention_columns(name, label, lang, is_guess)
        else:
            terms = [t for pair in entities for t in reader.read(*pair, lang, is_guess)]
            columns += number(_with_full_names(terms), lang)
        row_ends.append(len(columns))
    counts = count_columns(columns, row_ends, len(column_of)).astype(np.int32)
    languages = np.array([document.lang for document in documents], str)
    return TermCounts(counts, list(column_of), languages, lower_case)


def _with_full_names(terms: list[Term]) -> list[Term]:
    """Read "Clinton" as the one Clinton whom the document names in full."""
    keys: dict[str, Counter[str]] = defaultdict(Counter)
    for term in terms:
        keys[term.category][term.key] += not term.label
    full = {category: short_forms(+counts) for category, counts in keys.items()}
    return [
        t if t.label else t._replace(key=full[t.category].get(t.key, t.key))
        for t in terms
    ]
