"""What every estimator promises, whether it takes texts or matrices."""

import copy
import inspect
import sys
from functools import partial
from itertools import count

import numpy as np
import pytest
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import make_pipeline

import sknlpsim
from tests.contract import assert_same_rows
from tests.estimators import apply, cases

CASES = cases()
N_INTERRUPTS = 8


@pytest.fixture(scope="module", params=CASES)
def case(request):
    """A fitted estimator, its input, and its answer."""
    estimator, X, y = CASES[request.param]
    fitted = clone(estimator).fit(X, y)
    return fitted, X, y, apply(fitted, X)


def halves(X, y):
    middle = len(X.languages if hasattr(X, "languages") else X) // 2
    return X[middle:], None if y is None else y[middle:]


def interrupt(call, at):
    """Press Ctrl-C at one of the library's calls; if it has fewer, count them."""
    calls = count()

    def watch(frame, event, argument):
        is_ours = frame.f_globals.get("__name__", "").startswith("sknlpsim")
        # Python swallows an exception in a generator that is being closed.
        is_plain = not frame.f_code.co_flags & inspect.CO_GENERATOR
        if event == "call" and is_ours and is_plain and next(calls) == at:
            raise KeyboardInterrupt

    sys.setprofile(watch)
    try:
        call()
    finally:
        sys.setprofile(None)
    return next(calls)


def test_every_estimator_is_among_the_cases():
    classes = (value for _, value in inspect.getmembers(sknlpsim, inspect.isclass))
    estimators = {value for value in classes if issubclass(value, BaseEstimator)}
    assert estimators == {type(estimator) for estimator, *_ in CASES.values()}


@pytest.mark.slow
def test_an_interrupted_fit_changes_nothing(case):
    fitted, X, y, expected = case
    other = halves(X, y)
    for method in ["fit", "partial_fit"]:
        if not hasattr(fitted, method):
            continue
        # The first call fills caches, so that later ones are all alike.
        for _ in range(2):
            n_calls = interrupt(
                partial(getattr(copy.deepcopy(fitted), method), *other), None
            )
        model = copy.deepcopy(fitted)
        before = dict(vars(model))
        for at in np.linspace(0, n_calls - 1, N_INTERRUPTS, dtype=int):
            with pytest.raises(KeyboardInterrupt):
                interrupt(partial(getattr(model, method), *other), at)
            assert vars(model).keys() == before.keys()
            assert all(vars(model)[key] is value for key, value in before.items())
        assert_same_rows(apply(model, X), expected)


def test_a_fit_that_raises_changes_nothing(case):
    fitted, X, y, expected = case
    model = copy.deepcopy(fitted)
    if isinstance(X, list) or X.dtype == object:
        X_bad, y_bad = [*X[:3], None], None if y is None else y[:4]
    else:
        X_bad, y_bad = np.full((4, 2), np.nan), np.arange(4) // 2
    for method in ["fit", "fit_transform", "fit_predict", "partial_fit"]:
        if hasattr(model, method):
            with pytest.raises(ValueError, match=r"X"):
                getattr(model, method)(X_bad, y_bad)
    assert_same_rows(apply(model, X), expected)


@pytest.mark.parametrize(
    "config",
    [
        {"transform_output": "pandas"},
        {"transform_output": "polars"},
        {"enable_metadata_routing": True},
    ],
    ids=["pandas", "polars", "routing"],
)
def test_global_settings_do_not_change_the_answers(case, config):
    fitted, X, y, expected = case
    with config_context(**config):
        assert_same_rows(apply(clone(fitted).fit(X, y), X), expected)
        assert_same_rows(apply(make_pipeline(clone(fitted)).fit(X, y), X), expected)


# Its default classifier depends on the rows, and so has no fixed parameters.
WITHOUT_NESTED_NAMES = {"PosteriorEmbedding"}


def nested_defaults(estimator):
    """The nested parameters of the parts that are left at None."""
    own = estimator.get_params(deep=False)
    return {
        key: value
        for key, value in estimator.get_params().items()
        if "__" in key and own.get(key.partition("__")[0], 0) is None
    }


def test_every_part_that_fit_makes_for_none_has_nested_names(case):
    fitted = case[0]
    made = {
        name
        for name, value in fitted.get_params(deep=False).items()
        if value is None and hasattr(getattr(fitted, f"{name}_", None), "get_params")
    }
    reached = {key.partition("__")[0] for key in nested_defaults(fitted)}
    if type(fitted).__name__ in WITHOUT_NESTED_NAMES:
        assert not reached, "Take it out of WITHOUT_NESTED_NAMES."
    else:
        assert made <= reached


def test_a_nested_name_sets_that_parameter_alone(case):
    before = nested_defaults(case[0])
    plain = {k: v for k, v in before.items() if isinstance(v, int | float | None)}
    # A union's sources and weights hold the nested names of their own entries.
    plain = {k: v for k, v in plain.items() if not k.endswith(("sources", "weights"))}
    for key in plain:
        model = clone(clone(case[0]).set_params(**{key: 7}))
        assert {k: model.get_params()[k] for k in plain} == plain | {key: 7}
    assert nested_defaults(case[0]).keys() == before.keys()


def test_nested_names_at_their_defaults_change_nothing(case):
    fitted, X, y, expected = case
    if defaults := nested_defaults(clone(fitted)):
        model = clone(clone(fitted).set_params(**defaults))
        assert_same_rows(apply(model.fit(X, y), X), expected)
