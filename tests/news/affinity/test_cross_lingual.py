import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

from sknlpsim import CognateNEVectorizer, CrossLingualAffinity, SourceUnion
from sknlpsim.datasets import load_news, make_news
from sknlpsim.news import EntityMatrix
from tests.news.stories.samples import ITEMS


def naive_centred(rows, languages, background=None):
    """Centre the rows in plain loops; also give each row's mean of its language."""
    rows = normalize(rows)
    centred, means = np.empty_like(rows), np.empty_like(rows)
    for i, (row, lang) in enumerate(zip(rows, languages, strict=True)):
        total, size = rows[languages == lang].sum(axis=0), sum(languages == lang) + 10
        ordinary = np.zeros_like(row)
        if background:
            code = background["languages"].tolist().index(lang)
            total = total + background["sums"][code].toarray()[0]
            size = size + background["sizes"][code, background["source"]]
            ordinary = background["ordinary"][code].toarray()[0].astype(float)
        mean = means[i] = total / size
        own = np.clip(np.linalg.lstsq(np.c_[mean, ordinary], row)[0][0], 0, 1)
        fits = np.linalg.lstsq(ordinary[:, None], np.c_[row - own * mean, mean])[0][0]
        centred[i] = row - own * mean - min(fits[0], 1 - own * fits[1]) * ordinary
    return centred, means


def naive_similarity(rows, languages, discounts=1, background=None):
    """All steps of the affinity, on dense rows, none of them empty or repeated."""
    centred, means = naive_centred(rows, languages, background)
    gains = np.minimum(np.maximum(cosine_similarity(means), 1e-9) ** -0.7, 6)
    others = ~np.eye(len(rows), dtype=bool)
    products, norms = centred @ centred.T, np.linalg.norm(centred, axis=1)
    if background:
        products = np.minimum(products, cosine_similarity(rows))
    calibrated = (
        (products / np.outer(norms, norms)).clip(0) * others * gains * discounts
    )
    scales = np.minimum(np.sort(calibrated, axis=1)[:, -3:].mean(axis=1) + 0.09, 1)
    return np.where(others, np.tanh(calibrated / np.sqrt(np.outer(scales, scales))), 1)


@pytest.mark.parametrize("approximate", [False, True])
def test_equal_to_the_naive_version_with_a_background(approximate):
    X = SourceUnion().fit_transform(load_news().data[:15])
    expected = naive_similarity(X.toarray().astype(float), X.languages, 1, X.background)
    affinity = CrossLingualAffinity(n_neighbors=14, approximate=approximate)
    np.testing.assert_allclose(affinity.fit_transform(X).toarray(), expected, atol=1e-4)


def test_documents_unlike_the_rest_do_not_look_alike_for_that():
    made_up = make_news(300, n_words=60, random_state=0).data
    X = SourceUnion().fit_transform([*ITEMS, *made_up])
    among_items = CrossLingualAffinity().fit_transform(X)[:8, :8]
    assert (among_items - np.eye(8)).max() < 0.5


def test_a_lone_text_in_another_script_is_not_like_a_pile_on_one_subject():
    pile = [
        {"text": f"NASA: החללית ארטמיס שוגרה לירח {n}", "lang": "he"} for n in range(45)
    ]
    X = SourceUnion().fit_transform(
        [{"text": "Rust vectors are slow", "lang": "en"}, *pile]
    )
    assert CrossLingualAffinity().fit_transform(X)[0, 1:].max() < 0.3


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
    products = naive_centred(rows, X.languages)[0][:2].prod(axis=0)
    assert shares[0] / shares[1] == pytest.approx(products[0] / products[1])


def test_without_relative_a_pair_has_the_tanh_of_its_centred_cosine():
    rows = np.random.default_rng(0).random((8, 5))
    centred = naive_centred(rows, np.array(["en"] * 8))[0]
    centred /= np.linalg.norm(centred, axis=1, keepdims=True)
    expected = np.tanh(np.maximum(centred @ centred.T, 0))
    np.fill_diagonal(expected, 1)
    X, affinity = (
        EntityMatrix(rows, languages=["en"] * 8),
        CrossLingualAffinity(relative=False),
    )
    np.testing.assert_allclose(affinity.fit_transform(X), expected, atol=1e-9)
    np.testing.assert_allclose(affinity.transform(X[:2]), expected[:2], atol=1e-9)
