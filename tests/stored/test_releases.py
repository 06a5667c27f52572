"""What each release stored opens, and answers as it did then."""

import gzip
import inspect
import json
import pickle
from pathlib import Path

import joblib
import numpy as np
import pytest
import sklearn
from sklearn.base import BaseEstimator

import sknlpsim
from tests.stored.write import answer

RELEASES = {
    path.parent: json.loads(path.read_text("utf-8"))
    for path in sorted(Path(__file__).parent.glob("*/manifest.json"))
}
LOADERS = {
    "pickle.gz": lambda path: pickle.loads(gzip.decompress(path.read_bytes())),
    "joblib": joblib.load,
}
CASES = [
    pytest.param(
        folder,
        name,
        id=f"{folder.name}-{name}",
        marks=pytest.mark.skipif(
            name in manifest["hold scikit-learn's objects"]
            and sklearn.__version__ != manifest["scikit-learn"],
            reason="stored under another scikit-learn",
        ),
    )
    for folder, manifest in RELEASES.items()
    for name in manifest["cases"]
]


def assert_same(actual, expected):
    if isinstance(expected, list | tuple) or getattr(expected, "dtype", 0) == "O":
        assert type(actual) is type(expected)
        for left, right in zip(actual, expected, strict=True):
            assert_same(left, right)
    elif isinstance(expected, str):
        assert actual == expected
    else:
        np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-7, strict=True)


@pytest.mark.parametrize("extension", LOADERS)
@pytest.mark.parametrize(("folder", "name"), CASES)
def test_a_stored_model_answers_as_it_did(folder, name, extension):
    record = LOADERS[extension](folder / f"{name}.{extension}")
    assert_same(answer(*record["question"]), record["answer"])


@pytest.mark.parametrize(("folder", "name"), CASES)
def test_a_stored_model_can_be_shown_cloned_and_stored_again(folder, name):
    record = joblib.load(folder / f"{name}.joblib")
    model = record["question"][0]
    assert type(model).__name__ in repr(sklearn.clone(model, safe=False))
    again = pickle.loads(pickle.dumps(record["question"]))
    assert_same(answer(*again), record["answer"])


@pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)
def test_every_estimator_of_a_release_is_stored(folder):
    stored = b"".join(gzip.decompress(p.read_bytes()) for p in folder.glob("*.gz"))
    released = (folder / "public_api.txt").read_text("utf-8")
    for name, value in inspect.getmembers(sknlpsim, inspect.isclass):
        if issubclass(value, BaseEstimator) and f".{name}(" in released:
            assert name.encode() in stored
