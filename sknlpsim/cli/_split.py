"""Cut documents into passages of bounded length, for search or a language model."""

import argparse

from sknlpsim.cli._input import name_of, read_input
from sknlpsim.cli._terminal import progress, show_pieces
from sknlpsim.segmentation import PassageSplitter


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
