import pickle
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from sknlpsim import SentenceEncoder
from sknlpsim.text import _encoder, _vector_store
from tests.contract import contract
from tests.encoders import WIDTH, Heavy, Thesaurus

TEXTS = ["I lost my card", "show my balance", "my card was stolen", "what is left"]

TestContract = contract(
    SentenceEncoder(model=Thesaurus()), TEXTS, grid={"cache": [None]}
)


def test_vectors_are_those_of_the_model_in_the_order_of_the_texts():
    texts = [*TEXTS, "", TEXTS[0]]
    found = SentenceEncoder(model=Thesaurus()).transform(texts)
    np.testing.assert_array_equal(found, Thesaurus().encode(texts))


def test_the_model_reads_a_title_and_no_markup(hub):
    SentenceEncoder().transform(
        [{"title": "Port shut", "text": "<p>A <b>storm</b></p>"}]
    )
    assert [text.split() for text in hub.model.encoded] == [
        ["Port", "shut", "A", "storm"]
    ]


def test_a_model_is_loaded_on_first_use_and_once(hub):
    encoder = SentenceEncoder(model="small").fit(TEXTS)
    assert hub.loaded == []
    encoder.transform(TEXTS[:2])
    SentenceEncoder(model="small").transform(TEXTS[2:])
    assert hub.loaded == ["small"]
    assert len(pickle.dumps(encoder)) < 1000


def test_a_grid_search_encodes_each_text_once_and_copies_no_model(forget_vectors):
    model = Heavy()
    pipeline = make_pipeline(SentenceEncoder(model=model), LogisticRegression())
    GridSearchCV(pipeline, {"logisticregression__tol": [0.1, 1]}, cv=2).fit(
        TEXTS, [0, 1] * 2
    )
    assert model.encoded == dict.fromkeys(TEXTS, 1)
    assert clone(pipeline)[0].model is model


class Constant:
    def __init__(self, vector):
        self.vector = vector

    def encode(self, texts):
        return [self.vector] * len(texts)


def test_two_models_never_share_vectors():
    for value in 1, 2:
        assert SentenceEncoder(model=Constant([value])).transform(["a"]) == value


def test_a_folder_whose_model_changes_is_loaded_and_asked_again(hub, tmp_path):
    for weights in "old", "newer":
        (tmp_path / "weights").write_text(weights)
        SentenceEncoder(model=tmp_path).transform(["a"])
    assert (len(hub.loaded), hub.model.encoded["a"]) == (2, 2)


def test_memory_forgets_what_was_used_longest_ago(hub, monkeypatch):
    room_for_two = 2 * (4 * WIDTH + _vector_store._BYTES_PER_ENTRY)
    monkeypatch.setattr(_encoder, "MEMORY", _vector_store.Memory(room_for_two))
    for text in "abacab":
        SentenceEncoder().transform([text])
    assert hub.model.encoded == {"a": 1, "b": 2, "c": 1}
    assert SentenceEncoder().transform(TEXTS).shape == (4, WIDTH)


def test_a_cache_outlives_the_process_and_holds_no_text(hub, forget_vectors, tmp_path):
    encoder = SentenceEncoder(cache=tmp_path / "new")
    first = encoder.transform(TEXTS)
    forget_vectors()
    np.testing.assert_array_equal(encoder.transform(TEXTS), first)
    assert (len(hub.loaded), hub.model.encoded.total()) == (1, 4)
    assert b"card" not in (tmp_path / "new/vectors.db").read_bytes()


def test_a_damaged_cache_says_what_to_do(hub, tmp_path):
    (tmp_path / "vectors.db").write_text("no database " * 20)
    with pytest.raises(ValueError, match=r"vectors\.db.*Delete it"):
        SentenceEncoder(cache=tmp_path).transform(TEXTS)


def test_texts_that_the_model_cuts_short_are_counted(hub):
    hub.model.max_seq_length = 3
    hub.model.tokenizer = lambda text, verbose: {"input_ids": text.split()}
    with pytest.warns(UserWarning, match="first 3 tokens of a text, and 2 of those"):
        SentenceEncoder().transform(TEXTS)


def test_a_missing_extra_says_what_to_install(monkeypatch, forget_vectors):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ImportError, match=r"pip install '\.\[encoder\]'"):
        SentenceEncoder().transform(TEXTS)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"model": "unknown"}, r"'unknown'\. Check the name and the network.*ier\.$"),
        ({"model": ""}, "expected a model's name"),
        ({"model": 3}, "expected a model's name"),
        ({"model": Constant([np.nan])}, "finite numbers"),
        ({"cache": True}, "expected a folder"),
    ],
)
def test_bad_parameters_get_one_line(hub, parameters, message):
    with pytest.raises(ValueError, match=message):
        SentenceEncoder(**parameters).transform(TEXTS)


def test_a_model_that_changes_gets_new_vectors_and_spoils_no_cache(tmp_path):
    encoder = SentenceEncoder(model=Constant([1]), cache=tmp_path)
    assert encoder.transform(["a"]) == 1
    encoder.model.vector[0] = 2
    assert encoder.transform(["a", "b"]).tolist() == [[2], [2]]
    assert SentenceEncoder(model=Constant([1]), cache=tmp_path).transform(["b"]) == 1


def test_a_model_that_cannot_be_pickled_is_not_cached():
    model = Constant([1])
    model.stream = sys.stdout
    for model.vector in [1], [2]:
        assert SentenceEncoder(model=model).transform(["a"]) == model.vector


def test_half_an_emoji_is_replaced(hub):
    SentenceEncoder().transform(["So good \ud83e"])
    assert [*hub.model.encoded] == ["So good \ufffd"]
