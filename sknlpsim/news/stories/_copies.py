"""Find reprints: articles whose leads share nearly all their runs of three words."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import distinct, find, pick, ranges, where_true
from sknlpsim.news._articles import Articles
from sknlpsim.news.affinity._graph import keep_largest
from sknlpsim.news.stories._facts import tell_other_facts
from sknlpsim.text._characters import Words
from sknlpsim.text._documents import Document, title_of

NO_COPY = -1

# The lead is enough to tell a reprint, and bounds what a feed keeps of each article.
_LEAD_WORDS = 250
# Outlets write their own titles, so a body of this length is compared without it.
_MIN_BODY_CHARACTERS = 120
# A shingle is the hash of a run of three words. An article is compared only with the
# few that share most of its lowest shingles, which are a random sample of them all.
_SKETCH_SIZE, _N_CANDIDATES = 16, 3
# A reprint may be cut to a third, and get a masthead or a byline. So the two must share
# most of the shorter one's shingles, but only some of the longer one's.
_SHARE_OF_SHORTER, _SHARE_OF_LONGER = 0.8, 0.3
# One changed word changes the news of a headline. So a text with fewer shingles than
# this must be found whole in the other, and make up most of it.
_MIN_INEXACT_SHINGLES, _SHARE_OF_LONGER_HEADLINE = 12, 0.6
_MIN_SHINGLES_BESIDE_DATA = 3
_MIXERS = np.array(
    [0xD6E8FEB86659FD93, 0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64
)


def find_originals(
    shingles: list[Array],
    read: Callable[[IntArray], Articles],
    days: Array,
    max_gap: float,
    n_known: int,
) -> IntArray:
    """Index the first article of which each is a copy, or give `NO_COPY`.

    The first `n_known` are originals. Copies are at most `max_gap` days apart. `read`
    gives some of the articles, whose words decide where the shingles are in doubt.
    """
    order = np.argsort(days, kind="stable")
    pairs = order[_candidates(pick(shingles, order))]
    pairs = pairs[pairs.max(axis=1) >= n_known]
    pairs = pairs[where_true(lambda pair: _overlap(*pick(shingles, pair)), pairs)]
    doubted = distinct(pairs.ravel())
    articles = read(doubted)
    bodies = map(_body, articles.documents, articles.texts)
    body_of = dict(zip(doubted.tolist(), bodies, strict=True))
    # By position in time, the earliest article with the same text.
    earliest, days = np.arange(len(order)), days[order]
    for pair, (later, earlier) in zip(pairs, np.argsort(order)[pairs], strict=True):
        is_late = days[later] - days[earliest[earlier]] > max_gap
        is_open = earliest[later] == later and not is_late
        if is_open and not tell_other_facts(body_of[pair[0]], body_of[pair[1]]):
            earliest[later] = earliest[earlier]
    first = np.full(len(order), len(order))
    np.minimum.at(first, earliest, order)
    originals = np.empty_like(order)
    originals[order] = first[earliest]
    rows = np.arange(len(order))
    return np.where((originals == rows) | (rows < n_known), NO_COPY, originals)


def shingles_of(articles: Articles) -> list[Array]:
    """Hash each article's runs of three words, sorted."""
    found = [np.empty(0, np.uint32)] * len(articles)
    n_skipped = Words([*map(_own_title, articles.documents, articles.texts)]).n_words
    for rows, scan in articles.parts():
        skipped = np.minimum(n_skipped[rows], scan.n_words)
        starts = np.cumsum(scan.n_words) - scan.n_words + skipped
        sizes = np.minimum(scan.n_words - skipped, _LEAD_WORDS)
        leads = _runs_of_three(scan.words[ranges(starts, sizes)], sizes)
        for row, hashes in zip(rows.tolist(), leads, strict=True):
            document = articles.documents[row]
            # If an article brings entities or vectors, a text such as "n/a" is only a
            # placeholder, and does not make it a copy.
            has_data = document.entities or document.columns
            if not has_data or len(hashes) >= _MIN_SHINGLES_BESIDE_DATA:
                found[row] = hashes
    return found


def _runs_of_three(words: Array, sizes: IntArray) -> list[Array]:
    """Hash the runs in each text's words; fewer than three make one run."""
    rows, hashes = np.arange(len(sizes)).repeat(sizes), words * _MIXERS[0]
    for step in 1, 2:
        hashes[:-step] += _MIXERS[step] * words[step:] * (rows[step:] == rows[:-step])
    runs = ranges(
        np.cumsum(sizes) - sizes, np.where(sizes, np.maximum(sizes - 2, 1), 0)
    )
    cells = distinct(
        rows[runs] << 32 | (hashes[runs] >> np.uint64(32)).astype(np.int64)
    )
    ends = np.searchsorted(cells >> 32, np.arange(len(sizes) + 1)).tolist()
    cells = cells.astype(np.uint32)
    # As views, those that a feed keeps would keep the hashes of all their batch.
    return [cells[start:end].copy() for start, end in pairwise(ends)]


def _body(document: Document, text: str) -> str:
    return text[len(_own_title(document, text)) :]


def _own_title(document: Document, text: str) -> str:
    title = title_of(document)
    has_body = len(text) > len(title) + _MIN_BODY_CHARACTERS
    return title if has_body and text.startswith(f"{title}\n") else ""


def _candidates(shingles: list[Array]) -> IntArray:
    """Pair each article with the first and last holders of its lowest hashes."""
    sketches = [hashes[:_SKETCH_SIZE] for hashes in shingles]
    rows = np.arange(len(sketches)).repeat([len(sketch) for sketch in sketches])
    hashes = np.concatenate(sketches)
    order = np.argsort(hashes, kind="stable")
    rows, hashes = rows[order], hashes[order]
    repeats = np.flatnonzero(np.diff(hashes) == 0)
    firsts = np.searchsorted(hashes, hashes[repeats])
    pairs = np.tile(rows[repeats + 1], 2), rows[np.append(repeats, firsts)]
    votes = sparse.csr_matrix((np.ones(2 * len(repeats)), pairs), (len(sketches),) * 2)
    best = keep_largest(votes, _N_CANDIDATES).tocoo()
    return np.column_stack([best.row, best.col])


def _overlap(left: Array, right: Array) -> bool:
    shared = int((find(right, left) >= 0).sum())
    shorter, longer = sorted([len(left), len(right)])
    if shorter < _MIN_INEXACT_SHINGLES:
        return shared == shorter >= _SHARE_OF_LONGER_HEADLINE * longer
    return shared >= max(_SHARE_OF_SHORTER * shorter, _SHARE_OF_LONGER * longer)
