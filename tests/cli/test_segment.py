import json

import pytest

from sknlpsim.cli import main
from tests.segmentation.samples import BREAD, STORM, TEXT


@pytest.fixture
def segment(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(content, *options, name="a.txt", status=0):
        (tmp_path / name).write_bytes(content.encode())
        assert main(["segment", name, *options]) == status
        return capsys.readouterr()

    return run


def texts(output):
    return [found["text"] for found in json.loads(output.out)[0]["segments"]]


def test_each_segment_is_printed_under_its_place(segment):
    assert segment(TEXT).out == (
        f"--- a.txt: segment 1 of 2, characters 0-101\n{' '.join(STORM)}\n\n"
        f"--- a.txt: segment 2 of 2, characters 102-189\n{' '.join(BREAD)}\n\n"
    )


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--n-segments", "6"], STORM + BREAD),
        (["--max-words", "8", "--lang", "en-GB"], STORM + BREAD),
        *(
            (
                ["--method", name, "--n-segments", "2"],
                [" ".join(STORM), " ".join(BREAD)],
            )
            for name in ["c99", "texttiling", "bayes", "tsm"]
        ),
    ],
)
def test_options_reach_the_segmenter(segment, options, expected):
    assert texts(segment(TEXT, "--json", *options)) == expected


def test_windows_file_gives_the_same_output(segment):
    lines = STORM + BREAD
    assert segment("\ufeff" + "\r\n".join(lines)) == segment("\n".join(lines))


def test_lines_can_be_the_sentences(segment):
    transcript = "\n".join(STORM + BREAD).replace(".", "")
    assert len(texts(segment(transcript, "--json", "--split-lines"))) == 2


def test_markup_is_left_out(segment):
    output = segment(f"<p>{TEXT}</p><script>x()</script>", "--json", name="a.HTML")
    assert " ".join(texts(output)) == TEXT


def test_empty_file_is_reported(segment):
    assert segment("").out == "--- a.txt: no text\n\n"


def test_control_characters_are_spelt_out(segment):
    assert "Stop\\u001b[2J now." in segment("Stop\x1b[2J now.").out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--n-segments", "7"], "a.txt has 6 sentence(s), too few for --n-segments=7"),
        (["--max-words", "0"], "--max-words must be an integer >= 1"),
        (["--lang", "English"], "--lang is 'English'"),
    ],
)
def test_error_names_the_file_and_the_option(segment, options, message):
    assert message in segment(TEXT, *options, status=1).err
