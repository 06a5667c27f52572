"""Find names without a model, by their capital letters."""

import regex

# A capital starts a word unless a cased letter precedes it: Chinese may, "iPhone" not.
_WORD = r"[\p{Lu}\p{Lt}][\p{Lu}\p{Ll}\p{M}\d]*+"
_RUN = regex.compile(
    rf"(?<![\p{{Lu}}\p{{Ll}}\p{{M}}]){_WORD}(?:(?:[ \xa0]+|[-'’]){_WORD})*"
)
_SENTENCE_END = frozenset(".!?:…\n\r")
_OPENING_MARKS = " \t\xa0\"'“”‘’„«»()[]¿¡—–-"
_LOOKBACK = 8


def capitalized_runs(text: str) -> list[tuple[str, bool]]:
    """Find each run of capitalised words, and whether it opens a sentence."""
    runs = []
    for match in _RUN.finditer(text):
        start = match.start()
        before = text[max(0, start - _LOOKBACK) : start].rstrip(_OPENING_MARKS)
        runs.append((match[0], not before or before[-1] in _SENTENCE_END))
    return runs
