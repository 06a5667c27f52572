import numpy as np
import pytest
import skops.io
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import gammaln
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from sknlpsim import C99HDPSegmenter
from sknlpsim.datasets import make_segmented_documents
from sknlpsim.segmentation import HDPTopicVectorizer
from sknlpsim.segmentation.hdp._chain import Chain
from sknlpsim.text import content_stems
from tests.contract import contract
from tests.segmentation.samples import BREAD, STORM, X
from tests.strategies import any_text

TEXTS = [" ".join(row) for row in X]
QUICK = {"max_iter": 10, "random_state": 0}

TestContract = contract(HDPTopicVectorizer(**QUICK), TEXTS[:4], grid={"max_iter": [2]})


@pytest.fixture(scope="module")
def hdp():
    return HDPTopicVectorizer(max_iter=40, random_state=0).fit(TEXTS)


@pytest.mark.parametrize("initial_topics", [1, 100])
def test_planted_count_is_found_from_any_start(initial_topics):
    documents, _ = make_segmented_documents(100, n_segments=3, noise=0, random_state=0)
    hdp = HDPTopicVectorizer(initial_topics=initial_topics, random_state=0)
    sizes = hdp.fit_transform(map(" ".join, documents)).sum(axis=0)
    assert 17 <= np.sum(sizes >= 0.01 * sizes.sum()) <= 23


def test_sweeps_sample_the_exact_posterior():
    chain = Chain(np.int32([0, 1]), np.array([0, 2]), 1, np.random.default_rng(0))
    chain.alpha, chain.gamma, chain.eta = 2.0, 1.5, 0.5
    shared = []
    for _ in range(3000):
        chain.sweep()
        chain.draw_weights(draw_concentrations=False)
        shared.append(chain.topics[0] == chain.topics[1])
    # Two words share a table, or else their tables share a topic.
    prior = 1 / 3 + 2 / 3 / 2.5
    together, apart = prior * 0.5 / (1 + 2 * 0.5), (1 - prior) / 2
    assert np.mean(shared) == pytest.approx(together / (together + apart), abs=0.04)


def test_counts_stay_true_to_the_assignments():
    rng = np.random.default_rng(0)
    words = np.int32(rng.permutation(600) % 40)
    chain = Chain(words, np.array([0, 0, 200, 450, 600]), 8, rng)
    for index in range(24):
        chain.step(index, 24)
        counts = chain.sample()["counts"].toarray()
        expected = [
            np.bincount(words[chain.topics == topic], minlength=40).tolist()
            for topic in np.unique(chain.topics)
        ]
        assert sorted(counts.T.tolist()) == sorted(expected)
        assert chain.weights.sum() == pytest.approx(1)


def test_trace_ends_at_the_likelihood_of_the_components(hdp):
    posterior = hdp.components_
    prior = np.full(posterior.shape[1], posterior.min())

    def log_beta(weights):
        return gammaln(weights).sum(axis=-1) - gammaln(weights.sum(axis=-1))

    mean = (log_beta(posterior) - log_beta(prior)).sum() / (posterior - prior).sum()
    assert hdp.log_likelihoods_.shape == (hdp.n_iter_,) == (40,)
    assert hdp.log_likelihoods_[-1] == pytest.approx(mean)


def test_top_words_are_the_largest_components(hdp):
    assert hdp.components_.shape == (hdp.n_topics_, len(hdp.vocabulary_))
    for weights, words in zip(hdp.components_, hdp.top_words(3), strict=True):
        found = weights[[hdp.vocabulary_[word] for word in words]]
        assert found.tolist() == sorted(weights, reverse=True)[: len(words)]


def test_row_sums_to_the_known_content_words():
    hdp = HDPTopicVectorizer(**QUICK).fit(STORM + BREAD)
    counts = hdp.transform(["The storm, the storm and the oven.", "Zebras.", ""])
    assert counts.sum(axis=1).tolist() == [3, 0, 0]


def test_short_texts_are_read_in_the_language_of_the_corpus():
    texts = ["Die Häfen bleiben wegen des Sturms bis Montag geschlossen.", "Häfen"]
    hdp = HDPTopicVectorizer(**QUICK).fit([*texts, {"text": "Ships", "lang": "en"}])
    assert set(hdp.vocabulary_) == {*content_stems(texts[0], "de"), "ship"}


def test_seed_decides_the_topics():
    first, other = (
        HDPTopicVectorizer(max_iter=5, random_state=seed).fit(TEXTS) for seed in (0, 1)
    )
    assert first.log_likelihoods_[-1] != other.log_likelihoods_[-1]


def test_it_feeds_a_classifier_with_named_columns():
    pipeline = make_pipeline(HDPTopicVectorizer(random_state=0), LogisticRegression())
    pipeline.set_output(transform="pandas")
    pipeline.fit([" ".join(STORM), " ".join(BREAD)] * 9, ["sea", "food"] * 9)
    assert pipeline.predict(["Ships in a storm.", "Bake the dough."]).tolist() == [
        "sea",
        "food",
    ]
    assert pipeline[-1].feature_names_in_[0] == "hdptopicvectorizer0"


def test_verbose_shows_the_sweeps(capsys):
    HDPTopicVectorizer(verbose=1, **QUICK).fit(STORM)
    assert "10/10" in capsys.readouterr().err


def test_skops_keeps_the_result(hdp):
    saved = skops.io.dumps(hdp)
    loaded = skops.io.loads(saved, trusted=[type(hdp), sparse.csr_matrix])
    np.testing.assert_array_equal(loaded.transform(TEXTS), hdp.transform(TEXTS))


@given(st.lists(any_text, min_size=1, max_size=4))
def test_any_text_is_counted(texts):
    hdp = HDPTopicVectorizer(**QUICK)
    assert hdp.fit_transform(texts).shape == (len(texts), hdp.n_topics_)
    assert len(hdp.top_words()) == hdp.n_topics_
    assert np.isfinite(hdp.log_likelihoods_).all()


def test_too_few_sweeps_for_the_voters_get_a_warning():
    segmenter = C99HDPSegmenter(vote="sweeps", n_voters=7, max_iter=10)
    with pytest.warns(UserWarning, match="Only 3 of n_voters=7.*max_iter to 28"):
        segmenter.fit(["The storm closed the harbour."])
    assert len(segmenter.set_params(max_iter=28).fit(["A storm."]).n_topics_) == 7
