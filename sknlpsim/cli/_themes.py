"""Count the reviews that praise each theme, and those that complain."""

import argparse
import json
import warnings
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sknlpsim.cli._arguments import listed
from sknlpsim.cli._groups import by_group, show_data, under_headings
from sknlpsim.cli._input import cell_of, name_of, no_column, read_input
from sknlpsim.cli._mentions import (
    RATING_NAMES,
    mention_rows,
    read_labels,
    show_mentions,
)
from sknlpsim.cli._pages import show_page
from sknlpsim.cli._terminal import one_line, show, show_json
from sknlpsim.datasets import load_reviews
from sknlpsim.sentiment import PolarityClassifier
from sknlpsim.summarization import ThemeExtractor
from sknlpsim.text import Document

_COUNTS = ("reviews", "praise", "complaints")
_QUOTES = {"negative": "complaint_quote", "positive": "praise_quote"}
_CSV_COLUMNS = ["theme", *_COUNTS, "words"]
_CSV_COLUMNS += [f"{name}{end}" for name in _QUOTES.values() for end in ("", "_source")]
_STATES = {
    "counted": "counted",
    "blank": "blank",
    "copies": "copy",
    "unjudged": "unjudged",
}
_CSV_COLUMNS += [f"total_{name}" for name in _STATES]
_NO_THEME = dict.fromkeys(["theme", "words", "quotes", *_COUNTS], "")
# How many quotes of each side the text shows.
_SHOWN = {"negative": ("-", 2), "positive": ("+", 1)}


class Table(NamedTuple):
    """A group's themes, those with the most complaints first."""

    themes: list[dict[str, Any]]
    counts: dict[str, int]

    @property
    def has_gaps(self) -> bool:
        """Whether some reviews were not counted, or not judged."""
        return any(count for name, count in self.counts.items() if name != "counted")

    @property
    def caption(self) -> str:
        """What the counts are of."""
        counted, unjudged = self.counts["counted"], self.counts["unjudged"]
        notes = {
            "blank": self.counts["blank"],
            "repeating another": self.counts["copies"],
        }
        left_out = " and ".join(f"{n:,} {why}" for why, n in notes.items() if n)
        return (
            f"{counted:,} review{'s' * (counted != 1)}"
            + f", of which {unjudged:,} could not be judged" * bool(unjudged)
            + f"; not counted: {left_out}" * bool(left_out)
        )


def run(arguments: argparse.Namespace) -> None:
    """Print the table of themes, or the themes of each review."""
    if arguments.n_themes < 1:
        raise ValueError(f"--n-themes must be at least 1; got {arguments.n_themes}.")
    if arguments.mentions and arguments.html:
        raise ValueError("--mentions prints CSV, or JSON with --json, but no page.")
    # One classifier for all groups, so that a bad name fails once.
    sentiment = PolarityClassifier(lexicon=arguments.lexicon, encoder=arguments.encoder)
    extractor = ThemeExtractor(
        themes=_given_themes(arguments.themes),
        n_themes=arguments.n_themes,
        ignore=arguments.ignore,
        sentiment=sentiment.fit([""]),
        encoder=arguments.encoder,
        question=arguments.question,
    )
    column = arguments.group_by
    documents = [*read_input(arguments, _sample, True, keep_blank=True)]
    if column and all(cell_of(document, column) is None for document in documents):
        raise no_column("the input", column, documents[0])
    if arguments.labels_column:
        documents, labels = read_labels(
            documents, arguments.labels_column, extractor.themes
        )
        # All groups learn from the labels of each.
        extractor.fit(_rated(documents), labels=labels)
    if arguments.mentions:
        rows = by_group(documents, column, partial(_mentions, extractor, arguments))
        show_mentions(rows, column, arguments.json)
        return
    tables = by_group(documents, column, partial(_table, extractor, arguments))
    if arguments.html:
        by_size = sorted(tables.items(), key=lambda pair: -pair[1].counts["counted"])
        show_page("themes.html", {"tables": dict(by_size), "is_grouped": bool(column)})
    elif arguments.csv or arguments.json:
        _show_data(tables, arguments)
    else:
        for table in under_headings(tables, column):
            _show_table(table)


def _rated(documents: list[Document]) -> list[Document]:
    return [d.replace(columns={"rating": cell_of(d, *RATING_NAMES)}) for d in documents]


def _fitted(
    extractor: ThemeExtractor, arguments: argparse.Namespace, reviews: list[Document]
) -> ThemeExtractor:
    if arguments.labels_column:
        return extractor
    # With labels, even if none is given, reviews that cannot be judged are no error.
    is_lenient = arguments.group_by or arguments.mentions
    return extractor.fit(reviews, labels=[None] * len(reviews) if is_lenient else None)


