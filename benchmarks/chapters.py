"""Short texts and transcripts: ``python -m benchmarks.chapters [PART ...]``."""

import json
import re
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pysubs2

from benchmarks import corpora
from benchmarks.measure import measure, print_table, run_parts
from benchmarks.segmentation import CELLS, cell, load
from sknlpsim import C99Segmenter, TopicSegmenter
from sknlpsim.io import read_documents
from sknlpsim.text import Document, content_stems, sentence_spans

N_SHORT = 200
CUE_WORDS, SECONDS_A_WORD = 7, 0.4
# The baseline cuts at a blank line where the sets of stems have a lower cosine.
LEAST_COSINE = 0.06


def long_sections():
    """For each Wikipedia article, its sections of ten sentences or more."""
    articles = []
    for record in corpora.read("segmentation/wiki300.jsonl.gz"):
        ends = pairwise(np.cumsum([0, *record["segment_lengths"]]))
        articles.append([record["sentences"][a:b] for a, b in ends if b - a >= 10])
    return [sections for sections in articles if sections]


def short_documents(n_topics):
    """Lists of paragraphs of five sentences: two on one topic, or one on each."""
    articles, rng = long_sections(), np.random.default_rng(n_topics)
    for _ in range(N_SHORT):
        chosen = rng.choice(len(articles), n_topics, replace=False)
        sections = [articles[i][rng.integers(len(articles[i]))] for i in chosen]
        rest = [sections[0][5:10]] * (n_topics == 1)
        yield [" ".join(part[:5]) for part in sections + rest]


def short():
    """The share of short documents whose cuts are exactly the true ones."""

    def starts_of(paragraphs):
        return np.cumsum([len(text) + 2 for text in paragraphs[:-1]]).tolist()

    def by_cosine(paragraphs):
        stems = pairwise({*content_stems(text, "en")} for text in paragraphs)
        return [
            start
            for start, (a, b) in zip(starts_of(paragraphs), stems, strict=True)
            if len(a & b) < LEAST_COSINE * np.sqrt(len(a) * len(b))
        ]

    def by_segmenter(segmenter, separator="\n\n"):
        def cuts(paragraphs):
            [segments] = segmenter.fit_transform([separator.join(paragraphs)])
            return [segment.start for segment in segments[1:]]

        return cuts

    def exact(cuts, n_topics):
        documents = short_documents(n_topics)
        return np.mean([cuts(d) == starts_of(d)[: n_topics - 1] for d in documents])

    systems = {
        "TopicSegmenter": by_segmenter(TopicSegmenter()),
        "TopicSegmenter, blank lines removed": by_segmenter(TopicSegmenter(), "  "),
        "C99": by_segmenter(C99Segmenter()),
        "A threshold on the cosine of paragraphs": by_cosine,
    }
    rows = ((name, *(exact(f, n) for n in (1, 2, 3))) for name, f in systems.items())
    print_table(["System", "One topic", "Two", "Three"], rows)


def as_cues(sentences, *, punctuated=True):
    """Cues of seven words at an even pace, and the middle word of each sentence."""
    if not punctuated:
        sentences = [re.sub(r"[^\w\s']", " ", text.lower()) for text in sentences]
    words = " ".join(sentences).split()
    cues = [
        {
            "start": round(SECONDS_A_WORD * first, 2),
            "end": round(SECONDS_A_WORD * (first + CUE_WORDS), 2),
            "text": " ".join(words[first : first + CUE_WORDS]),
        }
        for first in range(0, len(words), CUE_WORDS)
    ]
    lengths = np.array([len(text.split()) for text in sentences])
    return cues, np.cumsum(lengths) - (lengths + 1) // 2


def chapters_of(cues, format):
    """Save the cues as a file, and read and cut that."""
    with TemporaryDirectory() as folder:
        path = Path(folder, f"talk.{format}")
        if format == "json":
            path.write_text(json.dumps({"segments": cues}))
        else:
            pysubs2.load_from_whisper(cues).save(path)
        documents = read_documents(path)
    return TopicSegmenter().fit(documents).chapters(documents)[0]


