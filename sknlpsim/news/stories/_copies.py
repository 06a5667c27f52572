"""Find reprints: articles whose leads share nearly all their runs of three words."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from scipy import sparse

from sknlpsim._typing import Array, IntArray
from sknlpsim.news._articles import Article
from sknlpsim.news.affinity._graph import keep_largest
from sknlpsim.text._tokens import leading_text, tokenize

NO_COPY = -1

_LEAD_CHARACTERS = 1500
# Outlets write their own titles, so a body of this length is compared without it.
_MIN_BODY_CHARACTERS = 120
_SKETCH_SIZE, _N_CANDIDATES = 16, 3
# A reprint may be cut short, but what is left is the same.
_SHARE_OF_SHORTER, _SHARE_OF_LONGER = 0.8, 0.3
# In a headline, one other word is other news.
_MIN_INEXACT_SHINGLES, _SHARE_OF_LONGER_HEADLINE = 12, 0.6
_MIN_SHINGLES_BESIDE_DATA = 3
_MIXERS = np.array([0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D], np.uint32)


def find_originals(
    articles: Sequence[Article], days: Array, max_gap: float, n_known: int
) -> IntArray:
    """Index the first article of which each is a copy, or give `NO_COPY`.

    The first `n_known` are originals. Copies are at most `max_gap` days apart.
    """
    order = np.argsort(days, kind="stable")
    shingles = [_shingles(articles[row]) for row in order]
    # By position in time, the earliest article with the same text.
    earliest, days = np.arange(len(order)), days[order]
    for later, earlier in zip(*_candidates(shingles), strict=True):
        is_open = earliest[later] == later and max(order[[later, earlier]]) >= n_known
        is_late = days[later] - days[earliest[earlier]] > max_gap
        if is_open and not is_late and _are_copies(shingles[later], shingles[earlier]):
            earliest[later] = earliest[earlier]
    first = np.full(len(order), len(order))
    np.minimum.at(first, earliest, order)
    originals = np.empty_like(order)
    originals[order] = first[earliest]
    rows = np.arange(len(order))
    return np.where((originals == rows) | (rows < n_known), NO_COPY, originals)


def _shingles(article: Article) -> Array:
    """Hash the runs of three words, sorted; fewer words make one run."""
    body = article.text.removeprefix(f"{article.title}\n")
    text = body if len(body) >= _MIN_BODY_CHARACTERS else article.text
    words = tokenize(leading_text(text, _LEAD_CHARACTERS))
    hashes = [*map(crc32, map(str.encode, words)), 0, 0][: max(3, len(words))]
    shingles = np.unique(np.correlate(np.array(hashes, np.uint32), _MIXERS))
    # Beside entities or vectors, a word or two are only a placeholder.
    has_data = article.entities or article.vectors
    is_blank = not words or (has_data and len(shingles) < _MIN_SHINGLES_BESIDE_DATA)
    return shingles[:0] if is_blank else shingles


def _candidates(shingles: list[Array]) -> tuple[IntArray, IntArray]:
    """Pair each article with those that last held most of its lowest hashes."""
    sketches = [hashes[:_SKETCH_SIZE] for hashes in shingles]
    rows = np.arange(len(sketches)).repeat([len(sketch) for sketch in sketches])
    hashes = np.concatenate(sketches)
    order = np.argsort(hashes, kind="stable")
    rows, repeats = rows[order], np.flatnonzero(np.diff(hashes[order]) == 0)
    pairs = rows[repeats + 1], rows[repeats]
    votes = sparse.csr_matrix((np.ones(len(repeats)), pairs), (len(sketches),) * 2)
    best = keep_largest(votes, _N_CANDIDATES).tocoo()
    return best.row, best.col


def _are_copies(left: Array, right: Array) -> bool:
    shared = len(np.intersect1d(left, right, assume_unique=True))
    shorter, longer = sorted([len(left), len(right)])
    if shorter < _MIN_INEXACT_SHINGLES:
        return shared == shorter >= _SHARE_OF_LONGER_HEADLINE * longer
    return shared >= max(_SHARE_OF_SHORTER * shorter, _SHARE_OF_LONGER * longer)
