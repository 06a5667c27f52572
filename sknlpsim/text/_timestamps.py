"""Times in a recording, as people write them under a video."""

import re

TIMESTAMP = r"(?:\d{1,2}:[0-5]\d|\d{1,3}):[0-5]\d(?:[.,]\d{1,3})?"


def seconds_of(text: str) -> float | None:
    """Read "12:34" or "1:02:03.5"; None if it is no such time."""
    if not re.fullmatch(TIMESTAMP, text.strip()):
        return None
    parts = text.replace(",", ".").split(":")
    return sum(float(part) * 60**place for place, part in enumerate(parts[::-1]))


def timestamp(seconds: float) -> str:
    """Write whole seconds, with hours only if there are any."""
    minutes, rest = divmod(int(seconds), 60)
    hours = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return f"{hours}:{rest:02}"
