"""Rewrite the dates of other calendars as Gregorian ones."""

import re
from collections.abc import Callable, Iterable
from datetime import date

from sknlpsim.text._date_order import NO_SUCH_DAY

# The year before an era's first. These calendars have the Gregorian months.
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}
_ERA_YEAR = re.compile(rf"(?:中[華华])?({'|'.join(_ERAS)}) ?(\d{{1,3}}|元) ?(?=年)")
_BUDDHIST_YEARS_AHEAD = 543
_SHORT_THAI_YEAR = re.compile(r"(?<=[ก-๙.] )[4-9]\d(?![\d:.])")
_BUDDHIST_YEAR = re.compile(r"(?:พ\.ศ\. ?)?(?<!\d)(2[45]\d\d)(?!\d)")
# Patterns for each month, as in Iran and then as in Afghanistan.
_SOLAR_MONTHS = (
    "فروردین|حمل اردیبهشت|ثور خرداد|جوزا تیر|سرطان ا?مرداد|اسد شهریور|سنبله "
    "مهر|میزان [آا]بان|عقرب [آا]ذر|قوس دی|جدی بهمن|دلو اسفند|حوت"
)
_LUNAR_MONTHS = (
    "(?:ال)?محرم صفر ربیع.(?:ال)?[أا]ول ربیع.(?:ال)?(?:[آا]خر|ثانی) "
    "جمادی.(?:ال)?[أا]ولی? جمادی.(?:ال)?(?:[آا]خر|ثانی)[ةه]? رجب شعبان رمضان شوال "
    "ذ[وی].(?:ال)?قعد[ةه] ذ[وی].(?:ال)?حج[ةه]"
)
_ONE_YEH = str.maketrans("يى", "یی")
_IN_WORDS = re.compile(
    r"(?<!\d)(\d\d?) (?:من )?(\D+?)(?:[ \u200c]?ماه)?[,،]? (1[34]\d\d)(?!\d)"
    r"(?: ?(?:ه[.\u200d ]*[شق]|هـ?)\.?(?!\w))?"
)
_IN_NUMBERS = re.compile(
    r"(?<![\d:./-])(\d{1,4})([./-])(\d\d?)\2(\d{1,4})(?![\d:])(?: ?هـ)?"
)
_GREGORIAN_YEAR = re.compile(r"(?<![\d+:])(?:19|20)\d\d(?!\d)")

Calendar = Callable[[int, int, int], date]


def in_gregorian(text: str, languages: Iterable[str]) -> str:
    """Convert a date whose words, or whose year and language, show another calendar.

    `languages` is read only for a year that is not of our time.
    """
    text = re.sub(r"^(1\d\d)年(\d\d?)月(\d\d?)日", r"\1/\2/\3 ", text)  # Taiwan's.
    text = _ERA_YEAR.sub(
        lambda m: str(_ERAS[m[1]] + int(m[2].replace("元", "1"))), text
    )
    if found := _IN_WORDS.search(text):
        for calendar, months in (_solar, _SOLAR_MONTHS), (_lunar, _LUNAR_MONTHS):
            for number, name in enumerate(months.split(), start=1):
                if re.fullmatch(name, found[2].translate(_ONE_YEH)):
                    return _rewritten(found, calendar, found[3], number, found[1])
    if found := _IN_NUMBERS.search(text):
        year, month, day = found.group(1, 3, 4)
        if len(year) < 3:  # None of these countries puts the month first.
            year, day = day, year
        fitting = {lang: to for lang, years, to in _CALENDARS if int(year) in years}
        lang = next(filter(fitting.get, languages), None) if fitting else None
        return _rewritten(found, fitting[lang], year, month, day) if lang else text
    if is_thai := re.search("[ก-๙]", text):
        text = _SHORT_THAI_YEAR.sub(r"25\g<0>", text)
    if (found := _BUDDHIST_YEAR.search(text)) and (is_thai or "th" in languages):
        return text.replace(found[0], str(int(found[1]) - _BUDDHIST_YEARS_AHEAD))
    return text


def _rewritten(found: re.Match[str], calendar: Calendar, *numbers: str | int) -> str:
    before, after = found.string[: found.start()], found.string[found.end() :]
    if _GREGORIAN_YEAR.search(before + after):  # The same day, in both calendars.
        return f"{before} {after}".strip(" -–/|,،")
    try:
        return f"{before}{calendar(*map(int, numbers))}{after}"
    except (ValueError, OverflowError):
        raise ValueError(NO_SUCH_DAY) from None


def _solar(year: int, month: int, day: int) -> date:
    from persiantools.jdatetime import JalaliDate

    return JalaliDate(year, month, day).to_gregorian()


def _lunar(year: int, month: int, day: int) -> date:
    from hijridate import Hijri

    # Where the moon is sighted, a month may have a 30th day that the tables lack.
    first = Hijri(year, month, 1).to_gregorian().toordinal()
    return date.fromordinal(first + range(30).index(day - 1))


def _buddhist(year: int, month: int, day: int) -> date:
    return date(year + 2500 * (year < 100) - _BUDDHIST_YEARS_AHEAD, month, day)


def _minguo(year: int, month: int, day: int) -> date:
    return date(year + _ERAS["民國"], month, day)


# Each language's own calendar, and the years that can only be meant in it.
_CALENDARS = [
    ("th", range(2400, 2600), _buddhist),
    ("th", range(43, 69), _buddhist),  # Else they would be 2043 to 2068.
    ("fa", range(1300, 1500), _solar),
    ("ps", range(1300, 1500), _solar),
    ("ar", range(1343, 1500), _lunar),
    ("zh", range(100, 200), _minguo),
]
