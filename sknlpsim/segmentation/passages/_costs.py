"""What a cut costs. Structure comes first; the words choose among equal places.

A passage costs the square of its share of the limit, which evens out the lengths. So a
cut saves at most 0.5, and one that is not needed is made only at a clear break.
"""

import re
from functools import cache
from itertools import pairwise

import numpy as np
import regex

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.compile import kernel
from sknlpsim.segmentation._vectors import term_cosines
from sknlpsim.text._characters import code_points, lengths_of

# The cost of a cut before each kind of place. Only a heading earns a cut by itself.
FORCED = -np.inf  # After what belongs in no passage.
HEADING = -3.0
TITLE = 0.1  # Before a line of plain text that looks like one.
PARAGRAPH = 0.3
LINE = 0.35
SENTENCE = 0.9
MOST_SAVED = 0.5  # The most that evening out the lengths can save by one cut.
# From here on, a cut is made only where nothing else fits.
AFTER_TITLE = 3.0
INSIDE_ITEM = 4.0
INSIDE_PARAGRAPH = 8.0
CODE_BLANK_LINE = 16.0
CODE_LINE = 17.0
CLAUSE = 40.0
WORD = 42.0
AFTER_HEADING = 200.0
CHARACTER = 400.0
# Cuts that part what belongs together, wherever the topic changes.
INSIDE_BLOCK = (AFTER_TITLE, INSIDE_ITEM, CODE_BLANK_LINE, CODE_LINE, AFTER_HEADING)

# The words of this many pieces on either side of a cut are compared.
BLOCK_PIECES = 3
# A word is known by its first letters, which serves for stemming; shorter ones are
# mostly function words. Ideographs count in pairs.
_MIN_LETTERS, _STEM_LETTERS = 4, 5
_FIRST_IDEOGRAPH = 0x2E80
_BASE = 1_000_003  # Of the hash.
_HASH_BITS = 2**31 - 1  # What an int32 holds.
# The extra cost of a cut after a colon, or before a word that points back.
_DEPENDENCE = 0.3
# English words that point back to the sentence before.
_POINTS_BACK = re.compile(
    r"(?:It|Its|This|These|Those|That|They|Their|He|His|She|Her|Such|However|But|And"
    r"|Thus|Therefore|Hence|Also|Moreover|Furthermore|Instead)\b"
)


def cohesion_costs(texts: list[str], agreement: Array) -> Array:
    """Price a cut before each text by how much it belongs with those before it."""
    depends = [
        before.endswith(":") or _POINTS_BACK.match(text) is not None
        for before, text in pairwise(texts)
    ]
    return np.append(0, agreement + _DEPENDENCE * np.array(depends))


def word_agreement(pieces: list[str]) -> Array:
    """Before each piece but the first, the TF-IDF cosine of those on either side."""
    text, lengths = "\n".join([*pieces, ""]), lengths_of(pieces) + 1
    stems, offsets = _hash_stems(code_points(text), _letters(), lengths)
    _, terms, uses = np.unique(stems, return_inverse=True, return_counts=True)
    weights = np.log1p(len(pieces) / uses) ** 2
    return term_cosines(terms, offsets, weights, np.full(len(pieces) - 1, BLOCK_PIECES))


@kernel
def _hash_stems(
    codes: IntArray, letters: IntArray, lengths: IntArray
) -> tuple[IntArray, IntArray]:
    """Give the stems of pieces that end in a space, and where each piece's begin."""
    stems, offsets = np.empty(len(codes), np.int32), np.zeros(len(lengths) + 1, np.intp)
    n_stems = start = stem = size = previous = 0
    for piece, length in enumerate(lengths):
        for code in codes[start : start + length]:
            letter = int(letters[min(code, len(letters) - 1)])
            if previous >= _FIRST_IDEOGRAPH:
                stems[n_stems] = (previous * _BASE + letter) & _HASH_BITS
                n_stems += 1
            # Written at every step and kept at a word's end, which saves a branch.
            goes_on = 0 < letter < _FIRST_IDEOGRAPH
            stems[n_stems] = stem & _HASH_BITS
            n_stems += (not goes_on) & (size >= _MIN_LETTERS)
            stem = (stem * _BASE + letter if size < _STEM_LETTERS else stem) * goes_on
            size, previous = (size + 1) * goes_on, letter
        offsets[piece + 1], start = n_stems, start + length
    return stems[:n_stems], offsets


@cache
def _letters() -> IntArray:
    """By code point, the letter or digit in lower case, or else 0."""
    characters = "".join(map(chr, range(2**16))).replace("İ", "i").lower()
    return code_points(regex.sub(r"[^\p{L}\p{M}\p{N}]", "\0", characters))
