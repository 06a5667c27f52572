import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from sknlpsim import CosineAffinity, NESMAffinity, pairwise_similarity
from sknlpsim.datasets import load_news

NEWS = load_news()
ENGLISH, OTHERS = (
    [row for row, a in enumerate(NEWS.data[:36]) if (a["lang"] == "en") == is_english]
    for is_english in (True, False)
)


def articles(rows):
    return [NEWS.data[row] for row in rows]


def test_each_article_is_closest_to_its_story_in_another_language():
    similarities = pairwise_similarity(articles(OTHERS), articles(ENGLISH))
    found = NEWS.target[ENGLISH][similarities.argmax(axis=1)]
    assert found.tolist() == NEWS.target[OTHERS].tolist()


def test_swapping_the_lists_transposes_the_result():
    left, right = articles([0, 7, 13, 1, 0]), articles([2, 0, 8, 38])
    forwards = pairwise_similarity(left, right)
    np.testing.assert_allclose(forwards, pairwise_similarity(right, left).T, atol=1e-6)
    assert forwards[0, 1] == 1


def test_other_steps_are_fitted_on_both_lists():
    left, right = ["red fox", "red hen"], ["a blue fox", "blue jay", "hen"]
    rows = TfidfVectorizer().fit_transform(left + right)
    steps = {"vectorizer": TfidfVectorizer(), "affinity": CosineAffinity()}
    with config_context(transform_output="pandas"):
        similarities = pairwise_similarity(iter(left), pd.Series(right), **steps)
    np.testing.assert_allclose(similarities, cosine_similarity(rows[:2], rows[2:]))
    np.testing.assert_allclose(
        pairwise_similarity(left + right, **steps), cosine_similarity(rows)
    )
    assert not hasattr(steps["affinity"], "languages_")


@pytest.mark.parametrize(
    ("text", "same_event", "same_name"),
    [
        (
            "Yesterday Angela Merkel met Barack Obama in Berlin.",
            "Obama se reunió ayer con Merkel en Berlín.",
            "A hotel opened in Berlin.",
        ),
        (
            "Messi scored twice for Barcelona.",
            "Messi marcó dos goles para el Barcelona.",
            "A museum in Barcelona reopened.",
        ),
        (
            "Toyota recalls cars in Japan",
            "Toyota ruft in Japan Autos zurück",
            "Japan raises its pension age",
        ),
        (
            "Putin flew to London.",
            "Путин прилетел в Лондон.",
            "Rents in London keep rising.",
        ),
        (
            "Fire destroys warehouse in Leeds",
            "Leeds warehouse destroyed by fire",
            "Leeds hospital hires new chief",
        ),
    ],
)
def test_one_shared_name_is_no_match_even_if_nothing_is_better(
    text, same_event, same_name
):
    assert pairwise_similarity([text], [same_name]) < 0.35
    assert pairwise_similarity([text], [same_event]) > 0.45


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("Heavy snow closed schools in Madrid.", "Забастовка парализовала Мадрид"),
        ("Obama published a book on his childhood.", "Merkel ve a Obama en Berlín."),
        ("Rents in London keep rising.", "Путин прилетел вчера в Лондон."),
    ],
)
def test_one_shared_name_is_no_match_across_languages(text, other):
    assert pairwise_similarity([text], [other]) < 0.4


def test_empty_lists_and_blank_texts_match_nothing():
    assert pairwise_similarity([], ["a port"]).shape == (0, 1)
    assert pairwise_similarity(["a port"], []).shape == (1, 0)
    assert pairwise_similarity(["", "a port"], [" "]).tolist() == [[0], [0]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"Y": ["a", None]}, r"Y\[1\] is None"),
        ({"Y": "a port"}, "Y is 'a port'; expected a list"),
        ({"Y": ["a"] * 30_000}, "Compare shorter lists"),
        ({"affinity": NESMAffinity(n_neighbors=3)}, "leave its n_neighbors None"),
        ({"vectorizer": len}, "vectorizer must be"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        pairwise_similarity(["a port"], **arguments)
