"""The numbers in a text."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from sknlpsim._numbering import numbered
from sknlpsim._typing import IntArray
from sknlpsim.news.features._short_strings import (
    MAX_STRING_LENGTH,
    ShortStringVectorizer,
)
from sknlpsim.text._characters import lengths_of

_DIGITS = re.compile(r"\d\d*")


class NumberVectorizer(ShortStringVectorizer):
    """Describe documents by their numbers, which survive any translation.

    A number is a run of digits in any script, known by its first eight. Separators
    split it, so "1,250.5" and "1.250,5" agree. The weight is ``1 + ln(tf)`` times the
    inverse document frequency.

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
        found = [*map(_DIGITS.findall, texts)]
        runs, indices = numbered([*chain.from_iterable(found)])
        numbers = [str(int(run[:MAX_STRING_LENGTH])) for run in runs]
        rows = np.arange(len(texts)).repeat(lengths_of(found))
        return rows, np.array(numbers, "S8").view("<i8")[indices]
