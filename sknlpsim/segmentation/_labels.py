"""Read the segment labels that users give."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from sknlpsim._core.arrays import IntArray
from sknlpsim._core.checks import unexpected
from sknlpsim._core.messages import warn
from sknlpsim.metrics._segmentation import number_segments


def read_labels(y: Any, lengths: Sequence[int]) -> list[IntArray]:
    """Check `y` against the documents' sentence counts, and number its segments."""
    if not isinstance(y, Iterable):
        raise unexpected("y", y, "a list of labels for each document")
    y = list(y)
    labels = [number_segments(row, f"y[{index}]") for index, row in enumerate(y)]
    if len(labels) != len(lengths):
        raise ValueError(
            f"y has {len(labels)} rows and X {len(lengths)} documents; expected a list "
            "of labels for each document."
        )
    for index, (row, length) in enumerate(zip(labels, lengths, strict=True)):
        check_label_count(row, length, f"y[{index}]", f"X[{index}]")
    if _look_like_flags(y):
        warn(
            "y looks like 0/1 boundary flags, but is read as segment labels, so each 1 "
            "is a segment of its own. Pass the segment number of each sentence: "
            "numpy.cumsum(flags), if a flag marks a segment's first sentence."
        )
    return labels


def check_label_count(
    labels: IntArray, n_sentences: int, name: str, where: str
) -> None:
    """Require one of the labels called `name` for each sentence of `where`."""
    if len(labels) != n_sentences:
        raise ValueError(
            f"{name} has {len(labels)} labels, but {where} has {n_sentences} "
            "sentences. Give one label a sentence; to fix what the sentences are, "
            "pass the document as a list of them."
        )


def _look_like_flags(y: list[Any]) -> bool:
    """Whether `y` holds only 0 and 1, and its ones mostly stand alone among zeros."""
    if not {label for row in y for label in row} <= {0, 1}:
        return False
    runs = [[(key, len([*run])) for key, run in groupby(row)] for row in y]
    ones = [length for row in runs for key, length in row if key]
    return any(len(row) > 2 for row in runs) and 2 * ones.count(1) > len(ones)
