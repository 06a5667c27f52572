"""Find the lines and sentences that recur under unrelated articles."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cache, lru_cache
from itertools import chain, combinations, filterfalse, takewhile
from statistics import median, mode
from typing import TypedDict

import numpy as np

from sknlpsim.news.stories._pieces import Pieces, key_of, split_pieces
from sknlpsim.text._characters import letter_sums
from sknlpsim.text._documents import Document, prose_of
from sknlpsim.text._tokens import normalize_text, tokenize

# A footer that no mark sets off is found as words with which several articles end.
# Fewer words, or fewer articles, could end alike by chance. Two articles are enough if
# those sentences also begin with the same words, as a template does.
_MIN_ENDING_WORDS, _MAX_ENDING_WORDS, _MIN_ENDING_HOLDERS = 4, 40, 3
_MIN_OPENING_WORDS = 2

# A feed keeps this many pieces of earlier boilerplate, so that the model stops growing.
_REMEMBERED_PIECES = 2_000
# A piece is judged by a sample of the articles that hold it, and by their beginnings.
_SAMPLE_HOLDERS = 6
_JUDGED_CHARACTERS = 1000
# An article has a subject of its own if it has this many words that the shared part
# lacks, and they are this share of that part. Less is a masthead on a reprint.
_MIN_OWN_WORDS, _MIN_OWN_SHARE = 3, 1 / 6
# A word with a capital counts for less, since mastheads and bylines are made of them.
_CAPITALIZED_WEIGHT = 2 / 3
# A title can tell a subject in two plain words, but "Valley Post" tells none.
_MIN_TITLE_WORDS = 1.5
# Articles are unrelated if they share less than this part of their own words.
_MAX_UNRELATED_OVERLAP = 0.12
_LONG_WORD = re.compile(r"[^\W\d_]\w{3,}")
# The scripts of South and East Asia, whose words are short.
_SHORT_WORD_SCRIPT = re.compile("[\u0900-\u1dff\u2e80-\U0010ffff]")


class Boilerplate(TypedDict):
    """What to remove from a text, as keys of its pieces."""

    pieces: list[str]
    openings: dict[str, str]  # For the end of a template, the words that open it.


def find_boilerplate(pieces: Pieces, titles: Sequence[str] = ()) -> Boilerplate:
    """Learn the pieces that several texts hold, though they share nothing else.

    `titles` are those with which the texts open, or "" for a text without one.
    """
    _, alike, sizes = np.unique(pieces.sums, return_inverse=True, return_counts=True)
    may_recur = (sizes[alike] > 1) | (pieces.sums == 0)
    keys = pieces.keys(may_recur | pieces.last_of_each(~may_recur))
    by_text = dict(zip(pieces.texts, zip(keys, pieces.parts, strict=True), strict=True))
    articles = [dict(zip(k, parts[::2], strict=True)) for k, parts in by_text.values()]
    for article in articles:
        article.pop("", None)
    title_of = dict(zip(pieces.texts, titles, strict=False))
    titles = [title_of.get(text, "") for text in by_text]
    counts = Counter(chain.from_iterable(articles))
    openings = _split_off_endings(articles, counts)
    recurring = {key for key, count in counts.items() if count > 1}
    holders = defaultdict(list)
    for row, article in enumerate(articles):
        for key in recurring.intersection(article):
            holders[key].append(row)
    long_words = lru_cache(maxsize=4096)(_long_words)

    # The sentences of a reprint have the same holders, and so one verdict.
    @cache
    def are_unrelated(rows: tuple[int, ...], count: int) -> bool:
        sample = [(articles[row], titles[row]) for row in rows]
        return _are_unrelated(sample, counts, count, long_words)

    found = {
        key
        for key, rows in holders.items()
        if are_unrelated(tuple(rows[:: len(rows) // _SAMPLE_HOLDERS + 1]), counts[key])
    }
    return Boilerplate(
        pieces=sorted(found),
        openings={
            key: words for key, words in openings.items() if words and key in found
        },
    )


def remembered(known: Boilerplate, found: Boilerplate) -> Boilerplate:
    """Add what was found now, and of the rest keep what was found last."""
    is_found = set(found["pieces"]).__contains__
    earlier = [*filterfalse(is_found, known["pieces"])][-_REMEMBERED_PIECES:]
    openings = {
        key: known["openings"][key] for key in earlier if key in known["openings"]
    }
    return Boilerplate(
        pieces=earlier + found["pieces"], openings=openings | found["openings"]
    )


def without_boilerplate(pieces: Pieces, boilerplate: Boilerplate) -> list[str]:
    """Remove it from each text, unless the text holds nothing else."""
    unwanted, openings = set(boilerplate["pieces"]), boilerplate["openings"]
    if not unwanted:
        return list(pieces.texts)
    may_go = np.isin(pieces.sums, letter_sums([*unwanted, ""]))
    keys = pieces.keys(may_go | pieces.last_of_each(~may_go))
    last_words = {*map(_last_words, unwanted)}
    return [
        _strip(text, parts, own, unwanted, openings)
        if not unwanted.isdisjoint(own) or _last_words(_last(own)) in last_words
        else text
        for text, parts, own in zip(pieces.texts, pieces.parts, keys, strict=True)
    ]


# A feed that gets one article at a time asks about the same recent ones in each call.
@lru_cache(maxsize=1024)
def endings_of(text: str, title: str | None = None) -> frozenset[str]:
    """List how an article's pieces end. Those that share boilerplate share an end."""
    keys = map(
        key_of, split_pieces(prose_of(Document(text, title=title, format="text")))
    )
    return frozenset(map(_last_words, filter(None, keys)))


