"""Read a matrix's labels and weights, and name the row where any of them is wrong."""

from contextlib import suppress
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import validate_data

from sknlpsim._core.arrays import Array, IntArray, Matrix, row_norms
from sknlpsim._core.checks import is_missing
from sknlpsim._core.numbering import distinct

UNLABELLED = -1


def encode_labels(y: Any, n_rows: int) -> tuple[Array, IntArray]:
    """Return the sorted classes, and each row's index among them or `UNLABELLED`.

    None, NaN and other empty cells mark unlabelled rows. So does -1, unless the only
    other label is 1: that pair is the usual way to write two classes.
    """
    classes, labels = encode_literally(y, n_rows)
    if len(classes) == 2 and _numbers(classes) == {-1, 1}:
        return classes, labels
    if is_minus_one(classes).any():
        check_minus_one_is_a_mark(classes)
    return without_classes(classes, labels, is_minus_one(classes))


def encode_literally(y: Any, n_rows: int) -> tuple[Array, IntArray]:
    """Encode as `encode_labels` does, but with -1 as a class like any other."""
    # As objects, a NaN in a list of strings does not become the label "nan".
    y = np.asarray(y, dtype=None if hasattr(y, "__array__") else object)
    if y.shape not in [(n_rows,), (n_rows, 1)]:
        raise ValueError(
            f"y has shape {y.shape}, but X has {n_rows} rows; give one label a row."
        )
    if y.dtype.kind in "iu":  # A million labels in Python take a tenth of a whole fit.
        classes = distinct(y.ravel())
        return classes, np.searchsorted(classes, y.ravel())
    values = y.ravel().tolist()
    try:
        seen = dict.fromkeys(values, UNLABELLED)
    except TypeError as error:
        raise ValueError(f"y must hold one string or number a row: {error}.") from error
    labels = [label for label in seen if not is_missing(label)]
    classes, codes = np.unique(labels, return_inverse=True)
    code_of = seen | dict(zip(labels, codes, strict=True))
    return classes, np.fromiter(map(code_of.get, values), np.intp, n_rows)


def is_minus_one(classes: Array) -> Array:
    """Find the label -1, which NumPy and CSV readers turn into text among strings."""
    return np.isin(classes, ["-1", "-1.0"] if classes.dtype.kind == "U" else [-1])


def check_minus_one_is_a_mark(classes: Array) -> None:
    """Refuse -1 beside classes with which it looks like a point on a scale."""
    others = classes[~is_minus_one(classes)]
    numbers = _numbers(others)
    if numbers in ({0}, {0, 1}) or min(numbers, default=0) < 0:
        listed = ", ".join(map(str, others[:5])) + ", ..." * (len(others) > 5)
        raise ValueError(
            f"y has the labels -1, {listed}, so -1 could be a class or mark unlabelled "
            "rows. Use None or NaN for unlabelled rows, or rename the classes."
        )


def without_classes(
    classes: Array, labels: IntArray, is_dropped: Array
) -> tuple[Array, IntArray]:
    """Make the rows of some classes unlabelled, and number the rest anew."""
    if not is_dropped.any():
        return classes, labels
    codes = np.where(is_dropped, UNLABELLED, np.cumsum(~is_dropped) - 1)
    return classes[~is_dropped], np.append(codes, UNLABELLED)[labels]


def _numbers(classes: Array) -> set[float]:
    """Read the classes as numbers; if any of them is a name, there are none."""
    with suppress(TypeError, ValueError):
        return set(map(float, classes.tolist()))
    return set()


def read_weights(sample_weight: Any, n_rows: int) -> Array:
    """Return a finite weight of at least 0 for each row; None gives each 1."""
    if sample_weight is None:
        return np.ones(n_rows)
    try:
        weights = np.asarray(sample_weight, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"sample_weight must hold numbers: {error}.") from error
    if weights.shape not in [(), (n_rows,)]:
        raise ValueError(
            f"sample_weight has shape {weights.shape}, but X has {n_rows} rows; give "
            "one weight a row."
        )
    weights = np.full(n_rows, weights)
    if len(wrong := np.flatnonzero(~np.isfinite(weights) | (weights < 0))):
        raise ValueError(
            f"sample_weight[{wrong[0]}] is {weights[wrong[0]]}; expected a finite "
            "number of at least 0."
        )
    if not weights.any():
        raise ValueError("Every sample_weight is zero; give some rows a weight.")
    return weights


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
    joined = np.concatenate(
        [
            np.full(size, UNLABELLED) if y is None else np.asarray(y).ravel()
            for y, size in zip(batches, sizes, strict=True)
        ]
    )
    # Beside only the classes 0 and 1, our mark would pass for a third.
    is_on_scale = joined.dtype.kind in "if" and np.isin(joined, [-1, 0, 1]).all()
    return (
        np.where(joined < 0, np.nan, joined) if is_on_scale and 0 in joined else joined
    )


def empty_rows(X: Matrix) -> IntArray:
    """Find the sparse rows that hold nothing; in a dense table, 0 is a value."""
    return np.flatnonzero(row_norms(X) == 0 if sparse.issparse(X) else [])
