from functools import partial

import numpy as np
import pytest
from sklearn import config_context
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SelectKBest
from sklearn.metrics import adjusted_rand_score, silhouette_score, v_measure_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline

from sknlpsim import (
    CognateNEVectorizer,
    MetricLearner,
    NESMAffinity,
    SourceUnion,
    StoryClusterer,
)
from sknlpsim.datasets import load_news
from sknlpsim.metrics import bcubed, clustering_f_measure
from sknlpsim.model_selection import FullSplit, clustering_scorer
from sknlpsim.news.stories import _clusterer
from tests.news.stories.test_labels import BY_VECTOR, bulletins

DOCUMENTS, STORIES = load_news().data[:36], load_news().target[:36]
PIPELINE = make_pipeline(
    CognateNEVectorizer(),
    NESMAffinity(output="distance"),
    AgglomerativeClustering(metric="precomputed", linkage="average"),
)


def search(name, counts, **options):
    grid = {
        "cognatenevectorizer__threshold": [0.75, 1.0],
        "agglomerativeclustering__n_clusters": counts,
    }
    return GridSearchCV(
        PIPELINE, grid, cv=FullSplit(), scoring=clustering_scorer(name), **options
    )


@pytest.mark.parametrize("name", ["f_measure", "adjusted_rand", "bcubed", "silhouette"])
@pytest.mark.slow
def test_search_finds_the_number_of_stories(name):
    y = None if name == "silhouette" else STORIES
    best = search(name, [1, 3, 6, 12]).fit(DOCUMENTS, y).best_params_
    assert best["agglomerativeclustering__n_clusters"] == 6


def test_parallel_search_on_real_news(corpus):
    records = corpus("news/news_es_en.jsonl.gz")
    result = search("f_measure", [2, 6, 15], n_jobs=2).fit(
        records, [r["event"] for r in records]
    )
    assert result.best_params_["agglomerativeclustering__n_clusters"] == 6


def test_the_given_rows_are_scored_and_the_estimator_is_left_alone():
    fitted = AgglomerativeClustering(2).fit([[0], [9], [1], [8]])
    before = fitted.labels_.tolist()
    assert clustering_scorer()(fitted, [[0], [1], [8], [9]], [0, 0, 1, 1]) == 1
    assert fitted.labels_.tolist() == before


def test_silhouette_of_a_lone_clusterer():
    X = np.array([[0], [1], [8], [10]])
    score = clustering_scorer("silhouette")(AgglomerativeClustering(2), X)
    assert score == pytest.approx(silhouette_score(X, [0, 0, 1, 1]))


def test_silhouette_chooses_a_story_count_from_raw_documents():
    scorer = clustering_scorer("silhouette")
    assert (
        max([3, 6, 12], key=lambda k: scorer(StoryClusterer(n_clusters=k), DOCUMENTS))
        == 6
    )


def test_a_score_that_needs_labels_says_so():
    with pytest.raises(ValueError, match="needs labels"):
        clustering_scorer("bcubed")(PIPELINE, DOCUMENTS)


