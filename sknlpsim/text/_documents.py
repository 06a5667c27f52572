"""Turn whatever container users pass as X into documents."""

import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin
from sklearn.utils import Tags

from sknlpsim._core.checks import is_collection, is_missing
from sknlpsim._storage import VersionedEstimator
from sknlpsim.text._codes import normalize_language
from sknlpsim.text._language import detect_language

FIELDS = ("text", "lang", "entities", "title", "date")


class Document:
    """One text with what is known about it, as made by :func:`as_documents`.

    Parameters
    ----------
    text : str
        The text.
    lang : str, default=None
        Its language code. None detects it when it is first read.
    entities : list of (str, str), default=None
        Names and their categories, if the user supplied them.
    sentences : list of str, default=None
        Its sentences, if the user supplied them in place of one string.
    title : str, default=None
        Its headline. Only the estimators of news read it.
    date : date, datetime or str, default=None
        When it was published. Only the estimators of news read it.

    Examples
    --------
    >>> from sknlpsim.text import Document
    >>> Document("Der Hafen bleibt wegen des Sturms bis Montag geschlossen.").lang
    'de'
    """

    # Documents that the first release stored have neither.
    title: Any = None
    date: Any = None
    _format: str | None = None  # "text", "markdown" or "html", if its file told.

    def __init__(
        self,
        text: str,
        *,
        lang: str | None = None,
        entities: list[tuple[str, str]] | None = None,
        sentences: list[str] | None = None,
        title: Any = None,
        date: Any = None,
    ) -> None:
        self.title, self.date = title, date
        self.text = text
        self.entities = entities
        self.sentences = sentences
        self.given_lang = None if lang is None else normalize_language(lang)
        self._lang = self.given_lang

    @property
    def lang(self) -> str:
        """The language code, given or detected."""
        # Detecting late lets parallel workers share the cost.
        if self._lang is None:
            self._lang = detect_language(self.text)
        return self._lang

    @lang.setter
    def lang(self, code: str) -> None:
        self._lang = code

    def __repr__(self) -> str:
        return f"Document({reprlib.repr(self.text)}, lang={self.lang!r})"


class TextDocument(str, Document):  # type: ignore[misc]
    """Both a string and a Document, for a transformer that may expect either."""

    def __new__(cls, text: str, document: Document | None = None) -> Self:
        return super().__new__(cls, text)

    def __init__(self, text: str, document: Document) -> None:
        vars(self).update(vars(document), text=text)


class TextInputMixin:
    """Tell scikit-learn that X holds texts and is no numeric matrix."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.two_d_array = False
        tags.input_tags.string = True
        tags.input_tags.dict = True
        return tags


class TextTransformer(  # type: ignore[call-arg]
    TextInputMixin, TransformerMixin, VersionedEstimator, auto_wrap_output_keys=None
):
    """A transformer of texts whose output no DataFrame holds, so has no set_output."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__(auto_wrap_output_keys=None)


def as_documents(
    X: Any, *, allow_sentences: bool = False, name: str = "X"
) -> list[Document]:
    """Read documents from any common container.

    Parameters
    ----------
    X : iterable or DataFrame of shape (n_documents,)
        Strings, or mappings with ``text`` and optionally ``lang``, ``entities`` (pairs
        of name and category), ``title`` and ``date``, or a pandas or polars DataFrame
        with those columns. Other keys are ignored.
    allow_sentences : bool, default=False
        Whether a text may be a list of sentences.
    name : str, default="X"
        What errors call the input.

    Returns
    -------
    documents : list of Document
        One for each row.

    Examples
    --------
    >>> from sknlpsim.text import as_documents
    >>> as_documents([{"text": "The port is shut.", "lang": "en-GB"}])
    [Document('The port is shut.', lang='en')]
    """
    return [
        as_document(row, f"{name}[{index}]", allow_sentences=allow_sentences)
        for index, row in enumerate(read_rows(X, name, allow_sentences))
    ]


def as_document(row: Any, where: str, *, allow_sentences: bool = False) -> Document:
    """Read one row; `where` names it in errors."""
    if isinstance(row, Document):
        return row
    known: dict[str, Any] = {}
    text = row
    expected = 'a string or a mapping with "text"'
    if isinstance(row, Mapping):
        if "text" not in row:
            raise ValueError(
                f'{where} has no "text"; its keys are {reprlib.repr(list(row))}.'
            )
        known = {"title": row.get("title"), "date": row.get("date")}
        if not is_missing(row.get("lang")):
            known["lang"] = normalize_language(row["lang"], f'{where}["lang"]')
        if not is_missing(row.get("entities")):
            known["entities"] = as_entities(row["entities"], f'{where}["entities"]')
        text, where, expected = row["text"], f'{where}["text"]', "a string"
    if allow_sentences and is_collection(text):
        sentences = [
            _as_text(sentence, f"{where}[{index}]", "a string")
            for index, sentence in enumerate(text)
        ]
        return Document("\n".join(sentences), sentences=sentences, **known)
    return Document(_as_text(text, where, expected), **known)


def as_entities(entities: Any, where: str) -> list[tuple[str, str]]:
    """Read pairs of name and category; `where` names them in errors."""
    if not is_collection(entities):
        raise ValueError(
            f"{where} is {reprlib.repr(entities)}; expected a list of "
            "(name, category) pairs."
        )
    pairs = []
    for index, entity in enumerate(entities):
        pair = tuple(entity) if is_collection(entity) else ()
        if len(pair) != 2 or not all(isinstance(part, str) for part in pair):
            raise ValueError(
                f"{where}[{index}] is {reprlib.repr(entity)}; expected a pair of "
                "strings such as ('Angela Merkel', 'PER')."
            )
        pairs.append((str(pair[0]), str(pair[1])))
    return pairs


def read_rows(
    X: Any,
    name: str = "X",
    allow_sentences: bool = False,
    fields: Iterable[str] = FIELDS,
    needs_one_of: Iterable[str] = ("text",),
) -> Iterable[Any]:
    """Iterate over any container; a table's rows become mappings of its `fields`."""
    if hasattr(X, "columns"):
        if not any(field in X.columns for field in needs_one_of):
            raise ValueError(
                f'{name} has no "text" column; its columns are {list(X.columns)}.'
            )
        fields = [field for field in fields if field in X.columns]
        rows = zip(*(X[field].to_list() for field in fields), strict=True)
        return (dict(zip(fields, row, strict=True)) for row in rows)
    if not is_collection(X) or sparse.issparse(X):
        raise ValueError(
            f"{name} is {reprlib.repr(X)}; expected a list of documents. "
            "Put a single document in a list."
        )
    if isinstance(X, np.ndarray) and X.shape[1:] == (1,) and not allow_sentences:
        return X[:, 0]
    return X


def _as_text(value: Any, where: str, expected: str) -> str:
    if isinstance(value, str):
        return str(value)
    advice = ""
    if is_missing(value):
        advice = " Drop or fill missing rows."
    elif isinstance(value, bytes):
        advice = " Decode it first."
    raise ValueError(f"{where} is {reprlib.repr(value)}; expected {expected}.{advice}")
