"""Give each segment a title, and its times in a recording."""

from collections.abc import Iterable
from dataclasses import dataclass

from sknlpsim._core.arrays import IntArray
from sknlpsim._core.checks import unexpected
from sknlpsim._core.messages import option, warn
from sknlpsim.segmentation._sentences import Sentences
from sknlpsim.segmentation.chapters._titles import phrase_titles
from sknlpsim.segmentation.passages._outline import headings_of
from sknlpsim.segmentation.passages._word_limit import Segment, cut_passages
from sknlpsim.text._recordings import timestamp

# What YouTube asks of a list: the seconds of a chapter, their number, and its length.
SHORTEST_CHAPTER, _FEWEST_CHAPTERS, _MOST_CHARACTERS = 10, 3, 5000
_NO_ANGLES = str.maketrans("<>", "‹›")


@dataclass(frozen=True)
class Chapter:
    """A :class:`Segment` with a title, and with times if its document has them.

    Attributes
    ----------
    title : str
        The heading that opens it, or in a recording a short opening question; or else
        the phrases that set it apart from the other chapters, in the text's own words.
    text : str or list of str
        A string, or a list if the document is a list of sentences or a transcript.
    start, end : int
        Its offsets in the document: in characters for a string, else in sentences.
    start_time, end_time : float or None
        The seconds at which its speech starts and ends.

    Examples
    --------
    >>> from sknlpsim import TopicSegmenter
    >>> from sknlpsim.text import Document
    >>> talk = Document("Storms.", sentences=["Storms."], times=[(2, 3.5)])
    >>> [chapter] = TopicSegmenter().fit([talk]).chapters([talk])[0]
    >>> chapter.title, chapter.start_time, chapter.end_time
    ('Storms', 2.0, 3.5)
    """

    title: str
    text: str | list[str]
    start: int
    end: int
    start_time: float | None
    end_time: float | None


def format_chapters(chapters: Iterable[Chapter]) -> str:
    """Write the chapters of one recording as a list to paste under a video.

    It keeps to YouTube's rules. The first line is at 0:00, and a chapter of under ten
    seconds is joined to its neighbour. A warning says so, and also if the list has
    fewer than three chapters or is too long for a description.

    Parameters
    ----------
    chapters : iterable of Chapter of shape (n_chapters,)
        Those of one document with times, from a segmenter's ``chapters``.

    Returns
    -------
    lines : str
        A line for each chapter.

    Examples
    --------
    >>> from sknlpsim.segmentation import Chapter, format_chapters
    >>> parts = [("Storms", 4, 70), ("Bread", 75.5, 3600), ("Bees", 3605, 3700)]
    >>> print(format_chapters(Chapter(t, "", 0, 0, a, b) for t, a, b in parts))
    0:00 Storms
    1:15 Bread
    1:00:05 Bees
    """
    chapters, starts, end = list(chapters), [], 0.0
    for index, chapter in enumerate(chapters):
        if getattr(chapter, "start_time", None) is None:
            expected = "a Chapter with times, as in chapters(transcripts)[0]"
            raise unexpected(f"chapters[{index}]", chapter, expected)
        starts.append(int(chapter.start_time or 0) if index else 0)
        end = max(end, chapter.end_time or 0)
    kept: dict[int, Chapter] = {}
    last = 0
    for chapter, start in zip(chapters, starts, strict=True):
        if not kept or min(start - last, end - start) >= SHORTEST_CHAPTER:
            kept[last := start] = chapter
        else:  # Of two that are joined, the longer gives the title.
            kept[last] = max(kept[last], chapter, key=lambda c: c.end - c.start)
    lines = [
        f"{timestamp(start)} {' '.join(chapter.title.translate(_NO_ANGLES).split())}"
        for start, chapter in kept.items()
    ]
    if n_joined := len(chapters) - len(lines):
        warn(f"joined {n_joined} chapter(s) to a neighbour, to make each ten seconds.")
    if len(lines) < _FEWEST_CHAPTERS:
        remedy = f"Ask for them with {option('n_segments', _FEWEST_CHAPTERS)}."
        if end < _FEWEST_CHAPTERS * SHORTEST_CHAPTER:
            remedy = "The recording is too short for them."
        warn(
            f"the list has {len(lines)} chapter(s), and YouTube shows none unless "
            f"there are three. {remedy}"
        )
    if len(text := "\n".join(lines)) > _MOST_CHARACTERS:
        warn(
            f"the list has {len(text):,} characters, and YouTube takes "
            f"{_MOST_CHARACTERS:,}. Ask for fewer chapters with {option('n_segments')}."
        )
    return text


def cut_chapters(
    cuts: IntArray, sentences: Sentences, max_words: int | None
) -> list[Chapter]:
    """Cut one document, and title and time its segments."""
    segments, document = cut_passages(cuts, sentences, max_words), sentences.document
    headings = headings_of(document) if document.sentences is None else {}
    texts = [*map(joined_text, segments)]
    if is_speech := document.times is not None:
        texts = [
            "\n".join(filter(None, sentences.said[start:end])) or text
            for text, (_, start, end) in zip(texts, segments, strict=True)
        ]
    titles = phrase_titles(texts, document.lang, is_speech=is_speech)
    chapters = []
    for title, (text, start, end) in zip(titles, segments, strict=True):
        first = last = None
        if document.times is not None:
            starts, ends = zip(*document.times[start:end], strict=True)
            first, last = starts[0], max(ends)
        chapters.append(
            Chapter(headings.get(start) or title, text, start, end, first, last)
        )
    return chapters


def joined_text(segment: Segment) -> str:
    """A segment's text as one string, with a line for each sentence of a list."""
    return segment.text if isinstance(segment.text, str) else "\n".join(segment.text)
