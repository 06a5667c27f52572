"""Join the cues of a transcript into sentences with their times."""

from bisect import bisect_right
from collections.abc import Iterator

import regex

from sknlpsim.io._cues import Cue, Speech, spoken
from sknlpsim.text._documents import Document
from sknlpsim.text._recordings import in_loops
from sknlpsim.text._sentences import is_punctuated, sentence_spans
from sknlpsim.text._tokens import count_words

# In seconds. No sentence outlasts the first; without punctuation, none the second.
_SILENCE, _PAUSE = 10.0, 1.0
# Without punctuation, lines are gathered until they are about as long as a sentence.
_UNIT_WORDS = 10
# In so many words, English is never mistaken for another language.
_SURE_WORDS = 100
_WITHOUT_SPACES = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー、。，！？]{2}")


def transcript(
    cues: list[Cue], source: str, lang: str | None, heard: str | None = None
) -> Document:
    """Make one document; `heard` is the language that the file states."""
    lines = spoken(cues, source)
    looped = in_loops([line.text for line in lines])
    said = [line for line, x in zip(lines, looped, strict=True) if not x]
    whole = Document(_joined(said or lines)[0], lang=lang, format="text")
    # Whisper states the language that it heard, even if it translated into English.
    if heard and not lang:
        is_long = count_words(whole.text) >= _SURE_WORDS
        if not (is_long and "en" in (heard, whole.lang)):
            whole = whole.replace(lang=heard)
    spans = sentence_spans(whole.text, whole.lang)
    has_marks = is_punctuated([whole.text[start:end] for start, end in spans])
    sentences = [
        sentence
        for run in _runs(lines, looped, has_marks)
        for sentence in _sentences(run, whole.lang)
    ]
    texts, speakers = [s.text for s in sentences], [s.speaker for s in sentences]
    return whole.replace(
        text="\n".join(texts),
        sentences=texts,
        times=[(sentence.start, sentence.end) for sentence in sentences],
        speakers=speakers if any(speakers) else None,
        source=source,
    )


def _runs(
    lines: list[Speech], looped: list[bool], has_marks: bool
) -> Iterator[list[Speech]]:
    """Part the lines wherever a sentence must end."""
    run: list[Speech] = []
    n_words = 0
    for index, line in enumerate(lines):
        if run and (
            looped[index]
            or looped[index - 1]
            or line.speaker != run[-1].speaker
            or line.start - run[-1].end > (_SILENCE if has_marks else _PAUSE)
            or (n_words >= _UNIT_WORDS and not has_marks)
        ):
            yield run
            run, n_words = [], 0
        run.append(line)
        n_words += count_words(line.text)
    if run:
        yield run


def _joined(lines: list[Speech]) -> tuple[str, list[int]]:
    """Return the lines as one, and where each starts in it."""
    parts, starts, length = [""], [], 0
    for line in lines:
        is_apart = length and not _WITHOUT_SPACES.match(parts[-1][-1] + line.text[0])
        parts.append(f" {line.text}" if is_apart else line.text)
        length += len(parts[-1])
        starts.append(length - len(line.text))
    return "".join(parts), starts


def _sentences(run: list[Speech], lang: str) -> Iterator[Speech]:
    """Time each sentence as though a line's characters came at an even pace."""
    text, starts = _joined(run)

    def time_at(offset: int, index: int) -> float:
        line, share = run[index], (offset - starts[index]) / len(run[index].text)
        is_inside = share < 1 and index + 1 < len(run)
        end = min(line.end, run[index + 1].start) if is_inside else line.end
        return round(line.start + share * (end - line.start), 3)

    for start, end in sentence_spans(text, lang):
        first, last = (bisect_right(starts, at) - 1 for at in (start, end - 1))
        times = time_at(start, first), time_at(end, last)
        yield Speech(*times, text[start:end], run[0].speaker)
