"""Choose a pile's themes and their words: by discovery, or for the names given."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, filterfalse, islice

from sknlpsim.sentiment._phrases import split_words
from sknlpsim.summarization.clauses._index import (
    ThemeIndex,
    entry_in,
    language_of,
    tagged,
    untagged,
)
from sknlpsim.summarization.clauses._lists import theme_list, title_of
from sknlpsim.summarization.clauses._terms import listed_words, terms_by_language
from sknlpsim.summarization.clauses._words import is_telling, is_verdict, whole_words
from sknlpsim.summarization.themes._pile import Pile
from sknlpsim.text._codes import UNDETERMINED

# A listed theme is there if it is named this often, beside any other of its words.
# "Music" alone is no sign of "atmosphere", and is then free to be a theme of its own.
_SIGN_SHARE = 0.3
_MIN_NOUN_REVIEWS = 2
_MAX_NOUNS = 300

Themes = dict[str, list[str]]


class Lists:
    """The listed themes in a pile's languages, less what is to be ignored."""

    def __init__(self, pile: Pile, ignored: Sequence[str]) -> None:
        self.terms = terms_by_language(pile.clauses)
        self.languages = [lang for lang in self.terms if lang != UNDETERMINED]
        self._ignored = ThemeIndex({"": ignored})
        self.words = listed_words(self.terms)

    def is_ignored(self, word: str) -> bool:
        """Whether the user's `ignore` holds a word."""
        return any(_themes_of(word, lang, self._ignored) for lang in self.languages)

    def for_user(self, words: Iterable[str]) -> list[str]:
        """Drop what is ignored, and the tags of the pile's main language."""
        main = tagged("", self.languages[0]) if self.languages else ""
        kept = filterfalse(self.is_ignored, words)
        return [*dict.fromkeys(word.removeprefix(main) for word in kept)]


def discover(pile: Pile, n_themes: int, ignored: Sequence[str]) -> Themes:
    """Keep the listed themes and the other nouns on which most reviews take a side."""
    lists = Lists(pile, ignored)
    listed = _present(pile, lists, ignored)
    nouns, taken = defaultdict[str, list[str]](list), ThemeIndex(listed)
    for lang, terms in lists.terms.items():
        free = (noun for noun in terms.nouns() if not _themes_of(noun, lang, taken))
        for noun in islice(free, _MAX_NOUNS):
            nouns[noun].append(tagged(noun, lang))
    candidates = {**nouns, **listed}
    index, uses = ThemeIndex(candidates, ignored), Counter[str]()
    judges = defaultdict[str, set[int]](set)
    for row, hits in enumerate(index.hits(pile.clauses)):
        for hit in hits:
            uses[hit.word] += 1
            if pile.sides.labels[row] != "neutral":
                judges[index.titles[hit.theme]].add(pile.clauses[row].document)
    titles = (
        title
        for title in sorted(judges, key=lambda title: (-len(judges[title]), title))
        if (title in listed or len(judges[title]) >= _MIN_NOUN_REVIEWS)
        and not lists.is_ignored(title)
    )
    return {
        title: lists.for_user(sorted(candidates[title], key=lambda word: -uses[word]))
        for title in islice(titles, n_themes)
    }


def complete(pile: Pile, names: Sequence[str], ignored: Sequence[str]) -> Themes:
    """Give each name the words of its listed themes, less those that name another."""
    lists, themes = Lists(pile, ignored), {}
    given = ThemeIndex({name: [name] for name in names})
    for theme, name in enumerate(names):
        named = _listed_as(name, [*lists.languages, "en"])
        words = [word for listed in named for word in lists.words[listed]]
        own = (
            word
            for word in words or _telling_words(name, lists.languages)
            if _themes_of(word, language_of(word), given) <= {theme}
        )
        themes[name] = [*dict.fromkeys([name, *lists.for_user(own)])]
    return themes


def _present(pile: Pile, lists: Lists, ignored: Sequence[str]) -> Themes:
    """Find the listed themes that are in a pile, and give each word to one of them."""
    # A title is its own theme's, though others may go by it too.
    titled = {
        tagged(listed.names[0], lang): name
        for lang in lists.languages
        for name, listed in theme_list(lang).themes.items()
    }
    own = {
        name: [word for word in words if titled.get(word, name) == name]
        for name, words in lists.words.items()
    }
    index = ThemeIndex(own, ignored)
    hits = chain.from_iterable(index.hits(pile.clauses))
    signs, strongest_other = defaultdict[str, float](float), Counter[str]()
    for (theme, word), n_uses in Counter(hit[:2] for hit in hits).items():
        name = index.titles[theme]
        if weight := _sign_weight(word, name, lists):
            signs[name] += weight * n_uses
        else:
            strongest_other[name] = max(strongest_other[name], n_uses)
            signs[name] += _hint_weight(word, lists)
    present = [
        name
        for name, n_signs in sorted(signs.items(), key=lambda pair: -pair[1])
        if n_signs >= max(1, _SIGN_SHARE * strongest_other[name])
    ]
    owners = {word: name for name in reversed(present) for word in own[name]}
    return {
        title_of(name, lists.languages): [w for w in own[name] if owners[w] == name]
        for name in present
    }


def _sign_weight(word: str, name: str, lists: Lists) -> float:
    """How far a word shows its theme: by naming it, or judging as "overpriced" does."""
    lang, word = language_of(word), untagged(word)
    names = theme_list(lang).themes[name].names
    if word not in names:
        return is_verdict(word, lang) and word not in theme_list(lang).cue("weak words")
    if lists.terms[lang].is_place(word):
        return 0
    # "Power" and "picture" have other meanings, so one use is not enough.
    return 1 if word == names[0] else 0.5


def _hint_weight(word: str, lists: Lists) -> float:
    """How far any other word shows its theme, once, however often it is used.

    In a few reviews nobody may name the theme. Two of its words then show it, as "wifi"
    and "router" do, and so does a phrase such as "log in", which has no other meaning.
    """
    lang, word = language_of(word), untagged(word)
    if word in theme_list(lang).cue("weak words") or lists.terms[lang].is_place(word):
        return 0
    return 1 if " " in word else 0.5


def _listed_as(name: str, languages: list[str]) -> list[str]:
    """The listed themes of a name, in the first language that has some."""
    for lang in languages:
        themes = theme_list(lang).themes
        index = ThemeIndex({title: listed.names for title, listed in themes.items()})
        if hits := index.finder(lang).hits(split_words(name, lang)):
            return [*dict.fromkeys(index.titles[hit.theme] for hit in hits)]
    return []


def _telling_words(name: str, languages: list[str]) -> Iterator[str]:
    """Few write "the lid's seal" in just those words, so each of them counts."""
    for lang in languages:
        words = whole_words(split_words(name, lang), lang)
        yield from (tagged(word, lang) for word in words if is_telling(word, lang))


def _themes_of(word: str, lang: str, index: ThemeIndex) -> set[int]:
    """The themes that list all of a word or phrase."""
    words = split_words(entry_in(word, lang), lang)
    hits = index.finder(lang).hits(words)
    return {hit.theme for hit in hits if hit.end - hit.start == len(words)}
