"""Choose boundaries by the votes of several samples."""

import numpy as np

from sknlpsim._typing import Array, IntArray


def elect(shares: Array, threshold: float, n_segments: int | None) -> IntArray:
    """Keep the boundaries whose share of the votes is high enough, or the highest.

    `shares` has a place for each sentence, though the first can be no boundary.
    """
    if n_segments is None:
        return np.flatnonzero(shares[1:] > threshold) + 1
    return np.sort(np.argsort(-shares[1:], kind="stable")[: n_segments - 1]) + 1
