"""Language codes, reduced from what users write."""

import re
from functools import cache, lru_cache

from babel.core import Locale, get_global

from sknlpsim._core.messages import option

UNDETERMINED = "und"

_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:[-_.@][a-z0-9]+)*")
# Retired codes, and the written forms of Norwegian, which share stop words and stems.
_SYNONYMS = {"iw": "he", "in": "id", "nb": "no", "nn": "no", "fil": "tl"}


def base_language(tag: str) -> str:
    """Reduce a tag such as "en-GB" to its language, and leave other strings alone."""
    return _language_of(tag) or tag


@lru_cache(maxsize=1024)
def _language_of(tag: str) -> str | None:
    if not (match := _LANGUAGE_TAG.fullmatch(tag.strip().lower())):
        return None
    code = match[1]
    if len(code) == 3 and code != UNDETERMINED:
        code = get_global("language_aliases").get(code, code).partition("_")[0]
    return _SYNONYMS.get(code, code)


def code_or_name(cell: object) -> str | None:
    """Read a language's code or its English name, or give None."""
    if not isinstance(cell, str):
        return None
    return _codes_by_name().get(cell.strip().casefold()) or _language_of(cell)


@cache
def _codes_by_name() -> dict[str, str]:
    return {name.casefold(): code for code, name in Locale("en").languages.items()}


def normalize_language(tag: object, where: str = "") -> str:
    """Reduce a tag to its language or refuse it; `where` names it in the error."""
    if not (isinstance(tag, str) and (lang := _language_of(tag))):
        raise ValueError(
            f"{where or option('lang')} is {tag!r}; expected a language code such as "
            "'en' or 'pt-BR'."
        )
    return lang