def test_a_clusterer_may_bring_its_own_distances():
    class ByFives(AgglomerativeClustering):
        def pairwise_distances(self, X):
            return np.not_equal.outer(np.ravel(X) // 5, np.ravel(X) // 5) * 1.0

    assert clustering_scorer("silhouette")(ByFives(2), [[0], [1], [8], [9]]) == 1


POINTS = np.array([[0], [0.1], [5], [5.1], [10], [10.1], [15], [15.1]])
PAIRS = np.arange(8) // 2


@pytest.mark.parametrize("blank", [None, np.nan, -1])
@pytest.mark.parametrize("name", ["f_measure", "adjusted_rand", "bcubed"])
def test_all_rows_are_clustered_and_the_labelled_ones_scored(name, blank):
    y = [3, 3, blank, blank, blank, blank, 4, blank]
    assert clustering_scorer(name)(AgglomerativeClustering(4), POINTS, y) == 1


def test_each_noise_point_stands_alone():
    X, y = [[0], [0], [5], [6], [7], [8]], [0, 0, 1, 2, 3, 4]
    assert clustering_scorer("adjusted_rand")(DBSCAN(0.5, min_samples=2), X, y) == 1


def test_a_callable_gets_the_labelled_rows():
    y, scorer = [*PAIRS[:6], None, None], clustering_scorer(v_measure_score)
    score = scorer(AgglomerativeClustering(2), POINTS, y)
    assert score == pytest.approx(v_measure_score(PAIRS[:6], [0, 0, 0, 0, 1, 1]))
    with pytest.raises(ValueError, match="does not take it"):
        scorer(AgglomerativeClustering(2), POINTS, y, sample_weight=np.ones(8))


@pytest.mark.parametrize("routes", [False, True])
def test_weights_count_as_repeats(routes):
    weights, y = np.array([3, 1, 0, 2, 1, 1, 4, 1]), np.array([0, 0, 0, 1, 1, 2, 2, 2])
    peers = {
        "adjusted_rand": adjusted_rand_score,
        "f_measure": clustering_f_measure,
        "bcubed": lambda *both: bcubed(*both).fscore,
    }
    with config_context(enable_metadata_routing=routes):
        model = KMeans(4, random_state=0, n_init=5)
        model = model.set_fit_request(sample_weight=True) if routes else model
        scoring = {name: clustering_scorer(name) for name in peers}
        found = GridSearchCV(model, {}, cv=FullSplit(), scoring=scoring, refit=False)
        found = found.fit(POINTS, y, sample_weight=weights).cv_results_
    for name, peer in peers.items():
        expected = peer(y.repeat(weights), PAIRS.repeat(weights))
        assert found[f"mean_test_{name}"][0] == pytest.approx(expected)


@pytest.mark.parametrize("y", [[0] * 8, range(8), [None] * 8, [5, *[None] * 7]])
def test_labels_that_cannot_tell_are_refused(y):
    with pytest.raises(ValueError, match="Label more rows"):
        clustering_scorer()(AgglomerativeClustering(1), POINTS, list(y))


@pytest.mark.parametrize(("cv", "n_fits"), [(FullSplit(), 1), (KFold(2), 4)])
def test_rows_are_fitted_once_for_all_scores(cv, n_fits):
    fitted = []

    class Counting(AgglomerativeClustering):
        def fit(self, X, y=None):
            fitted.append(X)
            return super().fit(X)

    # Halves of one size, whose clusters differ: one's labels would not suit the other.
    X, y = [[0], [0], [5], [5], [0], [5], [0], [5]], [0, 0, 1, 1, 0, 1, 0, 1]
    scoring = {n: clustering_scorer(n) for n in ("bcubed", "f_measure", "silhouette")}
    scores = cross_validate(Counting(), X, y, cv=cv, scoring=scoring)
    assert len(fitted) == n_fits
    assert all((scores[f"test_{name}"] == 1).all() for name in scoring)


SUPERVISED = [MetricLearner(), LinearDiscriminantAnalysis(), SelectKBest(k=1)]


@pytest.mark.parametrize("step", SUPERVISED)
def test_a_supervised_step_helps_on_signal_and_noise_scores_as_noise(step):
    rng, y = np.random.default_rng(0), np.arange(120) % 2
    noise = rng.normal(size=(120, 40))
    signal = np.column_stack([10 * noise[:, :3], y + 0.1 * noise[:, 3]])
    pipeline = make_pipeline(step, KMeans(2, random_state=0))
    options = {"scoring": clustering_scorer("adjusted_rand"), "error_score": "raise"}
    assert cross_val_score(pipeline, signal, y, cv=3, **options).min() > 0.9
    assert cross_val_score(pipeline, noise, y, cv=3, **options).mean() < 0.1
    with pytest.raises(ValueError, match="Hold some out"):
        cross_val_score(pipeline, noise, y, cv=FullSplit(), **options)


def test_a_clusterer_s_supervised_vectorizer_stays_as_it_was_fitted():
    seen = []

    class Recording(MetricLearner):
        def fit(self, X, y, sample_weight=None):
            seen.append(len(y))
            return super().fit(X, y)

    model = StoryClusterer(vectorizer=make_pipeline(SourceUnion(), Recording()))
    split = [(np.arange(36)[np.arange(36) % 3 > 0], np.arange(0, 36, 3))]
    options = {"cv": split, "scoring": clustering_scorer(), "error_score": "raise"}
    assert cross_val_score(model, DOCUMENTS, STORIES, **options)[0] > 0.9
    assert seen == [24]


def test_articles_that_taught_a_clusterer_do_not_score_it():
    X, events = bulletins(0)
    options = {"scoring": clustering_scorer("bcubed"), "error_score": "raise"}
    score = partial(cross_val_score, BY_VECTOR, X, events, **options)
    with pytest.raises(ValueError, match="Hold some out"):
        score(cv=FullSplit(), params={"labels": events})
    assert (
        score(cv=FullSplit(), params={"labels": np.where(events < 2, events, -1)}) < 0.7
    )
    # On held-out articles, the link that the training fold has learned is at work.
    assert score(cv=KFold(2)).max() < 0.7
    assert score(cv=KFold(2), params={"labels": events}).min() > 0.9


def test_memory_builds_each_graph_once_and_changes_no_result(tmp_path, monkeypatch):
    built, grow = [], _clusterer.grow
    monkeypatch.setattr(
        _clusterer, "grow", lambda *a, **k: built.append(1) or grow(*a, **k)
    )
    grid = {"threshold": [0.1, 0.42, 0.9], "vectorizer__ngrams__ngram_size": [3, 4]}
    scores = [
        GridSearchCV(model, grid, cv=FullSplit(), scoring=clustering_scorer())
        .fit(DOCUMENTS, STORIES)
        .cv_results_["mean_test_score"]
        .tolist()
        for model in (StoryClusterer(), StoryClusterer(memory=str(tmp_path)))
    ]
    assert scores[0] == scores[1]
    assert len(built) == 7 + 2
    remembering = StoryClusterer(memory=str(tmp_path))
    for X in (
        DOCUMENTS[:12],
        DOCUMENTS[11::-1],
        [{**d, "lang": "en"} for d in DOCUMENTS],
    ):
        expected = StoryClusterer().fit(X).partial_fit(DOCUMENTS[30:])
        found = remembering.fit(X).fit(X).partial_fit(DOCUMENTS[30:])
        np.testing.assert_allclose(found.strengths_, expected.strengths_)
