"""The outputs that both affinities share, and one test for each consumer."""

import numpy as np
import pytest
from hypothesis import given
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn import config_context
from sklearn.cluster import (
    DBSCAN,
    HDBSCAN,
    AffinityPropagation,
    AgglomerativeClustering,
    SpectralClustering,
)
from sklearn.manifold import TSNE
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from sknlpsim import CognateNEVectorizer, CrossLingualAffinity, NESMAffinity
from sknlpsim.datasets import load_news
from sknlpsim.news import EntityMatrix
from tests.contract import with_scikit_learn_checks
from tests.news.affinity.matrices import random_counts
from tests.strategies import any_text

DOCUMENTS, STORIES = load_news().data[:36], load_news().target[:36]
X = CognateNEVectorizer().fit_transform(DOCUMENTS)


@pytest.fixture(params=[NESMAffinity, CrossLingualAffinity])
def Affinity(request):
    return request.param


@pytest.mark.filterwarnings("ignore:X has no languages")
@with_scikit_learn_checks(NESMAffinity(), CrossLingualAffinity())
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def assert_finds_the_stories(labels):
    assert adjusted_rand_score(STORIES, labels) > 0.9


def average_link(n_clusters):
    return AgglomerativeClustering(n_clusters, metric="precomputed", linkage="average")


def test_agglomerative_clustering(Affinity):
    pipeline = make_pipeline(
        CognateNEVectorizer(), Affinity(output="distance"), average_link(6)
    )
    assert_finds_the_stories(pipeline.fit_predict(DOCUMENTS))


def test_silhouette(Affinity):
    distances = Affinity(output="distance").fit_transform(X)
    assert silhouette_score(distances, STORIES, metric="precomputed") > 0.3


def test_affinity_propagation(Affinity):
    clusterer = AffinityPropagation(affinity="precomputed", damping=0.8, random_state=0)
    assert_finds_the_stories(clusterer.fit_predict(Affinity().fit_transform(X)))


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
@pytest.mark.parametrize("n_neighbors", [None, 8])
def test_spectral_clustering(Affinity, n_neighbors):
    clusterer = SpectralClustering(6, affinity="precomputed", random_state=0)
    similarities = Affinity(n_neighbors=n_neighbors).fit_transform(X)
    assert_finds_the_stories(clusterer.fit_predict(similarities))


def density_clusterers(size):
    return [
        DBSCAN(eps=0.7, min_samples=size, metric="precomputed"),
        HDBSCAN(min_cluster_size=size, metric="precomputed", copy=True),
    ]


@pytest.mark.parametrize("clusterer", density_clusterers(3), ids=["DBSCAN", "HDBSCAN"])
def test_density_clustering(Affinity, clusterer):
    graph = Affinity(output="distance", n_neighbors=5).fit_transform(X)
    assert_finds_the_stories(clusterer.fit_predict(graph))


@pytest.mark.parametrize("clusterer", density_clusterers(2), ids=["DBSCAN", "HDBSCAN"])
def test_identical_documents_share_a_cluster(Affinity, clusterer):
    graph = Affinity(output="distance", n_neighbors=3).fit_transform(X[[0, *range(36)]])
    labels = clusterer.fit_predict(graph)
    assert labels[0] == labels[1] != -1


def test_tsne(Affinity):
    graph = Affinity(output="distance", n_neighbors=17).fit_transform(X)
    tsne = TSNE(
        metric="precomputed", init="random", perplexity=5, max_iter=400, random_state=0
    )
    assert silhouette_score(tsne.fit_transform(graph), STORIES) > 0.3


@pytest.mark.parametrize(
    ("parameters", "classifier"),
    [
        (
            {"output": "distance", "n_neighbors": 3},
            KNeighborsClassifier(3, metric="precomputed"),
        ),
        ({}, SVC(kernel="precomputed")),
    ],
    ids=["KNN", "SVC"],
)
def test_classifiers_take_an_unseen_language(Affinity, parameters, classifier):
    russian = X.languages == "ru"
    pipeline = make_pipeline(Affinity(**parameters), classifier)
    pipeline.fit(X[~russian], STORIES[~russian])
    assert pipeline.score(X[russian], STORIES[russian]) == 1


@pytest.mark.parametrize("n_neighbors", [1, 4, 99])
def test_graph_holds_the_nearest_of_the_dense_distances(Affinity, n_neighbors):
    counts = random_counts(0, 40, 30)
    for rows in (counts, counts[:7]):
        dense = Affinity(output="distance").fit(counts).transform(rows)
        with config_context(working_memory=0.01):
            affinity = Affinity(output="distance", n_neighbors=n_neighbors).fit(counts)
            graph = affinity.transform(rows)
        for row, distances in enumerate(dense):
            stored = slice(*graph.indptr[row : row + 2])
            values, count = graph.data[stored], n_neighbors + 1
            np.testing.assert_allclose(
                values, distances[graph.indices[stored]], atol=1e-8
            )
            np.testing.assert_allclose(
                values[:count], np.sort(distances)[:count], atol=1e-8
            )


def test_graph_of_the_fitted_documents_is_symmetric_and_connected(Affinity):
    graph = Affinity(output="distance", n_neighbors=1).fit_transform(X)
    assert graph.indices[graph.indptr[:-1]].tolist() == list(range(36))
    assert (graph != graph.T).nnz == 0
    assert connected_components(graph)[0] == 1


def test_empty_documents_and_languages_that_share_nothing_still_cluster(Affinity):
    rows = [[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 1], [0, 0, 1, 1], [0, 0, 0, 0]]
    counts = EntityMatrix(rows, languages=["en", "en", "zh", "zh", "fr"])
    labels = average_link(3).fit_predict(
        Affinity(output="distance").fit_transform(counts)
    )
    assert adjusted_rand_score([0, 0, 1, 1, 2], labels) == 1


@pytest.mark.filterwarnings("ignore:Found no names")
@given(any_text, any_text, any_text)
def test_any_text_gives_symmetric_finite_distances(a, b, c):
    counts = CognateNEVectorizer().fit_transform([a, b, c, a])
    for Affinity in (NESMAffinity, CrossLingualAffinity):
        distances = Affinity(output="distance").fit_transform(counts)
        np.testing.assert_array_equal(distances, distances.T)
        assert ((distances >= 0) & (distances <= 1)).all()
        assert not distances.diagonal().any()


def test_an_unlabelled_matrix_counts_as_one_language_with_a_warning(Affinity):
    with pytest.warns(UserWarning, match="X has no languages"):
        plain = Affinity().fit_transform(X.toarray())
    labelled = Affinity().fit_transform(
        EntityMatrix(X.toarray(), languages=["en"] * 36)
    )
    np.testing.assert_allclose(plain, labelled)


def test_a_dense_output_that_cannot_fit_is_refused(Affinity):
    counts = EntityMatrix(sparse.eye(200_000), languages=np.full(200_000, "en"))
    with pytest.raises(ValueError, match=r"320 GB.*n_neighbors"):
        Affinity().fit_transform(counts)
    with pytest.raises(ValueError, match="Lower n_neighbors"):
        Affinity(n_neighbors=1000).fit(counts)


def test_workers_give_the_same_result(Affinity):
    with config_context(working_memory=0.01):
        alone, shared = (Affinity(n_jobs=n).fit_transform(X) for n in (1, 2))
    np.testing.assert_array_equal(alone, shared)


@pytest.mark.parametrize("parameters", [{"output": "kernel"}, {"n_neighbors": 0}])
def test_a_wrong_parameter_is_named(Affinity, parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        Affinity(**parameters).fit(X)
