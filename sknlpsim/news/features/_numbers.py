"""The numbers in a text."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import numbered
from sknlpsim.news._calendar import without_dates
from sknlpsim.news.features._short_strings import (
    MAX_STRING_LENGTH,
    ShortStringVectorizer,
)
from sknlpsim.text._characters import code_points, rows_at

_END_OF_DIGITS = 0x20000  # Unicode has none in its later planes.


class NumberVectorizer(ShortStringVectorizer):
    """Describe documents by their numbers, which survive any translation.

    A number is a run of digits in any script, known by its first eight. Separators
    split it, so "1,250.5" and "1.250,5" agree. A date at the start of a text is left
    out. The weight is ``1 + ln(tf)`` times the inverse document frequency, as in
    :class:`CognateNEVectorizer`.

    Parameters
    ----------
    n_jobs : int, default=None
        Processes that read texts. None is 1 and -1 is all cores.
    verbose : int, default=0
        Whether to show a progress bar.

    Attributes
    ----------
    idf_ : ndarray of shape (n_features,)
        The factor of each column.

    Examples
    --------
    >>> from sknlpsim import NumberVectorizer
    >>> vectorizer = NumberVectorizer().fit(["Flight 752 is late.", "الرحلة ٧٥٢"])
    >>> vectorizer.get_feature_names_out().tolist()
    ['752']
    """

    _activity = "Counting numbers"

    def __init__(self, *, n_jobs: int | None = None, verbose: int = 0) -> None:
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _codes(self, texts: Sequence[str]) -> tuple[IntArray, IntArray]:
        texts = [*map(without_dates, texts)]
        text = "\n".join(texts)
        is_digit = _is_digit().take(code_points(text), mode="clip")
        edges = np.flatnonzero(np.diff(is_digit, prepend=False, append=False))
        spans = map(slice, edges[::2].tolist(), edges[1::2].tolist())
        runs, run = numbered([*map(text.__getitem__, spans)])
        numbers = [str(int(digits[:MAX_STRING_LENGTH])) for digits in runs]
        return rows_at(edges[::2], texts), np.array(numbers, "S8").view("<i8")[run]


@cache
def _is_digit() -> Array:
    return np.strings.isdecimal(np.arange(_END_OF_DIGITS, dtype=np.uint32).view("U1"))
