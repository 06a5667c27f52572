"""Language codes, reduced from what users write."""

import re
from functools import cache

from babel.core import get_global

UNDETERMINED = "und"

_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:[-_.@][a-z0-9]+)*")
# Retired codes, and the written forms of Norwegian, which share stop words and stems.
_SYNONYMS = {"iw": "he", "in": "id", "nb": "no", "nn": "no", "fil": "tl"}


def base_language(tag: str) -> str:
    """Reduce a tag such as "en-GB" to its language, and leave other strings alone."""
    match = _LANGUAGE_TAG.fullmatch(tag.strip().lower())
    return _canonical(match[1]) if match else tag


@cache
def _canonical(code: str) -> str:
    if len(code) == 3 and code != UNDETERMINED:
        code = get_global("language_aliases").get(code, code).partition("_")[0]
    return _SYNONYMS.get(code, code)


def normalize_language(tag: object, where: str = "lang") -> str:
    """Reduce a tag to its language or refuse it; `where` names it in the error."""
    if not (isinstance(tag, str) and _LANGUAGE_TAG.fullmatch(tag.strip().lower())):
        raise ValueError(
            f"{where} is {tag!r}; expected a language code such as 'en' or 'pt-BR'."
        )
    return base_language(tag)
