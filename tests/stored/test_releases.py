"""What each release stored opens whole, and answers by today's code."""

import gzip
import inspect
import io
import json
import pickle
import shutil
from pathlib import Path

import joblib
import numpy as np
import pytest
import sklearn
from scipy import sparse
from sklearn.base import BaseEstimator

import sknlpsim
from sknlpsim.cli import main
from tests.stored.write import answer

RELEASES = {
    path.parent: json.loads(path.read_text("utf-8"))
    for path in sorted(Path(__file__).parent.glob("*/manifest.json"))
}
STATES = sorted(Path(__file__).parent.glob("*/state"))
LOADERS = {
    "pickle.gz": lambda path: pickle.loads(gzip.decompress(path.read_bytes())),
    "joblib": joblib.load,
}
CASES = [
    pytest.param(
        folder,
        name,
        id=f"{folder.name}-{name}",
        marks=pytest.mark.skipif(
            name in manifest["hold scikit-learn's objects"]
            and sklearn.__version__ != manifest["scikit-learn"],
            reason="stored under another scikit-learn",
        ),
    )
    for folder, manifest in RELEASES.items()
    for name in manifest["cases"]
]
# These answer otherwise than they did, since their method has been corrected.
CORRECTED = {
    "4c52091-learned_coverage",
    "0510a06-learned_coverage_restored",
    "0510a06-learned_coverage",
    "0510a06-summarizer_polar_restored",
    "0510a06-summarizer_trained",
    *(
        f"{r}-summarizer{end}"
        for r in ("4c52091", "0510a06")
        for end in ("", "_polar", "_search")
    ),
    "0510a06-passages",
    "0510a06-cross_lingual_dated",
    "0510a06-feed_vectors",
    "4c52091-metric_continued",
    "0510a06-metric_continued",
    "4c52091-union",
    "0510a06-union",
    *(
        f"{r}-cross_lingual{end}"
        for r in ("4c52091", "0510a06")
        for end in ("", "_graph")
    ),
}


class Stored:
    """An estimator as its file has it, before any migration."""

    def __setstate__(self, state):
        self.state = state


class RawUnpickler(pickle.Unpickler):
    def find_class(self, module, name):
        found = super().find_class(module, name)
        is_ours = module.startswith("sknlpsim") and inspect.isclass(found)
        return Stored if is_ours and issubclass(found, BaseEstimator) else found


def assert_holds(opened, stored):
    """Compare parameters and fitted attributes, however deep they are nested."""
    if isinstance(stored, Stored | BaseEstimator):
        state = stored.state if isinstance(stored, Stored) else vars(stored)
        # Format 2 gave a summarizer of format 1 a stand-in for its classifier.
        is_stand_in = "lexicon_" in state and "_prefers_substance" not in state
        if isinstance(opened, sknlpsim.OpinionSummarizer):
            state = without_moved_lexicon(opened, state)
        for name in state.keys() - ["sentiment_"] * is_stand_in:
            if not name.startswith("_"):
                assert_holds(getattr(opened, name), state[name])
    elif isinstance(stored, dict):
        assert_holds([*opened.items()], [*stored.items()])
    elif isinstance(stored, list | tuple):
        for pair in zip(opened, stored, strict=True):
            assert_holds(*pair)
    elif sparse.issparse(stored):
        assert (opened != stored).nnz == 0
    elif isinstance(stored, np.ndarray | np.generic | str | int | float | None):
        np.testing.assert_array_equal(opened, stored)
    else:
        assert type(opened) is type(stored)


def without_moved_lexicon(summarizer, state):
    """Find a summarizer's own words in its `sentiment`, and give all else."""
    rest = {k: v for k, v in state.items() if k not in ("lexicon", "lexicon_")}
    if state.get("lexicon", "vader") != "vader":
        assert rest.pop("sentiment") is None
        assert summarizer.sentiment.lexicon == state["lexicon"]
    return rest


def assert_same(actual, expected):
    if isinstance(expected, list | tuple) or getattr(expected, "dtype", 0) == "O":
        assert type(actual) is type(expected)
        for left, right in zip(actual, expected, strict=True):
            assert_same(left, right)
    elif isinstance(expected, str):
        assert actual == expected
    else:
        np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-7, strict=True)


