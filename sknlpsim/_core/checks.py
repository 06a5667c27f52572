"""Errors that name the argument."""

import reprlib
from collections.abc import Collection, Iterable, Mapping, Set, Sized
from numbers import Integral, Real
from typing import Any

import numpy as np

from sknlpsim._core.messages import option


def unexpected(name: str, value: Any, expected: str) -> ValueError:
    """The error that shows a wrong value briefly; `expected` may go on with advice."""
    return ValueError(f"{name} is {reprlib.repr(value)}; expected {expected}.")


def check_option(value: Any, name: str, options: Collection[Any]) -> None:
    """Require one of a few fixed values."""
    if not any(np.ndim(value) == 0 and value == known for known in options):
        listed = ", ".join(map(repr, options))
        raise ValueError(f"{option(name)} must be one of {listed}; got {value!r}.")


def check_count(
    value: Any,
    name: str,
    *,
    minimum: int = 1,
    maximum: float = np.inf,
    optional: bool = False,
) -> None:
    """Require an integer from `minimum` to `maximum`, or None if `optional`."""
    if optional and value is None:
        return
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or int(value) < minimum
    ):
        or_none = " or None" if optional else ""
        raise ValueError(
            f"{option(name)} must be an integer >= {minimum}{or_none}; got {value!r}."
        )
    if int(value) > maximum:
        raise ValueError(f"{option(name)} must be at most {maximum}; got {value!r}.")


def check_number(
    value: Any,
    name: str,
    *,
    low: float = 0.0,
    high: float = np.inf,
    above_low: bool = False,
) -> None:
    """Require a finite number in [low, high], or in (low, high] if `above_low`."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    in_range = is_number and np.isfinite(value) and low <= value <= high
    if in_range and (value > low or not above_low):
        return
    opening, closing = "(" if above_low else "[", ")" if np.isinf(high) else "]"
    raise ValueError(
        f"{option(name)} must be a number in {opening}{low:g}, {high:g}{closing}; "
        f"got {value!r}."
    )


def check_not_empty(samples: Sized) -> None:
    """Require something to fit on."""
    if not len(samples):
        raise ValueError("X is empty; fit needs at least one sample.")


def is_missing(value: Any) -> bool:
    """Whether `value` is how a table shows an empty cell."""
    if value is None or isinstance(value, str):
        return value is None or not value.strip()
    is_nan = isinstance(value, float | np.floating) and np.isnan(value)
    if isinstance(value, np.datetime64):
        return bool(np.isnat(value))
    return bool(is_nan) or type(value).__name__ in ("NAType", "NaTType")


def is_collection(value: Any) -> bool:
    """Whether `value` holds items in an order; sets and mappings have none to keep."""
    unordered_or_atomic = str | bytes | bytearray | Mapping | Set
    return isinstance(value, Iterable) and not isinstance(value, unordered_or_atomic)
