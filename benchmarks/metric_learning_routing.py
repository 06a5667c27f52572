"""Routing queries from ten examples a class, with "none of these"."""

from functools import partial

import numpy as np
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from benchmarks.encoders import encoder
from benchmarks.measure import print_table
from benchmarks.metric_learning_sets import INTENTS, routing_draws, texts
from sknlpsim.metric_learning import MetricLearner, PosteriorEmbedding

# The share of known queries that the threshold is meant to turn away.
TURNED_AWAY = 0.1
FOLDS = StratifiedKFold(5)


def routing():
    """Route from ten examples a class; a quarter of the classes is never trained on.

    Means of five draws. "Accuracy" is on queries of known classes, with no threshold.
    With it, they are "Right", "Turned away" or misrouted, and queries of other classes
    should be "Refused". "AUC" tells known from other queries at every threshold.
    """
    header = ["Accuracy", "Right", "Turned away", "Refused", "AUC", "SD of accuracy"]
    print_table(["Set", "Features", "Router", *header], rows())


def rows():
    for name in INTENTS:
        pool = texts(name).first(30)
        # The vectorizer learns from the examples, so it is refitted in every fold.
        sources = {
            "TF-IDF": (pool, TfidfVectorizer(sublinear_tf=True)),
            "Encoder": (pool.mapped(encoder()), "passthrough"),
        }
        for source, (split, features) in sources.items():
            for router, evaluate in ROUTERS.items():
                scores = np.array([evaluate(features, d) for d in routing_draws(split)])
                yield name, source, router, *scores.mean(axis=0), scores[:, 0].std()


def nearest_example(features, split, metric="passthrough"):
    def answer(model, X):
        distances, _ = model[-1].kneighbors(model[:-1].transform(X))
        return model.predict(X), 1 - distances[:, 0]

    nearest = KNeighborsClassifier(1, metric="cosine")
    return measure_router(make_pipeline(features, metric, nearest), answer, split)


def most_probable(model, X):
    return model.predict(X), model.predict_proba(X).max(axis=1)


def logistic(features, split):
    model = make_pipeline(features, Normalizer(), LogisticRegression(max_iter=1000))
    grid = {"logisticregression__C": [10, 100, 1000]}
    search = GridSearchCV(model, grid, cv=FOLDS, refit=False)
    best = search.fit(split.X_train, split.y_train).best_params_
    return measure_router(model.set_params(**best), most_probable, split)


def posterior(features, split):
    model = make_pipeline(features, PosteriorEmbedding())
    return measure_router(model, most_probable, split)


def measure_router(model, answer, split):
    """Score the guide's recipe; `answer` gives a model's labels and confidence."""
    X, y = split.X_train, split.y_train
    held_out = [
        answer(clone(model).fit(X[train], y[train]), X[test])[1]
        for train, test in FOLDS.split(X, y)
    ]
    threshold = np.quantile(np.concatenate(held_out), TURNED_AWAY)
    labels, confidence = answer(clone(model).fit(X, y), split.X_test)
    known, right = np.isin(split.y_test, y), labels == split.y_test
    refused = confidence <= threshold
    return (
        right[known].mean(),
        (right & ~refused)[known].mean(),
        refused[known].mean(),
        refused[~known].mean(),
        roc_auc_score(known, confidence),
    )


ROUTERS = {
    "Nearest example by cosine": nearest_example,
    "Logistic regression": logistic,
    "MetricLearner, nearest example": partial(nearest_example, metric=MetricLearner()),
    "PosteriorEmbedding": posterior,
}
