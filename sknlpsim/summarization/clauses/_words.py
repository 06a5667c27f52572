"""What is known of a word before any pile is read: from the lexicons, and the lists.

A language's list is written as a polarity lexicon is. Its first headings are the cues
below. Each other heading is a common theme's English title, and holds the theme's names
in the file's language, a bar, and its other words.
"""

from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain
from typing import NamedTuple

from sknlpsim.sentiment._constructions import PLAIN
from sknlpsim.sentiment._language_file import language, read_sections
from sknlpsim.sentiment._phrases import Phrases, plain, split_words
from sknlpsim.summarization.topics._analysis import function_words
from sknlpsim.text._frequencies import longest_words, word_frequencies, word_frequency
from sknlpsim.text._tokens import may_be_unspaced

_CUES = (
    "and",  # A clause may end before these.
    "before nouns",
    "after nouns",
    "before other words",
    "before names",  # "This" often stands before the product's own name.
    "before places",
    "before subjects",  # In a question, as in "complaints about lockers".
    "weak words",  # They hint at a theme, but do not show that a pile has it.
    "no themes",
    "who is asked",  # A pattern whose group is the "tenants" of "What do tenants like?"
    "idioms",  # Their words mean something else here.
)
_SHORTEST_TERM = 3
_UNSPACED_LANGUAGES, _LONGEST_WORD = ("zh", "ja"), 4
_remembered = lru_cache(maxsize=100_000)


class ThemeList(NamedTuple):
    """One file. Its parts are empty for a language without one."""

    # Both by the English title, which all languages share.
    names: dict[str, list[str]]  # The first is the title in this language.
    words: dict[str, list[str]]  # The names, and then the other words.
    cues: dict[str, list[str]]
    all_names: frozenset[str]


@cache
def theme_list(lang: str) -> ThemeList:
    """Read a language's file once."""
    path = files(__package__).joinpath("lists", f"{lang}.txt")
    source = path.read_text("utf-8") if path.is_file() else ""
    sections = read_sections(source, path.name, any_heading=True)
    cues, names, words = {cue: sections.pop(cue, []) for cue in _CUES}, {}, {}
    for title, entries in sections.items():
        parts = (part.split(",") for part in ",".join(entries).split("|"))
        names[title], others = ([*map(str.strip, part)] for part in parts)
        words[title] = names[title] + others
    return ThemeList(names, words, cues, frozenset(chain(*names.values())))


@_remembered
def score_of(word: str, lang: str) -> float:
    """The sentiment of a word or phrase on its own."""
    value = language(lang).entries.value_of(split_words(word, lang))
    return value if isinstance(value, float) else 0.0


@_remembered
def is_verdict(word: str, lang: str) -> bool:
    """Whether a word clearly judges."""
    return abs(score_of(word, lang)) >= PLAIN


@_remembered
def is_trouble(word: str, lang: str) -> bool:
    """Whether a word names something that nobody wants, as "pests" does."""
    return language(lang).entries.value_of(split_words(word, lang)) == "troubles"


@_remembered
def is_vague(word: str, lang: str) -> bool:
    """Whether a word names nothing in particular, as "product" and "thing"."""
    return bool(language(lang).vague.value_of(split_words(word, lang)))


@_remembered
def is_function_word(word: str, lang: str) -> bool:
    """Whether a word carries no content, however its accents are typed."""
    return plain(word) in _plain_function_words(lang)


@_remembered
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
    own, entries = language(lang), theme_list(lang).cues["no themes"]
    return own.forms.index((own.with_endings(entry), True) for entry in entries)
