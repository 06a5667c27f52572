"""Find the cues of SRT and WebVTT, and refuse a broken one.

pysubs2 would skip a broken cue, and take WebVTT's identifiers, notes and times of words
for text or for new cues.
"""

import re
import reprlib
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NoReturn

from sknlpsim.io._cues import Cue, without_slips

_TIME = r"(?:(\d\d?):)?([0-5]?\d):([0-5]?\d)(?:[.,](\d{1,3}))?"
_TIMES = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?:\s+[\w-]+:\S+)*")
# An arrow beside a time, or two exact times without one.
_MEANT_AS_TIMES = re.compile(
    r"-?\d+:\S{1,20}\s*+[-–—]*+>|\S{0,20}\s*+-->\s*(?:\d+:|$)|\d+:\d+:\d+[.,]\d+\s*(?:-|\d+:)"
)
_NO_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_OPENS_AS_SUBTITLES = re.compile(rf"\s*(?:WEBVTT\b|1\s+{_TIME}\s*-->)")

Line = tuple[int, str]  # With its number.


def looks_like_subtitles(text: str) -> bool:
    """Whether a text of unknown format opens as SRT or WebVTT does."""
    return _OPENS_AS_SUBTITLES.match(text) is not None


def subtitle_cues(text: str, name: str) -> list[Cue]:
    """Read the cues of either format, whatever the file's `name` says."""
    # Files that were joined keep their byte-order marks.
    stripped = map(str.strip, text.replace("\ufeff", "").split("\n"))
    lines = [*enumerate(stripped, start=1)]
    is_vtt = text.lstrip().startswith("WEBVTT")
    timed = [at for at, (_, line) in enumerate(lines) if _TIMES.fullmatch(line)]
    header, *bodies = (
        [*_text(lines[after + 1 : stop], name, is_vtt, has_next=stop < len(lines))]
        for after, stop in pairwise([-1, *timed, len(lines)])
    )
    if header:
        _refuse(header, name)
    cues = []
    for at, body in zip(timed, bodies, strict=True):
        times = re.findall(_TIME, lines[at][1])[:2]
        start, end = without_slips(*(_seconds(*time) for time in times))
        if end < start:
            raise ValueError(f"{name}:{at + 1}: the cue ends before it starts.")
        cues.append(Cue(start, end, [text for _, text in body]))
    return cues


def _text(lines: list[Line], name: str, is_vtt: bool, has_next: bool) -> Iterator[Line]:
    """Take a cue's text from all that stands between its times and the next cue's."""
    blocks = [[*run] for full, run in groupby(lines, lambda x: bool(x[1])) if full]
    if has_next and blocks and _ends_in_identifier(lines, blocks[-1], is_vtt):
        blocks[-1].pop()
    for index, block in enumerate(filter(None, blocks)):
        stands_apart = index > 0 or block[0] != lines[0]
        is_first = block[0][0] == 1
        if is_vtt and (stands_apart or is_first) and _NO_CUE.match(block[0][1]):
            continue
        for line in block:
            if _MEANT_AS_TIMES.match(line[1]):
                _refuse([line], name)
        # SRT has no standard, and some writers leave blank lines inside a text.
        is_numbered = stands_apart and block[0][1].isdecimal() and (index or block[1:])
        if is_numbered or (index and is_vtt):
            _refuse(block, name)
        yield from block


def _ends_in_identifier(lines: list[Line], last: list[Line], is_vtt: bool) -> bool:
    """Whether the last line before a cue's times is that cue's number or name."""
    text = last[-1][1]
    if not is_vtt:
        return text.isdecimal()
    is_alone = len(last) == 1 and last[0] != lines[0]
    if last[-1] != lines[-1]:
        return is_alone and text.isdecimal()
    return text.isdecimal() or (is_alone and not _MEANT_AS_TIMES.match(text))


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    whole = 3600 * int(hours or 0) + 60 * int(minutes) + int(seconds)
    return float(f"{whole}.{fraction}")


def _refuse(lines: list[Line], name: str) -> NoReturn:
    """Name the line that should have held the times: the first but for a number."""
    line = next((line for line in lines if not line[1].isdecimal()), lines[0])
    raise ValueError(
        f"{name}:{line[0]}: broken cue. Expected its times, such as "
        f"00:01:02,500 --> 00:01:04,000; got {reprlib.repr(line[1])}."
    )
