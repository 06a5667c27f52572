"""How far the words before a cut agree with those after it, in any language."""

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.compile import kernel
from sknlpsim.text._characters import folded_codes

BLOCK_PIECES = 3
# A word is known by its first letters, which serves for stemming; shorter ones are
# mostly function words.
_MIN_LETTERS, _STEM_LETTERS = 4, 5
_FIRST_IDEOGRAPH = 0x2E80


def word_agreement(text: str, starts: list[int]) -> Array:
    """At each start but the first, the TF-IDF cosine of the pieces on either side."""
    codes = folded_codes(text)
    hashes, offsets = _hashed_words(codes, np.array([*starts, len(text)]))
    n_terms = 2 * len(hashes) + 1
    return _block_cosines(hashes % n_terms, offsets, n_terms)


@kernel
def _hashed_words(codes: IntArray, bounds: IntArray) -> tuple[IntArray, IntArray]:
    """Hash the words of each piece; an ideograph is a word."""
    hashes, offsets = np.empty(len(codes), np.int64), np.zeros(len(bounds), np.int64)
    n = 0
    for piece in range(len(bounds) - 1):
        value = n_letters = 0
        for at in range(bounds[piece], bounds[piece + 1]):
            code = int(codes[at])
            if code >= _FIRST_IDEOGRAPH:
                hashes[n], n, n_letters = code, n + 1, 0
            elif not code:
                n_letters = 0
            elif n_letters < _STEM_LETTERS:
                value = (value * (n_letters > 0) * 1_000_003 + code) % 2_147_483_647
                n_letters += 1
                n += n_letters == _MIN_LETTERS
                if n_letters >= _MIN_LETTERS:
                    hashes[n - 1] = value
        offsets[piece + 1] = n
    return hashes[:n], offsets


@kernel
def _block_cosines(terms: IntArray, offsets: IntArray, n_terms: int) -> Array:
    n = len(offsets) - 1
    weights = np.zeros(n_terms)
    for term in terms:
        weights[term] += 1
    weights = np.log1p(n / np.maximum(weights, 1)) ** 2
    cosines, before, after = np.zeros(n - 1), np.zeros(n_terms), np.zeros(n_terms)
    for gap in range(1, n):
        left = terms[offsets[max(gap - BLOCK_PIECES, 0)] : offsets[gap]]
        right = terms[offsets[gap] : offsets[min(gap + BLOCK_PIECES, n)]]
        for term in left:
            before[term] += weights[term]
        product = left_square = right_square = 0.0
        for term in right:
            after[term] += weights[term]
            product += before[term]
        for term in left:
            left_square += before[term]
        for term in right:
            right_square += after[term]
        before[left], after[right] = 0, 0
        if product:
            cosines[gap - 1] = product / np.sqrt(left_square * right_square)
    return cosines
