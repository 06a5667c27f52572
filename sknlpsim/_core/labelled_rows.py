"""Read a numeric matrix's cluster labels, and name the row where either is wrong."""

import reprlib
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import validate_data

from sknlpsim._core.arrays import Array, IntArray, Matrix, row_norms
from sknlpsim._core.checks import is_missing
from sknlpsim._core.numbering import distinct

UNLABELLED = -1


def encode_labels(y: Any, n_rows: int) -> tuple[Array, IntArray]:
    """Return the sorted labels, and each row's index among them or `UNLABELLED`."""
    # As objects, a NaN in a list of strings does not become the label "nan".
    y = np.asarray(y, dtype=None if hasattr(y, "__array__") else object)
    if y.shape not in [(n_rows,), (n_rows, 1)]:
        raise ValueError(
            f"y has shape {y.shape}, but X has {n_rows} rows; give one label a row."
        )
    if y.dtype.kind in "iu":  # A million labels in Python take a tenth of a whole fit.
        found = distinct(y.ravel())
        classes, places = found[found != UNLABELLED], np.searchsorted(found, y.ravel())
        codes = np.where(
            found == UNLABELLED, UNLABELLED, np.searchsorted(classes, found)
        )
        return classes, codes[places]
    values = y.ravel().tolist()
    try:
        seen = list(dict.fromkeys(values))
    except TypeError as error:
        raise ValueError(f"y must hold one string or number a row: {error}.") from error
    for label in seen:
        if is_missing(label):
            row = next(row for row, value in enumerate(values) if is_missing(value))
            raise ValueError(
                f"y[{row}] is {reprlib.repr(values[row])}; mark unlabelled rows "
                "with -1."
            )
    # NumPy and CSV readers turn -1 among strings into "-1".
    labels = [label for label in seen if label not in (UNLABELLED, "-1")]
    classes, codes = np.unique(labels, return_inverse=True)
    code_of = dict.fromkeys(seen, UNLABELLED) | dict(zip(labels, codes, strict=True))
    return classes, np.fromiter(map(code_of.get, values), np.intp, n_rows)


def read_matrix(estimator: Any, X: Any, reset: bool) -> Matrix:
    """Validate dense or sparse floats; `check_finite` names a bad row later."""
    return validate_data(
        estimator,
        X,
        reset=reset,
        accept_sparse="csr",
        dtype=[np.float64, np.float32],
        ensure_all_finite=False,
    )


def check_finite(X: Matrix) -> None:
    """Refuse NaN and infinity, naming the first row that holds one."""
    with np.errstate(over="ignore", invalid="ignore"):
        sums = X @ np.ones(X.shape[1], dtype=X.dtype)
    for row in np.flatnonzero(~np.isfinite(sums)):
        values = X[[row]].data if sparse.issparse(X) else X[row]
        if not np.isfinite(values).all():
            raise ValueError(
                f"X[{row}] contains NaN or infinity. Drop the row or fill it in, for "
                "instance with SimpleImputer."
            )


def joined_labels(batches: list[Any], sizes: list[int]) -> Array | None:
    """Join the labels of batches; the rows of one that has None are unlabelled."""
    if all(y is None for y in batches):
        return None
    return np.concatenate(
        [
            np.full(size, UNLABELLED) if y is None else np.asarray(y).ravel()
            for y, size in zip(batches, sizes, strict=True)
        ]
    )


def empty_rows(X: Matrix) -> IntArray:
    """Find the sparse rows that hold nothing; in a dense table, 0 is a value."""
    return np.flatnonzero(row_norms(X) == 0 if sparse.issparse(X) else [])
