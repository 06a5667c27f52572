"""Weights of term counts."""

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse, batches, row_norms
from sknlpsim._core.numbering import MIXER
from sknlpsim.news._matrix import EntityMatrix

WEIGHTINGS = ("binary", "tf", "tfidf", "log-tfidf", "bm25")
# In place of a column: for a term that is left out, and for one that fit did not see.
IGNORED, UNSEEN = -1, -2

# Robertson's usual constants: how fast counts saturate, and how much length matters.
_BM25_K1, _BM25_B = 1.2, 0.75
BATCH_CELLS = 2**15  # They stay in the processor's cache.


def inverse_frequencies(frequencies: Array, n_documents: int, weighting: str) -> Array:
    """Weigh each column by its rarity, given how many documents hold it."""
    frequencies = np.maximum(frequencies, 1)
    if weighting == "tfidf":
        return np.log(n_documents / frequencies)
    if weighting in ("log-tfidf", "bm25"):
        # This form stays positive for a name that every document holds.
        return np.log1p((n_documents - frequencies + 0.5) / (frequencies + 0.5))
    return np.ones(len(frequencies))


def weigh(counts: Sparse, weighting: str, idf: Array, mean_length: float = 1) -> None:
    """Replace counts by their weights, in place."""
    tf = counts.data
    if weighting == "binary":
        tf[:] = 1
    elif weighting == "log-tfidf":
        np.log(tf, out=tf)
        tf += 1
    elif weighting == "bm25":
        lengths = np.repeat(np.asarray(counts.sum(axis=1)), np.diff(counts.indptr))
        damping = _BM25_K1 * (1 - _BM25_B + _BM25_B * lengths / mean_length)
        tf *= (_BM25_K1 + 1) / (tf + damping)
    for cells in batches(len(tf), BATCH_CELLS):
        tf[cells] *= idf.take(counts.indices[cells]).astype(tf.dtype)
    counts.eliminate_zeros()


def merge_columns(counts: Sparse, columns: IntArray, n_columns: int) -> EntityMatrix:
    """Add up the counts of the terms that share a column."""
    own = columns.astype(np.int32)[counts.indices]
    parts = counts.data * (own >= 0), own.clip(0), counts.indptr.copy()
    merged = EntityMatrix(parts, (counts.shape[0], n_columns))
    merged.eliminate_zeros()
    merged.sum_duplicates()
    return merged


def weigh_new(
    counts: Sparse,
    columns: IntArray,
    codes: IntArray,
    weighting: str,
    idf: Array,
    mean_length: float = 1,
) -> EntityMatrix:
    """Weigh terms in their fitted columns, and unseen ones as the rarest of those.

    `codes` tell the unseen terms apart.
    """
    weights = merge_columns(counts, columns, len(idf))
    weigh(weights, weighting, idf, mean_length)
    unseen = counts[:, columns == UNSEEN].astype(np.float64)
    weigh(unseen, weighting, np.full(len(codes), idf.max(initial=1)), mean_length)
    hashes = (codes.astype(np.uint64) * MIXER >> np.uint64(33)).astype(np.int32)
    cells = unseen.data, hashes[unseen.indices], unseen.indptr
    weights.unseen = sparse.csr_matrix(cells, (counts.shape[0], 2**31))
    weights.unseen_norms = row_norms(unseen)
    return weights
