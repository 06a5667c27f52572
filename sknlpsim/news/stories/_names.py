"""Choose the names that tell a story from the others."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, compress, islice
from math import log1p

from sknlpsim._core.numbering import grouped, pick
from sknlpsim.text.names._capitalized import undotted
from sknlpsim.text.names._places import place_named
from sknlpsim.text.names._skeleton import as_strings, romanized, skeleton

_NAMES_PER_STORY = 5
# Inflections and other languages change a word's ending, so five letters count.
_ENDINGS = re.compile(rb"(?<=\w{5})\w+| s(?= )")
# From this size on, a name in one article alone says nothing of the story.
_MIN_ARTICLES_TO_AGREE = 4
# A key holds what a name's spellings share, word by word; a place is one word.
_BETWEEN = "|"


def top_names(
    mentions: Sequence[list[str]],
    languages: Sequence[str],
    stories: Iterable[tuple[list[int], str]],
) -> list[list[str]]:
    """Name each story, given as its rows and a language, by what they mention."""
    keys = _keys(mentions, languages)
    used = [*map(_with_short_forms, keys)]
    holders = Counter(chain.from_iterable(map(set, used)))
    rarity = {key: log1p(len(keys) / count) for key, count in holders.items()}
    named = []
    for rows, lang in stories:
        # The candidates come from the articles in this language, but all articles vote.
        writers = [row for row in rows if languages[row] == lang and keys[row]] or rows
        own_keys = [key for row in writers for key in keys[row]]
        own_names = [name for row in writers for name in mentions[row]]
        chosen = _top(own_keys, [used[row] for row in rows], rarity)
        named.append([_spelling(key, own_keys, own_names) for key in chosen])
    return named


def _keys(mentions: Sequence[list[str]], languages: Sequence[str]) -> list[list[str]]:
    """Give each mention its key, which is empty if it has no letter or digit."""
    names = [*{*chain(*mentions)}]
    reduced = as_strings(
        _ENDINGS.sub(b"", skeleton(romanized([*map(undotted, names)])))
    )
    spelled = dict(zip(names, (k.replace(" ", _BETWEEN) for k in reduced), strict=True))
    key_of = {
        lang: {
            n: place_named(n, lang) or spelled[n]
            for n in {*chain(*pick(mentions, rows))}
        }
        for lang, rows in grouped(languages)
    }
    return [
        [*map(key_of[lang].__getitem__, names)]
        for names, lang in zip(mentions, languages, strict=True)
    ]


def _with_short_forms(keys: list[str]) -> list[str]:
    """Count "Angela Merkel" for "Merkel" too."""
    forms = list(keys)
    while keys := [key.partition(_BETWEEN)[2] for key in keys if _BETWEEN in key]:
        forms += keys
    return forms


def _top(
    keys: list[str], articles: list[list[str]], rarity: dict[str, float]
) -> list[str]:
    uses, left = Counter(chain(*articles)), [*filter(None, dict.fromkeys(keys))]
    holders = (
        Counter(chain(*map(set, articles))) if articles[1:] else dict.fromkeys(uses, 1)
    )
    if len(articles) >= _MIN_ARTICLES_TO_AGREE:
        left = [key for key in left if holders[key] > 1] or left
    # A name that several of the articles use tells more than one's favourite.
    left.sort(key=lambda key: -holders[key] * log1p(uses[key]) * rarity[key])
    chosen: list[str] = []

    def is_new(key: str) -> bool:
        return not any(_nests(key, other) for other in chosen)

    for key in islice(filter(is_new, left), _NAMES_PER_STORY):
        forms = [form for form in left if key in form and is_new(form)]
        chosen.append(_full_form(key, forms, holders))
    return chosen


def _nests(key: str, other: str) -> bool:
    ours, theirs = set(key.split(_BETWEEN)), set(other.split(_BETWEEN))
    return ours <= theirs or theirs <= ours


def _full_form(key: str, keys: list[str], holders: dict[str, int]) -> str:
    """Complete a single word, if half of the articles that use it do."""
    if _BETWEEN in key:
        return key
    start, end = key + _BETWEEN, _BETWEEN + key
    longer = [k for k in keys if k.startswith(start) or k.endswith(end)]
    best = max(longer, key=lambda k: (holders[k], -k.count(_BETWEEN)), default=key)
    return best if 2 * holders[best] >= holders[key] else key


def _spelling(key: str, keys: list[str], names: list[str]) -> str:
    """Take a place's English name if an article uses it, or else the commonest."""
    written = [*compress(names, map(key.__eq__, keys))]
    # A capital may be due to the start of a sentence, but a small letter is meant.
    written = [name for name in written if name[0].islower()] or written
    return key if key in written else max(dict.fromkeys(written), key=written.count)
