"""Find reprints: articles whose leads share nearly all their runs of three words."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import distinct, pick, ranges
from sknlpsim.news._articles import Article
from sknlpsim.news.affinity._graph import keep_largest
from sknlpsim.text._characters import hashed_words
from sknlpsim.text._tokens import leading_text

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
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
_BATCH_ARTICLES = 500


def find_originals(
    articles: Sequence[Article], days: Array, max_gap: float, n_known: int
) -> IntArray:
    """Index the first article of which each is a copy, or give `NO_COPY`.

    The first `n_known` are originals. Copies are at most `max_gap` days apart.
    """
    order = np.argsort(days, kind="stable")
    shingles = [
        found
        for rows in gen_batches(len(order), _BATCH_ARTICLES)
        for found in _shingles(pick(articles, order[rows]))
    ]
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


def _shingles(articles: Sequence[Article]) -> list[Array]:
    """Hash each article's runs of three words, sorted; fewer words make one run."""
    rows, words = hashed_words([*map(_lead, articles)])
    hashes, n_words = words.copy(), np.bincount(rows, minlength=len(articles))
    for step, mixer in enumerate(_MIXERS, start=1):
        hashes[:-step] += mixer * words[step:] * (rows[step:] == rows[:-step])
    n_runs = np.where(n_words, np.maximum(n_words - 2, 1), 0)
    runs = ranges(np.cumsum(n_words) - n_words, n_runs)
    cells = distinct(
        rows[runs] << 32 | (hashes[runs] >> np.uint64(32)).astype(np.int64)
    )
    ends = np.searchsorted(cells >> 32, np.arange(len(articles) + 1)).tolist()
    cells = cells.astype(np.uint32)
    found = [cells[start:end] for start, end in pairwise(ends)]
    for row, article in enumerate(articles):
        # Beside entities or vectors, a word or two are only a placeholder.
        has_data = article.entities or article.vectors
        if has_data and len(found[row]) < _MIN_SHINGLES_BESIDE_DATA:
            found[row] = cells[:0]
    return found


def _lead(article: Article) -> str:
    body = article.text.removeprefix(f"{article.title}\n")
    text = body if len(body) >= _MIN_BODY_CHARACTERS else article.text
    return leading_text(text, _LEAD_CHARACTERS)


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
