from math import sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chi2_contingency
from sklearn import config_context
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVR

from sknlpsim.datasets import load_opinions
from sknlpsim.model_selection import TopicKFold
from sknlpsim.summarization import (
    CLASSYScorer,
    CoverageScorer,
    LearnedCoverageScorer,
    OpinionSentenceRegressor,
    PolyUScorer,
    SentenceFeatures,
    Topic,
    sentence_dataset,
)
from sknlpsim.summarization.scorers._classy import is_signature
from tests.contract import contract

SAMPLE = load_opinions()
X, y, GROUPS = sentence_dataset(SAMPLE.topics, SAMPLE.references, target="rouge")
FEW, FEW_Y = list(X[14:24]), y[14:24]
FEW_REFERENCES = [SAMPLE.references[group] for group in GROUPS[14:24]]


def scorer_contract(scorer, y=None, **grid):
    return contract(scorer, FEW, y, grid=grid, documents=False)


TestRegressor = scorer_contract(
    OpinionSentenceRegressor(regressor=Ridge()), FEW_Y, regressor__alpha=[1, 10]
)
TestCoverage = scorer_contract(CoverageScorer(), length_exponent=[0.5, 1])
TestLearnedCoverage = scorer_contract(
    LearnedCoverageScorer(), FEW_REFERENCES, length_exponent=[1]
)
TestCLASSY = scorer_contract(CLASSYScorer(), n_feedback=[1, 5])
TestPolyU = scorer_contract(PolyUScorer(), min_words=[0, 6])


def scores(scorer, *documents, query=""):
    X, _, _ = sentence_dataset([Topic(documents, query, lang="en")])
    return scorer.fit(X).predict(X)


def test_regressor_predicts_in_the_units_of_its_target():
    features = SentenceFeatures(standardize=True).fit_transform(X)
    expected = Ridge().fit(features, y).predict(features)
    with config_context(transform_output="pandas"):
        model = OpinionSentenceRegressor(regressor=Ridge()).fit(X, y)
        assert_allclose(model.predict(X), expected, atol=1e-9)


@pytest.mark.parametrize("regressor", [None, SVR()])
def test_regressor_learns_targets_far_below_the_tolerance_of_svr(regressor):
    model = OpinionSentenceRegressor(regressor=regressor)
    train, test = GROUPS < 4, GROUPS >= 4
    assert model.fit(X[train], y[train] / 100).score(X[test], y[test] / 100) > 0.3


def test_regressor_is_searchable_over_topic_folds():
    grid = {"features": [["position"], "full"], "regressor": [Ridge(10)]}
    search = GridSearchCV(OpinionSentenceRegressor(), grid, cv=TopicKFold(3))
    assert search.fit(X, y).best_params_["features"] == "full"


def test_max_samples_bounds_what_the_nested_regressor_sees():
    model = OpinionSentenceRegressor(regressor=SVR(), max_samples=30).fit(X, y)
    assert model.regressor_.shape_fit_ == (30, 18)


@pytest.mark.parametrize("bad", [y[1:], np.r_[np.nan, y[1:]], None])
def test_regressor_refuses_bad_targets(bad):
    with pytest.raises(ValueError, match=r"inconsistent|NaN|1d array"):
        OpinionSentenceRegressor(regressor=LinearRegression()).fit(X, bad)


def test_coverage_is_the_weight_of_terms_for_the_length():
    found = scores(
        CoverageScorer(length_exponent=0.5), "Loud fan.", "Loud fan?", "Lamp."
    )
    recurring = sqrt(2 / 3) * (1 + 2 * 0.15) / sqrt(2)
    assert_allclose(found, [recurring, 0.7 * recurring, 0.15 * sqrt(1 / 3) / 3])


def test_only_answer_to_the_query_beats_what_recurs_elsewhere():
    chatter = [f"The screen is bright on day {day}." for day in range(200)]
    found = scores(CoverageScorer(), *chatter, "The hinge broke.", query="hinge")
    assert found.argmax() == 200


