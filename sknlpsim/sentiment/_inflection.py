"""The inflected forms of English words."""

import re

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
