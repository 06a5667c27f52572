"""Sentence vectors from a nested vectorizer, and their similarities."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import check_array
from sklearn.utils.extmath import safe_sparse_dot

from sknlpsim._core.arrays import Array, IntArray, Matrix, paired_products, unit_rows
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
