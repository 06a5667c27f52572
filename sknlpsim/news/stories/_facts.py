"""Tell a reprint from other news that was written on the same template."""

from itertools import product

from sknlpsim.news.stories._pieces import split_pieces
from sknlpsim.text._tokens import letter_runs, may_be_unspaced, normalize_text, tokenize

_LEAD_CHARACTERS = 1500
# In a text of so few words, one other word is other news.
_MAX_HEADLINE_WORDS = 30
# Two mastheads or bylines share fewer plain words than two forms of one sentence do.
_MIN_SHARED_WORDS = 3


def tell_other_facts(left: str, right: str) -> bool:
    """Whether two like texts put other names or numbers in the same sentence."""
    if left == right:
        return False
    ours, theirs = ({*split_pieces(text[:_LEAD_CHARACTERS])} for text in (left, right))
    is_headline = max(len(left.split()), len(right.split())) <= _MAX_HEADLINE_WORDS
    return any(
        _is_altered(*pair, is_headline)
        for pair in product(map(_words, ours - theirs), map(_words, theirs - ours))
    )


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
