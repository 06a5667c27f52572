"""Run any transformer, or a column of vectors, as a source of features."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from sknlpsim._core.nesting import is_transformer, plain_output, steps_of
from sknlpsim.news._articles import Articles
from sknlpsim.news._matrix import EntityMatrix, stacked
from sknlpsim.news.features._base import DocumentVectorizer, Window, with_labels
from sknlpsim.text._reading import TextInputMixin

Settings = dict[str, Any]  # n_jobs and verbose.
Fitted = tuple[Any, EntityMatrix]  # A source, and the rows that it learned from.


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
    settings: Settings,
    *,
    as_documents: bool = False,
) -> Fitted:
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


def update_source(
    source: Any,
    fitted: Any,
    window: Window,
    articles: Articles,
    y: Any,
    settings: Settings,
    *,
    as_documents: bool = False,
) -> Fitted:
    """Describe the window and then more articles, reading as few as the source allows.

    The rows may lack their languages and dates. `fitted` stays as it is.
    """
    if isinstance(fitted, DocumentVectorizer):
        fitted = copy(fitted)
        for name, value in settings.items():
            setattr(fitted, name, getattr(source, name) or value)
        return fitted, fitted._learn(articles, y, window)
    if _learns(source):
        articles = window.read() + articles
        return fit_source(source, articles, y, settings, as_documents=as_documents)
    earlier = EntityMatrix(window.features())
    features = apply_source(
        fitted, articles, earlier.shape[1], as_documents=as_documents
    )
    return fitted, stacked([earlier, features])


def misses_nothing(source: Any) -> bool:
    """Whether a fitted source tells what it has never seen, or else learns nothing."""
    parts = getattr(source, "sources_", {"": source}).values()
    return all(isinstance(p, DocumentVectorizer) or not _learns(p) for p in parts)


def _learns(source: Any) -> bool:
    if isinstance(source, str | FrozenEstimator | None):
        return False
    if isinstance(source, Pipeline):
        return any(_learns(step) for _, step in source.steps)
    if not hasattr(source, "__sklearn_tags__"):
        return True
    return get_tags(source).requires_fit


def apply_source(
    source: Any,
    articles: Articles,
    width: int | None = None,
    *,
    as_documents: bool = False,
) -> EntityMatrix:
    """Describe articles by a fitted source, which gave `width` columns before."""
    if width is not None and not articles:  # Not every transformer takes an empty list.
        return EntityMatrix((0, width), dtype=np.float32)
    if isinstance(source, str):
        features = with_labels(EntityMatrix(articles.vectors(source)), articles)
    else:
        features = _run(source.transform, source, articles, as_documents)
    if width not in (None, features.shape[1]):
        raise ValueError(
            f"By {source!r}, X has vectors of {features.shape[1]} numbers, and the "
            f"earlier articles of {width}."
        )
    return features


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
    elif first is not steps_of(source)[-1]:
        # Later steps may have rescaled the rows.
        features.unseen_norms, features.unseen = 0.0, None
    if features.shape[0] != len(articles):
        raise ValueError(
            f"A source gave {features.shape[0]} rows for {len(articles)} documents."
        )
    return with_labels(features, articles)
