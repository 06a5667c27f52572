"""Tokens, stop words and stems by language, and the words that limits count."""

import re
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

import regex
import Stemmer
import stopwordsiso

from sknlpsim._core.arrays import Span
from sknlpsim.text._codes import base_language
from sknlpsim.text._frequencies import word_frequencies
from sknlpsim.text._markup import as_written

# Scripts that are written without spaces between words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

# "n't" stays on its verb, so that a negation is still one token.
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:'t\b)?")
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:'t\b)?")
_LETTER_RUN = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_UNSPACED_RUN = regex.compile(rf"(?V1)([[{UNSPACED}]&&[\p{{L}}\p{{M}}\p{{Nl}}]]+)")
_SPACED_BLOCKS = re.compile("[\0-\u0dff\u1200-\u177f\u1a00-\u2e7f]*+")
# What a cut can change at the end of a text, such as a broken word, lies this near.
_MARGIN = 20
# Soft hyphens and joiners sit inside words without showing. With the last two replaced,
# most texts pass Unicode's quick check.
_REPLACED = dict.fromkeys("\u00ad\u200c\u200d\u2060\ufeff", "") | {
    "\xa0": " ",
    "…": "...",
}
_BROKEN_WORD = regex.compile(
    r"[-\u00ad\u2010](?<=(?P<left>\p{L}{1,30}).)\r?\n[ \t]*(?=(?P<right>\p{Ll}{1,30}))"
)
_MIN_COMPOUNDED, _ONE_WORD_SHARE = 3, 0.1

# The English list was partly gathered from web pages.
_LISTED_NAMES = {"microsoft", "netscape"}

_STEMMERS = threading.local()  # A Snowball stemmer is not safe to share.

# A run between spaces, so that a limit holds for `str.split`, which also cuts at \x1c
# to \x1f. Without spaces, a word is two characters, about the mean in Chinese.
_COUNTED_WORD = regex.compile(
    rf"(?:[{UNSPACED}]\p{{M}}*){{1,2}}\p{{P}}*|[^\s\x1c-\x1f\ufeff{UNSPACED}]+"
)


def normalize_text(text: str) -> str:
    """Give one form to text that looks the same: NFKC, with plain apostrophes."""
    return _composed(text).replace("’", "'")


def single_spaced(text: str) -> str:
    """Normalise a text whose words are shown again, and so keep their apostrophes."""
    text = _composed(text)
    return re.sub("  +", " ", text) if "  " in text else text


def _composed(text: str) -> str:
    text = join_broken_words(text)
    if text.isascii():
        return text
    for character, plain in _REPLACED.items():
        if character in text:
            text = text.replace(character, plain)
    return unicodedata.normalize("NFKC", text)


def join_broken_words(text: str) -> str:
    """Undo the hyphens that break words at line ends."""
    # One character is found far faster than two, and most hyphens never occur.
    is_broken = "\n" in text and any(
        hyphen in text
        and (f"{hyphen}\n" in text or ("\r" in text and f"{hyphen}\r" in text))
        for hyphen in "-\u00ad\u2010"
    )
    return _BROKEN_WORD.sub(_joint, text) if is_broken else text


def _joint(found: Any) -> str:
    """Keep the hyphen between two English words that are seldom one: "well-known"."""
    left, right = (word.lower() for word in found.group("left", "right"))
    if found[0][0] == "\u00ad" or min(len(left), len(right)) < _MIN_COMPOUNDED:
        return ""
    frequency = word_frequencies("en", "large").get
    as_two = min(frequency(left, 0), frequency(right, 0))
    return "-" * (frequency(left + right, 0) < _ONE_WORD_SHARE * as_two)


