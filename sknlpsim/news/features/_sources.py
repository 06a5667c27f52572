"""Run any transformer, or a column of vectors, as a source of features."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone

from sknlpsim._core.nesting import is_transformer, plain_output, steps_of
from sknlpsim.news._articles import Article
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.features._base import DocumentVectorizer, with_labels
from sknlpsim.text._documents import TextDocument, TextInputMixin


def is_source(source: Any) -> bool:
    """Whether `source` is a transformer or the name of a column."""
    return isinstance(source, str) or is_transformer(source)


def vector_columns(source: Any) -> list[str]:
    """Name the columns that a source reads beside the text."""
    first = steps_of(source)[0]
    if isinstance(first, DocumentVectorizer):
        return first._vector_columns()
    return [first] if isinstance(first, str) else []


def fit_source(
    source: Any,
    articles: list[Article],
    y: Any,
    settings: dict[str, Any],
    *,
    as_documents: bool = False,
) -> tuple[Any, EntityMatrix]:
    """Fit a clone, which takes those `settings` that it has but leaves unset."""
    if isinstance(source, str):
        return source, apply_source(source, articles)
    source, own = clone(source), source.get_params(deep=False)
    if unset := {k: v for k, v in settings.items() if v and k in own and not own[k]}:
        source.set_params(**unset)

    def fit_transform(X: list[Any]) -> Any:
        if hasattr(source, "fit_transform"):
            return source.fit_transform(X, y)
        return source.fit(X, y).transform(X)

    return source, _run(fit_transform, source, articles, as_documents)


def apply_source(
    source: Any, articles: list[Article], *, as_documents: bool = False
) -> EntityMatrix:
    """Describe articles by a fitted source."""
    if not isinstance(source, str):
        return _run(source.transform, source, articles, as_documents)
    vectors = [article.vectors[source] for article in articles]
    for row, vector in enumerate(vectors):
        if len(vector) != len(vectors[0]):
            index, _ = articles[row].position or (row, 0)
            raise ValueError(
                f"X[{index}][{source!r}] has {len(vector)} numbers, and the first "
                f"article {len(vectors[0])}."
            )
    return with_labels(EntityMatrix(np.array(vectors)), articles)


def _run(
    method: Callable[[list[Any]], Any],
    source: Any,
    articles: list[Article],
    as_documents: bool,
) -> EntityMatrix:
    def on(texts: list[str]) -> Any:
        return method([*map(TextDocument, texts, articles)] if as_documents else texts)

    with plain_output():
        if isinstance(steps_of(source)[0], TextInputMixin):
            features = method(articles)
        else:
            try:
                features = on([article.text for article in articles])
            except KeyError:
                # A table of vectors by text knows only the texts as they were given.
                features = on([article.given_text for article in articles])
    if not isinstance(features, EntityMatrix):
        features = EntityMatrix(features)
    positions = [article.position for article in articles if article.position]
    if positions and len(articles) < features.shape[0] == positions[0][1]:
        # A ready matrix still has the rows of the copies.
        features = features[[index for index, _ in positions]]
    if features.shape[0] != len(articles):
        raise ValueError(
            f"A source gave {features.shape[0]} rows for {len(articles)} documents."
        )
    return with_labels(features, articles)
