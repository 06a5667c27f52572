"""How often a language uses each word, from the lists that wordfreq bundles."""

from functools import cache

_LISTED_AS = {"bs": "sh", "hr": "sh", "sr": "sh", "nn": "nb", "no": "nb", "tl": "fil"}


@cache
def word_frequencies(lang: str) -> dict[str, float]:
    """Give the share of each word that is one in a million or more, if it is known."""
    import wordfreq  # It takes half a second.

    return (
        wordfreq.get_frequency_dict(code, "small") if (code := listed_as(lang)) else {}
    )


def listed_as(lang: str) -> str | None:
    """Give wordfreq's code for a language, if it has a list."""
    import wordfreq

    code = _LISTED_AS.get(lang, lang)
    return code if code in wordfreq.available_languages("small") else None
