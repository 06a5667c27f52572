"""Hide the marks that mislead a sentence splitter, without moving a character."""

import re

from sknlpsim.text._markup import BLOCKS, TAG

LINE_END = r"(?:\r\n|\r(?!\n)|[\n\x0b\x0c\x85\u2028])"

_END = ".!?…。！？"
_EMOJI = "\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
_FACE = r"[:;]-?[()DP](?![\w(])"
_NOTE = r"\d{1,3}(?:[,–-]\d{1,3}){0,9}"
_CLOSING = "\"'”’»›)\\]}）」』》"
# What follows a sentence's last mark and still belongs to it.
TRAILER = re.compile(
    rf"(?:[{_CLOSING}*_`⁰¹²³⁴-⁹†‡\ufe0f\u200d\u20e3]|[“‘«](?!\S)|\xa0?[ \u202f]?»(?!\w)"
    rf"|\[\^?(?:{_NOTE}|\d{{4}}|[a-z]|note \d{{1,3}}|citation needed)\]"
    rf"|(?<=[^\W\d]\.){_NOTE}(?=\s+[^\W\da-z])"
    rf"| ?(?:[{_EMOJI}]|{_FACE})|&(?:quot|nbsp|[rl]dquo|#\d+);|</\w+>| ?<br ?/?>)*+"
)

# Each alternative opens with a mark, so that the scan skips all other characters.
_MISLEADING = re.compile(
    rf"[{_END}(\"“`<:;\-\ud800-\udfff](?:"
    rf"(?<=[{_END}])(?=[^\sA-Z{_END}]| [^\w\"“])"
    rf"(?P<trailer>{TRAILER.pattern})(?<![{_END}])"
    # Brackets and short quotations inside a sentence hold no end of it.
    rf"|(?<=[\w,] \()(?=[^()\n]{{0,150}}?[.!?])"
    rf"(?P<aside>[^()\n]{{1,150}}+)(?<![:;-])(?=\))"
    rf"|(?<=[\w,] [\"“`])(?=[^\s][^\"“”`\n]{{0,50}}?[.!?] )"
    rf"(?P<quoted>[^\"“”`\n]{{1,60}}+)(?<![\s\d{_END}])(?=[\"”`])"
    r"|(?<=\w [:;])(?P<face>-?[()D])(?= [A-Z])"
    rf"|(?<=<)(?P<tag>{TAG.pattern[1:]})"
    rf"|(?<=[^\W\d]-)(?P<hyphen>{LINE_END})(?=[ \t]*[^\W\dA-Z])"
    r"|(?<=-)(?P<dash>-)|(?<=[\ud800-\udfff]))"
)
# sentencex pairs these up, and finds no end between an inch mark and the next.
_PAIRED = [*'"“”„‟«»‹›‘‚‛`()（）[]{}<>「」『』《》', " '"]
_LIST_NUMBER = re.compile(r"(\n[ \t]*\d{1,3})\.(?= )")
# For the sake of "ca. 40", sentencex ends no German sentence before a number.
_NUMBER_AFTER_WORD = re.compile(
    r"(\b(?!(?i:ab[bs]|art|bzw|evtl|exkl|gem|ggf|incl|inkl|kap|max|mind?|mio|mrd|tab"
    r"|tel|vgl|zzgl|abzgl|jan|feb|apr|aug|sept?|okt|nov|dez|\w{0,40}str)\.)"
    r"[^\W\d]{3,40}\. )\d"
)
_MARKS = re.compile(f"[{_END}]")
_GOES_ON = re.compile(r" ?[,;]| [^\W\dA-Z]")
_BREAKING_TAG = re.compile(rf"<(?:(br)|/(?!td)(?:{BLOCKS}))\b", re.IGNORECASE)


def mask(text: str, lang: str) -> str:
    """Return a text of the same length, in which a full stop means what it says."""
    text = _LIST_NUMBER.sub(r"\1 ", f"\n{_MISLEADING.sub(_masked, text)}")
    if lang == "de":
        text = _NUMBER_AFTER_WORD.sub(r"\1X", text)
    for mark in _PAIRED:
        if mark in text:
            text = text.replace(mark, " " * len(mark))
    return text[1:].removeprefix("'").rjust(len(text) - 1)


def _masked(match: re.Match[str]) -> str:
    found, kind = match[0], match.lastgroup
    if kind in ("aside", "quoted"):
        return _MARKS.sub(",", _MISLEADING.sub(_masked, found[1:]).rjust(len(found)))
    if kind == "trailer":
        # As in: "Is it good?" she asked.
        after = _GOES_ON.match(match.string, match.end())
        goes_on = after and found[-1] in _CLOSING and not after[0][-1].isupper()
        return ("," if goes_on else found[0]) + _line_ends(found).ljust(len(found) - 1)
    if kind == "face":
        return ".".rjust(len(found))
    return (_line_ends(found) if kind == "tag" else "" if kind else "\ufffd").ljust(
        len(found)
    )


def _line_ends(markup: str) -> str:
    """Put a line end for each ``<br>``, and a blank line for the end of a block."""
    return "".join("\n" if br else "\n\n" for br in _BREAKING_TAG.findall(markup))
