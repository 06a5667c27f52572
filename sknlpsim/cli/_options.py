"""The options that every command shares."""

import argparse
import codecs

from sknlpsim.cli._files import FORMATS

# A command that takes another field, such as "title", gets an option for it too.
COMMON_FIELDS = ("text", "id", "lang")


def add_shared_options(
    parser: argparse.ArgumentParser, fields: tuple[str, ...]
) -> None:
    """Add the options for input and output."""
    group = parser.add_argument_group("input")
    group.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help='texts, pages, tables or JSON, folders of them, or "-" for a pipe',
    )
    group.add_argument(
        "--format", choices=FORMATS, help="their format (default: by extension)"
    )
    for field in COMMON_FIELDS + fields:
        group.add_argument(
            f"--{field}-column", metavar="NAME", help=f"default: {field}, in any case"
        )
    group.add_argument(
        "--lang", help="language of documents that state none (default: detected)"
    )
    group.add_argument(
        "--encoding",
        default="utf-8",
        type=_encoding,
        help="encoding of the files, such as cp1252 or utf-16 (default: utf-8)",
    )
    output = parser.add_argument_group("output").add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON")
    output.add_argument(
        "--csv", action="store_true", help="print CSV, for a spreadsheet"
    )
    parser.set_defaults(fields=COMMON_FIELDS + fields)


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"unknown encoding {name!r}") from None
    return codecs.lookup(name).name
