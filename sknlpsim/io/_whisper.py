"""Find the cues in the JSON and the tables that Whisper and its ports write."""

import re
import reprlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sknlpsim.io._columns import Row
from sknlpsim.io._cues import TURN_ENDS, Cue, without_slips
from sknlpsim.text._codes import code_or_name
from sknlpsim.text._documents import are_times

# The list of segments, as Whisper, whisper.cpp and transformers name it.
_LISTS = ("segments", "transcription", "chunks")
_SEGMENT_KEYS = {
    *("start", "end", "text", "id", "seek", "tokens", "temperature", "avg_logprob"),
    *("compression_ratio", "no_speech_prob", "words", "speaker", "confidence"),
    *("duration", "chars", "language", "timestamp", "timestamps", "offsets"),
    "speaker_turn_next",
}
_TOKENS = re.compile(rb'"tokens"\s*:\s*\[(?:"(?:[^"\\]|\\.)*+"|[^\]"])*+\]')
_WHISPER_CPP = re.compile(rb'"transcription"\s*:\s*\[\s*\{')
_SNIFFED_BYTES = 4096
# A character takes longer than this to say, so smaller numbers are no milliseconds.
_LEAST_MILLISECONDS = 10


def whisper_cpp_text(path: Path) -> str | None:
    """Read whisper.cpp's JSON without its tokens, which may each hold half a letter."""
    with path.open("rb") as file, suppress(UnicodeError):
        if _WHISPER_CPP.search(head := file.read(_SNIFFED_BYTES)):
            rest, n_lists = _TOKENS.subn(b'"tokens": []', head + file.read())
            return rest.decode("utf-8-sig") if n_lists else None
    return None


def whisper_cues(
    rows: Iterator[Row], format: str
) -> tuple[list[Cue] | None, str | None, Iterator[Row]]:
    """Return the cues and language of a transcript, or else None and the rows."""
    is_table, top = format in ("csv", "tsv"), [*islice(rows, 2)]
    records = [_numbers(record) if is_table else record for _, record in top]
    # Only a file that opens as a transcript is held in memory.
    if any(_is_segment(r) and r.keys() <= _SEGMENT_KEYS for r in records):
        top += rows
        segments = _in_seconds(top) if is_table else top
        if segments and all(record.keys() <= _SEGMENT_KEYS for _, record in segments):
            cues = [_cue(record, where) for where, record in segments]
            return cues, _language(records[0]), rows
    elif len(top) == 1:
        [(where, record)] = top
        for key in _LISTS:
            if isinstance(listed := record.get(key), list) and (
                any(map(_is_segment, listed)) or not (listed or record.get("text"))
            ):
                cues = [_cue(s, f"{where}: {key}[{i}]") for i, s in enumerate(listed)]
                return cues, _language(record), rows
    return None, None, chain(top, rows)


def _language(record: dict[str, Any]) -> str | None:
    match record:
        case {"params": {"translate": True}}:
            return "en"
        case {"result": {"language": stated}} | {"language": stated}:
            return code_or_name(stated)
    return None


def _numbers(cells: dict[str, Any]) -> dict[str, Any]:
    """Read the times of a table's row, and leave those that are no numbers."""
    cells = {"text": ""} | {key: cell for key, cell in cells.items() if key and cell}
    for key in cells.keys() & {"start", "end"}:
        with suppress(ValueError):
            cells[key] = (
                int(cells[key]) if cells[key].isdecimal() else float(cells[key])
            )
    return cells


def _in_seconds(rows: list[Row]) -> list[Row] | None:
    """Whisper's tables count whole milliseconds; None if the numbers cannot be such."""
    rows = [(where, _numbers(cells)) for where, cells in rows]
    timed = [cells for _, cells in rows if _is_segment(cells)]
    if any(isinstance(time, float) for cells in timed for time in _times(cells)):
        return rows
    spans = sum(cells["end"] - cells["start"] for cells in timed)
    if spans < _LEAST_MILLISECONDS * sum(len(cells["text"]) for cells in timed):
        return None
    for cells in (cells for _, cells in rows):
        for key in ("start", "end"):
            if isinstance(cells.get(key), int):
                cells[key] /= 1000
    return rows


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
    with suppress(TypeError):
        start, end = without_slips(start, end)
    if not are_times(start, end):
        raise ValueError(
            f"{where}: broken cue from {start!r} to {end!r}; expected seconds, with "
            "0 <= start <= end."
        )
    speaker = None if record.get("speaker") is None else str(record["speaker"])
    text = record["text"] + TURN_ENDS * (record.get("speaker_turn_next") is True)
    # Subtitles count milliseconds, and must give the same document.
    return Cue(round(start, 3), round(end, 3), text.split("\n"), speaker)
