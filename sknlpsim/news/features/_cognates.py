"""The exact join of strings by normalised Levenshtein similarity.

Strings are compared one pair of lengths at a time. If k edits turn a string into
another, one of its k + 1 pieces survives them, near its place (Li, Deng, Wang and Feng,
"Pass-Join", 2011). So only strings that share such a piece go to rapidfuzz.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist, cpdist
from sklearn.utils import gen_batches

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import check_number, unexpected
from sknlpsim._core.numbering import MIXER, distinct, grouped, pick, ranges
from sknlpsim.text._characters import code_points

_BLOCK_PAIRS = 2**19
# Looking up a piece, or checking a candidate, costs about this many scanned pairs.
_LOOKUP_COST = 8
_SETUP_LOOKUPS = 1500  # What it costs to prepare a pair of lengths.
_MAX_SCANNED_NAMES = 64  # So few are compared with all choices before these are sorted.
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
        Indices ``i < j``, sorted. The search stops with an error past 50 million.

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
    names: Sequence[str], threshold: float, max_sharing: int | None = None
) -> IntArray:
    """Join the names, through the first `max_sharing` that hold each piece."""
    bands = _bands(names)
    pairs = _join(bands, bands, threshold, max_sharing)
    pairs.sort(axis=1)
    return pairs[np.argsort(pairs[:, 0] * len(names) + pairs[:, 1])]


def nearest_cognates(
    names: Sequence[str], choices: Sequence[str], threshold: float
) -> IntArray:
    """Index each name's most similar choice, the first of equals, or -1 for none."""
    if len(names) <= _MAX_SCANNED_NAMES and names and choices:
        scorer, cutoff = Levenshtein.normalized_distance, 1 - threshold + 1e-9
        distances = cdist(names, choices, scorer=scorer, score_cutoff=min(cutoff, 1))
        return np.where(distances.min(axis=1) < 1, distances.argmin(axis=1), -1)
    ours, theirs = _bands(names), _bands(choices)
    longer, shorter = _join(ours, theirs, threshold), _join(theirs, ours, threshold)
    return _nearest_among(names, choices, *np.vstack([longer, shorter[:, ::-1]]).T)


def group_cognates(keys: Sequence[str], n_fixed: int, threshold: float) -> IntArray:
    """Index the leader of each key, given the keys from most to least frequent.

    A key leads unless it is a cognate of an earlier leader; the first `n_fixed` always
    do. The others follow their nearest leader, so no group is a chain of neighbours.
    """
    pairs = similar_pairs(keys, threshold, _MAX_SHARING)
    is_leader = [True] * len(keys)
    for earlier, later in zip(*pairs.T.tolist(), strict=True):
        if is_leader[earlier] and later >= n_fixed:
            is_leader[later] = False
    leads = np.array(is_leader, bool)
    rows, columns = np.vstack([pairs, pairs[:, ::-1]]).T
    follows = ~leads[rows] & leads[columns]
    nearest = _nearest_among(keys, keys, rows[follows], columns[follows])
    return np.where(leads, np.arange(len(keys)), nearest)


