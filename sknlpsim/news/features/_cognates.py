"""The exact join of strings by normalised Levenshtein similarity.

Strings are compared one pair of lengths at a time. If k edits turn a string into
another, one of its k + 1 pieces survives them, near its place (Li, Deng, Wang and Feng,
"Pass-Join", 2011). So only strings that share such a piece go to rapidfuzz.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist, cpdist
from scipy import sparse
from sklearn.utils import gen_batches

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import check_number, unexpected
from sknlpsim._core.numbering import distinct, find, grouped, pick, ranges
from sknlpsim._core.parallel import map_items

_BLOCK_PAIRS = 2**21
# Looking up a piece, or checking a candidate, costs about this many scanned pairs.
_LOOKUP_COST = 8
_SETUP_LOOKUPS = 3000  # What it costs to prepare a pair of lengths.
_MAX_SCANNED_NAMES = 64  # So few are compared with all choices before these are sorted.
_MIN_SHARED_NAMES = 30_000  # Fewer are joined before a worker has received them.
_HASH_BASE = np.uint64(0x9E3779B97F4A7C15)
# At 16 bytes a pair, and twice that while they are sorted.
MAX_PAIRS = 50_000_000
# Edit distance is quadratic: one pair of this length takes about a second.
MAX_CHARACTERS = 200_000

# Thousands of reference codes can look alike, and comparing all their pairs would take
# quadratic time. So of the keys that share a piece, only this many of the most frequent
# are compared with the rest.
_MAX_SHARING = 50


def cognate_pairs(names: Iterable[str], *, threshold: float) -> IntArray:
    """Find every pair of names that are spelled alike.

    The result is exact. The strings are compared as given: fold case and script first
    if they should not count.

    Parameters
    ----------
    names : iterable of str of shape (n_names,)
        The strings, of at most 200,000 characters.
    threshold : float in (0, 1]
        The lowest similarity of a pair: 1 - Levenshtein distance / the longer length.

    Returns
    -------
    pairs : ndarray of shape (n_pairs, 2)
        Indices ``i < j``, sorted. The search stops with an error past 50 million
        matches; two strings of one length count twice.

    Examples
    --------
    >>> from sknlpsim.news import cognate_pairs
    >>> cognate_pairs(["Lisboa", "Merkel", "Lisbon"], threshold=0.8)
    array([[0, 2]])
    """
    check_number(threshold, "threshold", high=1, above_low=True)
    if isinstance(names, str):
        raise ValueError("names is one string; expected a list of strings.")
    names = list(names)
    for index, name in enumerate(names):
        if not isinstance(name, str):
            raise unexpected(f"names[{index}]", name, "a string")
        if len(name) > MAX_CHARACTERS:
            raise ValueError(
                f"names[{index}] has {len(name):,} characters; the limit is "
                f"{MAX_CHARACTERS:,}. Shorten it."
            )
    return similar_pairs(names, threshold)


def similar_pairs(
    names: Sequence[str],
    threshold: float,
    max_sharing: int | None = None,
    n_jobs: int | None = None,
) -> IntArray:
    """Join the names, through the first `max_sharing` that hold each piece."""
    bands = _bands(names)
    n_jobs, shared = n_jobs if len(names) > _MIN_SHARED_NAMES else 1, (bands, threshold)
    pairs = _collect(
        map_items(_join, [*bands.values()], *shared, max_sharing, n_jobs=n_jobs)
    )
    pairs.sort(axis=1)
    # A pair of one length is found from both sides, and each name finds itself.
    codes = distinct((pairs[:, 0] * len(names) + pairs[:, 1])[np.less(*pairs.T)])
    return np.column_stack(np.divmod(codes, max(1, len(names))))


def nearest_cognates(
    names: Sequence[str], choices: Sequence[str], threshold: float
) -> IntArray:
    """Index each name's most similar choice, the first of equals, or -1 for none."""
    if len(names) <= _MAX_SCANNED_NAMES and names and choices:
        scorer, cutoff = Levenshtein.normalized_distance, 1 - threshold + 1e-9
        distances = cdist(names, choices, scorer=scorer, score_cutoff=min(cutoff, 1))
        return np.where(distances.min(axis=1) < 1, distances.argmin(axis=1), -1)
    ours, theirs = _bands(names), _bands(choices)
    longer = _collect(_join(band, theirs, threshold, None) for band in ours.values())
    shorter = _collect(_join(band, ours, threshold, None) for band in theirs.values())
    rows, columns = np.concatenate([longer, shorter[:, ::-1]]).T
    return nearest_among(names, choices, rows, columns)


