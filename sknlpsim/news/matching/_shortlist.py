"""Choose the few names that are worth scoring against each name.

Names are compared by the cosine of their short runs of sounds, which ignores the order
of words, through an inverted index.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse, column_frequencies, unit_rows
from sknlpsim._core.compile import kernel
from sknlpsim._core.numbering import count_codes, distinct, find
from sknlpsim.news.matching._sounds import as_codes
from sknlpsim.news.matching._table import Names
from sknlpsim.news.matching._words import Role

# Three ever finer views of a word. Each reads a group of sounds as one, and skips those
# that are in none: the first suits the scripts that write no vowels. It leaves
# so few sounds that runs of two count too; in the others these would only cost time.
_VIEWS = {
    "bpfv dt kgH sSzTCJc lr m n": (2, 3),
    "bp fv dt kgc hH szT SCJ l r m n ij ouwW": (3,),
    "bp fv dt kgc hH szT SCJ lr m n a e ij o uwW": (3,),
}
_EDGE, _BITS, _CODE_BITS = 31, 5, 32
_PLACE_WEIGHT = 4


class Shortlist:
    """An index of the names to choose from. Features that few have weigh most."""

    def __init__(self, choices: Names) -> None:
        profiles, self._features = count_codes(*_features(choices), len(choices.key))
        self._weights = np.log((len(choices.key) + 1) / column_frequencies(profiles))
        # Two names of a place may share nothing else.
        self._weights[self._features >> _CODE_BITS == 0] *= _PLACE_WEIGHT
        profiles.data = self._weights[profiles.indices]
        self._index = sparse.csr_matrix(unit_rows(profiles).T, dtype=np.float32)
        kin = choices.key, choices.initials, choices.acronym
        self._kin = [np.unique(hashes, return_index=True) for hashes in kin]

    def describe(self, queries: Names) -> tuple[Sparse, IntArray]:
        """Give each query's weighted features, and its kin among the choices, or -1.

        A crowd could hide the first of its skeleton, and an acronym shares no sounds.
        """
        profiles, features = count_codes(*_features(queries), len(queries.key))
        known = np.flatnonzero((column := find(self._features, features)) >= 0)
        cells = self._weights[column[known]], (known, column[known])
        shape = len(features), len(self._features)
        weights = sparse.csr_matrix(cells, shape, np.float32)
        wanted = queries.key, queries.acronym, queries.initials
        kin = [
            np.where(own, np.append(first, -1)[find(hashes, own)], -1)
            for own, (hashes, first) in zip(wanted, self._kin, strict=True)
        ]
        return profiles.sign() @ weights, np.column_stack(kin)

    def pairs(self, profiles: Sparse, kin: IntArray, size: int) -> IntArray:
        """Pair each of some queries with its `size` nearest choices and its kin."""
        choices = np.column_stack([nearest_columns(profiles, self._index, size), kin])
        n_choices = self._index.shape[1]
        codes = np.arange(len(kin))[:, None] * n_choices + choices
        return np.array(np.divmod(distinct(codes[choices >= 0]), n_choices))


def _features(names: Names) -> tuple[IntArray, IntArray]:
    """Give the name and the code of each feature; a code's upper bits tell its kind."""
    # An initial alone says too little to find J. Smith among hundreds of Smiths, and
    # I.B.M. has no run of sounds in common with IBM.
    wholes = names.place, names.spelling, names.cited, names.acronym
    parts = [(np.flatnonzero(own), own[own > 0] % 2**_CODE_BITS) for own in wholes]
    parts += [runs for view in _VIEWS.items() for runs in _runs(names, *view)]
    codes = [kind << _CODE_BITS | own for kind, (_, own) in enumerate(parts)]
    return np.concatenate([rows for rows, _ in parts]), np.concatenate(codes)


def _runs(
    names: Names, view: str, lengths: tuple[int, ...]
) -> Iterator[tuple[IntArray, IntArray]]:
    """Yield the name and the code of each run of sounds, for each of the lengths."""
    table = np.zeros(128, np.int64)
    for number, group in enumerate([*view.split(), *"0123456789"], start=1):
        table[as_codes(group)] = number
    row = np.arange(len(names.key)).repeat(np.diff(names.first_word))
    word = np.arange(len(row)).repeat(np.diff(names.first_sound) + 2)
    codes = np.insert(table[names.sound], names.first_sound.repeat(2)[1:-1], _EDGE)
    kept = (codes > 0) & (names.role < Role.MINOR)[word]
    codes, word = codes[kept], word[kept]
    kept = (np.diff(codes, prepend=0) != 0) | (codes > len(view.split()))
    codes, word = codes[kept], word[kept]
    runs = codes
    for last in 1, 2:
        runs = runs[:-1] << _BITS | codes[last:]
        if last + 1 in lengths:
            is_inside = word[:-last] == word[last:]
            yield row[word[last:][is_inside]], runs[is_inside]


def nearest_columns(profiles: Sparse, index: Sparse, size: int) -> IntArray:
    """Index the `size` greatest of each row of ``profiles @ index``, in order."""
    parts = [(m.indptr, m.indices, m.data) for m in (profiles, index)]
    return _nearest(*parts[0], *parts[1], index.shape[1], min(size, index.shape[1]))


@kernel
def _nearest(
    starts: IntArray,
    features: IntArray,
    weights: Array,
    index_starts: IntArray,
    holders: IntArray,
    index_weights: Array,
    n_columns: int,
    size: int,
) -> IntArray:
    nearest = np.zeros((len(starts) - 1, size), np.intp)
    cosines, best = np.zeros(n_columns, np.float32), np.zeros(size, np.float32)
    for row in range(len(nearest)):
        for i in range(starts[row], starts[row + 1]):
            held = slice(index_starts[features[i]], index_starts[features[i] + 1])
            columns, theirs, weight = holders[held], index_weights[held], weights[i]
            for j in range(len(columns)):
                # Unsigned, so that no time goes on wrapping negative indices.
                cosines[np.uint32(columns[j])] += weight * theirs[j]
        best.fill(-1)
        least, found = best[-1], nearest[row]
        for column in range(n_columns):
            if cosines[column] > least:
                rank = size - 1
                while rank and cosines[column] > best[rank - 1]:
                    best[rank], found[rank] = best[rank - 1], found[rank - 1]
                    rank -= 1
                best[rank], found[rank] = cosines[column], column
                least = best[-1]
        cosines.fill(0)
    return nearest
