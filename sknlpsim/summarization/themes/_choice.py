"""Choose a pile's themes and their words: by discovery, or for the names given."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain, filterfalse, islice
from typing import Any

from sknlpsim.sentiment._phrases import join_words, split_words
from sknlpsim.summarization.clauses._index import (
    LOOSE,
    ThemeIndex,
    entry_in,
    language_of,
    tagged,
    untagged,
)
from sknlpsim.summarization.clauses._lists import theme_list, title_of
from sknlpsim.summarization.clauses._terms import listed_words, terms_by_language
from sknlpsim.summarization.clauses._words import (
    is_function_word,
    is_verdict,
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
_REFUTING = 3  # So many reviews, or half of a theme's.
# A word means its phrase if so many of its reviews have the phrase's other words.
_MIN_TOGETHER, _TOGETHER_SHARE, _OVER_CHANCE = 3, 1 / 3, 2

Themes = dict[str, list[str]]


class Lists:
    """The listed themes in a pile's languages, less what is to be ignored."""

    def __init__(self, pile: Pile, ignored: Sequence[str]) -> None:
        self.terms = terms_by_language(pile.clauses)
        self.languages = [lang for lang in self.terms if lang != UNDETERMINED]
        self._ignored = ThemeIndex({"": ignored})
        self._ignores = bool(ignored)
        self.words = listed_words(self.terms)

    def is_ignored(self, word: str) -> bool:
        """Whether the user's `ignore` holds a word."""
        return self._ignores and any(
            _themes_of(word, lang, self._ignored) for lang in self.languages
        )

    def for_user(self, words: Iterable[str]) -> list[str]:
        """Drop what is ignored, and the tags of the pile's main language."""
        main = tagged("", self.languages[0]) if self.languages else ""
        kept = filterfalse(self.is_ignored, words)
        return [*dict.fromkeys(word.removeprefix(main) for word in kept)]


def discover(
    pile: Pile, n_themes: int, ignored: Sequence[str], encoder: Any = None
) -> Themes:
    """Keep the listed themes and the other words on which most reviews take a side."""
    lists = Lists(pile, ignored)
    listed = _present(pile, lists, ignored)
    own, taken = defaultdict[str, list[str]](list), ThemeIndex(listed)
    phrases = dict[str, str]()
    for lang, terms in lists.terms.items():
        subjects = filter(terms.is_subject, terms.nouns())
        words = subjects if encoder is None else terms.particular()
        free = (word for word in words if not _themes_of(word, lang, taken))
        for word in islice(free, _MAX_NOUNS):
            own[word].append(tagged(word, lang))
            phrases.setdefault(word, terms.in_full(word))
    candidates = {**own, **listed}
    index, uses = ThemeIndex(candidates, ignored), Counter[str]()
    clauses = defaultdict[str, list[int]](list)
    for row, hits in enumerate(index.hits(pile.clauses)):
        for hit in hits:
            uses[hit.word] += 1
            clauses[index.titles[hit.theme]].append(row)
    weights = dict.fromkeys(clauses, 1.0)
    if encoder is not None:
        texts = [clause.trimmed for clause in pile.clauses]
        nouns = {noun for terms in lists.terms.values() for noun in terms.nouns()}
        groups, weights = gather_words(encoder, texts, clauses, listed, nouns)
        for title, others in groups.items():
            for other in others:
                candidates[title] = candidates[title] + candidates[other]
                clauses[title] += clauses[other]
    takes_side = (pile.sides.labels != "neutral") | pile.is_unjudged
    judges = {
        title: len({pile.documents[row] for row in clauses[title] if takes_side[row]})
        for title in weights
    }
    titles = (
        title
        for title in sorted(judges, key=lambda t: (-judges[t] * weights[t], t))
        if judges[title] >= (1 if title in listed else _MIN_NOUN_REVIEWS)
        and not lists.is_ignored(title)
    )
    return {
        title if title in listed else phrases[title]: lists.for_user(
            sorted(candidates[title], key=lambda word: -uses[word])
        )
        for title in islice(titles, n_themes)
    }


def complete(pile: Pile, names: Sequence[str], ignored: Sequence[str]) -> Themes:
    """Give each name the words of its listed themes, less those that name another."""
    lists, themes = Lists(pile, ignored), {}
    given = ThemeIndex({name: [name] for name in names})
    languages = [*dict.fromkeys([*lists.languages, "en"])]
    indexes = {
        lang: ThemeIndex({k: v.names for k, v in theme_list(lang).themes.items()})
        for lang in languages
    }
    for theme, name in enumerate(names):
        words = list[str]()
        for part in _parts(name, languages):
            if named := _listed_as(part, indexes):
                words += [word for listed in named for word in lists.words[listed]]
            elif " " in part:
                words += [tagged(LOOSE + part, lang) for lang in lists.languages]
                words += _short_for(part, [*filter(name.__ne__, names)], pile, lists)
            else:
                for lang in lists.languages:
                    forms = [part] * (part != name) + lists.terms[lang].relatives(part)
                    words += [tagged(form, lang) for form in forms]
        own = (w for w in words if _themes_of(w, language_of(w), given) <= {theme})
        themes[name] = [*dict.fromkeys([name, *lists.for_user(own)])]
    return themes


