"""Tell a reprint from other news that was written on the same template."""

from difflib import SequenceMatcher
from itertools import product

from sknlpsim.news.stories._pieces import PIECE_END
from sknlpsim.text._tokens import letter_runs, may_be_unspaced, normalize_text, tokenize

_MAX_CHARACTERS = 10_000
# Two mastheads or bylines share fewer plain words than two forms of one sentence do.
_MIN_SHARED_WORDS = 3
# So few plain words at the start or the end may deny the rest; more are a clause.
_MAX_DENIAL_WORDS = 2

Words = tuple[str, ...]


def tell_other_facts(left: str, right: str) -> bool:
    """Whether two nearly equal texts report different things.

    A reprint may add or drop sentences, or be cut short, but it changes no sentence.
    """
    if left == right:
        return False
    ours, theirs = (_sentences(text[:_MAX_CHARACTERS]) for text in (left, right))
    is_headline = len(ours) == len(theirs) == 1
    endings = [*ours][-1:] + [*theirs][-1:]
    return any(
        _is_changed(ours[a], theirs[b], is_headline)
        for a, b in product(ours.keys() - theirs, theirs.keys() - ours)
        if 2 * len({*a} & {*b}) >= min(len({*a}), len({*b}))
        and not (_is_cut_short(a, b, endings) or _is_cut_short(b, a, endings))
    )


def _sentences(text: str) -> dict[Words, list[str]]:
    """Map each piece's words in lower case to their spellings."""
    pieces = PIECE_END.split(normalize_text(text))[::2]
    spelled = (tokenize(p) if may_be_unspaced(p) else letter_runs(p) for p in pieces)
    return {(*map(str.casefold, words),): words for words in spelled if words}


def _is_cut_short(short: Words, long: Words, endings: list[Words]) -> bool:
    return short in endings and " ".join(long).startswith(" ".join(short))


def _is_changed(left: list[str], right: list[str], is_headline: bool) -> bool:
    ours, theirs = ([word.casefold() for word in words] for words in (left, right))
    edits = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    shared = [w for kind, a, b, *_ in edits if kind == "equal" for w in left[a:b]]
    n_plain = sum(is_headline or not word[0].isupper() for word in shared)
    for index, (kind, a, b, c, d) in enumerate(edits):
        words = left[a:b] + right[c:d]
        is_plain = any(not word[0].isupper() for word in words)
        # At either end, outlets add datelines and sources.
        if kind in ("insert", "delete") and index in (0, len(edits) - 1):
            is_plain = len(edits) == 2 and "".join(words).islower()
            is_plain &= len(words) <= _MAX_DENIAL_WORDS
        elif kind != "equal" and n_plain >= _MIN_SHARED_WORDS:
            return True
        if kind != "equal" and is_plain and n_plain:
            return True
    return False
