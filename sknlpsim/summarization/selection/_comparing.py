"""Answer a question that compares two things from what is said of each."""

import re

import numpy as np

from sknlpsim._core.arrays import Array
from sknlpsim.summarization.topics._analysis import Analysis

_ASKS = (
    r"\b(?:differences?|distinctions?|compare|comparison|unterschiede?|différences?"
    r"|diferencias?|differenz[ae]|diferenças?|verschil|разница)\b"
)
_BETWEEN, _AND = "between|zwischen|entre|[tf]ra|tussen|между", "and|und|et|y|e|en|и"
_OR = "or|over|instead of|rather than"
_CHOOSES = (
    r"\b(?:(?:should \w+|when to|better to) (?:use|choose|pick|prefer|get|buy)"
    r"|which (?:one )?is (?:better|best)[,:]?)"
)
# In each, the group "asks" holds words that only say that the question compares.
_QUESTIONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<asks>{_ASKS}).*? (?:{_BETWEEN}) (?P<a>.+?) (?:{_AND}) (?P<b>.+)",
        r"(?P<asks>\b(?:compare|contrast)) (?P<a>.+?) (?:and|with|to) (?P<b>.+)",
        r"^(?:how (?:do|does|is|are) )?(?P<a>.+?) (?P<asks>vs\.?|versus"
        r"|differ(?:s|ent)? (?:from|than)|compared? (?:to|with)) (?P<b>.+)",
        r"(?P<asks>\b(?:distinguishes|separates)) (?P<a>.+?) from (?P<b>.+)",
        r"^(?:why )?(?:is|are) (?P<a>.+?) (?P<asks>(?:better|worse) than) (?P<b>.+)",
        rf"(?P<asks>{_CHOOSES}) (?P<a>.+?) (?:{_OR}) (?P<b>.+)",
        r"^how (?:do|are) (?P<a>.+?) and (?P<b>.+?) (?P<asks>differ(?:ent)?|compare)\b",
    )
]
_MAX_QUESTION_CHARACTERS = 300
# An answer may go on about a thing without naming it, so nothing is ruled out.
_NEITHER = 0.3


def compare(analysis: Analysis) -> tuple[Analysis, Array] | None:
    """Focus on the two things, with a factor for each score; None if none compare."""
    query = " ".join(analysis.topic.query.split())
    opening = query[:_MAX_QUESTION_CHARACTERS]
    found = next(filter(None, (form.search(opening) for form in _QUESTIONS)), None)
    if found is None:
        return None
    named = _names(analysis, found["a"]) | _names(analysis, found["b"])
    factors = np.where(named | ~named.any(), 1, _NEITHER)
    query = query[: found.start("asks")] + query[found.end("asks") :]
    return analysis.focused(query, factors), factors


def _names(analysis: Analysis, thing: str) -> Array:
    """Whether each sentence names a thing, which may be a sign or a word like "is"."""
    if (named := analysis.holds([thing])).any():
        return named
    spelled = re.compile(rf"(?<!\w){re.escape(thing.strip('?.` '))}(?!\w)")
    return np.array([bool(spelled.search(s.trimmed)) for s in analysis.sentences])
