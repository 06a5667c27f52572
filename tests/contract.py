"""The contract of every text estimator, which scikit-learn's own checks skip.

test_contract.py holds what matrix estimators promise too. A text estimator joins this
suite with one line in its test file::

    TestContract = contract(MyEstimator(), X, y, grid={"parameter": [1, 2]})
"""

import copy
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.utils import estimator_checks, get_tags
from sklearn.utils.estimator_checks import estimator_checks_generator

from sknlpsim.summarization import Sentence

DATA_FREE_CHECKS = [
    estimator_checks.check_estimator_cloneable,
    estimator_checks.check_estimator_repr,
    estimator_checks.check_no_attributes_set_in_init,
    estimator_checks.check_parameters_default_constructible,
    estimator_checks.check_get_params_invariance,
    estimator_checks.check_set_params,
    estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
    estimator_checks.check_mixin_order,
    estimator_checks.check_valid_tag_types,
]


def object_array(items):
    return np.fromiter(items, dtype=object, count=len(items))


def as_records(X):
    return [row if isinstance(row, dict) else {"text": row} for row in X]


CONTAINERS = {
    "tuple": tuple,
    "iterator": iter,
    "array": object_array,
    "series": lambda X: pd.Series(object_array(X), index=range(len(X), 0, -1)),
}
DOCUMENT_CONTAINERS = {
    "mappings": as_records,
    "pandas": lambda X: pd.DataFrame(as_records(X), index=range(len(X), 0, -1)),
    "polars": lambda X: pl.DataFrame(as_records(X)),
}


def rows_of(output):
    """Turn any estimator's output into a list with one comparable item a sample."""
    if hasattr(output, "columns"):
        output = output.to_numpy()
    return list(output.toarray() if sparse.issparse(output) else output)


def contents(value):
    """Spell out samples in full, as plain values; `repr` shortens them."""
    if isinstance(value, Sentence):
        return value.text, value.document, value.start, contents(value.topic)
    if isinstance(value, list | tuple | np.ndarray):
        return type(value), [contents(item) for item in value]
    if isinstance(value, dict):
        return [(key, contents(item)) for key, item in value.items()]
    return contents(vars(value)) if hasattr(value, "__dict__") else value


def assert_same_rows(actual, expected):
    assert len(actual) == len(expected)
    for left, right in zip(actual, expected, strict=True):
        if isinstance(left, np.ndarray | np.floating) and left.dtype.kind == "f":
            np.testing.assert_allclose(left, right, rtol=1e-6, atol=1e-9)
        elif isinstance(left, np.ndarray):
            np.testing.assert_array_equal(left, right)
        else:
            assert left == right


def contract(estimator, X, y=None, *, grid, documents=True, independent_rows=True):
    """Make the test class for one estimator.

    `X` is a list of at least four samples and `grid` a small parameter grid.
    `documents` says that the samples are documents, so that tables can hold them;
    `independent_rows`, that a row's result does not depend on the rest of its batch.
    """
    name = type(estimator).__name__
    method = "predict" if hasattr(estimator, "predict") else "transform"
    containers = CONTAINERS | (DOCUMENT_CONTAINERS if documents else {})

    def apply(fitted, X):
        return rows_of(getattr(fitted, method)(X))

    def count_rows(fitted, X, y=None):
        return len(apply(fitted, X))

    class Contract:
        @pytest.fixture(scope="class")
        @classmethod
        def fitted(cls):
            return clone(estimator).fit(X, y)

        @pytest.fixture(scope="class")
        @classmethod
        def expected(cls, fitted):
            return apply(fitted, X)

        @pytest.mark.parametrize("check", DATA_FREE_CHECKS, ids=lambda c: c.__name__)
        def test_data_free_check(self, check):
            check(name, clone(estimator))

        def test_tags_say_that_input_is_no_matrix(self):
            assert not get_tags(estimator).input_tags.two_d_array

        def test_unfitted_use_is_refused(self):
            if not get_tags(estimator).requires_fit:
                pytest.skip("stateless")
            with pytest.raises(NotFittedError):
                apply(clone(estimator), X)

        def test_one_result_for_each_sample(self, expected):
            assert len(expected) == len(X)

        def test_fit_changes_neither_parameters_nor_input(self):
            model, samples, targets = clone(estimator), *copy.deepcopy([X, y])
            given = contents([samples, targets])
            parameters = pickle.dumps(model.get_params(deep=False))
            before = set(vars(model))
            assert model.fit(samples, targets) is model
            apply(model, samples)
            assert pickle.dumps(model.get_params(deep=False)) == parameters
            assert contents([samples, targets]) == given
            added = set(vars(model)) - before
            assert all(key.endswith("_") or key.startswith("_") for key in added)

        def test_refit_forgets_the_earlier_fit(self, expected):
            half = len(X) // 2
            model = clone(estimator).fit(X[half:], None if y is None else y[half:])
            assert_same_rows(apply(model.fit(X, y), X), expected)

        def test_pickle_keeps_results(self, fitted, expected):
            assert_same_rows(apply(pickle.loads(pickle.dumps(fitted)), X), expected)

        def test_fit_transform_equals_fit_then_transform(self, fitted):
            if not hasattr(estimator, "fit_transform"):
                pytest.skip("not a transformer")
            assert_same_rows(
                rows_of(clone(estimator).fit_transform(iter(X), y)),
                rows_of(fitted.transform(X)),
            )

        def test_order_and_subset_do_not_matter(self, fitted, expected):
            if not independent_rows:
                pytest.skip("the method looks across rows")
            assert_same_rows(apply(fitted, X[::-1]), expected[::-1])
            assert_same_rows(apply(fitted, X[1:2]), expected[1:2])

        def test_empty_input_gives_empty_output(self, fitted):
            assert apply(fitted, []) == []

        def test_fit_on_nothing_is_refused(self):
            with pytest.raises(ValueError, match="X is empty"):
                clone(estimator).fit([], None if y is None else [])

        @pytest.mark.parametrize("container", containers)
        def test_container_does_not_matter(self, container, expected):
            wrap = containers[container]
            model = clone(estimator).fit(wrap(X), y)
            assert_same_rows(apply(model, wrap(X)), expected)

        @pytest.mark.parametrize("bad", [None, float("nan"), b"bytes"])
        def test_bad_row_is_named(self, fitted, bad):
            with pytest.raises(ValueError, match=r"X\[2\]"):
                apply(fitted, [*X[:2], bad])

        def test_bare_string_is_refused(self, fitted):
            with pytest.raises(ValueError, match="list"):
                apply(fitted, "One document.")

        def test_n_jobs_does_not_matter(self, expected):
            if "n_jobs" not in estimator.get_params():
                pytest.skip("no n_jobs")
            model = clone(estimator).set_params(n_jobs=2).fit(X, y)
            assert_same_rows(apply(model, X), expected)

        def test_grid_search_runs(self):
            scoring = (
                None if y is not None and hasattr(estimator, "score") else count_rows
            )
            search = GridSearchCV(
                estimator, grid, cv=KFold(2), scoring=scoring, error_score="raise"
            ).fit(X, y)
            assert np.isfinite(search.cv_results_["mean_test_score"]).all()

    return Contract


def with_scikit_learn_checks(*estimators):
    """As ``parametrize_with_checks``, whose 1.6 gives pytest a generator."""
    return pytest.mark.parametrize(
        ("estimator", "check"),
        [pair for one in estimators for pair in estimator_checks_generator(one)],
        ids=lambda value: getattr(value, "func", type(value)).__name__,
    )
