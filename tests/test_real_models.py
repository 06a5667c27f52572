"""Real models, which are downloaded; these need the extra `encoder`."""

import doctest
import json
import pickle
import re
from importlib.util import find_spec

import numpy as np
import pytest

from sknlpsim import (
    PolarityClassifier,
    SentenceEncoder,
    StoryClusterer,
    ThemeExtractor,
    TopicSegmenter,
)
from sknlpsim._core.messages import unwarned
from sknlpsim.datasets import load_news
from sknlpsim.exceptions import LongTextWarning
from sknlpsim.text._models import identity_of
from tests.manual import ROOT, pages_with, snippets

MODEL = "sentence-transformers/all-MiniLM-L6-v2"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not find_spec("sentence_transformers"), reason="needs [encoder]"
    ),
    # Torch and the hub's client warn of their own affairs.
    pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning"),
]


@pytest.fixture(scope="module")
def peer():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MODEL)


def test_a_name_a_folder_and_an_object_give_the_vectors_of_the_model(peer, tmp_path):
    texts = ["I lost my card", "", "Where is the nearest cash machine, please?"]
    peer.save(str(tmp_path))
    for model in MODEL, tmp_path, peer:
        found = SentenceEncoder(model=model).transform(texts)
        np.testing.assert_allclose(found, peer.encode(texts), atol=1e-5)


def test_a_long_text_is_reported():
    with pytest.warns(UserWarning, match="first 256 tokens of a text, and 1 of"):
        SentenceEncoder(model=MODEL).transform(["word " * 300, "word " * 200])


def test_code_in_the_folder_of_a_model_is_not_run(peer, tmp_path):
    peer.save(str(tmp_path))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    modules = json.loads((tmp_path / "modules.json").read_bytes())
    modules[-1]["type"] = "own.Module"
    (tmp_path / "modules.json").write_text(json.dumps(modules))
    with pytest.raises(ValueError, match="Cannot load the model"):
        SentenceEncoder(model=tmp_path).transform(["a"])
    assert not (tmp_path / "ran").exists()


def test_stories_join_by_meaning_and_their_pickle_is_small():
    headlines = [
        "Doctors walk out in a dispute over wages",
        "Physicians go on strike over their pay",
        "Comet lights up the night sky",
    ]
    assert StoryClusterer(encoder=MODEL).fit_predict(headlines).tolist() == [0, 0, 1]
    assert len(pickle.dumps(StoryClusterer(encoder=MODEL).fit(load_news().data))) < 5e6


def test_sides_and_themes_are_found_without_their_words():
    reviews = ["It went straight back in the box.", "I would order it in a heartbeat."]
    assert PolarityClassifier(encoder=MODEL).predict(reviews).tolist() == [
        "negative",
        "positive",
    ]
    reviews = ["The dog keeps chewing it.", "My puppy adores it.", "Late delivery."]
    model = ThemeExtractor(themes={"pets": []}, encoder=MODEL).fit(reviews)
    assert [mention.document for mention in model.mentions(reviews)] == [0, 1]


def test_a_text_is_cut_with_vectors():
    text = (
        "Preheat the oven. Mix the flour, butter and sugar. Add two eggs. "
        "Pour the batter into a tin. Bake until golden.\n\n"
        "Elephants are the largest land animals. They live in herds. Their trunks "
        "grasp branches. Poachers hunt them for ivory. Parks protect the herds."
    )
    segmenter = TopicSegmenter(vectorizer=SentenceEncoder(model=MODEL))
    assert segmenter.fit_predict([text])[0].tolist() == [0] * 5 + [1] * 5


# test_dask.py runs those of scale.md.
@pytest.mark.parametrize("page", sorted({*pages_with("python")} - {"docs/scale.md"}))
def test_the_snippets_of_a_page_print_what_their_comments_say(page, capsys):
    names = {}
    for example in doctest.DocTestParser().get_examples(
        (ROOT / page).read_text("utf-8")
    ):
        exec(example.source, names)
    for snippet in snippets(page, "python"):
        capsys.readouterr()
        exec(snippet, names)
        promised = re.findall(r"print\(.*\)  # (.*)", snippet)
        assert promised
        assert capsys.readouterr().out.splitlines() == promised


def test_each_setting_and_each_training_step_gives_its_own_vectors():
    from sentence_transformers import SentenceTransformer

    model, texts = SentenceTransformer(MODEL), ["I lost my card on the way to work"]
    for change in [
        lambda: None,
        lambda: setattr(model, "truncate_dim", 64),
        lambda: vars(model).update(prompts={"q": "query: "}, default_prompt_name="q"),
        lambda: next(model.parameters()).data.mul_(2),
        lambda: setattr(model, "max_seq_length", 6),
        lambda: setattr(model.tokenizer.backend_tokenizer, "normalizer", None),
        lambda: model[0].model.embeddings.register_forward_hook(lambda *call: -call[2]),
    ]:
        change()
        with unwarned(LongTextWarning):
            found = SentenceEncoder(model=model).transform(texts)
        np.testing.assert_allclose(found, model.encode(texts), atol=1e-6)
    assert identity_of(model) is not None
    assert SentenceEncoder(model=model).transform(["\ud83e"]).shape == (1, 64)
