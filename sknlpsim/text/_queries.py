"""Read a table of texts that answer queries."""

import reprlib
from collections.abc import Mapping
from typing import Any

from sknlpsim._core.checks import is_missing, unexpected
from sknlpsim.text._documents import Document, name_of
from sknlpsim.text._reading import as_reviews


def is_table(X: Any) -> bool:
    """Whether `X` is a DataFrame, or a list that opens with a row of a table."""
    return hasattr(X, "columns") or any(
        isinstance(row, Mapping | Document) for row in X[:1]
    )


def read_answers(X: Any) -> tuple[list[str], list[Document]]:
    """Give each row's query and text. Case and spacing make no other query."""
    if hasattr(X, "columns") and "query" not in X.columns:
        raise ValueError(f'X has no "query" column; its columns are {list(X.columns)}.')
    documents = as_reviews(X, ["query"])
    spellings: dict[str, str] = {}
    queries = []
    for document in documents:
        if is_missing(document.text):
            raise ValueError(
                f"{name_of(document, 'text')} is empty. Drop or fill missing rows."
            )
        query = " ".join(_query_of(document).split())
        queries.append(spellings.setdefault(query.casefold(), query))
    return queries, documents


def _query_of(document: Document) -> str:
    if "query" not in document.columns:
        raise ValueError(
            f'{name_of(document)}, {reprlib.repr(document.text)}, has no "query"; '
            'expected a mapping with "query" and "text".'
        )
    if not isinstance(query := document.columns["query"], str):
        # An empty cell often stands for the query above it, so it is not read as "".
        expected = 'a string. Give every row its query, or "" for none'
        raise unexpected(name_of(document, "query"), query, expected)
    return query
