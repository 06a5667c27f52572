"""What a pile's words are used as: nouns, names of the product, or verdicts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, count, pairwise

from sknlpsim._core.numbering import grouped, pick
from sknlpsim.sentiment._language_file import language
from sknlpsim.sentiment._phrases import BREAK, join_words, root_of
from sknlpsim.summarization.clauses._cutting import Clause
from sknlpsim.summarization.clauses._index import tagged
from sknlpsim.summarization.clauses._lists import theme_list
from sknlpsim.summarization.clauses._words import (
    is_telling,
    is_trouble,
    is_verdict,
    known_words,
    score_of,
    whole_words,
)
from sknlpsim.summarization.topics._analysis import function_words
from sknlpsim.text._tokens import may_be_unspaced

# Shares of a word's uses. A noun follows "the", seldom "very", and ends its phrase.
_AFTER_ARTICLE, _AFTER_PRONOUN, _ENDS_PHRASE = 0.15, 0.1, 0.5
# People say "this kettle", but hardly ever "this lid". "This price" is commoner.
_AFTER_THIS, _LISTED_AFTER_THIS = 0.08, 0.25
_CAPITALISED, _AFTER_BRAND, _AFTER_IN = 0.3, 0.6, 0.4
# A pile is about the words that it uses so many times as often as its language does.
_PARTICULAR = 10
_UNSPACED_SLACK = 0.8
_IN_PHRASE, _MIN_PHRASES = 0.7, 5
_ROLES = ("before nouns", "before other words", "before names")
_INNER_CAPITAL = re.compile(r"(?<=[^\W\d_] )[^\W\d_a-z][^\W\d_A-Z]+")
_CAPITALISES_NOUNS = ("de",)


class Terms:
    """The words of a pile's clauses in one language, and how each is used.

    A term is a word in all its forms, and goes by the commonest.
    """

    def __init__(self, lang: str, clauses: Sequence[Clause]) -> None:
        self.lang = lang
        cues = theme_list(lang)
        self.key = language(lang).forms.key
        empty = function_words(lang)
        words = [w for c in clauses for w in (*whole_words(c.words, lang), BREAK)]
        befores = Counter(zip([BREAK, *words], words, strict=False))
        self._uses, self._spellings = Counter[str](), dict[str, str]()
        for word, n_uses in Counter(words).most_common():
            self._uses[self.key(word)] += n_uses
            self._spellings.setdefault(self.key(word), word)
        self._n_words, self._pairs = len(words), befores
        self._cued = defaultdict[str, Counter[str]](Counter)
        roles = {word: role for role in _ROLES for word in cues.cue(role)}
        verbs = {*cues.cue("after nouns")}
        for (first, second), n_uses in befores.items():
            key = self.key(second)
            if first in roles:
                self._cued[roles[first]][key] += n_uses
            elif is_verdict(first, lang) and key == root_of(key):  # Not "love having".
                self._cued["before nouns"][key] += n_uses
            if second in verbs:
                self._cued["before nouns"][self.key(first)] += n_uses
            is_end = second in verbs or second in empty or not second.isalpha()
            if is_end or is_verdict(second, lang):
                self._cued["ends"][self.key(first)] += n_uses
        prepositions = {*cues.cue("before places")}
        for at in compress(count(), map(prepositions.__contains__, words)):
            self._cued["before places"].update({*map(self.key, words[at + 1 : at + 4])})
        names = (name for c in clauses for name in _inner_capitals(c.trimmed))
        self._cued["capital"].update(self.key(name.lower()) for name in names)
        brands = {word for word in {*words} if self._is_brand(self.key(word))}
        # People write "the Fire stick".
        self._cued["brand"].update(
            self.key(second) for first, second in pairwise(words) if first in brands
        )

    def nouns(self) -> Iterator[str]:
        """The terms that could be themes, the commonest first."""
        return (word for key, word in self._terms() if self._is_noun(key))

    def particular(self) -> Iterator[str]:
        """The terms of any kind that mark this pile, the commonest first."""
        return (word for key, word in self._terms() if self._is_particular(key))

    def relatives(self, word: str) -> list[str]:
        """The terms that mark this pile and have the root of a derived word."""
        own = self.key(word.lower())
        return [
            spelling
            for key, spelling in self._spellings.items()
            if root_of(key) == root_of(own) != own != key and self._is_particular(key)
        ]

    def is_subject(self, word: str) -> bool:
        """Whether a noun is one that this pile is about, and not one of any text."""
        return self._is_particular(self.key(word.lower()))

    def in_full(self, word: str) -> str:
        """The phrase in which a word mostly stands, as "side effects"; or itself."""
        key = self.key(word.lower())
        pair, n_uses = self._commonest_pairs.get(key, ((), 0))
        is_usual = n_uses >= max(_MIN_PHRASES, _IN_PHRASE * self._uses[key])
        return join_words(pair) if is_usual else word

    @cached_property
    def _commonest_pairs(self) -> dict[str, tuple[tuple[str, str], int]]:
        return {
            self.key(word): (pair, n_uses)
            for pair, n_uses in reversed(self._pairs.most_common())
            if n_uses >= _MIN_PHRASES and self._is_phrase(pair)
            # After a noun comes what is said of it, unless that is a part of the word.
            for word in pair[len(pair[1]) > 1 :]
        }

    def _is_phrase(self, pair: tuple[str, str]) -> bool:
        return is_trouble(join_words(pair), self.lang) or all(
            is_telling(word, self.lang) or (len(word) == 1 and may_be_unspaced(word))
            for word in pair
        )

    def _terms(self) -> Iterator[tuple[str, str]]:
        for key, _ in self._uses.most_common():
            word, root = self._spellings[key], root_of(key)
            # "Sweats" finds "sweating" too.
            is_form = root != key and is_trouble(
                self._spellings.get(root, ""), self.lang
            )
            is_other = is_form or self.is_name(word) or self.is_place(word)
            if not is_other and is_telling(word, self.lang):
                yield (
                    key,
                    word.capitalize() if self.lang in _CAPITALISES_NOUNS else word,
                )

    def _is_particular(self, key: str) -> bool:
        usual = known_words(self.lang).get(self._spellings[key], 0)
        return self._uses[key] >= _PARTICULAR * usual * self._n_words

    def is_place(self, word: str) -> bool:
        """Whether a word mostly says where the product is used: "in my kitchen"."""
        return self._share("before places", self.key(word.lower())) > _AFTER_IN

    def is_name(self, word: str, *, is_listed: bool = False) -> bool:
        """Whether a word names the product or a brand, and so no part or quality."""
        key = self.key(word.lower())
        follows_brand = self._is_often("brand", key, _AFTER_BRAND)
        if not is_listed and (self._is_brand(key) or follows_brand):
            return True
        share = _LISTED_AFTER_THIS if is_listed else _AFTER_THIS
        return self._is_often("before names", key, share)

    def _is_brand(self, key: str) -> bool:
        is_capitalised = self._share("capital", key) > _CAPITALISED
        return is_capitalised and self.lang not in _CAPITALISES_NOUNS

    def _is_noun(self, key: str) -> bool:
        if is_trouble(self._spellings[key], self.lang):  # They need no article.
            return True
        # Where there are no articles, the signs of a noun are rarer.
        slack = _UNSPACED_SLACK if may_be_unspaced(key) else 1
        has_article = self._is_often("before nouns", key, slack * _AFTER_ARTICLE)
        if self.lang in _CAPITALISES_NOUNS:
            return has_article and self._share("capital", key) > _CAPITALISED
        return not theme_list(self.lang).cues or (
            has_article
            and self._share("before other words", key) <= _AFTER_PRONOUN
            and self._share("ends", key) >= slack * _ENDS_PHRASE
            and not score_of(self._spellings[key], self.lang)
        )

    def _is_often(self, cue: str, key: str, share: float) -> bool:
        """In a small pile one use would be a large share, so it takes two."""
        return self._cued[cue][key] > 1 and self._share(cue, key) >= share

    def _share(self, cue: str, key: str) -> float:
        return self._cued[cue][key] / max(1, self._uses[key])


def terms_by_language(clauses: Sequence[Clause]) -> dict[str, Terms]:
    """Read the clauses of each language together, the commonest language first."""
    groups = grouped([clause.lang for clause in clauses])
    groups.sort(key=lambda group: -len(group[1]))
    return {lang: Terms(lang, pick(clauses, rows)) for lang, rows in groups}


def listed_words(terms: dict[str, Terms]) -> dict[str, list[str]]:
    """The tagged words of each listed theme, less the names of the product."""
    words = defaultdict[str, list[str]](list)
    for lang, own in terms.items():
        for name, listed in theme_list(lang).themes.items():
            kept = (w for w in listed.words if not own.is_name(w, is_listed=True))
            words[name] += [tagged(word, lang) for word in kept]
    return words


def _inner_capitals(text: str) -> list[str]:
    """The words with a capital inside a clause, unless all of its words have one."""
    found = _INNER_CAPITAL.findall(text)
    return found if len(found) < text.count(" ") else []
