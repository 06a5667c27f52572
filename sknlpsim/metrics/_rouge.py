"""The units that ROUGE counts, and their overlap."""

import re
from collections import Counter
from collections.abc import Sequence

import regex

from sknlpsim.text._tokens import UNSPACED, normalize_text, stem, tokenize

VARIANTS = ("1", "2", "su4")
# SU4 pairs tokens with up to four others between them.
SU4_MAX_DISTANCE = 5

_PERL_TOKEN = re.compile(r"[A-Za-z0-9]+")
_PERL_LONGEST_UNSTEMMED = 3
_UNSPACED_CHARACTER = regex.compile(rf"[{UNSPACED}]")

Units = Counter[tuple[str, ...]]


def unicode_tokens(text: str, lang: str | None) -> list[str]:
    """Split any script, by character where it has no spaces, and stem for `lang`."""
    tokens = tokenize(_UNSPACED_CHARACTER.sub(r" \g<0> ", normalize_text(text)))
    return tokens if lang is None else stem(tokens, lang)


def perl_tokens(text: str, stemmed: bool) -> list[str]:
    """Split and stem as ROUGE-1.5.5.pl does, which drops all but ASCII."""
    tokens = [token.lower() for token in _PERL_TOKEN.findall(text)]
    if not stemmed:
        return tokens
    return [
        root if len(token) > _PERL_LONGEST_UNSTEMMED else token
        for token, root in zip(tokens, stem(tokens, "porter"), strict=True)
    ]


def count_units(tokens: Sequence[str], variant: str) -> Units:
    """Count words ("1"), adjacent pairs ("2"), or nearby pairs and words ("su4")."""
    if variant == "1":
        return Counter(zip(tokens))
    # The Perl program leaves out the last unigram, and published figures follow it.
    units: Units = Counter(zip(tokens[:-1]) if variant == "su4" else ())
    for distance in range(1, 1 + (SU4_MAX_DISTANCE if variant == "su4" else 1)):
        units.update(zip(tokens, tokens[distance:], strict=False))
    return units


def overlap(references: Sequence[Units], summary: Units, measure: str) -> float:
    """Precision, recall or F, with hits and counts pooled over the references."""
    hits = sum((reference & summary).total() for reference in references)
    wanted = sum(reference.total() for reference in references)
    offered = summary.total() * len(references)
    size = {"precision": offered, "recall": wanted, "f": (offered + wanted) / 2}
    return hits / size[measure] if hits else 0.0