def unrefuted(
    pile: Pile,
    themes: Themes,
    named: Container[str],
    read: list[int],
    ignored: Sequence[str],
) -> Themes:
    """Drop each discovered theme that no label names, though its reviews were read."""
    index, speakers = ThemeIndex(themes, ignored), defaultdict[str, set[int]](set)
    for document, hits in zip(pile.documents, index.hits(pile.clauses), strict=True):
        for hit in hits:
            speakers[index.titles[hit.theme]].add(document)
    return {
        title: words
        for title, words in themes.items()
        if title in named
        or len(speakers[title].intersection(read))
        < min(_REFUTING, len(speakers[title]) / 2)
    }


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
    uses = Counter((index.titles[hit.theme], hit.word) for hit in hits)
    for (name, word), n_uses in uses.items():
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
    themes = Themes()
    for name in present:
        words = [word for word in own[name] if owners[word] == name]
        said = Counter({word: uses[name, word] for word in words})
        if title := _title(name, +said, lists):
            themes.setdefault(title, []).extend(words)
    return themes


def _title(name: str, said: Counter[str], lists: Lists) -> str:
    """The listed title if the pile bears it out, or else the word that it uses.

    There is none if that word only hints at the theme.
    """

    def share(test: Callable[[str, str], bool]) -> float:
        return (
            sum(n for w, n in said.items() if test(untagged(w), language_of(w)))
            / said.total()
        )

    def is_like_title(word: str, lang: str) -> bool:
        title = theme_list(lang).themes[name].names[0].lower()
        root = title[:2] if may_be_unspaced(title) else title.split()[0][:-1][:_ROOT]
        return root in word.lower()

    if (
        said.total() < _ENOUGH_USES
        or share(is_like_title) >= _NAMED_SHARE
        or share(_is_plain_verdict) >= _JUDGED_SHARE
    ):
        return title_of(name, lists.languages)
    names = [
        w for w in said if untagged(w) in theme_list(language_of(w)).themes[name].names
    ]
    usual = [word for word in names if said[word] >= _NAMED_SHARE * said.total()]
    word = max(usual or said, key=said.__getitem__)
    is_hint = untagged(word) in theme_list(language_of(word)).cue("weak words")
    return "" if is_hint else untagged(word).replace("_", "…").strip("=*")


def _is_plain_verdict(word: str, lang: str) -> bool:
    return is_verdict(word, lang) and word not in theme_list(lang).cue("weak words")


def _sign_weight(word: str, name: str, lists: Lists) -> float:
    """How far a word shows its theme: by naming it, or judging as "overpriced" does."""
    lang, word = language_of(word), untagged(word)
    names = theme_list(lang).themes[name].names
    if word not in names:
        return _is_plain_verdict(word, lang)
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


def _parts(name: str, languages: list[str]) -> list[str]:
    """ "Pay and benefits" names two things."""
    ands = [
        re.escape(word) for lang in languages for word in theme_list(lang).cue("and")
    ]
    parts = re.split(
        rf"[/&,+、]| (?:{'|'.join(ands)}) ", name.replace("_", " "), flags=re.IGNORECASE
    )
    return [*filter(None, map(str.strip, parts))]


def _short_for(
    phrase: str, others: list[str], pile: Pile, lists: Lists
) -> Iterator[str]:
    """Yield a phrase's rarest word, where the pile shows that it means the whole.

    "Tub" does if those who write it often write "hot" too. A word that names a listed
    theme, or is in another name, has a meaning of its own.
    """
    for lang in lists.languages:
        words = whole_words(split_words(phrase, lang), lang)
        words = [word for word in words if not is_function_word(word, lang)]
        if len(words) < 2:
            continue
        clauses = [clause for clause in pile.clauses if clause.lang == lang]
        finders = [ThemeIndex({"": [word]}).finder(lang) for word in words]
        writers = [{c.document for c in clauses if f.hits(c.words)} for f in finders]
        at = min(range(len(words)), key=lambda at: len(writers[at]))
        own, finder = writers.pop(at), finders[at]
        rest = set.intersection(*writers)
        chance = len(rest) / len({clause.document for clause in clauses})
        share = max(_TOGETHER_SHARE, _OVER_CHANCE * chance)
        names = chain(others, *(t.names for t in theme_list(lang).themes.values()))
        if (
            len(own & rest) >= max(_MIN_TOGETHER, share * len(own))
            and words[at] in map(str.lower, lists.terms[lang].nouns())
            and not any(finder.hits(split_words(name, lang)) for name in names)
        ):
            yield tagged(words[at], lang)


def _listed_as(name: str, indexes: dict[str, ThemeIndex]) -> list[str]:
    """The listed themes that all of a name stands for, in the first language with any.

    "Service charge" is no kind of service, but "sound quality" is the sound.
    """
    for lang, index in indexes.items():
        words, themes = split_words(name, lang), theme_list(lang).themes
        if not (hits := index.finder(lang).hits(words)):
            continue
        titles = [*dict.fromkeys(index.titles[hit.theme] for hit in hits)]
        named = {at for hit in hits for at in range(hit.start, hit.end)}
        rest = join_words([word for at, word in enumerate(words) if at not in named])
        spans = {
            title: {hit[2:] for hit in hits if index.titles[hit.theme] == title}
            for title in titles
        }
        is_one = any(own == {hit[2:] for hit in hits} for own in spans.values())
        # A single character is an ending, as in 舒适性.
        is_whole = is_one and (
            len(rest) <= may_be_unspaced(rest)
            or rest in themes["quality"].names
            or is_function_word(rest, lang)
        )
        if is_whole or any(join_words(words) in themes[t].others for t in titles):
            return titles
    return []


def _themes_of(word: str, lang: str, index: ThemeIndex) -> set[int]:
    """The themes that list all of a word or phrase."""
    words = split_words(entry_in(word, lang), lang)
    hits = index.finder(lang).hits(words)
    return {hit.theme for hit in hits if hit.end - hit.start == len(words)}
