"""Document, which alone decides what a text's markup and language are."""

import reprlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from math import inf
from numbers import Real
from typing import Any, NoReturn, Self

from sknlpsim._core.checks import check_option, is_collection, is_missing, unexpected
from sknlpsim._core.messages import warn
from sknlpsim._stored import Versioned
from sknlpsim.text._blocks import Block
from sknlpsim.text._codes import normalize_language
from sknlpsim.text._language import detect_language, likeliest_language
from sknlpsim.text._markdown import (
    is_markdown_with_tags,
    looks_like_markdown,
    markdown_blocks,
)
from sknlpsim.text._markup import as_headline, opens_with_tag, strip_markup
from sknlpsim.text._pages import Page, read_page
from sknlpsim.text._sentences import opening_of
from sknlpsim.text._tokens import leading_text, tokenize

FORMATS = ("text", "markdown", "html")

_STORED_AS_GIVEN = (
    *("text", "entities", "sentences", "times", "speakers"),
    *("title", "date", "id", "source", "columns"),
)

Entities = list[tuple[str, str]]
Times = tuple[float, float]


class Document(Versioned):
    """One text with what is known about it. It cannot be changed.

    :func:`as_documents` and :func:`sknlpsim.io.read_documents` make them, and every
    estimator of texts takes them.

    Parameters
    ----------
    text : str
        The text, as it was given.
    lang : str, default=None
        Its language code. None detects it when it is first read.
    entities : list of (str, str), default=None
        Names and their categories, if the user supplied them.
    sentences : list of str, default=None
        Its sentences, if the user supplied them in place of one string.
    times : array-like of shape (n_sentences, 2), default=None
        When each of `sentences` starts and ends in a recording, in seconds.
    speakers : list of str of shape (n_sentences,), default=None
        Who says each of `sentences`; None for one whose speaker is not known.
    title : str, default=None
        Its headline. Only the estimators of news and encoders read it.
    date : date, datetime or str, default=None
        When it was published. Only the estimators of news read it.
    id : str, default=None
        What its owner calls it.
    source : str, default=None
        Where it came from, such as "news.csv:12". Errors then name it so, or by `id`.
    format : {"text", "markdown", "html"}, default=None
        None takes it for HTML if it opens with a tag, and for Markdown if it has a
        heading, a fence, a table or a list.
    columns : mapping of str to object, default=None
        Other cells of its row, such as a vector.

    Examples
    --------
    >>> from sknlpsim.text import Document
    >>> page = Document("<p>Der Hafen bleibt wegen des Sturms <b>geschlossen</b>.</p>")
    >>> page.main_text, page.lang
    ('Der Hafen bleibt wegen des Sturms geschlossen.', 'de')
    """

    text: str
    given_lang: str | None
    entities: Entities | None
    sentences: list[str] | None
    times: list[Times] | None
    speakers: list[str | None] | None
    title: Any
    date: Any
    id: str | None
    source: str | None
    given_format: str | None
    columns: Mapping[str, Any]
    _place: str  # In the input of the call that reads it, such as "X[3]".

    def __init__(
        self,
        text: str,
        *,
        lang: str | None = None,
        entities: Entities | None = None,
        sentences: list[str] | None = None,
        times: Any = None,
        speakers: Iterable[str | None] | None = None,
        title: Any = None,
        date: Any = None,
        id: str | None = None,
        source: str | None = None,
        format: str | None = None,
        columns: Mapping[str, Any] | None = None,
    ) -> None:
        if format not in (None, *FORMATS):
            check_option(format, "format", FORMATS)
        vars(self).update(
            text=text,
            given_lang=None if lang is None else normalize_language(lang),
            entities=entities,
            sentences=sentences,
            times=None if times is None else _as_times(times, sentences),
            speakers=(
                None
                if speakers is None
                else _for_each_sentence(speakers, "speakers", sentences)
            ),
            title=title,
            date=date,
            id=id,
            source=source,
            given_format=format,
            columns=columns or {},
            _place="the document",
        )

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"A Document cannot be changed; use replace({name}=...).")

    def __getstate__(self) -> dict[str, Any]:
        # Without what it has worked out, so that reading it does not change its hash.
        return {
            name: value
            for name, value in super().__getstate__().items()
            if not isinstance(getattr(Document, name, None), cached_property)
        }

    def __repr__(self) -> str:
        return f"Document({reprlib.repr(self.text)}, lang={self.lang!r})"

    @cached_property
    def lang(self) -> str:
        """The language code, given or detected."""
        return self.given_lang or detect_language(self._prose)

    @cached_property
    def format(self) -> str:
        """The format, given or detected."""
        if self.given_format or self._is_page:
            return self.given_format or "html"
        return "markdown" if looks_like_markdown(self.text) else "text"

    @property
    def main_text(self) -> str:
        """A page's :func:`html_to_text`, or else `text`. Offsets refer to this."""
        return self._page.text if self._is_page else self.text

    @property
    def headline(self) -> str:
        """The title without markup, or else the first sentence of the first line."""
        return self._title or opening_of(self._prose, self.lang)

    def replace(self, **changes: Any) -> "Document":
        """Make a copy that differs in some parameters.

        Parameters
        ----------
        **changes : dict
            Parameters of :class:`Document`.

        Returns
        -------
        document : Document
            The copy.
        """
        given = {name: getattr(self, name) for name in _STORED_AS_GIVEN}
        given |= {"lang": self.given_lang, "format": self.given_format}
        return placed(Document(**given | changes), self._place)

    @cached_property
    def _is_page(self) -> bool:
        if self.given_format or self.sentences is not None:
            return self.given_format == "html"
        return opens_with_tag(self.text) and not is_markdown_with_tags(self.text)

    @cached_property
    def _page(self) -> Page:
        page = read_page(self.text, include_comments=False, name=name_of(self))
        if page.problem and self.text.strip():
            warn(page.warning(name_of(self), is_file=bool(self.source)))
        return page

    @cached_property
    def _title(self) -> str:
        # A spreadsheet reads a title such as 1984 as a number.
        return "" if is_missing(self.title) else as_headline(str(self.title))

    @cached_property
    def _prose(self) -> str:
        text, title = strip_markup(self.main_text), self._title
        if not title or text.startswith(f"{title}\n"):
            return text
        words = tokenize(strip_markup(title))
        if (
            words
            and tokenize(leading_text(text, len(title) + 20))[: len(words)] == words
        ):
            return text
        return f"{title}\n{text}" if text else title


