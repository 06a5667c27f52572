import numpy as np
import pytest

from sknlpsim.datasets import make_segmented_documents
from sknlpsim.text import sentence_spans, tokenize


def test_seed_fixes_the_documents():
    first, again, other = (
        make_segmented_documents(2, random_state=seed)[0] for seed in (0, 0, 1)
    )
    assert first == again != other


def test_sizes_are_as_asked():
    X, y = make_segmented_documents(
        9, n_segments=4, segment_length=(2, 3), sentence_length=5, random_state=0
    )
    assert [len(row) for row in X] == [len(row) for row in y]
    assert np.shape([np.bincount(row) for row in y]) == (9, 4)
    assert set(np.ravel([np.bincount(row) for row in y])) == {2, 3}
    assert {len(sentence.split()) for row in X for sentence in row} == {5}


def test_neighbouring_segments_share_no_word_without_noise():
    (X,), (y,) = make_segmented_documents(1, n_topics=2, noise=0, random_state=0)
    words = [set(tokenize(" ".join(np.array(X)[y == label]))) for label in range(10)]
    assert not any(words[label] & words[label + 1] for label in range(9))


def test_joined_sentences_split_back():
    (X,), _ = make_segmented_documents(1, random_state=0)
    assert len(sentence_spans(" ".join(X), "en")) == len(X)


@pytest.mark.parametrize(
    "bad",
    [
        {"n_topics": 1},
        {"n_topics": 605},
        {"noise": 2},
        {"segment_length": 3},
        {"segment_length": (4, 3)},
    ],
)
def test_bad_argument_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        make_segmented_documents(**bad)
