"""A document as the sequence of sentences that is segmented."""

from functools import cached_property
from itertools import chain

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Span, Sparse, count_columns
from sknlpsim._core.numbering import numbered
from sknlpsim.text import Document, sentence_spans, stem, stop_words
from sknlpsim.text._documents import name_of
from sknlpsim.text._recordings import in_loops
from sknlpsim.text._sentences import is_punctuated
from sknlpsim.text._tokens import count_words, tokens_in

# In seconds. What a silence lasts beyond this is no part of a chapter's length.
_SILENCE = 10.0


class Sentences:
    """The sentences of a document, split and counted when a worker first asks."""

    def __init__(self, document: Document, *, split_lines: bool = False) -> None:
        self.document, self.where = document, name_of(document)
        self.split_lines = split_lines

    @cached_property
    def spans(self) -> list[Span] | None:
        """Their offsets in the main text, unless the user gave a list of them."""
        if self.document.sentences is not None:
            return None
        text, lang = self.document.main_text, self.document.lang
        return sentence_spans(text, lang, split_lines=self.split_lines)

    @cached_property
    def texts(self) -> list[str]:
        """The sentences themselves."""
        if self.spans is None:
            return self.document.sentences or []
        return [self.document.main_text[start:end] for start, end in self.spans]

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def said(self) -> list[str]:
        """The sentences, with a blank for each that a transcript repeats in a loop."""
        if self.document.times is None or all(looped := in_loops(self.texts)):
            return self.texts
        return ["" if x else text for text, x in zip(self.texts, looped, strict=True)]

    @cached_property
    def clock(self) -> Array:
        """The seconds of speech before each sentence of a recording, and in all."""
        starts, ends = np.array(self.document.times).T
        steps = np.diff(np.maximum.accumulate(starts), append=ends.max())
        steps = np.minimum(steps, ends - starts + _SILENCE)
        return np.r_[0, np.cumsum(steps * [*map(bool, self.said)])]

    @cached_property
    def lengths(self) -> IntArray:
        """The words of each sentence, as limits count them."""
        return np.array([*map(count_words, self.texts)], dtype=np.intp)

    @cached_property
    def are_punctuated(self) -> bool:
        """Whether punctuation marks them, so that they are not just lines of words."""
        return is_punctuated(
            [*filter(None, self.said)] if self.document.times else self.texts
        )

    @cached_property
    def tokens(self) -> list[list[str]]:
        """Each sentence's tokens."""
        return [tokens_in(text, self.document.lang) for text in self.said]

    @cached_property
    def stems(self) -> list[list[str]]:
        """The stems of each sentence's content words."""
        lang = self.document.lang
        ignored = stop_words(lang)
        return [stem([t for t in row if t not in ignored], lang) for row in self.tokens]

    @cached_property
    def stem_counts(self) -> Sparse:
        """Counts of shape (n_sentences, n_stems)."""
        return count_terms(self.stems)

    @cached_property
    def stop_word_counts(self) -> Sparse:
        """The same counts for the stop words, which `stem_counts` leaves out."""
        kept = stop_words(self.document.lang)
        return count_terms([[t for t in row if t in kept] for row in self.tokens])


def count_terms(rows: list[list[str]]) -> Sparse:
    """Count the terms of each row, with a column for each distinct term."""
    terms, columns, offsets = number_terms(rows)
    return count_columns(columns, offsets, len(terms))


def number_terms(rows: list[list[str]]) -> tuple[dict[str, int], IntArray, IntArray]:
    """Return the terms' numbers, all rows as one run of numbers, and row offsets."""
    terms, run = numbered([*chain.from_iterable(rows)])
    numbers = {term: number for number, term in enumerate(terms)}
    return numbers, run.astype(np.int32), np.cumsum([0, *map(len, rows)])


def label_sentences(boundaries: IntArray, n_sentences: int) -> IntArray:
    """Number the segments, given the first sentence of each but the first."""
    return np.searchsorted(boundaries, np.arange(n_sentences), side="right")


def find_boundaries(labels: IntArray) -> IntArray:
    """Undo `label_sentences`."""
    return np.flatnonzero(np.diff(labels)) + 1
