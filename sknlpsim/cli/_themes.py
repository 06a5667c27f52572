"""Count the reviews that praise each theme, and those that complain."""

import argparse
import json
import warnings
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sknlpsim.cli._groups import add_review_options, by_group, show_data, under_headings
from sknlpsim.cli._input import as_typed, cell_of, name_of, no_column, read_input
from sknlpsim.cli._pages import show_page
from sknlpsim.cli._terminal import one_line, show
from sknlpsim.datasets import load_reviews
from sknlpsim.sentiment import PolarityClassifier
from sknlpsim.summarization import ThemeExtractor
from sknlpsim.text import Document

FIELDS = ()
HAS_PAGE = True
_RATING_NAMES = ("rating", "stars", "score", "overall")
_COUNTS = ("reviews", "praise", "complaints")
_QUOTES = {"negative": "complaint_quote", "positive": "praise_quote"}
_CSV_COLUMNS = ["theme", *_COUNTS, "words"]
_CSV_COLUMNS += [f"{name}{end}" for name in _QUOTES.values() for end in ("", "_source")]
# How many quotes of each side the text shows.
_SHOWN = {"negative": ("-", 2), "positive": ("+", 1)}


class Table(NamedTuple):
    """A group's themes, those with the most complaints first."""

    themes: list[dict[str, Any]]
    counts: dict[str, int]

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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument(
        "--themes",
        type=as_typed,
        metavar="NAMES",
        help="your own, parted by commas; or a .json file that gives each its words",
    )
    parser.add_argument(
        "--n-themes", type=int, default=15, help="the most to discover (default: 15)"
    )
    parser.add_argument(
        "--ignore",
        type=lambda words: _listed(as_typed(words)),
        action="extend",
        default=[],
        metavar="WORDS",
        help="words that are no theme, parted by commas",
    )
    add_review_options(parser, "table")


def run(arguments: argparse.Namespace) -> None:
    """Print the table of themes."""
    if arguments.n_themes < 1:
        raise ValueError(f"--n-themes must be at least 1; got {arguments.n_themes}.")
    extractor = ThemeExtractor(
        themes=_given_themes(arguments.themes),
        n_themes=arguments.n_themes,
        ignore=arguments.ignore,
        # One classifier for all groups, so that a bad name fails once.
        sentiment=PolarityClassifier(encoder=arguments.encoder).fit([""]),
        encoder=arguments.encoder,
    )
    column = arguments.group_by
    documents = [*read_input(arguments, _sample, True, keep_blank=True)]
    if column and all(cell_of(document, column) is None for document in documents):
        raise no_column("the input", column, documents[0])
    tables = by_group(documents, column, partial(_table, extractor))
    if arguments.html:
        show_page("themes.html", {"tables": tables, "is_grouped": bool(column)})
    elif arguments.csv or arguments.json:
        as_row = _flat if arguments.csv else dict
        rows = {group: [*map(as_row, table.themes)] for group, table in tables.items()}
        show_data(rows, "themes", _CSV_COLUMNS, arguments)
    else:
        for table in under_headings(tables, column):
            _show_table(table)


def _table(extractor: ThemeExtractor, documents: list[Document], group: str) -> Table:
    reviews = [
        d.replace(columns={"rating": cell_of(d, *_RATING_NAMES)}) for d in documents
    ]
    info = extractor.fit(reviews).get_theme_info(reviews)
    if group and not info["theme"]:
        warnings.warn(f"the table for {group!r} is empty.", stacklevel=1)
    themes = [
        {
            "theme": title,
            "words": info["words"][row],
            **{name: int(info[name][row]) for name in _COUNTS},
            "quotes": [
                {
                    "side": quote.side,
                    "text": quote.quote,
                    "source": name_of(documents[quote.document]),
                    "start": quote.start,
                    "end": quote.end,
                }
                for name in _QUOTES.values()
                for quote in info[f"{name}s"][row]
            ],
        }
        for row, title in enumerate(info["theme"])
    ]
    themes.sort(key=lambda theme: (-theme["complaints"], -theme["reviews"]))
    return Table(themes, extractor.review_counts_)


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


def _flat(theme: dict[str, Any]) -> dict[str, Any]:
    """A theme as one row of a sheet, with the best quote of each side."""
    row = theme | {"words": ", ".join(theme["words"])}
    for side, name in _QUOTES.items():
        best = next(iter(_on_side(theme, side)), {})
        row |= {name: best.get("text", ""), f"{name}_source": best.get("source", "")}
    return row


def _on_side(theme: dict[str, Any], side: str) -> list[dict[str, Any]]:
    return [quote for quote in theme["quotes"] if quote["side"] == side]


def _given_themes(argument: str | None) -> Any:
    if argument is None or not argument.lower().endswith(".json"):
        return argument and _listed(argument)
    try:
        return json.loads(Path(argument).read_bytes())
    except ValueError as error:
        raise ValueError(f"--themes: {argument} is no JSON: {error}.") from None


def _listed(argument: str) -> list[str]:
    return [
        word.strip() for word in argument.replace("，", ",").split(",") if word.strip()
    ]


def _sample() -> list[Document]:
    return [
        Document(row.pop("text"), source=f"review {number}", columns=row)
        for number, row in enumerate(load_reviews().data, start=1)
    ]
