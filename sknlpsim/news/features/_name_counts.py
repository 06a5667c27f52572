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
from sknlpsim.news._articles import Article
from sknlpsim.news.features._name_terms import Term, TermReader, short_forms
from sknlpsim.text._tokens import normalize_text
from sknlpsim.text.names._capitalized import Mention, find_names, lower_case_words
from sknlpsim.text.names._ner import extract_entities, names_among

# Large batches repeat fewer terms for the caller to merge; many keep workers busy.
_N_BATCHES, _MIN_BATCH, _MAX_BATCH = 8, 100, 2500


class TermCounts(NamedTuple):
    """How often each document mentions each term of each language."""

    counts: Sparse  # Documents by terms.
    terms: list[tuple[str, Term]]
    languages: Array
    lower_case: dict[str, Counter[str]]  # By language, the documents that hold a word.
    tagged: list[list[str] | None]  # Each document's names, if a tagger gave them.


def count_terms(
    documents: Sequence[Article],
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
    tagged: list[list[str] | None] = []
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
        tagged += batch.tagged
        languages += batch.languages.tolist()
        for lang, words in batch.lower_case.items():
            lower_case[lang].update(words)
    matrix = sparse.csr_matrix(
        (np.concatenate(counts), (np.concatenate(rows), np.concatenate(columns))),
        shape=(len(documents), len(column_of)),
    )
    return TermCounts(
        matrix, list(column_of), np.array(languages, str), lower_case, tagged
    )


def _count_batch(
    documents: Sequence[Article],
    first_row: int,
    extractor: Callable[[str], Any] | None,
    reader: TermReader,
) -> TermCounts:
    column_of: dict[tuple[str, Term], int] = {}
    lower_case: dict[str, Counter[str]] = defaultdict(Counter)

    def number(terms: list[Term], lang: str) -> list[int]:
        return [column_of.setdefault((lang, term), len(column_of)) for term in terms]

    @cache
    def mention_columns(mention: Mention, lang: str) -> list[int]:
        return number(reader.read(lang, *mention), lang)

    columns, row_ends, tagged = [], [0], []
    for row, document in enumerate(documents, start=first_row):
        entities, lang = document.entities, document.lang
        if entities is None and extractor is not None:
            entities = extract_entities(document.text, extractor, f"X[{row}]")
        mentions: list[Any]
        if entities is None:
            text = normalize_text(document.text)
            words = lower_case_words(text)
            mentions = find_names(text, lang, words, reader.places)
            lower_case[lang].update(words)
        else:
            mentions = [(name, label, None) for name, label in entities]
        tagged.append(None if entities is None else names_among(entities))
        if reader.by_word:
            for mention in mentions:
                columns += mention_columns(mention, lang)
        else:
            terms = [
                term for mention in mentions for term in reader.read(lang, *mention)
            ]
            columns += number(_with_full_names(terms), lang)
        row_ends.append(len(columns))
    counts = count_columns(columns, row_ends, len(column_of)).astype(np.int32)
    languages = np.array([document.lang for document in documents], str)
    return TermCounts(counts, list(column_of), languages, lower_case, tagged)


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
