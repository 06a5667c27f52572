"""Sizes that are refused before anything is allocated, and values that overflow."""

import numpy as np

from sknlpsim._core.arrays import Array

# A dense fit holds about eight matrices of features by features: 6.4 GB at the limit.
MAX_DENSE_FEATURES = 10_000
MAX_ARRAY_GIB = 4


def check_dense_width(n_features: int) -> None:
    """Refuse a dense X whose covariance matrix is too large to decompose."""
    if n_features > MAX_DENSE_FEATURES:
        raise ValueError(
            f"X is dense with {n_features:,} features, and fitting decomposes a square "
            f"matrix of that side; the limit is {MAX_DENSE_FEATURES:,}. Pass a sparse "
            "matrix, or put TruncatedSVD or PCA first."
        )


def check_array_size(name: str, shape: tuple[int, int], advice: str) -> None:
    """Refuse a float64 array of `shape` that would exceed the limit."""
    gib = 8 * int(shape[0]) * int(shape[1]) / 2**30
    if gib > MAX_ARRAY_GIB:
        raise ValueError(
            f"{name} would be {shape[0]:,} x {shape[1]:,} and take {gib:,.1f} GiB of "
            f"memory; the limit is {MAX_ARRAY_GIB} GiB. {advice}"
        )


def check_basis_size(length: int, n_axes: int) -> None:
    """Refuse a sparse X whose axes would exceed the limit."""
    check_array_size(
        "The solver's basis",
        (length, n_axes),
        "Keep fewer features (min_df, max_features or n_features of the vectorizer), "
        "or fit on a sample of the rows.",
    )


def check_no_overflow(variances: Array) -> None:
    """Name the first column whose variance has left the range of floats."""
    if not np.isfinite(variances).all():
        raise ValueError(
            f"The variance of X[:, {np.argmin(np.isfinite(variances))}] overflows. "
            "Scale the column down."
        )
