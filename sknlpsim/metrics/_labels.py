"""The labels that say which rows belong together."""

from typing import Any

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.labelled_rows import UNLABELLED, encode_labels


def read_classes(y: Any, n_rows: int) -> tuple[Array, IntArray]:
    """Return the sorted classes, and each row's index among them or `UNLABELLED`.

    The label -1 marks an unlabelled row, unless the only other label is 1. That pair is
    the usual way to write two classes, and a single class would be of no use.
    """
    classes, labels = encode_labels(y, n_rows)
    if classes.tolist() in ([1], ["1"]) and (labels == UNLABELLED).any():
        return minus_one_as_class(classes, labels)
    return classes, labels


def minus_one_as_class(classes: Array, labels: IntArray) -> tuple[Array, IntArray]:
    """Make the unlabelled rows, if there are any, the first class."""
    if (labels != UNLABELLED).all():
        return classes, labels
    name = "-1" if classes.dtype.kind == "U" else -1
    return np.array([name, *classes.tolist()]), labels + 1
