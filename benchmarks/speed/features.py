"""Each feature from Python: its fit, a batch and one row, on small and large input."""

import pickle
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import trafilatura
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.pipeline import make_pipeline

import sknlpsim as sk
from benchmarks import matching, passages, podcasts
from benchmarks.corpora import read
from benchmarks.news_sets import three_feeds
from benchmarks.opinions import Vader
from benchmarks.scale.metric_learning import dense_rows
from benchmarks.scale.news import tfidf
from benchmarks.segmentation_peers import kernel_change_points
from benchmarks.speed import inputs
from benchmarks.speed.timing import N_ROUNDS, by_size, part, race, slices
from benchmarks.summarization_peers import lexrank_order
from sknlpsim.news import StoryStore

TFIDF, REGRESSION = "TF-IDF", "TF-IDF and logistic regression"


def texts(documents):
    return [document["text"] for document in documents]


def regression():
    return make_pipeline(TfidfVectorizer(), LogisticRegression())


def each(function, *arguments):
    return lambda items: [function(item, *arguments) for item in items]


@part
def news():
    """Real articles. The peers know neither names nor languages."""
    X = inputs.articles()
    known, new = X[:2000], X[2000:]
    words = TfidfVectorizer().fit(texts(known))
    fitted = words.transform(texts(known)).T.tocsr()

    def vectors(documents):
        return words.transform(texts(documents))

    def nearest(documents):
        return (vectors(documents) @ fitted).argmax(axis=1)

    for step in sk.CognateNEVectorizer(), sk.SourceUnion():
        name = type(step).__name__
        yield from by_size(f"{name}.fit", step.fit, TFIDF, tfidf, [30, 2000], known)
        job = f"{name}.transform"
        yield from by_size(job, step.transform, TFIDF, vectors, [1, 200], new)

    def detecting(documents):
        return model.fit(texts(documents))

    model = sk.StoryClusterer()
    job = "StoryClusterer.fit, languages detected"
    yield from by_size(job, detecting, TFIDF, tfidf, [30, 2000], known)
    yield from by_size("fit", model.fit, TFIDF, tfidf, [30, 2000], known)
    against = "The nearest by TF-IDF"
    yield from by_size("predict", model.predict, against, nearest, [1, 200], new)
    yield from by_size(
        "partial_fit", model.partial_fit, against, nearest, [1, 150], new
    )
    yield from teaching()
    yield from affinities(known)


def teaching():
    feed, model = three_feeds()["allsides"], sk.StoryClusterer()
    yield from by_size(
        "fit with labels",
        lambda X, labels: model.fit(X, labels=labels),
        "Without",
        lambda X, _: sk.StoryClusterer().fit(X),
        [30, len(feed.documents)],
        feed.documents,
        feed.stories,
    )
    plain = partial(sk.StoryClusterer().fit, feed.documents)
    numbers = count(0, 2)
    for name, call in {
        "explain": lambda: model.explain(first := next(numbers), first + 1),
        "move": lambda: model.move(next(numbers)),
        "merge": lambda: model.merge(first := next(numbers), first + 1),
    }.items():
        yield name, len(feed.documents), "A new fit", *race(call, plain)


def affinities(documents):
    X = sk.CognateNEVectorizer().fit_transform(documents)

    def eigenvectors(X):
        return np.linalg.eigh(cosine_similarity(X))

    for kind in sk.NESMAffinity, sk.CrossLingualAffinity:
        for output, against, peer in [
            ("similarity", "cosine_similarity", cosine_similarity),
            ("kernel", "That and eigh", eigenvectors),
        ]:
            job, step = f"{kind.__name__}, {output}", kind(output=output)
            for size in 30, 1000:
                result = race(step.fit_transform, peer, [(X[:size],)] * N_ROUNDS)
                yield f"{job}: fit", size, against, *result
            rounds = [(X[row],) for row in range(1000, 1021)]
            result = race(step.transform, partial(cosine_similarity, X[:1000]), rounds)
            yield f"{job}: transform", 1, "cosine_similarity", *result

    def cosines(left, right):
        both = tfidf(left + right)
        return cosine_similarity(both[: len(left)], both[len(left) :])

    ours, lists = sk.pairwise_similarity, (documents[:1000], documents[1000:])
    job, against = "pairwise_similarity", "Cosines of TF-IDF"
    yield from by_size(job, ours, against, cosines, [1, 30, 1000], *lists)