def _mentions(
    extractor: ThemeExtractor,
    arguments: argparse.Namespace,
    documents: list[Document],
    group: str,
) -> list[dict[str, Any]]:
    fitted = _fitted(extractor, arguments, reviews := _rated(documents))
    return [
        *mention_rows(
            documents, fitted.mentions(reviews), fitted.get_review_states(reviews)
        )
    ]


def _table(
    extractor: ThemeExtractor,
    arguments: argparse.Namespace,
    documents: list[Document],
    group: str,
) -> Table:
    fitted = _fitted(extractor, arguments, reviews := _rated(documents))
    counts = fitted.review_counts_
    if group and arguments.labels_column:
        states = Counter(fitted.get_review_states(reviews))
        counts = {name: states[state] for name, state in _STATES.items()}
        counts["counted"] += counts["unjudged"]
    if 0 < counts["counted"] == counts["unjudged"] and not (
        extractor.themes or arguments.labels_column
    ):
        warnings.warn(
            f"left out {group!r}: none of its reviews can be judged.", stacklevel=1
        )
        return Table([], counts)
    info = fitted.get_theme_info(reviews)
    if group and not info["theme"]:
        warnings.warn(f"the table for {group!r} is empty.", stacklevel=1)
    themes = [
        {
            "theme": title,
            "words": info["words"][row],
            **{name: int(info[name][row]) for name in _COUNTS},
            **({"unjudged": int(info["unjudged"][row])} if "unjudged" in info else {}),
            "quotes": [
                {
                    "side": quote.side,
                    "text": quote.quote,
                    "source": name_of(documents[quote.document]),
                    "start": quote.start,
                    "end": quote.end,
                }
                | ({"in_title": True} if quote.in_title else {})
                for name in _QUOTES.values()
                for quote in info[f"{name}s"][row]
            ],
        }
        for row, title in enumerate(info["theme"])
        if info["reviews"][row] or not (group and arguments.labels_column)
    ]
    themes.sort(key=lambda theme: (-theme["complaints"], -theme["reviews"]))
    return Table(themes, counts)


def _show_data(tables: dict[str, Table], arguments: argparse.Namespace) -> None:
    if arguments.csv:
        # A table without a theme still has a row, which says what it is of.
        rows = {
            group: [
                _flat(theme, table)
                for theme in table.themes or [_NO_THEME] * table.has_gaps
            ]
            for group, table in tables.items()
        }
        show_data(rows, "themes", _CSV_COLUMNS, arguments)
    elif arguments.group_by:
        show_json(
            {"group": group, "themes": table.themes, "review_counts": table.counts}
            for group, table in tables.items()
        )
    else:
        table = tables[""]
        gaps = {"review_counts": table.counts} if table.has_gaps else {}
        if gaps and not table.themes:
            warnings.warn(f"no theme in {table.caption}.", stacklevel=1)
        show_json(theme | gaps for theme in table.themes)


def _show_table(table: Table) -> None:
    show(table.caption)
    if not table.themes:
        return
    width = max(
        len(one_line(theme["theme"])) for theme in [*table.themes, {"theme": "Theme"}]
    )
    show(f"\n{'Theme':{width}}  Reviews  Praise  Complaints  Words")
    for theme in table.themes:
        counts = "  ".join(f"{theme[name]:{len(name)},}" for name in _COUNTS)
        words = ", ".join(theme["words"][:5])
        show(f"{one_line(theme['theme']):{width}}  {counts}  {words}".rstrip())
        for side, (sign, n_quotes) in _SHOWN.items():
            for quote in _on_side(theme, side)[:n_quotes]:
                show(f"    {sign} {quote['text']} [{one_line(quote['source'])}]")


def _flat(theme: dict[str, Any], table: Table) -> dict[str, Any]:
    """A theme as one row of a sheet, with the best quote of each side."""
    row = theme | {"words": ", ".join(theme["words"])}
    row |= {f"total_{name}": count for name, count in table.counts.items()}
    for side, name in _QUOTES.items():
        best = next(iter(_on_side(theme, side)), {})
        row |= {name: best.get("text", ""), f"{name}_source": best.get("source", "")}
    return row


def _on_side(theme: dict[str, Any], side: str) -> list[dict[str, Any]]:
    return [quote for quote in theme["quotes"] if quote["side"] == side]


def _given_themes(argument: str | None) -> Any:
    if argument is None or not argument.lower().endswith(".json"):
        return argument and listed(argument)
    try:
        return json.loads(Path(argument).read_bytes())
    except ValueError as error:
        raise ValueError(f"--themes: {argument} is no JSON: {error}.") from None


def _sample() -> list[Document]:
    return [
        Document(row.pop("text"), source=f"review {number}", columns=row)
        for number, row in enumerate(load_reviews().data, start=1)
    ]
