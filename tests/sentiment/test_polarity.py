import pytest

from sknlpsim.sentiment import PolarityClassifier
from sknlpsim.sentiment._language_file import language
from sknlpsim.sentiment._lexicon import load_lexicon
from sknlpsim.sentiment._rules import judge
from sknlpsim.summarization import OpinionSummarizer, Topic

LEXICON = {"good": 0.5, "bad": -0.5, "happier": 0.5, "recommend": 0.5}
SENTIWORDNET = (
    "\ufeff# POS\tID\tPosScore\tNegScore\tSynsetTerms\tGloss\r\n"
    "a\t01\t0.75\t0\tgood#1 fine#2\tof quality\r\n"
    "n\t02\t0.25\t0.5\tFine#1\ta penalty\r\n"
    "\t\t\t\t#\t\r\n"
)


def polarity(text, lexicon):
    praise, complaint, _ = judge(text, language("en"), lexicon)
    return praise - complaint


def test_vader_is_scaled_to_the_unit_range():
    lexicon = load_lexicon()
    assert lexicon["good"] == 1.9 / 4
    assert max(map(abs, lexicon.values())) <= 1


def test_changing_a_loaded_lexicon_spares_the_next():
    load_lexicon().clear()
    assert load_lexicon()


def test_sentiwordnet_averages_over_senses(tmp_path):
    path = tmp_path / "SentiWordNet.txt"
    path.write_bytes(SENTIWORDNET.encode())
    assert load_lexicon(path) == load_lexicon(str(path)) == {"good": 0.75, "fine": 0.25}


def test_broken_sentiwordnet_line_is_named(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("# Header\ngood 0.5\n")
    with pytest.raises(ValueError, match=r"words.txt:2 is not a SentiWordNet line"):
        load_lexicon(path)


def test_mapping_is_normalised_like_tokens():
    assert load_lexicon({"Ge\u0301nial": 1}) == {"génial": 1.0}


@pytest.mark.parametrize(
    ("lexicon", "message"),
    [
        ({"good": 3}, r"lexicon\['good'\] must be"),
        ("afinn", "expected"),
        (7, "expected"),
    ],
)
def test_bad_lexicon_is_refused(lexicon, message):
    with pytest.raises(ValueError, match=message):
        load_lexicon(lexicon)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Good, very good.", 1),
        ("It is not very good.", -0.5),
        ("It isn’t good.", -0.5),
        ("IT ISNT BAD", 0.5),
        ("It is not bad but good.", 1),
        ("It is not only good.", 0.5),
        ("I couldn't be happier.", 0.5),
        ("I can't recommend it enough.", 0.5),
        ("I can't recommend it.", -0.5),
        ("It doesn't charge.", -0.1),
        ("Never in all my years so good.", 0.4),
        ("It came on Monday.", 0),
    ],
)
def test_polarity_minds_negation(text, expected):
    assert polarity(text, LEXICON) == pytest.approx(expected)


def test_inflected_words_find_their_lemma_in_sentiwordnet(tmp_path):
    lines = [
        "v\t1\t0.5\t0\tlove#1",
        "v\t2\t0\t0.5\tbreak#1 stop#1",
        "a\t3\t0.25\t0\thappy#1",
        "n\t4\t0\t0.25\tglitch#1 show#2",
    ]
    path = tmp_path / "SentiWordNet.txt"
    path.write_text("\n".join(lines))
    lexicon = load_lexicon(path)
    expected = {
        "loved": 0.5,
        "loving": 0.5,
        "broke": -0.5,
        "stopped": -0.5,
        "happiest": 0.25,
        "glitches": -0.25,
        "shower": 0,
    }
    assert {word: polarity(word, lexicon) for word in expected} == expected
    topics = [Topic(["It broke at once. I loved the lid."])]
    sentiment = PolarityClassifier(lexicon=path)
    summarizer = OpinionSummarizer(polarity="negative", sentiment=sentiment).fit(topics)
    path.unlink()
    assert summarizer.predict(topics).tolist() == ["It broke at once."]
