"""Give a theme to clauses that have none of its words, by an encoder's vectors."""

from typing import Any, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, Sparse, membership, unit_rows
from sknlpsim.text._encoder import unit_vectors

# The cosine that a theme asks of a clause grows with its words, which find most of its
# clauses themselves: from a quarter with only a title, towards 0.7 with a long list.
_LOWEST_BAR, _RISE, _HALFWAY_WORDS = 0.22, 0.5, 10
_TITLE_CLAUSES = 3
# Imagined clauses at the origin, so that a small pile keeps what its clauses share.
_PRIOR_CLAUSES = 20
_BATCH_CLAUSES = 10_000


class Centroids(TypedDict):
    """Where a pile's clauses lie, and each theme's beside them."""

    centre: Array
    themes: Array
    bars: Array  # The cosine that each theme asks.


def learn_centroids(
    encoder: Any, clauses: list[str], found: Sparse, themes: dict[str, list[str]]
) -> Centroids:
    """Place each theme among its clauses; its title counts as a few of them."""
    vectors = unit_vectors(encoder, [*clauses, *themes])
    centre = vectors[: len(clauses)].sum(axis=0) / (len(clauses) + _PRIOR_CLAUSES)
    vectors = unit_rows(vectors - centre)
    sums = found.T @ vectors[: len(clauses)] + _TITLE_CLAUSES * vectors[len(clauses) :]
    n_words = np.array([*map(len, themes.values())])
    bars = _LOWEST_BAR + _RISE * n_words / (n_words + _HALFWAY_WORDS)
    return Centroids(centre=centre, themes=unit_rows(sums), bars=bars)


def with_nearest(
    encoder: Any, centroids: Centroids, clauses: list[str], found: Sparse
) -> Sparse:
    """Add to each clause without a theme the nearest, if that is near."""
    free = np.flatnonzero(found.getnnz(axis=1) == 0)
    nearest, is_near = np.zeros(len(clauses), int), np.zeros(len(clauses))
    for start in range(0, len(free), _BATCH_CLAUSES):
        rows = free[start : start + _BATCH_CLAUSES]
        vectors = unit_vectors(encoder, [clauses[row] for row in rows])
        cosines = unit_rows(vectors - centroids["centre"]) @ centroids["themes"].T
        nearest[rows] = cosines.argmax(axis=1)
        is_near[rows] = cosines.max(axis=1) >= centroids["bars"][nearest[rows]]
    return found + membership(nearest, found.shape[1], is_near)
