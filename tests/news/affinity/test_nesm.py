from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import config_context
from sklearn.pipeline import make_pipeline

from sknlpsim import CognateNEVectorizer, NESMAffinity
from sknlpsim.news import EntityMatrix
from tests.news.affinity.matrices import random_counts


def naive_nesm(X, fitted, weights, weighting):
    new, old = X.toarray(), fitted.toarray()
    frequencies = np.maximum((old > 0).sum(axis=0), 1)
    idf = np.log(1 + (len(old) - frequencies + 0.5) / (frequencies + 0.5))

    def shared(a, b, category):
        values = np.sqrt(a * b) if "tf" in weighting else (a * b > 0)
        return (values * (idf if "idf" in weighting else 1))[
            fitted.categories == category
        ].sum()

    result = np.zeros((len(new), len(old)))
    for category in set(fitted.categories):
        maxima = {}
        for i, j in permutations(range(len(old)), 2):
            pair = fitted.languages[i], fitted.languages[j]
            maxima[pair] = max(maxima.get(pair, 0), shared(old[i], old[j], category))
        for i, j in product(range(len(new)), range(len(old))):
            maximum = maxima.get((X.languages[i], fitted.languages[j]), 0)
            if X.languages[i] not in fitted.languages:
                maximum = max(maxima.values(), default=0)
            if value := shared(new[i], old[j], category):
                result[i, j] += weights.get(category, 1) * value / max(value, maximum)
    return result


@given(
    st.integers(0, 10_000),
    st.integers(1, 10),
    st.sampled_from([{}, {"PER": 3, "LOC": 0.5}]),
    st.sampled_from(["binary", "tf", "idf", "tfidf"]),
)
def test_equal_to_the_naive_formula(seed, n_rows, weights, weighting):
    fitted = random_counts(seed, n_rows)
    new = random_counts(seed + 1, 4, languages=("en", "es", "zh"))
    with config_context(working_memory=0.001):
        affinity = NESMAffinity(category_weights=weights, weighting=weighting).fit(
            fitted
        )
        for X in (fitted, new):
            expected = naive_nesm(X, fitted, weights, weighting)
            np.testing.assert_allclose(affinity.transform(X), expected, atol=1e-9)


X = EntityMatrix(
    [[1, 1, 1], [1, 1, 0], [1, 0, 1]],
    languages=["en", "es", "es"],
    categories=["PER", "PER", "LOC"],
)


def test_distance_is_the_share_of_the_upper_bound_that_is_missing():
    distances = NESMAffinity(output="distance").fit_transform(X)
    np.testing.assert_allclose(distances[0], [0, 1 - 1 / 2, 1 - 1.5 / 2])


def test_explain_splits_a_similarity_among_the_shared_entities():
    names = ["Ada", "Byron", "London"]
    shares = NESMAffinity().fit(X).explain(X, 0, 2, feature_names=names)
    assert list(shares.items()) == [("London", 1.0), ("Ada", 0.5)]
    with pytest.raises(ValueError, match="column"):
        NESMAffinity().fit(X).explain(X, 0, 3)


@pytest.mark.parametrize(
    "parameters",
    [
        {"weighting": "bm25"},
        {"category_weights": {"PERSON": 1}},
        {"category_weights": {"PER": -1}},
        {"category_weights": {"PER": 0, "LOC": 0}},
        {"category_weights": [1, 2]},
    ],
)
def test_a_wrong_parameter_is_named(parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        NESMAffinity(**parameters).fit(X)


@pytest.mark.parametrize(("n_english", "expected"), [(9, 1), (10, 1 / 3)])
def test_a_language_with_hardly_any_documents_borrows_the_maxima(n_english, expected):
    rows = [[1, 1, 1]] * n_english + [[1, 0, 0]]
    counts = EntityMatrix(rows, languages=["en"] * n_english + ["it"])
    similarities = NESMAffinity().fit_transform(counts)
    assert similarities[0, 1] == pytest.approx(1)
    assert similarities[0, -1] == pytest.approx(expected)


@pytest.mark.parametrize(
    "line", ["Obama è arrivato ieri a New York.", "Вчера Обама прилетел в Лондон."]
)
def test_one_foreign_line_is_no_hub_among_real_articles(corpus, line):
    texts = [
        {"text": r["text"], "lang": "en"} for r in corpus("news/news_ecb.jsonl.gz")
    ]
    pipeline = make_pipeline(CognateNEVectorizer(), NESMAffinity())
    similarities = pipeline.fit_transform([*texts, line])
    np.fill_diagonal(similarities, 0)
    assert np.sum(similarities.argmax(axis=1) == len(texts)) <= 1


def test_a_short_text_among_english_ones_counts_as_english():
    texts = [
        "He met Obama in Oslo.",
        "The prime minister said that Obama would be in Oslo with Merkel.",
        "It was the first time that Merkel and Obama had been there together.",
        "They say that the hotels of Oslo are full this week.",
    ]
    pipeline = make_pipeline(CognateNEVectorizer(), NESMAffinity(output="distance"))
    told = pipeline.fit_transform([{"text": text, "lang": "en"} for text in texts])
    np.testing.assert_array_equal(pipeline.fit_transform(texts), told)
