"""Cut documents where their topic changes, and transcripts into chapters."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from sknlpsim.cli._input import name_of, read_input
from sknlpsim.cli._terminal import one_line, progress, show, show_pieces
from sknlpsim.segmentation import (
    BayesSegmenter,
    C99Segmenter,
    Chapter,
    StructuredTopicSegmenter,
    TextTilingSegmenter,
    TopicSegmenter,
)
from sknlpsim.text import Document

FIELDS = ()
_METHODS: dict[str, Callable[..., Any]] = {
    "topic": TopicSegmenter,
    "c99": C99Segmenter,
    "texttiling": TextTilingSegmenter,
    "bayes": BayesSegmenter,
    # Seeded, so that a command prints the same each time.
    "tsm": partial(StructuredTopicSegmenter, random_state=0),
}
_COLUMNS = ("text", "start", "end", "title", "start_time", "end_time")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of ``sknlpsim segment``."""
    parser.add_argument(
        "--method",
        choices=_METHODS,
        default="topic",
        help="TopicSegmenter, Choi's C99, TextTiling, BayesSeg, or the structured "
        "topic model, fitted to each document alone (default: topic)",
    )
    parser.add_argument(
        "--n-segments",
        type=int,
        metavar="N",
        help="segments in each document (default: estimated)",
    )
    parser.add_argument(
        "--min-words",
        type=int,
        metavar="N",
        help="the fewest words in a segment, with --method topic",
    )
    parser.add_argument(
        "--max-words", type=int, metavar="N", help="the most words in a segment"
    )
    parser.add_argument(
        "--split-lines",
        action=argparse.BooleanOptionalAction,
        default=False,
        help="end a sentence at every line end of a text",
    )


def run(arguments: argparse.Namespace) -> None:
    """Print the segments of each document."""
    if arguments.min_words is not None and arguments.method != "topic":
        raise ValueError("--min-words needs --method topic.")
    results = [
        (name_of(document), _segment(document, arguments))
        for document in progress([*read_input(arguments)], "Segmenting")
    ]
    if arguments.json or arguments.csv:
        show_pieces(results, "segment", _COLUMNS, arguments)
        return
    for name, chapters in results:
        if not chapters or chapters[0].start_time is None:
            show_pieces([(name, chapters)], "segment", _COLUMNS, arguments)
        elif len(results) == 1:
            show(_contents(chapters))
        else:
            show(f"--- {one_line(name)}\n{_contents(chapters)}\n")


def _contents(chapters: list[Chapter]) -> str:
    """List chapters as video sites read them, which want the first at 0:00."""
    lines = []
    for index, chapter in enumerate(chapters):
        minutes, seconds = divmod(int(chapter.start_time or 0) if index else 0, 60)
        hours = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
        lines.append(f"{hours}:{seconds:02} {chapter.title}")
    return "\n".join(lines)


def _segment(document: Document, arguments: argparse.Namespace) -> list[Chapter]:
    segmenter = _METHODS[arguments.method](
        n_segments=arguments.n_segments,
        max_words=arguments.max_words,
        split_lines=arguments.split_lines,
    )
    if arguments.min_words is not None:
        segmenter.set_params(min_words=arguments.min_words)
    chapters = segmenter.fit([document]).chapters([document])[0]
    if document.sentences is None:
        return chapters
    return [replace(chapter, text=" ".join(chapter.text)) for chapter in chapters]
