"""Sentence vectors from a nested vectorizer, and their similarities."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import check_array
from sklearn.utils.extmath import safe_sparse_dot

from sknlpsim._core.arrays import Array, IntArray, Matrix, paired_products, unit_rows
from sknlpsim._core.compile import kernel
from sknlpsim._core.messages import unwarned
from sknlpsim._core.nesting import plain_output
from sknlpsim.exceptions import LongTextWarning
from sknlpsim.segmentation._sentences import Sentences


def fit_vectorizer(
    vectorizer: Any, documents: list[Sentences], labels: list[IntArray] | None
) -> Any:
    """Fit a copy on all sentences, with corpus-wide segment numbers as its y."""
    texts = [text for sentences in documents for text in sentences.texts]
    y = None
    if labels is not None:
        y = np.concatenate([np.diff(row, prepend=-1) for row in labels]).cumsum() - 1
    with plain_output():
        return clone(vectorizer).fit(texts, y)


def vectorize(vectorizer: Any, sentences: Sentences) -> Matrix:
    """Return one finite row for each sentence: stem counts if `vectorizer` is None."""
    if vectorizer is None:
        return sentences.stem_counts
    with plain_output(), unwarned(LongTextWarning):
        output = vectorizer.transform(sentences.texts)
    try:
        vectors = check_array(output, accept_sparse="csr", dtype=np.float64)
    except ValueError as error:
        raise ValueError(
            f"The vectorizer gave no finite matrix for {sentences.where}: {error}"
        ) from error
    if vectors.shape[0] != len(sentences):
        raise ValueError(
            f"The vectorizer gave {vectors.shape[0]} rows for the {len(sentences)} "
            f"sentences of {sentences.where}; it must give one for each."
        )
    return sparse.csr_matrix(vectors) if sparse.issparse(vectors) else vectors


def cosines(vectors: Matrix) -> Array:
    """All cosines between rows; 0 where a row is empty."""
    # Dividing exact products of counts keeps the ties that ranking depends on.
    products = safe_sparse_dot(vectors, vectors.T, dense_output=True)
    squares = np.where(products.diagonal() > 0, products.diagonal(), 1)
    norms = np.outer(squares, squares)
    return np.divide(products, np.sqrt(norms, out=norms), out=products)


def block_cosines(vectors: Matrix, width: int) -> Array:
    """At each gap, the cosine of the `width` rows before it and the `width` after."""
    n = vectors.shape[0]
    # Row i sums the `width` rows up to row i, as far as they exist.
    windows = sparse.diags(
        [1.0] * width, range(0, -width, -1), shape=(n + width, n), format="csr"
    )
    blocks = unit_rows(windows @ vectors)
    return paired_products(blocks[: n - 1], blocks[width : width + n - 1])


@kernel
def term_cosines(
    terms: IntArray, offsets: IntArray, weights: Array, widths: IntArray
) -> Array:
    """As `block_cosines`, for one run of term numbers that `offsets` cut into rows.

    `weights` scale each term's products, and each gap has its own width. The blocks
    slide along the rows, so each term is visited four times.
    """
    counts = np.zeros((2, len(weights)), np.int64)
    # The squared lengths of the blocks before and after, their product, and the product
    # without weights, which rounding cannot keep from returning to 0.
    sums = np.zeros(4)

    def move(row: int, side: int, change: int) -> None:
        for term in terms[offsets[row] : offsets[row + 1]]:
            if weights[term]:
                sums[side] += weights[term] * (2 * change * counts[side, term] + 1)
                sums[2] += weights[term] * change * counts[1 - side, term]
                sums[3] += change * counts[1 - side, term]
                counts[side, term] += change

    scores, start, end = np.zeros(len(widths)), 0, 1
    for gap, width in enumerate(widths, 1):
        move(gap - 1, 0, 1)
        if gap > 1:
            move(gap - 1, 1, -1)
        for row in range(start, gap - width):
            move(row, 0, -1)
        for row in range(end, min(gap + width, len(offsets) - 1)):
            move(row, 1, 1)
        start, end = max(gap - width, 0), gap + width
        if sums[3]:
            scores[gap - 1] = sums[2] / np.sqrt(sums[0] * sums[1])
    return scores
