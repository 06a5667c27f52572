"""Dates as feeds and spreadsheets write them."""

import re
import reprlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Any

import numpy as np
from dateutil import parser

from sknlpsim._core.arrays import Array
from sknlpsim._core.checks import is_missing, warn
from sknlpsim.text._documents import Document, name_of

NO_DATE = np.datetime64("NaT", "s")

_DAY_AND_MONTH = re.compile(r"(?<![\d./:-])(\d\d?)([./-])(\d\d?)\2(?:\d{4}|\d\d)(?!\d)")
_MAX_CHARACTERS = 100
# RFC 822's named zones, and Europe's, in hours; any other name counts as UTC.
_ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6}
_ZONES |= {"PST": -8, "PDT": -7, "BST": 1, "CET": 1, "CEST": 2}
# What the parser takes from one of these was not in the text.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 3)


def read_dates(
    documents: Sequence[Document], *, day_first: bool | None = None
) -> tuple[Array, bool | None]:
    """Read the dates of documents, with one warning for those that cannot be read.

    Parameters
    ----------
    documents : sequence of Document of shape (n_documents,)
        Their dates are read together, since one can show how another is meant.
    day_first : bool, default=None
        Whether "03/04/2024" is in April, if none of these dates shows it.

    Returns
    -------
    dates : ndarray of datetime64 of shape (n_documents,)
        In UTC, or NaT.
    day_first : bool or None
        The order that is now known, for the next part of the same feed.

    Examples
    --------
    >>> from sknlpsim.text import Document, read_dates
    >>> read_dates([Document("", date="03/04/2024"), Document("", date="13/04/2024")])
    (array(['2024-04-03T00:00:00', '2024-04-13T00:00:00'], dtype='datetime64[s]'), True)
    """
    values = [document.date for document in documents]
    return parse_dates(values, lambda row: name_of(documents[row], "date"), day_first)


def parse_dates(
    values: Sequence[Any], where: Callable[[int], str], day_first: bool | None = None
) -> tuple[Array, bool | None]:
    """As `read_dates`, for bare values; `where` names a row."""
    matches = [_DAY_AND_MONTH.search(v) if isinstance(v, str) else None for v in values]
    shown = {
        int(m[1]) > 12 for m in matches if m and (int(m[1]) > 12) != (int(m[3]) > 12)
    }
    if shown:
        day_first = shown.pop() if len(shown) == 1 else None
    dates, problems = np.full(len(values), NO_DATE), []
    for row, (value, match) in enumerate(zip(values, matches, strict=True)):
        if not is_missing(value):
            try:
                dates[row] = _parse(value, bool(match) and _order(match, day_first))
            except ValueError as error:
                problems.append(f"{where(row)} is {reprlib.repr(value)}, {error}")
    if problems:
        others = f", and {len(problems) - 1:,} more cannot be read" * (
            len(problems) > 1
        )
        warn(
            f"{problems[0]}{others}. Such articles are compared by their text alone; "
            "write dates as 2024-03-02."
        )
    return dates, day_first


def as_days(dates: Array) -> Array:
    """Count the days since 1970, with NaN for no date."""
    return (dates - np.datetime64(0, "s")) / np.timedelta64(1, "D")


def _order(match: Any, day_first: bool | None) -> bool:
    first, second = int(match[1]), int(match[3])
    if max(first, second) > 12 or first == second:
        return first > 12
    # Those who write dots put the day first.
    if day_first is None and match[2] != ".":
        raise ValueError("and no row settles whether the day or the month comes first")
    return day_first is not False


def _parse(value: Any, day_first: bool) -> np.datetime64:
    if isinstance(value, str):
        value = _parse_text(value.strip(), day_first)
    if not isinstance(value, date | np.datetime64):
        raise ValueError("which is neither a date nor a string")
    if isinstance(value, datetime) and (offset := value.utcoffset()) is not None:
        return np.datetime64(value.replace(tzinfo=None), "s") - np.timedelta64(offset)
    return np.datetime64(value).astype(NO_DATE.dtype)


def _parse_text(text: str, day_first: bool) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    with suppress(ValueError, ArithmeticError):
        first, second = (
            parser.parse(
                text[:_MAX_CHARACTERS],
                default=default,
                dayfirst=day_first,
                tzinfos=_zone,
            )
            for default in _DEFAULTS
        )
        if first == second:
            return first
    raise ValueError("which is no date with a day, a month and a year")


def _zone(name: str | None, offset: int | None) -> int:
    return 3600 * _ZONES.get(name or "", 0) if offset is None else offset
