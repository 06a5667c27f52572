"""Input past each stated limit, and of odd shapes below it, under caps.

python -m benchmarks.limits [PART ...]
"""

import resource
import signal
from concurrent.futures.process import BrokenProcessPool

import numpy as np
import psutil
from scipy import sparse

import sknlpsim as sk
from benchmarks.measure import in_fresh_process, measure, print_table, run_parts
from benchmarks.scale.metric_learning import dense_rows, sparse_rows
from benchmarks.scale.news import entities
from benchmarks.scale.segmentation import book
from benchmarks.summarization_speed import large_topic
from sknlpsim.metrics import eleven_point_precision, r_precision
from sknlpsim.news import EntityMatrix, cognate_pairs

MAX_GIGABYTES, MAX_SECONDS = 3, 120


def rows_of(count):
    return EntityMatrix(np.ones((count, 2)), languages=["en"] * count)


def labelled(n_rows, n_features, n_classes):
    columns = np.random.default_rng(0).permutation(n_features)
    cells = np.ones(n_features), (np.arange(n_features) % n_rows, columns)
    return sparse.csr_matrix(cells, (n_rows, n_features)), np.arange(n_rows) % n_classes


def sentences(count):
    return [[f"Ferry {number} left the harbour." for number in range(count)]]


def words(count):
    """Distinct words of six letters."""
    letters = np.random.default_rng(0).integers(97, 123, (count, 6), np.uint8)
    return letters.view("S6").ravel().astype(str).tolist()


# For each limit, a function and what makes its arguments.
PAST_LIMITS = {
    "cognate_pairs, a long name": (
        lambda names: cognate_pairs(names, threshold=0.8),
        lambda: [["a" * 200_001, "b"]],
    ),
    "cognate_pairs, matches": (
        lambda names: cognate_pairs(names, threshold=0.8),
        lambda: [["Marlena"] * 100_000],
    ),
    "Dense affinity": (sk.NESMAffinity().fit, lambda: [rows_of(30_001)]),
    "Exact graph": (sk.CosineAffinity(n_neighbors=5).fit, lambda: [rows_of(500_001)]),
    "Edges": (
        sk.CrossLingualAffinity(n_neighbors=1000, approximate=True).fit,
        lambda: [rows_of(100_001)],
    ),
    "StoryClusterer": (sk.StoryClusterer().fit, lambda: [["Ferry"] * 2_500_001]),
    "MetricLearner, dense": (sk.MetricLearner().fit, lambda: dense_rows(200, 10_001)),
    "MetricLearner, sparse": (
        sk.MetricLearner().fit,
        lambda: labelled(2000, 6_000_000, 200),
    ),
    "PosteriorEmbedding": (
        sk.PosteriorEmbedding().fit,
        lambda: labelled(60_000, 60_000, 30_000),
    ),
    "get_mahalanobis_matrix": (
        sk.MetricLearner.get_mahalanobis_matrix,
        lambda: [sk.MetricLearner().fit(*sparse_rows(100, 23_171))],
    ),
    **{
        score.__name__: (score, lambda: dense_rows(500_001, 2, 2)[::-1])
        for score in (r_precision, eleven_point_precision)
    },
    **{
        f"{segmenter!r}, {count:,} sentences": (
            segmenter.fit_predict,
            lambda count=count: [sentences(count)],
        )
        for segmenter, count in [
            (sk.C99Segmenter(), 5001),
            (sk.C99Segmenter(mask_size=103), 10),
            (sk.C99HDPSegmenter(), 5001),
            (sk.TopicSegmenter(), 250_001),
            (sk.TopicSegmenter(n_segments=50_000), 100_000),
            (sk.BayesSegmenter(), 250_001),
            (sk.TextTilingSegmenter(), 250_001),
            (sk.StructuredTopicSegmenter(), 5001),
            (sk.StructuredTopicSegmenter(n_topics=1001), 10),
        ]
    },
    "StructuredTopicSegmenter, words": (
        sk.StructuredTopicSegmenter().fit,
        lambda: [[[" ".join(words(1100))] * 100]],
    ),
    "HDPTopicVectorizer": (
        sk.HDPTopicVectorizer(initial_topics=2001).fit,
        lambda: sentences(10),
    ),
    **{
        f"OpinionSummarizer, {rule}": (
            sk.OpinionSummarizer(selection=rule, max_words=100_000).fit_transform,
            lambda: [[large_topic(10_000)]],
        )
        for rule in ("clustering", "qr")
    },
}

