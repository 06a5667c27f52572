import json
import re

import pysubs2
import pytest

from sknlpsim.cli import main
from sknlpsim.datasets import make_segmented_documents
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
        (["--min-words", "20"], [TEXT]),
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
        (["--min-words", "0"], "--min-words must be an integer >= 1"),
        (["--min-words", "9", "--method", "c99"], "--min-words needs --method topic"),
        (["--lang", "English"], "--lang is 'English'"),
    ],
)
def test_error_names_the_file_and_the_option(segment, options, message):
    assert message in segment(TEXT, *options, status=1).err


def subtitles(format, second_start=760.4):
    starts = [2, 5, 8, second_start, second_start + 3, second_start + 9]
    cues = [
        {"start": start, "end": start + 3, "text": text}
        for start, text in zip(starts, STORM + BREAD, strict=True)
    ]
    if format == "json":
        return json.dumps({"text": TEXT, "segments": cues})
    return pysubs2.load_from_whisper(cues).to_string(format)


@pytest.mark.parametrize("format", ["srt", "vtt", "json"])
@pytest.mark.parametrize(("start", "shown"), [(760.4, "12:40"), (3725, "1:02:05")])
def test_a_transcript_gives_lines_to_paste_under_a_video(segment, format, start, shown):
    first, second = segment(
        subtitles(format, start), name=f"a.{format}"
    ).out.splitlines()
    assert re.fullmatch(r"0:00 .*[Ss]torm.*", first)
    assert re.fullmatch(rf"{shown} .*[Dd]ough.*", second)


def test_several_transcripts_are_named(segment, tmp_path):
    (tmp_path / "b.vtt").write_text("WEBVTT\n")
    lines = segment(subtitles("srt"), "b.vtt", name="a.srt").out.splitlines()
    assert (lines[0], lines[4]) == ("--- a.srt", "--- b.vtt: no text")


def test_json_has_titles_and_times(segment):
    [found] = json.loads(segment(subtitles("srt"), "--json", name="a.srt").out)
    assert "dough" in found["segments"][1].pop("title").lower()
    place = {"start": 3, "end": 6, "start_time": 760.4, "end_time": 772.4}
    assert found["segments"][1] == {"text": " ".join(BREAD)} | place
    assert json.loads(segment(TEXT, "--json").out)[0]["segments"][0]["end_time"] is None


@pytest.mark.slow
def test_ten_hours_are_cut_at_their_topics(segment):
    [talk], [y] = make_segmented_documents(
        1, n_segments=60, segment_length=(150, 150), random_state=0
    )
    cues = [
        {"start": 4.0 * n, "end": 4.0 * n + 4, "text": t} for n, t in enumerate(talk)
    ]
    lines = segment(json.dumps(cues), name="a.json").out.splitlines()
    assert (len(lines), lines[-1].split()[0]) == (y[-1] + 1, "9:50:00")


def test_a_list_of_under_three_chapters_is_reported(segment):
    assert "YouTube shows none" in segment(subtitles("srt"), name="a.srt").err


def test_earlier_episodes_are_read_beside_their_chapters(segment, tmp_path):
    (old := tmp_path / "old").mkdir()
    (old / "1.en.vtt").write_text(subtitles("vtt"))

    def run(status):
        return segment(
            subtitles("srt"), "--learn-from", "old", name="a.srt", status=status
        )

    assert "1.en.vtt has no chapters beside it" in run(1).err
    (old / "1.chapters.txt").write_text("0:00 Storm\n52:40 Bread\n")
    assert re.search(r"'Bread'\) at 52:40 lies outside old.1.en.vtt", run(1).err)
    (old / "1.chapters.txt").write_text("0:00 Storm\n12:40 Bread\n")
    assert [line.split()[0] for line in run(0).out.splitlines()] == ["0:00", "12:40"]
