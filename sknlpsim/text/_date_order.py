"""Tell the order of day, month and year in dates that are all numbers."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

NUMERIC_DATE = re.compile(
    r"(?<![\d:./-])(\d{4}|\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d?)"
    r"(?![\d:])(?:\.(?!\d))?"
)
NO_SUCH_DAY = "which is no date in the calendar"
# A year of two digits is more likely this many years late than early.
_MUCH_LATER = 10


class Order(NamedTuple):
    """What a column has shown; None is in doubt."""

    day_first: bool | None
    year_first: bool | None  # For years of two digits.


def settle_order(found: list[re.Match[str]], day_first: bool | None) -> Order:
    """Find the order that fits all dates; `day_first` holds if they show none."""
    found = [match for match in found if len(match[1]) < 4]
    year_first = _is_year_first([match for match in found if len(match[4]) < 4])
    pairs = [(int(m[1]), int(m[3])) for m in found if not year_first or len(m[4]) == 4]
    if shown := {a > 12 for a, b in pairs if (a > 12) != (b > 12)}:
        day_first = shown.pop() if len(shown) == 1 else None
    return Order(day_first, year_first)


def as_iso(text: str, order: Order) -> str:
    """Rewrite a text's numeric date, if it has one, as year-month-day."""
    if not (match := NUMERIC_DATE.search(text)):
        return text
    first, second, third = map(int, match.group(1, 3, 4))
    year_first = len(match[1]) == 4 or (len(match[4]) < 4 and order.year_first)
    if year_first is None:
        raise ValueError("and no row settles whether the year or the day comes first")
    if year_first:
        year, month, day = first, second, third
    elif _is_day_first(first, second, match[2], order):
        day, month, year = first, second, third
    else:
        month, day, year = first, second, third
    if (found := _date(year, month, day)) is None:
        raise ValueError(NO_SUCH_DAY)
    return f"{text[: match.start()]}{found} {text[match.end() :]}".strip()


def _is_day_first(first: int, second: int, mark: str, order: Order) -> bool:
    if max(first, second) > 12 or first == second:
        return first > 12
    # Those who write dots put the day first.
    if order.day_first is None and mark != ".":
        raise ValueError("and no row settles whether the day or the month comes first")
    return order.day_first is not False


def _is_year_first(found: list[re.Match[str]]) -> bool | None:
    """Take the reading that fits more dates, or else that keeps them together."""
    numbers = {tuple(map(int, match.group(1, 3, 4))) for match in found}
    today = date.today()
    leading = [
        d for y, m, n in numbers if (d := _date(y, m, n)) and d.year <= today.year
    ]
    trailing = [
        d
        for (a, b, y) in numbers
        if (d := _date(y, b, a) or _date(y, a, b)) and d.year <= today.year + 1
    ]
    if len(leading) != len(trailing) or not leading:
        return len(leading) > len(trailing)
    years_later = min(leading).year - min(trailing).year
    if max(leading) - min(leading) < max(trailing) - min(trailing):
        return years_later > 0 or None
    return None if len(leading) == 1 and years_later > _MUCH_LATER else False


def _date(year: int, month: int, day: int) -> date | None:
    with suppress(ValueError):
        return date(year + (year < 69) * 100 + (year < 100) * 1900, month, day)
    return None
