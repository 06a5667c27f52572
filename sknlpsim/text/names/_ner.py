"""Named entities from any source, as (name, category) pairs in one set of labels."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import regex

from sknlpsim.text._documents import Entities
from sknlpsim.text._reading import as_entities

CATEGORIES = ("PER", "ORG", "LOC", "MISC")
PER, ORG, LOC, MISC = range(len(CATEGORIES))

# CoNLL, OntoNotes, TAC and the national models of spaCy; any other label is MISC.
_LABELS = {
    "PER": "PER PERS PERSON PERSNAME PRS PS",
    "ORG": "ORG ORGANIZATION ORGANISATION ORGNAME GPE_ORG OG",
    "LOC": "LOC LOCATION GPE GPE_LOC FAC FACILITY PLACE PLACENAME GEOGNAME LC",
    None: "DATE TIME DATETIME DURATION PERIOD DT TI TME CARDINAL ORDINAL NUM NUMBER "
    "NUMERIC_VALUE PERCENT MONEY QUANTITY QT MSR O",
}
_CATEGORY_OF = {
    label: category for category, labels in _LABELS.items() for label in labels.split()
}
# What a BERT-sized model reads at once, in any script; it would truncate the rest.
_WINDOW_CHARACTERS = 500
_BEFORE_NAME = regex.compile(r"\W*")
# Only in scripts with capitals do letters surely run on in one word.
_REST_OF_WORD = regex.compile(r"(?:(?<=\p{Cased}\p{M}*)\p{Cased}[\p{Cased}\p{M}]*)?")


@lru_cache
def category_of(label: str) -> str | None:
    """Map a tagger's label onto CATEGORIES, or onto None for dates and numbers."""
    label = label.strip().upper()
    return _CATEGORY_OF.get(label[2:] if label[1:2] == "-" else label, "MISC")


def names_among(entities: Entities) -> list[str]:
    """List each name once, and leave out dates and numbers."""
    return list(dict.fromkeys(name for name, label in entities if category_of(label)))


def check_extractor(extractor: Any) -> None:
    """Require None or something that can be called on a text."""
    if extractor is not None and not callable(extractor):
        raise ValueError(
            "extractor must be None, a spaCy pipeline, a transformers NER pipeline or "
            f"a function from a text to (name, category) pairs; got {extractor!r}."
        )


def extract_entities(
    text: str, extractor: Callable[[str], Any], where: str
) -> Entities:
    """Run any kind of extractor on a text; `where` names the text in errors."""
    if getattr(extractor, "task", None) in ("ner", "token-classification"):
        return _transformers_entities(text, extractor)
    found = extractor(text)
    if hasattr(found, "ents"):
        return [(entity.text, entity.label_) for entity in found.ents]
    return as_entities(found, f"extractor({where})")


def _transformers_entities(text: str, pipeline: Any) -> Entities:
    entities = []
    for window in _windows(text):
        # The pipeline's own way to whole words knows no other boundary than a space.
        spans: list[list[Any]] = []
        for found in pipeline(window, aggregation_strategy="simple"):
            start = _BEFORE_NAME.match(window, found["start"], found["end"]).end()
            end = _REST_OF_WORD.match(window, found["end"]).end()
            if start < found["end"] and _REST_OF_WORD.match(window, start)[0] == "":
                spans.append([start, end, found["entity_group"]])
            elif spans and start <= spans[-1][1]:
                spans[-1][1] = max(end, spans[-1][1])
        entities += [(window[a:b].rstrip(" ,;:)"), label) for a, b, label in spans]
    return entities


def _windows(text: str) -> Iterable[str]:
    """Cut a text at sentence ends, or else spaces, into pieces that a model takes."""
    start = 0
    while start < len(text):
        window = text[start : start + _WINDOW_CHARACTERS]
        if start + len(window) < len(text):
            end = max(window.rfind(mark) for mark in (". ", "\n", "。")) + 1
            window = window[: end or window.rfind(" ") + 1 or None]
        start += len(window)
        if window.strip():
            yield window
