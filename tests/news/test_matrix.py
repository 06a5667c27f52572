import pickle

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline

from sknlpsim import (
    CognateNEVectorizer,
    CrossLingualAffinity,
    NESMAffinity,
    SourceUnion,
)
from sknlpsim.datasets import load_news
from sknlpsim.news import EntityMatrix

X = EntityMatrix(
    np.eye(3), languages=["en", "ES", "ru"], categories=["PERSON", "GPE", "x"]
)


@pytest.mark.parametrize(
    ("key", "languages", "categories"),
    [
        (1, "es", "PER LOC MISC"),
        (slice(1, None), "es ru", "PER LOC MISC"),
        (np.array([True, False, True]), "en ru", "PER LOC MISC"),
        (([2, 0], ...), "ru en", "PER LOC MISC"),
        ((slice(None), [1]), "en es ru", "LOC"),
        (np.ix_([0, 1], [2, 0]), "en es", "MISC PER"),
    ],
)
def test_indexing_carries_the_labels(key, languages, categories):
    assert X[key].languages.tolist() == languages.split()
    assert X[key].categories.tolist() == categories.split()


def test_single_cells_are_plain_numbers():
    assert X[1, 1] == 1
    assert X[[0, 1], [0, 0]].tolist() == [[1, 0]]


@pytest.mark.parametrize(
    "copy", [EntityMatrix.copy, lambda m: pickle.loads(pickle.dumps(m))]
)
def test_copies_carry_the_labels(copy):
    assert copy(X).languages.tolist() == ["en", "es", "ru"]
    assert copy(X).categories.tolist() == ["PER", "LOC", "MISC"]


def test_labels_survive_a_cached_pipeline(tmp_path):
    pipeline = make_pipeline(
        CognateNEVectorizer(), NESMAffinity(), memory=str(tmp_path)
    )
    for _ in range(2):
        pipeline.fit(load_news().data)
    assert pipeline[-1].languages_.tolist() == ["de", "en", "es", "fr", "ru"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"languages": ["en"]}, "one label for each row"),
        ({"categories": "PER"}, "one label for each column"),
        ({"languages": ["en", None]}, r"languages\[1\] is None"),
    ],
)
def test_wrong_labels_are_named(labels, message):
    with pytest.raises(ValueError, match=message):
        EntityMatrix(np.eye(2), **labels)


def test_a_matrix_that_is_labelled_again_keeps_all_else():
    news = load_news().data
    X = SourceUnion().fit_transform([{**a, "date": "2024-03-01"} for a in news])
    again = EntityMatrix(X, languages=X.languages)
    assert again.dates.tolist() == X.dates.tolist()
    np.testing.assert_array_equal(
        *(CrossLingualAffinity().fit_transform(matrix) for matrix in (again, X))
    )


def test_the_length_of_what_fit_never_saw_stays_with_its_row():
    X = EntityMatrix(np.eye(3), unseen_norms=[1, 2, 3])
    for matrix in X[1:], X.copy()[1:], EntityMatrix(X, languages=["en"] * 3)[1:]:
        assert matrix.unseen_norms.tolist() == [2, 3]