@pytest.mark.parametrize(("folder", "name"), CASES)
def test_a_stored_model_opens_whole(folder, name):
    data = gzip.decompress((folder / f"{name}.pickle.gz").read_bytes())
    stored = RawUnpickler(io.BytesIO(data)).load()["question"][0]
    opened = pickle.loads(data)["question"][0]
    assert_holds(opened, stored)
    state = getattr(stored, "state", {})
    records = state.get("_documents") or state.get("_window", {}).get("records", [])
    again = pickle.dumps(opened)
    assert all(record["text"].encode() in again for record in records)


@pytest.mark.parametrize("extension", LOADERS)
@pytest.mark.parametrize(("folder", "name"), CASES)
def test_a_stored_model_answers_as_it_did(folder, name, extension):
    record = LOADERS[extension](folder / f"{name}.{extension}")
    result = answer(*record["question"])
    if f"{folder.name}-{name}" in CORRECTED:
        assert type(result) is type(record["answer"])
        assert np.isscalar(result) or len(result) == len(record["answer"])
    else:
        assert_same(result, record["answer"])


@pytest.mark.parametrize(("folder", "name"), CASES)
def test_a_stored_model_can_be_shown_cloned_and_stored_again(folder, name):
    record = joblib.load(folder / f"{name}.joblib")
    model = record["question"][0]
    assert type(model).__name__ in repr(sklearn.clone(model, safe=False))
    again = pickle.loads(pickle.dumps(record["question"]))
    assert_same(answer(*again), answer(*record["question"]))


@pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)
def test_every_estimator_of_a_release_is_stored(folder):
    stored = b"".join(gzip.decompress(p.read_bytes()) for p in folder.glob("*.gz"))
    released = (folder / "public_api.txt").read_text("utf-8")
    for name, value in inspect.getmembers(sknlpsim, inspect.isclass):
        if issubclass(value, BaseEstimator) and f".{name}(" in released:
            assert name.encode() in stored


@pytest.mark.parametrize("state", STATES, ids=lambda state: state.parent.name)
def test_a_stored_state_goes_on_with_its_story_numbers(
    state, tmp_path, monkeypatch, capsys
):
    folder = shutil.copytree(state, tmp_path / "s")
    monkeypatch.chdir(folder)
    assert not main(["cluster", "--json", "--state", "stories.state", "next.jsonl"])

    def members(stories):
        return [
            (s["story"], s["size"], [d["source"] for d in s["documents"]])
            for s in stories
        ]

    expected = json.loads((folder / "next.json").read_bytes())
    assert members(json.loads(capsys.readouterr().out)) == members(expected)


LIDS = [sknlpsim.Topic(["The lid is zesty.", "The lid is great."])]


@pytest.mark.parametrize("name", ["summarizer_lexicon", "summarizer_lexicon_unfitted"])
def test_a_clone_of_a_stored_summarizer_keeps_its_lexicon(name):
    record = joblib.load(Path(__file__).parent / "67033e0" / f"{name}.joblib")
    again = sklearn.clone(record["question"][0])
    assert again.fit(LIDS).predict(LIDS).tolist() == ["The lid is zesty."]


@pytest.mark.parametrize("version", [1, 3])
def test_a_stored_summarizer_needs_its_lexicons_file_no_more(version):
    path = Path(__file__).parent / "67033e0" / "summarizer_lexicon.pickle.gz"
    state = vars(LOADERS["pickle.gz"](path)["question"][0])
    state |= {"lexicon": "gone.txt", "lexicon_": {"zesty": 0.8}, "sentiment": None}
    for name in ["kind"] + ["sentiment", "sentiment_"] * (version == 1):
        del state[name]
    model = object.__new__(sknlpsim.OpinionSummarizer)
    model.__setstate__(state | {"_format_version": version})
    for summarizer in model, sklearn.clone(model).fit(LIDS):
        assert summarizer.predict(LIDS).tolist() == ["The lid is zesty."]


def test_a_stored_classifier_keeps_the_words_of_its_user_and_no_others():
    # Format 2 held the bundled file, a line end, and the user's file.
    sources = {"en": "[0.8]\nawful\n\n[0.8]\nzesty", "it": "\n[0.8]\nottimo"}
    lexicons = {"sources": sources, "scores": None, "is_english": False}
    classes = np.array(["negative", "neutral", "positive"])
    state = {"lexicon": "gone", "_lexicons": lexicons, "_model": None}
    model = object.__new__(sknlpsim.PolarityClassifier)
    model.__setstate__(state | {"classes_": classes, "_format_version": 2})
    words = [("awful", "en"), ("zesty", "en"), ("ottimo", "it")]
    labels = model.predict([{"text": text, "lang": lang} for text, lang in words])
    assert labels.tolist() == ["negative", "positive", "positive"]
