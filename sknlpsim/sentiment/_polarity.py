"""The polarity of a sentence, under negation."""

import re
from collections.abc import Mapping

from sknlpsim.text._markup import as_written
from sknlpsim.text._tokens import normalize_text, tokenize

# A negation reaches no further than its clause.
_CLAUSE_BREAK = re.compile(r"[,;:.!?()—]|\b(?:but|although|though|because)\b")
_NEGATION = re.compile(
    r"not?|never|none|nothing|nobody|neither|nor|cannot|without|hardly|barely|scarcely"
    r"|rarely|seldom|\w+n't|(?:do|does|did|is|was|are|were|ca|wo|would|could)nt"
)
_NEGATION_REACH = 4
# "It doesn't charge" complains without a word of sentiment.
_BARE_NEGATION = -0.1
# "Not only good" and "couldn't be happier" praise, though they hold a negation.
_FALSE_NEGATION = re.compile(
    r"\bnot (?:only|just)\b|\bno (?:doubt|wonder)\b"
    r"|\bcan ?(?:'t|not)(?= (?:\w+ ){1,4}enough\b(?! \w))"
    r"|\b(?:could|can) ?(?:n?'t|not) (?:be|have been|ask for)"
    r"(?= (?:more|better|worse|\w+ier)\b)"
)


def sentence_polarity(text: str, lexicon: Mapping[str, float]) -> float:
    """Add up the sentiment of a sentence's words, minding English negation.

    A negation reverses the next four words of its clause. If none of them has a score,
    as in "it doesn't charge", it counts as a mild complaint.

    Parameters
    ----------
    text : str
        The sentence.
    lexicon : mapping of str to float
        Word scores, as from :func:`load_lexicon`.

    Returns
    -------
    polarity : float
        Above zero for praise, below zero for complaint, zero for neither.

    Examples
    --------
    >>> from sknlpsim.sentiment import load_lexicon, sentence_polarity
    >>> sentence_polarity("The screen isn't great.", load_lexicon())
    -0.775
    """
    text = _FALSE_NEGATION.sub(" ", normalize_text(as_written(text)).lower())
    clauses = map(tokenize, _CLAUSE_BREAK.split(text))
    return sum((_clause_polarity(tokens, lexicon) for tokens in clauses), 0.0)


def _clause_polarity(tokens: list[str], lexicon: Mapping[str, float]) -> float:
    scores = [lexicon.get(token, 0.0) for token in tokens]
    negations = [i for i, token in enumerate(tokens) if _NEGATION.fullmatch(token)]
    signed = scores.copy()
    for position in negations:
        reach = slice(position + 1, position + 1 + _NEGATION_REACH)
        signed[position] = 0.0 if any(scores[reach]) else _BARE_NEGATION
        signed[reach] = [-score for score in scores[reach]]
    return sum(signed)