def _nearest_among(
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
        self.names, self.rows = np.array(names, dtype=object), rows
        self.length = len(names[0])
        self._codes = code_points("".join(names)).reshape(len(names), self.length)

    @cached_property
    def letter_sets(self) -> Array:
        """One of 64 bits for each character that a string holds."""
        return np.bitwise_or.reduce(np.uint64(1) << self._codes % 64, axis=1)

    def hash_pieces(self, pieces: list[tuple[int, int, int]], n_bits: int) -> IntArray:
        """Hash each (number, start, end) piece of each string; collisions are safe."""
        weights = np.cumprod(np.full(self.length, MIXER))
        sums = [self._codes[:, a:b] @ weights[: b - a] for _, a, b in pieces]
        hashes = (np.column_stack(sums) >> 64 - n_bits).astype(np.intp)
        return (hashes + [number for number, _, _ in pieces]) % 2**n_bits


def _bands(names: Sequence[str]) -> dict[int, _Band]:
    by_length = grouped([*map(len, names)])
    return {length: _Band(pick(names, rows), rows) for length, rows in by_length}


def _join(
    ours: dict[int, _Band],
    theirs: dict[int, _Band],
    threshold: float,
    max_sharing: int | None = None,
) -> IntArray:
    """Pair our strings with their cognates among theirs that are no longer."""
    blocks, n_pairs = [np.empty((0, 2), np.int64)], 0
    for long, short in product(ours.values(), theirs.values()):
        # The margin keeps a pair that sits exactly on the threshold: 1 - 0.8 < 0.2.
        edits = int((1 - threshold) * long.length + 1e-9)
        if not 0 <= long.length - short.length <= edits:
            continue
        for left, right in _band_pairs(long, short, edits, max_sharing):
            blocks.append(np.column_stack([long.rows[left], short.rows[right]]))
            if (n_pairs := n_pairs + len(left)) > MAX_PAIRS:
                raise ValueError(
                    f"The names form more than {MAX_PAIRS:,} matches. Raise "
                    "threshold, or remove repeated names."
                )
    return np.concatenate(blocks)


def _band_pairs(
    long: _Band, short: _Band, edits: int, max_sharing: int | None
) -> Iterator[tuple[IntArray, IntArray]]:
    """Yield the pairs within `edits`, by shared pieces where that beats a scan."""
    n_pairs = len(long.names) * len(short.names)
    n_lookups = len(short.names) * (edits + 1) ** 2 / 2
    if n_pairs > _LOOKUP_COST * (n_lookups + _SETUP_LOOKUPS):
        owners, first, counts = _shared_pieces(long, short, edits)
        counts = counts.clip(0, max_sharing)
        totals = counts.sum(axis=1)
        if _LOOKUP_COST * totals.sum() < n_pairs:
            cuts = np.flatnonzero(np.diff(np.cumsum(totals) // _BLOCK_PAIRS)) + 1
            for rows in np.split(np.arange(len(totals)), cuts):
                left = owners[ranges(first[rows].ravel(), counts[rows].ravel())]
                yield _verified(long, short, left, rows.repeat(totals[rows]), edits)
            return
    batch, scorer = max(1, _BLOCK_PAIRS // len(short.names)), Levenshtein.distance
    for rows in gen_batches(len(long.names), batch):
        found = cdist(long.names[rows], short.names, scorer=scorer, score_cutoff=edits)
        left, right = np.divmod(np.flatnonzero(found <= edits), len(short.names))
        is_new = (long is not short) | (left + rows.start < right)
        yield left[is_new] + rows.start, right[is_new]


def _shared_pieces(
    long: _Band, short: _Band, edits: int
) -> tuple[IntArray, IntArray, IntArray]:
    """Find the long strings that may hold each piece of each short one.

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
    n_bits = (4 * len(long.names) * len(pieces)).bit_length()
    hashes, probes = (
        long.hash_pieces(pieces, n_bits),
        short.hash_pieces(shifted, n_bits),
    )
    counts = np.bincount(hashes.ravel(), minlength=2**n_bits)
    cells = hashes * len(hashes) + np.arange(len(hashes))[:, None]
    owners = np.sort(cells, axis=None) % len(hashes)
    return owners, (np.cumsum(counts) - counts)[probes], counts[probes]


def _verified(
    long: _Band, short: _Band, left: IntArray, right: IntArray, edits: int
) -> tuple[IntArray, IntArray]:
    # Each letter that the other string lacks takes an edit of its own.
    ours, theirs = long.letter_sets[left], short.letter_sets[right]
    possible = np.bitwise_count(ours & ~theirs) <= edits
    possible &= np.bitwise_count(theirs & ~ours) <= edits - (long.length - short.length)
    possible &= (long is not short) | (left < right)
    # Near copies share many pieces; check each pair once.
    codes = distinct(left[possible] * len(short.names) + right[possible])
    left, right = np.divmod(codes, len(short.names))
    pairs = long.names[left], short.names[right]
    is_near = cpdist(*pairs, scorer=Levenshtein.distance, score_cutoff=edits) <= edits
    return left[is_near], right[is_near]
