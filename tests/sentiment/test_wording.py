"""The n-grams equal scikit-learn's, though they are counted in arrays."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from sknlpsim.sentiment._wording import describe, learn_wording, wording_of

TEXTS = ["the lid leaks", "a lid", "屏幕很清晰 👍", "x", "the the the fan"]
NEW = ["the lid", "清晰", "qq"]


def whole(texts):
    return [[text] for text in texts]


def peer():
    return TfidfVectorizer(analyzer="char", ngram_range=(1, 5), sublinear_tf=True)


@pytest.mark.parametrize("n_copies", [1, 90])
def test_texts_are_as_alike_as_by_a_tfidf_vectorizer(n_copies):
    texts = TEXTS * n_copies
    ours = describe(learn_wording(whole(texts)), whole(texts + NEW))
    theirs = peer().fit(texts).transform(texts + NEW)
    np.testing.assert_allclose(
        (ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=1e-6
    )


def test_a_stored_vectorizer_gives_the_same_rows():
    vectorizer = peer().fit(TEXTS)
    wording, order = wording_of(vectorizer)
    np.testing.assert_allclose(
        describe(wording, whole(NEW)).toarray(),
        vectorizer.transform(NEW).toarray()[:, order],
        atol=1e-6,
    )


def test_no_ngram_joins_two_pieces():
    assert len(learn_wording([["ab", "cd"]])["codes"]) == 6  # 4 + "ab", "cd"


def test_unknown_ngrams_can_count_towards_the_length():
    wording = learn_wording([["a"]]) | {"unknown": 2.0}
    # "a" weighs 1, and "b" and "ab" 2 each.
    assert describe(wording, [["ab"]]).toarray().tolist() == [[pytest.approx(1 / 3)]]
