"""Find themes by an encoder's vectors: words that mean the same, and their clauses."""

from collections.abc import Container, Iterable
from itertools import starmap
from typing import Any, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, Sparse, membership, unit_rows
from sknlpsim.summarization.clauses._index import LOOSE, untagged
from sknlpsim.text._encoder import unit_vectors

# The cosine that a theme asks of a clause grows with its words, which find most of its
# clauses themselves: from a quarter with only a title, towards 0.7 with a long list.
_LOWEST_BAR, _RISE, _HALFWAY_WORDS = 0.22, 0.5, 10
_START = 4  # The letters in which a word's forms agree.
_TITLE_CLAUSES = 3
# Imagined clauses at the origin, so that a small pile keeps what its clauses share.
_PRIOR_CLAUSES = 20
_BATCH_CLAUSES = 10_000
# Cosines: of two words that mean the same, and of a word with clauses about it.
_SAME_MEANING, _ABOUT = 0.6, 0.4


class Centroids(TypedDict):
    """Where a pile's clauses lie, and each theme's beside them."""

    centre: Array
    themes: Array
    bars: Array  # The cosine that each theme asks.


def centred_vectors(
    encoder: Any, clauses: list[str], others: Iterable[str]
) -> tuple[Array, Array, Array]:
    """Give the clauses' centre, and their vectors and others' as seen from it."""
    vectors = unit_vectors(encoder, [*clauses, *others])
    centre = vectors[: len(clauses)].sum(axis=0) / (len(clauses) + _PRIOR_CLAUSES)
    vectors = unit_rows(vectors - centre)
    return centre, vectors[: len(clauses)], vectors[len(clauses) :]


def gather_words(
    encoder: Any,
    clauses: list[str],
    rows: dict[str, list[int]],
    listed: Container[str],
    nouns: Container[str],
) -> tuple[dict[str, list[str]], dict[str, float]]:
    """Group the words that mean the same, and weigh how far each group is one subject.

    `rows` has the clauses of each word and listed theme. A group goes by its commonest
    noun, and holds its other words.
    """
    titles = sorted(
        rows, key=lambda t: (t not in listed and t not in nouns, -len(rows[t]), t)
    )
    _, vectors, words = centred_vectors(encoder, clauses, titles)
    usage = np.array([vectors[rows[t]].mean(axis=0) for t in titles]).reshape(
        words.shape
    )
    # A word that its clauses are not about, such as "started", is no theme.
    aboutness = dict(zip(titles, (usage * words).sum(axis=1), strict=True))
    words = unit_rows(words - words.sum(axis=0) / (len(words) + _PRIOR_CLAUSES))
    places = unit_rows(unit_rows(usage) + words)
    groups, leaders = dict[str, list[str]](), list[int]()
    for at, title in enumerate(titles):
        cosines = places[leaders] @ places[at]
        if title not in listed and cosines.max(initial=0) >= _SAME_MEANING:
            groups[titles[leaders[cosines.argmax()]]].append(title)
        elif title in listed or title in nouns or aboutness[title] >= _ABOUT:
            groups[title] = []
            leaders.append(at)
    return groups, {
        t: 1.0 if t in listed else float(np.clip(aboutness[t] / _ABOUT, 0, 1) ** 2)
        for t in groups
    }


def learn_centroids(
    encoder: Any, clauses: list[str], found: Sparse, themes: dict[str, list[str]]
) -> Centroids:
    """Place each theme among its clauses; its title counts as a few of them."""
    centre, vectors, titles = centred_vectors(encoder, clauses, themes)
    sums = found.T @ vectors + _TITLE_CLAUSES * titles
    n_words = np.array([*starmap(_n_words, themes.items())])
    bars = _LOWEST_BAR + _RISE * n_words / (n_words + _HALFWAY_WORDS)
    return Centroids(centre=centre, themes=unit_rows(sums), bars=bars)


def _n_words(title: str, words: list[str]) -> int:
    """The forms and parts of a title find little more than it does, so they are one."""
    starts = (untagged(word).lstrip(LOOSE)[:_START].lower() for word in words)
    return 1 + sum(start not in title.lower() for start in starts)


def clause_vectors(encoder: Any, centroids: Centroids, clauses: list[str]) -> Array:
    """Encode clauses as the pile's own were."""
    if not clauses:
        return np.zeros((0, len(centroids["centre"])))
    return unit_rows(unit_vectors(encoder, clauses) - centroids["centre"])


def nearest_of(cosines: Array, centroids: Centroids, found: Sparse) -> Sparse:
    """Give each clause without a theme the nearest, if that is near."""
    nearest = cosines.argmax(axis=1)
    is_near = cosines.max(axis=1) >= centroids["bars"][nearest]
    is_near &= found.getnnz(axis=1) == 0
    return membership(nearest, found.shape[1], 1.0 * is_near)


def with_nearest(
    encoder: Any, centroids: Centroids, clauses: list[str], found: Sparse
) -> Sparse:
    """Add the nearest themes, and encode only the clauses that have none."""
    free, cosines = np.flatnonzero(found.getnnz(axis=1) == 0), np.zeros(found.shape)
    for start in range(0, len(free), _BATCH_CLAUSES):
        rows = free[start : start + _BATCH_CLAUSES]
        vectors = clause_vectors(encoder, centroids, [clauses[row] for row in rows])
        cosines[rows] = vectors @ centroids["themes"].T
    return found + nearest_of(cosines, centroids, found)
