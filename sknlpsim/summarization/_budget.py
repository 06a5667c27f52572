"""Count words, and keep a summary within its budget."""

import re
from itertools import islice

import numpy as np
import regex

from sknlpsim._typing import Array, IntArray
from sknlpsim.text._tokens import UNSPACED

# One match for each run between spaces that has a letter or digit. Without spaces,
# a word is two characters, about the mean in Chinese. Only `str.split` takes the
# separators \x1c to \x1f for spaces.
_WORD = regex.compile(
    rf"(?:[{UNSPACED}]\p{{M}}*){{1,2}}|[\p{{L}}\p{{N}}][^\s\x1c-\x1f{UNSPACED}]*"
)
_ASCII_WORD = re.compile(r"[^\W_]\S*")  # The same, several times as fast.


def count_words(text: str) -> int:
    """Count the words of a text."""
    return len((_ASCII_WORD if text.isascii() else _WORD).findall(text))


def first_words(text: str, n_words: int) -> str:
    """Cut a text after its first `n_words` words."""
    ends = [word.end() for word in islice(_WORD.finditer(text), n_words)]
    return text[: max(ends, default=0)]


class Budget:
    """The sentences chosen so far, and those that may still be."""

    def __init__(
        self, lengths: IntArray, max_words: int, max_sentences: int | None
    ) -> None:
        self.lengths, self.words_left = lengths, max_words
        self.max_sentences = max_sentences
        self.available = lengths <= max_words
        self.chosen: list[int] = []

    def exclude(self, sentences: Array) -> None:
        """Rule some sentences out."""
        self.available[sentences] = False

    def take(self, sentence: int) -> None:
        """Choose a sentence if it is still available."""
        if self.available[sentence]:
            self.chosen.append(sentence)
            self.words_left -= int(self.lengths[sentence])
            self.available &= self.lengths <= self.words_left
            self.available &= len(self.chosen) != self.max_sentences
            self.available[sentence] = False

    def take_best(self, gains: Array, among: IntArray | None = None) -> int | None:
        """Choose the available sentence of the highest gain, if there is one."""
        among = np.arange(len(gains)) if among is None else among
        places = np.flatnonzero(self.available[among])
        if not len(places):
            return None
        best = int(among[places[gains[places].argmax()]])
        self.take(best)
        return best