def _last(keys: list[str]) -> str:
    return next(filter(None, reversed(keys)), "")


def _last_words(key: str) -> str:
    return " ".join(key.rsplit(" ", _MIN_ENDING_WORDS)[-_MIN_ENDING_WORDS:])


def _endings(key: str) -> list[str]:
    """List the ways in which a piece ends, the longest first."""
    words = key.rsplit(" ", _MAX_ENDING_WORDS)
    return [" ".join(words[i:]) for i in range(1, len(words) - _MIN_ENDING_WORDS + 1)]


def _split_off_endings(
    articles: list[dict[str, str]], counts: Counter[str]
) -> dict[str, str]:
    """Split a shared footer off the last sentence of each article, in place.

    This finds a footer that no mark sets off, and a template such as "The post ...
    appeared first on". Return, for each footer, the words that open its template.
    """
    by_last_words = defaultdict(list)
    for pieces in articles:
        if last := next((key for key in reversed(pieces) if counts[key] == 1), None):
            by_last_words[_last_words(last)].append((pieces, last))
    openings = {}
    for group in (group for group in by_last_words.values() if group[1:]):
        shared = Counter(ending for _, last in group for ending in _endings(last))
        enough = max(2, len(group) / 4)
        by_ending = defaultdict(list)
        for pieces, last in group:
            if ending := next((e for e in _endings(last) if shared[e] >= enough), None):
                by_ending[ending].append((pieces, last))
        for ending, members in by_ending.items():
            opening = _common_opening([last for _, last in members])
            n_words = ending.count(" ") + 1
            words = members[0][0][members[0][1]].split()
            # Sentences end alike too, but a footer begins with a capital.
            while not opening and n_words and words[-n_words].islower():
                n_words -= 1
            is_few = len(members) < _MIN_ENDING_HOLDERS
            if n_words < _MIN_ENDING_WORDS or (is_few and not opening):
                continue
            ending = " ".join(ending.split(" ")[-n_words:])
            openings[ending] = opening
            counts[ending] += len(members)
            for pieces, last in members:
                words = pieces[last].split()
                pieces[last] = " ".join(words[_n_words(opening, last) : -n_words])
                pieces[ending] = " ".join(words[-n_words:])
    return openings


def _common_opening(keys: list[str]) -> str:
    """Give the words with which most of the pieces begin, if they are enough."""
    split = [key.split(" ") for key in keys]
    usual = mode(tuple(words[:_MIN_OPENING_WORDS]) for words in split)
    alike = [words for words in split if tuple(words[:_MIN_OPENING_WORDS]) == usual]
    shared = takewhile(lambda words: len({*words}) == 1, zip(*alike, strict=False))
    return " ".join(w[0] for w in shared) if len(alike) > max(1, len(keys) / 2) else ""


