"""Whether two articles belong together hardly depends on what came with them."""

from collections import defaultdict
from itertools import combinations

import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.pipeline import make_pipeline

from sknlpsim import CrossLingualAffinity, SourceUnion, StoryClusterer
from sknlpsim.datasets import load_news, make_news
from tests.news.stories.samples import ITEMS

NEWS = load_news()
IZMIR = [
    "Earthquake kills 40 in Izmir, Turkey",
    "Turkey earthquake: 40 dead in Izmir",
    "Izmir earthquake death toll reaches 40, Turkey says",
]
QUAKE = (
    "A magnitude {} earthquake struck {} on Monday, the US Geological Survey said. "
    "There were no immediate reports of casualties or damage, and no tsunami warning "
    "was issued. The quake was at a depth of 10 km."
)
SENATE = "Senate {} the border security bill after a long night of debate in Washington"


@pytest.mark.parametrize("others", [[], ITEMS[:4]])
@pytest.mark.parametrize("size", [2, 3])
def test_a_few_headlines_of_one_event_are_one_story(size, others):
    labels = StoryClusterer().fit_predict(IZMIR[:size] + others)
    assert labels.tolist() == [0] * size + [*range(1, len(others) + 1)]


@pytest.mark.parametrize("size", [2, 3, 8])
def test_a_few_unrelated_items_stay_apart(size):
    assert StoryClusterer().fit(ITEMS[:size]).n_clusters_ == size


def test_a_plain_pipeline_gains_too():
    model = make_pipeline(
        SourceUnion(),
        CrossLingualAffinity(output="distance"),
        AgglomerativeClustering(
            None, metric="precomputed", linkage="average", distance_threshold=0.5
        ),
    )
    assert len(set(model.fit_predict(IZMIR))) == 1
    assert len(set(model.fit_predict(ITEMS[:3]))) == 3


def test_a_keyword_search_is_one_story():
    openings = ["Izmir earthquake:", "Turkey quake:", "Earthquake in Izmir, Turkey:"]
    subjects = ["rescuers", "doctors", "families", "soldiers", "engineers", "officials"]
    deeds = ["search the rubble", "fear aftershocks", "ask for tents", "count the dead"]
    found = [f"{o} {s} {d}" for o in openings for s in subjects for d in deeds]
    labels = StoryClusterer().fit_predict(found)
    assert np.bincount(labels).max() >= 0.9 * len(found)


def test_a_hundred_real_headlines_of_one_story_are_one_but_for_a_fringe(corpus):
    by_story = defaultdict(list)
    for record in corpus("raw/feed_headlines.jsonl.gz"):
        by_story[record["event"]].append(record["title"] or record["text"])
    largest = [
        np.bincount(StoryClusterer().fit_predict(titles[:100])).max()
        for titles in by_story.values()
        if len(titles) >= 100
    ]
    assert np.median(largest) >= 80


@pytest.mark.parametrize("others", [[], ITEMS[:4]])
def test_a_date_is_no_subject(others):
    subjects = ["Mortgage rates", "Your horoscope", "Lottery results"]
    texts = [f"{subject} for March 11, 2024" for subject in subjects]
    assert StoryClusterer().fit_predict(texts + others)[:3].tolist() == [0, 1, 2]


@pytest.mark.parametrize("facts", [(5.4, "Chile"), (6.1, "Chile"), (5.4, "Japan")])
def test_a_reprint_has_the_same_names_and_numbers(facts):
    first = QUAKE.format(6.1, "Japan")
    model = StoryClusterer().fit([first, QUAKE.format(*facts), f"Valley Post\n{first}"])
    assert model.duplicate_of_.tolist() == [-1, -1, 0]


def test_a_headline_with_another_verb_is_no_copy_but_the_same_story():
    model = StoryClusterer().fit([SENATE.format("passes"), SENATE.format("rejects")])
    assert model.duplicate_of_.tolist() == [-1, -1]
    assert model.labels_.tolist() == [0, 0]


def test_unrelated_articles_seldom_regroup_the_others():
    rng, n_changed, n_pairs = np.random.default_rng(0), 0, 0
    made_up = make_news(200, n_words=80, random_state=0).data
    for draw in range(24):
        is_chosen = np.isin(NEWS.target, rng.choice(6, rng.integers(1, 4), False))
        rows = rng.permutation(np.flatnonzero(is_chosen))[: rng.integers(2, 10)]
        batch = [NEWS.data[row] for row in rows]
        real = [*ITEMS, *(NEWS.data[row] for row in np.flatnonzero(~is_chosen))]
        unrelated = made_up if draw % 4 == 0 else real[: rng.integers(1, len(real))]
        alone, among = map(StoryClusterer().fit_predict, [batch, batch + unrelated])
        for a, b in combinations(range(len(batch)), 2):
            n_changed += (alone[a] == alone[b]) != (among[a] == among[b])
            n_pairs += 1
    assert n_changed <= 0.03 * n_pairs


@pytest.mark.parametrize(
    "pair",
    [
        ["Apple unveils new iPhone", "Apple harvest fails in Kent"],
        ["Storm closes schools in Ohio", "New rules for schools on phones"],
        [ITEMS[2], "Chess club opens in town"],
        [ITEMS[6], "Prices of houses fall"],
    ],
)
def test_one_word_in_common_does_not_make_these_a_story(pair):
    assert StoryClusterer().fit_predict(pair).tolist() == [0, 1]


def test_predict_asks_more_than_one_common_word():
    assert StoryClusterer().fit(ITEMS).predict(["Prices of houses fall"]) == [-1]


def test_predict_works_after_a_fit_on_one_article():
    model = StoryClusterer().fit(IZMIR[:1])
    assert model.predict([IZMIR[1], ITEMS[0]]).tolist() == [0, -1]
