"""Weights of term counts."""

import numpy as np

from sknlpsim._core.arrays import Array, Sparse, row_norms

WEIGHTINGS = ("binary", "tf", "tfidf", "log-tfidf", "bm25")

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
    for start in range(0, len(tf), BATCH_CELLS):
        cells = slice(start, start + BATCH_CELLS)
        tf[cells] *= idf.take(counts.indices[cells]).astype(tf.dtype)
    counts.eliminate_zeros()


def unseen_norms(
    counts: Sparse, weighting: str, idf: Array, mean_length: float = 1
) -> Array:
    """Measure rows of features that fit never saw, as if they were its rarest."""
    counts = counts.astype(np.float64)
    weigh(counts, weighting, np.full(counts.shape[1], idf.max(initial=1)), mean_length)
    return row_norms(counts)
