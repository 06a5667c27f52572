import pickle

import pytest
from sklearn.datasets import load_wine
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, StratifiedKFold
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
