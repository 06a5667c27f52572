"""What readers and segmenters both know of recordings: written times, and loops."""

import re
from itertools import groupby
from operator import eq

# In silence, Whisper writes one or two lines at least this often.
_LOOP = 5
_TIMESTAMP = r"(?:\d{1,2}:[0-5]\d|\d{1,3}):[0-5]\d(?:[.,]\d{1,3})?"


def seconds_of(text: str) -> float | None:
    """Read "12:34" or "1:02:03.5"; None if it is no such time."""
    if not re.fullmatch(_TIMESTAMP, text.strip()):
        return None
    parts = text.replace(",", ".").split(":")
    return sum(float(part) * 60**place for place, part in enumerate(parts[::-1]))


def timestamp(seconds: float) -> str:
    """Write whole seconds, with hours only if there are any."""
    minutes, rest = divmod(int(seconds), 60)
    hours = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return f"{hours}:{rest:02}"


def in_loops(texts: list[str]) -> list[bool]:
    """Whether each line or sentence is one of many repeats in a row."""
    looped = [False] * len(texts)
    for period in (1, 2):
        start = 0
        for repeats, run in groupby(map(eq, texts, texts[period:])):
            length = len([*run])
            if repeats and length + period >= _LOOP * period:
                looped[start : start + length + period] = [True] * (length + period)
            start += length
    return looped
