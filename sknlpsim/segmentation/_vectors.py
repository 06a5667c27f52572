"""Sentence vectors from a nested vectorizer, and their similarities."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import check_array
from sklearn.utils.extmath import safe_sparse_dot

from sknlpsim._core.arrays import Array, IntArray, Matrix
from sknlpsim._core.compile import kernel
from sknlpsim._core.messages import unwarned
from sknlpsim._core.nesting import plain_output
from sknlpsim.exceptions import LongTextWarning
from sknlpsim.segmentation._sentences import Sentences

# A running sum of products keeps rounding errors where it should return to 0.
_NO_PRODUCT = 1e-9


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
    rows, widths = sparse.csr_matrix(vectors), np.full(vectors.shape[0] - 1, width)
    return _slide(rows.indices, rows.indptr, rows.data, rows.shape[1], widths)


def term_cosines(
    terms: IntArray, offsets: IntArray, weights: Array, widths: IntArray
) -> Array:
    """As `block_cosines`, for one run of term numbers that `offsets` cut into rows.

    `weights` scale each term's products, and each gap has its own width.
    """
    return _slide(terms, offsets, np.sqrt(weights)[terms], len(weights), widths)


@kernel
def _slide(
    terms: IntArray, offsets: IntArray, values: Array, n_terms: int, widths: IntArray
) -> Array:
    """Slide both blocks along the rows, which visits each entry four times."""
    blocks = np.zeros((2, n_terms))
    sums = np.zeros(3)  # The squared lengths of both blocks, and their product.

    def move(row: int, side: int, sign: int) -> None:
        for place in range(offsets[row], offsets[row + 1]):
            term, change = terms[place], sign * values[place]
            sums[side] += change * (2 * blocks[side, term] + change)
            sums[2] += change * blocks[1 - side, term]
            blocks[side, term] += change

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
        if abs(sums[2]) > _NO_PRODUCT:
            scores[gap - 1] = sums[2] / np.sqrt(sums[0] * sums[1])
    return scores
