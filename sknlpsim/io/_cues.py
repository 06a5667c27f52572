"""Reduce the cues of a transcript to what was said, and by whom."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sknlpsim._core.messages import warn
from sknlpsim.io._sounds import without_sounds
from sknlpsim.io._speakers import LABEL, speakers_labels
from sknlpsim.text._recordings import timestamp

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>")
_LINE_BREAK = re.compile(r"<br\s*/?>|\\N|(?=<v[\s.])")
# Only what the formats define, so that "a < b and c > d" stays.
_TAG = re.compile(
    r"<rt>[^<>]*</rt>|</?(?:[biusc]|ruby)(?:\.[^\s<>]*)?>|<\d[\d:.]*>|\{\\[^{}]*\}"
    r"|</?(?:v|lang|font|span)\b[^<>]*>",
    re.IGNORECASE,
)
# The word that is being spoken, in a line that is shown once for each.
_HIGHLIGHT = re.compile(r"<(u|b|font)\b[^<>]*>[^<>]*</\1>")
# As whisper.cpp writes a speaker, and the end of a turn.
_NUMBERED, TURN_ENDS = re.compile(r"\((speaker (?:\d+|\?))\)\s*"), "[SPEAKER_TURN]"
_TURN = re.compile(r">>+\s*|[-–—]\s*(?=[^\W\da-z])")
# The share of cues that repeat the one before, from which the captions are rolling.
_ROLLING_SHARE = 0.3
# In seconds. Rounding and aligners put a time this far before where it can be.
_SLIP = 0.5
# Times have started again if this share of them is taken twice.
_TAKEN_TWICE = 0.3


class Cue(NamedTuple):
    """What is shown from `start` to `end`, in seconds."""

    start: float
    end: float
    lines: list[str]
    speaker: str | None = None


class Speech(NamedTuple):
    """The words of one line of a cue."""

    start: float
    end: float
    text: str
    speaker: str | None


def without_slips(start: float, end: float) -> tuple[float, float]:
    """Mend a start just before 0, and an end just before the start."""
    start = 0.0 if -_SLIP <= start < 0 else start
    return start, start if start - _SLIP <= end < start else end


def spoken(cues: list[Cue], source: str) -> list[Speech]:
    """List the lines in order, without tags, labels or rolling captions' repeats."""
    cues = _with_turns(_unhighlighted(_in_order(cues, source)))
    cues = _unrolled([cue._replace(lines=[*_plain_lines(cue)]) for cue in cues])
    cues = [cue for cue in cues if cue.lines]
    labels, speaker, n_turns = speakers_labels([cue.lines for cue in cues]), None, 0
    said: list[Speech] = []
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        speaker, lines = cue.speaker or speaker, []
        for line in cue.lines:
            if voice := _VOICE.match(line) or _NUMBERED.match(line):
                speaker, line = voice[1].strip(), line[voice.end() :].lstrip()
            elif turn := _TURN.match(line):
                n_turns += 1
                speaker, line = f"turn {n_turns}", line[turn.end() :]
            if (label := LABEL.match(line)) and label[1] in labels:
                speaker, line = label[1], line[label.end() :]
            if line:
                lines.append((speaker, line))
        said += _timed(cue, lines, following.start if following else cue.end)
    return said


def _in_order(cues: list[Cue], source: str) -> list[Cue]:
    """Sort the cues, but put a part whose times start again after the one before."""
    backs = [i for i in range(1, len(cues)) if cues[i].start < cues[i - 1].start]
    runs = [cues[first:stop] for first, stop in pairwise([0, *backs, len(cues)])]
    ordered, shift = runs[0].copy(), 0.0
    for before, run in pairwise(runs):
        if _starts_again(before, run):
            if not shift:
                warn(
                    f"{source}: the times start again after "
                    f"{timestamp(before[-1].end)}. Each part is taken to follow the "
                    "one before, so later times may be early."
                )
            shift += before[-1].end
        ordered += [c._replace(start=c.start + shift, end=c.end + shift) for c in run]
    return sorted(ordered, key=lambda cue: cue.start)


