"""Turn whatever container users pass as X into documents."""

import reprlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from operator import ne
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin
from sklearn.utils import Tags

from sknlpsim._core.arrays import Array
from sknlpsim._core.checks import check_not_empty, is_collection, is_missing, unexpected
from sknlpsim._core.estimator import FitTransformMixin
from sknlpsim._stored import VersionedEstimator
from sknlpsim.text._codes import normalize_language
from sknlpsim.text._documents import Document, Entities, placed
from sknlpsim.text._fields import FIELDS, check_no_body, names_for, one_each, record_of

_MAPPINGS = dict, Mapping  # The first is found without asking the abstract class.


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


class StatelessMixin(FitTransformMixin):
    """A transformer of texts that learns nothing."""

    def _check_parameters(self) -> object:
        """Refuse a wrong parameter."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters and the input.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            Anything that :func:`sknlpsim.text.as_documents` reads.
        y : None
            Ignored.

        Returns
        -------
        self : object
            The transformer.
        """
        self._check_parameters()
        check_not_empty(as_documents(X))
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.requires_fit = False
        tags.transformer_tags.preserves_dtype = []
        return tags


class TextsToTextsMixin(StatelessMixin):
    """One that gives one column of texts."""

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Name the one output column.

        Parameters
        ----------
        input_features : None
            Ignored.

        Returns
        -------
        names : ndarray of str of shape (1,)
            ``["text"]``, the column that every text estimator reads.
        """
        return np.array(["text"], dtype=object)


def as_documents(
    X: Any, *, allow_sentences: bool = False, name: str = "X"
) -> list[Document]:
    """Read documents from any common container.

    Parameters
    ----------
    X : iterable or DataFrame of shape (n_documents,)
        Strings or documents; or mappings with ``text`` and optionally ``lang``,
        ``entities`` (pairs of name and category), ``title``, ``date`` and ``id``; or a
        pandas or polars DataFrame with those columns. The text and the language are
        also found under their usual names, such as ``body`` and ``language``. Other
        keys are ignored.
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
    return [*each_document(X, name, allow_sentences=allow_sentences)]


def each_document(
    X: Any, name: str = "X", *, allow_sentences: bool = False
) -> Iterator[Document]:
    """Read documents one by one, for a caller that keeps none of them."""
    for where, row in _rows(X, name, ["text"], allow_sentences=allow_sentences):
        yield as_document(row, where, allow_sentences=allow_sentences)


def as_titled_documents(
    X: Any, columns: Collection[str], name: str, kept: Collection[str] = ()
) -> list[Document]:
    """Read documents with other `columns`; these or a title can stand for the text."""
    documents = []
    for where, row in _rows(X, name, ["text", "title", *columns], kept):
        if isinstance(row, Mapping) and is_missing(row.get("text")):
            has_more = row and (columns or not is_missing(row.get("title")))
            row = {**row, "text": ""} if has_more else row
        documents.append(as_document(row, where, columns=[*columns, *kept]))
    return documents


def as_reviews(X: Any, columns: Collection[str]) -> list[Document]:
    """Read documents with other `columns`; a table's empty cell is a blank text."""
    documents = []
    for where, row in _rows(X, "X", ["text"], columns):
        if isinstance(row, Mapping) and is_missing(row.get("text", "absent")):
            row = {**row, "text": ""}
        documents.append(as_document(row, where, columns=columns))
    return documents


def as_document(
    row: Any,
    where: str,
    *,
    allow_sentences: bool = False,
    columns: Collection[str] = (),
) -> Document:
    """Read one row, and keep those `columns` that it has; `where` names it."""
    if isinstance(row, Document):
        return placed(row, where)
    known = fields_of(row, where, allow_sentences)
    if columns and isinstance(row, Mapping):
        known["columns"] = {name: row[name] for name in columns if name in row}
    document = Document(**known)
    vars(document)["_place"] = where  # No one else has it yet, so it needs no copy.
    return document


