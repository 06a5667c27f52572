import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

from sknlpsim import CrossLingualAffinity, SourceUnion
from sknlpsim.datasets import make_news
from sknlpsim.news import EntityMatrix


def naive_similarity(rows, languages):
    """The steps of docs/news.md on dense rows, none of them empty or repeated."""
    rows, others = normalize(rows), ~np.eye(len(rows), dtype=bool)
    for lang in set(languages):
        own = languages == lang
        rows[own] -= rows[own].sum(axis=0) / (own.sum() + 10)
    cosines = cosine_similarity(rows)

    def noise(values):
        return np.sqrt(np.mean(np.minimum(values - np.median(values), 0) ** 2))

    def shrunk(statistic, values, prior):
        own = statistic(values) if len(values) else 0
        return (len(values) * own + 50 * prior) / (len(values) + 50)

    overall_mean, overall_noise = (
        shrunk(np.mean, cosines[others], 0),
        noise(cosines[others]),
    )
    calibrated = np.zeros_like(cosines)
    for i, j in np.argwhere(others):
        block = cosines[
            np.outer(languages == languages[i], languages == languages[j]) & others
        ]
        offset = min(shrunk(np.mean, block, overall_mean), 0)
        gain = overall_noise / shrunk(noise, block, overall_noise)
        calibrated[i, j] = max(cosines[i, j] - offset, 0) * gain
    scales = np.sort(calibrated, axis=1)[:, -3:].mean(axis=1) + 0.05
    return np.where(others, np.tanh(calibrated / np.sqrt(np.outer(scales, scales))), 1)


@pytest.mark.parametrize("density", [0.1, 0.2, 1.0])
@pytest.mark.parametrize("sizes", [(20,), (12, 7, 1)])
def test_equal_to_the_naive_dense_version(density, sizes):
    rng = np.random.default_rng(0)
    rows = rng.normal(1, size=(20, 200)) * (rng.random((20, 200)) < density)
    languages = np.repeat(["en", "es", "ru"][: len(sizes)], sizes)
    similarity = CrossLingualAffinity().fit_transform(
        EntityMatrix(rows, languages=languages)
    )
    np.testing.assert_allclose(similarity, naive_similarity(rows, languages), atol=1e-9)


def test_embeddings_that_cluster_by_language_are_matched_across_it():
    rng = np.random.default_rng(0)
    meanings = rng.normal(size=(30, 50))
    rows = np.vstack([meanings + 2 * rng.normal(size=50) for _ in range(2)])
    X = EntityMatrix(rows.astype(np.float32), languages=["en"] * 30 + ["de"] * 30)

    def nearest(similarity):
        return (similarity - 2 * np.eye(60)).argmax(axis=1)[:30]

    assert (nearest(cosine_similarity(rows)) < 30).all()
    assert nearest(CrossLingualAffinity().fit_transform(X)).tolist() == list(
        range(30, 60)
    )


def test_approximate_search_finds_the_strong_exact_edges():
    X = SourceUnion().fit_transform(make_news(300, n_words=100, random_state=0).data)
    exact, found = (
        CrossLingualAffinity(n_neighbors=5, approximate=approximate)
        .fit_transform(X)
        .toarray()
        for approximate in (False, True)
    )
    strong = exact > 0.4
    assert strong.sum() > 1000
    assert np.isclose(found, exact, atol=1e-3)[strong].mean() > 0.97


def test_approximate_search_needs_a_graph():
    with pytest.raises(ValueError, match="needs n_neighbors"):
        CrossLingualAffinity(approximate=True).fit(
            EntityMatrix([[1]], languages=["en"])
        )
