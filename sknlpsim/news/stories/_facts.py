"""Tell a reprint from other news that was written on the same template."""

from itertools import product

from sknlpsim.news.stories._pieces import split_pieces
from sknlpsim.text._tokens import letter_runs, may_be_unspaced, normalize_text, tokenize

_LEAD_CHARACTERS = 1500
# In a text of so few words, any changed word changes the news.
_MAX_HEADLINE_WORDS = 30
# Two mastheads or bylines share fewer plain words than two forms of one sentence do.
_MIN_SHARED_WORDS = 3
# A text's opening is its first piece of this many words; shorter ones are mastheads.
_MIN_OPENING_WORDS = 5


def tell_other_facts(left: str, right: str) -> bool:
    """Whether two nearly equal texts report different things.

    They do if one sentence has other names or numbers in each, or if their openings,
    which state the news, differ in a single word.
    """
    if left == right:
        return False
    pieces = [split_pieces(text[:_LEAD_CHARACTERS]) for text in (left, right)]
    if _differ_in_one_word(*map(_opening, pieces)):
        return True
    ours, theirs = map(set, pieces)
    is_headline = max(len(left.split()), len(right.split())) <= _MAX_HEADLINE_WORDS
    return any(
        _is_altered(*pair, is_headline)
        for pair in product(map(_words, ours - theirs), map(_words, theirs - ours))
    )


def _opening(pieces: list[str]) -> list[str]:
    """List the words of the first piece that is a sentence or a headline."""
    words = (letter_runs(normalize_text(piece).casefold()) for piece in pieces)
    return next((found for found in words if len(found) >= _MIN_OPENING_WORDS), [])


def _differ_in_one_word(left: list[str], right: list[str]) -> bool:
    """Whether a word was replaced or put in, as "rejects" or "not" would be.

    The first and last words do not count: there outlets add datelines and sources.
    """
    short, long = sorted([left, right], key=len)
    pairs = enumerate(zip(short, long, strict=False))
    place = next((index for index, (a, b) in pairs if a != b), 0)
    rests = short[place:], short[place + 1 :]
    return 0 < place < len(long) - 1 and long[place + 1 :] in rests


def _words(piece: str) -> dict[str, str]:
    """Map a piece's words in lower case to their spellings."""
    piece = normalize_text(piece)
    words = tokenize(piece) if may_be_unspaced(piece) else letter_runs(piece)
    return {word.casefold(): word for word in words}


def _is_altered(left: dict[str, str], right: dict[str, str], is_headline: bool) -> bool:
    shared = left.keys() & right.keys()
    if 2 * len(shared) < min(len(left), len(right)):
        return False
    n_plain = sum(is_headline or not left[word][0].isupper() for word in shared)
    # A word may be a name unless it is in lower case, so any may in Arabic or Chinese.
    return n_plain >= _MIN_SHARED_WORDS and all(
        any(is_headline or not side[word].islower() for word in side.keys() - shared)
        for side in (left, right)
    )