def fields_of(row: Any, where: str, allow_sentences: bool = False) -> dict[str, Any]:
    """Check a text or a mapping, and give what it knows as a Document's parameters."""
    known: dict[str, Any] = {}
    text, expected = row, 'a string or a mapping with "text"'
    if isinstance(row, _MAPPINGS):
        if "text" not in row:
            raise ValueError(
                f'{where} has no "text"; its keys are {reprlib.repr(list(row))}.'
            )
        known = {"title": row.get("title"), "date": row.get("date")}
        if "id" in row and not is_missing(row["id"]):
            known["id"] = str(row["id"])
        if "lang" in row and not is_missing(row["lang"]):
            known["lang"] = normalize_language(row["lang"], f'{where}["lang"]')
        if "entities" in row and not is_missing(row["entities"]):
            known["entities"] = as_entities(row["entities"], f'{where}["entities"]')
        text, where, expected = row["text"], f'{where}["text"]', "a string"
    if allow_sentences and is_collection(text):
        known["sentences"] = [
            _as_text(sentence, f"{where}[{index}]", "a string")
            for index, sentence in enumerate(text)
        ]
        text = "\n".join(known["sentences"])
    known["text"] = _as_text(text, where, expected)
    return known


def as_entities(entities: Any, where: str) -> Entities:
    """Read pairs of name and category; `where` names them in errors."""
    if not is_collection(entities):
        raise unexpected(where, entities, "a list of (name, category) pairs")
    pairs = []
    for index, entity in enumerate(entities):
        pair = tuple(entity) if is_collection(entity) else ()
        if len(pair) != 2 or not all(isinstance(part, str) for part in pair):
            expected = "a pair of strings such as ('Angela Merkel', 'PER')"
            raise unexpected(f"{where}[{index}]", entity, expected)
        pairs.append((str(pair[0]), str(pair[1])))
    return pairs


def _rows(
    X: Any,
    name: str,
    needed: list[str],
    kept: Collection[str] = (),
    allow_sentences: bool = False,
) -> Iterator[tuple[str, Any]]:
    """Name the rows of any container; a table must have one of the `needed` columns."""
    # A doubt about titles or dates troubles only those who read them.
    guessed = FIELDS if "title" in needed else ("text", "lang")
    if hasattr(X, "columns") and not isinstance(X, Document):
        keys = _keys_of(X.columns, guessed, name)
        if not any(field in keys or field in X.columns for field in needed):
            raise ValueError(
                f'{name} has no "text" column; its columns are {list(X.columns)}.'
            )
        # Without a text, any column may turn out to hold one.
        read = {*keys.values(), *FIELDS, *needed, *kept}
        columns = [key for key in X.columns if key in read or "text" not in keys]
        if twice := [key for key in keys.values() if columns.count(key) > 1]:
            raise ValueError(f"{name} has two columns called {twice[0]!r}; rename one.")
        rows = zip(*(X[column].to_list() for column in columns), strict=True)
        X = (dict(zip(columns, row, strict=True)) for row in rows)
    if not is_collection(X) or sparse.issparse(X):
        expected = "a list of documents. Put a single document in a list"
        raise unexpected(name, X, expected)
    if isinstance(X, np.ndarray) and X.shape[1:] == (1,) and not allow_sentences:
        X = X[:, 0]
    keys_by_columns: dict[tuple[Any, ...], dict[str, Any]] = {}
    names: tuple[Any, ...] | None = None
    for index, row in enumerate(X):
        where = f"{name}[{index}]"
        if isinstance(row, _MAPPINGS):
            if names != (names := tuple(row)):
                keys = keys_by_columns.get(names) or _keys_of(names, guessed, where)
                keys_by_columns[names] = keys
                is_renamed = any(map(ne, keys, keys.values()))
            if needed == ["text", "title"]:  # Beside vectors, no text is needed.
                check_no_body(row, keys, where, _rename)
            if is_renamed:
                row = {**row, **record_of(row, keys)}
        yield where, row


def _keys_of(columns: Any, fields: Iterable[str], where: str) -> dict[str, Any]:
    return one_each({f: names_for(f, columns) for f in fields}, where, _rename)


def _rename(field: str) -> str:
    return f'Rename the column to read as "{field}", or drop the one that is not meant.'


def _as_text(value: Any, where: str, expected: str) -> str:
    if isinstance(value, str):
        return str(value)
    if is_missing(value):
        expected += ". Drop or fill missing rows"
    elif isinstance(value, bytes):
        expected += ". Decode it first"
    raise unexpected(where, value, expected)
