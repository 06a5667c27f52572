import pytest

from sknlpsim import StoryClusterer, TopicSegmenter
from sknlpsim.io import iter_documents, read_documents


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text(
        "ID,Body,Title,Date,Stars\n7,The port is shut.,Storm,soon,2\n,It is open.,,,5\n"
    )
    (tmp_path / "b.html").write_text("Fish &amp; <b>chips</b>.")
    return tmp_path


def test_a_row_becomes_a_document_that_knows_its_place(folder):
    first, second = read_documents(
        folder / "a.csv", text_column="body", lang="en-GB", columns=["stars"]
    )
    assert (first.text, first.title, first.id) == ("The port is shut.", "Storm", "7")
    assert (second.source, second.id) == (f"{folder / 'a.csv'}:3", None)
    assert (second.lang, second.columns) == ("en", {"stars": "5"})


def test_a_field_can_be_left_out(folder):
    first, _ = read_documents("a.csv", text_column="body", title_column=False)
    assert not first.title


def test_a_file_tells_its_format(folder):
    [page] = iter_documents("b.html")
    assert (page.format, page.main_text) == ("html", "Fish & chips.")


def test_an_estimator_names_a_document_by_its_file(folder):
    documents = read_documents("a.csv", text_column="body", id_column=False)
    with pytest.warns(UserWarning, match="^a.csv:2: date is 'soon'"):
        StoryClusterer().fit(documents)
    with pytest.raises(ValueError, match=r"^a.csv:3 has 1 sentence"):
        TopicSegmenter(n_segments=2).fit_predict(documents[1:])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"format": "pdf"}, "format must be one of"),
        ({"text_column": "body", "columns": ["price"]}, 'has no "price"'),
    ],
)
def test_a_wrong_option_is_refused(folder, options, message):
    with pytest.raises(ValueError, match=message):
        read_documents("a.csv", **options)
