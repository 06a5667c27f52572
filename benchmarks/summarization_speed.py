"""Time and memory on one large topic."""

import multiprocessing
from functools import cache

import numpy as np

from benchmarks import corpora
from benchmarks.measure import in_fresh_process, measure, print_table
from benchmarks.summarization_peers import lexrank_order
from sknlpsim.summarization import OpinionSummarizer, Topic

LEXRANK_SECONDS = 60
SENTENCES_PER_REVIEW = 10


@cache
def opinosis():
    return corpora.read("summaries/opinosis.jsonl.gz")


def large_topic(n_sentences, seed=0):
    """Make reviews whose sentences each join the halves of two from Opinosis."""
    sentences = [
        text.replace(".", " ").replace("!", " ").replace("?", " ").split()
        for topic in opinosis()
        for text in topic["documents"]
    ]
    pairs = np.random.default_rng(seed).integers(len(sentences), size=(n_sentences, 2))
    halves = ((sentences[first], sentences[second]) for first, second in pairs)
    lines = [" ".join(a[: len(a) // 2] + b[len(b) // 2 :]) + "." for a, b in halves]
    reviews = [
        "\n".join(lines[start : start + SENTENCES_PER_REVIEW])
        for start in range(0, n_sentences, SENTENCES_PER_REVIEW)
    ]
    return Topic(reviews, "How is the battery life?")


def lexrank_seconds(topic):
    """Time LexRank in a process of its own, which is stopped at the limit."""
    process = multiprocessing.Process(target=lexrank_order, args=[topic.documents])
    process.start()
    seconds = measure(process.join, LEXRANK_SECONDS).seconds
    finished = process.exitcode == 0
    process.terminate()
    return seconds, "" if finished else "over "


def measure_summary(summarizer, topic):
    summarizer.predict([Topic(["Dies lädt das Sprachmodell."])])
    return measure(summarizer.predict, [topic])


def report_speed():
    references = [topic["references"] for topic in opinosis()]
    untrained = OpinionSummarizer().fit(opinosis())
    trained = OpinionSummarizer().fit(opinosis(), references)
    small, large = large_topic(5_000), large_topic(50_000)
    peer_seconds, bound = lexrank_seconds(small)
    rows = [["sumy LexRank", f"{bound}{peer_seconds:.0f}", "", "", "", ""]]
    for name, summarizer in {"untrained": untrained, "trained": trained}.items():
        once = in_fresh_process(measure_summary, summarizer, small)
        tenfold = in_fresh_process(measure_summary, summarizer, large)
        rows.append(
            [
                name,
                once.seconds,
                round(once.megabytes),
                f"{bound}{peer_seconds / once.seconds:.0f}×",
                f"{tenfold.seconds:.2f} ({tenfold.seconds / once.seconds:.1f}×)",
                round(tenfold.megabytes),
            ]
        )
    header = [
        "5,000 sentences, s",
        "MB",
        "Against LexRank",
        "50,000 sentences, s",
        "MB",
    ]
    print_table(["System", *header], rows, digits=2)
