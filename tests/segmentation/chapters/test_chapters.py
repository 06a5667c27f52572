import pytest

from sknlpsim import TopicSegmenter
from sknlpsim.segmentation import Chapter
from sknlpsim.segmentation.chapters._titles import phrase_titles
from sknlpsim.text import Document
from tests.segmentation.samples import BREAD, CAKE, CHINESE, GUITAR, RUSSIAN, STORM


def chapters(document, **parameters):
    return TopicSegmenter(**parameters).fit([document]).chapters([document])[0]


def test_a_chapter_lasts_from_its_first_word_to_its_last():
    times = [(1, 2), (2, 9), (3, 4), (10, 11), (11, 12), (12, 23.5)]
    found = chapters(Document("", lang="en", sentences=STORM + BREAD, times=times))
    assert found == [
        Chapter(found[0].title, STORM, 0, 3, 1, 9),
        Chapter(found[1].title, BREAD, 3, 6, 10, 23.5),
    ]


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        (" ".join(STORM + BREAD), "storm", "dough"),
        (RUSSIAN, "шторм", "тесто"),
        (CHINESE, "台风", "面团"),
    ],
)
def test_a_title_names_its_own_topic_only(text, first, second):
    titles = [chapter.title.lower() for chapter in chapters(text, n_segments=2)]
    assert [(first in t, second in t) for t in titles] == [(True, False), (False, True)]


@pytest.mark.parametrize(
    "layout",
    [
        "# A *plain* cake\n\n{}\n\n# Music\n## First steps\n\n{}",
        "A plain cake\n\n{}\n\nFirst steps\n\n{}",
        "<main><h2>A plain cake</h2><p>{}</p><h2>First steps</h2><p>{}</p></main>",
    ],
)
def test_a_heading_is_the_title(layout):
    found = chapters(layout.format(CAKE[0], GUITAR[0]))
    assert [chapter.title for chapter in found] == ["A plain cake", "First steps"]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Um, basically the state space. Yeah, a state space, guys.", "State space"),
        (
            "A coefficient of friction. The coefficient of friction.",
            "Coefficient of friction",
        ),
        ("ANN: An iPhone. {vocalsound}\nANN: The iPhone. {vocalsound}", "iPhone"),
        ("It is A*. So we use A* and then A*.", "A*"),
        ("Yes, it is so.", "Yes, it is so."),
        ("x" * 500, "X" + "x" * 59),
        ("X" * 50_000, "X" * 60),
    ],
    ids=lambda text: text[:20],
)
def test_a_title_is_a_whole_phrase_as_it_was_written(text, title):
    assert phrase_titles([text], "en") == [title]


def test_what_all_chapters_share_comes_after_what_sets_one_apart():
    texts = [f"The robot has a {part}. " * 3 for part in ("gripper", "camera", "wheel")]
    firsts = [title.split(",")[0] for title in phrase_titles(texts, "en")]
    assert firsts == ["Gripper", "Camera", "Wheel"]


def test_titles_of_lectures_are_short_distinct_and_in_their_words(corpus):
    for record in corpus("segmentation/lectures_ai.jsonl.gz")[:3]:
        found = chapters(record["sentences"])
        assert len({chapter.title for chapter in found}) == len(found)
        for chapter in found:
            text = " ".join(" ".join(chapter.text).lower().split())
            assert len(chapter.title.split()) <= 7
            assert all(phrase in text for phrase in chapter.title.lower().split(", "))
