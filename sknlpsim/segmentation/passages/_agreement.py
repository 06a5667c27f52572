"""How far the words before a cut agree with those after it, in any language."""

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.compile import kernel
from sknlpsim.text._characters import Words

BLOCK_PIECES = 3
# A word is known by its first letters, which serves for stemming; shorter ones are
# mostly function words, unless they are ideographs.
_MIN_LETTERS, _STEM_LETTERS = 4, 5
_FIRST_IDEOGRAPH = 0x2E80


def word_agreement(text: str, starts: list[int]) -> Array:
    """At each start but the first, the TF-IDF cosine of the pieces on either side."""
    words = Words([text], max_letters=_STEM_LETTERS)
    kept = words.end - words.start >= _MIN_LETTERS
    kept |= words.codes[words.start] >= _FIRST_IDEOGRAPH
    offsets = np.searchsorted(words.start[kept], [*starts, len(text)])
    n_terms = 2 * int(kept.sum()) + 1
    return _block_cosines(words.hash[kept] % n_terms, offsets, n_terms)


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