# One text of about `size` characters.
ODD_TEXTS = {
    "one word": lambda size: "Ab" * (size // 2),
    "capitals without a stop": lambda size: " ".join(words(size // 7)).title(),
    "one-word lines": lambda size: "\n".join(words(size // 7)).title(),
    "one repeated sentence": lambda size: "Ada said it is good. " * (size // 21),
    "marks and digits": lambda size: "1. - [(<a *_`&#" * (size // 15),
    "Chinese": lambda size: "德国港口因风暴关闭" * (size // 9),
}
ON_TEXTS = {
    "StoryClusterer": lambda text: sk.StoryClusterer().fit([text, text + " Ferry"]),
    "TopicSegmenter": lambda text: sk.TopicSegmenter().fit_transform([text]),
    "PassageSplitter": lambda text: sk.PassageSplitter().split([text]),
    "PassageSplitter, Markdown": lambda text: sk.PassageSplitter(
        format="markdown"
    ).split([text]),
    "OpinionSummarizer": lambda text: sk.OpinionSummarizer().fit_transform(
        [sk.Topic([text])]
    ),
    "PolarityClassifier": lambda text: (
        sk.PolarityClassifier().fit([text]).predict([text])
    ),
    "HTMLTextExtractor": lambda text: sk.HTMLTextExtractor().fit_transform(
        [f"<html><body><p>{text}</p></body></html>"]
    ),
}
# For the estimators without a row among the growth curves: a run, an input, its size.
USUAL = {
    "CosineAffinity, graph": (
        sk.CosineAffinity(n_neighbors=20).fit_transform,
        entities,
        1000,
    ),
    "PosteriorEmbedding": (
        lambda data: sk.PosteriorEmbedding().fit(*data),
        lambda size: sparse_rows(size, 5000),
        1000,
    ),
    "r_precision": (lambda data: r_precision(*data[::-1]), dense_rows, 1000),
    "C99Segmenter, one book": (sk.C99Segmenter().fit_predict, book, 500),
    "BayesSegmenter": (sk.BayesSegmenter().fit_predict, book, 2000),
    "TextTilingSegmenter": (sk.TextTilingSegmenter().fit_predict, book, 2000),
    "StructuredTopicSegmenter": (
        sk.StructuredTopicSegmenter(max_iter=20, random_state=0).fit_predict,
        book,
        500,
    ),
}


def refusals():
    """What input just past each limit costs before its ValueError."""
    rows = ((name, capped(refusal, name)) for name in PAST_LIMITS)
    print_table(["Limit", "Refused after"], rows)


def tenfold():
    """Seconds and MB at ten times the size, and the time as a multiple of before."""
    print_table(["Estimator", "10×"], ((n, capped(usual_growth, n)) for n in USUAL))
    rows = ((n, *capped(growth_on_odd_texts, n).split(";")) for n in ON_TEXTS)
    print_table(["From 100 kB to 1 MB", *ODD_TEXTS], rows)


def capped(function, name):
    """Run in a process that dies at the time limit, and cannot pass that of memory."""
    try:
        return in_fresh_process(under_caps, function, name)
    except BrokenProcessPool:
        return "**Killed**"
    except MemoryError:
        return "**Out of memory**"


def under_caps(function, name):
    limit = psutil.Process().memory_info().vms + MAX_GIGABYTES * 10**9
    resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
    signal.alarm(MAX_SECONDS)
    return function(name)


def refusal(name):
    function, make = PAST_LIMITS[name]

    def attempt(*arguments):
        try:
            function(*arguments)
        except ValueError as error:
            return str(error)
        return "**Not refused**"

    message, seconds, megabytes = measure(attempt, *make())
    return f"{seconds:.1f} s, {megabytes:.0f} MB: {message}"


def usual_growth(name):
    return growth(*USUAL[name])


def growth_on_odd_texts(name):
    return ";".join(growth(ON_TEXTS[name], make, 10**5) for make in ODD_TEXTS.values())


def growth(run, make, size):
    run(make(size // 5))  # Loads word lists and compiled kernels.
    usual, large = (measure(run, make(factor * size)) for factor in (1, 10))
    ratio = large.seconds / usual.seconds
    return f"{large.seconds:.2f} s, {large.megabytes:.0f} MB, {ratio:.0f}×"


if __name__ == "__main__":
    run_parts(__doc__, [refusals, tenfold])
