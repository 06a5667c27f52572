"""Find the cues in the JSON that Whisper and its ports write."""

import reprlib
from contextlib import suppress
from typing import Any

from sknlpsim.io._cues import Cue
from sknlpsim.io._header import Row
from sknlpsim.text._documents import are_times

# The list of segments, as Whisper, whisper.cpp and transformers name it.
_LISTS = ("segments", "transcription", "chunks")
_SEGMENT_KEYS = {
    *("start", "end", "text", "id", "seek", "tokens", "temperature", "avg_logprob"),
    *("compression_ratio", "no_speech_prob", "words", "speaker", "confidence"),
    "duration",
}


def whisper_cues(rows: list[Row]) -> list[Cue] | None:
    """Read a file's records as one transcript; None if they are something else."""
    if any(_is_segment(record) for _, record in rows):
        if all(record.keys() <= _SEGMENT_KEYS for _, record in rows):
            return [_cue(record, where) for where, record in rows]
        return None
    if len(rows) != 1:
        return None
    [(where, record)] = rows
    for key in _LISTS:
        if not isinstance(segments := record.get(key), list):
            continue
        if any(map(_is_segment, segments)) or not (segments or record.get("text")):
            return [_cue(s, f"{where}: {key}[{i}]") for i, s in enumerate(segments)]
    return None


def _is_segment(record: Any) -> bool:
    """Whether a record has a text and times, which are not the offsets of that text."""
    if not (isinstance(record, dict) and isinstance(record.get("text"), str)):
        return False
    start, end = _times(record)
    if isinstance(start, int) and isinstance(end, int):
        return end - start != len(record["text"])
    return all(isinstance(time, int | float) for time in (start, end))


def _times(record: dict[str, Any]) -> tuple[Any, Any]:
    match record:
        case {"offsets": {"from": int(start), "to": int(end)}}:
            return start / 1000, end / 1000
        case {"start": int() | float() as start, "duration": int() | float() as length}:
            return start, float(start + length)
        case {"start": str(start), "end": str(end)} if "." in start + end:
            with suppress(ValueError):
                return float(start), float(end)
        case {"timestamp": [start, end]}:
            # A recording that stops in a word leaves its last end open.
            return start, start if end is None else end
    return record.get("start"), record.get("end")


def _cue(record: Any, where: str) -> Cue:
    if not (isinstance(record, dict) and isinstance(record.get("text"), str)):
        raise ValueError(
            f'{where}: broken cue without a "text": {reprlib.repr(record)}.'
        )
    start, end = _times(record)
    if not are_times(start, end):
        raise ValueError(
            f"{where}: broken cue from {start!r} to {end!r}; expected seconds, with "
            "0 <= start <= end."
        )
    speaker = None if record.get("speaker") is None else str(record["speaker"])
    # Subtitles count milliseconds, and must give the same document.
    return Cue(round(start, 3), round(end, 3), record["text"].split("\n"), speaker)
