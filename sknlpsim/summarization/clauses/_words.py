"""What is known of a word before any pile is read."""

from functools import cache, lru_cache
from itertools import chain

from sknlpsim.sentiment._constructions import PLAIN
from sknlpsim.sentiment._language_file import language
from sknlpsim.sentiment._phrases import Phrases, plain, split_words
from sknlpsim.summarization.clauses._lists import theme_list
from sknlpsim.summarization.topics._analysis import function_words
from sknlpsim.text._frequencies import longest_words, word_frequencies, word_frequency
from sknlpsim.text._tokens import may_be_unspaced

_SHORTEST_TERM = 3
_UNSPACED_LANGUAGES, _LONGEST_WORD = ("zh", "ja"), 4


@lru_cache(maxsize=100_000)
def score_of(word: str, lang: str) -> float:
    """The sentiment of a word or phrase on its own."""
    value = language(lang).entries.value_of(split_words(word, lang))
    return value if isinstance(value, float) else 0.0


def is_verdict(word: str, lang: str) -> bool:
    """Whether a word clearly judges."""
    return abs(score_of(word, lang)) >= PLAIN


def is_trouble(word: str, lang: str) -> bool:
    """Whether a word names something that nobody wants, as "pests" does."""
    return language(lang).entries.value_of(split_words(word, lang)) == "troubles"


def is_vague(word: str, lang: str) -> bool:
    """Whether a word names nothing in particular, as "product" and "thing"."""
    return bool(language(lang).vague.value_of(split_words(word, lang)))


def is_function_word(word: str, lang: str) -> bool:
    """Whether a word carries no content, however its accents are typed."""
    return plain(word) in _plain_function_words(lang)


@lru_cache(maxsize=100_000)
def is_telling(word: str, lang: str) -> bool:
    """Whether a word names something in particular."""
    shortest = 2 if may_be_unspaced(word) else _SHORTEST_TERM
    return (word.isalpha() and len(word) >= shortest) and not (
        is_function_word(word, lang)
        or is_verdict(word, lang)
        or is_vague(word, lang)
        or _no_themes(lang).value_of(split_words(word, lang))
    )


def whole_words(words: list[str], lang: str) -> list[str]:
    """Join the characters of a script without spaces into the longest known words."""
    if lang not in _UNSPACED_LANGUAGES:
        return words
    known = known_words(lang)

    def is_known(word: str) -> object:
        return may_be_unspaced(word[0]) and (
            word in known or word_frequency(word, lang)
        )

    return [*longest_words(words, is_known, _LONGEST_WORD)]


@cache
def known_words(lang: str) -> dict[str, float]:
    """The common words of a language, each with its share of all words."""
    # Without spaces, a word that is not known is not even seen.
    size = "best" if lang in _UNSPACED_LANGUAGES else "small"
    cues = chain.from_iterable(theme_list(lang).cues.values())
    return dict.fromkeys(cues, 0.0) | word_frequencies(lang, size)


@cache
def _plain_function_words(lang: str) -> frozenset[str]:
    return frozenset(map(plain, function_words(lang)))


@cache
def _no_themes(lang: str) -> Phrases:
    own, entries = language(lang), theme_list(lang).cue("no themes")
    return own.forms.index((own.with_endings(entry), True) for entry in entries)
