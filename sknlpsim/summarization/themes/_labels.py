"""Read the themes that a user gave to some reviews."""

from typing import Any

from sknlpsim._core.checks import is_collection, is_missing, unexpected
from sknlpsim.text._tokens import normalize_text

Labels = dict[int, list[str]]  # By the index of each review that was read.


def read_labels(labels: Any, n_reviews: int) -> Labels:
    """Check `labels`; a string alone is one theme."""
    if labels is None:
        return {}
    if (
        not is_collection(labels)
        or hasattr(labels, "columns")
        or isinstance(labels, dict)
    ):
        raise unexpected("labels", labels, "a list of themes, or None, for each review")
    if len(rows := list(labels)) != n_reviews:
        raise ValueError(
            f"labels has {len(rows)} entries, but X has {n_reviews} reviews. Give None "
            "for each review that was not read."
        )
    read = Labels()
    for index, row in enumerate(rows):
        if isinstance(row, set | frozenset):
            row = sorted(row, key=str)
        if is_collection(row):
            read[index] = [*row]
        elif not is_missing(row):
            read[index] = [row]
        for name in read.get(index, ()):
            if not isinstance(name, str) or not name.strip():
                expected = "the names of themes, or None if the review was not read"
                raise unexpected(f"labels[{index}]", row, expected)
    return read


def respelled(labels: Labels, titles: list[str]) -> Labels:
    """Make "Price " the theme "price": as a title has it, or as it is first written."""
    spellings = {_key(title): title for title in reversed(titles)}
    return {
        index: [
            name
            if name in titles
            else spellings.setdefault(_key(name), " ".join(name.split()))
            for name in names
        ]
        for index, names in labels.items()
    }


def _key(name: str) -> str:
    return " ".join(normalize_text(name).casefold().split())