def _starts_again(before: list[Cue], run: list[Cue]) -> bool:
    """A cue that is only out of place fills a gap, as does another speaker's track."""
    speakers = {cue.speaker for cue in before} & {cue.speaker for cue in run}
    if not speakers or run[0].start >= before[-1].start / 2 - _SLIP:
        return False
    edges = np.maximum.accumulate([time for cue in before for time in cue[:2]])
    taken = np.r_[0, np.cumsum(np.diff(edges) * (np.arange(1, len(edges)) % 2))]
    twice = np.diff(np.interp([cue[:2] for cue in run], edges, taken)).sum()
    return bool(twice > _TAKEN_TWICE * min(before[-1].end, run[-1].end))


def _unhighlighted(cues: list[Cue]) -> list[Cue]:
    """Make one cue of those that show one line while a highlight moves along it."""
    merged: list[Cue] = []
    shown, reached = "", -1
    for cue in cues:
        text = " ".join(cue.lines).strip()
        word, plain = _HIGHLIGHT.search(text), _TAG.sub("", text).split()
        place = word.start() if word and word[0] != text else -1
        # Between two words the line is shown without any highlight.
        moves_on = place > reached or (not word and reached >= 0)
        if merged and " ".join(plain) == shown and moves_on:
            merged[-1], reached = merged[-1]._replace(end=cue.end), max(place, reached)
        else:
            merged.append(cue)
            shown, reached = " ".join(plain), place
    return merged


def _with_turns(cues: list[Cue]) -> list[Cue]:
    """Move each mark of a turn's end to the start of the next, as in captions."""
    ends = [TURN_ENDS in "".join(cue.lines) for cue in cues]
    if not any(ends):
        return cues
    texts = ("<br>".join(cue.lines).replace(TURN_ENDS, "") for cue in cues)
    return [
        cue._replace(lines=[">> " * (is_new and not cue.speaker) + text])
        for cue, text, is_new in zip(cues, texts, [True, *ends], strict=False)
    ]


def _plain_lines(cue: Cue) -> Iterator[str]:
    """Drop sounds and all tags, but for that of a voice."""
    lines = _LINE_BREAK.split("<br>".join(cue.lines))
    plain = (html.unescape(_TAG.sub("", line).replace("\\h", " ")) for line in lines)
    said = without_sounds("\n".join(" ".join(line.split()) for line in plain))
    for voice, words in zip(map(_VOICE.match, lines), said.split("\n"), strict=True):
        for turn in re.split(r"\s(?=>>\s)", words):
            if turn := " ".join(turn.split()):
                yield html.unescape(voice[0]) + turn if voice else turn


def _unrolled(cues: list[Cue]) -> list[Cue]:
    """Keep what each cue adds, if they roll. Otherwise a repeat was said twice."""
    added = [_added(before.lines, cue.lines) for before, cue in pairwise(cues)]
    repeats = [
        new for new, cue in zip(added, cues[1:], strict=True) if new != cue.lines
    ]
    if not any(repeats) or len(repeats) < _ROLLING_SHARE * len(added):
        return cues
    rest = (cue._replace(lines=new) for cue, new in zip(cues[1:], added, strict=True))
    return [cues[0], *rest]


def _added(before: list[str], lines: list[str]) -> list[str]:
    """Drop the last lines of the cue before, which may since have grown longer."""
    text = "\n".join(lines)
    flat = f"{' '.join(lines)} "
    for first in range(len(before)):
        if flat.startswith(repeated := f"{' '.join(before[first:])} "):
            return text[len(repeated) :].splitlines()
    return lines


def _timed(
    cue: Cue, lines: list[tuple[str | None, str]], limit: float
) -> Iterator[Speech]:
    """Share a cue's time among its lines, by their lengths.

    A cue often stays up while the next is spoken, so its lines start before `limit`.
    """
    span, total = min(cue.end, limit) - cue.start, sum(len(text) for _, text in lines)
    start, done = cue.start, 0
    for speaker, text in lines:
        done += len(text)
        end = cue.end if done == total else cue.start + span * done / total
        yield Speech(start, end, text, speaker)
        start = end