def test_learned_coverage_learns_which_wording_references_use():
    texts = [
        "Parcel came late{}.",
        "Parcel came early{}.",
        "Fine{}.",
        "Easy to clean x{}.",
    ]
    topics = [Topic([text.format(n) for text in texts], lang="en") for n in range(40)]
    X, y, groups = sentence_dataset(
        topics, ["Easy to clean."] * 40, target="references"
    )
    model = LearnedCoverageScorer().fit(X[groups > 0], y[groups > 0])
    assert CoverageScorer().predict(X[:4]).argmax() == 0
    assert model.predict(X[:4]).argmax() == 3


def test_learned_coverage_refuses_references_that_share_nothing():
    with pytest.raises(ValueError, match="share no word"):
        LearnedCoverageScorer().fit(FEW, ["Xyzzy."] * len(FEW))


def test_signature_terms_follow_the_log_likelihood_ratio():
    counts, background = np.array([30.0, 8, 1, 61]), np.array([40.0, 50, 300, 610])
    statistics = [
        chi2_contingency(
            [[a, 100 - a], [b, 1000 - b]], correction=False, lambda_="log-likelihood"
        ).statistic
        for a, b in zip(counts, background, strict=True)
    ]
    below, above = statistics[0] - 1e-6, statistics[0] + 1e-6
    assert statistics[2] > 10  # Significant, but rarer than in the background.
    assert is_signature(counts, background, 1000, 10).tolist() == [1, 0, 0, 0]
    assert is_signature(counts, background, 1000, below)[0]
    assert not is_signature(counts, background, 1000, above)[0]


def test_classy_averages_query_signature_and_feedback_over_terms():
    background = Topic(["Lamp cord plug bulb."] * 50, lang="en")
    topic = Topic(["Fan fan fan fan hum.", "Fan cord.", "Lamp."], "cord", lang="en")
    X, _, groups = sentence_dataset([topic, background])
    model = CLASSYScorer().fit(X[groups == 1])
    fan, hum, cord = 1 / 4 + 1 / 2, 1 / 4, 1 / 4 + 1 / 4
    assert_allclose(model.predict(X[:3]), [(fan + hum) / 2, (fan + cord) / 2, 0])


def test_polyu_rules_out_short_sentences_weak_paragraphs_and_low_scores():
    scorer = PolyUScorer(weights={"opinion": 1}, min_words=4, lexicon={"good": 1})
    found = scores(
        scorer,
        "Good good good good. Good good red fan. Good big red fan. Good good.\n"
        "Good good good fan. A big red fan. A big red box. A big red cord.",
    )
    assert_allclose(found, [1, 1 / 3, *[-np.inf] * 6])


@pytest.mark.parametrize(
    ("signal", "best"),
    [("position", 0), ("centroid", 1), ("query", 3), ("positive", 0), ("negative", 2)],
)
def test_each_polyu_signal_favours_its_sentence(signal, best):
    scorer = PolyUScorer(weights={signal: 1}, min_words=0)
    text = "Great fan. Fan motor. Awful motor. Lamp."
    assert scores(scorer, text, query="lamp").argmax() == best


@pytest.mark.parametrize(
    "scorer",
    [
        CoverageScorer(length_exponent=2),
        LearnedCoverageScorer(length_exponent=-1),
        CLASSYScorer(n_feedback=0),
        PolyUScorer(weights={"length": 1}),
        PolyUScorer(weights=[1, 2]),
        OpinionSentenceRegressor(max_samples=0.5),
    ],
)
def test_bad_parameters_are_refused_in_fit(scorer):
    with pytest.raises(ValueError, match="must"):
        scorer.fit(FEW, FEW_Y)


@pytest.mark.parametrize(
    ("documents", "kind"),
    [
        (["Comets orbit slowly. Comets orbit far away.", "Nebulae glow."], "reviews"),
        # The words of the training, but not as reviews.
        ([d for topic in SAMPLE.topics for d in topic["documents"]], "documents"),
    ],
)
def test_scorer_trained_on_other_text_gives_the_untrained_scores(documents, kind):
    sample = load_opinions()
    X, y, _ = sentence_dataset(sample.topics, sample.references, target="references")
    other, _, _ = sentence_dataset([Topic(documents)], kind=kind)
    scorer = LearnedCoverageScorer().fit(X, y)
    np.testing.assert_allclose(scorer.predict(other), CoverageScorer().predict(other))
    assert not np.allclose(scorer.predict(X), CoverageScorer().predict(X))
