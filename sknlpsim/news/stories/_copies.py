"""Find reprints: articles whose leads share nearly all their runs of three words."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import distinct
from sknlpsim.news._articles import Articles
from sknlpsim.news.affinity._graph import keep_largest
from sknlpsim.news.stories._facts import tell_other_facts
from sknlpsim.text._characters import Words
from sknlpsim.text._documents import Document, title_of

NO_COPY = -1

_LEAD_WORDS = 250  # They are enough to tell a reprint.
# Outlets write their own titles, so a body of this length is compared without it.
_MIN_BODY_CHARACTERS = 120
# A shingle is the hash of a run of three words. An article's lowest shingles are a
# random sample of them all. It is compared only with the few that share most of these.
_SKETCH_SIZE, _MIN_SHARED, _N_CANDIDATES = 32, 3, 3
_NONE = np.uint32(2**32 - 1)  # Fills the row of an article with fewer shingles.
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
    sketches: Array,
    read: Callable[[IntArray], Articles],
    days: Array,
    max_gap: float,
    n_known: int,
) -> IntArray:
    """Index the first article of which each is a copy, or give `NO_COPY`.

    The first `n_known` are originals. Copies are at most `max_gap` days apart. `read`
    gives some of the articles, whose words decide where the sketches are alike.
    """
    copy_of, pairs = np.full(len(days), NO_COPY), _candidates(sketches, days, n_known)
    if not len(pairs):
        return copy_of
    rows = distinct(pairs.ravel())
    articles, days = read(rows), days[rows]
    shingles = lowest_shingles(articles, _LEAD_WORDS)
    bodies = [*map(_body, articles.documents, articles.texts)]
    earliest = np.arange(len(rows))  # In time, of the articles with the same text.
    for later, earlier in np.searchsorted(rows, pairs).tolist():
        if (
            earliest[later] == later
            and not days[later] - days[earliest[earlier]] > max_gap
            and _overlap(shingles[later], shingles[earlier])
            and not tell_other_facts(bodies[later], bodies[earlier])
        ):
            earliest[later] = earliest[earlier]
    _, first, group = np.unique(earliest, return_index=True, return_inverse=True)
    originals = rows[first[group]]
    copy_of[rows] = np.where((originals == rows) | (rows < n_known), NO_COPY, originals)
    return copy_of


def lowest_shingles(articles: Articles, size: int = _SKETCH_SIZE) -> Array:
    """Make a sorted row of `size` shingles for each article."""
    found = np.full((len(articles), size), _NONE)
    n_skipped = Words([*map(_own_title, articles.documents, articles.texts)]).n_words
    for rows, scan in articles.parts():
        used = rows >= 0
        sizes = np.maximum(scan.n_words[used] - n_skipped[rows[used]], 0)
        starts = np.cumsum(scan.n_words)[used] - sizes
        shingles = _runs_of_three(scan.words, starts, sizes.clip(max=_LEAD_WORDS))
        found[rows[used], : shingles.shape[1]] = shingles[:, :size]
    # If an article brings entities or vectors, a text such as "n/a" is only a
    # placeholder, and does not make it a copy.
    has_data = np.array(
        [bool(d.entities or d.columns) for d in articles.documents], bool
    )
    found[has_data & (_sizes(found) < _MIN_SHINGLES_BESIDE_DATA)] = _NONE
    return found


def _runs_of_three(words: Array, starts: IntArray, sizes: IntArray) -> Array:
    """Hash the runs in some stretches of words; fewer than three make one run."""
    steps, sizes = np.arange(sizes.max(initial=3)), sizes[:, None]
    leads = np.append(words, _NONE).take(starts[:, None] + steps, mode="clip")
    leads *= steps < sizes
    runs = sliding_window_view(leads, 3, axis=1) @ _MIXERS
    shingles = (runs >> np.uint64(32)).astype(np.uint32)
    shingles[steps[:-2] >= np.maximum(sizes - 2, sizes > 0)] = _NONE
    shingles.sort()
    shingles[:, 1:][np.diff(shingles) == 0] = _NONE
    return np.sort(shingles)


def _body(document: Document, text: str) -> str:
    return text[len(_own_title(document, text)) :]


def _own_title(document: Document, text: str) -> str:
    title = title_of(document)
    has_body = len(text) > len(title) + _MIN_BODY_CHARACTERS
    return title if has_body and text.startswith(f"{title}\n") else ""


def _candidates(sketches: Array, days: Array, n_known: int) -> IntArray:
    """Pair articles, in order of time, with earlier ones whose sketches are alike.

    A shingle votes for its first holder and for the one before. Of the known articles'
    shingles, a quick look at the last bits leaves few that a new article lacks.
    """
    is_asked = np.zeros(2**16, bool)
    is_asked[sketches[n_known:].astype(np.uint16)] = True
    asked = is_asked.take(sketches.astype(np.uint16)) & (sketches != _NONE)
    rows, columns = np.divmod(np.flatnonzero(asked), sketches.shape[1])
    order = np.argsort(days, kind="stable")
    cells = sketches[rows, columns].astype(np.int64) << 31 | np.argsort(order)[rows]
    hashes, holders = np.divmod(np.sort(cells), 2**31)
    repeats = np.flatnonzero(np.diff(hashes) == 0)
    firsts = np.searchsorted(hashes, hashes[repeats])
    voted = np.tile(holders[repeats + 1], 2), holders[np.append(repeats, firsts)]
    votes = sparse.csr_matrix((np.ones(2 * len(repeats)), voted), (len(days),) * 2)
    best = keep_largest(votes, _N_CANDIDATES).tocoo()
    pairs = order[np.column_stack([best.row, best.col])]
    pairs = pairs[pairs.max(axis=1) >= n_known]
    left, right = sketches[pairs.T]
    enough = np.minimum(_sizes(left), _sizes(right)).clip(max=_MIN_SHARED)
    return pairs[_n_shared(left, right) >= enough]


def _sizes(shingles: Array) -> IntArray:
    return (shingles != _NONE).sum(axis=-1)


def _n_shared(left: Array, right: Array) -> IntArray:
    both = np.sort(np.hstack([left, right]))
    return ((np.diff(both) == 0) & (both[..., 1:] != _NONE)).sum(axis=-1)


def _overlap(left: Array, right: Array) -> bool:
    shared = int(_n_shared(left, right))
    shorter, longer = sorted([int(_sizes(left)), int(_sizes(right))])
    if shorter < _MIN_INEXACT_SHINGLES:
        return shared == shorter >= _SHARE_OF_LONGER_HEADLINE * longer
    return shared >= max(_SHARE_OF_SHORTER * shorter, _SHARE_OF_LONGER * longer)
