"""Keep a summary within its budget."""

import numpy as np

from sknlpsim._typing import Array, IntArray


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
