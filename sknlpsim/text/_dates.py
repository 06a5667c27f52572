"""Dates as feeds and spreadsheets write them."""

import re
import reprlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cache, lru_cache
from numbers import Real
from typing import Any

import numpy as np

from sknlpsim._core.arrays import Array
from sknlpsim._core.checks import is_missing
from sknlpsim._core.messages import warn
from sknlpsim.text._calendars import in_gregorian
from sknlpsim.text._date_order import NUMERIC_DATE, as_iso, settle_order
from sknlpsim.text._documents import Document, name_of

NO_DATE = np.datetime64("NaT", "s")

_MAX_CHARACTERS = 100
_NUMBER = re.compile(r"\d{5,19}(?:\.\d+)?")
_MINUTES = re.compile(r"(?<![\d+:−-])(\d\d?):([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?)?")
# dateparser takes a Japanese weekday for a month, and knows no "in" before Hebrew's,
# nor the Thai words around a date and a time.
_PUZZLING = re.compile(r".曜日|(?<=\d )ב(?=\w+׳)|วัน\S*ที่|เวลา|ค\.ศ\.|(?<=\d) ?น\.$")
# As RSS and Twitter write them; a zone's name is left to dateparser.
_INTERNET_DATE = re.compile(
    r"(?:\w{3}, )?\d\d? \w{3} [12]\d{3} [\d:]{5,8} (?:[+-]\d{4}|GMT|UTC?|Z)"
)
_TWITTER_DATE = re.compile(r"\w{3} (\w{3}) (\d\d?) ([\d:]{8}) (\S+) (\d{4})")
# What programs write for a date that is not set: nought, or their first or last year.
_UNSET = re.compile(
    r"^(?:0[0\W_TZ]*|-1|-62135596800(?:000)?)$|^-001-|(?<![\d+])(?:0001|9999)(?!\d)"
)
# The days from which Windows, SQL Server, spreadsheets and Unix count, in any zone.
_EPOCHS = np.array(
    ["1601", "1753", "1899-12-30", "1899-12-31", "1900", "1969-12-31", "1970"], "M8[D]"
)
_YEARS = np.datetime64("0002-01-01"), np.datetime64("9999-01-01")
_OUR_YEARS = range(1500, 2400)  # Any other may be that of another calendar.
_SERIAL_DAYS, _SERIAL_EPOCH = (15_000, 80_000), datetime(1899, 12, 30)  # To 2119.
_UNIX_SECONDS = 10**8, 5 * 10**9  # From 1973 to 2128.
# If so many dates in a row cannot be read, the rest are not tried.
_MAX_FIRST_FAILURES = 200
_SETTINGS: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
# It has a language of its own for each script.
_DATEPARSER_CODES = {
    "no": "nb",
    "sr": "sr sr-Latn",
    "sh": "sr-Latn sr hr",
    **{lang: f"{lang} {lang}-Cyrl" for lang in ("az", "bs", "uz")},
}
_NO_DATE = "which is no date with a day, a month and a year"


