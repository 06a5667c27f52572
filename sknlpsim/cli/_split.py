"""Cut documents into passages of bounded length, for search or a language model."""

import argparse

from sknlpsim.cli._sources import Source, read_sources, rows_named
from sknlpsim.cli._terminal import progress, show_pieces
from sknlpsim.segmentation import Passage, PassageSplitter

FIELDS = ()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of ``sknlpsim split``."""
    defaults = PassageSplitter()
    for name, meaning in [
        ("max_length", "the longest passage"),
        ("min_length", "the shortest passage, where the document allows"),
        ("overlap", "how much of the passage before to repeat"),
    ]:
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=int,
            default=getattr(defaults, name),
            metavar="N",
            help=f"{meaning} (default: %(default)s)",
        )
    parser.add_argument(
        "--length",
        choices=["words", "characters"],
        default=defaults.length,
        help="the unit of these three (default: %(default)s)",
    )


def run(arguments: argparse.Namespace) -> None:
    """Print the passages of each document."""
    sources = list(read_sources(arguments))
    results = [
        (source.name, _passages(source, arguments))
        for source in progress(sources, "Splitting")
    ]
    show_pieces(results, "passage", ("text", "start", "end", "headings"), arguments)


def _passages(source: Source, arguments: argparse.Namespace) -> list[Passage]:
    splitter = PassageSplitter(
        max_length=arguments.max_length,
        min_length=arguments.min_length,
        overlap=arguments.overlap,
        length=arguments.length,
        format=source.document._format or "auto",
    )
    with rows_named([source.name]):
        return splitter.split([source.document])
