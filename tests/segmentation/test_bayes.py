from itertools import combinations
from math import lgamma

import numpy as np
import pytest
from scipy import sparse

from sknlpsim.segmentation import BayesSegmenter
from sknlpsim.segmentation._bayes import bayes_boundaries, best_prior
from sknlpsim.segmentation._sentences import Sentences, find_boundaries
from sknlpsim.text import as_documents
from tests.segmentation.samples import STORM, X, Y


def random_counts(seed):
    rng = np.random.default_rng(seed)
    return rng.poisson(rng.gamma(0.5, 2, (3, 7)).repeat(3, axis=0)).astype(float)


def naive_likelihood(counts, cuts, prior):
    total = counts.shape[1] * prior
    return sum(
        lgamma(total)
        - lgamma(rows.sum() + total)
        + sum(lgamma(n + prior) - lgamma(prior) for n in rows.sum(axis=0))
        for rows in np.split(counts, cuts)
    )


@pytest.mark.parametrize("n_segments", [None, 2, 5])
@pytest.mark.parametrize(("seed", "prior"), [(0, 0.2), (1, 0.01), (2, 3.0)])
def test_search_equals_enumeration(seed, prior, n_segments):
    counts = random_counts(seed)
    sizes = range(9) if n_segments is None else [n_segments - 1]
    candidates = [cuts for k in sizes for cuts in combinations(range(1, 9), k)]
    best = max(candidates, key=lambda cuts: naive_likelihood(counts, cuts, prior))
    assert tuple(bayes_boundaries(sparse.csr_matrix(counts), prior, n_segments)) == best


def test_best_prior_is_the_peak_of_the_formula():
    documents = [random_counts(0), random_counts(1)[:, :4]]
    labels = [np.repeat([0, 1], [4, 5])] * 2
    prior, likelihood = best_prior([*map(sparse.csr_matrix, documents)], labels, 0.3)

    def naive(prior):
        return sum(naive_likelihood(counts, [4], prior) for counts in documents)

    assert likelihood == pytest.approx(naive(prior))
    assert naive(0.999 * prior) < naive(prior) > naive(1.001 * prior)


@pytest.mark.parametrize("y", [None, Y[:4]], ids=["found", "labelled"])
def test_estimated_prior_is_the_most_likely_for_its_segments(y):
    segmenter = BayesSegmenter(prior="auto", n_segments=2).fit(X[:4], y)
    documents = as_documents(X[:4], allow_sentences=True)
    counts = [Sentences(document).stem_counts.toarray() for document in documents]
    cuts = [*map(find_boundaries, segmenter.predict(X[:4]) if y is None else y)]
    below, at, above = (
        sum(map(naive_likelihood, counts, cuts, [factor * segmenter.prior_] * 4))
        for factor in (0.98, 1, 1.02)
    )
    assert below < at > above


def test_estimate_takes_documents_that_are_empty_or_short():
    segmenter = BayesSegmenter(prior="auto", n_segments=4)
    assert segmenter.fit(["", ["It is.", ""]]).prior_ == pytest.approx(0.2)
    assert segmenter.fit(["", STORM[:1], STORM, *X[:4]]).score(X[4:8], Y[4:8]) > 0.9


def test_higher_prior_gives_fewer_segments():
    low, high = (BayesSegmenter(prior=p).fit_predict(X[:1])[0][-1] for p in (0.01, 1))
    assert low > high


def test_one_word_repeated_is_one_segment():
    assert (
        not BayesSegmenter().fit_predict([["storm " * n for n in range(40)]])[0].any()
    )
