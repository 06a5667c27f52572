"""A table of queries, texts and ratings as the samples of a scorer."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from sklearn import config_context
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import (
    ExtraTreesRegressor,
    HistGradientBoostingRegressor,
    VotingRegressor,
)
from sklearn.linear_model import (
    GammaRegressor,
    PoissonRegressor,
    Ridge,
    TweedieRegressor,
)
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from sknlpsim import (
    CLASSYScorer,
    CoverageScorer,
    OpinionSentenceRegressor,
    OpinionSummarizer,
    PolyUScorer,
    SentenceFeatures,
    Topic,
    sentence_dataset,
)
from sknlpsim.model_selection import TopicKFold

# Model-written. A text is rated higher if it is on the thing asked about.
RATED = {
    "The {} is far too weak for daily use.": 5,
    "I love the {}. It is sturdy.": 4,
    "The {} broke.": 4,
    "My aunt sent it to me in the spring.": 1,
    "It came on Monday.": 2,
    "We shall see.": 1,
}
THINGS = ["lid", "cord", "handle", "strap"]
TABLE = [
    {"query": f"How is the {thing}?", "text": text.format(thing)}
    for text in RATED
    for thing in THINGS
]
RATINGS = np.repeat([*RATED.values()], len(THINGS))


def linear():
    return OpinionSentenceRegressor(regressor=Ridge())


def rows(*texts, query="How is the fan?"):
    return [{"query": query, "text": text} for text in texts]


@pytest.fixture(scope="module")
def model():
    return linear().fit(TABLE, RATINGS)


@pytest.mark.parametrize(
    "container",
    [
        iter,
        pl.DataFrame,
        lambda table: pd.DataFrame(table, index=range(len(table), 0, -1)),
        lambda table: pd.DataFrame(table).astype({"query": "category"}).assign(id=1),
    ],
)
def test_every_container_gives_the_same_scores(container, model):
    fitted = linear().fit(container(TABLE), pd.Series(RATINGS))
    assert_allclose(fitted.predict(container(TABLE)), model.predict(TABLE))


@pytest.mark.parametrize(
    "scorer", [SentenceFeatures(), CoverageScorer(), CLASSYScorer(), PolyUScorer()]
)
def test_rows_of_one_sentence_are_read_as_a_summarizer_reads_them(scorer):
    texts = ["However, the fan is far too loud at night.", "Is the fan loud?", "Fine."]
    samples, _, _ = sentence_dataset([Topic(texts, "How is the fan?")])
    method = "predict" if hasattr(scorer, "predict") else "transform"
    found, expected = (
        getattr(clone(scorer).fit(X), method)(X) for X in (rows(*texts), samples)
    )
    assert_allclose(found, expected)


def test_each_row_is_one_sample_in_its_place(model):
    long = "The fan is so loud that we cannot sleep in the same room."
    table = [
        *rows("It hums. It rattles.\nIt stops.", long),
        *rows("Red lid.", ":)", "👍", query=""),
        *rows(long, "<p>Good <b>fan</b>.</p>", long.upper(), "..."),
    ]
    lengths = SentenceFeatures(features=["length"]).fit_transform(table)
    assert lengths.ravel().tolist() == [6, 13, 2, 1, 1, 13, 2, 13, 1]
    assert np.isfinite(model.predict(table)).all()


def test_a_score_depends_only_on_the_distinct_texts_of_its_query(model):
    expected = model.predict(TABLE)
    assert_allclose(model.predict(TABLE[1::4]), expected[1::4])
    order = np.random.default_rng(0).permutation([*range(len(TABLE)), 0, 0, 7])
    assert_allclose(model.predict([TABLE[i] for i in order]), expected[order])


def test_case_and_spacing_make_no_other_query(model):
    table = [TABLE[0] | {"query": " how is  the LID?"}, *TABLE[1:]]
    assert_allclose(model.predict(table), model.predict(TABLE))


def test_a_text_with_nothing_to_compare_it_with_is_reported(model):
    with pytest.warns(UserWarning, match=r"X\[24\] is the only text of its query"):
        scores = model.predict(TABLE + rows("The fan is loud."))
    assert scores[-1] == pytest.approx(RATINGS.mean())
    with pytest.raises(ValueError, match="No query in X has two different texts"):
        linear().fit(TABLE[:4], RATINGS[:4])


@pytest.mark.parametrize("container", [list, pd.DataFrame, pl.DataFrame])
def test_folds_keep_each_query_whole_and_serve_a_search(container):
    X, folds = container(TABLE), TopicKFold(4)
    tested = sorted(test.tolist() for _, test in folds.split(X))
    assert tested == [[*range(first, len(TABLE), 4)] for first in range(4)]
    piped = make_pipeline(SentenceFeatures(), Ridge())
    assert cross_val_score(piped, X, RATINGS, cv=folds).min() > 0.8
    search = GridSearchCV(linear(), {"regressor__alpha": [1e4, 1]}, cv=TopicKFold(2))
    assert search.fit(X, RATINGS).best_params_ == {"regressor__alpha": 1}


@pytest.mark.parametrize(
    "scorer", [OpinionSentenceRegressor(), make_pipeline(SentenceFeatures(), Ridge())]
)
def test_a_few_ratings_teach_a_summarizer(scorer):
    topics = [Topic(["It came in June. The fan is much too noisy. Oh my."], "Fan?")]
    for ratings, has_fan in [(RATINGS, True), (6 - RATINGS, False)]:
        fitted = clone(scorer).fit(TABLE, ratings)
        summarizer = OpinionSummarizer(scorer=fitted, max_sentences=1).fit(topics)
        assert ("fan" in summarizer.predict(topics)[0]) == has_fan


@pytest.mark.parametrize(
    "parameters",
    [
        {"regressor__max_iter": 10},
        {"regressor": SVR(), "max_samples": 12},
        {"regressor": make_pipeline(StandardScaler(), "passthrough", Ridge())},
        {"regressor": TransformedTargetRegressor(Ridge())},
        {"regressor": VotingRegressor([("a", Ridge()), ("b", SVR())])},
    ],
    ids=["trees", "sampled", "pipeline", "wrapped", "vote"],
)
def test_weights_are_as_repeated_rows(parameters):
    model = OpinionSentenceRegressor().set_params(**parameters)
    weights = np.random.default_rng(0).integers(4, size=len(TABLE))
    repeats = np.repeat(range(len(TABLE)), weights)
    expected = clone(model).fit([TABLE[i] for i in repeats], RATINGS[repeats])
    with config_context(enable_metadata_routing=True):
        model.fit(TABLE, RATINGS, sample_weight=weights)
    assert_allclose(model.predict(TABLE), expected.predict(TABLE))


def test_weights_reach_the_loss():
    table, ratings = [*TABLE, *TABLE[:4]], [*RATINGS, 0, 0, 0, 0]
    weights = np.linspace(0.5, 3, len(table))
    features = SentenceFeatures(standardize=True).fit_transform(table)
    expected = Ridge().fit(features, ratings, weights).predict(features)
    assert_allclose(linear().fit(table, ratings, weights).predict(table), expected)


def test_a_regressor_without_weights_takes_repeats_and_refuses_weights():
    model = OpinionSentenceRegressor(regressor=KNeighborsRegressor(1))
    assert_allclose(model.fit(TABLE * 2, [*RATINGS] * 2).predict(TABLE), RATINGS)
    with pytest.raises(ValueError, match=r"KNeighbors.* takes no sample_weight"):
        model.fit(TABLE, RATINGS, sample_weight=2)


@pytest.mark.parametrize(
    "regressor",
    [
        PoissonRegressor(),
        GammaRegressor(),
        TweedieRegressor(power=1.5),
        make_pipeline(StandardScaler(), PoissonRegressor()),
        HistGradientBoostingRegressor(loss="poisson", min_samples_leaf=2, max_iter=20),
        TransformedTargetRegressor(Ridge(), func=np.log, inverse_func=np.exp),
    ],
    ids=type,
)
def test_a_loss_for_positive_targets_fits_ratings(regressor):
    model = OpinionSentenceRegressor(regressor=regressor).fit(TABLE, RATINGS)
    assert model.score(TABLE, RATINGS) > 0.7


@pytest.mark.parametrize(("own", "used"), [(None, 7), (3, 3)])
def test_the_seed_reaches_a_regressor_that_has_none(own, used):
    regressor = make_pipeline(ExtraTreesRegressor(2, random_state=own))
    model = OpinionSentenceRegressor(regressor=regressor, random_state=7)
    assert model.fit(TABLE, RATINGS).regressor_[0].random_state == used
    assert regressor[0].random_state == own


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"query": "Lid?", "text": None}, r'X\[2\]\["text"\] is empty'),
        ({"query": "Lid?", "text": " "}, r'X\[2\]\["text"\] is empty'),
        ({"query": "Lid?", "text": 4}, r'X\[2\]\["text"\] is 4'),
        ({"query": np.nan, "text": "Fine."}, r'X\[2\]\["query"\] is nan'),
        ({"text": "Fine."}, r'X\[2\].* has no "query"'),
        ({"query": "Lid?"}, r'X\[2\] has no "text"'),
        ("Fine.", r'X\[2\].* has no "query"'),
    ],
)
def test_a_bad_row_is_named(row, message):
    table = [*TABLE[:2], row]
    with pytest.raises(ValueError, match=message):
        linear().fit(table, [1, 2, 3], sample_weight=[0, 1, 1])
    with pytest.raises(ValueError, match=message):
        next(TopicKFold(2).split(table))


def test_a_missing_column_is_named():
    with pytest.raises(ValueError, match=r'no "query" column.*question'):
        linear().fit(pd.DataFrame({"question": ["Lid?"], "text": ["Fine."]}), [1])


@pytest.mark.parametrize("rating", [None, np.nan, pd.NA, np.inf, "good"], ids=str)
def test_a_bad_rating_is_named(rating):
    with pytest.raises(ValueError, match=r"y\[3\] is .*expected a finite number"):
        linear().fit(TABLE, [*RATINGS[:3], rating, *RATINGS[4:]])


def test_a_few_noisy_ratings_leave_the_untrained_order():
    untrained = CoverageScorer().predict(TABLE)
    noise = np.random.default_rng(0).normal(size=len(TABLE))
    ratings = untrained / untrained.std() + 2 * noise
    scores = OpinionSentenceRegressor().fit(TABLE, ratings).predict(TABLE)
    assert np.corrcoef(scores, untrained)[0, 1] > 0.95


def test_a_few_ratings_that_agree_overrule_the_untrained_order():
    ratings = np.array([1 + 4 * ("aunt" in row["text"]) for row in TABLE])
    scores = OpinionSentenceRegressor().fit(TABLE[:-1], ratings[:-1]).predict(TABLE)
    assert scores[ratings == 5].min() > scores[ratings == 1].max() + 1
