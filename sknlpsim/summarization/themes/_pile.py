"""Read a pile of reviews into clauses with their sides."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from sknlpsim._core.arrays import Array
from sknlpsim.summarization.clauses._cutting import clause_sides, cut_clauses
from sknlpsim.summarization.topics._analysis import copy_key
from sknlpsim.summarization.topics._parsing import document_sentences
from sknlpsim.summarization.topics._sides import Sides
from sknlpsim.text import Document
from sknlpsim.text._documents import language_in_corpus
from sknlpsim.text._tokens import tokens_in

RATING = "rating"
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_TOP_RATINGS = (5, 10, 100)


class Reviews:
    """The reviews that count, without blanks and copies; most are in `usual`."""

    def __init__(self, documents: list[Document], usual: str) -> None:
        self.documents = documents
        self.originals = np.arange(len(documents))  # What each review is a copy of.
        self.languages: dict[int, str] = {}  # Of those that count.
        self.n_blank, firsts = 0, dict[tuple[str | None, str], int]()
        for index, document in enumerate(documents):
            text = document.main_text
            if key := copy_key(tokens_in(text, usual)):
                first = firsts.setdefault((document.given_lang, key), index)
                self.originals[index] = first
            if not text.strip():
                self.n_blank += 1
            elif self.originals[index] == index:
                self.languages[index] = language_in_corpus(document, usual)

    def spread(self, n_reviews: int) -> list[int]:
        """Take about so many from all over the pile, and some of each language."""
        by_language = defaultdict[str, list[int]](list)
        for index, lang in self.languages.items():
            by_language[lang].append(index)
        step = max(1, -(-len(self.languages) // n_reviews))
        return sorted(index for own in by_language.values() for index in own[::step])

    def satisfaction(self) -> Array:
        """Each review's rating as a share of the top one; NaN where it has none."""
        found = (_NUMBER.search(str(d.columns.get(RATING))) for d in self.documents)
        numbers = [number[0].replace(",", ".") if number else "nan" for number in found]
        ratings = np.array(numbers, dtype=float)
        highest = np.nanmax(ratings, initial=0)
        return ratings / next((top for top in _TOP_RATINGS if highest <= top), highest)


class Pile:
    """The clauses of some reviews."""

    sides: Sides

    def __init__(self, reviews: Reviews, chosen: Iterable[int]) -> None:
        self.reviews = reviews
        self.clauses = cut_clauses(
            sentence
            for index in chosen
            for sentence in document_sentences(
                reviews.documents[index], index, reviews.languages[index], trim=False
            )
        )
        self.documents = np.array([clause.document for clause in self.clauses], int)

    def judge(self, classifier: Any, wanted: Array | None = None) -> None:
        """Give each clause its side; or only those in the sentence of a wanted one."""
        sentences = np.array([clause.sentence for clause in self.clauses], int)
        is_read = np.isin(sentences, sentences if wanted is None else sentences[wanted])
        rows = np.flatnonzero(is_read)
        labels = np.full(len(sentences), "neutral", dtype=object)
        confidence = np.zeros(len(sentences))
        read = [*map(self.clauses.__getitem__, rows)]
        labels[rows], confidence[rows] = clause_sides(
            classifier, read, "X", to_count=True
        )
        self.sides = Sides(labels, confidence)
