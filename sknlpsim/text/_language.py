"""The one rule that tells a text's language, alone or in a corpus."""

import lzma
import shutil
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from io import BytesIO
from math import log
from typing import Any
from unicodedata import normalize

import numpy as np
import regex

from sknlpsim._core.arrays import Array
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
# They are a part of the name, as in "Rio de Janeiro".
_PARTICLES = regex.compile(
    r"(?<=\p{Lu}\w+) (?:d[aeiou]s?|de la|v[ao]n(?: de[nr]?)?) (?=\p{Lu})"
)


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
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # Slow to import.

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
    words = [*filter(str.isalpha, letter_runs(_PARTICLES.sub(" ", sample)))]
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
    count_features, weights, _, codes = _detector()
    counts = count_features(normalize("NFC", sample).encode(errors="surrogatepass"))
    if not counts:  # It knows no feature of "OK".
        return "en" if usual == UNDETERMINED else usual, 0
    evidence = np.log1p(np.array([*counts.values()], np.float32))
    scores = evidence @ weights.take([*counts], axis=0) + _priors(usual)
    # A language with two scripts has a column for each.
    best, *others = (-scores).argsort()[:3].tolist()
    second = next(column for column in others if codes[column] != codes[best])
    return base_language(codes[best]), scores[best] - scores[second]


@cache
def _detector() -> tuple[Callable[[bytes], Any], Array, Array, list[str]]:
    """Load py3langid's model: its features and their weights, its priors and codes.

    Its own loader needs 65 MB of room on disk, and its ranking doubles the time.
    """
    from py3langid.langid import MODEL_DIR, MODEL_FILE, visit_counts

    with lzma.open(MODEL_DIR / MODEL_FILE) as packed:
        shutil.copyfileobj(packed, unpacked := BytesIO())
    unpacked.seek(0)
    with np.load(unpacked) as model:
        rows = (model["nextmove_row"].astype(int) * 256).tolist()
        automaton = model["nextmove"].data, rows, model["out_feat"].tolist()
        codes = model["classes"].tolist()
        return partial(visit_counts, *automaton), model["ptc"], model["pc"], codes


@lru_cache(maxsize=256)
def _priors(usual: str) -> Array:
    *_, priors, codes = _detector()
    return priors - np.array([_handicap(code, usual) for code in codes])


def _handicap(code: str, usual: str) -> float:
    """The evidence, in nats, that a language needs to be preferred."""
    if base_language(code) == usual:
        return 0
    in_corpus = _STRANGER_HANDICAP * (usual != UNDETERMINED)
    if code in _WIDESPREAD:
        return in_corpus + _WIDESPREAD_HANDICAP * (code != "en")
    return in_corpus + (_LISTED_HANDICAP if stop_words(code) else _RARE_HANDICAP)
