from collections import Counter
from functools import cache
from itertools import pairwise, product
from math import exp, lgamma, prod

import numpy as np
import pytest
from sklearn.base import clone

from sknlpsim.segmentation import StructuredTopicSegmenter
from sknlpsim.segmentation.tsm._chain import Chain, seating_weight
from sknlpsim.segmentation.tsm._moves import MAX_TABLES, Corpus, stirling_ratios
from tests.contract import assert_same_rows
from tests.segmentation.samples import BREAD, STORM, X, Y

A, ALPHA, GAMMA, LAMBDA = 0.2, 0.1, 0.01, 0.1
# Two documents: "0 0 | 1 | 0" and "1 | 0".
TINY = Corpus(
    np.array([0, 0, 1, 0, 1, 0], np.int32),
    np.array([0, 2, 3, 4, 5, 6]),
    np.array([0, 3, 5]),
)
SMALL = StructuredTopicSegmenter(n_topics=10, n_chains=2, max_iter=60, random_state=0)


@cache
def stirling(n, t):
    if n == 0 or t == 0:
        return float(n == t)
    return stirling(n - 1, t - 1) + (n - 1 - t * A) * stirling(n - 1, t)


def dirichlet(counts, prior):
    total = len(counts) * prior
    logs = sum(lgamma(count + prior) - lgamma(prior) for count in counts)
    return exp(logs + lgamma(total) - lgamma(sum(counts) + total))


def seating(n_words, n_tables, b):
    opened = prod(b + i * A for i in range(n_tables))
    return opened / prod(b + i for i in range(n_words))


def document_weights(sentences, cuts, b):
    """The joint of one document's topics, by its number of tables."""
    edges = [0, *(np.flatnonzero(cuts) + 1), len(sentences)]
    segments = [np.concatenate(sentences[i:j]) for i, j in pairwise(edges)]
    counts = np.array([np.bincount(topics, minlength=2) for topics in segments])
    weights = Counter()
    for flat in product(*(range(min(n, 1), n + 1) for n in counts.flat)):
        tables = np.reshape(flat, counts.shape)
        weights[sum(flat)] += (
            dirichlet([sum(cuts), len(cuts) - sum(cuts)], LAMBDA)
            * dirichlet(tables.sum(axis=0), ALPHA)
            * prod(map(seating, counts.sum(axis=1), tables.sum(axis=1), [b] * 3))
            * prod(map(stirling, counts.flat, flat))
        )
    return weights


def enumerate_posterior(b, known):
    """The marginals of the boundaries, the number of tables and the topics' pattern."""
    marginals = Counter(), Counter(), Counter()
    for topics in map(np.array, product([0, 1], repeat=6)):
        counts = known.copy()
        np.add.at(counts, (TINY.words, topics), 1)
        of_words = prod(dirichlet(column, GAMMA) for column in counts.T)
        sentences = np.split(topics, TINY.sentences[1:-1])
        for cuts in product([False, True], repeat=3):
            first = document_weights(sentences[:3], cuts[:2], b)
            second = document_weights(sentences[3:], cuts[2:], b)
            for (s, left), (t, right) in product(first.items(), second.items()):
                keys = cuts, s + t, tuple(topics == topics[0])
                for marginal, key in zip(marginals, keys, strict=True):
                    marginal[key] += of_words * left * right
    return [{k: v / m.total() for k, v in m.items()} for m in marginals]


