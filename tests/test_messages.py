"""Each caller gets its own words, and no call changes the process's warnings."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from sknlpsim import CognateNEVectorizer, SourceUnion, StoryClusterer
from sknlpsim.cli import main
from sknlpsim.exceptions import NoNamesWarning
from sknlpsim.io import read_documents

NAMELESS = ["the port is shut", "the port is shut today", "bake it in the oven"]


@pytest.mark.parametrize(
    ("name", "content", "in_python", "in_shell"),
    [
        ("a.txt", "Café".encode("cp1252"), "encoding='cp1252'", "--encoding cp1252"),
        ("a.txt", "Cafe".encode("utf-16-le"), "encoding='utf", "--encoding utf-16"),
        ("a.pdf", b"%PDF", "format='text'", "--format text"),
        ("a.csv", b"title,more\nA," + b"word " * 99, "text_column", "--text-column"),
    ],
    ids=["bytes", "nul", "format", "column"],
)
def test_each_caller_is_told_its_own_name_for_an_option(
    name, content, in_python, in_shell, tmp_path, capsys
):
    (path := tmp_path / name).write_bytes(content)
    assert main(["cluster", str(path)]) == 1
    assert in_shell in capsys.readouterr().err
    with pytest.raises(ValueError, match=in_python) as caught:
        read_documents(path)
    assert "--" not in str(caught.value)


def test_threads_that_predict_silence_nothing_for_others():
    barrier, seen = Barrier(1), []

    def meet(X):
        """Hold every thread inside predict, while the first of them looks around."""
        barrier.wait(30)
        seen.append(warnings.filters[:])
        return X

    vectorizer = make_pipeline(FunctionTransformer(meet), SourceUnion())
    model = StoryClusterer(vectorizer=vectorizer).fit(NAMELESS)
    barrier, before = Barrier(4), warnings.filters[:]
    with ThreadPoolExecutor(4) as pool:
        labels = [*pool.map(model.predict, [NAMELESS] * 4)]
    assert all(own.tolist() == model.labels_.tolist() for own in labels)
    assert seen[-4:] == [before] * 4
    with pytest.warns(NoNamesWarning):
        CognateNEVectorizer().fit(NAMELESS)
