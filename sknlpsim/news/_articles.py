"""Read documents as articles: with their titles, dates and vectors, without markup."""

import reprlib
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from sknlpsim._core.arrays import Array
from sknlpsim._core.checks import is_missing
from sknlpsim.text._dates import NO_DATE, parse_dates
from sknlpsim.text._documents import FIELDS, Document, as_document, read_rows
from sknlpsim.text._language import detect_language
from sknlpsim.text._markup import strip_markup
from sknlpsim.text._tokens import leading_text, tokenize

# A text, its language and its entities; None for those that are not known.
PlainArticle = tuple[str, str | None, list[tuple[str, str]] | None]


class Article(Document):
    """A document whose `text` opens with its title, and whose `date` is parsed."""

    given_text: str  # As the user passed it.
    vectors: dict[str, Array]  # By the name of their column.
    position: tuple[int, int] | None = None  # Its index and the count, with copies.


def read_articles(
    X: Any, columns: Collection[str] = (), day_first: bool | None = None
) -> tuple[list[Article], bool | None]:
    """Read any container; also return the order of day and month, if it is known."""
    rows = list(
        read_rows(X, "X", False, [*FIELDS, *columns], ["text", "title", *columns])
    )
    if all(isinstance(row, Article) for row in rows):
        return rows, day_first
    articles = [_article(row, f"X[{i}]", columns) for i, row in enumerate(rows)]
    dates, day_first = parse_dates(
        [a.date for a in articles], 'X[{}]["date"]', day_first
    )
    for article, date in zip(articles, dates, strict=True):
        article.date = date
    return articles, day_first


def as_plain(articles: Sequence[Article]) -> list[PlainArticle]:
    """Keep what a vectorizer's workers need; whole articles pickle slowly."""
    return [(article.text, article._lang, article.entities) for article in articles]


def languages_of(articles: Sequence[PlainArticle]) -> list[str]:
    """Detect the languages that are not known yet."""
    return [lang or detect_language(text) for text, lang, _ in articles]


def dates_of(articles: Sequence[Article]) -> Array:
    """Gather the dates, with NaT for an article that has none."""
    return np.array([article.date for article in articles], NO_DATE.dtype)


def _article(row: Any, where: str, columns: Collection[str]) -> Article:
    fields = row if isinstance(row, Mapping) else {}
    has_more = columns or not is_missing(fields.get("title"))
    if fields and has_more and is_missing(fields.get("text")):
        row = {**fields, "text": ""}
    document = as_document(row, where)
    article = Article(document.text)
    vars(article).update(vars(document), given_text=document.text)
    # A spreadsheet reads a title such as 1984 as a number.
    title = "" if is_missing(document.title) else strip_markup(str(document.title))
    article.title = " ".join(title.split())
    article.text = _with_title(article.title, strip_markup(document.text))
    article.vectors = {name: _vector(fields, name, where) for name in columns}
    return article


def _with_title(title: str, text: str) -> str:
    words = tokenize(title) if title else []
    if (
        not words
        or tokenize(leading_text(text, len(title) + 20))[: len(words)] == words
    ):
        return text
    return f"{title}\n{text}" if text else title


def _vector(fields: Mapping[str, Any], name: str, where: str) -> Array:
    if name not in fields:
        raise ValueError(
            f"{where} has no {name!r}. A string as a vectorizer or a source names a "
            "column of vectors."
        )
    with suppress(TypeError, ValueError):
        vector = np.array(fields[name], np.float32)
        if vector.ndim == 1 and len(vector) and np.isfinite(vector).all():
            return vector
    raise ValueError(
        f"{where}[{name!r}] is {reprlib.repr(fields[name])}; expected a list of finite "
        "numbers."
    )
