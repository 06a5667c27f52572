"""Group the spellings of one name without chaining."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from sknlpsim._typing import IntArray
from sknlpsim.news.features._cognate_pairs import nearest_among, similar_pairs

# Reference codes all look alike, and their pairs grow with the square. So of the keys
# that share a piece, only this many of the most frequent are compared with the rest.
_MAX_SHARING = 50


def group_cognates(
    keys: Sequence[str], n_fixed: int, threshold: float, n_jobs: int | None = None
) -> IntArray:
    """Index the leader of each key, given the keys from most to least frequent.

    A key leads unless it is a cognate of an earlier leader; the first `n_fixed` always
    do. The others follow their nearest leader, so no group is a chain of neighbours.
    """
    earlier, later = similar_pairs(keys, threshold, _MAX_SHARING, n_jobs).T
    followers = sparse.csr_matrix(
        (np.ones(len(earlier), bool), (earlier, later)), shape=(len(keys), len(keys))
    )
    leads = np.ones(len(keys), bool)
    for key in np.unique(earlier):
        if leads[key] or key < n_fixed:
            leads[
                followers.indices[followers.indptr[key] : followers.indptr[key + 1]]
            ] = False
    leads[:n_fixed] = True
    rows, columns = np.append(earlier, later), np.append(later, earlier)
    follows = ~leads[rows] & leads[columns]
    nearest = nearest_among(keys, keys, rows[follows], columns[follows])
    return np.where(leads, np.arange(len(keys)), nearest)
