"""Describe each gap between two sentences, for a model that learns boundaries."""

from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.ndimage import minimum_filter1d
from sklearn.feature_extraction import FeatureHasher

from sknlpsim._linalg import unit_rows
from sknlpsim._typing import Array, Matrix, Sparse
from sknlpsim.segmentation._search import LONGEST_SEGMENT, boundary_log_odds
from sknlpsim.segmentation._sentences import Sentences
from sknlpsim.segmentation._vectors import block_cosines
from sknlpsim.segmentation.cohesion._priors import stiff_word_costs

N_CUES = 2**17

_WIDTHS = (1, 2, 4, 8, 16)
_STIFFNESSES = (1.0, 2.0, 5.0)
_NEIGHBOURS = 4
_RECENT_SENTENCES = 30


def gap_features(sentences: Sentences, vectors: Matrix | None) -> tuple[Array, Sparse]:
    """Return measurements and hashed cue words, with a row for each gap."""
    stems, n = sentences.stem_counts, len(sentences)
    frequencies = np.bincount(stems.indices, minlength=stems.shape[1])
    weighted = stems.copy()
    weighted.data = np.log((n + 1) / frequencies)[stems.indices]

    columns = []
    for rows in (weighted,) if vectors is None else (weighted, vectors):
        unit = unit_rows(rows)
        for width in _WIDTHS:
            cosine = block_cosines(unit, width)
            columns += [_signed_root(cosine), _standardized(cosine), _dip(cosine)]
    for stiffness in _STIFFNESSES:
        odds = boundary_log_odds(
            *stiff_word_costs(sentences, LONGEST_SEGMENT, stiffness)
        )
        odds = np.clip(odds, -1e3, 1e3)
        columns += [np.arcsinh(odds), odds > 0, np.arcsinh(_dip(-odds))]
    lengths = np.log1p([len(tokens) for tokens in sentences.tokens])
    for measure in (
        lengths,
        lengths <= np.log1p(5),
        *_recurrence(stems),
        *_subject(weighted, frequencies),
    ):
        padded = np.pad(measure - measure.mean(), 1)
        columns += [padded[shift : shift + n - 1] for shift in range(4)]
    gaps = np.arange(1, n)
    for distance in (gaps, n - gaps):
        columns += [np.log(distance), distance == 1, distance <= 3, distance <= 10]
    columns.append(np.full(n - 1, np.log(n)))
    return np.column_stack(columns), _cues(sentences.tokens)


def _cues(tokens: list[list[str]]) -> Sparse:
    rows = (
        [
            *dict.fromkeys(after),
            *(f"<{token}" for token in dict.fromkeys(before)),
            *(f"^{' '.join(after[:length])}" for length in (1, 2)),
            f"<^{' '.join(before[:1])}",
        ]
        for before, after in pairwise(tokens)
    )
    return sparse.csr_matrix(FeatureHasher(N_CUES, input_type="string").transform(rows))


def _recurrence(stems: Sparse) -> list[Array]:
    """For each sentence, the share of its stems that open, and that close, a chain."""
    uses = stems.tocsc()
    sentence = uses.indices
    is_first = np.zeros(len(sentence) + 1, dtype=bool)
    is_first[uses.indptr] = True
    distance = np.diff(sentence, prepend=0, append=0).astype(float)
    distance[is_first] = np.inf
    since, until = distance[:-1], distance[1:]
    sizes = np.diff(stems.indptr) + 2
    return [
        np.bincount(sentence, kind, minlength=stems.shape[0]) / sizes
        for kind in (
            (since > _RECENT_SENTENCES) & (until <= _NEIGHBOURS),
            (until > _RECENT_SENTENCES) & (since <= _NEIGHBOURS),
            since <= 2,
            until <= 2,
            np.isfinite(since) & (since > _NEIGHBOURS),
        )
    ]


def _subject(weighted: Sparse, frequencies: Array) -> list[Array]:
    """How far each sentence names the document's subject, as a section's first does."""
    present = weighted.sign()
    sizes = np.diff(weighted.indptr) + 1
    commonest = np.isin(frequencies, np.sort(frequencies)[-3:])
    return [
        np.log1p(present @ commonest),
        np.log1p(present @ present[0].toarray().ravel()),
        present @ np.log(frequencies) / sizes,
        present @ (frequencies == 1) / sizes,
    ]


def _signed_root(values: Array) -> Array:
    return np.sign(values) * np.sqrt(np.abs(values))


def _standardized(values: Array) -> Array:
    return (values - values.mean()) / (values.std() + 1e-6)


def _dip(values: Array) -> Array:
    """How far each value lies above the lowest one near it."""
    return values - minimum_filter1d(values, 2 * _NEIGHBOURS + 1, mode="nearest")
