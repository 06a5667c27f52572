"""The one rule that tells a text's language, alone or in a corpus."""

from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from math import log

import py3langid
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from sknlpsim.text._codes import UNDETERMINED, base_language
from sknlpsim.text._frequencies import word_frequencies
from sknlpsim.text._tokens import leading_text, letter_runs, stop_words, tokenize

# More text costs time and no longer changes the answer.
_DETECTION_CHARACTERS = 500
# The detector is slow, and a few words of a long text mostly leave no doubt.
_LONG_CHARACTERS, _GLANCES, _DECISIVE_LEAD = 300, (9, 4), 15
_SAMPLE_TEXTS = 10
# The detector holds all languages equally likely, so a headline passes for Pidgin.
_WIDESPREAD = frozenset(
    "ar de en es fa fr hi id it ja ko nl pl pt ru sv tr uk vi zh".split()  # noqa: SIM905
)
_WIDESPREAD_HANDICAP, _LISTED_HANDICAP, _RARE_HANDICAP = 5, 9, 18
_STRANGER_HANDICAP = 20  # For a language other than that of the text's corpus.
# Two of these, and one word in a dozen, mark a text as English without the detector.
_ONLY_ENGLISH = frozenset(
    "the and it this that not very with they you my but are were have had our would "  # noqa: SIM905
    "great good nice from there which been your when what about really just too "
    "it's don't didn't only some their more food she his than could should love".split()
)
_WORDS_PER_SIGN = 12
# The detector reads spellings, so in a text of so few words the names decide. Another
# language must then also use the other words more than English does, by so many nats.
_FEW_WORDS, _WORDS_LEAD = 12, 2
_UNLISTED_SHARE = 2e-7


def detect_language(text: str) -> str:
    """Guess the language of a text from its beginning.

    The guess is reliable on a paragraph. On a few words it leans to English and the
    other widespread languages, and names alone are no sign of another than English.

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
    return likeliest_language(text, UNDETERMINED)


def likeliest_language(text: str, usual: str) -> str:
    """Detect a text's language, leaning to its corpus's `usual` one if known."""
    sample = leading_text(text, _DETECTION_CHARACTERS)
    if not any(map(str.isalpha, sample)):
        return usual
    words = sample.lower().split()
    signs = [*filter(_ONLY_ENGLISH.__contains__, words)]
    if len(signs) * _WORDS_PER_SIGN > len(words) and len(set(signs)) > 1:
        return "en"
    # Words from all over a long sample: its title may be in another language.
    for step in _GLANCES if len(sample) >= _LONG_CHARACTERS else ():
        code, lead = _weigh(" ".join(words[::step])[: len(sample) // step], usual)
        if lead > _DECISIVE_LEAD and (len(signs) > 1) == (code == "en"):
            return code
    code, _ = _weigh(sample, usual)
    if code in ("en", usual):
        return code
    tokens = tokenize(sample)
    n_english = sum(map(ENGLISH_STOP_WORDS.__contains__, tokens))
    # The detector takes "A fan is on." for Frisian.
    is_english = n_english > len(tokens) / 4 and n_english > sum(
        map(stop_words(code).__contains__, tokens)
    )
    return "en" if is_english or _is_english_but_for_names(sample, code) else code


def main_language(texts: Sequence[str]) -> str:
    """Detect the language of a corpus from texts that are spread over it."""
    texts = [text for text in texts if text.strip()]
    spread = texts[:: len(texts) // _SAMPLE_TEXTS + 1]
    share = _DETECTION_CHARACTERS // max(1, len(spread))
    return detect_language(" ".join(leading_text(text, share) for text in spread))


def _is_english_but_for_names(sample: str, rival: str) -> bool:
    words = [word for word in letter_runs(sample) if word.isalpha()]
    plain = [word for word in words if not word[0].isupper()]
    if not (0 < len(words) <= _FEW_WORDS and "".join(plain or words).isascii()):
        return False
    english, other = word_frequencies("en"), word_frequencies(rival)
    # Without a list for the rival, a word that English lacks is taken for one of its.
    if not (
        other or all(w in english or w.removesuffix("s") in english for w in plain)
    ):
        return False
    # The first word may be no name, and in a title's case none need be.
    counted = sorted({word.casefold() for word in [words[0], *(plain or words)]})
    ours, theirs = (
        sum(log(shares.get(word, _UNLISTED_SHARE)) for word in counted)
        for shares in (english, other)
    )
    return theirs - ours < _WORDS_LEAD and any(word in english for word in counted)


def _weigh(sample: str, usual: str) -> tuple[str, float]:
    """Give the detector's choice, and its lead over the next in nats."""
    if sum(map(str.isupper, sample)) > sum(map(str.islower, sample)):
        sample = sample.replace("İ", "i").lower()  # The detector has seen few capitals.
    ranked = py3langid.rank(sample)
    if ranked[0][1] == ranked[-1][1]:  # It knows no feature of "OK".
        return "en" if usual == UNDETERMINED else usual, 0
    # No handicap can lift a language that is further behind.
    floor = ranked[0][1] - _handicap(ranked[0][0], usual) - _DECISIVE_LEAD
    near = [*takewhile(lambda pair: pair[1] >= floor, ranked), ("", floor - 1)]
    scores = sorted((score - _handicap(code, usual), code) for code, score in near)
    return base_language(scores[-1][1]), scores[-1][0] - scores[-2][0]


@cache
def _handicap(code: str, usual: str) -> float:
    """The evidence, in nats, that a language needs to be preferred."""
    if base_language(code) == usual:
        return 0
    in_corpus = _STRANGER_HANDICAP * (usual != UNDETERMINED)
    if code in _WIDESPREAD:
        return in_corpus + _WIDESPREAD_HANDICAP * (code != "en")
    return in_corpus + (_LISTED_HANDICAP if stop_words(code) else _RARE_HANDICAP)
