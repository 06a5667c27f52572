"""The outputs that the affinities share."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn import config_context
from sklearn.cluster import (
    DBSCAN,
    HDBSCAN,
    AgglomerativeClustering,
)
from sklearn.compose import ColumnTransformer
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import FeatureUnion, make_pipeline
from sklearn.svm import SVC

from sknlpsim import (
    CognateNEVectorizer,
    CosineAffinity,
    CrossLingualAffinity,
    NESMAffinity,
    SourceUnion,
)
from sknlpsim.datasets import load_news
from sknlpsim.news import EntityMatrix
from sknlpsim.news.affinity import _base
from tests.contract import with_scikit_learn_checks
from tests.news.affinity.matrices import random_counts
from tests.strategies import any_text

DOCUMENTS, STORIES = load_news().data[:36], load_news().target[:36]
X = CognateNEVectorizer().fit_transform(DOCUMENTS)


@pytest.fixture(params=[NESMAffinity, CrossLingualAffinity])
def Affinity(request):
    return request.param


@pytest.mark.filterwarnings("ignore:X has no languages")
@with_scikit_learn_checks(
    NESMAffinity(), CrossLingualAffinity(), NESMAffinity(output="kernel")
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def average_link(n_clusters):
    return AgglomerativeClustering(n_clusters, metric="precomputed", linkage="average")


def density_clusterers(size):
    return [
        DBSCAN(eps=0.7, min_samples=size, metric="precomputed"),
        HDBSCAN(min_cluster_size=size, metric="precomputed", copy=True),
    ]


@pytest.mark.parametrize("clusterer", density_clusterers(2), ids=["DBSCAN", "HDBSCAN"])
def test_identical_documents_share_a_cluster(Affinity, clusterer):
    graph = Affinity(output="distance", n_neighbors=3).fit_transform(X[[0, *range(36)]])
    labels = clusterer.fit_predict(graph)
    assert labels[0] == labels[1] != -1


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
    with pytest.warns(UserWarning, match="X has no languages or dates.*SourceUnion"):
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


@pytest.mark.parametrize(
    "parameters",
    [{"output": "graph"}, {"n_neighbors": 0}, {"n_neighbors": 3, "output": "kernel"}],
)
def test_a_wrong_parameter_is_named(Affinity, parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        Affinity(**parameters).fit(X)


SHORT_TEXTS = [
    "Then Angela Merkel spoke.",
    "Later Messi passed to Suarez.",
    "Then Suarez passed to Messi.",
    "it rained all day",
    "the port is shut",
]


@pytest.mark.parametrize("output", ["similarity", "distance", "kernel"])
@pytest.mark.parametrize("kind", [NESMAffinity, CrossLingualAffinity, CosineAffinity])
@pytest.mark.parametrize("vectorizer", [CognateNEVectorizer(), SourceUnion()], ids=repr)
def test_a_row_is_the_same_whatever_comes_with_it(vectorizer, kind, output):
    pipeline = make_pipeline(vectorizer, kind(output=output))
    together = pipeline.fit_transform(SHORT_TEXTS)
    alone = np.vstack([pipeline.transform([text]) for text in SHORT_TEXTS])
    np.testing.assert_allclose(alone, together, atol=1e-5)


def test_only_the_document_itself_is_at_no_distance():
    pipeline = make_pipeline(CognateNEVectorizer(), NESMAffinity(output="distance"))
    distances = pipeline.fit(SHORT_TEXTS).transform([SHORT_TEXTS[3], "a dry day"])
    assert distances.tolist() == [[1, 1, 1, 0, 1], [1] * 5]


def test_a_row_without_a_text_is_known_by_its_values():
    counts = random_counts(3)
    counts = counts[counts.getnnz(axis=1) > 0]
    affinity = NESMAffinity(output="distance").fit(counts)
    np.testing.assert_allclose(
        affinity.transform(counts[4:]), affinity.transform(counts)[4:]
    )


def test_the_kernel_is_the_similarity_without_its_negative_part(Affinity):
    fitted, new = random_counts(0, 30, 20), random_counts(1, 5, 20)
    plain, kernel = (Affinity(output=o).fit(fitted) for o in ("similarity", "kernel"))
    values, vectors = np.linalg.eigh(plain.transform(fitted))
    assert values[0] < -0.01
    projector = vectors[:, values > 1e-4] @ vectors[:, values > 1e-4].T
    for rows in fitted, new:
        expected = plain.transform(rows) @ projector
        np.testing.assert_allclose(kernel.transform(rows), expected, atol=1e-8)
    assert np.linalg.eigvalsh(kernel.transform(fitted))[0] > -1e-12


@pytest.mark.parametrize("measure", ["cosine", "correlation"])
def test_a_cosine_is_a_kernel_as_it_stands(measure, monkeypatch):
    monkeypatch.setattr(_base, "MAX_KERNEL_DOCUMENTS", 5)
    kernel = CosineAffinity(measure=measure, output="kernel").fit_transform(X)
    np.testing.assert_array_equal(
        kernel, CosineAffinity(measure=measure).fit_transform(X)
    )
    assert np.linalg.eigvalsh(kernel)[0] > -1e-12


def test_a_kernel_of_documents_that_share_nothing_is_zero(Affinity):
    counts = EntityMatrix((3, 2), languages=["en"] * 3)
    affinity = Affinity(output="kernel").fit(counts)
    assert affinity.transform(counts[:2]).tolist() == [[0, 0, 0]] * 2


def test_a_kernel_that_is_too_large_or_was_not_fitted_is_refused(Affinity):
    counts = EntityMatrix(sparse.eye(10_001), languages=np.full(10_001, "en"))
    with pytest.raises(ValueError, match=r"limit for output=.kernel. is 10,000"):
        Affinity(output="kernel").fit(counts)
    with pytest.raises(ValueError, match="call fit again"):
        Affinity().fit(X).set_params(output="kernel").transform(X)


@pytest.mark.parametrize(
    "union",
    [
        FeatureUnion([("a", CognateNEVectorizer()), ("b", CognateNEVectorizer())]),
        ColumnTransformer([("a", CognateNEVectorizer(), ["text", "lang"])]),
    ],
    ids=["FeatureUnion", "ColumnTransformer"],
)
def test_a_union_that_drops_the_labels_is_named_with_the_one_that_does_not(union):
    with pytest.warns(UserWarning, match="no languages or dates.*SourceUnion"):
        make_pipeline(union, CrossLingualAffinity()).fit(pd.DataFrame(DOCUMENTS))


@pytest.mark.parametrize("container", ["pandas", "polars"])
@pytest.mark.parametrize("vectorizer", [CognateNEVectorizer(), SourceUnion()], ids=repr)
def test_a_pipeline_gives_a_dataframe_on_request(vectorizer, container):
    pipeline = make_pipeline(vectorizer, NESMAffinity())
    expected = pipeline.fit_transform(DOCUMENTS[:6])
    table = pipeline.set_output(transform=container).fit_transform(DOCUMENTS[:6])
    assert type(table).__module__.startswith(container)
    np.testing.assert_array_equal(table.to_numpy(), expected)
