"""The writer's own evidence, the floor on length, and vectors beside words."""

import textwrap
from itertools import permutations
from math import log

import numpy as np
import pytest
from sklearn.preprocessing import FunctionTransformer

from sknlpsim import TopicSegmenter
from sknlpsim.datasets import make_segmented_documents
from sknlpsim.segmentation._sentences import Sentences
from sknlpsim.segmentation.cohesion._marks import marks_of
from sknlpsim.text import Document
from tests.segmentation.samples import CAKE, ELEPHANTS, GUITAR, X, Y

TOPICS = CAKE, ELEPHANTS, GUITAR
[ONE_TOPIC], _ = make_segmented_documents(
    1, n_segments=1, segment_length=(40, 40), random_state=0
)


def texts(document, **parameters):
    return [s.text for s in TopicSegmenter(**parameters).fit_transform([document])[0]]


def spoken(sentences, **known):
    return Document("\n".join(sentences), sentences=sentences, **known)


def with_pause(n_sentences, before, seconds):
    starts = [3 * n + seconds * (n >= before) for n in range(n_sentences)]
    return [(start, start + 3) for start in starts]


@pytest.mark.parametrize("order", [*permutations(range(3), 2), (0, 1, 2)])
@pytest.mark.parametrize("separator", ["\n\n", "\r\n\r\n", "\n"])
def test_everyday_paragraphs_on_different_topics_are_parted(order, separator):
    paragraphs = [TOPICS[index][0] for index in order]
    assert texts(separator.join(paragraphs)) == paragraphs


def test_paragraphs_count_in_a_wrapped_text_and_in_a_page():
    wrapped = [textwrap.fill(topic[0], 60) for topic in TOPICS]
    assert texts("\n\n".join(wrapped)) == wrapped
    assert texts(f"<p>{CAKE[0]}</p><p>{GUITAR[0]}</p>") == [CAKE[0], GUITAR[0]]


@pytest.mark.parametrize("topic", TOPICS)
def test_paragraphs_on_one_topic_stay_together(topic):
    assert len(texts("\n\n".join(["Dear Tom,", *topic, "Love, Ann"]))) == 1


def test_only_the_break_between_topics_is_cut():
    topics = ["\n\n".join(CAKE), "\n\n".join(ELEPHANTS)]
    assert texts("\n\n".join(topics)) == topics


def test_a_heading_opens_a_segment_where_the_words_do_not_change():
    first, second = " ".join(ONE_TOPIC[:20]), " ".join(ONE_TOPIC[20:])
    assert len(texts(f"{first}\n\n{second}")) == 1
    sections = [f"# One\n\n{first}", f"## Two\n\n{second}"]
    assert texts("\n\n".join(sections)) == sections


def test_paragraph_marks_equal_their_values_worked_by_hand():
    marks = marks_of(Sentences(Document("We go. We do. We sit.\n\nIt is. It was.")))
    of_three, of_two = -log(1 + (20 / 3) ** 2), -log(1 + (20 / 2) ** 2)
    assert marks.log_odds == pytest.approx([of_three, of_three, 0, of_two])
    assert marks.caution == pytest.approx([1, 1, 1 / 4, 1])


@pytest.mark.parametrize(
    "document",
    [
        Document("\n".join(ONE_TOPIC)),
        Document("\n\n".join(ONE_TOPIC)),
        Document("\n".join(ONE_TOPIC).replace(".", "")),
        spoken(ONE_TOPIC, times=[(5 * n, 5 * n + 2) for n in range(40)]),
        spoken(ONE_TOPIC, speakers=["Ann", "Tom"] * 20),
        spoken(ONE_TOPIC, speakers=["Ann"] * 40),
    ],
    ids=["lines", "paragraphs", "captions", "pauses", "turns", "monologue"],
)
def test_a_mark_that_is_everywhere_or_nowhere_says_nothing(document):
    marks = marks_of(Sentences(document, split_lines=True))
    assert (marks.log_odds == 0).all()
    assert (marks.caution == 1).all()


