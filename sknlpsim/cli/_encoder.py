"""The option that names a sentence encoder."""

import argparse
from pathlib import Path

from sknlpsim.text import SentenceEncoder

_MODEL_FILES = ("modules.json", "config.json")


def add_encoder_option(parser: argparse.ArgumentParser) -> None:
    """Add --encoder, whose name may be left out."""
    parser.add_argument(
        "--encoder",
        nargs="?",
        const=SentenceEncoder().model,
        metavar="NAME",
        help="add the meaning of the texts, by a sentence-transformers model or its "
        "folder; without a name, this downloads a multilingual MiniLM",
    )


def settle_encoder(arguments: argparse.Namespace) -> None:
    """Tell a model's folder from the input, as in ``--encoder reviews.csv``."""
    if (name := getattr(arguments, "encoder", None)) is None:
        return
    path = Path(name)
    if any((path / file).is_file() for file in _MODEL_FILES):
        arguments.encoder = str(path.resolve())  # A state's next run may be elsewhere.
    elif name == "-" or (name and path.exists()):
        arguments.encoder = SentenceEncoder().model
        arguments.files = [name, *arguments.files]