def labels_by_words(pieces, middle_words):
    """Give each original sentence the piece in which its middle word lies."""
    if getattr(pieces[0], "start_time", None) is not None:
        starts = [chapter.start_time / SECONDS_A_WORD for chapter in pieces[1:]]
        return np.searchsorted(starts, middle_words + 0.5)
    texts = (p.text if isinstance(p.text, str) else " ".join(p.text) for p in pieces)
    ends = np.cumsum([len(text.split()) for text in texts])
    return np.searchsorted(ends[:-1], middle_words, side="right")


def lectures():
    """The lectures as lists of sentences, as subtitles, and without punctuation."""
    X, y = load("lectures_ai")
    marked, bare = ([as_cues(x, punctuated=p) for x in X] for p in (True, False))
    found = {f: [chapters_of(c, f) for c, _ in marked] for f in ("srt", "vtt", "json")}
    n_same = sum(a == b == c for a, b, c in zip(*found.values(), strict=True))
    print(f"\nThe same chapters from SRT, WebVTT and JSON: {n_same} of {len(X)}.")
    lines = ["\n".join(cue["text"] for cue in cues) for cues, _ in bare]
    forms = {
        "Sentences": (TopicSegmenter().fit_transform(X), marked),
        "Subtitles": (found["srt"], marked),
        "Subtitles without punctuation": (
            [chapters_of(c, "srt") for c, _ in bare],
            bare,
        ),
        "Their lines as a text": (TopicSegmenter().fit_transform(lines), bare),
        "The same, with split_lines": (
            TopicSegmenter(split_lines=True).fit_transform(lines),
            bare,
        ),
    }

    def row(name):
        labels = [
            labels_by_words(p, at) for p, (_, at) in zip(*forms[name], strict=True)
        ]
        sizes = np.concatenate([np.unique_counts(row).counts for row in labels])
        return name, cell(y, labels), f"{np.mean(sizes <= 3):.1%}"

    print(CELLS)
    print_table(["Input", "Errors", "Of three sentences or fewer"], map(row, forms))


def meetings():
    """The meetings cut into sentences, with and without the changes of speaker."""
    X, y = load("qmsum")

    def labels(turns, with_speakers):
        parts = [[t[a:b] for a, b in sentence_spans(t, "en")] or [t] for t in turns]
        sentences, sizes = [s for part in parts for s in part], [*map(len, parts)]
        speakers = np.repeat([f"turn {n}" for n in range(len(turns))], sizes)
        document = Document(
            "\n".join(sentences),
            sentences=sentences,
            speakers=speakers if with_speakers else None,
        )
        return TopicSegmenter().fit_predict([document])[0][np.cumsum([0, *sizes[:-1]])]

    print(CELLS)
    rows = ((known, cell(y, [labels(x, known) for x in X])) for known in (False, True))
    print_table(["Speakers known", "Errors"], rows)


def titles():
    """Three lectures and three meetings, to be read."""
    for name, step in [("lectures_ai", 8), ("qmsum", 12)]:
        for sentences in load(name)[0][::step]:
            print(f"\n{name}:")
            for chapter in chapters_of(as_cues(sentences)[0], "vtt"):
                print(f"{chapter.start_time / 60:5.0f} min  {chapter.title}")


def hours():
    """Lectures strung together as one SRT file, which is read, cut and titled."""
    cues, _ = as_cues(
        [text for sentences in load("lectures_ai")[0] for text in sentences]
    )
    chapters_of(cues[:100], "srt")

    def row(n_hours):
        run = measure(
            chapters_of, [c for c in cues if c["end"] <= 3600 * n_hours], "srt"
        )
        return n_hours, len(run.result), run.seconds, round(run.megabytes)

    print_table(["Hours", "Chapters", "Seconds", "Peak MB"], map(row, (1, 10)), 1)


if __name__ == "__main__":
    run_parts(__doc__, [short, lectures, meetings, titles, hours])
