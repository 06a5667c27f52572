"""Cut documents into passages of bounded length, for search or a language model."""

import argparse

from sknlpsim.cli._input import name_of, read_input
from sknlpsim.cli._terminal import progress, show_pieces
from sknlpsim.segmentation import PassageSplitter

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
    splitter = PassageSplitter(
        max_length=arguments.max_length,
        min_length=arguments.min_length,
        overlap=arguments.overlap,
        length=arguments.length,
    )
    results = [
        (name_of(document), splitter.split([document]))
        for document in progress([*read_input(arguments)], "Splitting")
    ]
    show_pieces(results, "passage", ("text", "start", "end", "headings"), arguments)
