"""Every family reads a text in the same way, and on its own."""

import numpy as np
import pytest
from sklearn.preprocessing import FunctionTransformer

import sknlpsim as sk
from sknlpsim.datasets import load_opinions
from sknlpsim.text import Document, as_documents, detect_language, html_to_text

PARAGRAPHS = [
    "The ferry Marlena came back to Tarvik on a calm day, and her crew was well.",
    "The new cabins are excellent, and the crossing takes half as long as it did.",
]
PAGE = f"""<html><head><script>var Tracker = "awful, terrible, broken";</script></head>
<body><nav><a href="/">Zanzibar Deals</a> <a href="/x">Horrible Failures</a></nav>
<article><p>{PARAGRAPHS[0]}</p><p>{PARAGRAPHS[1]}</p></article></body></html>"""
MAIN_TEXT = "\n\n".join(PARAGRAPHS)


def names_of(vectorizer):
    return lambda X: vectorizer.fit(X).get_feature_names_out().tolist()


READERS = {
    "names": names_of(sk.CognateNEVectorizer()),
    "n-grams": names_of(sk.SkeletonNgramVectorizer()),
    "stories": lambda X: sk.StoryClusterer().fit(X).get_story_info()["headline"],
    "segments": lambda X: sk.TopicSegmenter(n_segments=2).fit_transform(X)[0],
    "passages": sk.PassageSplitter(max_length=20).split,
    "topics": lambda X: sk.HDPTopicVectorizer(max_iter=1).fit(X).vocabulary_,
    "polarity": lambda X: sk.PolarityClassifier().predict_proba(X).tolist(),
    "summary": lambda X: sk.OpinionSummarizer().fit_transform([sk.Topic(X)])[0],
}


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_a_page_is_its_main_text(read):
    assert html_to_text(PAGE) == MAIN_TEXT
    assert read([PAGE]) == read([MAIN_TEXT])


def test_a_fragment_of_prose_loses_no_word():
    item = '<a href="https://example.org">Port shut</a>&nbsp;<font>Courier</font>'
    assert Document(item).main_text == "Port shut Courier"


def test_a_sentence_has_one_polarity_whatever_stands_beside_it():
    italian = "Ottimo prodotto, super, lo consiglio a tutti quanti voi."
    with pytest.warns(UserWarning, match="no lexicon for 'it'"):
        alone, beside = (
            sk.PolarityClassifier().predict([italian, *["The lid is fine."] * n])[0]
            for n in (0, 60)
        )
    assert alone == beside == "neutral"


@pytest.mark.parametrize("text", ["OK", "Hi", "N/A"])
def test_a_text_without_evidence_is_english(text):
    assert detect_language(text) == "en"


def test_a_short_review_takes_its_topics_language_unless_it_is_clearly_another():
    spanish = ["La batería dura muy poco y la pantalla se rompió enseguida."] * 9
    reviews = [*spanish, "Normal.", "Der Akku ist leider schon nach einer Stunde leer."]
    X, _, _ = sk.sentence_dataset([sk.Topic(reviews)])
    assert [s.lang for s in X[0]._analysis.sentences[-2:]] == ["es", "de"]


def test_a_scorer_is_trained_on_the_rows_that_it_predicts():
    class Counting(sk.CoverageScorer):
        def predict(self, X):
            sizes.append(len(X))
            return np.ones(len(X))

    documents, sizes = load_opinions().topics[0]["documents"], []
    documents = [text for text in documents if len(text.split()) >= 12]
    topics = [sk.Topic(documents * 2)]
    sk.OpinionSummarizer(scorer=Counting()).fit(topics).predict(topics)
    once, twice = (sk.sentence_dataset([sk.Topic(documents * n)])[0] for n in (1, 2))
    assert sizes == [len(once)] == [len(twice)]


def test_an_error_in_a_source_is_raised_once():
    calls = []

    def look_up(texts):
        calls.append(texts)
        raise KeyError("unknown text")

    with pytest.raises(KeyError, match="unknown text"):
        sk.SourceUnion({"own": FunctionTransformer(look_up)}).fit(["A <b>port</b>."])
    assert calls == [["A port."]]


def test_a_document_cannot_be_changed_but_can_be_copied():
    [document] = as_documents([{"text": "Der Hafen ist zu.", "lang": "de", "id": 7}])
    with pytest.raises(AttributeError, match=r"replace\(text="):
        document.text = "Open."
    other = document.replace(text="Offen.")
    assert (other.text, other.lang, other.id) == ("Offen.", "de", "7")


def test_an_error_names_a_documents_place_in_this_call():
    documents = as_documents(["One. Two.", "One. Two.", "One."])
    with pytest.raises(ValueError, match=r"^X\[0\] has 1 sentence"):
        sk.TopicSegmenter(n_segments=2).fit_predict(documents[2:])
