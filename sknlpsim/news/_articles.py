"""A batch of documents as news reads it: once, for all the steps of a call."""

import reprlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import starmap
from math import ceil
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import grouped, pick
from sknlpsim._core.parallel import count_workers, map_batches
from sknlpsim.text._characters import chunks_of
from sknlpsim.text._dates import read_dates
from sknlpsim.text._documents import Document, TextDocument, name_of, prose_of
from sknlpsim.text._reading import as_titled_documents
from sknlpsim.text.names._scan import Scan, scan_texts

# Large batches read each distinct name less often; bounded ones save memory.
_MIN_BATCH, _MAX_BATCH, _MAX_CHARACTERS = 100, 10_000, 2**22


class Part(NamedTuple):
    """The scan of some articles of one language."""

    rows: IntArray  # The article of each of its texts, or -1 if it is in no use.
    scan: Scan


@dataclass(frozen=True)
class Articles:
    """Documents with their texts and dates; what is found in the texts is kept."""

    documents: list[Document]
    texts: list[str]  # Each opens with its title, and has no markup.
    dates: Array
    day_first: bool | None = None  # How their dates mean "03/04/2024", if known.
    _languages: list[str] = field(default_factory=list)
    _parts: list[Part] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.documents)

    def __reduce__(self) -> tuple[Any, ...]:
        # Without the scan, which is large and quickly made again.
        known = self.documents, self.texts, self.dates, self.day_first, self._languages
        return Articles, known

    def __iter__(self) -> Iterator[TextDocument]:
        """Give the articles to a transformer from outside this family."""
        for document, text, date, lang in zip(
            self.documents, self.texts, self.dates, self.languages(), strict=True
        ):
            known = {name: getattr(document, name) for name in ("entities", "columns")}
            yield TextDocument(text, lang=lang, date=date, **known)

    def __add__(self, other: "Articles") -> "Articles":
        documents, texts = self.documents + other.documents, self.texts + other.texts
        return Articles(documents, texts, np.append(self.dates, other.dates))

    def take(self, rows: IntArray) -> "Articles":
        """Select distinct articles, with what was found in them."""
        moved = np.full(len(self) + 1, -1)
        moved[rows] = np.arange(len(rows))
        return Articles(
            pick(self.documents, rows),
            pick(self.texts, rows),
            self.dates[rows],
            self.day_first,
            pick(self._languages, rows) if self._languages else [],
            [Part(moved[own], scan) for own, scan in self._parts],
        )

    def with_texts(self, texts: list[str]) -> "Articles":
        """The same articles, to be read in other words."""
        return replace(self, texts=texts, _languages=[], _parts=[])

    def without_words(self) -> "Articles":
        """Free the largest part of the scan, which only the search for copies reads."""
        nothing = np.empty(0, int)
        scans = [
            (rows, s._replace(words=nothing, n_words=nothing))
            for rows, s in self._parts
        ]
        return replace(self, _parts=[*starmap(Part, scans)])

    def languages(self, n_jobs: int | None = None) -> list[str]:
        """Give each article's language, given or detected."""
        if not self._languages:
            read = [
                d if text is prose_of(d) else TextDocument(text, lang=d.given_lang)
                for d, text in zip(self.documents, self.texts, strict=True)
            ]
            n_jobs = None if all(d.given_lang for d in read) else n_jobs
            found = map_batches(_detect, read, batch_size=_MIN_BATCH, n_jobs=n_jobs)
            self._languages.extend([lang for batch in found for lang in batch])
        return self._languages

    def parts(self, n_jobs: int | None = None, verbose: int = 0) -> list[Part]:
        """Give the one pass over the words, made when a step first asks for it."""
        if not self._parts and self.texts:
            n_workers = count_workers(n_jobs)
            n_batches = n_workers * ceil(len(self) / (n_workers * _MAX_BATCH))
            found = map_batches(
                _scan,
                [*zip(self.languages(n_jobs), self.texts, strict=True)],
                batch_size=max(ceil(len(self) / n_batches), _MIN_BATCH),
                n_jobs=n_jobs,
                verbose=verbose,
                description="Finding names",
                chunks_per_worker=1,
            )
            self._parts.extend([part for batch in found for part in batch])
        return self._parts

    @cached_property
    def fingerprints(self) -> IntArray:
        """Hash each text, to know it when it comes again."""
        encoded = (text.encode(errors="surrogatepass") for text in self.texts)
        return np.fromiter(map(crc32, encoded), np.uint32, len(self))

    def vectors(self, column: str) -> Array:
        """Stack the vectors that the articles have in a column."""
        vectors = [vector_of(document, column) for document in self.documents]
        for document, vector in zip(self.documents, vectors, strict=True):
            if len(vector) != len(vectors[0]):
                raise ValueError(
                    f"{name_of(document)}[{column!r}] has {len(vector)} numbers, and "
                    f"the first article {len(vectors[0])}."
                )
        return np.array(vectors)


def read_articles(
    X: Any,
    columns: Collection[str] = (),
    day_first: bool | None = None,
    name: str = "X",
) -> Articles:
    """Read any container, with some `columns` of vectors, unless it is read already."""
    if isinstance(X, Articles):
        return X
    documents = as_titled_documents(X, columns, name)
    dates, day_first = read_dates(documents, day_first=day_first)
    return Articles(documents, [*map(prose_of, documents)], dates, day_first)


def vector_of(document: Document, column: str) -> Array:
    """Read a document's cell as a vector."""
    if column not in document.columns:
        raise ValueError(
            f"{name_of(document)} has no {column!r}. A string as a vectorizer or a "
            "source names a column of vectors."
        )
    if isinstance(cell := document.columns[column], str):  # As a CSV file has it.
        cell = cell.strip().strip("[](){}").replace(",", " ").split()
    with suppress(TypeError, ValueError):
        vector = np.array(cell, np.float32)
        if vector.ndim == 1 and len(vector) and np.isfinite(vector).all():
            return vector
    raise ValueError(
        f"{name_of(document)}[{column!r}] is {reprlib.repr(document.columns[column])}; "
        "expected a list of finite numbers."
    )


def _detect(documents: Sequence[Document], first_row: int) -> list[str]:
    return [document.lang for document in documents]


def _scan(pairs: Sequence[tuple[str, str]], first_row: int) -> list[Part]:
    (languages, texts), parts = zip(*pairs, strict=True), []
    for lang, rows in grouped(languages):
        own = pick(texts, rows)
        for chunk in chunks_of(own, _MAX_CHARACTERS):
            parts.append(Part(first_row + rows[chunk], scan_texts(own[chunk], lang)))
    return parts
