import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from sknlpsim.segmentation import C99HDPSegmenter, C99Segmenter
from sknlpsim.segmentation._sampling import elect
from sknlpsim.segmentation.c99 import c99_boundaries, rank_matrix
from tests.segmentation.samples import X, Y

VECTORS = np.random.default_rng(0).normal(size=(14, 5))


def test_rank_is_the_share_of_smaller_neighbours():
    similarity = cosine_similarity(VECTORS).round(12)
    ranks = rank_matrix(VECTORS, 5)
    for i, j in [(0, 13), (1, 7), (6, 9), (12, 13)]:
        window = similarity[max(0, i - 2) : i + 3, max(0, j - 2) : j + 3]
        expected = (window < similarity[i, j]).sum() / (window.size - 1)
        assert ranks[i, j] == ranks[j, i] == pytest.approx(expected)


def test_first_cut_maximises_the_density():
    ranks = rank_matrix(VECTORS, 11)

    def density(cut):
        inside = ranks[:cut, :cut].sum() + ranks[cut:, cut:].sum()
        return inside / (cut**2 + (14 - cut) ** 2)

    assert c99_boundaries(VECTORS, 11, 2).tolist() == [max(range(1, 14), key=density)]


def test_ties_go_rightmost():
    assert c99_boundaries(np.zeros((5, 1)), 11, 2).tolist() == [4]


@pytest.mark.parametrize(
    ("n_segments", "key"), [(None, "boundaries_auto"), (10, "boundaries_10")]
)
def test_boundaries_are_those_of_chois_program(corpus, n_segments, key):
    records = corpus("segmentation/c99_java.jsonl.gz")
    documents = [[" ".join(map(str, ids)) for ids in r["token_ids"]] for r in records]
    segmenter = C99Segmenter(
        vectorizer=CountVectorizer(analyzer=str.split), n_segments=n_segments
    )
    found = [[s.start for s in row[1:]] for row in segmenter.fit_transform(documents)]
    assert sum(row == r[key] for row, r in zip(found, records, strict=True)) >= 136


@pytest.mark.parametrize(("vote", "n_models"), [(None, 1), ("sweeps", 3), ("runs", 3)])
def test_topic_models_find_planted_segments(vote, n_models):
    segmenter = C99HDPSegmenter(vote=vote, n_voters=3, n_segments=4, random_state=0)
    assert segmenter.fit(X[:18]).score(X[18:], Y[18:]) > 0.95
    assert len(segmenter.n_topics_) == n_models


def test_boundary_needs_more_than_the_threshold():
    shares = np.array([0, 0.3, 0.4, 0.1, 1])
    assert elect(shares, 0.3, None).tolist() == [2, 4]
    assert elect(shares, 0.9, 4).tolist() == [1, 2, 4]
