"""Describe texts by the TF-IDF of their runs of one to five characters.

A text comes as one or more pieces, and no run reaches from one into the next.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, TypedDict

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from sknlpsim._core.arrays import Array, IntArray, Sparse, safe_divide
from sknlpsim._core.numbering import count_codes, find

_LONGEST_NGRAM = 5
_MAX_NGRAMS = 200_000
_BATCH_TEXTS = 200
_MIXER, _DROPPED_BITS = np.uint64(0x9E3779B97F4A7C15), np.uint64(16)


class Wording(TypedDict):
    """The known n-grams."""

    codes: Array  # Sorted hashes.
    idf: Array
    unknown: float  # What any other n-gram weighs towards a text's length.


def learn_wording(texts: Sequence[list[str]], floor: float = 1) -> Wording:
    """Keep the commonest n-grams; `floor` is the IDF of one that all texts hold."""
    batches = [(codes, counts.getnnz(axis=0)) for counts, codes in _counts(texts)]
    found, n_holders = map(np.concatenate, zip(*batches, strict=True))
    codes, places = np.unique(found, return_inverse=True)
    idf = np.log((1 + len(texts)) / (1 + np.bincount(places, n_holders))) + floor
    kept = np.sort(np.argsort(idf, kind="stable")[:_MAX_NGRAMS])
    return Wording(codes=codes[kept], idf=idf[kept], unknown=0.0)


def describe(wording: Wording, texts: Sequence[list[str]]) -> Sparse:
    """Give rows of shape (n_texts, n_ngrams), of at most unit length."""
    parts = []
    for counts, codes in _counts(texts):
        columns = find(wording["codes"], codes)[counts.indices]
        idf = np.where(columns >= 0, wording["idf"][columns], wording["unknown"])
        values, rows = (1 + np.log(counts.data)) * idf, counts.tocoo().row
        lengths = np.sqrt(np.bincount(rows, values**2))
        values = safe_divide(values * (columns >= 0), lengths[rows])
        shape = counts.shape[0], len(wording["codes"])
        parts.append(sparse.csr_matrix((values, columns.clip(0), counts.indptr), shape))
    return sparse.vstack(parts, "csr") if parts[1:] else parts[0]


def wording_of(vectorizer: Any) -> tuple[Wording, IntArray]:
    """Convert a stored TfidfVectorizer; also give the old column of each n-gram."""
    ngrams = vectorizer.get_feature_names_out()
    starts = np.cumsum([0, *map(len, ngrams[:-1])])
    hashes = [*_hashes("".join(ngrams) + " " * _LONGEST_NGRAM)]
    codes = np.array(
        [hashes[len(n) - 1][at] for n, at in zip(ngrams, starts, strict=True)]
    )
    order = codes.argsort()
    return Wording(codes=codes[order], idf=vectorizer.idf_[order], unknown=0.0), order


def _counts(texts: Sequence[list[str]]) -> Iterator[tuple[Sparse, IntArray]]:
    """Count the n-grams of each batch, and give the code of each column."""
    for batch in gen_batches(len(texts), _BATCH_TEXTS):
        pieces = [*chain.from_iterable(own := texts[batch])]
        in_piece = np.arange(len(pieces)).repeat([*map(len, pieces)])
        in_text = np.arange(len(own)).repeat([*map(len, own)])[in_piece]
        rows, codes = [], []
        for last, hashes in enumerate(_hashes("".join(pieces))):
            is_whole = in_piece[: len(hashes)] == in_piece[last:]
            rows.append(in_text[last:][is_whole])
            codes.append(hashes[is_whole])
        yield count_codes(np.concatenate(rows), np.concatenate(codes), len(own))


def _hashes(text: str) -> Iterator[IntArray]:
    """For each length in turn, hash the run that starts at each character."""
    characters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    hashes = np.ones(len(characters), np.uint64)
    for last in range(_LONGEST_NGRAM):
        hashes = (hashes[: len(characters[last:])] ^ characters[last:]) * _MIXER
        yield (hashes >> _DROPPED_BITS).astype(np.int64)
