"""A sheet with a row for each review and theme: print it, and read its labels."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from sknlpsim.cli._input import cell_of, name_of, no_column
from sknlpsim.cli._terminal import show_csv, show_json
from sknlpsim.summarization import Mention
from sknlpsim.text import Document

_COLUMNS = ["id", "theme", "side", "quote", "title", "text", "lang", "rating"]
RATING_NAMES = ("rating", "stars", "score", "overall")
_NO_THEME = ("none", "(none)", "-")
_SEPARATORS = re.compile(r"[;,|；，\n]")
# What keeps a cell that we printed from being a formula.
_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠]|[\t\r])")


def mention_rows(
    documents: list[Document], mentions: list[Mention], states: Iterable[str]
) -> Iterator[dict[str, Any]]:
    """Give a row for each theme of each review, or one with the review's state."""
    found = defaultdict[int, dict[str, list[Mention]]](lambda: defaultdict(list))
    for mention in mentions:
        found[mention.document][mention.theme].append(mention)
    n_named = Counter(map(name_of, documents))
    for index, (document, state) in enumerate(zip(documents, states, strict=True)):
        name = name_of(document)
        review = {
            "id": name if n_named[name] == 1 else document.source,
            "title": document.title or "",
            "text": document.main_text,
            "lang": document.given_lang or "",
            "rating": cell_of(document, *RATING_NAMES) or "",
        }
        for theme, own in (found[index] or {"": []}).items():
            sides = {mention.side for mention in own} - {"neutral"}
            side = (
                "both" if len(sides) > 1 else next(iter(sides), "neutral" * bool(own))
            )
            side = side if state == "counted" else state
            quote = " … ".join(mention.quote for mention in own)
            yield {"theme": theme, "side": side, "quote": quote} | review


def show_mentions(
    groups: dict[str, list[dict[str, Any]]], column: str | None, as_json: bool
) -> None:
    """Print the rows. The groups keep their column, so the same option reads them."""
    added = [column] if column and column.casefold() not in _COLUMNS else []
    rows = (
        dict.fromkeys(added, group) | row
        for group, own in groups.items()
        for row in own
    )
    if as_json:
        show_json(rows)
    else:
        show_csv(added + _COLUMNS, rows)


def read_labels(
    documents: list[Document], column: str, given: Any
) -> tuple[list[Document], list[list[str] | None]]:
    """Make one review of the rows that share an id and a text, and give its themes."""
    if all(cell_of(document, column) is None for document in documents):
        raise no_column("the input", column, documents[0])
    reviews = dict[tuple[str, str], Document]()
    labels = dict[tuple[str, str], list[str]]()
    for document in documents:
        # In our own sheet, a row without a theme says that the review has none.
        if is_sheet := None not in (
            cell_of(document, "side"),
            cell_of(document, "quote"),
        ):
            title = document.title and _GUARD.sub("", document.title)
            document = document.replace(text=_GUARD.sub("", document.text), title=title)
        themes = _themes_in(cell_of(document, column), given, is_sheet)
        words = "".join(filter(str.isalnum, document.main_text))
        reviews.setdefault(key := (name_of(document), words), document)
        if themes is not None:
            labels.setdefault(key, []).extend(themes)
    if not labels:
        warnings.warn(
            f'"{column}" is empty in every row, so nothing is learned.', stacklevel=1
        )
    return [*reviews.values()], [*map(labels.get, reviews)]


def _themes_in(cell: Any, given: Any, is_sheet: bool) -> list[str] | None:
    if cell is None or isinstance(cell, list):
        return cell
    if not (text := _GUARD.sub("", str(cell)).strip()):
        return [] if is_sheet else None
    names = [text] if text in (given or ()) else map(str.strip, _SEPARATORS.split(text))
    return [name for name in names if name and name.casefold() not in _NO_THEME]
