"""Topic segmentation: ``python -m benchmarks.segmentation [PART ...]``."""

import time
from functools import cache, partial

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_predict

from benchmarks import corpora
from benchmarks import segmentation_paper as paper_systems
from benchmarks import segmentation_peers as peers
from benchmarks.encoders import ENGLISH, MULTILINGUAL, encoder
from benchmarks.measure import in_fresh_process, measure, print_table, run_parts
from sknlpsim.datasets import make_segmented_documents
from sknlpsim.metrics import pk, window_diff
from sknlpsim.segmentation import (
    BayesSegmenter,
    C99HDPSegmenter,
    C99Segmenter,
    HDPTopicVectorizer,
    StructuredTopicSegmenter,
    TextTilingSegmenter,
    TopicSegmenter,
)
from sknlpsim.text import content_stems

STITCHED = ["choi", "prf", "prf_unseen"]
NATURAL = ["clinical", "wiki300", "qmsum", "lectures_ai"]
ENCODERS = [MULTILINGUAL, ENGLISH]
CELLS = "Each cell: Pk / WindowDiff / found over true segments."


@cache
def load(name):
    records = corpora.read(f"segmentation/{name}.jsonl.gz")
    lengths = [record["segment_lengths"] for record in records]
    y = [np.arange(len(row)).repeat(row) for row in lengths]
    return [record["sentences"] for record in records], y


def other_articles():
    """The half of the newspaper from which prf_unseen takes no passage."""
    articles = corpora.read("segmentation/prf_articles.jsonl.gz")
    return [row["sentences"] for row in articles if row["subset"] == "A"]


def cell(y, predicted):
    scores = [np.mean(list(map(metric, y, predicted))) for metric in (pk, window_diff)]
    found, true = (sum(len(set(row)) for row in rows) for rows in (predicted, y))
    return f"{scores[0]:.3f} / {scores[1]:.3f} / {found / true:.2f}"


def reference():
    """Documents, of 140, on which C99 gives the boundaries of Choi's program."""
    records = corpora.read("segmentation/c99_java.jsonl.gz")
    X = [[" ".join(map(str, ids)) for ids in row["token_ids"]] for row in records]

    def row(n_segments, key):
        counts = CountVectorizer(analyzer=str.split)
        found = C99Segmenter(vectorizer=counts, n_segments=n_segments).fit_transform(X)
        return n_segments, sum(
            [segment.start for segment in segments[1:]] == record[key]
            for segments, record in zip(found, records, strict=True)
        )

    rows = [row(None, "boundaries_auto"), row(10, "boundaries_10")]
    print_table(["n_segments", "Identical"], rows)


def quality():
    """Default settings, with no count and no labels."""

    def row(name):
        X, y = load(name)
        results = [
            list(map(peers.no_boundary, X)),
            list(map(peers.kernel_change_points, X)),
            C99Segmenter().fit_predict(X),
            TopicSegmenter().fit_predict(X),
        ]
        return name, *(cell(y, predicted) for predicted in results)

    print(CELLS)
    header = ["Set", "No boundary", "ruptures", "C99", "TopicSegmenter"]
    print_table(header, map(row, STITCHED + NATURAL))


def trained():
    """Five-fold cross-validation within each natural set, for us and for ruptures."""

    # A stitched set repeats its passages, so cue words would memorise them.
    def row(name):
        X, y = load(name)
        ours = cross_val_predict(TopicSegmenter(), X, y, cv=5)
        return name, cell(y, peers.tuned_change_points(X, y)), cell(y, ours)

    print(CELLS)
    print_table(["Set", "ruptures, tuned", "TopicSegmenter"], map(row, NATURAL))


def few_labels():
    """Change in Pk from training on a few documents: mean / worst of five draws."""

    def changes(X, y, untrained, size):
        for seed in range(5):
            order = np.random.default_rng(seed).permutation(len(X))
            train, test = order[:size], order[size : size + 12]
            trained = TopicSegmenter().fit([X[i] for i in train], [y[i] for i in train])
            score = trained.score([X[i] for i in test], [y[i] for i in test])
            yield 1 - score - np.mean([pk(y[i], untrained[i]) for i in test])

    def row(name):
        X, y = load(name)
        untrained = TopicSegmenter().fit_predict(X)
        draws = ([*changes(X, y, untrained, size)] for size in (2, 5, 10))
        return name, *(f"{np.mean(d):+.3f} / {max(d):+.3f}" for d in draws)

    print_table(["Set", "2 documents", "5", "10"], map(row, NATURAL))


