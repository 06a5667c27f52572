"""Each consumer of a precomputed matrix or graph, wired as the guide says."""

import inspect
from pathlib import Path

import numpy as np
import pytest
from sklearn import cluster, manifold, neighbors, svm
from sklearn.base import clone
from sklearn.decomposition import KernelPCA
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.pipeline import make_pipeline
from sklearn.semi_supervised import LabelPropagation, LabelSpreading

from sknlpsim import (
    CognateNEVectorizer,
    CosineAffinity,
    CrossLingualAffinity,
    NESMAffinity,
)
from sknlpsim.datasets import load_news

STORIES = load_news().target[:36]
X = CognateNEVectorizer().fit_transform(load_news().data[:36])
IS_NEW = X.languages == "fr"
GUIDE = (Path(__file__).parents[3] / "docs" / "affinities.md").read_text("utf-8")

SIMILARITY, DISTANCE, KERNEL = {}, {"output": "distance"}, {"output": "kernel"}
GRAPH, WIDE_GRAPH = DISTANCE | {"n_neighbors": 5}, DISTANCE | {"n_neighbors": 17}
BY_METRIC, BY_KERNEL = {"metric": "precomputed"}, {"kernel": "precomputed"}
SEEDED = {"random_state": 0}
# scikit-learn 1.8 renamed the parameter, and asks for a choice of start.
MDS_OPTIONS = (
    BY_METRIC | {"init": "random"}
    if "metric_mds" in inspect.signature(manifold.MDS).parameters
    else {"dissimilarity": "precomputed"}
)

pytestmark = pytest.mark.filterwarnings("ignore:Graph is not fully connected")


@pytest.fixture(params=[NESMAffinity, CrossLingualAffinity, CosineAffinity])
def Affinity(request):
    return request.param


def consumers(*pairs):
    for _, step in pairs:
        assert f"`{type(step).__name__}" in GUIDE
    ids = [
        f"{type(step).__name__}-{'-'.join(map(str, o.values()))}" for o, step in pairs
    ]
    return pytest.mark.parametrize(("options", "step"), pairs, ids=ids)


def nearest_neighbour_accuracy(points):
    nearest = neighbors.NearestNeighbors().fit(points).kneighbors(n_neighbors=1)[1]
    return np.mean(STORIES[nearest.ravel()] == STORIES)


@consumers(
    (DISTANCE, cluster.AgglomerativeClustering(6, linkage="average", **BY_METRIC)),
    (
        SIMILARITY,
        cluster.AffinityPropagation(affinity="precomputed", damping=0.8, **SEEDED),
    ),
    (SIMILARITY, cluster.SpectralClustering(6, affinity="precomputed", **SEEDED)),
    (
        {"n_neighbors": 8},
        cluster.SpectralClustering(6, affinity="precomputed", **SEEDED),
    ),
    (
        # Enough to connect the graph; older solvers miss some of its parts.
        DISTANCE | {"n_neighbors": 8},
        cluster.SpectralClustering(
            6, affinity="precomputed_nearest_neighbors", n_neighbors=8, **SEEDED
        ),
    ),
    *((o, cluster.DBSCAN(0.7, min_samples=3, **BY_METRIC)) for o in (DISTANCE, GRAPH)),
    *((o, cluster.HDBSCAN(3, copy=True, **BY_METRIC)) for o in (DISTANCE, GRAPH)),
    (
        DISTANCE,
        cluster.OPTICS(min_samples=3, cluster_method="dbscan", eps=0.7, **BY_METRIC),
    ),
)
def test_a_clusterer_finds_the_stories(Affinity, options, step):
    labels = make_pipeline(Affinity(**options), clone(step)).fit_predict(X)
    assert adjusted_rand_score(STORIES, labels) > 0.9


