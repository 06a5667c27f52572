"""Cut documents into passages of bounded length."""

import reprlib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from sknlpsim._core.arrays import Array
from sknlpsim._core.checks import check_count, check_option, is_collection, unexpected
from sknlpsim.segmentation.passages._fitting import fit_passages
from sknlpsim.segmentation.passages._outline import outline_of, table_header
from sknlpsim.segmentation.passages._pieces import Limits, Measure, pieces_of, words
from sknlpsim.text._documents import FORMATS, Document, name_of
from sknlpsim.text._reading import TextsToTextsMixin, TextTransformer, as_documents

_MEASURES: dict[str, Measure] = {"words": words, "characters": len}


class Passage(NamedTuple):
    """A piece of a document, such that ``X[document][start:end] == text``.

    For a web page the offsets are into :func:`~sknlpsim.text.html_to_text` of it.
    `headings` are those that it lies under, the outermost first. If it starts in the
    middle of a table, the table's header row is the last of them.

    Examples
    --------
    >>> from sknlpsim import PassageSplitter
    >>> PassageSplitter().split(["# Bees\\nHum."])
    [Passage(text='# Bees\\nHum.', document=0, start=0, end=11, headings=('Bees',))]
    """

    text: str
    document: int
    start: int
    end: int
    headings: tuple[str, ...]


class PassageSplitter(TextsToTextsMixin, TextTransformer):
    """Cut documents into passages of bounded length, for search or a language model.

    One exact search weighs all cuts. It prefers a heading to a paragraph, a line, a
    sentence, a clause and a word; then the places where the subject changes; and it
    evens out the lengths. Paragraphs, list items, table rows and code stay
    whole where they fit. It learns nothing, and needs no `fit`.

    Parameters
    ----------
    max_length : int, default=200
        No passage is longer, as measured whole and with its overlap.
    min_length : int, default=0
        No passage is shorter, as far as the document and `max_length` allow. Short
        sections are then joined, so a heading may stand inside a passage.
    overlap : int, default=0
        How much of the passage before to repeat, at most: whole sentences if one fits,
        or else words. It never starts inside code or a table, and a passage that opens
        with a heading repeats nothing.
    length : {"words", "characters"} or callable, default="words"
        The unit of `max_length`, `min_length` and `overlap`. A function takes a string
        and returns its length, such as a tokenizer's count. In scripts without spaces a
        word is two characters.
    format : {"auto", "text", "markdown", "html"}, default="auto"
        "auto" takes a document for HTML if it opens with a tag, and for Markdown if it
        has a heading, a fence, a table or a list. Of HTML only the main text is cut.

    See Also
    --------
    TopicSegmenter : Cuts where the topic changes, at any length.

    Examples
    --------
    >>> from sknlpsim import PassageSplitter
    >>> guide = "# Bees\\n\\nThey make honey.\\n\\n## Hives\\n\\nKeep them dry."
    >>> for passage in PassageSplitter(max_length=50).split([guide]):
    ...     print(passage.start, passage.end, passage.headings)
    0 24 ('Bees',)
    26 50 ('Bees', 'Hives')
    """

    def __init__(
        self,
        *,
        max_length: int = 200,
        min_length: int = 0,
        overlap: int = 0,
        length: str | Callable[[str], float] = "words",
        format: str = "auto",
    ) -> None:
        self.max_length = max_length
        self.min_length = min_length
        self.overlap = overlap
        self.length = length
        self.format = format

    def split(self, X: Any) -> list[Passage]:
        """Cut each document, and say where each passage stands.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            Anything that :func:`sknlpsim.text.as_documents` reads.

        Returns
        -------
        passages : list of Passage of shape (n_passages,)
            In order. They hold every character but the space between them, and
            front matter, comments and tables of contents.
        """
        return self._split(as_documents(X))

    def split_documents(self, documents: Iterable[Any]) -> list[Any]:
        """Cut LangChain's documents, as its own splitters do.

        Parameters
        ----------
        documents : iterable of shape (n_documents,)
            Objects with ``page_content`` and ``metadata``, whose class takes these two
            as keywords.

        Returns
        -------
        passages : list of shape (n_passages,)
            Objects of the same class. Each has a copy of its document's metadata, with
            the `start` of its :class:`Passage` as ``start_index``, and its
            ``headings`` as a list.

        Examples
        --------
        >>> from types import SimpleNamespace
        >>> from sknlpsim import PassageSplitter
        >>> page = SimpleNamespace(page_content="# Bees\\nHum.", metadata={"page": 3})
        >>> PassageSplitter().split_documents([page])[0].metadata
        {'page': 3, 'start_index': 0, 'headings': ['Bees']}
        """
        originals = _with_content(documents)
        texts = as_documents([one.page_content for one in originals], name="documents")
        return [_like(originals[p.document], p) for p in self._split(texts)]

    def transform(self, X: Any) -> Array:
        """Cut each document, for the next step of a Pipeline.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            Anything that :func:`sknlpsim.text.as_documents` reads.

        Returns
        -------
        texts : ndarray of str of shape (n_passages,)
            The texts of :meth:`split`. There are not as many as documents.
        """
        return np.array([passage.text for passage in self.split(X)], dtype=object)

    def _split(self, documents: list[Document]) -> list[Passage]:
        limits, passages = self._check_parameters(), list[Passage]()
        for index, document in enumerate(documents):
            if self.format != "auto":
                document = document.replace(format=self.format)
            try:
                passages += _passages(document, index, limits)
            except ValueError as error:
                raise ValueError(f"{name_of(document)}: {error}") from error
        return passages

    def _check_parameters(self) -> Limits:
        check_count(self.max_length, "max_length")
        check_count(self.min_length, "min_length", minimum=0)
        check_count(self.overlap, "overlap", minimum=0)
        check_option(self.format, "format", ("auto", *FORMATS))
        if callable(self.length):
            measure: Measure = partial(_checked, self.length)
        else:
            check_option(self.length, "length, unless a function,", _MEASURES)
            measure = _MEASURES[self.length]
        if self.min_length > self.max_length:
            raise ValueError(
                f"min_length={self.min_length} cannot fit in "
                f"max_length={self.max_length}."
            )
        if self.overlap + measure("") >= self.max_length:
            empty = f", of which an empty text takes {measure(''):g}" * bool(
                measure("")
            )
            raise ValueError(
                f"overlap={self.overlap} leaves no room for new text in "
                f"max_length={self.max_length}{empty}."
            )
        return Limits(measure, self.max_length, self.min_length, self.overlap)


