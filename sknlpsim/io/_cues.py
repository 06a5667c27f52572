"""Reduce the cues of a transcript to what was said, and by whom."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sknlpsim.text._tokens import count_words

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>")
_LINE_BREAK = re.compile(r"<br\s*/?>|\\N|(?=<v[\s.])")
# Only what the formats define, so that "a < b and c > d" stays.
_TAG = re.compile(
    r"<rt>[^<>]*</rt>|</?(?:[biusc]|ruby)(?:\.[^\s<>]*)?>|<\d[\d:.]*>|\{\\[^{}]*\}"
    r"|</?(?:v|lang|font|span)\b[^<>]*>",
    re.IGNORECASE,
)
# As in "[Music]" and "(laughs)", but not "x[i]" or an aside that is spoken.
_SOUND = re.compile(
    r"(?<!\w)\[[^\W\d][\w ,.'’-]+\](?!:)|^\(\w{3,}(?: \w+){0,2}\)$|\([A-Z ]{6,}\)|[♪♫]"
)
_TURN = re.compile(r">>+\s*|[-–—]\s*(?=[^\W\da-z])")
# As in "Ann Lee (she/her): " and "[SPEAKER_00]: ".
_LABEL = re.compile(r"\[?([^\W\d_][\w .,'’()/@#|-]{0,50}?)\]?\s?(?::(?:\s+|$)|：)")
_NAME_WORDS, _LABELLED_SHARE = 4, 0.8
# The share of cues that repeat the one before, from which the captions are rolling.
_ROLLING_SHARE = 0.3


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


def spoken(cues: list[Cue]) -> list[Speech]:
    """List the lines in order, without tags, labels or rolling captions' repeats."""
    cues = sorted(cues, key=lambda cue: cue.start)
    cues = _unrolled([cue._replace(lines=[*_plain_lines(cue)]) for cue in cues])
    cues = [cue for cue in cues if cue.lines]
    labels, speaker, n_turns = _labels(cues), None, 0
    said: list[Speech] = []
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        speaker, lines = cue.speaker or speaker, []
        for line in cue.lines:
            if voice := _VOICE.match(line):
                speaker, line = voice[1].strip(), line[voice.end() :].lstrip()
            elif turn := _TURN.match(line):
                n_turns += 1
                speaker, line = f"turn {n_turns}", line[turn.end() :]
            if (label := _LABEL.match(line)) and label[1] in labels:
                speaker, line = label[1], line[label.end() :]
            if line:
                lines.append((speaker, line))
        said += _timed(cue, lines, following.start if following else cue.end)
    return said


def _plain_lines(cue: Cue) -> Iterator[str]:
    """Drop sounds and all tags, but for that of a voice."""
    for line in _LINE_BREAK.split("<br>".join(cue.lines)):
        voice = _VOICE.match(line)
        words = html.unescape(_TAG.sub("", line).replace("\\h", " ")).strip()
        for turn in re.split(r"\s(?=>>\s)", _SOUND.sub(" ", words)):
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


def _labels(cues: list[Cue]) -> set[str]:
    """Tell the "Ann:" that names a speaker from the "Remember:" that one says."""
    # Meeting software labels every cue, with whatever name people gave themselves.
    uses = Counter(filter(None, (_label(cue.lines[0]) for cue in cues)))
    if uses.total() > max(1, _LABELLED_SHARE * len(cues)):
        return set(uses)
    lines = [line for cue in cues for line in cue.lines]
    words = set(re.findall(r"\w+", " ".join(lines)))
    uses = Counter(n for line in lines if _is_name(n := _label(line), words))
    recurring = {name for name in uses if uses[name] > 1}
    # Used once, a name must follow a full stop, and a lone letter is a variable.
    others = {
        name
        for before, line in pairwise([".", *lines])
        if (name := _label(line)) in uses and name[1:] and name != name.lower()
        if not before[-1].isalnum() or line.startswith(">>")
    }
    is_talk = recurring or (len(others) > 1 and _label(lines[0]) in others)
    return recurring | {name for name in others if is_talk or name.isupper()}


def _label(line: str) -> str:
    found = _LABEL.match(line.lstrip(">-–— "))
    return found[1] if found else ""


def _is_name(label: str, words: set[str]) -> bool:
    """Whether a label is short and capitalised, and not one of the ordinary `words`."""
    is_ordinary = label.istitle() and label.lower() in words
    has_lower_case = any(word.islower() for word in label.split())
    return 0 < count_words(label) <= _NAME_WORDS and not (is_ordinary or has_lower_case)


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
