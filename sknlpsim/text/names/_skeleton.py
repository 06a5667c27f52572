"""Spellings reduced to what survives a change of language or script."""

import re
import unicodedata

from anyascii import anyascii

from sknlpsim.text._tokens import normalize_text

_DIGRAPHS = {"ph": "f", "th": "t", "kh": "h", "ou": "u", "x": "ks"}
_NEAR_SOUNDS = str.maketrans("cqwyjz", "kkviis")
_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9]")
_DOUBLED = [2 * letter for letter in "abdefghiklmnoprstuv"]


class _Romanization(dict[int, str]):
    """A table for ``str.translate`` that asks anyascii once for each character."""

    def __missing__(self, code: int) -> str:
        letters = anyascii(chr(code)).lower()
        if unicodedata.category(chr(code))[0] in "LM":
            letters = _NOT_ALPHANUMERIC.sub("", letters)  # Soft signs, glottal stops.
        elif not chr(code).isdigit():
            letters = " "  # anyascii would spell out symbols and emoji.
        self[code] = _NOT_ALPHANUMERIC.sub(" ", letters)
        return self[code]


_ROMANIZATION = _Romanization()


def romanize(text: str) -> str:
    """Write a text in lower-case ASCII letters and digits, with single spaces."""
    return " ".join(normalize_text(text).translate(_ROMANIZATION).split())


def skeleton(romanized: str) -> str:
    """Fold near-sounding letters and collapse doubled ones."""
    for digraph, sound in _DIGRAPHS.items():
        romanized = romanized.replace(digraph, sound)
    romanized = romanized.translate(_NEAR_SOUNDS)
    for doubled in _DOUBLED:
        while doubled in romanized:
            romanized = romanized.replace(doubled, doubled[0])
    return romanized
