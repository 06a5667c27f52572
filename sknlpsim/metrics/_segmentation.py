"""Scores of a segmentation against a known one."""

from typing import Any

import numpy as np

from sknlpsim._core.arrays import IntArray
from sknlpsim._core.checks import check_count, check_option
from sknlpsim.metrics._clustering import complete_labels


def pk(
    y_true: Any, y_pred: Any, *, window: int | None = None, balanced: bool = False
) -> float:
    """Share of sentence pairs that are wrongly joined or wrongly parted.

    The pairs lie `window` sentences apart. A segment is a run of equal labels, so a
    label may come back later. By default the values are those of segeval.

    Parameters
    ----------
    y_true : array-like of shape (n_sentences,)
        The true segment label of each sentence of one document.
    y_pred : array-like of shape (n_sentences,)
        The predicted labels.
    window : int, default=None
        The distance within a pair. None takes half the mean length of the true
        segments, rounded to even on a tie. That is at least 2, except in a document of
        two sentences, where it is 1.
    balanced : bool, default=False
        Whether to weigh misses and false alarms equally, as Li et al. do: the mean of
        the error among truly parted pairs and that among truly joined ones. If the
        document has pairs of one kind only, it is their error. False pools all pairs.

    Returns
    -------
    error : float in [0, 1]
        Lower is better. It is 0 if the document is too short to hold a pair.

    Examples
    --------
    >>> import numpy as np
    >>> from sknlpsim.metrics import pk
    >>> y_true = np.repeat([0, 1, 2], [6, 3, 4])
    >>> y_pred = np.repeat([0, 1, 2], [4, 4, 5])
    >>> round(pk(y_true, y_pred), 3)
    0.545
    >>> round(pk(y_true, y_pred, balanced=True), 3)
    0.589
    """
    check_option(balanced, "balanced", [False, True])
    true, predicted = _boundaries_in_windows(y_true, y_pred, window)
    is_parted = true > 0
    is_wrong = is_parted != (predicted > 0)
    if balanced and is_parted.any() and not is_parted.all():
        return float(is_wrong[is_parted].mean() + is_wrong[~is_parted].mean()) / 2
    return int(np.count_nonzero(is_wrong)) / max(len(true), 1)


def window_diff(y_true: Any, y_pred: Any, *, window: int | None = None) -> float:
    """Share of windows that hold the wrong number of boundaries.

    Unlike :func:`pk`, it also counts a false boundary next to a true one. The values
    are those of segeval.

    Parameters
    ----------
    y_true, y_pred, window
        As for :func:`pk`.

    Returns
    -------
    error : float in [0, 1]
        Lower is better. It is 0 if the document is too short to hold a window.

    Examples
    --------
    >>> from sknlpsim.metrics import window_diff
    >>> window_diff([0, 0, 0, 1, 1, 1], [0, 0, 1, 2, 2, 2])
    0.5
    """
    true, predicted = _boundaries_in_windows(y_true, y_pred, window)
    return int(np.count_nonzero(true != predicted)) / max(len(true), 1)


def default_window(n_sentences: int, n_segments: float) -> int:
    """Half the mean segment length, as segeval rounds it."""
    return max(2, round(n_sentences / max(n_segments, 1) / 2))


def number_segments(labels: Any, name: str) -> IntArray:
    """Number the runs of equal labels from 0; `name` is what errors call them."""
    expected = (
        "one segment label for each sentence of one document, such as [0, 0, 1, 1]"
    )
    values = complete_labels(labels, name, expected, "label every sentence")
    numbers = np.zeros(len(values), dtype=np.intp)
    numbers[1:] = np.cumsum(values[1:] != values[:-1])
    return numbers


def _boundaries_in_windows(
    y_true: Any, y_pred: Any, window: int | None
) -> tuple[IntArray, IntArray]:
    check_count(window, "window", optional=True)
    true = number_segments(y_true, "y_true")
    predicted = number_segments(y_pred, "y_pred")
    if len(true) != len(predicted):
        raise ValueError(
            f"y_true has {len(true)} labels and y_pred {len(predicted)}; both need one "
            "for each sentence. Turn segment lengths into labels with numpy.repeat."
        )
    usual = default_window(len(true), true.max(initial=0) + 1)
    # Two sentences hold no window of the usual size, so any answer would be perfect.
    k = int(window or (usual if usual < len(true) else 1))
    return true[k:] - true[:-k], predicted[k:] - predicted[:-k]
