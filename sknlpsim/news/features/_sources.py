"""Run any transformer as a source of features for documents."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from sknlpsim._nesting import plain_output, steps_of
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.text._documents import Document, TextInputMixin

_plain_text = attrgetter("text")


class TextDocument(str, Document):
    """Both a string and a Document, for a transformer that may expect either."""

    def __new__(cls, document: Document | str) -> Self:
        return super().__new__(cls, getattr(document, "text", document))

    def __init__(self, document: Document) -> None:
        vars(self).update(vars(document))


def fit_source(
    source: Any,
    documents: list[Document],
    y: Any,
    settings: dict[str, Any],
    as_text: Callable[[Document], str] = _plain_text,
) -> tuple[Any, EntityMatrix]:
    """Fit a clone, which takes those `settings` that it has but leaves unset."""
    source, own = clone(source), source.get_params(deep=False)
    if unset := {k: v for k, v in settings.items() if v and k in own and not own[k]}:
        source.set_params(**unset)
    X = _input_for(source, documents, as_text)
    with plain_output():
        if hasattr(source, "fit_transform"):
            return source, _labelled(source.fit_transform(X, y), documents)
        return source, _labelled(source.fit(X, y).transform(X), documents)


def apply_source(
    source: Any,
    documents: list[Document],
    as_text: Callable[[Document], str] = _plain_text,
) -> EntityMatrix:
    """Describe documents by a fitted source."""
    with plain_output():
        features = source.transform(_input_for(source, documents, as_text))
    return _labelled(features, documents)


def _input_for(
    source: Any, documents: list[Document], as_text: Callable[[Document], str]
) -> list[Any]:
    is_ours = isinstance(steps_of(source)[0], TextInputMixin)
    return documents if is_ours else [as_text(document) for document in documents]


def _labelled(features: Any, documents: list[Document]) -> EntityMatrix:
    if not isinstance(features, EntityMatrix):
        features = EntityMatrix(features)
    if features.shape[0] != len(documents):
        raise ValueError(
            f"A source gave {features.shape[0]} rows for {len(documents)} documents."
        )
    if features.languages is None:
        features.languages = np.array([document.lang for document in documents], str)
    # Workers detected them on copies of the documents; do not detect again.
    for document, lang in zip(documents, features.languages.tolist(), strict=True):
        document.lang = lang
    return features
