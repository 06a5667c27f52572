"""The phrases of a text that could stand in its title."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from math import log10
from typing import NamedTuple

import regex

from sknlpsim._core.arrays import Span
from sknlpsim.segmentation.chapters import _english
from sknlpsim.text._codes import base_language
from sknlpsim.text._frequencies import longest_words, word_frequencies, word_frequency
from sknlpsim.text._markup import strip_markup
from sknlpsim.text._tokens import UNSPACED, first_words, single_spaced, stem, stop_words

_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}_]--[{UNSPACED}]]"
# Remarks in brackets, elided articles and speakers' labels part phrases, as marks do.
_PIECE = regex.compile(
    r"\{\w+\}|\b[dlDL]['’]|\[\w+\]|(?m:^(?:\p{Lu}\w*+ ?){1,3}:)"
    rf"|(?P<unspaced>[[{UNSPACED}]&&[\p{{L}}\p{{M}}]]+)"
    rf"|(?P<word>{_LETTER}+(?:[-'’]{_LETTER}+)*(?:\+\+|[*#](?![*#\w]))?)|\S|\n",
    regex.VERSION1,
)
_MAX_WORDS, _MAX_UNSPACED_CHARACTERS = 3, 8
# Words as frequent as the first say nothing; the second is that of an unlisted word.
_COMMON, _RARE = 3e-3, 1e-6
# People say what they will talk about before they do.
_OPENING_SHARE, _OPENING_WEIGHT = 0.15, 1.6
# In speech they do so within this many words.
_ANNOUNCING_WORDS = 60
# These may join two words, as in "coefficient of friction".
_LINKS = frozenset(["of", "de", "du", "des", "di", "del", "da", "van", "von", "der"])

Key = tuple[str, ...]  # The stems of a phrase.


class Phrase(NamedTuple):
    """In its commonest spelling; `weight` says how good a name it is for anything."""

    text: str
    uses: int
    weight: float
    opens: bool  # Whether it is among the first words.


class _Word(NamedTuple):
    lower: str = ""
    stem: str = ""
    rarity: float = 0  # 0 for what no title holds.


def phrases_of(text: str, lang: str) -> dict[Key, Phrase]:
    """Find the runs of up to three words that could name something."""
    text, lang = single_spaced(strip_markup(text)), base_language(lang)
    spellings: dict[Key, list[str]] = defaultdict(list)
    weights: dict[Key, float] = defaultdict(float)
    spans = [(0, 0), *_word_spans(text, lang), (0, 0)]
    words = [_word(text[start:end], lang) for start, end in spans]
    opening, opens = _OPENING_SHARE * len(words), set()
    announcing = len(first_words(text, _ANNOUNCING_WORDS))
    for first in [index for index, word in enumerate(words) if word.rarity]:
        key: Key = ()
        for stop in range(first + 1, first + 1 + _MAX_WORDS):
            last = words[stop - 1]
            is_repeat, key = last.stem in key, (*key, last.stem)
            if len(key) == 2 and last.lower in _LINKS:
                continue
            if not last.rarity or is_repeat:
                break
            spellings[key].append(text[spans[first][0] : spans[stop - 1][1]])
            if spans[first][0] < announcing:
                opens.add(key)
            weight = _weight(words[first:stop], words[first - 1], words[stop], lang)
            weights[key] += weight * (_OPENING_WEIGHT if first <= opening else 1)
    return {
        key: Phrase(_usual(forms), len(forms), weights[key] / len(forms), key in opens)
        for key, forms in spellings.items()
    }


def _weight(words: list[_Word], before: _Word, after: _Word, lang: str) -> float:
    """Rate one use of a phrase: rare words, that stand whole, and as a noun does."""
    weight = sum(word.rarity for word in words) ** 0.7
    weight *= 0.6 ** (bool(before.rarity) + bool(after.rarity))
    if lang == "en":
        weight *= 1.5 if before.lower in _english.BEFORE_NOUNS else 1
        weight *= 0.3 if before.lower in _english.BEFORE_VERBS else 1
        weight *= 0.3 if words[-1].lower.endswith(("ly", "ed")) else 1
        weight *= 0.5 if after.lower in ("the", "a", "an", "it", "them") else 1
    return weight


def _usual(forms: list[str]) -> str:
    """The commonest form, without the capital that only a sentence's start gave it."""
    form = max(dict.fromkeys(forms), key=forms.count)
    lower = form[0].lower() + form[1:]
    return lower if lower in forms else form


def _word_spans(text: str, lang: str) -> Iterator[Span]:
    """Find the words, with an empty span for each mark between them."""
    for piece in _PIECE.finditer(text):
        start, run = piece.start(), piece["unspaced"]
        if run and word_frequencies(lang):
            is_known = partial(word_frequency, lang=lang)
            for word in longest_words(run, is_known, _MAX_UNSPACED_CHARACTERS):
                yield start, (start := start + len(word))
        else:
            yield piece.span() if run or piece["word"] else (0, 0)


@lru_cache(maxsize=2**16)
def _word(written: str, lang: str) -> _Word:
    lower = written.lower().replace("’", "'")
    parts, ignored = lower.replace("'", "-").split("-"), _ignored(lang)
    # Two characters can be a term, as in "AI", or a word of a script without capitals.
    shortest = 2 if written == written.upper() else 3
    is_empty = all(part in ignored or len(part) < shortest for part in parts)
    if is_empty or lower in ignored or not any(map(str.isalpha, lower)):
        return _Word(lower)
    frequency = max(word_frequency(written, lang), _RARE)
    return _Word(lower, stem([lower], lang)[0], max(log10(_COMMON / frequency), 0.1))


@cache
def _ignored(lang: str) -> frozenset[str]:
    listed = stop_words(lang)
    return listed - _english.TERMS | _english.FILLERS if lang == "en" else listed
