"""Give each segment a title, and its times in a recording."""

from dataclasses import dataclass

from sknlpsim.segmentation.chapters._titles import phrase_titles
from sknlpsim.segmentation.passages._outline import headings_of
from sknlpsim.segmentation.passages._word_limit import Segment
from sknlpsim.text._documents import Document


@dataclass(frozen=True)
class Chapter:
    """A :class:`Segment` with a title, and with times if its document has them.

    Attributes
    ----------
    title : str
        The heading that opens it, or else the phrases that set it apart from the other
        chapters, in the text's own words.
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


def as_chapters(segments: list[Segment], document: Document) -> list[Chapter]:
    """Title and time the segments of one document."""
    headings = headings_of(document) if document.sentences is None else {}
    titles = phrase_titles([*map(joined_text, segments)], document.lang)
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
