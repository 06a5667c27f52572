"""Which sentences a summary may take."""

import numpy as np

from sknlpsim._typing import Array, IntArray
from sknlpsim.summarization.topics._analysis import Analysis


def candidates(analysis: Analysis, scores: Array) -> IntArray:
    """The sentences with a finite score, best first, with one copy of each."""
    # "Thanks!" and "So it is." would fill the last words of every budget. "Great food."
    # and "It is loud." each say something.
    n_content = analysis.content_counts.getnnz(axis=1)
    is_informative = n_content >= np.where(analysis.lengths > 2, 1, 2)
    usable = scores > -np.inf
    if (usable & is_informative).any():
        usable &= is_informative
    ranked = np.argsort(-scores, kind="stable")
    bounds = np.searchsorted(analysis.token_rows, np.arange(len(analysis) + 1)).tolist()
    best: dict[bytes, int] = {}
    for row in ranked[usable[ranked]].tolist():
        stems = analysis.token_stems[bounds[row] : bounds[row + 1]]
        best.setdefault(stems.tobytes(), row)
    return np.array(list(best.values()), dtype=int)