@consumers(
    *((o, neighbors.KNeighborsClassifier(3, **BY_METRIC)) for o in (DISTANCE, GRAPH)),
    (GRAPH, neighbors.RadiusNeighborsClassifier(0.9, **BY_METRIC)),
    *((o, svm.SVC(**BY_KERNEL)) for o in (SIMILARITY, KERNEL)),
    (KERNEL, svm.NuSVC(**BY_KERNEL)),
)
def test_a_classifier_places_new_articles(Affinity, options, step):
    pipeline = make_pipeline(Affinity(**options), clone(step))
    assert (
        pipeline.fit(X[~IS_NEW], STORIES[~IS_NEW]).score(X[IS_NEW], STORIES[IS_NEW])
        == 1
    )


@consumers(
    (KERNEL, KernelRidge(alpha=0.1, **BY_KERNEL)),
    (KERNEL, svm.SVR(**BY_KERNEL)),
    (GRAPH, neighbors.KNeighborsRegressor(3, **BY_METRIC)),
)
def test_a_regressor_ranks_the_new_articles_of_a_story_first(Affinity, options, step):
    pipeline, y = make_pipeline(Affinity(**options), clone(step)), STORIES == 2
    scores = pipeline.fit(X[~IS_NEW], 1.0 * y[~IS_NEW]).predict(X[IS_NEW])
    assert scores[y[IS_NEW]].min() > scores[~y[IS_NEW]].max() + 0.1


@consumers(
    (KERNEL, KernelPCA(5, **BY_KERNEL)),
    (
        WIDE_GRAPH,
        manifold.TSNE(init="random", perplexity=5, max_iter=300, **BY_METRIC, **SEEDED),
    ),
    (DISTANCE, manifold.MDS(5, n_init=1, **MDS_OPTIONS, **SEEDED)),
    (GRAPH, manifold.Isomap(n_components=5, n_neighbors=None, radius=2, **BY_METRIC)),
    (WIDE_GRAPH, manifold.Isomap(n_components=5, n_neighbors=10, **BY_METRIC)),
    (SIMILARITY, manifold.SpectralEmbedding(6, affinity="precomputed", **SEEDED)),
)
def test_a_map_keeps_the_stories_together(Affinity, options, step):
    points = make_pipeline(Affinity(**options), clone(step)).fit_transform(X)
    assert nearest_neighbour_accuracy(points) > 0.9


def as_given(fitted, rows):
    return rows.T


@consumers(
    (SIMILARITY, LabelSpreading(as_given)),
    ({"n_neighbors": 5}, LabelSpreading(as_given)),
    (SIMILARITY, LabelPropagation(as_given)),
)
def test_one_label_a_story_spreads_to_all(Affinity, options, step):
    y = np.where(X.languages == "es", STORIES, -1)
    pipeline = make_pipeline(Affinity(**options), clone(step)).fit(
        X[~IS_NEW], y[~IS_NEW]
    )
    assert pipeline[-1].transduction_.tolist() == STORIES[~IS_NEW].tolist()
    assert pipeline.predict(X[IS_NEW]).tolist() == STORIES[IS_NEW].tolist()


@consumers(
    (DISTANCE, neighbors.LocalOutlierFactor(3, **BY_METRIC)),
    (KERNEL, svm.OneClassSVM(**BY_KERNEL)),
)
def test_an_article_on_no_story_is_the_first_outlier(Affinity, options, step):
    rows = CognateNEVectorizer().fit_transform(load_news().data[:37])
    if isinstance(step, svm.OneClassSVM):
        pipeline = make_pipeline(Affinity(**options), clone(step)).fit(rows[:36])
        scores = pipeline.score_samples(rows)
    else:
        pipeline = make_pipeline(Affinity(**options), clone(step)).fit(rows)
        scores = pipeline[-1].negative_outlier_factor_
    assert scores.argmin() == 36


def test_the_silhouette_prefers_the_true_stories(Affinity):
    distances = Affinity(**DISTANCE).fit_transform(X)
    assert silhouette_score(distances, STORIES, **BY_METRIC) > 0.3
    assert silhouette_score(distances, X.languages, **BY_METRIC) < 0
