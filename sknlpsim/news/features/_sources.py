"""Run any transformer, or a column of vectors, as a source of features."""

from collections.abc import Callable, Sequence
from typing import Any

from sklearn.base import clone

from sknlpsim._core.nesting import is_transformer, plain_output, steps_of
from sknlpsim.news._articles import Articles
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.features._base import DocumentVectorizer, with_labels
from sknlpsim.text._reading import TextInputMixin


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
    articles: Articles,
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

    def fit_transform(X: Any) -> Any:
        if hasattr(source, "fit_transform"):
            return source.fit_transform(X, y)
        return source.fit(X, y).transform(X)

    return source, _run(fit_transform, source, articles, as_documents)


def apply_source(
    source: Any, articles: Articles, *, as_documents: bool = False
) -> EntityMatrix:
    """Describe articles by a fitted source."""
    if not isinstance(source, str):
        return _run(source.transform, source, articles, as_documents)
    return with_labels(EntityMatrix(articles.vectors(source)), articles)


def _run(
    method: Callable[[Any], Any], source: Any, articles: Articles, as_documents: bool
) -> EntityMatrix:
    first = steps_of(source)[0]
    X: Articles | Sequence[str] = articles
    if not isinstance(first, DocumentVectorizer):
        takes_documents = as_documents or isinstance(first, TextInputMixin)
        X = [*(articles if takes_documents else articles.texts)]
    with plain_output():
        features = method(X)
    if not isinstance(features, EntityMatrix):
        features = EntityMatrix(features)
    if features.shape[0] != len(articles):
        raise ValueError(
            f"A source gave {features.shape[0]} rows for {len(articles)} documents."
        )
    return with_labels(features, articles)