def nearest_among(
    names: Sequence[str], choices: Sequence[str], rows: IntArray, columns: IntArray
) -> IntArray:
    """Choose as `nearest_cognates` does, among the given pairs only."""
    pairs = pick(names, rows), pick(choices, columns)
    distances = cpdist(*pairs, scorer=Levenshtein.normalized_distance)
    order = np.lexsort((columns, distances))
    matched, first = np.unique(rows[order], return_index=True)
    nearest = np.full(len(names), -1)
    nearest[matched] = columns[order[first]]
    return nearest


class _Band:
    """The strings of one length."""

    def __init__(self, names: list[str], rows: IntArray) -> None:
        self.names = np.array(names, dtype=object)
        self.rows = rows
        self.length = len(names[0])

    @cached_property
    def _characters(self) -> Array:
        data = "".join(self.names).encode("utf-32-le", "surrogatepass")
        return np.frombuffer(data, np.uint32).reshape(len(self.names), self.length)

    @cached_property
    def letter_sets(self) -> Array:
        """One of 64 bits for each character that a string holds."""
        bits = np.uint64(1) << (self._characters * _HASH_BASE >> np.uint64(58))
        return np.bitwise_or.reduce(bits, axis=1)

    def hash_pieces(self, pieces: list[tuple[int, int, int]]) -> Array:
        """Hash each (number, start, end) piece of each string; collisions are safe."""
        weights = np.cumprod(np.full(self.length, _HASH_BASE))
        hashes = np.empty((len(self.names), len(pieces)), np.uint64)
        for column, (number, start, end) in enumerate(pieces):
            piece = self._characters[:, start:end]
            hashes[:, column] = piece @ weights[: end - start] + np.uint64(number)
        return hashes.ravel()


def _bands(names: Sequence[str]) -> dict[int, _Band]:
    by_length = grouped([*map(len, names)])
    return {length: _Band(pick(names, rows), rows) for length, rows in by_length}


def _collect(blocks: Iterable[IntArray]) -> IntArray:
    kept: list[IntArray] = [np.empty((0, 2), np.int64)]
    n_pairs = 0
    for block in blocks:
        n_pairs += len(block)
        if n_pairs > MAX_PAIRS:
            raise ValueError(
                f"The names form more than {MAX_PAIRS:,} matches. Raise "
                "threshold, or remove repeated names."
            )
        kept.append(block)
    return np.concatenate(kept)


def _join(
    long: _Band, bands: dict[int, _Band], threshold: float, max_sharing: int | None
) -> IntArray:
    """Pair a band's strings with their cognates in `bands` that are no longer."""
    # The margin keeps a pair that sits exactly on the threshold: 1 - 0.8 < 0.2.
    edits = int((1 - threshold) * long.length + 1e-9)
    return _collect(
        np.column_stack([long.rows[left], short.rows[right]])
        for gap in range(edits + 1)
        if (short := bands.get(long.length - gap))
        for left, right in _band_pairs(long, short, edits, max_sharing)
    )


