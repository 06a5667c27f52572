"""Read the segment labels, or the published start times, that users give."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from sknlpsim._core.arrays import IntArray
from sknlpsim._core.checks import is_collection, unexpected
from sknlpsim._core.messages import for_caller, warn
from sknlpsim.metrics._segmentation import number_segments
from sknlpsim.segmentation._sentences import Sentences, label_sentences
from sknlpsim.text._recordings import seconds_of, timestamp


class Labels(list[IntArray]):
    """For each document, the segment number of each sentence."""

    are_times = False  # Whether any were given as start times.


def read_labels(y: Any, corpus: Sequence[Sentences]) -> Labels:
    """Check `y` against the documents, and number its segments."""
    if not isinstance(y, Iterable):
        raise unexpected("y", y, "a list of labels for each document")
    y, labels, plain = list(y), Labels(), []
    for index, (row, sentences) in enumerate(zip(y, corpus, strict=False)):
        if _are_starts(row, sentences):
            labels.append(_labels_at(row, sentences, f"y[{index}]"))
            labels.are_times = True
        else:
            labels.append(number_segments(row, f"y[{index}]"))
            plain.append(row)
    if len(y) != len(corpus):
        raise ValueError(
            f"y has {len(y)} rows and X {len(corpus)} documents; expected a list "
            "of labels for each document."
        )
    for index, (row, sentences) in enumerate(zip(labels, corpus, strict=True)):
        check_label_count(row, len(sentences), f"y[{index}]", f"X[{index}]")
    if _look_like_flags(plain):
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
            "pass the document as a list of them. Start times need a transcript."
        )


def _are_starts(row: Any, sentences: Sentences) -> bool:
    """Labels are as many as the sentences, or if miscounted, they mostly repeat."""
    if sentences.document.times is None or not is_collection(row):
        return False
    return len(row) != len(sentences) and 2 * len({*map(str, row)}) >= len(row)


def _labels_at(chapters: Any, sentences: Sentences, name: str) -> IntArray:
    """Open a segment at the sentence that starts nearest to each chapter."""
    times = np.reshape(sentences.document.times or [], (-1, 2))
    end, cuts = times.max(initial=0), set()
    if not len(chapters):
        raise ValueError(f"{name} has no chapter; for a whole recording, give [0].")
    for index, chapter in enumerate(chapters):
        start = getattr(chapter, "start_time", chapter)
        start = start[0] if isinstance(start, tuple | list) and start else start
        start = seconds_of(start) if isinstance(start, str) else start
        if not isinstance(start, int | float | np.number) or np.isnan(start):
            expected = 'a start time, such as 754 or "12:34"'
            raise unexpected(f"{name}[{index}]", chapter, expected)
        start = float(start)
        if not (len(times) and 0 <= start <= end):
            place = for_caller(f"{name}[{index}]: ", "")
            shown = f"{chapter!r}" + f" at {timestamp(start)}" * (0 <= start < np.inf)
            raise ValueError(
                f"{place}the chapter {shown} lies outside "
                f"{sentences.where}, which ends at {timestamp(end)} ({end:g} seconds). "
                "Check that both are of the same episode."
            )
        cuts.add(np.abs(times[:, 0] - start).argmin())
    return label_sentences(np.array(sorted(cuts - {0})), len(times))


def _look_like_flags(y: list[Any]) -> bool:
    """Whether `y` holds only 0 and 1, and its ones mostly stand alone among zeros."""
    if not {label for row in y for label in row} <= {0, 1}:
        return False
    runs = [[(key, len([*run])) for key, run in groupby(row)] for row in y]
    ones = [length for row in runs for key, length in row if key]
    return any(len(row) > 2 for row in runs) and 2 * ones.count(1) > len(ones)