def _n_words(opening: str, key: str) -> int:
    return len(opening.split()) * key.startswith(f"{opening} ")


def _are_unrelated(
    holders: list[tuple[dict[str, str], str]],
    counts: Counter[str],
    count: int,
    long_words: Callable[[str], set[str]],
) -> bool:
    """Whether the articles that hold a piece are on different subjects.

    Each comes as its pieces and its title. `count` articles hold the piece in all, and
    an article's own text is made of the pieces that at most half as many hold.
    """
    subjects: list[set[str]] = []
    needed = max(2, len(holders) / 2)
    for index, (pieces, title) in enumerate(holders):
        if len(subjects) + len(holders) - index < needed:
            return False
        own = " ".join([p for key, p in pieces.items() if 2 * counts[key] <= count])
        if not (own_words := long_words(own)):
            continue
        shared = " ".join([p for key, p in pieces.items() if 2 * counts[key] > count])
        if _has_own_subject(own, shared, title, long_words):
            subjects.append(own_words)
    if len(subjects) < needed:
        return False
    overlaps = [len(a & b) / min(len(a), len(b)) for a, b in combinations(subjects, 2)]
    return median(overlaps) < _MAX_UNRELATED_OVERLAP


def _has_own_subject(
    own: str, shared: str, title: str, long_words: Callable[[str], set[str]]
) -> bool:
    """Whether an article's own text is its news, and not a masthead or a new title."""
    own_words, shared_words = long_words(own), long_words(shared)
    novel = own_words - shared_words
    # A reprint's new title repeats words of its text.
    if len(novel) <= 2 * len(own_words - novel):
        return False
    enough = max(_MIN_OWN_WORDS, _MIN_OWN_SHARE * len(shared_words))
    if _CAPITALIZED_WEIGHT * len(novel) >= enough:
        return True
    weight, title_words = _weight(novel, own), long_words(title)
    # A short headline still says more than the outlet's name that follows it.
    is_plain = any(word.islower() for word in own.split() if word in novel)
    says_more = is_plain and _weight(shared_words, shared) < weight
    # A title that has no word in common with its text stands over a paywall notice.
    is_unlike = title_words <= novel and _weight(title_words, title) >= _MIN_TITLE_WORDS
    return weight >= enough or says_more or is_unlike


def _weight(words: set[str], text: str) -> float:
    """Count some words of a text, of which the capitalised ones count for less."""
    capitalized = _long_words(" ".join(filter(str.istitle, text.split())))
    return len(words) - (1 - _CAPITALIZED_WEIGHT) * len(words & capitalized)


def _long_words(text: str) -> set[str]:
    """Leave out numbers, and most function words without knowing the language."""
    text = text[:_JUDGED_CHARACTERS]
    if text.isascii() or not _SHORT_WORD_SCRIPT.search(text):
        return {*_LONG_WORD.findall(normalize_text(text).lower())}
    words = tokenize(text)
    return {w for w in words if (len(w) > 3 or w > "\u0900") and not w.isdigit()}


def _strip(
    text: str,
    parts: list[str],
    own: list[str],
    keys: Collection[str],
    openings: dict[str, str],
) -> str:
    parts, at_end = [*parts, ""], True
    for i in range(len(parts) - 2, -1, -2):
        key = own[i // 2]
        if key in keys:
            parts[i : i + 2] = "", "\n" * ("\n" in parts[i + 1])
            # The mark that set off an outlet's name goes with it.
            ends_line = parts[i + 1] or at_end
            if i and ends_line and parts[i - 2].endswith(" "):
                parts[i - 2 : i] = parts[i - 2].rstrip(), ""
        elif key and at_end:
            at_end = False
            if ending := next((e for e in _endings(key) if e in keys), None):
                first = _n_words(openings.get(ending, ""), key)
                kept = parts[i].split()[first : -ending.count(" ") - 1]
                parts[i] = " ".join(kept)
    stripped = "".join(parts)
    if len(stripped) == len(text) or not any(map(str.isalnum, stripped)):
        return text
    return stripped.strip()