def read_dates(
    documents: Sequence[Document], *, day_first: bool | None = None
) -> tuple[Array, bool | None]:
    """Read the dates of documents, in English or in their own languages.

    Those that cannot be read get one warning, or an error if most cannot. A placeholder
    such as 1970-01-01 is no date.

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
    return parse_dates(
        [document.date for document in documents],
        lambda row: name_of(documents[row], "date"),
        day_first,
        lambda row: documents[row].lang,
    )


def parse_dates(
    values: Sequence[Any],
    where: Callable[[int], str],
    day_first: bool | None = None,
    lang_of: Callable[[int], str] = lambda row: "en",
) -> tuple[Array, bool | None]:
    """As `read_dates`, for bare values; `where` names a row."""
    given = {row: _plain(v) for row, v in enumerate(values) if not is_missing(v)}
    given = {row: value for row, value in given.items() if value is not None}
    found = (NUMERIC_DATE.search(v) for v in given.values() if isinstance(v, str))
    order = settle_order([*filter(None, found)], day_first)
    dates, problems = np.full(len(values), NO_DATE), []

    def languages(row: int) -> Iterator[str]:
        yield "en"  # A language is detected only if English does not serve.
        yield from map(lang_of, (row, next(iter(given))))

    for n_read, (row, value) in enumerate(given.items(), start=1):
        try:
            if isinstance(value, str):
                value = _plain(in_gregorian(value, languages(row)), is_gregorian=True)
            if isinstance(value, str):
                value = _parse_text(as_iso(value, order), languages(row))
            dates[row] = _in_utc(value)
        except ValueError as error:
            problems.append(f"{where(row)} is {reprlib.repr(values[row])}, {error}")
        if len(problems) == n_read == _MAX_FIRST_FAILURES:
            break
    if len(problems) > max(n_read if given else 0, 2) / 2:
        raise ValueError(
            f"{problems[0]}, and most other dates cannot be read either. Write them as "
            "2024-03-02, or leave them out."
        )
    if problems:
        others = f", and {len(problems) - 1:,} more cannot be read" * bool(problems[1:])
        warn(
            f"{problems[0]}{others}. Such articles are compared by their text alone; "
            "write dates as 2024-03-02."
        )
    days = dates.astype(_EPOCHS.dtype)
    dates[np.isin(days, _EPOCHS) | (days < _YEARS[0]) | (days >= _YEARS[1])] = NO_DATE
    return dates, order.day_first


def as_days(dates: Array) -> Array:
    """Count the days since 1970, with NaN for no date."""
    return (dates - np.datetime64(0, "s")) / np.timedelta64(1, "D")


def as_dates(days: Array) -> Array:
    """Undo `as_days`."""
    return np.datetime64(0, "s") + np.round(days * 86_400) * np.timedelta64(1, "s")


def _plain(value: Any, is_gregorian: bool = False) -> Any:
    """Read the standard forms and numbers, which are the most and the quickest."""
    if isinstance(value, date) and value.year not in _OUR_YEARS:
        value = value.isoformat()
    if isinstance(value, Real):
        value = f"{value:.6f}".rstrip("0").rstrip(".")
    if not isinstance(value, str):
        return value
    text = " ".join(value[: 2 * _MAX_CHARACTERS].split())
    if _NUMBER.fullmatch(text):
        return _from_number(text) or (text if float(text) else None)
    if twitter := _TWITTER_DATE.fullmatch(text):
        text = twitter.expand(r"\2 \1 \5 \3 \4")
    with suppress(ValueError):
        is_internet = _INTERNET_DATE.fullmatch(text)
        found = (parsedate_to_datetime if is_internet else datetime.fromisoformat)(text)
        if is_gregorian or found.year in _OUR_YEARS:
            return found
    if _UNSET.search(_MINUTES.sub("", text).strip()):
        return None
    text = re.sub("[\u200e\u200f\u061c]", "", text[:_MAX_CHARACTERS])
    return re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text)


def _from_number(text: str) -> datetime | None:
    """Read a date without its marks, a sheet's serial day or a Unix time."""
    if len(text) in (8, 12, 14) and text[:2] in ("19", "20"):
        with suppress(ValueError):
            return datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S")
    if _SERIAL_DAYS[0] <= (number := float(text)) < _SERIAL_DAYS[1]:
        return _SERIAL_EPOCH + timedelta(seconds=round(number * 86_400))
    for seconds in (number / 1000**step for step in range(4)):
        if _UNIX_SECONDS[0] <= seconds < _UNIX_SECONDS[1]:
            return datetime(1970, 1, 1) + timedelta(seconds=seconds)
    return None


def _in_utc(value: Any) -> np.datetime64:
    if not isinstance(value, date | np.datetime64):
        raise ValueError("which is neither a date nor a string")
    if isinstance(value, datetime) and (offset := value.utcoffset()) is not None:
        return np.datetime64(value.replace(tzinfo=None), "s") - np.timedelta64(offset)
    return np.datetime64(value).astype(NO_DATE.dtype)


def _parse_text(text: str, languages: Iterator[str]) -> datetime:
    # dateparser is slow, so it reads each hour once, and the minutes are added here.
    minutes = timedelta()
    if time := _MINUTES.search(text):
        minutes = timedelta(minutes=int(time[2]), seconds=int(time[3] or 0))
        text = f"{text[: time.end(1)]}:00{text[time.end() :]}"
    text = re.sub(r"\bIST$", "+0530", text)  # Far more often India's than Israel's.
    text = _PUZZLING.sub(" ", text).strip()
    for short, name in _thai_months():
        text = text.replace(short, name)
    for lang in languages:
        if found := _parse_in(text, lang):
            return found + minutes
    raise ValueError(_NO_DATE)


@cache
def _thai_months() -> list[tuple[str, str]]:
    """Pair each abbreviation with its month: dateparser takes March's for January."""
    from babel.dates import get_month_names

    short, wide = (get_month_names(w, locale="th") for w in ("abbreviated", "wide"))
    return [(short[month], wide[month]) for month in wide]


@lru_cache(maxsize=2**14)
def _parse_in(text: str, lang: str) -> datetime | None:
    import dateparser

    # Left to itself it would take a language's order for numbers that are ISO's.
    order = {"DATE_ORDER": "YMD"} if re.search(r"\d{4}-\d\d-", text) else {}
    codes = _DATEPARSER_CODES.get(lang, lang).split()
    with suppress(ValueError, OverflowError):  # Also for a language that it lacks.
        return dateparser.parse(text, languages=codes, settings=_SETTINGS | order)
    return None
