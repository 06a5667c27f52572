import numpy as np
import pytest
from sklearn import config_context
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import GridSearchCV, cross_validate

from sknlpsim import Topic
from sknlpsim.datasets import load_opinions
from sknlpsim.metrics import rouge
from sknlpsim.model_selection import TopicKFold, rouge_scorer
from sknlpsim.summarization import OpinionSummarizer, sentence_dataset

SAMPLE = load_opinions()
X, _, GROUPS = sentence_dataset(SAMPLE.topics)


@pytest.mark.parametrize(
    "folds", [TopicKFold(3), TopicKFold(3, shuffle=True, random_state=0)], ids=repr
)
def test_each_topic_is_tested_once_and_whole(folds):
    order = np.random.default_rng(0).permutation(len(X))
    splits, groups = list(folds.split(X[order])), GROUPS[order]
    assert len(splits) == folds.get_n_splits() == 3
    assert all(not set(groups[train]) & set(groups[test]) for train, test in splits)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(X)))


def test_given_groups_replace_the_topics():
    tested = [set(GROUPS[test]) for _, test in TopicKFold(2).split(X, None, GROUPS % 2)]
    assert sorted(tested, key=min) == [{0, 2, 4}, {1, 3, 5}]


def test_too_few_topics_are_refused():
    with pytest.raises(ValueError, match="6 topics or groups, too few for n_splits=7"):
        list(TopicKFold(7).split(X))


def test_whole_topics_are_sent_to_kfold():
    with pytest.raises(ValueError, match=r"X\[0\].*use KFold"):
        list(TopicKFold(2).split(SAMPLE.topics))


@pytest.mark.parametrize(("measure", "best"), [("recall", 60), ("precision", 12)])
def test_search_follows_the_measure(measure, best):
    references = [SAMPLE.references[0][:1], *SAMPLE.references[1:]]
    search = GridSearchCV(
        OpinionSummarizer(),
        {"max_words": [12, 60]},
        scoring=rouge_scorer("su4", measure=measure),
        cv=2,
    )
    assert search.fit(SAMPLE.topics, references).best_params_ == {"max_words": best}


def test_wrong_option_is_refused_before_the_search():
    with pytest.raises(ValueError, match="variant must be one of"):
        rouge_scorer("L")


def test_groups_are_routed_to_the_folds():
    sample = load_opinions()
    X, y, topics = sentence_dataset(sample.topics, sample.references)
    with config_context(enable_metadata_routing=True):
        result = cross_validate(
            DummyRegressor(),
            X,
            y,
            cv=TopicKFold(2),
            params={"groups": topics < 5},
            return_indices=True,
        )
    assert {frozenset(topics[test]) for test in result["indices"]["test"]} == {
        frozenset(range(5)),
        frozenset([5]),
    }


def test_rouge_stems_in_the_language_of_the_topic():
    topics = [Topic(["Las habitaciones estaban limpias y eran muy tranquilas."])]
    references = ["La habitación estaba limpia y era muy tranquila."]
    summarizer = OpinionSummarizer().fit(topics)
    spanish = rouge(references, summarizer.predict(topics), lang="es")
    assert spanish > rouge(references, summarizer.predict(topics), lang="en")
    assert summarizer.score(topics, references) == spanish
    assert rouge_scorer()(summarizer, topics, references) == spanish
