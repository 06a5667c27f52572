"""Chapters of recordings. The samples are model-written."""

import json
from itertools import pairwise, product

import numpy as np
import pytest

from sknlpsim import TopicSegmenter, format_chapters
from sknlpsim.datasets import make_segmented_documents
from sknlpsim.io import read_documents
from sknlpsim.segmentation import Chapter, _search
from sknlpsim.segmentation.chapters._titles import phrase_titles
from sknlpsim.segmentation.cohesion._recordings import chances_of
from sknlpsim.text import Document
from tests.segmentation.samples import BREAD, CAKE, STORM


def timed(sentences, seconds=5, lang="en", **known):
    times = [(seconds * n, seconds * (n + 1)) for n in range(len(sentences))]
    return Document("", lang=lang, sentences=sentences, times=times, **known)


def talk(n_topics, length, seed=0):
    return make_segmented_documents(
        1, n_segments=n_topics, segment_length=(length, length), random_state=seed
    )[0][0]


def chapters(document, **parameters):
    return TopicSegmenter(**parameters).fit([document]).chapters([document])[0]


def test_chances_equal_those_from_listing_every_segmentation():
    clock, odds = np.array([0.0, 20, 50, 60, 100]), np.array([0.3, -1, 2, 0.5])
    opens, weights = np.array([(1, *rest) for rest in product((0, 1), repeat=3)]), []
    for row in opens:
        logs = np.log((np.diff(clock[np.flatnonzero([*row, 1])]) + 1) / 40) + 0.7**2 / 2
        weights.append(np.exp(row @ odds - (logs**2 / 2 / 0.7**2 + logs).sum()))
    chances, total = chances_of(clock, odds, 40.0)
    assert chances == pytest.approx(weights @ opens / sum(weights))
    assert total == pytest.approx(np.log(sum(weights)))


@pytest.mark.parametrize(
    ("lang", "announcement"),
    [
        ("en", "Okay, the next question."),
        ("de", "Kommen wir zur nächsten Frage."),
        ("es", "Pasemos a la siguiente pregunta."),
        ("fr", "Passons à la question suivante."),
        ("nl", "Over naar de volgende vraag."),
        ("pt", "Vamos para a próxima pergunta."),
        ("ru", "Переходим к следующему вопросу."),
        ("tr", "Sonraki soruya geçelim."),
        ("zh", "我们来看下一个问题。"),
    ],
)
def test_a_chapter_starts_at_its_announcement(lang, announcement):
    sentences = talk(2, 50)
    sentences[50:50] = ["Hm.", announcement, "Ah.", "Oh."]
    assert [c.start for c in chapters(timed(sentences, lang=lang))] == [0, 51]


@pytest.mark.parametrize("seed", range(3))
def test_a_recording_on_one_subject_stays_whole(seed):
    sentences = talk(1, 300, seed)
    sentences[::30] = ["So can you tell us more about that?"] * 10
    speakers = (["Ann"] + ["Tom"] * 29) * 10
    assert len(chapters(timed(sentences, speakers=speakers))) == 1


@pytest.mark.parametrize("place", [0, 3, 6])
@pytest.mark.parametrize(
    "line",
    ["Subtitles by the Amara.org community", "Thanks, viewers. Please subscribe."],
)
def test_a_loop_is_neither_a_chapter_nor_a_title(tmp_path, place, line):
    texts = STORM + BREAD
    texts[place:place] = [line] * 10
    cues = [
        {"start": 9.0 * n, "end": 9.0 * n + 9, "text": t} for n, t in enumerate(texts)
    ]
    (path := tmp_path / "a.json").write_text(json.dumps(cues))
    [document] = read_documents(path)
    titles = [{*c.title.lower().split(", ")} for c in chapters(document)]
    assert [
        (bool(t & {"storm", "harbour"}), bool(t & {"dough", "oven"})) for t in titles
    ] == [(True, False), (False, True)]
    assert not any(word in line.lower() for title in titles for word in title)
    assert document.text.count(line.split()[-1]) == 10


