"""Detect the language of a text, alone or among the others of its corpus."""

from collections.abc import Sequence
from functools import cache

import py3langid
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from sknlpsim.text._codes import UNDETERMINED, base_language
from sknlpsim.text._tokens import leading_text, stop_words, tokenize

# More text costs time and no longer changes the answer.
_DETECTION_CHARACTERS = 500
_RELIABLE_CHARACTERS = 300
# The detector is slow, and a few words of a long text mostly leave no doubt.
_GLANCE_CHARACTERS, _DECISIVE_LEAD = 60, 15
_SAMPLE_TEXTS = 10
# The detector holds all languages equally likely, so a headline passes for Pidgin.
_WIDESPREAD = frozenset(
    "ar de en es fa fr hi id it ja ko nl pl pt ru sv tr uk vi zh".split()  # noqa: SIM905
)
_WIDESPREAD_HANDICAP, _LISTED_HANDICAP, _RARE_HANDICAP = 5, 9, 18
_CANDIDATES = 12
_SURELY_ENGLISH = 15  # Distinct function words; other languages share a handful.
_CHARACTERS_PER_FUNCTION_WORD = 25


def detect_language(text: str) -> str:
    """Guess the language of a text from its beginning.

    The guess is reliable on a paragraph. On a few words it leans to English and the
    other widespread languages.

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
    words = sample.lower().split()
    english = [word for word in words if word in ENGLISH_STOP_WORDS]
    looks_english = len(english) * _CHARACTERS_PER_FUNCTION_WORD > len(sample)
    if looks_english and len(set(english)) >= _SURELY_ENGLISH:
        return "en"  # The detector would cost as much as cutting or summarizing it.
    if len(sample) >= _RELIABLE_CHARACTERS:
        # Words from all over the sample: its title may be in another language.
        code, lead = _likeliest(" ".join(sample.split()[::8])[:_GLANCE_CHARACTERS])
        if lead > _DECISIVE_LEAD and looks_english == (code == "en"):
            return code
    code, tokens = _likeliest(sample)[0], tokenize(sample)
    n_english = sum(token in ENGLISH_STOP_WORDS for token in tokens)
    # The detector takes "The fan is loud. It looks green." for Frisian.
    if n_english > len(tokens) / 4 and n_english > sum(
        token in stop_words(code) for token in tokens
    ):
        return "en"
    return code


def _likeliest(sample: str) -> tuple[str, float]:
    """Give the detector's choice, and its lead over the next in nats."""
    if sum(map(str.isupper, sample)) > sum(map(str.islower, sample)):
        sample = sample.replace("İ", "i").lower()  # The detector has seen few capitals.
    ranked = py3langid.rank(sample)[:_CANDIDATES]
    scores = sorted((score - _handicap(code), code) for code, score in ranked)
    return base_language(scores[-1][1]), scores[-1][0] - scores[-2][0]


@cache
def _handicap(code: str) -> float:
    """The evidence, in nats, that a language needs to be preferred to English."""
    if code in _WIDESPREAD:
        return 0 if code == "en" else _WIDESPREAD_HANDICAP
    return _LISTED_HANDICAP if stop_words(code) else _RARE_HANDICAP


def main_language(texts: Sequence[str]) -> str:
    """Detect the language of a corpus from texts that are spread over it."""
    texts = [text for text in texts if text.strip()]
    spread = texts[:: len(texts) // _SAMPLE_TEXTS + 1]
    share = _DETECTION_CHARACTERS // max(1, len(spread))
    return detect_language(" ".join(leading_text(text, share) for text in spread))


def language_in_corpus(text: str, main: str) -> str:
    """Detect a text's language, or take its corpus's if it is too short to tell."""
    return detect_language(text) if len(text) >= _RELIABLE_CHARACTERS else main
