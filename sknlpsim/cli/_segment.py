"""Cut documents into passages where their topic changes."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

from sknlpsim.cli._input import name_of, read_input
from sknlpsim.cli._terminal import progress, show_pieces
from sknlpsim.segmentation import (
    BayesSegmenter,
    C99Segmenter,
    Segment,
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
# The estimators' errors name parameters, which have other names here.
_OPTIONS = {
    "n_segments": "--n-segments",
    "max_words": "--max-words",
    "Use TopicSegmenter": "Use --method topic",
}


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
        "--max-words", type=int, metavar="N", help="the most words in a segment"
    )
    parser.add_argument(
        "--split-lines",
        action=argparse.BooleanOptionalAction,
        default=False,
        help="end a sentence at every line end, as in transcripts",
    )


def run(arguments: argparse.Namespace) -> None:
    """Print the segments of each document."""
    results = [
        (name_of(document), _segment(document, arguments))
        for document in progress([*read_input(arguments)], "Segmenting")
    ]
    show_pieces(results, "segment", Segment._fields, arguments)


def _segment(document: Document, arguments: argparse.Namespace) -> list[Segment]:
    segmenter = _METHODS[arguments.method](
        n_segments=arguments.n_segments,
        max_words=arguments.max_words,
        split_lines=arguments.split_lines,
    )
    try:
        return segmenter.fit_transform([document])[0]
    except ValueError as error:
        message = str(error).replace("leave it None", "leave it out")
        for parameter, option in _OPTIONS.items():
            message = message.replace(parameter, option)
        raise ValueError(message) from None
