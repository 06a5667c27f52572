"""Chapters against published ones: ``python -m benchmarks.podcasts [PART ...]``."""

import json
from functools import cache
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import corpora
from benchmarks.encoders import ENGLISH, encoder
from benchmarks.measure import print_table, run_parts
from sknlpsim import TopicSegmenter
from sknlpsim.io import read_documents
from sknlpsim.segmentation._vectors import block_cosines
from sknlpsim.segmentation.chapters._titles import phrase_titles
from sknlpsim.text import content_stems

SHOWS, TOLERANCE, EVEN_SECONDS, N_DRAWS = ("syntax", "datatalks"), 30, 240, 3
HEADER = ["Mean F", *(f"{show}: F / found over published" for show in SHOWS)]


@cache
def load(show, with_speakers=True):
    """A show's episodes, read from Whisper's JSON, each with its published chapters."""
    episodes = []
    for record in corpora.read("podcasts/episodes.jsonl.gz"):
        if record["show"] != show:
            continue
        segments = [
            {"start": start, "end": end, "text": text}
            | ({"speaker": speaker} if with_speakers else {})
            for start, end, speaker, text in record["cues"]
        ]
        with TemporaryDirectory() as folder:
            path = Path(folder, "episode.json")
            path.write_text(json.dumps({"segments": segments}))
            episodes.append((*read_documents(path), record["chapters"]))
    return episodes


def tally(cuts, chapters):
    """Count the right cuts, all cuts and the published starts; each is taken once."""
    true = [start for start, _ in chapters[1:] if start >= TOLERANCE]
    free = true.copy()
    for cut in cuts:
        if near := [start for start in free if abs(start - cut) <= TOLERANCE]:
            free.remove(min(near, key=lambda start: abs(start - cut)))
    return len(true) - len(free), len(cuts), len(true)


def cells(tallies):
    """Pool the tallies within each show, and average over the shows."""
    totals = [np.sum(rows, axis=0) for rows in tallies]
    scores = [(2 * right / (n + true), n / true) for right, n, true in totals]
    return np.mean(scores, axis=0)[0], *(f"{f:.3f} / {n:.2f}" for f, n in scores)


def scores(cut, with_speakers=True):
    return cells([tally(cut(x), y) for x, y in load(s, with_speakers)] for s in SHOWS)


def cuts_by(segmenter):
    def cut(document):
        [labels] = segmenter.predict([document])
        return np.array(document.times)[np.flatnonzero(np.diff(labels)) + 1, 0]

    return cut


def even_cuts(document):
    return np.arange(EVEN_SECONDS, document.times[-1][1], EVEN_SECONDS)


def quality():
    """Default settings; a cut is right within 30 seconds of a published start."""
    ours = cuts_by(TopicSegmenter().fit(["Nothing is learned."]))
    rows = [
        ("Even cuts", *scores(even_cuts)),
        ("TopicSegmenter", *scores(ours)),
        ("Without speakers", *scores(ours, False)),
    ]
    print_table(["System", *HEADER], rows)


def embeddings():
    """As many cuts as the even ones, where MiniLM's cosine of two blocks is least."""
    model = encoder(ENGLISH).fit(["Nothing is learned."])
    vectors = cache(lambda document: model.transform(document.sentences))

    def row(width):
        def cut(document):
            cosines, cuts = block_cosines(vectors(document), width), []
            for start in np.array(document.times)[np.argsort(cosines) + 1, 0]:
                edges = [0, *cuts, document.times[-1][1]]
                if min(abs(start - edge) for edge in edges) > EVEN_SECONDS / 2:
                    cuts.append(start)
            return sorted(cuts[: len(even_cuts(document))])

        return f"Blocks of {width} sentences", *scores(cut)

    print_table(["MiniLM's cosine", *HEADER], map(row, (5, 10, 20)))


def learning():
    """Learning from some episodes of a show, and testing on others."""

    def tallies(show, size, with_speakers):
        episodes = load(show, with_speakers)
        # Each third is tested once, after learning from some of the others.
        for fold in range(N_DRAWS):
            rest = [e for i, e in enumerate(episodes) if i % N_DRAWS != fold]
            order = np.random.default_rng(fold).permutation(len(rest))[: size or 1]
            X, y = zip(*(rest[i] for i in order), strict=True)
            cut = cuts_by(TopicSegmenter().fit(X, y if size else None))
            yield from (tally(cut(x), true) for x, true in episodes[fold::N_DRAWS])

    rows = (
        (known, size, *cells([*tallies(show, size, known)] for show in SHOWS))
        for known in (True, False)
        for size in (0, 1, 2, 5, 20)
    )
    print_table(["Speakers", "Episodes", *HEADER], rows)


def titles():
    """The F of the stems that a title shares with the published one, on its chapter."""

    def pairs(document, chapters):
        starts = np.array(document.times)[:, 0]
        published = {np.abs(starts - at).argmin(): title for at, title in chapters}
        runs = [*pairwise([*sorted(published), len(starts)])]
        texts = ["\n".join(document.sentences[first:stop]) for first, stop in runs]
        found = phrase_titles(texts, "en", is_speech=True)
        return zip((published[first] for first, _ in runs), found, strict=True)

    def overlap(pair):
        true, found = ({*content_stems(title, "en")} for title in pair)
        return 2 * len(true & found) / max(len(true) + len(found), 1)

    found = [[[*pairs(*episode)] for episode in load(show)] for show in SHOWS]
    print_table(["Published", "Found"], chain(*found[0][5::12], *found[1][5::12]))
    means = [np.mean([*map(overlap, chain(*show))]) for show in found]
    print_table(["Mean F", *SHOWS], [(np.mean(means), *means)])


if __name__ == "__main__":
    run_parts(__doc__, [quality, embeddings, learning, titles])
