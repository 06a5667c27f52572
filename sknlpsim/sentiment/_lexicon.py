"""Lexicons of word sentiment."""

import os
import re
import reprlib
from collections import defaultdict
from functools import cache
from importlib.resources import files
from pathlib import Path
from statistics import fmean
from typing import Any

from sknlpsim._core.checks import check_number
from sknlpsim._core.messages import option
from sknlpsim.text._tokens import normalize_text

VADER = "vader"
_VADER_RANGE = 4
_ENDINGS = {"n": ["s"], "v": ["s", "ed", "ing"], "a": ["er", "est"]}
_IRREGULAR = {
    "a": "bad worse worst, good better best",
    "v": "bear bore borne, bite bit bitten, bleed bled, blow blew blown, break broke "
    "broken, buy bought, fall fell fallen, fight fought, forget forgot forgotten, "
    "freeze froze frozen, lose lost, mislead misled, overpay overpaid, shine shone, "
    "steal stole stolen, stick stuck, sting stung, stink stank stunk, tear tore torn, "
    "wear wore worn, win won",
}
_FORMS = {
    (lemma, part): forms
    for part, listed in _IRREGULAR.items()
    for lemma, *forms in map(str.split, listed.split(","))
}
_SHORT_SYLLABLE = re.compile(r"(?:^|[^aeiou]|qu)[aeiou][^aeiouwxy]$")


def load_lexicon(lexicon: Any = VADER) -> dict[str, float]:
    """Read the sentiment of words from VADER, a SentiWordNet file or a mapping.

    Parameters
    ----------
    lexicon : "vader", path or mapping, default="vader"
        VADER's English lexicon; the path of a SentiWordNet 3 file, where a word's
        score is its positive less its negative score, averaged over its senses, and
        an inflected form finds its lemma's; or a mapping from single words to scores
        in [-1, 1].

    Returns
    -------
    scores : dict of str to float
        The score of each lower-case word, in [-1, 1].

    Examples
    --------
    >>> from sknlpsim.sentiment import load_lexicon
    >>> load_lexicon()["great"]
    0.775
    """
    if isinstance(lexicon, str) and lexicon == VADER:
        return dict(_read_vader())
    if isinstance(lexicon, str | os.PathLike) and Path(lexicon).is_file():
        return _read_sentiwordnet(Path(lexicon))
    if not hasattr(lexicon, "items"):
        raise ValueError(
            f'{option("lexicon")} is {reprlib.repr(lexicon)}; expected "vader", the '
            "path of an existing SentiWordNet file, or a mapping from words to scores."
        )
    if isinstance(lexicon, _Lemmas):
        return lexicon
    scores = {}
    for word, score in lexicon.items():
        check_number(score, f"lexicon[{word!r}]", low=-1, high=1)
        scores[normalize_text(str(word)).lower()] = float(score)
    return scores


def lexicon_scores(lexicon: Any) -> dict[str, float]:
    """Load a lexicon as a plain dict that lists every form, for a model to keep."""
    scores = load_lexicon(lexicon)
    return getattr(scores, "inflected", {}) | scores


class _Lemmas(dict[str, float]):
    """Lists lemmas, and answers for their inflected forms too."""

    inflected: dict[str, float]

    def __missing__(self, word: str) -> float:
        return self.inflected[word]

    def get(self, word: str, default: Any = None) -> Any:  # type: ignore[override]
        return super().get(word, self.inflected.get(word, default))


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
    senses, forms = defaultdict(list), defaultdict(list)
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    for number, line in enumerate(lines, start=1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            part, _, positive, negative, terms, *_ = line.split("\t")
            score = float(positive) - float(negative)
        except ValueError:
            raise ValueError(
                f"{path}:{number} is not a SentiWordNet line; expected POS, ID, "
                "PosScore, NegScore and SynsetTerms, separated by tabs."
            ) from None
        for term in terms.split():
            lemma = term.partition("#")[0].lower()
            senses[lemma].append(score)
            for form in inflections(lemma, part.strip()):
                forms[form].append(score)
    lemmas = _Lemmas({word: fmean(scores) for word, scores in senses.items()})
    lemmas.inflected = {word: fmean(scores) for word, scores in forms.items()}
    return lemmas


def inflections(lemma: str, part: str) -> list[str]:
    """List the forms of a noun "n", a verb "v" or an adjective "a"."""
    if not lemma.isalpha() or len(lemma) < 3:
        return []
    regular = [form for end in _ENDINGS.get(part, ()) for form in _with(lemma, end)]
    return regular + _FORMS.get((lemma, part), [])


def _with(lemma: str, ending: str) -> list[str]:
    if re.search("[^aeiou]y$", lemma) and ending != "ing":
        return [lemma[:-1] + ("ies" if ending == "s" else f"i{ending}")]
    if ending == "s":
        return [lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else "s")]
    if lemma.endswith("e") and not (ending == "ing" and lemma.endswith("ee")):
        return [lemma[:-1] + ending]
    if not _SHORT_SYLLABLE.search(lemma):
        return [lemma + ending]
    # Stress decides in a longer word; in a short one, "hated" is no form of "hat".
    is_long = len(re.findall("[aeiouy]+", lemma)) > 1
    return [lemma + lemma[-1] + ending, *[lemma + ending] * is_long]
