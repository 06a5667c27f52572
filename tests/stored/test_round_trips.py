"""Every fitted estimator survives pickle, joblib and skops, into a new process."""

import inspect
import os
import pickle
import subprocess
import sys
from pathlib import Path

import joblib
import pytest
import skops.io
from sklearn.base import BaseEstimator, clone
from sklearn.datasets import load_iris

import sknlpsim as sk
from sknlpsim.datasets import load_news, load_opinions, make_segmented_documents
from tests.contract import assert_same_rows, rows_of


def load_skops(path):
    unknown = skops.io.get_untrusted_types(file=path)
    assert all(
        name.startswith(("sknlpsim.", "sklearn.", "scipy.")) for name in unknown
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


def cases():
    """Each estimator with its training input, by name."""
    news, opinions = load_news().data[:12], load_opinions()
    entities = sk.CognateNEVectorizer().fit_transform(news)
    segmented = make_segmented_documents(6, n_segments=3, random_state=0)
    sentences = sk.sentence_dataset(opinions.topics, opinions.references)[:2]
    references = sk.sentence_dataset(
        opinions.topics, opinions.references, target="references"
    )[:2]
    quick = {"max_iter": 5, "random_state": 0}
    groups = [
        (
            (news, None),
            [
                sk.CognateNEVectorizer(unit="name", aliases={"Noruega": "Norway"}),
                sk.SkeletonNgramVectorizer(),
                sk.NumberVectorizer(),
                sk.SourceUnion(),
                sk.StoryClusterer(),
                sk.HDPTopicVectorizer(**quick),
                sk.HTMLTextExtractor(),
            ],
        ),
        (
            (entities, None),
            [
                sk.NESMAffinity(),
                sk.CrossLingualAffinity(n_neighbors=3, approximate=True),
            ],
        ),
        (load_iris(return_X_y=True), [sk.MetricLearner()]),
        (
            segmented,
            [sk.C99Segmenter(), sk.C99HDPSegmenter(**quick), sk.TopicSegmenter()],
        ),
        (
            sentences,
            [
                sk.SentenceFeatures(),
                sk.OpinionSentenceRegressor(),
                sk.CoverageScorer(),
                sk.CLASSYScorer(),
                sk.PolyUScorer(),
            ],
        ),
        (references, [sk.LearnedCoverageScorer()]),
        ((opinions.topics, opinions.references), [sk.OpinionSummarizer(max_words=20)]),
    ]
    return {
        type(e).__name__: (e, *data) for data, estimators in groups for e in estimators
    }


def apply(model, X):
    return rows_of(
        model.predict(X) if hasattr(model, "predict") else model.transform(X)
    )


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


@pytest.mark.parametrize("way", [*FORMATS, "refit"])
def test_a_new_process_gives_the_same_results(results, way):
    here, there = results
    for name, value in inspect.getmembers(sk, inspect.isclass):
        if issubclass(value, BaseEstimator):
            assert_same_rows(there[name, way], here[name])


if __name__ == "__main__":
    apply_stored_and_refitted(Path(sys.argv[1]))