def _band_pairs(
    long: _Band, short: _Band, edits: int, max_sharing: int | None
) -> Iterator[tuple[IntArray, IntArray]]:
    """Yield the pairs within `edits`, by shared pieces where that beats a scan."""
    n_pairs = len(long.names) * len(short.names)
    n_lookups = len(short.names) * (edits + 1) ** 2 / 2
    if n_pairs > _LOOKUP_COST * (n_lookups + _SETUP_LOOKUPS):
        owners, first, counts = _shared_pieces(long, short, edits)
        counts = counts.clip(0, max_sharing)
        if _LOOKUP_COST * counts.sum() < n_pairs:
            for left, right in _candidates(owners, first, counts):
                yield _verified(long, short, left, right, edits)
            return
    batch = max(1, _BLOCK_PAIRS // len(short.names))
    for rows in gen_batches(len(long.names), batch):
        distances = cdist(
            long.names[rows],
            short.names,
            scorer=Levenshtein.distance,
            score_cutoff=edits,
            dtype=np.int32,
        )
        left, right = np.nonzero(distances <= edits)
        yield left + rows.start, right


def _shared_pieces(
    long: _Band, short: _Band, edits: int
) -> tuple[IntArray, IntArray, IntArray]:
    """Find the long strings that hold each piece of each short one.

    Those of string `s` and piece `p` are ``owners[first[s, p]:][:counts[s, p]]``.
    """
    cuts = [long.length * number // (edits + 1) for number in range(edits + 2)]
    pieces = [(i, cuts[i], cuts[i + 1]) for i in range(edits + 1)]
    gap = long.length - short.length
    # Some surviving piece has at most `number` edits before it and the rest after it.
    shifted = [
        (number, start + shift, end + shift)
        for number, start, end in pieces
        for shift in range(-number, number + 1)
        if abs(shift + gap) <= edits - number
        and start + shift >= 0
        and end + shift <= short.length
    ]
    hashes, probes = long.hash_pieces(pieces), short.hash_pieces(shifted)
    order = np.argsort(hashes, kind="stable")
    values, first, counts = np.unique(
        hashes[order], return_index=True, return_counts=True
    )
    found = find(values, probes)
    shape = len(short.names), len(shifted)
    return (
        order // len(pieces),
        first[found].reshape(shape),
        np.where(found >= 0, counts[found], 0).reshape(shape),
    )


def _candidates(
    owners: IntArray, first: IntArray, counts: IntArray
) -> Iterator[tuple[IntArray, IntArray]]:
    """Spell out the ranges of `_shared_pieces` as pairs, a bounded block at a time."""
    totals = counts.sum(axis=1)
    block_starts = np.flatnonzero(np.diff(np.cumsum(totals) // _BLOCK_PAIRS)) + 1
    for rows in np.split(np.arange(len(counts)), block_starts):
        places = ranges(first[rows].ravel(), counts[rows].ravel())
        yield owners[places], np.repeat(rows, totals[rows])


def _verified(
    long: _Band, short: _Band, left: IntArray, right: IntArray, edits: int
) -> tuple[IntArray, IntArray]:
    # Each letter that the other string lacks takes an edit of its own.
    ours, theirs = long.letter_sets[left], short.letter_sets[right]
    lacking = np.bitwise_count(ours & ~theirs), np.bitwise_count(theirs & ~ours)
    possible = np.maximum(*lacking) <= edits
    # Near copies share many pieces; check each pair once.
    codes = distinct(left[possible] * len(short.names) + right[possible])
    left, right = np.divmod(codes, len(short.names))
    distances = cpdist(
        long.names[left],
        short.names[right],
        scorer=Levenshtein.distance,
        score_cutoff=edits,
    )
    return left[distances <= edits], right[distances <= edits]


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
            leads[followers.indices[slice(*followers.indptr[key : key + 2])]] = False
    leads[:n_fixed] = True
    rows, columns = np.append(earlier, later), np.append(later, earlier)
    follows = ~leads[rows] & leads[columns]
    nearest = nearest_among(keys, keys, rows[follows], columns[follows])
    return np.where(leads, np.arange(len(keys)), nearest)