@part
def store():
    """Generated days of 300 articles, with window=14. The peer is a pickled model."""
    days = inputs.days(24, 300)
    for n_days in 1, 20:
        known = [article for day in days[:n_days] for article in day]
        with TemporaryDirectory() as folder:
            yield from _store_rows(Path(folder), known, days[n_days:])


def _store_rows(folder, known, later):
    state, path = StoryStore(folder / "stories.db", window=14), folder / "pickle"
    state.add(known)
    path.write_bytes(pickle.dumps(sk.StoryClusterer(window=14).fit(known)))

    def opened():
        return pickle.loads(path.read_bytes())

    def changed(method):
        return lambda *given: path.write_bytes(pickle.dumps(method(opened(), *given)))

    add, last = changed(sk.StoryClusterer.partial_fit), len(known) - 1
    originals = [a["article"] for a in state.articles() if a["duplicate_of"] is None]
    pairs = [tuple(originals[-2:])] * N_ROUNDS
    for job, ours, peer, rounds in [
        ("add, one article", state.add, add, slices(1, later[0])[:5]),
        ("add, a day", state.add, add, [(day,) for day in later[1:4]]),
        ("move", state.move, changed(sk.StoryClusterer.move), [(last,), (last - 1,)]),
        ("explain", state.explain, lambda *pair: opened().explain(*pair), pairs),
        ("stories", state.stories, lambda: opened().get_story_info(), [()] * N_ROUNDS),
    ]:
        yield f"StoryStore.{job}", len(known), "Pickle", *race(ours, peer, rounds)
    result = race(state.remove, lambda _: sk.StoryClusterer().fit(known), [(last,)])
    yield "StoryStore.remove", len(known), "A new fit", *result


@part
def names():
    """People across scripts. For long lists, see `benchmarks.matching speed`."""
    left, right, _ = matching.large_task(15_000)
    ours, against, peer = matching.ours, "anyascii and rapidfuzz", matching.peer
    yield from by_size("match_names", ours, against, peer, [1, 100, 5000], left, right)
    for job, rounds in {
        "One name in a new list": [([left[n]], right[n:]) for n in (1, 2, 3)],
        "One name in the latest list": [([name], right) for name in left[:21]],
    }.items():
        yield job, len(right), against, *race(ours, peer, rounds)


@part
def opinions():
    """Real English reviews and their sentences; languages are detected."""
    X, y = inputs.opinions()
    ours, peer, sizes = sk.PolarityClassifier(), regression(), [1, 300]
    job = "PolarityClassifier.predict"
    yield from by_size(job, ours.predict, "VADER", Vader().predict, sizes, X)
    job, known = "fit with labels", (X[:2000], y[:2000])
    yield from by_size(job, ours.fit, REGRESSION, peer.fit, [100, 2000], *known)
    job = "predict, taught"
    yield from by_size(job, ours.predict, REGRESSION, peer.predict, sizes, X[2000:])

    X, ours, peer = inputs.reviews(), sk.ThemeExtractor(), TfidfVectorizer()
    job = "ThemeExtractor.fit"
    yield from by_size(job, ours.fit, TFIDF, peer.fit, [30, 2000], X[:2000])
    for name in "transform", "mentions", "get_theme_info":
        method = getattr(ours, name)
        yield from by_size(name, method, TFIDF, peer.transform, sizes, X[2000:])
    yield from taught_themes()

    def summarize(reviews):
        topic = sk.Topic(reviews, "What do buyers dislike?")
        return sk.OpinionSummarizer().fit_transform([topic])

    job = "OpinionSummarizer"
    yield from by_size(job, summarize, "sumy's LexRank", lexrank_order, [8, 50], X)
    yield from by_size(job, summarize, TFIDF, peer.fit, [2000], X)


