"""Topics: a question, and the documents that answer it."""

import reprlib
from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any

from sknlpsim._core.checks import check_option, is_collection, is_missing, unexpected
from sknlpsim.text._codes import normalize_language
from sknlpsim.text._reading import as_documents


@dataclass(eq=False, repr=False)
class Topic:
    """Documents to summarize together, and the question to answer from them.

    Wherever a topic is expected, a mapping with these keys will do.

    Parameters
    ----------
    documents : iterable or DataFrame of shape (n_documents,)
        Texts, in any form that :func:`~sknlpsim.text.as_documents` reads. One that
        opens with an HTML tag is replaced by its main text.
    query : str, default=""
        The question or some keywords. Without one, the summary is a general one.
    lang : str, default=None
        The language of the documents that state none. None detects it for each,
        leaning to the language of the others.
    split_lines : bool, default=True
        Whether a line end closes a sentence, as in a list of remarks. One that only
        wraps a sentence never does.

    Examples
    --------
    >>> from sknlpsim import Topic
    >>> Topic(["The battery lasts.", "It is heavy."], query="How is the battery?")
    Topic(['The battery lasts.', 'It is heavy.'], query='How is the battery?')
    """

    documents: Any
    query: str = ""
    _: KW_ONLY
    lang: str | None = None
    split_lines: bool = True

    def __post_init__(self) -> None:
        if isinstance(self.documents, Iterator):  # It could be read only once.
            self.documents = list(self.documents)
        as_documents(self.documents, name="documents")
        self.query = "" if is_missing(self.query) else self.query
        if not isinstance(self.query, str):
            raise unexpected("query", self.query, "a string")
        self.lang = None if is_missing(self.lang) else normalize_language(self.lang)
        check_option(self.split_lines, "split_lines", [False, True])

    def __repr__(self) -> str:
        return f"Topic({reprlib.repr(self.documents)}, query={self.query!r})"


def as_topics(X: Any, name: str = "X") -> list[Topic]:
    """Read topics from any common container."""
    if hasattr(X, "columns"):
        rows = zip(*(X[column].to_list() for column in X.columns), strict=True)
        X = [dict(zip(X.columns, row, strict=True)) for row in rows]
    if not is_collection(X):
        raise unexpected(name, X, "a list of topics. Put a single topic in a list")
    return [_as_topic(row, f"{name}[{index}]") for index, row in enumerate(X)]


def _as_topic(row: Any, where: str) -> Topic:
    if isinstance(row, Topic):
        return row
    if not isinstance(row, Mapping) or "documents" not in row:
        raise ValueError(
            f"{where} is {reprlib.repr(row)}; expected a Topic or a mapping with "
            '"documents". To summarize some texts together, pass [Topic(texts)].'
        )
    try:
        return Topic(**{f.name: row[f.name] for f in fields(Topic) if f.name in row})
    except ValueError as error:
        raise ValueError(f"{where}: {error}") from None