@pytest.mark.parametrize(
    ("b", "known"), [(0.3, [[0, 0], [0, 0]]), (4.0, [[3, 1], [1, 2]])]
)
def test_sampler_draws_from_the_enumerated_posterior(b, known):
    known, n_sweeps = np.array(known), 20_000
    sizes = known.sum(axis=0) + 2 * GAMMA
    chain = Chain(TINY, known, sizes, b, np.random.default_rng(0))
    topics, opens, tables, *_ = chain.state
    seen, chances = [], 0
    for _ in range(n_sweeps):
        chances += chain.sweep() / n_sweeps
        seen.append((tuple(opens[[1, 2, 4]]), tables.sum(), tuple(topics == topics[0])))
    expected = enumerate_posterior(b, known)
    for draws, marginal in zip(zip(*seen, strict=True), expected, strict=True):
        counts = Counter(draws)
        assert max(abs(counts[k] / n_sweeps - p) for k, p in marginal.items()) < 0.02
    cut = sum(p * np.array(cuts) for cuts, p in expected[0].items())
    np.testing.assert_allclose(chances[[1, 2, 4]], cut, atol=0.02)


def test_concentration_is_drawn_from_its_posterior():
    rng = np.random.default_rng(0)
    chain = Chain(TINY, np.zeros((2, 2)), np.full(2, 2 * GAMMA), 5.0, rng)
    chain.state.opens[:] = [1, 0, 0, 1, 0]
    chain.state.tables[[0, 3]] = [[2, 1], [1, 0]]
    grid = np.linspace(0.01, 200, 5000)
    density = np.exp(-0.1 * grid) * seating(4, 3, grid) * seating(2, 1, grid)
    draws = [chain.draw_concentration() or chain.concentration for _ in range(4000)]
    expected = density @ np.log(grid) / density.sum()
    assert np.log(draws).mean() == pytest.approx(expected, abs=0.25)


def test_ratios_are_those_of_the_stirling_numbers():
    ratios = stirling_ratios(30)
    for n, t in [(1, 1), (2, 1), (7, 3), (30, 1), (30, 29), (30, 30)]:
        assert ratios[n, t] == pytest.approx(stirling(n, t + 1) / stirling(n, t))


def test_seating_weight_is_the_product():
    weight = seating_weight(np.array([5, 0, 2]), np.array([3, 0, 1]), 1.5)
    assert exp(weight) == pytest.approx(seating(5, 3, 1.5) * seating(2, 1, 1.5))


def test_a_huge_segment_stays_finite_and_within_the_bound_on_tables():
    corpus = Corpus(
        np.zeros(20_000, np.int32), np.array([0, 9000, 20_000]), np.r_[0, 2]
    )
    chain = Chain(corpus, np.zeros((1, 1)), np.ones(1), 200.0, np.random.default_rng(0))
    assert np.isfinite([chain.sweep() for _ in range(5)]).all()
    assert chain.state.tables.max() == MAX_TABLES


@pytest.mark.parametrize(
    "parameters", [{}, {"n_segments": 4}, {"n_segments": 4, "concentration": "auto"}]
)
def test_planted_segments_are_found_in_seen_and_new_documents(parameters):
    segmenter = clone(SMALL).set_params(**parameters).fit(X[:18])
    assert segmenter.score(X[:18], Y[:18]) > 0.9
    assert segmenter.score(X[18:], Y[18:]) > 0.9
    assert (segmenter.concentrations_ == 50).all() == (len(parameters) < 2)


def test_documents_without_words_do_not_shift_the_others():
    padded = clone(SMALL).fit([[], X[0], ["", "It is."], *X[1:4]])
    assert_same_rows(padded.predict(X[:4]), clone(SMALL).fit_predict(X[:4]))


def test_words_unseen_in_fit_still_count():
    segmenter = clone(SMALL).set_params(n_segments=2).fit([""])
    assert segmenter.predict([STORM * 4 + BREAD * 4])[0].tolist() == [0] * 12 + [1] * 12


def test_without_a_seed_a_fitted_model_still_repeats_itself():
    segmenter = clone(SMALL).set_params(random_state=None, max_iter=2).fit(X[:2])
    assert_same_rows(segmenter.predict(X[2:5]), segmenter.predict(X[2:5]))


def test_too_many_words_are_refused():
    with pytest.raises(ValueError, match=r"X\[0\] has 100,001 content words"):
        clone(SMALL).fit([{"text": ["storm " * 100_001], "lang": "en"}])
