"""Choose the names that tell a story from the others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import log1p

from sknlpsim.news.features._name_terms import words_of
from sknlpsim.text.names._places import place_named
from sknlpsim.text.names._skeleton import romanize, skeleton

_NAMES_PER_STORY = 5
# Inflections and other languages change a word's ending.
_COMPARED_LETTERS = 5
# From this size on, a name in one article alone says nothing of the story.
_MIN_ARTICLES_TO_AGREE = 4

Key = tuple[str, ...]


def top_names(
    mentions: Sequence[list[str]],
    languages: Sequence[str],
    stories: Iterable[Iterable[int]],
) -> list[list[str]]:
    """Name each story, given as its rows, by what its own articles mention."""
    keyed = [
        [(key, name) for name in names if (key := _key(name, lang))]
        for names, lang in zip(mentions, languages, strict=True)
    ]
    holders = Counter(key for names in keyed for key in set(_with_short_forms(names)))
    rarity = {key: log1p(len(keyed) / count) for key, count in holders.items()}
    return [_top([keyed[row] for row in rows], rarity) for rows in stories]


@lru_cache(maxsize=2**16)
def _key(name: str, lang: str) -> Key:
    """Reduce a name to what its spellings share; a place is one unit."""
    if place := place_named(name, lang):
        return (place,)
    words = (skeleton(romanize(word))[:_COMPARED_LETTERS] for word in words_of(name))
    return tuple(filter(None, words))


def _with_short_forms(names: list[tuple[Key, str]]) -> list[Key]:
    """Count "Angela Merkel" for "Merkel" too."""
    return [key[start:] for key, _ in names for start in range(len(key))]


def _top(articles: list[list[tuple[Key, str]]], rarity: dict[Key, float]) -> list[str]:
    spellings: dict[Key, Counter[str]] = defaultdict(Counter)
    holders: Counter[Key] = Counter()
    uses: Counter[Key] = Counter()
    for names in articles:
        keys = _with_short_forms(names)
        holders.update(set(keys))
        uses.update(keys)
        for key, name in names:
            spellings[key][name] += 1
    # A name that several of the articles use tells more than one's favourite.
    left = sorted(spellings, key=lambda k: -holders[k] * log1p(uses[k]) * rarity[k])
    if len(articles) >= _MIN_ARTICLES_TO_AGREE:
        left = [key for key in left if holders[key] > 1] or left
    chosen: list[str] = []
    while left and len(chosen) < _NAMES_PER_STORY:
        key = _full_form(left[0], left, holders)
        english = key[0] if key[0] in spellings[key] and len(key) == 1 else None
        chosen.append(english or spellings[key].most_common(1)[0][0])
        left = [k for k in left if not (set(k) <= set(key) or set(key) <= set(k))]
    return chosen


def _full_form(key: Key, keys: list[Key], holders: Counter[Key]) -> Key:
    """Complete a single word, if half of the articles that use it do."""
    longer = [k for k in keys if len(key) == 1 < len(k) and key[0] in (k[0], k[-1])]
    best = max(longer, key=lambda k: (holders[k], -len(k)), default=key)
    return best if 2 * holders[best] >= holders[key] else key
