"""Read the chapters that stand under a video."""

import os
import re
import unicodedata
from pathlib import Path

from sknlpsim.io._files import read_text
from sknlpsim.text._recordings import seconds_of

# Looser than a time, so that a mistyped one is an error and not a line of prose.
_TIME = r"\d[\dOo]*(?::[\dOo]+)+(?:\.\d+)?"
_SPAN = rf"(?P<time>{_TIME})(?:\s*[-–—]\s*{_TIME})?[\])*]*(?:\(\S+://\S*\))?"
_TIME_FIRST = re.compile(rf"\W*(?:\d+[.)]\s\W*)?{_SPAN}(?P<title>.*)")
_TIME_LAST = re.compile(rf"(?P<title>.*?)(?<![\w:])[\[(]?{_SPAN}[\s\",;]*")
_AROUND_TITLES = ' \t-–—:|,;•*"'


def read_chapters(
    path: str | os.PathLike[str], *, encoding: str = "utf-8"
) -> list[tuple[float, str]]:
    """Read a list of chapters, such as "12:34 The title", as `y` for a segmenter.

    The file may be a video's whole description. Each chapter has a line, with its time
    before or after its title.

    Parameters
    ----------
    path : str or path
        The file.
    encoding : str, default="utf-8"
        Its encoding.

    Returns
    -------
    chapters : list of (float, str) of shape (n_chapters,)
        The start of each in seconds, and its title.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from sknlpsim.io import read_chapters
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "show.chapters.txt")
    ...     _ = path.write_text("In this show:\\n0:00 Storms\\n(12:34) - Bread\\n")
    ...     read_chapters(path)
    [(0.0, 'Storms'), (754.0, 'Bread')]
    """
    lines = unicodedata.normalize("NFKC", read_text(Path(path), encoding)).split("\n")
    # A list keeps to one layout, so a line in the other is prose: "Live at 18:00".
    found = max(
        (
            [(n, m) for n, line in enumerate(lines, 1) if (m := rule.fullmatch(line))]
            for rule in (_TIME_FIRST, _TIME_LAST)
        ),
        key=len,
    )
    if not found:
        raise ValueError(
            f'{path} lists no chapter; expected lines such as "1:23 Title".'
        )
    chapters: list[tuple[float, str]] = []
    for number, line in found:
        start = seconds_of(line["time"])
        if start is None or (chapters and start < chapters[-1][0]):
            raise ValueError(
                f"{path}:{number}: broken chapter {line[0].strip()!r}; expected a time "
                "such as 12:34 or 1:02:03, and no earlier than the one before."
            )
        chapters.append((start, line["title"].strip(_AROUND_TITLES)))
    return chapters
