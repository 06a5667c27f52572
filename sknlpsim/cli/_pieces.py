"""Print the pieces into which documents were cut."""

import argparse
from typing import Any

from sknlpsim.cli._terminal import one_line, show, show_csv, show_json


def show_pieces(
    results: list[tuple[str, list[Any]]],
    unit: str,
    fields: tuple[str, ...],
    arguments: argparse.Namespace,
) -> None:
    """Print the segments or passages of each named document."""
    tables = [
        (name, [{field: getattr(piece, field) for field in fields} for piece in pieces])
        for name, pieces in results
    ]
    if arguments.json:
        show_json([{"source": name, f"{unit}s": rows} for name, rows in tables])
    elif arguments.csv:
        numbered = (
            {**row, "source": name, unit: number}
            for name, rows in tables
            for number, row in enumerate(rows, start=1)
        )
        show_csv(["source", unit, *fields], numbered)
    else:
        for name, pieces in results:
            if not pieces:
                show(f"--- {one_line(name)}: no text\n")
            for number, piece in enumerate(pieces, start=1):
                place = (
                    f"{number} of {len(pieces)}, characters {piece.start}-{piece.end}"
                )
                show(f"--- {one_line(name)}: {unit} {place}\n{piece.text}\n")
