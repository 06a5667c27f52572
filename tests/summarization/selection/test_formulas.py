import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize

from sknlpsim.summarization import Topic
from sknlpsim.summarization.selection._rules import (
    Budget,
    select_by_clustering,
    select_by_coverage,
    select_by_mmr,
    select_by_qr,
    select_by_threshold,
)
from sknlpsim.summarization.selection._summary import _arrange
from sknlpsim.summarization.topics._analysis import Analysis


def chosen(rule, scores, rows, *settings):
    budget = Budget(np.ones(len(scores), dtype=int), len(scores), None)
    rule(np.array(scores), sparse.csr_matrix(rows, dtype=float), budget, *settings)
    return budget.chosen


def at_angles(*degrees):
    return np.c_[np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]


@pytest.mark.parametrize(("rival", "second"), [(0.59, 1), (0.61, 2)])
def test_coverage_discounts_by_the_share_of_weight_already_said(rival, second):
    # After the first sentence, the next is worth 0.8 * 3 / 4.
    terms, weights = [[1, 0, 0], [1, 1, 0], [0, 0, 1]], np.array([1.0, 3, 1])
    assert chosen(select_by_coverage, [1, 0.8, rival], terms, weights)[1] == second


@pytest.mark.parametrize(("threshold", "expected"), [(0.79, [0]), (0.8, [0, 1])])
def test_threshold_skips_only_a_cosine_above_it(threshold, expected):
    rows = [[1, 0], [0.8, 0.6]]
    assert chosen(select_by_threshold, [2, 1], rows, threshold) == expected


@pytest.mark.parametrize(("diversity", "second"), [(0.49, 1), (0.51, 2)])
def test_mmr_weighs_likeness_against_score_by_the_diversity(diversity, second):
    # The second sentence leads the third by 0.6 in both score and likeness.
    rows = [[1, 0], [0.6, 0.8], [0, 1]]
    assert chosen(select_by_mmr, [1, 0.6, 0], rows, diversity)[1] == second


def test_mmr_remembers_every_chosen_sentence():
    rows = np.eye(3)[[0, 1, 0, 2]]
    assert chosen(select_by_mmr, [1, 0.9, 0.8, 0], rows, 0.5) == [0, 1, 3, 2]


def test_clustering_ranks_groups_by_their_score_and_not_their_size():
    rows = np.eye(2)[[0, 1, 1, 1]]
    assert chosen(select_by_clustering, [1, 0.3, 0.2, 0], rows, 0.5) == [0, 1]


@pytest.mark.parametrize(("threshold", "n_groups"), [(0.55, 1), (0.65, 2)])
def test_clustering_joins_groups_by_their_mean_cosine(threshold, n_groups):
    # The last row has cosines of 0.77 and 0.42 with the others: 0.59 on average.
    rows = at_angles(0, 25, 65)
    assert len(chosen(select_by_clustering, [3, 2, 1], rows, threshold)) == n_groups


def naive_qr(scores, rows):
    """Pivot on the rows in the leading half of their singular directions."""
    left, values, _ = np.linalg.svd(rows, full_matrices=False)
    rows = (left * values)[:, : len(values) // 2]
    rows *= ((scores + 1e-3) / np.abs(rows).sum(axis=1))[:, None]
    pivots = []
    for _ in range(rows.shape[1]):
        said = rows[pivots]
        rest = rows - rows @ np.linalg.pinv(said) @ said
        pivots.append(np.abs(rest).sum(axis=1).argmax())
    return pivots


@pytest.mark.parametrize("seed", range(3))
def test_qr_pivots_on_the_largest_l1_norm_of_what_is_left(seed):
    rows = normalize(np.random.default_rng(seed).random((16, 30)) ** 4)
    scores = np.linspace(1, 0.8, 16)
    assert chosen(select_by_qr, scores, rows) == naive_qr(scores, rows)


def test_coherent_order_goes_from_the_last_sentence_to_the_closest_opening():
    documents = ["Fan. Lamp.", "Fan hum.", "Plug. Lamp.", "Lamp cord. Fan plug hum."]
    analysis = Analysis(Topic(documents, lang="en"), "X[0]")
    assert _arrange(analysis, list(range(7)), "coherent") == [0, 1, 5, 6, 2, 3, 4]