def _with_content(documents: Any) -> list[Any]:
    if hasattr(documents, "page_content") or not is_collection(documents):
        expected = "a list of documents. Put a single document in a list"
        raise unexpected("documents", documents, expected)
    originals = list(documents)
    for index, one in enumerate(originals):
        if not (hasattr(one, "page_content") and hasattr(one, "metadata")):
            raise ValueError(
                f"documents[{index}] is {reprlib.repr(one)}; expected an object with "
                "page_content and metadata. For strings, use split."
            )
    return originals


def _like(original: Any, passage: Passage) -> Any:
    """Make a LangChain document, without the id: passages must not share one."""
    metadata = deepcopy(dict(original.metadata or {}))
    metadata |= {"start_index": passage.start, "headings": [*passage.headings]}
    return type(original)(page_content=passage.text, metadata=metadata)


def _checked(function: Callable[[str], Any], text: str) -> float:
    length = function(text)
    if not (isinstance(length, Real) and 0 <= float(length) < np.inf):
        raise ValueError(
            f"length returned {reprlib.repr(length)}; expected a number. To count "
            "tokens, pass lambda text: len(tokenizer.encode(text))."
        )
    return float(length)


def _passages(document: Document, index: int, limits: Limits) -> Iterator[Passage]:
    text, outline = document.main_text, outline_of(document)
    offsets, paths = [*outline.paths], [(), *outline.paths.values()]
    pieces = pieces_of(document, outline, limits)
    for start, end, own in fit_passages(text, pieces, limits, outline.sealed):
        headings = paths[bisect_right(offsets, own)]
        headings += table_header(text, start, outline)
        yield Passage(text[start:end], index, start, end, headings)
