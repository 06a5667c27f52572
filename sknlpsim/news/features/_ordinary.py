"""What ordinary text is like, from the word frequencies that wordfreq bundles."""

import re

import numpy as np

from sknlpsim._core.numbering import pick

_N_WORDS = 40_000
_LISTED_AS = {"bs": "sh", "hr": "sh", "sr": "sh", "nn": "nb", "no": "nb", "tl": "fil"}
_UNSPACED = ("ja", "zh")

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_YEAR, _DAY = r"(?:19|20)\d\d", r"[0-3]?\d(?:st|nd|rd|th|er|\.)?"
# Between a day and a year, any word is a month.
_DATE = re.compile(
    rf"\b(?:(?:[A-Z][a-z]+day,? )?(?:{_MONTH} {_DAY}|{_DAY} {_MONTH})(?:,? {_YEAR})?"
    rf"|{_DAY} (?:de )?[^\W\d]+,? (?:de )?{_YEAR}"
    rf"|{_YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]{_YEAR})\b"
    rf"|(?:{_YEAR}[年년] ?)?\d\d?[月월] ?\d\d?[日일]"
)
_DIGIT = re.compile(r"\d")
# Headlines and datelines hold the day of publishing; a later date tells of an event.
_DATED_CHARACTERS = 200


def without_dates(text: str) -> str:
    """Remove the dates at the start of a text, which all of a day's news shares."""
    if not _DIGIT.search(text, 0, _DATED_CHARACTERS):
        return text
    return _DATE.sub("", text[:_DATED_CHARACTERS]) + text[_DATED_CHARACTERS:]


def ordinary_text(lang: str) -> str:
    """String a language's words together, each as often as it is used.

    The text is empty for a language without a list.
    """
    import wordfreq  # It takes half a second.

    lang = _LISTED_AS.get(lang, lang)
    if lang not in wordfreq.available_languages("small"):
        return ""
    # The words of band i have a frequency of 10 ** (-i / 100).
    bands = wordfreq.get_frequency_list(lang, "small")
    shares = np.cumsum(
        np.repeat(0.1 ** (np.arange(len(bands)) / 100), [*map(len, bands)])
    )
    chosen = np.searchsorted(
        shares, (np.arange(_N_WORDS) + 0.5) * shares[-1] / _N_WORDS
    )
    # Unlike a Generator's, this shuffle is the same in every release of NumPy.
    chosen = np.random.RandomState(0).permutation(chosen)
    words = pick([word for band in bands for word in band], chosen)
    return ("" if lang in _UNSPACED else " ").join(words)
