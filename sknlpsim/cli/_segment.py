"""Cut documents into passages where their topic changes."""

import argparse

from sknlpsim.cli._files import Source, read_sources
from sknlpsim.cli._terminal import one_line, show, show_json
from sknlpsim.segmentation import C99Segmenter, Segment, TopicSegmenter

_METHODS = {"topic": TopicSegmenter, "c99": C99Segmenter}
# The estimators' errors name parameters and rows, which have other names here.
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
        help="TopicSegmenter or Choi's C99 (default: topic)",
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
    sources = read_sources(arguments)
    results = [(source.name, _segment(source, arguments)) for source in sources]
    if arguments.json:
        show_json(
            [
                {
                    "source": name,
                    "segments": [segment._asdict() for segment in segments],
                }
                for name, segments in results
            ]
        )
        return
    for name, segments in results:
        if not segments:
            show(f"--- {one_line(name)}: no text\n")
        for number, (text, start, end) in enumerate(segments, start=1):
            place = f"{number} of {len(segments)}, characters {start}-{end}"
            show(f"--- {one_line(name)}: segment {place}\n{text}\n")


def _segment(source: Source, arguments: argparse.Namespace) -> list[Segment]:
    segmenter = _METHODS[arguments.method](
        n_segments=arguments.n_segments,
        max_words=arguments.max_words,
        split_lines=arguments.split_lines,
    )
    try:
        return segmenter.fit_transform([source.document])[0]
    except ValueError as error:
        message = str(error).replace("leave it None", "leave it out")
        for parameter, option in (_OPTIONS | {"X[0]": source.name}).items():
            message = message.replace(parameter, option)
        raise ValueError(message) from None
