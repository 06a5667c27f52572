import numpy as np
import pytest

from sknlpsim import StoryClusterer
from sknlpsim.datasets import load_news
from tests.news.stories.samples import FLOOD, ITEMS, dated

NEWS = load_news()
FIRST = NEWS.data[0]
TITLE, _, BODY = FIRST["text"].partition("\n")
REPRINTS = {
    "exact": FIRST,
    "masthead": {**FIRST, "text": f"The Harbour Courier\n{FIRST['text']}\n© Courier"},
    "new title": {**FIRST, "title": "Ship stuck on rocks up north", "text": BODY},
    "cut short": {**FIRST, "text": FIRST["text"][: len(FIRST["text"]) * 2 // 3]},
    "markup": {**FIRST, "text": f"<h1>{TITLE.upper()}</h1><p>{BODY}</p>"},
}


@pytest.mark.parametrize("reprint", REPRINTS)
def test_copies_change_no_other_story_and_no_statistic(reprint):
    alone = StoryClusterer().fit(NEWS.data)
    model = StoryClusterer().fit(NEWS.data + [REPRINTS[reprint]] * 2)
    assert model.labels_.tolist() == [*NEWS.target, 0, 0]
    assert model.duplicate_of_.tolist() == [-1] * 40 + [0, 0]
    np.testing.assert_allclose(model.strengths_, alone.strengths_[[*range(40), 0, 0]])
    assert model.story_names_ == alone.story_names_


def test_five_thousand_and_one_copies_are_one_story():
    model = StoryClusterer().fit([ITEMS[0]] * 5001)
    assert model.n_clusters_ == 1
    assert model.duplicate_of_.tolist() == [-1] + [0] * 5000


def test_every_article_under_four_mastheads_keeps_its_story():
    mastheads = ["Harbour Courier", "Valley Post", "Northern Wire", "Evening Ledger"]
    reprints = [
        {**d, "text": f"{m}\n{d['text']}"} for m in mastheads for d in NEWS.data
    ]
    model = StoryClusterer().fit(reprints)
    assert model.labels_.tolist() == NEWS.target.tolist() * 4
    assert model.duplicate_of_.tolist() == [-1] * 40 + [*range(40)] * 3


def test_a_reprint_in_a_later_batch_points_at_the_earlier_one():
    model = StoryClusterer().partial_fit([ITEMS[0], ITEMS[0], ITEMS[1]])
    model.partial_fit([ITEMS[1]]).partial_fit([ITEMS[2], ITEMS[0], ITEMS[2]])
    assert model.duplicate_of_.tolist() == [-1, 0, -1, 2, -1, 0, 4]
    assert model.labels_.tolist() == [0, 0, 1, 1, 2, 0, 2]


def test_the_first_of_copies_is_the_first_row_whatever_the_dates():
    X = dated(FLOOD[:1], "2024-03-05") + dated(FLOOD[:1], "2024-03-01")
    assert StoryClusterer().fit(X).duplicate_of_.tolist() == [-1, 0]


def test_the_same_words_years_later_are_no_copy():
    X = (dated(FLOOD[:1], "2020-03-01") + dated(FLOOD[:1], "2024-03-01")) * 2
    model = StoryClusterer().fit(X)
    assert model.duplicate_of_.tolist() == [-1, -1, 0, 1]
    assert model.labels_.tolist() == [0, 1, 0, 1]
    assert StoryClusterer(time_scale=None).fit(X).n_clusters_ == 1


@pytest.mark.parametrize(
    "X",
    [
        FLOOD,
        ["Storm kills three in Tarnwick", "Storm kills five in Tarnwick"],
        ["Storm kills three", "Storm kills three in Tarnwick and floods the harbour"],
        ["", ""],
        [{"text": "n/a", "entities": [(name, "PER")]} for name in ("Corvo", "Quell")],
    ],
    ids=["rewritten", "another number", "a small part", "empty", "placeholder"],
)
def test_these_are_no_copies(X):
    assert StoryClusterer().fit(X).duplicate_of_.tolist() == [-1, -1]


def test_a_count_that_the_originals_cannot_meet_is_reported():
    with pytest.warns(UserWarning, match="only 2 articles that are no copies"):
        model = StoryClusterer(n_clusters=3).fit(ITEMS[:2] * 2)
    assert model.labels_.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize("verb", ["rejected", "never approved"])
@pytest.mark.parametrize("rest", ["", BODY], ids=["headline", "article"])
def test_an_opening_that_says_the_opposite_is_no_copy(verb, rest):
    text = "The city council {} the new budget after a long debate about schools. {}"
    model = StoryClusterer().fit([text.format(v, rest) for v in ("approved", verb)])
    assert model.duplicate_of_.tolist() == [-1, -1]
    assert model.labels_.tolist() == [0, 0]


def test_a_dateline_before_the_opening_leaves_a_copy():
    assert StoryClusterer().fit([BODY, f"OSLO: {BODY}"]).duplicate_of_[1] == 0


REPORT = (
    "The district court in Tarnwick gave its ruling on Tuesday after a trial of six "
    "weeks. {} Lawyers for both sides said that they would study the written reasons "
    "before deciding on an appeal, which must be lodged within a month."
)


@pytest.mark.parametrize(
    ("sentence", "one", "other"),
    [
        ("It found the former mayor {} of fraud.", "guilty", "not guilty"),
        ("The sentence is {} months in prison.", "twelve", "eighty"),
        ("The council must now {} the rents.", "raise", "cut"),
        ("Rents will {}.", "rise", "fall"),
        ("He pleaded {}.", "guilty", "not guilty"),
        ("Der Angeklagte gestand die Tat{}.", "", " nicht"),
        ("The fine is {} pounds.", "300", "3000"),
        ("The witness saw {} at the scene.", "Moen", "Quell"),
    ],
)
def test_a_changed_sentence_makes_no_copy_wherever_it_stands(sentence, one, other):
    for lead in "", BODY * 4:
        X = [lead + REPORT.format(sentence.format(word)) for word in (one, other)]
        assert StoryClusterer().fit(X).duplicate_of_.tolist() == [-1, -1]


def test_an_added_sentence_leaves_a_copy():
    X = [f"{BODY} {REPORT.format(more)}" for more in ("", "Nobody else was charged.")]
    assert StoryClusterer().fit(X).duplicate_of_.tolist() == [-1, 0]
