"""Find the lines and sentences that recur under unrelated articles."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations, filterfalse, takewhile
from statistics import median, mode
from typing import TypedDict

import numpy as np

from sknlpsim._core.numbering import find
from sknlpsim.news.stories._pieces import PIECE_END, Pieces, key_of, sums_of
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

_Article = dict[int, str]  # Its pieces, by their sums.


class Boilerplate(TypedDict):
    """What to remove from a text, as keys of its pieces."""

    pieces: list[str]
    openings: dict[str, str]  # For the end of a template, the words that open it.


def find_boilerplate(pieces: Pieces, titles: Sequence[str] = ()) -> Boilerplate:
    """Learn the pieces that several texts hold, though they share nothing else.

    `titles` are those with which the texts open, or "" for a text without one.
    """
    # A text that comes again word for word counts once.
    rows = [*{text: row for row, text in enumerate(pieces.texts)}.values()]
    is_counted = np.isin(pieces.row, rows) & (pieces.sums != 0)
    sums, sizes = np.unique(pieces.sums[is_counted], return_counts=True)
    recurs = is_counted & (find(sums[sizes > 1], pieces.sums) >= 0)
    held = zip(pieces.sums[recurs].tolist(), pieces.row[recurs].tolist(), strict=True)
    holders: dict[int, set[int]] = defaultdict(set)
    for piece, row in held:
        holders[piece].add(row)

    @cache
    def article(row: int) -> _Article:
        own = pieces.of(row)
        return dict(zip(pieces.sums[own].tolist(), pieces.written(own), strict=True))

    footers = _split_off_endings(
        pieces.last_keys(is_counted & ~recurs), article, holders
    )
    counts = Counter({piece: len(rows) for piece, rows in holders.items()})
    long_words = lru_cache(maxsize=4096)(_long_words)

    # The sentences of a reprint have the same holders, and so one verdict.
    @cache
    def are_unrelated(rows: tuple[int, ...], count: int) -> bool:
        sample = [(article(row), titles[row] if titles else "") for row in rows]
        return _are_unrelated(sample, counts, count, long_words)

    found = {}  # The words that open each, if it is a template.
    for piece, count in counts.items():
        sample = tuple(sorted(holders[piece])[:: count // _SAMPLE_HOLDERS + 1])
        if count > 1 and are_unrelated(sample, count):
            keys = Counter(key_of(article(row)[piece]) for row in sample)
            # Two pieces with the same letters in another order have one sum too.
            if piece in footers or len(keys) < len(sample):
                key, opening = footers.get(piece, (keys.most_common(1)[0][0], ""))
                found[key] = opening
    openings = {key: words for key, words in found.items() if words}
    return Boilerplate(pieces=sorted(found), openings=openings)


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
    texts, unwanted = list(pieces.texts), set(boilerplate["pieces"])
    if not unwanted:
        return texts
    goes = find(np.sort(sums_of([*unwanted])), pieces.sums) >= 0
    last_keys, last_words = pieces.last_keys(~goes), {*map(_last_words, unwanted)}
    for row, key in last_keys.items():  # The other texts hold nothing else.
        endings = _endings(key) if _last_words(key) in last_words else []
        ending = next(filter(unwanted.__contains__, endings), "")
        if ending or goes[pieces.of(row)].any():
            n_first = _n_words(boilerplate["openings"].get(ending, ""), key)
            kept = slice(n_first, -len(ending.split())) if ending else None
            texts[row] = _strip(texts[row], goes[pieces.of(row)].tolist(), kept)
    return texts


# A feed that gets one article at a time asks about the same recent ones in each call.
@lru_cache(maxsize=1024)
def endings_of(text: str, title: str | None = None) -> frozenset[str]:
    """List how an article's pieces end. Those that share boilerplate share an end."""
    prose = prose_of(Document(text, title=title, format="text"))
    keys = map(key_of, PIECE_END.split(prose)[::2])
    return frozenset(map(_last_words, filter(None, keys)))


def _last_words(key: str) -> str:
    return " ".join(key.rsplit(" ", _MIN_ENDING_WORDS)[-_MIN_ENDING_WORDS:])


def _endings(key: str) -> list[str]:
    """List the ways in which a piece ends, the longest first."""
    words = key.rsplit(" ", _MAX_ENDING_WORDS)
    return [" ".join(words[i:]) for i in range(1, len(words) - _MIN_ENDING_WORDS + 1)]


def _split_off_endings(
    last_keys: dict[int, str],
    article: Callable[[int], _Article],
    holders: dict[int, set[int]],
) -> dict[int, tuple[str, str]]:
    """Split a shared footer off the last sentence of each article, in place.

    This finds a footer that no mark sets off, and a template such as "The post ...
    appeared first on". Return each footer's key, and the words that open its template.
    """
    footers = {}
    for ending, rows in _shared_endings(last_keys):
        keys = [last_keys[row] for row in rows]
        opening, n_words = _common_opening(keys), ending.count(" ") + 1
        lasts = sums_of(keys).tolist()
        words = article(rows[0])[lasts[0]].split()
        # Sentences end alike too, but a footer begins with a capital.
        while not opening and n_words and words[-n_words].islower():
            n_words -= 1
        is_few = len(rows) < _MIN_ENDING_HOLDERS
        if n_words < _MIN_ENDING_WORDS or (is_few and not opening):
            continue
        ending = " ".join(ending.split(" ")[-n_words:])
        footer = int(sums_of([ending])[0])
        footers[footer] = ending, opening
        holders[footer].update(rows)
        for pieces, last, key in zip(map(article, rows), lasts, keys, strict=True):
            words = pieces[last].split()
            pieces[last] = " ".join(words[_n_words(opening, key) : -n_words])
            pieces[footer] = " ".join(words[-n_words:])
    return footers


def _shared_endings(last_keys: dict[int, str]) -> Iterator[tuple[str, list[int]]]:
    """Group rows by the longest ending that enough of their last pieces share."""
    by_last_words = defaultdict(list)
    for row, key in last_keys.items():
        by_last_words[_last_words(key)].append(row)
    for rows in (rows for rows in by_last_words.values() if rows[1:]):
        shared = Counter(ending for row in rows for ending in _endings(last_keys[row]))
        enough, by_ending = max(2, len(rows) / 4), defaultdict(list)
        for row in rows:
            endings = (e for e in _endings(last_keys[row]) if shared[e] >= enough)
            by_ending[next(endings, "")].append(row)
        yield from ((ending, own) for ending, own in by_ending.items() if ending)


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
    holders: list[tuple[_Article, str]],
    counts: Counter[int],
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


def _strip(text: str, goes: list[bool], kept: slice | None) -> str:
    """Remove some pieces, and cut the last of the rest down to its `kept` words."""
    parts, at_end = [*PIECE_END.split(text), ""], True
    for i in range(len(parts) - 2, -1, -2):
        if goes[i // 2]:
            parts[i : i + 2] = "", "\n" * ("\n" in parts[i + 1])
            # The mark that set off an outlet's name goes with it.
            ends_line = parts[i + 1] or at_end
            if i and ends_line and parts[i - 2].endswith(" "):
                parts[i - 2 : i] = parts[i - 2].rstrip(), ""
        elif at_end and key_of(parts[i]):
            at_end = False
            parts[i] = " ".join(parts[i].split()[kept]) if kept else parts[i]
    stripped = "".join(parts)
    return stripped.strip() if any(map(str.isalnum, stripped)) else text
