"""Find dates in a text. All of a day's news shares them, whatever the subject."""

import re
from functools import cache

from babel import Locale, localedata

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_YEAR, _DAY = r"(?:19|20)\d\d", r"[0-3]?\d(?:st|nd|rd|th|er|\.)?"
# Between a day and a year, any word is a month.
_DATE = re.compile(
    r"(?=[A-Z\d])(?:"  # This rules out most places at once.
    rf"\b(?:(?:[A-Z][a-z]+day,? )?(?:{_MONTH} {_DAY}|{_DAY} {_MONTH})(?:,? {_YEAR})?"
    rf"|{_DAY} (?:de )?[^\W\d]+,? (?:de )?{_YEAR}"
    rf"|{_YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]{_YEAR})\b"
    rf"|(?:{_YEAR}[年년] ?)?\d\d?[月월] ?\d\d?[日일])"
)
# Most texts are passed over by this quicker search, which skips from digit to digit.
_HINT = re.compile(r"\d(?:(?<=19|20)\d\d|\S{0,2} [ADFJMNOS]|[月월]|(?<=[a-z.] \d))")
# Headlines and datelines hold the day of publishing; a later date tells of an event.
_DATED_CHARACTERS = 200


def without_dates(text: str) -> str:
    """Remove the dates at the start of a text."""
    if not _HINT.search(text, 0, _DATED_CHARACTERS):
        return text
    return _DATE.sub("", text[:_DATED_CHARACTERS]) + text[_DATED_CHARACTERS:]


def is_date_word(word: str, lang: str) -> bool:
    """Whether a word names a weekday or a month."""
    word = word.lower()
    return word in calendar_words(lang, "days") or word in calendar_words(
        lang, "months"
    )


@cache
def calendar_words(lang: str, unit: str) -> frozenset[str]:
    """The names of the "days" or "months", in a language and in English."""
    own = Locale.parse(lang if localedata.exists(lang) else "en")
    forms = [getattr(own, unit)[use]["wide"] for use in ("format", "stand-alone")]
    english = getattr(Locale("en"), unit)["format"]
    forms += [english["wide"], english["abbreviated"] if unit == "months" else {}]
    names = {name.lower() for form in forms for name in form.values()}
    # "Jan" is more often a person, and "Sept" is how newspapers shorten September.
    return frozenset(names ^ {"jan", "sept"} if unit == "months" else names)
