"""Find themes by an encoder's vectors: words that mean the same, and their clauses."""

from collections.abc import Container, Iterable
from itertools import starmap
from typing import Any, NamedTuple, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, unit_rows
from sknlpsim._core.numbering import pick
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


class Evidence(NamedTuple):
    """What is known of each clause before any label."""

    words: Array  # Of shape (n_clauses, n_themes), as the next two.
    nearest: Array  # For a clause without a theme's word, the nearest if that is near.
    cosines: Array
    vectors: Array  # It has no columns without an encoder.


def _centred_vectors(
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
    _, vectors, words = _centred_vectors(encoder, clauses, titles)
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
    encoder: Any, clauses: list[str], found: Array, themes: dict[str, list[str]]
) -> Centroids:
    """Place each theme among its clauses; its title counts as a few of them."""
    centre, vectors, titles = _centred_vectors(encoder, clauses, themes)
    sums = found.T @ vectors + _TITLE_CLAUSES * titles
    n_words = np.array([*starmap(_n_words, themes.items())])
    bars = _LOWEST_BAR + _RISE * n_words / (n_words + _HALFWAY_WORDS)
    return Centroids(centre=centre, themes=unit_rows(sums), bars=bars)


def _n_words(title: str, words: list[str]) -> int:
    """The forms and parts of a title find little more than it does, so they are one."""
    starts = (untagged(word).lstrip(LOOSE)[:_START].lower() for word in words)
    return 1 + sum(start not in title.lower() for start in starts)


def evidence_of(
    encoder: Any, centroids: Centroids | None, clauses: list[str], found: Array
) -> Evidence:
    """Add to the themes that words have `found` what any encoder says."""
    if centroids is None:
        nothing = np.zeros(found.shape)
        return Evidence(found, nothing > 0, nothing, nothing[:, :0])
    vectors = unit_rows(unit_vectors(encoder, clauses) - centroids["centre"])
    cosines = vectors @ centroids["themes"].T
    is_best = np.arange(found.shape[1]) == cosines.argmax(axis=1, keepdims=True)
    is_free = ~found.any(axis=1, keepdims=True)
    nearest = is_free & is_best & (cosines >= centroids["bars"])
    return Evidence(found, nearest, cosines, vectors)


def add_nearest(
    encoder: Any, centroids: Centroids, clauses: list[str], found: Array
) -> None:
    """Add the nearest themes, and encode only the clauses that have none."""
    free = np.flatnonzero(~found.any(axis=1))
    for start in range(0, len(free), _BATCH_CLAUSES):
        texts = pick(clauses, rows := free[start : start + _BATCH_CLAUSES])
        found[rows] = evidence_of(encoder, centroids, texts, found[rows]).nearest