@pytest.mark.parametrize("place", [10, 11, 12, 13])
@pytest.mark.parametrize("mark", ["times", "speakers"])
def test_a_pause_or_a_new_speaker_settles_where_the_words_cannot(mark, place):
    first, second = (np.array(X[0])[Y[0] == n][:5].tolist() * 2 for n in (0, 1))
    sentences = [*first, "So.", "Right.", "Okay.", *second]
    known = {
        "times": with_pause(23, place, 5),
        "speakers": ["Ann"] * place + ["Tom"] * (23 - place),
    }
    assert texts(spoken(sentences, **{mark: known[mark]}))[0] == sentences[:place]


def test_a_pause_alone_makes_no_boundary():
    assert len(texts(spoken(ONE_TOPIC, times=with_pause(40, 20, 60)))) == 1


def test_labels_teach_what_a_mark_is_worth():
    places = range(8, 32)
    talks = [spoken(ONE_TOPIC, times=with_pause(40, place, 3)) for place in places]
    y = [np.arange(40) >= place for place in places]
    trained = TopicSegmenter().fit(talks[::2], y[::2])
    assert trained.score(talks[1::2], y[1::2]) > 0.95


def test_a_short_digression_in_a_long_talk_is_no_segment():
    [talk], _ = make_segmented_documents(
        1, n_segments=4, segment_length=(80, 80), noise=0.3, random_state=0
    )
    aside = ["Quiz marks, quiz rooms, quiz dates and quiz rules are posted."] * 2
    sizes = [*map(len, texts(talk[:80] + aside + talk[80:]))]
    assert len(sizes) == 4
    assert min(sizes) > 70


def test_lines_without_punctuation_give_as_many_segments_as_sentences(corpus):
    lectures = corpus("segmentation/lectures_ai.jsonl.gz")[:6]
    whole = [" ".join(record["sentences"]) for record in lectures]
    bare = [text.lower().translate(dict.fromkeys(map(ord, ".,?!"))) for text in whole]
    n_whole = sum(len(texts(text)) for text in whole)
    n_bare = sum(len(texts(textwrap.fill(t, 40), split_lines=True)) for t in bare)
    assert n_bare == pytest.approx(n_whole, rel=0.3)


@pytest.mark.parametrize("y", [None, Y[:4]], ids=["untrained", "trained"])
@pytest.mark.parametrize("min_words", [1, 70, 120])
def test_no_segment_is_under_the_floor(min_words, y):
    segmenter = TopicSegmenter(min_words=min_words, learn_boundaries=True).fit(X[:4], y)
    sizes = [len(s.text) for row in segmenter.transform(X[4:10]) for s in row]
    assert 10 * min(sizes) >= min_words  # Each sentence has ten words.
    assert len(sizes) > 6


def test_a_document_under_the_floor_is_one_segment():
    assert texts(X[0], min_words=10_000) == [X[0]]


def test_the_floor_holds_beside_a_count_and_a_limit():
    assert [*map(len, texts(ONE_TOPIC, min_words=100, n_segments=4))] == [10] * 4
    assert min(map(len, texts(ONE_TOPIC, min_words=125, max_words=190))) >= 13


def test_the_floor_lifts_the_bound_on_a_segments_length():
    assert min(map(len, texts(["Go on."] * 2500, min_words=2400))) >= 1200


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_words": 101, "n_segments": 4}, r"X\[0\] has room for 3 segment"),
        ({"min_words": 9, "max_words": 8}, "min_words=9 cannot fit in max_words=8"),
        ({"min_words": 0.5}, "min_words must be an integer"),
    ],
)
def test_a_floor_that_cannot_hold_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        texts(ONE_TOPIC, **options)


def at_random(sentences):
    return np.random.default_rng(0).normal(size=(len(sentences), 64))


@pytest.mark.parametrize("embed", [at_random, lambda rows: np.ones((len(rows), 3))])
def test_useless_vectors_leave_the_cuts_to_the_words(embed):
    with_vectors = TopicSegmenter(vectorizer=FunctionTransformer(embed)).fit(X)
    assert with_vectors.score(X, Y) > TopicSegmenter().fit(X).score(X, Y) - 0.02


def test_vectors_find_what_the_words_do_not_show():
    noise = np.random.default_rng(0).normal(scale=0.05, size=(40, 8))
    embed = FunctionTransformer(lambda _: np.eye(8)[:2].repeat([15, 25], 0) + noise)
    assert len(texts(ONE_TOPIC)) == 1
    assert [*map(len, texts(ONE_TOPIC, vectorizer=embed))] == [15, 25]