class TextDocument(str, Document):  # type: ignore[misc]
    """Both a string and a Document, for a transformer that may expect either."""

    def __new__(cls, text: str, **known: Any) -> Self:
        return super().__new__(cls, text)

    def __init__(self, text: str, **known: Any) -> None:
        Document.__init__(self, text, format="text", **known)


def are_times(start: Any, end: Any) -> bool:
    """Whether two values can be the seconds at which something starts and ends."""
    are_numbers = isinstance(start, Real) and isinstance(end, Real)
    return are_numbers and bool(0 <= start <= end < inf)


def _as_times(times: Any, sentences: list[str] | None) -> list[Times]:
    pairs = []
    for index, row in enumerate(_for_each_sentence(times, "times", sentences)):
        pair = tuple(row) if is_collection(row) else ()
        if len(pair) != 2 or not are_times(*pair):
            expected = "(start, end) in seconds, with 0 <= start <= end"
            raise unexpected(f"times[{index}]", row, expected)
        pairs.append((float(pair[0]), float(pair[1])))
    return pairs


def _for_each_sentence(
    values: Any, name: str, sentences: list[str] | None
) -> list[Any]:
    if sentences is None:
        raise ValueError(f"{name} has an item for each sentence, so needs sentences.")
    if not is_collection(values):
        raise unexpected(name, values, "a list")
    if len(items := list(values)) != len(sentences):
        raise ValueError(
            f"{name} has {len(items)} items for {len(sentences)} sentences; expected "
            "one for each."
        )
    return items


def placed(document: Document, place: str) -> Document:
    """Tell a document where it stands in a call's input."""
    if document.source or document._place == place:
        return document
    moved = object.__new__(Document)
    vars(moved).update(vars(document), _place=place)
    return moved


def name_of(document: Document, field: str = "") -> str:
    """What a message calls a document, or one of its fields."""
    if document.source:
        return (document.id or document.source) + (field and f": {field}")
    return document._place + (field and f'["{field}"]')


def title_of(document: Document) -> str:
    """The title on one line and without markup; empty if there is none."""
    return document._title


def prose_of(document: Document) -> str:
    """The title, unless the text opens with it, and the words of the main text."""
    return document._prose


def blocks_of(document: Document, *, inline: bool = False) -> list[Block]:
    """The blocks of the main text, of which plain text has none."""
    if document.format == "markdown":
        return markdown_blocks(document.text, inline=inline)
    blocks = document._page.blocks if document.format == "html" else []
    return [block for block in blocks if inline or block.kind != "span"]


def language_in_corpus(document: Document, usual: str) -> str:
    """A document's language, leaning to its corpus's where it is not given."""
    return document.given_lang or likeliest_language(document._prose, usual)
