"""Tell which column or key holds each field of a document, by its usual names."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import Any

from sknlpsim.text._codes import code_or_name
from sknlpsim.text._sentences import is_punctuated
from sknlpsim.text._tokens import word_spans

FIELDS = ("text", "id", "lang", "title", "date", "entities")
# What exports call a field, without the marks between words.
_USUAL_NAMES = {
    "text": "content body article articlebody articletext bodytext fulltext review "
    "reviewtext reviewbody comment",
    "title": "headline",
    "date": "published publishedat publisheddate publishdate publicationdate pubdate "
    "datepublished datetime timestamp createdat",
    "lang": "language languagecode langcode",
}
_MIN_BODY_WORDS = 15

Remedy = Callable[[str], str]  # How the caller can say which column holds a field.


class ColumnKey(str):
    """A column's name as it is compared."""

    written: str


@lru_cache(maxsize=1024, typed=True)
def column_key(name: object) -> ColumnKey:
    """Reduce a column's name to what is compared."""
    key = ColumnKey(str(name).strip().casefold())
    key.written = str(name).strip()
    return key


def names_for(field: str, keys: Collection[Any]) -> list[Any]:
    """Find a field's own name among columns, in any case, or else its usual ones."""
    if field in keys:
        return [field]
    keys, usual = [*dict.fromkeys(keys)], _USUAL_NAMES.get(field, "").split()
    return [key for key in keys if column_key(key) == field] or [
        key for key in keys if re.sub("[ _-]", "", column_key(key)) in usual
    ]


def one_each(
    found: Mapping[str, list[Any]], where: str, remedy: Remedy
) -> dict[str, Any]:
    """Give each field its column, if it has one, and refuse one that has two."""
    for field, keys in found.items():
        if len(keys) > 1:
            raise ValueError(
                f"{where}: {keys[0]!r} and {keys[1]!r} may both be the {field}. "
                f"{remedy(field)}"
            )
    return {field: keys[0] for field, keys in found.items() if keys}


def record_of(cells: Mapping[Any, Any], keys: Mapping[str, Any]) -> dict[str, Any]:
    """Take a row's fields from their columns."""
    record = {field: cells[key] for field, key in keys.items()}
    if column_key(keys.get("lang")) == "language":
        # Such a column may hold "English" or "Python"; what is no language is detected.
        record["lang"] = code_or_name(record["lang"])
    return record


def holds_prose(cell: Any) -> bool:
    """Whether a cell holds a sentence or many words, at any depth and in any script."""
    cells = [cell]
    for own in cells:
        if isinstance(own, Mapping | list | tuple):
            cells += own.values() if isinstance(own, Mapping) else own
        elif isinstance(own, str):
            words = [own[start:end] for start, end in word_spans(own[:1000])]
            words = [word for word in words if word[0].isalpha()]
            # "Bank of America Corp." is a name, unless it is in a list of paragraphs.
            n_small = sum(not word[0].isupper() for word in words)
            is_sentence = n_small > (own is cell) and is_punctuated([own])
            if is_sentence or len(words) > _MIN_BODY_WORDS:
                return True
    return False


def check_no_body(
    cells: Mapping[Any, Any], keys: Mapping[str, Any], where: str, remedy: Remedy
) -> None:
    """Refuse to read only the title of a row that has more to say."""
    for key, cell in cells.items() if "title" in keys and "text" not in keys else ():
        if key not in keys.values() and holds_prose(cell):
            raise ValueError(
                f'{where} has no "text", but {key!r} holds prose. {remedy("text")}'
            )