def leading_text(text: str, n_characters: int | None) -> str:
    """Cut a text short, after folding its white space so that layout does not count."""
    if n_characters is None:
        return text
    # Most texts lose little to folding, so their start is enough.
    for head in text[: n_characters + n_characters // 8 + 2 * _MARGIN], text:
        folded = _folded(join_broken_words(head), n_characters)
        # Twice the length leaves room for accents stored apart from their letters.
        lead = normalize_text(folded[: 2 * n_characters + _MARGIN]).lstrip()
        if len(head) == len(text) or len(lead) >= n_characters + _MARGIN:
            break
    return lead[:n_characters]


def _folded(text: str, max_words: int) -> str:
    """Put one space between words; most texts need only lose their line ends."""
    text = text.replace("\n\n", " ").replace("\n", " ")
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(text.split(maxsplit=max_words)[:max_words])


def may_be_unspaced(text: str) -> bool:
    """Rule out quickly most texts without Chinese, Thai, Korean and the like."""
    return not (text.isascii() or _SPACED_BLOCKS.fullmatch(text))


def letter_runs(text: str) -> list[str]:
    """Split normalised text at whatever is no letter, digit or mark."""
    is_plain = text.replace(" ", "").isalpha()
    return text.split() if is_plain else _LETTER_RUN.findall(text)


def tokenize(text: str) -> list[str]:
    """Split a text into lower-case words and numbers.

    Scripts without spaces, such as Chinese, Japanese and Thai, give overlapping pairs
    of characters.

    Parameters
    ----------
    text : str
        The text, in any language.

    Returns
    -------
    tokens : list of str
        The tokens in order, NFKC-normalised.

    Examples
    --------
    >>> from sknlpsim.text import tokenize
    >>> tokenize("Don't miss 北京大学!")
    ["don't", 'miss', '北京', '京大', '大学']
    """
    text = normalize_text(text).replace("İ", "i").lower()
    if text.isascii():
        return _ASCII_WORD.findall(text)
    if not may_be_unspaced(text):
        return _WORD.findall(text)
    tokens = []
    for index, part in enumerate(_UNSPACED_RUN.split(text)):
        if index % 2:
            tokens += [part[i : i + 2] for i in range(max(1, len(part) - 1))]
        else:
            tokens += _WORD.findall(part)
    return tokens


def tokens_in(text: str, lang: str) -> list[str]:
    """Tokenize a text of known language, whatever markup is left in it."""
    text = as_written(text)
    if lang in ("tr", "az"):  # Their capital I has no dot in lower case either.
        text = normalize_text(text).replace("I", "ı")
    return tokenize(text)


@cache
def stop_words(lang: str) -> frozenset[str]:
    """Return the function words of a language.

    Parameters
    ----------
    lang : str
        A language code.

    Returns
    -------
    words : frozenset of str
        Lower-case words; empty for a language without a list. The English list is
        broad, and holds "good", "best" and "not".

    Examples
    --------
    >>> from sknlpsim.text import stop_words
    >>> "und" in stop_words("de")
    True
    """
    listed = stopwordsiso.stopwords(base_language(lang))
    return frozenset(normalize_text(word).lower() for word in listed) - _LISTED_NAMES


def stem(tokens: Sequence[str], lang: str) -> list[str]:
    """Reduce tokens to their Snowball stems.

    Parameters
    ----------
    tokens : sequence of str
        Lower-case tokens.
    lang : str
        A language code. Without a stemmer for it the tokens stay as they are.

    Returns
    -------
    stems : list of str
        One for each token.

    Examples
    --------
    >>> from sknlpsim.text import stem
    >>> stem(["flooded", "harbours"], "en")
    ['flood', 'harbour']
    """
    stemmers = vars(_STEMMERS)
    if lang not in stemmers:
        try:
            stemmers[lang] = Stemmer.Stemmer(base_language(lang), 100_000)
        except KeyError:
            stemmers[lang] = None
    return stemmers[lang].stemWords(tokens) if stemmers[lang] else list(tokens)


def content_stems(text: str, lang: str) -> list[str]:
    """Tokenize a text, drop its stop words and stem the rest.

    Parameters
    ----------
    text : str
        The text.
    lang : str
        Its language code.

    Returns
    -------
    stems : list of str
        The stems in order.

    Examples
    --------
    >>> from sknlpsim.text import content_stems
    >>> content_stems("The harbours were flooded.", "en")
    ['harbour', 'flood']
    """
    ignored = stop_words(lang)
    tokens = tokens_in(text, base_language(lang))
    return stem([token for token in tokens if token not in ignored], lang)


def count_words(text: str) -> int:
    """Count the words of a text."""
    return len(_COUNTED_WORD.findall(text) if may_be_unspaced(text) else text.split())


def word_spans(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """Find where each word of a stretch of text starts and ends."""
    return (word.span() for word in _COUNTED_WORD.finditer(text, start, end))


def first_words(text: str, n_words: int) -> str:
    """Cut a text after its first `n_words` words."""
    return text[: max((end for _, end in islice(word_spans(text), n_words)), default=0)]
