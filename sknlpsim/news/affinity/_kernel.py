"""The positive semidefinite matrix that is nearest to a similarity."""

import numpy as np
from scipy import linalg

from sknlpsim._core.arrays import Array

MAX_KERNEL_DOCUMENTS = 10_000  # Their eigenvectors take minutes, and 2.4 GB.
# Similarities may have single precision, so smaller eigenvalues are rounding.
_NEGLIGIBLE = 1e-6
_BATCH_ROWS = 1_000


def positive_axes(similarities: Array) -> tuple[Array, Array]:
    """Give the eigenvalues above zero and their vectors; this overwrites the matrix."""
    values, vectors = linalg.eigh(similarities.T, overwrite_a=True, driver="evd")
    is_positive = values > _NEGLIGIBLE * values[-1].clip(0)
    return values[is_positive], vectors[:, is_positive]


def fitted_kernel(values: Array, axes: Array) -> Array:
    """Put the fitted matrix together again, from those alone."""
    roots = axes * np.sqrt(values)
    return roots @ roots.T


def onto_axes(similarities: Array, axes: Array) -> Array:
    """Project new rows, in place, as the fitted ones were."""
    for start in range(0, len(similarities), _BATCH_ROWS):
        rows = similarities[start : start + _BATCH_ROWS]
        rows[:] = rows @ axes @ axes.T
    return similarities