def taught_themes():
    piles = [p for p in read("reviews/themes_mabsa.jsonl.gz") if p["lang"] == "en"]
    pile = max(piles, key=lambda pile: len(pile["texts"]))
    X, size = pile["texts"], len(pile["texts"]) * 3 // 4
    y = [[pile["themes"][theme] for theme, _ in own] for own in pile["labels"]]
    ours, peer = sk.ThemeExtractor(themes=pile["themes"]), regression()
    yield from by_size(
        "fit with labels",
        lambda X, y: ours.fit(X, labels=y),
        REGRESSION,
        lambda X, y: peer.fit(X, [min(own, default="") for own in y]),
        [100, size],
        X[:size],
        y[:size],
    )
    job, sizes = "transform, taught", [1, len(X) - size]
    yield from by_size(job, ours.transform, REGRESSION, peer.predict, sizes, X[size:])


@part
def segments():
    """Wikipedia's articles, podcasts, a book's chapters and web pages."""
    X = [record["sentences"] for record in read("segmentation/wiki300.jsonl.gz")]
    against, peer = "ruptures", each(kernel_change_points)
    for kind in (
        sk.TopicSegmenter,
        sk.C99Segmenter,
        sk.TextTilingSegmenter,
        sk.BayesSegmenter,
    ):
        ours = kind().fit_predict
        yield from by_size(kind.__name__, ours, against, peer, [1, 20], X)

    episodes, chapters = zip(*podcasts.load("datatalks"), strict=True)
    model = sk.TopicSegmenter().fit(episodes[:1])

    def words(episodes, *_):
        return [TfidfVectorizer().fit_transform(one.sentences) for one in episodes]

    def anew(method):
        """A document remembers what was found in it."""
        return lambda episodes, *y: method([one.replace() for one in episodes], *y)

    against, known = "TF-IDF of the cues", (episodes[:10], chapters[:10])
    job, ours = "Chapters of a podcast", anew(model.chapters)
    yield from by_size(job, ours, against, words, [1], episodes[10:])
    job = "Learning from episodes"
    yield from by_size(job, anew(model.fit), against, words, [2, 10], *known)
    yield from by_size("Chapters, taught", ours, against, words, [1], episodes[10:])

    ours, peer = each(passages.ours, 200), each(passages.langchain, 200)
    for name, corpus in ("Markdown", "raw/markdown"), ("prose", "raw/retrieval"):
        X, job = inputs.texts_of(corpus), f"Passages of {name}"
        yield from by_size(job, ours, "LangChain", peer, [1, len(X)], X)
    X = [record["html"] for record in read("summaries/blog_pages.jsonl.gz")]
    ours, peer = sk.HTMLTextExtractor().fit_transform, each(trafilatura.extract)
    yield from by_size("HTMLTextExtractor", ours, "trafilatura", peer, [len(X)], X)


@part
def metric():
    """TF-IDF of bank queries in 77 classes, and generated rows of 300 features."""
    records = read("metric/banking77.jsonl.gz")
    words, labels = tfidf(records), np.array([record["label"] for record in records])
    for name, (X, y), peer in [
        ("sparse", (words, labels), LogisticRegression()),
        ("dense", dense_rows(10_000), LinearDiscriminantAnalysis()),
    ]:
        few = np.where(np.arange(len(y)) % 10, None, y)
        partly, learner, embedding = (
            kind()
            for kind in (sk.MetricLearner, sk.MetricLearner, sk.PosteriorEmbedding)
        )
        against = type(peer).__name__
        for job, ours, own in [
            (f"MetricLearner, {name}, a tenth labelled", partly, few),
            (f"MetricLearner, {name}", learner, y),
            (f"PosteriorEmbedding, {name}", embedding, y),
        ]:
            for size in 500, 5000:
                fits = (
                    partial(model.fit, X[:size], known[:size])
                    for model, known in ((ours, own), (peer, y))
                )
                yield f"{job}: fit", size, against, *race(*fits)
            for size in 1, 1000:
                rounds = [(X[5000:][n * size :][:size],) for n in range(5)]
                result = race(ours.transform, peer.predict_proba, rounds)
                yield f"{job}: transform", size, against, *result
