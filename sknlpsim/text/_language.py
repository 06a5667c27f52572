"""Language codes: detected from text, or reduced from what users write."""

import re

import py3langid
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from sknlpsim.text._tokens import leading_text, stop_words, tokenize

UNDETERMINED = "und"

# More text costs time and no longer changes the answer.
_DETECTION_CHARACTERS = 500
_SURELY_ENGLISH = 15  # Distinct function words; other languages share a handful.
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:[-_.@][a-z0-9]+)*")
# Retired codes, and the written forms of Norwegian, which share stop words and stems.
_SYNONYMS = {"iw": "he", "in": "id", "nb": "no", "nn": "no"}


def detect_language(text: str) -> str:
    """Guess the language of a text from its beginning.

    The guess is reliable on a paragraph and unreliable on a few words.

    Parameters
    ----------
    text : str
        The text.

    Returns
    -------
    lang : str
        An ISO 639 code, or ``"und"`` for a text without letters.

    Examples
    --------
    >>> from sknlpsim.text import detect_language
    >>> detect_language("El puerto seguirá cerrado hasta el lunes por la tormenta.")
    'es'
    """
    sample = leading_text(text, _DETECTION_CHARACTERS)
    if not any(map(str.isalpha, sample)):
        return UNDETERMINED
    tokens = tokenize(sample)
    english = [token for token in tokens if token in ENGLISH_STOP_WORDS]
    looks_english = len(english) > len(tokens) / 4
    if looks_english and len(set(english)) >= _SURELY_ENGLISH:
        return "en"  # The detector would cost as much as cutting or summarizing it.
    code = py3langid.classify(sample)[0]
    code = _SYNONYMS.get(code, code)
    # The detector takes "The fan is loud. It looks green." for Frisian.
    if looks_english and len(english) > sum(t in stop_words(code) for t in tokens):
        return "en"
    return code


def normalize_language(tag: object, where: str = "lang") -> str:
    """Reduce a tag such as "en-GB" to its language; `where` names it in the error."""
    match = (
        _LANGUAGE_TAG.fullmatch(tag.strip().lower()) if isinstance(tag, str) else None
    )
    if match is None:
        raise ValueError(
            f"{where} is {tag!r}; expected a language code such as 'en' or 'pt-BR'."
        )
    return _SYNONYMS.get(match[1], match[1])
