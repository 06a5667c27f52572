"""Subtitles and Whisper's JSON. The samples are model-written, in real layouts."""

import json
import re

import pysubs2
import pytest

from sknlpsim.io import read_chapters, read_documents

SEGMENTS = [
    {"id": 0, "start": 1.0, "end": 3.0, "text": " The storm closed"},
    {"id": 1, "start": 3.0, "end": 5.3, "text": " the harbour. Ships wait."},
    {"id": 2, "start": 3661.5, "end": 3663.0, "text": " Knead the dough."},
]
SENTENCES = ["The storm closed the harbour.", "Ships wait.", "Knead the dough."]
# The second cue has 24 characters in 2.3 seconds, and its sentences part at 12 and 13.
TIMES = [(1.0, 4.15), (4.246, 5.3), (3661.5, 3663.0)]
SRT = pysubs2.load_from_whisper(SEGMENTS).to_string("srt")
VTT = pysubs2.load_from_whisper(SEGMENTS).to_string("vtt")

YOUTUBE = """WEBVTT
Kind: captions
Language: en

00:00:00.000 --> 00:00:02.000 align:start position:0%
\x20
[Music]

00:00:02.000 --> 00:00:04.000 align:start position:0%
\x20
today<00:00:02.400><c> we</c><00:00:02.800><c> bake</c>

00:00:04.000 --> 00:00:04.010 align:start position:0%
today we bake
\x20

00:00:04.010 --> 00:00:06.000 align:start position:0%
today we bake
a<00:00:04.400><c> loaf</c>

00:00:06.000 --> 00:00:06.010 align:start position:0%
a loaf
\x20

00:00:06.010 --> 00:00:08.000 align:start position:0%
a loaf
of<00:00:06.400><c> rye</c>
"""
TEAMS = """WEBVTT

NOTE recorded on Monday
at 10:00

STYLE
::cue { color: red }

0f3c-77a1/12-0
00:00:01.000 --> 00:00:03.000
<v Lee, Ann>Shall we start with
the budget?</v>

0f3c-77a1/15-0
0:0:2.5 --> 0:0:4.25
<v Tom O&#39;Hara>R&amp;D is over.</v>

NOTE the end
"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="talk.srt", **options):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_bytes(text.encode())
        [document] = read_documents(tmp_path / name, **options)
        return document

    return read


def srt(*texts, step=2, length=2):
    """A cue for each text."""
    stamp = pysubs2.formats.subrip.SubripFormat.ms_to_timestamp
    return "".join(
        f"{n + 1}\n{stamp(1000 * n * step)} --> {stamp(1000 * (n * step + length))}\n"
        f"{text}\n\n"
        for n, text in enumerate(texts)
    )


def in_milliseconds(segment):
    return {"from": int(1000 * segment["start"]), "to": int(1000 * segment["end"])}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.srt", SRT),
        ("a.vtt", VTT),
        ("windows.SRT", "\ufeff" + SRT.replace("\n", "\r\n")),
        ("windows.vtt", "\ufeff" + VTT.replace("\n", " \r\n")),
        ("doubled.srt", SRT.replace("\n", "\r\r\n")),
        ("doubled.vtt", VTT.replace("\n", "\r\r\n")),
        ("dense.srt", SRT.replace("\n\n", "\n").strip()),
        ("without_hours.vtt", VTT.replace("00:00:0", "00:0")),
        ("misnamed.srt", VTT),
        ("misnamed.txt", SRT),
        ("whisper.json", {"text": "All.", "segments": SEGMENTS, "language": "english"}),
        ("array.json", SEGMENTS),
        (
            "durations.json",
            [
                {
                    "text": s["text"],
                    "start": s["start"],
                    "duration": s["end"] - s["start"],
                }
                for s in SEGMENTS
            ],
        ),
        ("quoted.json", [{k: str(v) for k, v in s.items()} for s in SEGMENTS]),
        ("unsorted.json", SEGMENTS[::-1]),
        (
            "cpp.json",
            {
                "transcription": [
                    {"offsets": in_milliseconds(s), "text": s["text"]} for s in SEGMENTS
                ]
            },
        ),
        (
            "transformers.json",
            {
                "chunks": [
                    {"timestamp": [s["start"], s["end"]], "text": s["text"]}
                    for s in SEGMENTS
                ]
            },
        ),
    ],
    ids=lambda value: str(value)[:16],
)
def test_cues_become_sentences_with_times(read, name, content):
    document = read(content, name)
    assert (document.sentences, document.times) == (SENTENCES, TIMES)
    assert (document.speakers, document.lang) == (None, "en")
    assert document.source.endswith(name)


@pytest.mark.parametrize("blank", [" ", ""])
def test_rolling_captions_say_each_line_once(read, blank):
    document = read(YOUTUBE.replace("\n \n", f"\n{blank}\n"), "a.vtt")
    assert document.sentences == ["today we bake a loaf of rye"]
    assert document.times == [(2, 8)]


def test_captions_that_grow_say_each_word_once(read):
    document = read(srt("We", "We bake", "We bake rye.", "It", "It rises."))
    assert document.sentences == ["We bake rye.", "It rises."]


def test_what_is_said_twice_stays(read):
    assert read(srt("Go!", "Go!", "Stop.")).sentences == ["Go!", "Go!", "Stop."]


def test_identifiers_notes_and_voices_are_no_words(read):
    document = read(TEAMS, "a.vtt")
    assert document.sentences == ["Shall we start with the budget?", "R&D is over."]
    assert document.speakers == ["Lee, Ann", "Tom O'Hara"]
    assert document.times[1] == (2.5, 4.25)


@pytest.mark.parametrize(
    ("texts", "speakers"),
    [
        (["Ann Lee (she/her): We bake.", "tom's iPad: Good."], None),
        (["PROFESSOR: We bake.", "Good."], ["PROFESSOR"] * 2),
        (
            ["[SPEAKER_00]: We bake.", "[SPEAKER_01]: Good."],
            ["SPEAKER_00", "SPEAKER_01"],
        ),
        ([">> We bake. >> Good."], ["turn 1", "turn 2"]),
        (["&gt;&gt; ANN: We", "bake.", "&gt;&gt; Good."], ["ANN", "turn 2"]),
        (["- We bake.\n- Good."], ["turn 1", "turn 2"]),
        (["<v Ann>We bake.</v> <v.loud Tom>Good.</v>"], ["Ann", "Tom"]),
    ],
)
def test_labels_become_speakers(read, texts, speakers):
    document = read(srt(*texts))
    assert document.sentences == ["We bake.", "Good."]
    assert document.speakers == (speakers or [text.split(":")[0] for text in texts])


def test_a_label_holds_until_the_next(read):
    texts = "Ann: We bake.", "It rises.", "Tom: Good.", "It is hot.", "Ann: Yes."
    assert read(srt(*texts)).speakers == ["Ann", "Ann", "Tom", "Tom", "Ann"]
    assert read(srt(*texts[:3])).speakers == ["Ann", "Ann", "Tom"]


@pytest.mark.parametrize(
    "texts",
    [
        ["Ann: It is due to", "Newton: things fall.", "Ann: Yes.", "Go."],
        ["Ann: Here is\nthe plan: things fall.", "Ann: Yes."],
        ["Ann: 好。", "老师告诉我们：things fall.", "Ann: Yes.", "Go."],
    ],
)
def test_a_colon_in_a_talk_names_no_speaker(read, texts):
    document = read(srt(*texts))
    assert document.text.split() == " ".join(texts).replace("Ann:", "").split()
    assert set(document.speakers) == {"Ann"}


def test_whisper_may_name_the_speakers(read):
    segments = [s | {"speaker": "AAB"[s["id"]]} for s in SEGMENTS]
    assert read({"segments": segments}, "a.json").speakers == ["A", "A", "B"]


def test_tags_and_sounds_are_no_words(read):
    texts = '{\\an8}<font color="red"><i>We</i></font>', "♪ [door slams]", "(laughs)"
    assert read(srt(*texts, "<b>bake.</b>")).sentences == ["We bake."]


@pytest.mark.parametrize(
    "text",
    [
        "Remember: the dough rises.",
        "If a <b and c> d, take x[i] from {1, 2} or [0, 1].",
        "The answer is\n42",
        "42",
        "So a --> b holds.",
        "We meet at\n10:30 - 11:00 on Monday.",
    ],
)
def test_speech_that_looks_like_markup_stays(read, text):
    document = read(srt("We begin.", text, "And so on."))
    assert document.text.split() == f"We begin. {text} And so on.".split()


def test_without_punctuation_whole_cues_are_gathered(read):
    lines = [f"we knead the dough number {n}" for n in range(40)]
    document = read(srt(*lines))
    assert document.sentences == [" ".join(lines[n : n + 2]) for n in range(0, 40, 2)]
    assert document.times == [(start, start + 4) for start in range(0, 80, 4)]


def test_without_punctuation_a_pause_ends_a_sentence(read):
    assert read(srt("we bake", "it rises", step=5)).sentences == ["we bake", "it rises"]


def test_chinese_cues_are_joined_without_a_space(read):
    document = read(srt("台风今天登陆", "沿海港口。", "港口关闭。"))
    assert document.sentences == ["台风今天登陆沿海港口。", "港口关闭。"]


def test_overlapping_cues_keep_their_order(read):
    document = read(srt("Aa bb. Cc", "dd. Ee go.", "Gg.", step=2, length=9))
    starts = [start for start, _ in document.times]
    assert starts == pytest.approx([0, 2 * 7 / 9, 2 + 2 * 4 / 10, 4], abs=1e-3)
    assert document.times[-1] == (4, 13)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.srt", ""),
        ("a.srt", srt("", "[Music]")),
        ("a.vtt", "WEBVTT\n"),
        ("a.json", {"text": "", "segments": []}),
    ],
)
def test_an_empty_transcript_is_an_empty_document(read, name, content):
    document = read(content, name)
    assert (document.text, document.sentences, document.times) == ("", [], [])


@pytest.mark.parametrize("is_vtt", [False, True])
@pytest.mark.parametrize("line", [2, 6])
@pytest.mark.parametrize(
    "times",
    [
        "00:00:02,000 -> 00:00:04,000",
        "00:00:0x,000 --> 00:00:04,000",
        "00:00:02,000 -->",
        "00:00:02,000 00:00:04,000",
        "00:00:72,000 --> 00:01:14,000",
        "00:00:04,000 --> 00:00:02,000",
        "garbage",
    ],
)
def test_a_broken_cue_is_named_by_its_line(read, times, line, is_vtt):
    lines = srt("We bake.", "It rises.", "Good.").split("\n")
    lines[line - 1] = times
    with pytest.raises(ValueError, match=rf"talk.srt:{line + 2 * is_vtt}: .*cue"):
        read("WEBVTT\n\n" * is_vtt + "\n".join(lines))


def test_a_file_that_stops_in_a_cue_is_refused(read):
    with pytest.raises(ValueError, match=r"talk.srt:6: broken cue"):
        read(srt("We bake.") + "2\n00:00:0")


def test_prose_that_is_named_as_subtitles_is_refused(read):
    with pytest.raises(ValueError, match=r"talk.srt:1: broken cue"):
        read("We bake.")


@pytest.mark.parametrize(
    "change", [{"start": None}, {"end": "soon"}, {"end": 2.0}, {"text": None}]
)
def test_a_broken_segment_is_named(read, change):
    segments = [SEGMENTS[0], SEGMENTS[1] | change]
    with pytest.raises(ValueError, match=r"a.json: segments\[1\]: broken cue"):
        read({"segments": segments}, "a.json")
    with pytest.raises(ValueError, match=r"a.json\[1\]: broken cue"):
        read(segments, "a.json")


@pytest.mark.parametrize(
    "record",
    [
        {"text": "We bake.", "start": 10, "end": 18},
        {"text": "We bake.", "start": 1.5, "end": 2.5, "title": "Bread"},
        {"text": "We bake.", "segments": ["food"]},
    ],
)
def test_other_records_stay_records(read, record):
    assert read([record], "a.json").times is None


def test_a_named_column_reads_segments_as_records(tmp_path):
    (path := tmp_path / "a.json").write_text(json.dumps(SEGMENTS))
    assert len(read_documents(path, text_column="text")) == 3


@pytest.mark.parametrize(
    "text",
    [
        *("He works for (UNESCO) now.", "He said [the mayor] lied."),
        *("[The coach] was wrong.", "Ask [Obama] today.", "It is the (NASDAQ) index."),
        *("She loves [the music] here.", "Take it\n(twice daily)\nwith food."),
        *("(I think so)", "Er sagte [der Minister] lügt."),
        *("NOTE: it is hot.", "Warning: it is hot.", "Step 1: mix it."),
        *("Pros: it is hot.", "Output: two files."),
        *("IMPORTANT: save it.", "Pro Tip: rest it.", "Schritt 2: rühren."),
        *("Verdict: guilty.", "SIDE EFFECTS: none.", "Day 3: we sail."),
    ],
)
def test_no_spoken_word_is_dropped(read, text):
    texts = "We begin.", text, "And so on.", text, "Good."
    document = read(srt(*texts))
    assert (document.text.split(), document.speakers) == (" ".join(texts).split(), None)


def test_numbered_items_are_words_even_in_every_cue(read):
    texts = [f"Pose {n}: breathe." for n in range(1, 5)]
    assert read(srt(*texts)).sentences == texts


def test_a_warning_in_a_conversation_is_no_speaker(read):
    document = read(srt("Ann: Go.", "Warning: hot.", "Tom: Yes.", "Ann: No."))
    assert (document.sentences[1], document.speakers[1]) == ("Warning: hot.", "Ann")


@pytest.mark.parametrize(
    "text",
    [
        *("We [Music] bake.", "We (laughs) bake.", "[tyres squeal] We bake."),
        *("We [upbeat music] bake.", "We bake. (APPLAUSE)", "We [Musik] bake."),
    ],
)
def test_a_sound_goes_wherever_it_stands(read, text):
    assert read(srt(text)).sentences == ["We bake."]


@pytest.mark.parametrize("slip", [0.001, 0.01, 0.4])
def test_a_small_slip_in_the_times_is_read_through(read, slip):
    cue = f"1\n00:00:02,000 --> 00:00:0{2 - slip:.3f}\nGo.\n"
    assert read(cue).times == [(2, 2)]
    assert read([{"start": 2.0, "end": 2 - slip, "text": "Go."}], "a.json").times == [
        (2, 2)
    ]
    assert read([{"start": -slip, "end": 1.0, "text": "Go."}], "a.json").times == [
        (0, 1)
    ]


@pytest.mark.parametrize("tag", ["<u>{}</u>", '<font color="#0f0">{}</font>'])
@pytest.mark.parametrize("line", ["We bake rye.", "No no no.", "Der Zug\nkommt."])
def test_a_line_with_each_word_highlighted_is_read_once(read, tag, line):
    shown = []
    for word in re.finditer(r"\S+", line):
        shown += [line[: word.start()] + tag.format(word[0]) + line[word.end() :], line]
    document = read(srt(*shown[:-1], *shown[:-1]))
    assert document.sentences == [" ".join(line.split())] * 2
    assert document.times == [(0, 10), (10, 20)]


def table(separator, scale):
    rows = [(scale(s["start"]), scale(s["end"]), s["text"].strip()) for s in SEGMENTS]
    return "".join(separator.join(r) + "\n" for r in [("start", "end", "text"), *rows])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", "\n".join(map(json.dumps, SEGMENTS))),
        ("b.jsonl", {"segments": SEGMENTS}),
        ("a.tsv", table("\t", lambda time: str(round(1000 * time)))),
        ("a.csv", table(",", lambda time: str(round(1000 * time)))),
        ("seconds.tsv", table("\t", str)),
        ("x.json", [s | {"chars": [{"char": "a"}]} for s in SEGMENTS]),
    ],
    ids=lambda value: str(value)[:11],
)
def test_segments_in_rows_are_one_transcript(read, name, content):
    document = read(content, name)
    assert (document.sentences, document.times) == (SENTENCES, TIMES)


def test_a_table_of_years_is_no_transcript(read):
    assert read("start\tend\ttext\n1914\t1918\tThe war.\n", "a.tsv").times is None


@pytest.mark.parametrize(
    "stated",
    [{"language": "de"}, {"language": "german"}, {"result": {"language": "de"}}],
)
def test_the_stated_language_counts_unless_the_text_is_a_translation(read, stated):
    cue = {"start": 0.0, "end": 60.0, "text": "Hotel, Taxi, Computer."}
    assert read({"segments": [cue]} | stated, "a.json").lang == "de"
    assert read({"segments": [cue]} | stated, "a.json", lang="nl").lang == "nl"
    cue["text"] = " ".join(SENTENCES * 12)
    assert read({"segments": [cue]} | stated, "a.json").lang == "en"


@pytest.mark.parametrize(
    ("times", "last"),
    [
        ([(0, 5), (5, 28), (0, 5), (5, 9)], (33, 37)),
        ([(0, 9), (9, 20), (0, 30), (30, 50)], (50, 70)),
        ([(20, 300), (300, 600), (2, 200), (200, 400)], (800, 1000)),
    ],
)
def test_times_that_start_again_keep_the_order_of_the_file(read, times, last):
    texts = ["We go.", "We sit.", "We eat.", "We nap."]
    chunks = [{"timestamp": t, "text": x} for t, x in zip(times, texts, strict=True)]
    with pytest.warns(UserWarning, match="the times start again"):
        document = read({"chunks": chunks}, "a.json")
    assert (document.sentences, document.times[-1]) == (texts, last)


def test_whisper_cpp_gives_turns_and_speakers(read, tmp_path):
    listed = [
        {"offsets": in_milliseconds(s), "text": s["text"], "tokens": [{"text": "]?"}]}
        | {"speaker_turn_next": s["id"] == 1}
        for s in SEGMENTS
    ]
    data = json.dumps({"transcription": listed}).encode()
    (path := tmp_path / "a.json").write_bytes(data.replace(b"?", b"\xe5\x8f"))
    assert read_documents(path)[0].speakers == ["turn 1", "turn 1", "turn 2"]
    assert read(srt("Go. [SPEAKER_TURN]", "No.")).speakers == ["turn 1", "turn 2"]
    document = read(srt("(speaker 0) Go.", "(speaker 1)No."))
    assert (document.text, document.speakers) == (
        "Go.\nNo.",
        ["speaker 0", "speaker 1"],
    )
    path.write_bytes(data.replace(b"storm", b"\xe5\x8f"))
    with pytest.raises(ValueError, match="is not utf-8"):
        read_documents(path)


@pytest.mark.parametrize(
    "layout",
    [
        "{} {}",
        "({}) {}",
        "- [{}] - {}",
        "{1} – {0}",
        "2. {}\t{}",
        "[{}](https://a.b) {}",
    ],
)
def test_published_chapters_are_read_as_they_stand(tmp_path, layout):
    lines = [layout.format("00:00", "Storms"), layout.format("1:02:05", "Top 10")]
    (path := tmp_path / "a.txt").write_text(
        "\n".join(["At 18:00 we talk.", *lines]), "utf-8"
    )
    assert read_chapters(path) == [(0, "Storms"), (3725, "Top 10")]


@pytest.mark.parametrize("line", ["12:75 Bees", "1:5 Bees", "0:30 Bees", "2:O5 Bees"])
def test_a_broken_chapter_is_named_by_its_line(tmp_path, line):
    (path := tmp_path / "a.txt").write_text(f"1:00 Storms\n{line}\n")
    with pytest.raises(ValueError, match=r"a.txt:2: broken chapter"):
        read_chapters(path)
