"""Every fitted estimator survives pickle, joblib and skops, into a new process."""

import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import joblib
import pytest
import skops.io
from sklearn.base import clone

import sknlpsim
from sknlpsim import _stored
from tests.contract import assert_same_rows
from tests.estimators import apply, cases


def load_skops(path):
    unknown = skops.io.get_untrusted_types(file=path)
    assert all(
        name.startswith(("sknlpsim.", "sklearn.", "scipy.", "tests."))
        for name in unknown
    ), unknown
    return skops.io.load(path, trusted=unknown)


FORMATS = {
    "pickle": (
        lambda model, path: path.write_bytes(pickle.dumps(model)),
        lambda path: pickle.loads(path.read_bytes()),
    ),
    "joblib": (joblib.dump, joblib.load),
    "skops": (skops.io.dump, load_skops),
}


def apply_stored_and_refitted(folder):
    results = {}
    for name, (estimator, X, y) in cases().items():
        results[name, "refit"] = apply(clone(estimator).fit(X, y), X)
        for extension, (_, load) in FORMATS.items():
            results[name, extension] = apply(load(folder / f"{name}.{extension}"), X)
    joblib.dump(results, folder / "results")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, here = tmp_path_factory.mktemp("models"), {}
    for name, (estimator, X, y) in cases().items():
        here[name] = apply(estimator.fit(X, y), X)
        for extension, (dump, _) in FORMATS.items():
            dump(estimator, folder / f"{name}.{extension}")
    subprocess.run(
        [sys.executable, "-m", __name__, folder],
        check=True,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "12345"},
    )
    return here, joblib.load(folder / "results")


@pytest.mark.slow
@pytest.mark.parametrize("way", [*FORMATS, "refit"])
def test_a_new_process_gives_the_same_results(results, way):
    here, there = results
    for name, expected in here.items():
        assert_same_rows(there[name, way], expected)


@pytest.mark.parametrize("name", ["StoryClusterer", "TopicSegmenter", "MetricLearner"])
def test_a_later_format_is_refused(name, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(_stored, "FORMAT_VERSION", 99)
        stored = pickle.dumps(getattr(sknlpsim, name)())
    with pytest.raises(ValueError, match=f"{name} was stored in format 99.*Upgrade"):
        pickle.loads(stored)


def test_a_file_names_no_private_module():
    for estimator, X, y in cases().values():
        results = estimator.fit(X, y), apply(estimator, X)
        for protocol in (2, pickle.HIGHEST_PROTOCOL):
            stored = pickle.dumps(results, protocol)
            assert not re.search(rb"sknlpsim(\.\w+)*\._", stored), estimator


if __name__ == "__main__":
    apply_stored_and_refitted(Path(sys.argv[1]))
