"""Cluster the rows of a fold: at most once, and without their labels."""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils import get_tags

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.nesting import transform_through


class Clustering(NamedTuple):
    """Some rows' clusters, and how they came about."""

    labels: Array
    clusterer: Any
    rows: Callable[[], Any]  # As the clusterer got them.
    is_taught: Any = np.False_  # Whether the estimator has seen each row's label.


class _Fold(NamedTuple):
    train: IntArray
    scored: IntArray
    is_training_score: bool


# A search scores each fitted clone once for each of its scorers.
_HELD_OUT: WeakKeyDictionary[Any, Clustering] = WeakKeyDictionary()


def clustering_of(estimator: Any, X: Any) -> Clustering:
    """Find the clusters that an estimator with these parameters gives the rows."""
    fold = _fold_of(estimator, X)
    chosen = getattr(estimator, "best_estimator_", estimator)
    *front, last = steps = _steps(chosen)
    if fold is None:
        return _afresh(chosen, X)
    if np.array_equal(fold.train, fold.scored) and hasattr(last, "labels_"):
        found = Clustering(last.labels_, last, lambda: transform_through(front, X))
    elif fold.is_training_score:
        found = _afresh(chosen, X)
    else:
        found = _HELD_OUT[estimator] = _HELD_OUT.get(estimator) or _afresh(chosen, X)
    if fold.is_training_score:
        return found
    is_supervised = any(map(_learns_from_y, steps))
    taught = fold.train if is_supervised else fold.train[getattr(last, "taught_", [])]
    return found._replace(is_taught=np.isin(fold.scored, taught))


def _learns_from_y(step: Any) -> bool:
    """Whether fitting a step, or one inside it, would use labels."""
    if isinstance(step, FrozenEstimator | type) or not hasattr(step, "get_params"):
        return False
    inner = [part for name, part in step.get_params().items() if "__" not in name]
    return _needs_y(step) or any(map(_learns_from_y, inner))


def _needs_y(step: Any) -> bool:
    has_tags = hasattr(step, "__sklearn_tags__")
    # SelectKBest and its kin do not say so, since a rare `score_func` needs no labels.
    return hasattr(step, "score_func") or (
        has_tags and get_tags(step).target_tags.required
    )


def _fold_of(estimator: Any, X: Any) -> _Fold | None:
    """Tell which rows a search has fitted, and which it now has scored.

    scikit-learn tells a scorer neither, so this reads them off the call stack. Where it
    finds no search, the rows are clustered afresh, which is only slower.
    """
    frame = inspect.currentframe()
    while frame := frame.f_back if frame else None:
        if not {"train", "test", "X_train", "X_test"} <= {*frame.f_code.co_varnames}:
            continue
        known = frame.f_locals
        if known.get("estimator") is not estimator or "scorer" not in known:
            continue
        train, test = (_as_positions(known[name]) for name in ("train", "test"))
        if known.get("X_test") is X:
            return _Fold(train, test, is_training_score=False)
        return _Fold(train, train, True) if known.get("X_train") is X else None
    return None


def _as_positions(rows: Any) -> IntArray:
    rows = np.asarray(rows)
    return np.flatnonzero(rows) if rows.dtype == bool else rows


def _steps(estimator: Any) -> list[Any]:
    """List a Pipeline's steps; a frozen one stays frozen."""
    if not isinstance(estimator, Pipeline):
        return [estimator]
    active = [step for _, step in estimator.steps if step not in (None, "passthrough")]
    return [inner for step in active for inner in _steps(step)]


def _afresh(estimator: Any, X: Any) -> Clustering:
    """Keep the steps up to the last that learned from labels, and fit the rest."""
    *front, last = _steps(estimator)
    if _needs_y(last):  # A classifier's classes are its clusters.
        rows = transform_through(front, X)
        return Clustering(np.asarray(last.predict(rows)), clone(last), lambda: rows)
    keeps_y = [_learns_from_y(step) for step in (*front, last)]
    n_kept = max((place + 1 for place, keeps in enumerate(keeps_y) if keeps), default=0)
    rows = transform_through(front[:n_kept], X)
    if rest := front[n_kept:]:
        memory = getattr(estimator, "memory", None)
        rows = make_pipeline(*map(clone, rest), None, memory=memory).fit_transform(rows)
    # A clusterer that can be taught knows best what to carry over to other rows.
    carried = getattr(last, "_taught_clone", None)
    last = carried(keeps_features=keeps_y[-1]) if carried else clone(last)
    return Clustering(np.asarray(last.fit_predict(rows)), last, lambda: rows)
