"""MetricLearner beside rows that have no label."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from sknlpsim.metric_learning import MetricLearner, _blend
from sknlpsim.metrics import r_precision
from tests.metric_learning.samples import bags_of_words, blobs

CONTAINERS = pytest.mark.parametrize("container", [np.asarray, sparse.csr_matrix])


def squared_distances(X):
    """Give them as shares of their sum, since a metric's scale means nothing."""
    distances = pdist(X, "sqeuclidean")
    return distances / distances.sum()


@CONTAINERS
def test_texts_that_share_no_word_with_the_labelled_ones_stay_near(container):
    texts = "lost card,stolen card,send money,send payment,pizza delivery,pizza oven"
    texts = [*texts.split(","), "weather today", "rainy weather"]
    X = container(TfidfVectorizer().fit_transform(texts).toarray())
    mapped = MetricLearner().fit_transform(X, [*"aabb", None, None, np.nan, np.nan])
    nearest = (cosine_similarity(mapped) - 2 * np.eye(8)).argmax(axis=1)
    assert nearest.tolist() == [1, 0, 3, 2, 5, 4, 7, 6]


@CONTAINERS
@pytest.mark.parametrize("labels", ["a", "aaaaa", "ab", "abcde"])
def test_labels_that_teach_nothing_leave_the_plain_distance(container, labels):
    X, _ = blobs()
    y = [*labels, *[None] * (len(X) - len(labels))]
    mapped = MetricLearner().fit_transform(container(X), y)
    assert_allclose(squared_distances(mapped), squared_distances(X))


@CONTAINERS
def test_the_distance_is_a_weighted_sum_of_the_learned_and_the_plain(container):
    X, y = blobs()
    learned = MetricLearner().fit(container(X[:50]), y[:50]).transform(X)
    y[50:] = -1
    blended = squared_distances(MetricLearner().fit_transform(container(X), y))
    parts = np.c_[squared_distances(learned), squared_distances(X)]
    shares = np.linalg.lstsq(parts, blended)[0]
    assert_allclose(parts @ shares, blended)
    assert (shares > 0).all()


def test_the_share_follows_its_formula():
    # 40 free rows give a mean the noise 1, which leaves a signal of 1 in 2. So the
    # evidence is 20 rows, the trust 1/2, and the labels weigh sqrt(40) / 2.
    def moments(sizes, centroids, variance):
        return {
            **dict.fromkeys(["sizes", "masses"], np.array(sizes)),
            "weights": np.ones(len(sizes)),
            "centroids": np.array(centroids)[:, None],
            "scatter": np.array([[variance * sum(sizes)]]),
        }

    labelled = moments([21, 21], [-(2**0.5), 2**0.5], 40)
    far, near = (
        _blend.learned_share(labelled, moments([90], [gap], 0), np.ones(1))
        for gap in (9, 0)
    )
    assert far == pytest.approx(1 / 4)
    assert near == pytest.approx(1 / 4 + 3 / 4 / 2)


@CONTAINERS
def test_labelled_classes_gain_and_the_others_lose_nothing(container):
    X, y = bags_of_words(n_rows=400, n_features=120, n_clusters=20)
    X, is_taught, is_early = container(X.toarray()), y < 5, np.arange(400) < 300
    mapped = MetricLearner().fit_transform(X, np.where(is_taught & is_early, y, -1))
    for rows, gain in (~is_taught, -0.04), (is_taught & ~is_early, 0.05):
        assert r_precision(y[rows], mapped[rows]) > r_precision(y[rows], X[rows]) + gain


@CONTAINERS
@pytest.mark.parametrize("n_labels", [5, 20, 100])
def test_labels_drawn_at_random_do_next_to_no_harm(container, n_labels):
    X, y = bags_of_words(n_rows=300, n_features=120, n_clusters=20)
    X, wrong = container(X.toarray()), np.full(300, np.nan)
    wrong[:n_labels] = np.random.default_rng(0).integers(4, size=n_labels)
    mapped = MetricLearner().fit_transform(X, wrong)
    assert r_precision(y, mapped) > r_precision(y, X) - 0.01


def test_a_few_unlabelled_rows_get_axes_beside_many_labelled_ones(monkeypatch):
    monkeypatch.setattr(_blend, "MAX_AXES", 10)
    X, y = bags_of_words(n_rows=600)
    new = np.array([[1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 0, 0]]) / np.sqrt(2)
    X = sparse.block_diag([X, np.r_[new, new[:, ::-1]]], format="csr")
    mapped = MetricLearner().fit_transform(X, [*y, *[None] * 4])[-4:]
    distances = squared_distances(X[-4:].toarray())
    assert_allclose(squared_distances(mapped), distances, rtol=0.05)


@CONTAINERS
def test_fewer_components_are_the_leading_ones(container):
    X, y = blobs()
    y[50:] = -1
    few = MetricLearner(n_components=2).fit_transform(container(X), y)
    assert_allclose(few, MetricLearner().fit_transform(container(X), y)[:, :2])
    assert_allclose(few.mean(axis=0), 0, atol=1e-12)


@CONTAINERS
@pytest.mark.parametrize("X", [np.zeros((6, 3)), np.ones((6, 3)), np.eye(6, 2)])
def test_degenerate_input_gives_finite_output(container, X):
    mapped = MetricLearner().fit_transform(container(X), [*"aabb", None, None])
    assert np.isfinite(mapped).all()


@pytest.mark.slow
def test_a_quarter_of_the_banking_intents_does_not_harm_the_rest(corpus):
    records = corpus("metric/banking77.jsonl.gz")[:1500]
    X = TfidfVectorizer(sublinear_tf=True).fit_transform(r["text"] for r in records)
    y = np.unique([r["label"] for r in records], return_inverse=True)[1]
    others = y % 4 > 0
    mapped = MetricLearner().fit_transform(X, np.where(others, np.nan, y))
    assert r_precision(y[others], mapped[others]) > r_precision(y[others], X[others])
