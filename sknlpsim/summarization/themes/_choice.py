"""Choose a pile's themes and their words: by discovery, or for the names given."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, filterfalse, islice
from typing import Any

from sknlpsim.sentiment._language_file import language
from sknlpsim.sentiment._phrases import join_words, root_of, split_words
from sknlpsim.summarization.clauses._index import LOOSE, ThemeIndex, untagged
from sknlpsim.summarization.clauses._terms import terms_by_language
from sknlpsim.summarization.clauses._words import (
    is_function_word,
    is_verdict,
    theme_list,
    whole_words,
)
from sknlpsim.summarization.themes._meaning import gather_words
from sknlpsim.summarization.themes._pile import Pile
from sknlpsim.text._codes import UNDETERMINED
from sknlpsim.text._tokens import may_be_unspaced

# A listed theme is there if it is named this often, beside any other of its words.
# "Music" alone is no sign of "atmosphere", and is then free to be a theme of its own.
_SIGN_SHARE = 0.3
# Once a theme's words are used so often, its title needs a share of them: as words that
# begin as it does ("comfortable"), or as plain verdicts ("stopped working").
_ENOUGH_USES, _NAMED_SHARE, _JUDGED_SHARE, _ROOT = 15, 0.1, 0.5, 5
_MIN_NOUN_REVIEWS = 2
_MAX_NOUNS = 300
# A word means its phrase if so many of its reviews have the phrase's other words.
_MIN_TOGETHER, _TOGETHER_SHARE, _OVER_CHANCE = 3, 1 / 3, 2

Themes = dict[str, list[str]]
Uses = dict[tuple[str, str], int]  # Of each language's words.


class Choice:
    """What the lists and a pile offer as themes, less what is to be ignored.

    Until the themes are handed out, each word has its language, as in "de:teuer".
    """

    def __init__(self, pile: Pile, ignored: Sequence[str]) -> None:
        self._pile, self._ignored = pile, ignored
        self._unwanted = ThemeIndex({"": ignored})
        self._terms = terms_by_language(pile.clauses)
        self._languages = [lang for lang in self._terms if lang != UNDETERMINED]
        self._listed = defaultdict[str, list[str]](list)
        for lang, terms in self._terms.items():
            for title, words in terms.listed().items():
                self._listed[title] += [f"{lang}:{word}" for word in words]

    def discover(self, n_themes: int, encoder: Any = None) -> Themes:
        """Keep the listed themes and other words on which most reviews take a side."""
        pile, listed = self._pile, self._present()
        own, phrases, taken = Themes(), dict[str, str](), ThemeIndex(listed)
        nouns, by_meaning = set[str](), encoder is not None
        for lang, terms in self._terms.items():
            words = (w for w in terms.particular() if by_meaning or terms.is_noun(w))
            free = (word for word in words if not taken.themes_with(word, lang))
            for word in islice(free, _MAX_NOUNS):
                own.setdefault(word, []).append(f"{lang}:{word}")
                phrases.setdefault(word, terms.in_full(word))
                nouns.update([word] * terms.is_noun(word))
        candidates, uses, rows = own | listed, Counter[str](), dict[str, list[int]]()
        index = ThemeIndex(candidates, self._ignored)
        for row, hits in enumerate(index.hits(pile.clauses)):
            for hit in hits:
                uses[hit.word] += 1
                rows.setdefault(hit.theme, []).append(row)
        weights = dict.fromkeys(rows, 1.0)
        if by_meaning:
            groups, weights = gather_words(encoder, pile.texts, rows, listed, nouns)
            for title, others in groups.items():
                candidates[title] = [w for t in [title, *others] for w in candidates[t]]
                rows[title] += chain(*map(rows.__getitem__, others))
        takes_side = (pile.sides.labels != "neutral") | pile.is_unjudged
        judges = {
            title: len({pile.documents[row] for row in rows[title] if takes_side[row]})
            for title in weights
        }
        titles = (
            title
            for title in sorted(judges, key=lambda t: (-judges[t] * weights[t], t))
            if judges[title] >= (1 if title in listed else _MIN_NOUN_REVIEWS)
            and not self._is_ignored(title)
        )
        return {
            title if title in listed else phrases[title]: self._for_user(
                sorted(candidates[title], key=uses.__getitem__, reverse=True)
            )
            for title in islice(titles, n_themes)
        }

    def complete(self, names: Sequence[str]) -> Themes:
        """Give each name its listed or related words, less those that name another."""
        given, themes = ThemeIndex({name: [name] for name in names}), Themes()
        languages = [*self._languages, "en"]
        lists = {lang: ThemeIndex(theme_list(lang).names) for lang in languages}
        ands = [re.escape(w) for lang in lists for w in theme_list(lang).cues["and"]]
        # "Pay and benefits" names two things.
        separator = re.compile(rf"[/&,+、]| (?:{'|'.join(ands)}) ", re.IGNORECASE)
        for name in names:
            words = list[str]()
            for part in map(str.strip, separator.split(name.replace("_", " "))):
                if titles := _listed_as(part, lists):
                    words += chain(*map(self._listed.__getitem__, titles))
                elif part:
                    words += self._related(part, name, names)
            own = (w for w in words if given.themes_with(w, _language(w)) <= {name})
            themes[name] = [*dict.fromkeys([name, *self._for_user(own)])]
        return themes

    def _is_ignored(self, word: str) -> bool:
        languages = self._languages if self._ignored else ()
        return any(self._unwanted.themes_with(word, lang) for lang in languages)

    def _for_user(self, words: Iterable[str]) -> list[str]:
        """Drop what is ignored, and the tags of the pile's main language."""
        main = f"{self._languages[0]}:" if self._languages else ""
        kept = filterfalse(self._is_ignored, words)
        return [*dict.fromkeys(word.removeprefix(main) for word in kept)]

    def _present(self) -> Themes:
        """Find the listed themes that are in the pile, and give each word to one."""
        # A title is its own theme's, though others may go by it too.
        titled = {
            f"{lang}:{names[0]}": title
            for lang in self._languages
            for title, names in theme_list(lang).names.items()
        }
        own = {
            title: [word for word in words if titled.get(word, title) == title]
            for title, words in self._listed.items()
        }
        uses = defaultdict[str, Counter[tuple[str, str]]](Counter)
        for hit in chain(*ThemeIndex(own, self._ignored).hits(self._pile.clauses)):
            uses[hit.theme][_language(hit.word), untagged(hit.word)] += 1
        signs = Counter({title: self._signs(title, use) for title, use in uses.items()})
        themes, taken = Themes(), set[str]()
        for title, _ in (+signs).most_common():
            words = [word for word in own[title] if word not in taken]
            said = {k: n for k, n in uses[title].items() if ":".join(k) not in taken}
            taken.update(words)
            if shown := self._title(title, said):
                themes.setdefault(shown, []).extend(words)
        return themes

    def _signs(self, title: str, said: Uses) -> float:
        """How far its words show a listed theme; 0 if that is not far enough."""
        signs, strongest_other = 0.0, 0
        for (lang, word), n_uses in said.items():
            names = theme_list(lang).names[title]
            is_place = self._terms[lang].is_place(word)
            if word in names and not is_place:
                # "Power" and "picture" have other meanings, so one use is not enough.
                signs += n_uses * (1 if word == names[0] else 0.5)
            elif word not in names and _is_plain_verdict(word, lang):  # "Overpriced".
                signs += n_uses
            else:
                strongest_other = max(strongest_other, n_uses)
                # In a few reviews nobody may name the theme. Two of its words then show
                # it, as "wifi" and "router" do, and so does a phrase such as "log in".
                if not (is_place or _is_weak(word, lang)):
                    signs += 1 if " " in word else 0.5
        return signs if signs >= max(1, _SIGN_SHARE * strongest_other) else 0

    def _title(self, title: str, said: Uses) -> str:
        """The listed title if the pile bears it out, or else the word that it uses.

        There is none if that word only hints at the theme.
        """
        lists = {lang: theme_list(lang).names for lang in self._languages}
        names = {lang: own[title] for lang, own in lists.items() if title in own}
        named = judged = 0
        for (lang, word), n_uses in said.items():
            named += n_uses * (_root(names[lang][0]) in word.lower())
            judged += n_uses * _is_plain_verdict(word, lang)
        enough = _NAMED_SHARE * (total := sum(said.values()))
        # A few uses may miss the title by chance, unless most are of one other word.
        is_led = max(said.values(), default=0) > max(1, total / 2)
        is_few = total < _ENOUGH_USES and not is_led
        if is_few or named >= enough or judged >= _JUDGED_SHARE * total:
            return next(iter(names.values()))[0]
        usual = [k for k in said if k[1] in names[k[0]] and said[k] >= max(2, enough)]
        lang, word = max(usual or said, key=said.__getitem__)
        return "" if _is_weak(word, lang) else word.replace("_", "…").strip("=*")

    def _related(self, part: str, name: str, names: Sequence[str]) -> Iterator[str]:
        """Yield the words for a part of a name that no list has."""
        for lang in self._languages:
            if " " in part:
                words = [LOOSE + part, *self._short_for(part, lang, {*names} - {name})]
            else:
                words = [part] * (part != name) + self._terms[lang].relatives(part)
            yield from (f"{lang}:{word}" for word in words)

    def _short_for(self, phrase: str, lang: str, others: set[str]) -> Iterator[str]:
        """Yield a phrase's rarest word, where the pile shows that it means the whole.

        "Tub" does if those who write it often write "hot" too. A word that names a
        listed theme, or is in another name, has a meaning of its own.
        """
        if len(words := _roots(phrase, lang)) < 2:
            return
        terms = self._terms[lang]
        names = chain(others, *theme_list(lang).names.values())
        rarest, *rest = sorted(words, key=lambda root: len(terms.writers[root]))
        own = terms.writers[rarest]
        with_rest = set.intersection(*(terms.writers[root] for root in rest))
        share = max(_TOGETHER_SHARE, _OVER_CHANCE * len(with_rest) / terms.n_documents)
        if (
            len(own & with_rest) >= max(_MIN_TOGETHER, share * len(own))
            and terms.is_noun(words[rarest])
            and not any(rarest in _roots(name, lang) for name in names)
        ):
            yield words[rarest]


