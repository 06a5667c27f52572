"""What a pile's words are used as: nouns, names of the product, or verdicts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, count, groupby, pairwise

from sknlpsim.sentiment._language_file import language
from sknlpsim.sentiment._phrases import BREAK, join_words, root_of
from sknlpsim.summarization.clauses._cutting import Clause
from sknlpsim.summarization.clauses._words import (
    is_telling,
    is_trouble,
    is_verdict,
    known_words,
    score_of,
    theme_list,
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
        self.lang, self.key = lang, language(lang).forms.key
        self._written = [(c.document, whole_words(c.words, lang)) for c in clauses]
        self.n_documents = len({clause.document for clause in clauses})
        words = [word for _, own in self._written for word in (*own, BREAK)]
        self._pairs, self._n_words = Counter(pairwise([BREAK, *words])), len(words)
        self._uses, self._spellings = Counter[str](), dict[str, str]()
        keys = dict[str, str]()
        for word, n_uses in Counter(words).most_common():
            keys[word] = key = self.key(word)
            self._uses[key] += n_uses
            self._spellings.setdefault(key, word)
        cued = self._cued = defaultdict[str, Counter[str]](Counter)
        names = (name for c in clauses for name in _inner_capitals(c.trimmed))
        cued["capital"].update(map(self.key, names))
        cues, empty = theme_list(lang).cues, function_words(lang)
        roles = {word: role for role in _ROLES for word in cues[role]}
        verbs = {*cues["after nouns"]}
        brands = {*filter(self._is_brand, cued["capital"])}
        for (first, second), n_uses in self._pairs.items():
            before, key = keys[first], keys[second]
            if first in roles:
                cued[roles[first]][key] += n_uses
            elif is_verdict(first, lang) and key == root_of(key):  # Not "love having".
                cued["before nouns"][key] += n_uses
            if second in verbs:
                cued["before nouns"][before] += n_uses
                cued["subject"][before] += n_uses
            is_end = second in verbs or second in empty or not second.isalpha()
            if is_end or is_verdict(second, lang):
                cued["ends"][before] += n_uses
            if before in brands:  # People write "the Fire stick".
                cued["brand"][key] += n_uses
        for at in compress(count(), map({*cues["before places"]}.__contains__, words)):
            cued["before places"].update({*map(self.key, words[at + 1 : at + 4])})

    @cached_property
    def writers(self) -> defaultdict[str, set[int]]:
        """The documents that hold each root of a key."""
        writers = defaultdict[str, set[int]](set)
        for document, words in self._written:
            for word in words:
                writers[root_of(self.key(word))].add(document)
        return writers

    def listed(self) -> dict[str, list[str]]:
        """The words of each listed theme, less those that name the product here."""
        cued = self._cued[cue := "before names"]
        names = {key for key in cued if self._is_often(cue, key, _LISTED_AFTER_THIS)}
        return {
            title: [word for word in words if self.key(word) not in names]
            for title, words in theme_list(self.lang).words.items()
        }

    def particular(self) -> Iterator[str]:
        """The terms that mark this pile and could be themes, the commonest first."""
        for key, _ in self._uses.most_common():
            if self._is_particular(key) and self._is_term(word := self._spellings[key]):
                yield word.capitalize() if self.lang in _CAPITALISES_NOUNS else word

    def is_noun(self, word: str) -> bool:
        """Whether the pile uses a word as a noun that could be a theme."""
        spelling = self._spellings.get(key := self.key(word))
        return spelling is not None and self._is_noun(key) and self._is_term(spelling)

    def is_subject(self, word: str) -> bool:
        """Whether something is said of a word, as in "Lockers are tiny"."""
        return self._cued["subject"][self.key(word)] > 0

    def _is_term(self, word: str) -> bool:
        root = root_of(key := self.key(word))
        # "Sweats" finds "sweating" too.
        is_form = root != key and is_trouble(self._spellings.get(root, ""), self.lang)
        is_other = is_form or self.is_name(word) or self.is_place(word)
        return is_telling(word, self.lang) and not is_other

    def relatives(self, word: str) -> list[str]:
        """The terms that mark this pile and have the root of a derived word."""
        root = root_of(own := self.key(word))
        keys = self._families.get(root, []) if root != own else []
        return [self._spellings[k] for k in keys if k != own and self._is_particular(k)]

    @cached_property
    def _families(self) -> dict[str, list[str]]:
        by_root = groupby(sorted(self._uses, key=root_of), root_of)
        return {root: [*keys] for root, keys in by_root}

    def in_full(self, word: str) -> str:
        """The phrase in which a word mostly stands, as "side effects"; or itself."""
        key = self.key(word)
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

    def _is_particular(self, key: str) -> bool:
        usual = known_words(self.lang).get(self._spellings[key], 0)
        return self._uses[key] >= _PARTICULAR * usual * self._n_words

    def is_place(self, word: str) -> bool:
        """Whether a word mostly says where the product is used: "in my kitchen"."""
        return self._share("before places", self.key(word)) > _AFTER_IN

    def is_name(self, word: str) -> bool:
        """Whether a word names the product or a brand, and so no part or quality."""
        return (
            self._is_brand(key := self.key(word))
            or self._is_often("brand", key, _AFTER_BRAND)
            or self._is_often("before names", key, _AFTER_THIS)
        )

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
        return not theme_list(self.lang).cues["before nouns"] or (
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
    commonest = Counter(clause.lang for clause in clauses).most_common()
    return {
        lang: Terms(lang, [clause for clause in clauses if clause.lang == lang])
        for lang, _ in commonest
    }


def _inner_capitals(text: str) -> list[str]:
    """The words with a capital inside a clause, unless all of its words have one."""
    found = _INNER_CAPITAL.findall(text)
    return found if len(found) < text.count(" ") else []
