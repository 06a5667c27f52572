"""Lexicons of word sentiment, and the polarity of a sentence."""

import os
import re
import reprlib
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from statistics import fmean
from typing import Any

from sknlpsim._parameters import check_number
from sknlpsim.text._tokens import normalize_text, tokenize

VADER = "vader"
_VADER_RANGE = 4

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


def load_lexicon(lexicon: Any = VADER) -> dict[str, float]:
    """Read the sentiment of words from VADER, a SentiWordNet file or a mapping.

    Parameters
    ----------
    lexicon : "vader", path or mapping, default="vader"
        VADER's English lexicon; the path of a SentiWordNet 3 file, where a word's
        score is its positive less its negative score, averaged over its senses; or a
        mapping from single words to scores in [-1, 1].

    Returns
    -------
    scores : dict of str to float
        The score of each lower-case word, in [-1, 1].

    Examples
    --------
    >>> from sknlpsim.text import load_lexicon
    >>> load_lexicon()["great"]
    0.775
    """
    if isinstance(lexicon, str) and lexicon == VADER:
        return dict(_read_vader())
    if isinstance(lexicon, str | os.PathLike) and Path(lexicon).is_file():
        return _read_sentiwordnet(Path(lexicon))
    if not hasattr(lexicon, "items"):
        raise ValueError(
            f'lexicon is {reprlib.repr(lexicon)}; expected "vader", the path of an '
            "existing SentiWordNet file, or a mapping from words to scores."
        )
    scores = {}
    for word, score in lexicon.items():
        check_number(score, f"lexicon[{word!r}]", low=-1, high=1)
        scores[normalize_text(str(word)).lower()] = float(score)
    return scores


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
    >>> from sknlpsim.text import load_lexicon, sentence_polarity
    >>> sentence_polarity("The screen isn't great.", load_lexicon())
    -0.775
    """
    text = _FALSE_NEGATION.sub(" ", normalize_text(text).lower())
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


@cache
def _read_vader() -> dict[str, float]:
    text = (files("vaderSentiment") / "vader_lexicon.txt").read_text(encoding="utf-8")
    entries = (line.split("\t") for line in text.splitlines())
    # Emoticons never come out of the tokenizer.
    return {
        word: float(score) / _VADER_RANGE
        for word, score, *_ in entries
        if word.isalpha() and word.islower()
    }


def _read_sentiwordnet(path: Path) -> dict[str, float]:
    senses = defaultdict(list)
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    for number, line in enumerate(lines, start=1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            _, _, positive, negative, terms, *_ = line.split("\t")
            score = float(positive) - float(negative)
        except ValueError:
            raise ValueError(
                f"{path}:{number} is not a SentiWordNet line; expected POS, ID, "
                "PosScore, NegScore and SynsetTerms, separated by tabs."
            ) from None
        for term in terms.split():
            senses[term.partition("#")[0].lower()].append(score)
    return {word: fmean(scores) for word, scores in senses.items()}
