from math import exp, log, sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sknlpsim.summarization import SentenceFeatures, Topic, sentence_dataset
from tests.contract import contract

# The content stems are: good fan good; bad fan; fan acm labs; lamp.
TOPIC = Topic(
    ["Good fan, so good. I had a bad fan.", "Is the fan from Acme Labs?", "A lamp."],
    query="good fans",
    lang="en",
)
LEXICON = {"good": 0.5, "bad": -0.75, "so": 0.2}
X, _, _ = sentence_dataset([TOPIC])

FAN, ONCE = log(5 / 3.5), log(5 / 1.5)  # Inverse sentence frequencies.
VECTORS = np.array(
    [
        [2 * ONCE, FAN, 0, 0, 0, 0],
        [0, FAN, ONCE, 0, 0, 0],
        [0, FAN, 0, ONCE, ONCE, 0],
        [0, 0, 0, 0, 0, ONCE],
    ]
)
VECTORS /= np.linalg.norm(VECTORS, axis=1, keepdims=True)
CENTROID = VECTORS.sum(axis=0)
TO_QUERY = VECTORS[:, :2] @ [ONCE, FAN] / sqrt(ONCE**2 + FAN**2)
NEXT = exp(-0.5 / 4**2)

TestContract = contract(
    SentenceFeatures(standardize=True),
    list(X),
    grid={"features": ["aueb08", "full"]},
    documents=False,
)


def feature(name, X=X, lexicon=LEXICON):
    return SentenceFeatures(features=[name], lexicon=lexicon).fit_transform(X).ravel()


def samples(*documents, **keywords):
    return sentence_dataset([Topic(documents, **{"lang": "en", **keywords})])[0]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("position", [0, 1 / 2, 0, 0]),
        ("named_entities", [0, 0, 1 / 6, 0]),
        ("word_overlap", [2, 1, 1, 0]),
        ("word_frequency", [7 / 27, 4 / 18, 5 / 27, 1 / 9]),
        ("document_frequency", [4 / 9, 3 / 6, 4 / 9, 1 / 3]),
        ("absolute_sentiment", [1.2 / 3, 0.75, 0, 0]),
        ("sentiment_share", [3 / 4, 1 / 5, 0, 0]),
        ("max_sentiment", [0.5, 0, 0, 0]),
        ("min_sentiment", [0, -0.75, 0, 0]),
        ("length", [4, 5, 6, 2]),
        ("centroid_similarity", VECTORS @ CENTROID / np.linalg.norm(CENTROID)),
        ("query_similarity", TO_QUERY),
        ("context_similarity", TO_QUERY + NEXT * np.r_[TO_QUERY[1::-1], 0, 0]),
        ("pronoun_share", [0, 1 / 5, 0, 0]),
        ("question", [0, 0, 1, 0]),
    ],
)
def test_feature_equals_its_value_worked_by_hand(name, expected):
    assert_allclose(feature(name), expected)


def test_edit_distance_counts_characters_whatever_their_case():
    distances = feature("edit_distance", samples("Sitting", "KITTEN", query="kitten"))
    assert distances.tolist() == [3, 0]


def test_coverage_features_weigh_what_recurs():
    X = samples("Loud fan.", "Loud fan motor.", "Lamp.")
    twice, once = sqrt(2 / 3), sqrt(1 / 3) / 3
    assert_allclose(feature("bigram_coverage", X), [twice / 2, (twice + once) / 3, 0])
    assert_allclose(
        feature("unigram_coverage", X) / 0.15, [twice, (2 * twice + once) / 3, once]
    )


@pytest.mark.parametrize(
    ("features", "n_columns"), [("aueb08", 6), ("auebop10", 10), ("full", 18)]
)
def test_sets_of_features_have_named_columns(features, n_columns):
    transformer = SentenceFeatures(features=features).set_output(transform="pandas")
    table = transformer.fit_transform(X)
    assert table.shape == (4, n_columns)
    assert table["position"].tolist() == [0, 0.5, 0, 0]


def test_each_topic_is_standardised_on_its_own():
    X, _, _ = sentence_dataset([Topic(["A.", "A b c."]), Topic(["A b.", "B c."])])
    transformer = SentenceFeatures(features=["length"], standardize=True)
    assert transformer.fit_transform(X).ravel().tolist() == [-1, 1, 0, 0]


def test_language_without_a_lexicon_has_zero_sentiment_and_a_warning():
    X = samples("Die Tasche ist super.", lang="de")  # VADER has "die" and "super".
    with pytest.warns(UserWarning, match=r"topics\[0\] in 'de'"):
        assert feature("sentiment_share", X, "vader").tolist() == [0]
    assert feature("sentiment_share", X, {"super": 1}).tolist() == [1 / 4]
    assert feature("length", X, "vader").tolist() == [4]


@pytest.mark.parametrize("features", ["all", ["length", "size"], [], None])
def test_unknown_features_are_refused(features):
    with pytest.raises(ValueError, match=r"features.* must be one of"):
        SentenceFeatures(features=features).fit(X)