@pytest.mark.parametrize("seconds", [0, 0.5, 1, 2, 2.4, 3])
def test_no_chapter_is_under_ten_seconds(seconds):
    found = chapters(timed(talk(3, 4), seconds))
    edges = [chapter.start_time for chapter in found] + [12 * seconds]
    assert len(found) == 1 or min(b - a for a, b in pairwise(edges)) >= 10


def test_a_list_joins_short_chapters_and_says_when_too_few_are_left():
    parts = [
        ("a", 0, 1, 3, 8),
        ("<b>", 1, 5, 8, 30),
        ("c", 5, 9, 30, 60),
        ("d", 9, 10, 60, 65),
    ]
    with pytest.warns(UserWarning, match="joined 2|three") as caught:
        lines = format_chapters(Chapter(title, "", *rest) for title, *rest in parts)
    assert (lines, len(caught)) == ("0:00 ‹b›\n0:30 c", 2)


def test_a_list_needs_times():
    with pytest.raises(ValueError, match="expected a Chapter with times"):
        format_chapters(chapters(CAKE[0]))


def test_a_short_opening_question_is_the_title():
    text = "Okay, so how do you pick a portfolio?\nA portfolio needs one project."
    assert phrase_titles([text], "en", is_speech=True) == [
        "How do you pick a portfolio?"
    ]


def test_a_title_in_traditional_chinese_has_whole_words():
    assert phrase_titles(["這個經濟很好。我們的經濟也好。"], "zh")[0].startswith("經濟")


@pytest.mark.parametrize("y", [[0, 251], ["0:00", "4:09"], [(250.0, "Bees")]])
def test_start_times_stand_for_labels(y):
    documents = [timed(talk(2, 50))]
    assert TopicSegmenter().fit(documents, [y]).score(documents, [y]) == 1


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([0, 501], r"y\[0\]\[1\]: the chapter 501 at 8:21 lies outside X\[0\]"),
        ([-1], "lies outside"),
        ([0, "soon"], "expected a start time"),
        ([0, np.nan], "expected a start time"),
        ([0] * 50 + [1] * 49, "has 99 labels"),
    ],
)
def test_a_wrong_chapter_is_named(y, message):
    with pytest.raises(ValueError, match=message):
        TopicSegmenter().fit([timed(talk(2, 50))], [y])


def test_a_shows_own_phrase_is_learned():
    def episode(seed):
        sentences = talk(6, 40, seed)
        for first in range(40, 240, 40):
            sentences[first - 2 : first] = ["Ring that bell.", "Hm."]
        return timed(sentences)

    starts = [0, *range(190, 1190, 200)]
    segmenter = TopicSegmenter().fit([*map(episode, range(8))], [starts] * 8)
    taught = [chapter.start_time for chapter in segmenter.chapters([episode(9)])[0]]
    untaught = [chapter.start_time for chapter in chapters(episode(9))]
    assert taught == pytest.approx(starts, abs=5)
    assert len({*taught} & {*starts}) > len({*untaught} & {*starts})


def test_a_welcome_and_a_farewell_do_not_count_as_chapters_to_learn_from():
    episodes, starts = [timed(talk(6, 40, seed)) for seed in range(2)], [0, 400, 800]
    plain, framed = (
        TopicSegmenter().fit(episodes, [y] * 2)._habits
        for y in (starts, [*starts, 15, 1180])
    )
    # Two episodes of 20 minutes usually have eight chapters, and these have six.
    assert framed["pace"] == pytest.approx((8 / 6) ** (8 / 108))
    assert framed["measure_weights"] == plain["measure_weights"]


def test_a_search_in_many_short_calls_finds_the_same(monkeypatch):
    costs = np.random.default_rng(0).random((30, 30)).astype(np.float32)
    expected = _search.search(costs, 0.1, 7)
    monkeypatch.setattr(_search, "_STEPS_A_CALL", 1)
    assert _search.search(costs, 0.1, 7).tolist() == expected.tolist()
