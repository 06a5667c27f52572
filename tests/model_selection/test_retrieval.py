import pickle

import numpy as np
import pytest
from sklearn import config_context
from sklearn.datasets import load_wine
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    StratifiedKFold,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from sknlpsim.metric_learning import MetricLearner
from sknlpsim.metrics import r_precision
from sknlpsim.model_selection import retrieval_scorer


@pytest.mark.parametrize(
    ("name", "expected"), [("r_precision", 0.5), ("eleven_point_precision", 17 / 24)]
)
def test_pickled_scorer_scores_the_transformed_rows(name, expected):
    scorer = pickle.loads(pickle.dumps(retrieval_scorer(name, metric="euclidean")))
    measure = FunctionTransformer(lambda words: [[len(word)] for word in words])
    words = ["", "to", "the", "waterfall"]
    assert scorer(measure, words, [0, 0, 1, 1]) == pytest.approx(expected)


def test_search_over_a_text_pipeline_prefers_enough_axes():
    y = ["card", "loan", "fees", "cash"] * 6
    texts = [f"about my {label} number{row}" for row, label in enumerate(y)]
    search = GridSearchCV(
        make_pipeline(TfidfVectorizer(), MetricLearner()),
        {"metriclearner__n_components": [1, 3]},
        scoring=retrieval_scorer("r_precision"),
        cv=StratifiedKFold(2),
    ).fit(texts, y)
    assert search.best_params_ == {"metriclearner__n_components": 3}
    assert search.best_score_ == 1


def test_unknown_name_is_refused_before_the_search():
    with pytest.raises(ValueError, match="'r_precision'"):
        retrieval_scorer("map")


def test_missing_labels_are_refused():
    with pytest.raises(ValueError, match="needs labels"):
        retrieval_scorer()(FunctionTransformer(), [[0], [1]])


def test_a_final_predictor_is_left_out():
    X, y = load_wine(return_X_y=True)
    pipeline = make_pipeline(MetricLearner(), KNeighborsClassifier()).fit(X, y)
    expected = r_precision(y, pipeline[0].transform(X))
    assert retrieval_scorer()(pipeline, X, y) == expected


NOISE, SORTED = np.random.default_rng(0).normal(size=(120, 40)), np.arange(120) // 40


def scores_of_noise(y, cv, name="r_precision", **options):
    scoring = retrieval_scorer(name)
    return cross_val_score(
        MetricLearner(),
        NOISE,
        y,
        cv=cv,
        scoring=scoring,
        error_score="raise",
        **options,
    )


@pytest.mark.parametrize("name", ["r_precision", lambda y, X: 1.0])
def test_a_fold_of_one_class_is_refused(name):
    with pytest.raises(ValueError, match="StratifiedKFold"):
        scores_of_noise(SORTED, 3, name)


@pytest.mark.parametrize(
    ("y", "cv"),
    [
        (SORTED, StratifiedKFold(2)),
        (np.where(np.arange(120) % 4, SORTED, -1), StratifiedKFold(2)),
        (
            np.where(np.arange(120) % 4, SORTED, None),
            KFold(2, shuffle=True, random_state=0),
        ),
    ],
)
def test_noise_scores_as_noise(y, cv):
    # A third of the other rows have a query's class.
    assert scores_of_noise(y, cv).mean() == pytest.approx(1 / 3, abs=0.06)
    assert retrieval_scorer()(MetricLearner().fit(NOISE, y), NOISE, y) > 1 / 3 + 0.06


def test_noise_scores_as_noise_among_unseen_classes():
    y = np.arange(120) // 20
    scores = scores_of_noise(y, GroupKFold(2), groups=y)
    assert scores.mean() == pytest.approx(19 / 59, abs=0.04)


def test_a_function_gets_the_labelled_rows_with_their_weights():
    def score(y, X, *, metric, sample_weight):
        assert (y.tolist(), X.tolist(), metric) == ([0, 0, 1], [[0], [-2], [-3]], min)
        return sample_weight.sum()

    scorer, X = retrieval_scorer(score, metric=min), np.arange(4)[:, None]
    negate, y = FunctionTransformer(np.negative), ["a", None, "a", "b"]
    assert scorer(negate, X, y, sample_weight=[1, 10, 100, 1000]) == 1101


def test_weights_are_routed_to_the_scorer():
    X, y, rows = [[0], [2], [3], [9]], [0, 0, 1, 1], np.arange(4)
    with config_context(enable_metadata_routing=True):
        search = GridSearchCV(
            FunctionTransformer(),
            {},
            scoring=retrieval_scorer(metric=lambda a, b: abs(a - b).sum()),
            cv=[(rows, rows)],
        ).fit(X, y, sample_weight=np.array([5, 1, 1, 1]))
    # Only the rows at 0 and 9 find their partner first.
    assert search.best_score_ == 6 / 8