def texttiling():
    """nltk's TextTiling is slow, so it gets ten documents of each English set."""

    def row(name):
        X, y = load(name)
        short = [index for index, sentences in enumerate(X) if len(sentences) <= 450]
        chosen = short[:: max(1, len(short) // 10)][:10]
        X, y = [X[index] for index in chosen], [y[index] for index in chosen]
        results = [map(peers.no_boundary, X), map(peers.texttiling, X)]
        results += [s.fit_predict(X) for s in (TextTilingSegmenter(), TopicSegmenter())]
        return name, len(X), *(cell(y, list(predicted)) for predicted in results)

    print(CELLS, "It reads only the letters a to z, so not the Chinese sets.")
    header = ["Set", "Documents", "No boundary", "nltk", "Ours", "TopicSegmenter"]
    print_table(header, map(row, ["choi", *NATURAL]))


def embeddings():
    """Two sentence encoders as TopicSegmenter's vectorizer, on a sample of each set."""

    def row(name, step):
        X, y = (column[::step] for column in load(name))
        vectorizers = [None, *map(encoder, ENCODERS)]
        results = (TopicSegmenter(vectorizer=v).fit_predict(X) for v in vectorizers)
        return name, len(X), *(cell(y, predicted) for predicted in results)

    print(CELLS)
    steps = {"choi": 7, "clinical": 3, "wiki300": 5, "qmsum": 2, "lectures_ai": 1}
    header = ["Set", "Documents", "Words alone", *(f"With {m}" for m in ENCODERS)]
    print_table(header, map(row, steps, steps.values()))


def protocols():
    """Published: every tenth document is test. Leak-free: no passage is in both."""
    splits = [
        ([row for index, row in enumerate(X) if index % 10], X[::10], y[::10])
        for X, y in map(load, ["choi", "prf"])
    ]
    splits.append((other_articles(), *load("prf_unseen")))
    segmenters = {
        "No boundary": TopicSegmenter(n_segments=1),
        "C99": C99Segmenter(),
        "TopicSegmenter": TopicSegmenter(),
    } | {
        f"C99HDP, vote={vote}": C99HDPSegmenter(vote=vote, random_state=0)
        for vote in (None, "sweeps", "runs")
    }

    def row(name):
        return name, *(
            cell(y, segmenters[name].fit(train).predict(X)) for train, X, y in splits
        )

    print(CELLS)
    header = ["Segmenter", "choi, published", "prf, published", "prf, leak-free"]
    print_table(header, map(row, segmenters))


def paper():
    """The paper's People's Daily table over ten folds, and without the leak."""
    (X, y), (unseen, y_unseen) = load("prf"), load("prf_unseen")
    folds, articles = list(paper_systems.ten_folds(X)), other_articles()
    y = [labels for _, test in paper_systems.ten_folds(y) for labels in test]

    def errors(y, predicted):
        metrics = pk, partial(pk, balanced=True), window_diff
        return " / ".join(f"{np.mean([*map(m, y, predicted)]):.3f}" for m in metrics)

    def rows():
        for run, names in paper_systems.systems():
            by_fold = [run(*fold) for fold in folds]
            for index, leak_free in enumerate(run(articles, unseen)):
                predicted = [row for results in by_fold for row in results[index]]
                yield *names[index], errors(y, predicted), errors(y_unseen, leak_free)

    print("Published: Pk / WindowDiff. Ours: Pk / balanced Pk / WindowDiff.")
    header = ["System", "Count", "Chains × sweeps", "Published", "Ten folds"]
    print_table([*header, "Leak-free"], rows())


def comparators():
    """Default settings on the first 100 documents of prf, with the count given."""
    X, y = (column[:100] for column in load("prf"))
    segmenters = {
        "TextTiling": TextTilingSegmenter(),
        "C99": C99Segmenter(),
        "BayesSeg": BayesSegmenter(),
        "BayesSeg, prior estimated": BayesSegmenter(prior="auto"),
        "TopicSegmenter": TopicSegmenter(),
        "TSM, 80 topics": StructuredTopicSegmenter(n_topics=80, random_state=0),
    }

    def row(name):
        segmenter = segmenters[name].set_params(n_segments=10)
        segmenter.fit_predict(X[:1])
        predicted, seconds = cpu_time(segmenter.fit_predict, X)
        return name, cell(y, predicted), f"{seconds:.1f}"

    print(CELLS)
    print_table(["System", "Count given", "CPU seconds"], map(row, segmenters))


def topics():
    """Topics found, in all and with at least 1% of the words, by their first count."""
    rng = np.random.default_rng(0)
    planted = rng.dirichlet(np.full(2000, 0.05), 20)
    mixtures = rng.dirichlet(np.full(20, 0.1), 500) @ planted
    draws = [rng.choice(2000, 100, p=mixture) for mixture in mixtures]
    sets = {
        "20 planted": [" ".join(f"w{word}" for word in row) for row in draws],
        "choi": [" ".join(sentences) for sentences in load("choi")[0]],
    }

    def counts(texts, start):
        hdp = HDPTopicVectorizer(initial_topics=start, random_state=0).fit(texts)
        sizes = (hdp.components_ - hdp.components_.min()).sum(axis=1)
        return f"{hdp.n_topics_} / {np.sum(sizes >= 0.01 * sizes.sum())}"

    rows = ((name, counts(X, 1), counts(X, 100)) for name, X in sets.items())
    print_table(["Corpus", "From 1", "From 100"], rows)


def speed():
    """CPU time from raw text, after the kernels are compiled."""
    X = load("choi")[0]
    texts = [" ".join(sentences) for sentences in X]

    def milliseconds(function, documents):
        function(documents[:1])
        return 1000 * cpu_time(function, documents)[1] / len(documents)

    times = {
        "nltk TextTiling": milliseconds(lambda X: [*map(peers.texttiling, X)], X[::35]),
        "ruptures": milliseconds(lambda X: [*map(peers.kernel_change_points, X)], X),
        "TextTilingSegmenter": milliseconds(TextTilingSegmenter().fit_predict, X),
        "BayesSegmenter": milliseconds(BayesSegmenter().fit_predict, X),
        "C99Segmenter": milliseconds(C99Segmenter().fit_predict, X),
        "TopicSegmenter": milliseconds(TopicSegmenter().fit_predict, X),
    }
    slowest = times["nltk TextTiling"]
    rows = ((name, ms, slowest / ms) for name, ms in times.items())
    print_table(["On choi", "ms a document", "Times nltk's speed"], rows, 1)

    texts, n_sweeps = texts[::2], 60
    n_tokens = sum(len(content_stems(text, "en")) for text in texts)
    hdp = HDPTopicVectorizer(max_iter=n_sweeps, initial_topics=100, random_state=0)
    hdp.fit(texts[:2])
    ours = cpu_time(lambda: hdp.fit(texts).n_topics_)
    theirs = cpu_time(peers.tomotopy_hdp, texts, hdp.n_topics_, n_sweeps)
    rows = (
        (name, n_topics, n_tokens * n_sweeps / seconds / 1e6)
        for name, (n_topics, seconds) in {"Ours": ours, "tomotopy": theirs}.items()
    )
    print_table(["Sampler", "Topics", "Million tokens a second"], rows, 2)

    rows = (in_fresh_process(cut_book, size) for size in (5000, 50_000))
    print_table(["Book, sentences", "Seconds", "Peak MB", "Pk"], rows)


def cpu_time(function, *args):
    start = time.process_time()
    return function(*args), time.process_time() - start


def cut_book(n_sentences):
    (book,), (y,) = make_segmented_documents(
        1,
        n_segments=n_sentences // 25,
        segment_length=(10, 40),
        n_topics=500,
        random_state=0,
    )
    segmenter = TopicSegmenter().fit([book])
    segmenter.predict([book[:50]])
    run = measure(cpu_time, segmenter.predict, [" ".join(book)])
    (predicted,), seconds = run.result
    return len(book), seconds, round(run.megabytes), pk(y, predicted)


if __name__ == "__main__":
    parts = [reference, quality, trained, few_labels, texttiling, embeddings]
    run_parts(__doc__, [*parts, comparators, paper, protocols, topics, speed])
