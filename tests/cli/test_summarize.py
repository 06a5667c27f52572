import json

import pytest

from sknlpsim.cli import main


@pytest.fixture
def reviews(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("It came on Monday. However, the fan is awful.")
    (tmp_path / "b.HTML").write_text("Intro<p>The <b>screen</b> is great.<script>x()")
    return tmp_path


def summarize(capsys, *arguments, status=0):
    assert main(["summarize", *arguments]) == status
    return capsys.readouterr()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (
            ["--query", "fan", "--max-words", "4"],
            "The fan is awful. [a.txt] complaint\n",
        ),
        (["--polarity", "positive"], "The screen is great. [b.HTML] praise\n"),
    ],
)
def test_each_sentence_is_printed_with_its_file(reviews, capsys, options, expected):
    assert summarize(capsys, *options, "a.txt", "b.HTML").out == expected


def test_json_traces_each_sentence(reviews, capsys):
    output = summarize(capsys, "--json", "--polarity", "negative", ".").out
    [found] = json.loads(output)
    text = (reviews / found["source"]).read_text()
    assert text[found["start"] : found["end"]] == "However, the fan is awful."


def test_wrapped_lines_are_joined_on_request(reviews, capsys):
    (reviews / "a.txt").write_text("The fan is\nfar too loud.")
    output = summarize(capsys, "--no-split-lines", "a.txt").out
    assert output == "The fan is far too loud. [a.txt] complaint\n"


def test_page_without_text_is_named(reviews, capsys):
    (reviews / "c.html").write_text("<html><body><script>x()</script></body></html>")
    output = summarize(capsys, "c.html")
    assert not output.out
    assert "c.html: found no text" in output.err


def test_control_characters_do_not_reach_the_terminal(reviews, capsys):
    (reviews / "a.txt").write_text("The fan is \x1b[31m loud.")
    assert "\\u001b[31m" in summarize(capsys, "a.txt").out


def test_query_keeps_its_accents_in_an_ascii_locale(reviews, capsys):
    (reviews / "a.txt").write_text("The fan is loud. The café is shut.", "utf-8")
    options = ["--query", "caf\udcc3\udca9", "--max-words", "4"]
    assert summarize(capsys, *options, "a.txt").out == "The café is shut. [a.txt]\n"


def test_sample_needs_no_files(capsys):
    assert "The screen is sharp" in summarize(capsys, "--sample").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name some files"),
        (["--sample", "--max-words", "0"], "--max-words must be at least 1"),
        (["--sample", "--lang", "English!"], "expected a language code"),
    ],
)
def test_bad_arguments_are_explained(capsys, arguments, message):
    assert message in summarize(capsys, *arguments, status=1).err


def test_a_sentence_says_how_many_reviews_agree(reviews, capsys):
    texts = [
        "The fan is loud.",
        "The fan is very loud!",
        "The lid is great.",
        "the fan is loud",
    ]
    (reviews / "a.json").write_text(json.dumps(texts))
    output = summarize(
        capsys, "--max-words", "4", "--polarity", "negative", "a.json"
    ).out
    assert output == "The fan is loud. [a.json[0]] complaint (3 of 4 reviews)\n"


def test_a_question_for_complaints_needs_no_option(reviews, capsys):
    options = ["--query", "What are the top complaints?", "a.txt", "b.HTML"]
    assert summarize(capsys, *options).out == "The fan is awful. [a.txt] complaint\n"
    assert "great" in summarize(capsys, *options, "--polarity", "any").out


def test_supporters_are_counted_and_listed(reviews, capsys):
    (reviews / "c.txt").write_text("Such an awful fan, I think.")
    options = ["--polarity", "negative", "--max-words", "4", "a.txt", "b.HTML", "c.txt"]
    assert summarize(capsys, *options, "--supporters").out == (
        "The fan is awful. [a.txt] complaint (2 of 3 reviews)\n"
        "    Such an awful fan, I think. [c.txt]\n"
    )
    [found] = json.loads(summarize(capsys, *options, "--json").out)
    assert (found["side"], found["supporters"]) == ("negative", ["c.txt"])


def test_reviews_that_cannot_be_judged_are_an_error_or_a_count(reviews, capsys):
    (reviews / "c.txt").write_text(
        "Ta bateria jest okropna i bardzo źle działa.", "utf-8"
    )
    options = ["--polarity", "negative", "c.txt"]
    assert "no lexicon for Polish" in summarize(capsys, *options, status=1).err
    assert "1 of 2 reviews were not judged" in summarize(capsys, *options, "a.txt").err


@pytest.mark.parametrize(("kind", "n_sentences"), [("reviews", 1), ("documents", 2)])
def test_only_reviews_are_held_to_the_subject(reviews, capsys, kind, n_sentences):
    (reviews / "a.txt").write_text("The battery is weak. The screen is sharp.")
    options = ["--json", "--query", "battery", "--kind", kind, "a.txt"]
    found = json.loads(summarize(capsys, *options).out)
    assert [row["kind"] for row in found] == [kind] * n_sentences


@pytest.mark.parametrize("kind", ["reviews", "documents"])
def test_only_reviews_are_counted(reviews, capsys, kind):
    (reviews / "c.txt").write_text("Such an awful fan, I think.")
    options = ["--query", "fan", "--kind", kind, "a.txt", "b.HTML", "c.txt"]
    output = summarize(capsys, *options).out
    assert "fan" in output
    assert ("of 3 reviews" in output) == (kind == "reviews")


def test_a_folder_of_words_adds_to_the_lexicon(reviews, capsys):
    (reviews / "words").mkdir()
    (reviews / "words" / "en.txt").write_text("[0.8]\nzesty")
    (reviews / "a.txt").write_text("The lid is zesty. The fan is awful.")
    options = ["a.txt", "--polarity", "positive", "--lexicon"]
    output = summarize(capsys, *options, "words").out
    assert output == "The lid is zesty. [a.txt] praise\n"
    assert "--lexicon is 'gone'" in summarize(capsys, *options, "gone", status=1).err
