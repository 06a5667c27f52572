import numpy as np
import pytest
from scipy import sparse
from scipy.special import gammaln, softmax

from sknlpsim.segmentation import C99HDPSegmenter
from sknlpsim.segmentation.hdp import _segmenter
from sknlpsim.segmentation.hdp._chain import Chain, _draw_concentration
from sknlpsim.segmentation.hdp._gibbs import count_tables, count_topics
from tests.segmentation.samples import BREAD, STORM


def chain_of_one_topic(words, offsets):
    return Chain(np.int32(words), np.array(offsets), 1, np.random.default_rng(0))


def log_polya(counts, priors):
    """The log probability of one sequence with these counts, under a Dirichlet."""
    counts, priors = np.broadcast_arrays(counts, priors)
    total = gammaln(counts.sum() + priors.sum()) - gammaln(priors.sum())
    return (gammaln(counts + priors) - gammaln(priors)).sum() - total


def topics_of(text, **counts):
    """Count two topics in a text, given each word's count in both."""
    table = sparse.csr_matrix(np.int32(list(counts.values())))
    vocabulary = {word: n for n, word in enumerate(counts)}
    model = {"counts": table, "prior": np.full(2, 0.5), "eta": 0.01}
    return next(count_topics([text.split()], vocabulary, [model]))[0].tolist()


def test_concentration_is_drawn_from_its_posterior():
    customers, n_tables = np.array([5, 10, 20]), 9
    grid = np.linspace(0.01, 30, 3000)
    seating = gammaln(grid[:, None]) - gammaln(grid[:, None] + customers)
    posterior = softmax(n_tables * np.log(grid) + seating.sum(axis=1) - 0.1 * grid)
    rng, draws = np.random.default_rng(0), [1.0]
    for _ in range(1500):
        draws.append(_draw_concentration(draws[-1], customers, n_tables, rng))
    assert np.mean(draws) == pytest.approx(posterior @ grid, rel=0.1)


def test_word_prior_is_drawn_from_its_posterior():
    counts = np.array([30, 9, 4, 2, 1, *[0] * 24, 1])
    chain = chain_of_one_topic(np.arange(30).repeat(counts), [0, counts.sum()])
    grid = np.geomspace(1e-3, 1, 200)
    posterior = softmax([log_polya(counts, eta) for eta in grid])
    draws = []
    for _ in range(500):
        chain._draw_eta((0.5, 0.5))
        draws.append(chain.eta)
    assert np.mean(draws) == pytest.approx(posterior @ grid, rel=0.15)


def test_unseen_topics_weigh_gamma_against_the_tables():
    chain = chain_of_one_topic([0, 1], [0, 1, 2])  # One table in each document.
    chain.alpha, chain.gamma = 9.0, 0.5
    unseen = []
    for _ in range(400):
        chain.draw_weights(draw_concentrations=False)
        unseen.append(chain.weights[-1])
    assert np.mean(unseen) == pytest.approx(0.5 / (2 + 0.5), abs=0.04)


def test_each_document_seats_its_tokens_afresh():
    # The chances of a new table are 1, 1/2 and 1/3, so two of three tokens open one.
    offsets, topics = np.array([0, 3, 6]), np.zeros(6, np.int16)
    assert count_tables(offsets, topics, np.ones(1), np.full(6, 0.4)).tolist() == [4]


def test_odds_of_a_given_split_are_gamma_times_the_likelihood_ratio():
    chain = chain_of_one_topic([0, 0, 1, 2, 2, 1], [0, 4, 6])
    chain.alpha, chain.gamma, chain.eta = 2.0, 3.0, 0.5
    sides, weights = np.array([0, 0, 0, 1, 1, 1]), np.array([0.3, 0.1])
    documents = log_polya([3, 1], 2 * weights) + log_polya([0, 2], 2 * weights)
    apart = log_polya([2, 1, 0], 0.5) + log_polya([0, 1, 2], 0.5)
    together = log_polya([2, 2, 2], 0.5)
    found, _ = chain._log_odds_of_two(np.arange(6), sides, weights, n_scans=0)
    assert found == pytest.approx(np.log(3) + documents + apart - together)


def test_word_takes_the_topic_in_which_it_has_the_larger_share():
    # It is 3 of 100 tokens in the first topic, and 2 of 4 in the second.
    assert topics_of("bank", bank=[3, 2], loan=[97, 0], river=[0, 2]) == [0, 1]


def test_ambiguous_word_takes_the_topic_of_its_neighbours():
    counts = {"bank": [6, 4], "loan": [14, 0], "river": [0, 16]}
    assert topics_of("bank", **counts) == [1, 0]
    assert topics_of("bank river river", **counts) == [0, 3]


@pytest.mark.parametrize(("threshold", "starts"), [(0.5, [0, 2, 3]), (0.7, [0, 3])])
def test_votes_of_the_models_add_up(monkeypatch, threshold, starts):
    segmenter = C99HDPSegmenter(
        vote="runs", n_voters=3, threshold=threshold, max_iter=2, random_state=0
    ).fit([STORM + BREAD])
    votes = iter([[1, 3], [2, 3], [2, 3, 5]])
    monkeypatch.setattr(_segmenter, "c99_boundaries", lambda *_: next(votes))
    [segments] = segmenter.transform([STORM + BREAD])
    assert [segment.start for segment in segments] == starts
