"""Behaviour that our estimators share, beyond what scikit-learn's bases give."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any, TypeVar, cast

from sklearn.linear_model import LogisticRegression

from sknlpsim._core.checks import is_collection
from sknlpsim._core.nesting import plain_output

Wrapped = TypeVar("Wrapped", bound=Callable[..., Any])


def atomic(fit: Wrapped) -> Wrapped:
    """Fit a shallow copy and adopt its state, so that a failure changes nothing.

    `fit` must therefore replace attributes, and never change one in place.
    """

    @wraps(fit)
    def fit_aside(self: Any, *args: Any, **kwargs: Any) -> Any:
        draft = object.__new__(type(self))
        vars(draft).update(vars(self))
        result = fit(draft, *args, **kwargs)
        self.__dict__ = vars(draft)  # One step, which Ctrl-C cannot divide.
        return self if result is draft else result

    return cast(Wrapped, fit_aside)


def ignores_global_output(when: Callable[[Any], bool]) -> Callable[[Wrapped], Wrapped]:
    """Exempt a class's `transform` from ``transform_output``, but not `set_output`."""

    def decorate(cls: Any) -> Any:
        configurable = cls.transform  # scikit-learn wraps it as the class is made.

        @wraps(configurable)
        def transform(self: Any, X: Any) -> Any:
            with plain_output() if when(self) else nullcontext():
                return configurable(self, X)

        cls.transform = transform
        return cls

    return decorate


def rereadable(X: Any) -> Any:
    """Keep the items of what can be read only once, such as a generator."""
    has_size = hasattr(X, "__len__") or hasattr(X, "__getitem__")
    return list(X) if is_collection(X) and not has_size else X


class FitTransformMixin:
    """An atomic `fit_transform` that takes iterators too."""

    @atomic
    def fit_transform(self: Any, X: Any, y: Any = None) -> Any:
        """Fit, then transform the same samples.

        Parameters
        ----------
        X, y : iterable of shape (n_samples,)
            As for :meth:`fit`.

        Returns
        -------
        X_new : array-like of shape (n_samples, ...)
            As from :meth:`transform`.
        """
        return self._fit_and_transform(rereadable(X), y)

    def _fit_and_transform(self: Any, X: Any, y: Any) -> Any:
        return self.fit(X, y).transform(X)


def logistic_regression(C: float, **options: Any) -> LogisticRegression:
    """Suit every supported scikit-learn: 1.10 replaces C by alpha, its inverse."""
    model = LogisticRegression(max_iter=1000, **options)
    penalty = {"alpha": 1 / C} if "alpha" in model.get_params() else {"C": C}
    return model.set_params(**penalty)
