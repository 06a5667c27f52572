"""The sentences that say the same as a chosen one."""

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, unit_rows
from sknlpsim.summarization.selection._opinions import things
from sknlpsim.summarization.topics._analysis import Analysis

_MIN_COSINE = 0.25
# "Great" and "excellent" say the same, so the judging words count less than the thing.
_JUDGEMENT_WEIGHT = 0.5


def supporters(
    analysis: Analysis, labels: Array, rows: list[int]
) -> list[tuple[IntArray, Array]]:
    """For each row, the others on its side that name its things, with their cosines."""
    named, _ = things(analysis)
    content = analysis.content_counts.sign()
    # The root of the IDF: what many mention is what many can agree on.
    weights = sparse.diags(np.sqrt(analysis.idf))
    vectors = unit_rows(
        (_JUDGEMENT_WEIGHT * content + (1 - _JUDGEMENT_WEIGHT) * named) @ weights
    )
    found = []
    for row in rows:
        cosines = (vectors @ vectors[row].T).toarray().ravel()
        shares_thing = (named @ named[row].T).toarray().ravel() > 0
        agrees = (cosines >= _MIN_COSINE) & (labels == labels[row])
        agrees &= shares_thing | (named[row].nnz == 0)
        agrees[row] = False
        others = np.flatnonzero(agrees)
        found.append((others[np.argsort(-cosines[others], kind="stable")], cosines))
    return found
