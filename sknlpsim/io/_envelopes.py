"""Find the records that JSON wraps in an object, as web services do."""

from collections.abc import Iterable, Iterator
from typing import Any

from sknlpsim._core.messages import option
from sknlpsim.io._columns import Columns
from sknlpsim.io._header import Row
from sknlpsim.io._records import as_record
from sknlpsim.text._fields import column_key, holds_prose


def unwrapped_rows(rows: Iterable[Row], columns: Columns, name: str) -> Iterator[Row]:
    """Replace each wrapper by its records; a text's column may be "list.column"."""
    named = columns.named["text"]
    chosen, _, column = (named or "").casefold().rpartition(".")
    for where, cells in rows:
        texts = columns.find("text", cells)
        # Among many records, one with a text is no wrapper.
        lists = {} if texts and (named or where != name) else dict(_lists(cells))
        if chosen in lists:
            columns.named["text"] = columns.text = column
            paths = [chosen]
        elif texts:
            _check_one_reading(where, cells[texts[0]], texts[0], lists, columns)
            paths = []
        else:
            has_title = bool(columns.find("title", cells))
            paths = _with_records(lists, columns, may_guess=not has_title)
            paths = [] if has_title and where != name else paths
        if len(paths) > 1:
            raise ValueError(
                f"{where}: {' and '.join(map(repr, paths))} may each hold the records. "
                f"Choose one, as in {option('text_column', f'{paths[0]}.text')}."
            )
        for index, item in enumerate(lists[paths[0]] if paths else ()):
            yield as_record(item, f"{where}: {paths[0]}[{index}]")
        if not paths:
            is_one = named or isinstance(cells.get("title"), str)
            yield where, cells | (_joined(cells, texts) if is_one else {})


def _lists(cells: dict[str, Any]) -> Iterator[tuple[str, list[Any]]]:
    found = [*cells.items()]
    for path, value in found:
        if isinstance(value, dict):
            found += [(f"{path}.{column_key(key)}", own) for key, own in value.items()]
        elif isinstance(value, list) and value:
            yield str(path), value


def _keys(items: list[Any]) -> set[str]:
    return {column_key(key) for item in items if isinstance(item, dict) for key in item}


def _with_records(
    lists: dict[str, list[Any]], columns: Columns, *, may_guess: bool
) -> list[str]:
    paths = [path for path, own in lists.items() if columns.is_header(_keys(own))]
    return paths or [
        path for path, own in lists.items() if may_guess and holds_prose(own)
    ]


def _check_one_reading(
    where: str, text: Any, key: str, lists: dict[str, list[Any]], columns: Columns
) -> None:
    """Refuse a text beside a list of other texts, as opposed to its own parts."""
    for path, items in lists.items():
        for inner in columns.find("text", _keys(items)):
            records = (as_record(i, where)[1] for i in items if isinstance(i, dict))
            others = (record.get(inner) for record in records)
            if any(holds_prose(own) and str(own) not in str(text) for own in others):
                raise ValueError(
                    f"{where}: {key!r} may be the text, or {path!r} may hold the "
                    f"records. Pass {option('text_column', key)} or "
                    f"{option('text_column', f'{path}.{inner}')}."
                )


def _joined(cells: dict[str, Any], texts: list[str]) -> dict[str, str]:
    """Make one text of a list of paragraphs."""
    return {
        key: "\n\n".join(cells[key])
        for key in texts
        if isinstance(cells[key], list) and all(isinstance(p, str) for p in cells[key])
    }
