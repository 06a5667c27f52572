import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

from sknlpsim import CognateNEVectorizer, CrossLingualAffinity, SourceUnion
from sknlpsim.datasets import load_news, make_news
from sknlpsim.news import EntityMatrix


def naive_similarity(rows, languages, discounts=1):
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
    calibrated *= discounts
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


def test_time_discounts_the_pairs_that_have_two_dates():
    rng = np.random.default_rng(0)
    rows, days = rng.normal(1, size=(20, 50)), rng.integers(30, size=20).astype(float)
    languages, days[:3] = np.array(["en", "es"] * 10), np.nan
    dates = np.datetime64("2024-03-01") + days.astype("timedelta64[D]")
    X = EntityMatrix(rows, languages=languages, dates=dates)
    discounts = np.nan_to_num((1 + abs(days - days[:, None]) / 5) ** -2, nan=1)
    for time_scale, expected in [(5, discounts), (None, 1)]:
        np.testing.assert_allclose(
            CrossLingualAffinity(time_scale=time_scale).fit_transform(X),
            naive_similarity(rows, languages, expected),
            atol=1e-9,
        )


def test_the_shortlist_prefers_the_same_days():
    rows = np.random.default_rng(0).random((150, 30)) ** 4
    rows[-1] = np.sqrt(rows[-2] * np.roll(rows[-2], 1))
    dates = ["2020-01-01"] * 148 + ["2024-01-01"] * 2
    X = EntityMatrix(rows, languages=["en"] * 150, dates=dates)
    exact, found = (
        CrossLingualAffinity(n_neighbors=1, approximate=approximate).fit_transform(X)
        for approximate in (False, True)
    )
    assert found[-1, -2] == pytest.approx(exact[-1, -2])
    assert found[-1, -2] > 0.3


def test_explain_splits_a_similarity_among_the_shared_names():
    vectorizer = CognateNEVectorizer()
    X = vectorizer.fit_transform(load_news().data)
    affinity = CrossLingualAffinity().fit(X)
    names = vectorizer.get_feature_names_out()
    shares = affinity.explain(X, 0, 1, feature_names=names)
    assert (
        {"Marlena", "Tarvik"} <= set(shares) <= set(names[X[0].multiply(X[1]).indices])
    )
    assert sum(shares.values()) == pytest.approx(affinity.transform(X)[0, 1])
    assert list(shares.values()) == sorted(shares.values(), reverse=True)
    assert affinity.explain(X, 0, 6) == {}


def test_explain_shares_by_the_centred_products():
    rows = np.array([[3, 4, 0], [4, 3, 0], [0, 3, 4], [0, 0, 5]]) / 5
    X = EntityMatrix(rows, languages=["en"] * 4)
    shares = CrossLingualAffinity().fit(X).explain(X, 0, 1)
    products = np.prod(rows[:2] - rows.sum(axis=0) / 14, axis=0)
    assert shares[0] / shares[1] == pytest.approx(products[0] / products[1])
