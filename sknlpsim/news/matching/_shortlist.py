"""Choose the few names that are worth scoring against each name.

Names are compared by the cosine of their short runs of sounds, which ignores the order
of words, through an inverted index.
"""

from collections.abc import Iterator

import numpy as np
from sklearn.preprocessing import normalize

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim._core.compile import kernel
from sknlpsim._core.numbering import count_codes, distinct, find, numbered
from sknlpsim.news.features._cognates import nearest_cognates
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
    """The first `n_queries` names are looked up among the others, the choices."""

    def __init__(self, names: Names, n_queries: int) -> None:
        self.n_queries = n_queries
        self._queries, choices = sound_profiles(names, n_queries)
        self._index = choices.T.tocsr()
        queries, others = slice(n_queries), slice(n_queries, None)
        self._kin = np.column_stack(
            [
                _twins(names.key[queries], names.key[others]),
                _first_equal(names.acronym[queries], names.initials[others]),
                _first_equal(names.initials[queries], names.acronym[others]),
            ]
        )

    def pairs(self, queries: IntArray, size: int) -> IntArray:
        """Pair each query with its `size` nearest choices, its twin and its acronym."""
        n_choices = self._index.shape[1]
        nearest = nearest_columns(self._queries[queries], self._index, size)
        choices = np.column_stack([nearest, self._kin[queries]])
        codes = distinct((queries[:, None] * n_choices + choices)[choices >= 0])
        query, choice = np.divmod(codes, n_choices)
        return np.array([query, self.n_queries + choice])


def _twins(query_keys: Array, choice_keys: Array) -> IntArray:
    """Index the first choice of the same skeleton, which a crowd could hide, or -1."""
    (keys, key), (choices, choice) = numbered([*query_keys]), numbered([*choice_keys])
    first = np.append(np.unique(choice, return_index=True)[1], -1)
    return first[nearest_cognates(keys, choices, threshold=1)][key]


def _first_equal(wanted: IntArray, numbers: IntArray) -> IntArray:
    """Index the first of `numbers` that equals each wanted one but 0, or give -1."""
    values, first = np.unique(numbers, return_index=True)
    return np.where(wanted, np.append(first, -1)[find(values, wanted)], -1)


def sound_profiles(names: Names, n_queries: int) -> tuple[Sparse, Sparse]:
    """Give the rows of the queries, and those of the choices, which have unit length.

    Features that few choices have weigh most. No query bears on another's row.
    """
    everyone, places = np.arange(len(names.key)), np.flatnonzero(names.place)
    parts = [(everyone, names.spelling), (places, names.place[places])]
    # An initial alone says too little to find J. Smith among hundreds of Smiths.
    parts += [(everyone, names.cited)]
    # I.B.M. has no run of sounds in common with IBM.
    parts += [(np.flatnonzero(names.acronym), names.acronym[names.acronym > 0])]
    parts += [runs for view in _VIEWS.items() for runs in _runs(names, *view)]
    rows = np.concatenate([rows for rows, _ in parts])
    codes = np.concatenate([i << _CODE_BITS | c for i, (_, c) in enumerate(parts)])
    profiles, features = count_codes(rows, codes, len(everyone))
    held = profiles.indices[profiles.indptr[n_queries] :]
    n_holders = np.bincount(held, minlength=len(features)).clip(1)
    weights = np.log((len(everyone) - n_queries + 1) / n_holders)
    # Two names of a place may share nothing else.
    weights[features >> _CODE_BITS == 1] *= _PLACE_WEIGHT
    profiles.data = weights.astype(np.float32)[profiles.indices]
    return profiles[:n_queries], normalize(profiles[n_queries:], copy=False)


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
