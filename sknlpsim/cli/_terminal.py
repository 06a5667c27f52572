"""Write users' text so that it cannot act on their terminal or spreadsheet."""

import argparse
import csv
import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")

# Control characters, overrides of the writing direction, and lone surrogates.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


def printable(text: str) -> str:
    """Spell out each unsafe character as JSON would; keep tabs and line ends."""
    text = text.replace("\r\n", "\n")
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def one_line(text: str) -> str:
    """Fold all white space, line ends included, into single spaces."""
    return " ".join(text.split())


def show(text: str = "") -> None:
    """Print text safely."""
    print(printable(text))


def report(level: str, message: str) -> None:
    """Print one line on standard error."""
    tqdm.write(printable(f"sknlpsim: {level}: {one_line(message)}"), file=sys.stderr)


def show_json(items: Iterable[Any]) -> None:
    """Print a list, an item at a time, as JSON that is safe to show."""
    opening = "[\n"
    for item in items:
        text = json.dumps([item], ensure_ascii=False, indent=2)
        print(opening + printable(text[2:-2]), end="")
        opening = ",\n"
    print("[]" if opening == "[\n" else "\n]")


def show_csv(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Print a table that a spreadsheet opens as UTF-8, and finds no formula in."""
    if not sys.stdout.isatty():
        sys.stdout.write("\ufeff")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)


def progress(items: Iterable[Item], description: str) -> Iterable[Item]:
    """Show a bar on a terminal, once the work has lasted a second."""
    return tqdm(items, description, leave=False, disable=None, delay=1)


def _cell(value: Any) -> Any:
    if isinstance(value, tuple):
        value = " > ".join(value)
    if not isinstance(value, str):
        return value
    return printable(f"'{value}" if _FORMULA.match(value) else value)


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