def _roots(phrase: str, lang: str) -> dict[str, str]:
    words, key = whole_words(split_words(phrase, lang), lang), language(lang).forms.key
    return {root_of(key(w)): w for w in words if not is_function_word(w, lang)}


def _language(word: str) -> str:
    return word.partition(":")[0]


def _is_weak(word: str, lang: str) -> bool:
    return word in theme_list(lang).cues["weak words"]


def _is_plain_verdict(word: str, lang: str) -> bool:
    return is_verdict(word, lang) and not _is_weak(word, lang)


def _root(title: str) -> str:
    first = title.lower().split()[0]
    return first[:2] if may_be_unspaced(first) else first[:-1][:_ROOT]


def _listed_as(name: str, lists: dict[str, ThemeIndex]) -> list[str]:
    """The listed themes that all of a name stands for, in the first language with any.

    "Service charge" is no kind of service, but "sound quality" is the sound.
    """
    for lang, index in lists.items():
        words, listed = split_words(name, lang), theme_list(lang)
        spans = defaultdict[str, set[int]](set)
        for title, _, start, end in index.finder(lang).hits(words):
            spans[title].update(range(start, end))
        named = set[int]().union(*spans.values())
        rest = join_words([word for at, word in enumerate(words) if at not in named])
        # A single character is an ending, as in 舒适性.
        is_whole = named in spans.values() and (
            len(rest) <= may_be_unspaced(rest)
            or rest in listed.names["quality"]
            or is_function_word(rest, lang)
        )
        if is_whole or any(join_words(words) in listed.words[t] for t in spans):
            return [*spans]
    return []
