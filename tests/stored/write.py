"""Store every kind of fitted estimator, with a question and its answer.

Run it with the release installed, and name the folder after the release's commit::

    python -m tests.stored.write tests/stored/COMMIT
"""

import gzip
import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import sklearn
from scipy import sparse
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import load_iris
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import sknlpsim as sk
from sknlpsim import datasets, model_selection
from sknlpsim.text import as_documents, tokenize
from tests.encoders import Thesaurus

PREVIOUS_RELEASE = "0510a06"
LEXICON = {"great": 0.8, "love": 0.8, "good": 0.5, "bad": -0.6, "poor": -0.6}


def dated_news():
    """The bundled articles as a feed, two a day, the fourth with a reprint."""
    feed = [
        {**article, "date": f"{13 + row // 2}/03/2024"}
        for row, article in enumerate(datasets.load_news().data[:24])
    ]
    return [*feed[:4], {**feed[3], "id": "reprint"}, *feed[4:]]


def feed_cases():
    feed = dated_news()
    old, new = feed[:15], feed[15:]
    footer = "\nSubscribe to our morning newsletter for more."
    tagged = [
        {
            **a,
            "text": a["text"] + footer,
            "title": a["id"],
            "entities": [["Oslo", "LOC"]],
        }
        for a in old
    ]
    vectors = np.random.default_rng(0).random((len(feed), 4))
    embedded = [{**a, "vector": v.tolist()} for a, v in zip(feed, vectors, strict=True)]
    by_vectors = sk.StoryClusterer(vectorizer="vector").fit(embedded[:15], range(15))
    windowed = sk.StoryClusterer(window=4).partial_fit(old[:8]).partial_fit(old[8:])
    union = sk.SourceUnion().fit(old)
    rows = union.transform(new)
    return {
        "feed": (windowed, "partial_fit", new),
        "feed_tagged": (sk.StoryClusterer().fit(tagged), "predict", as_documents(new)),
        "feed_vectors": (by_vectors, "partial_fit", embedded[15:]),
        "cosine": (sk.CosineAffinity().fit(union.transform(old)), "transform", rows),
        "cross_lingual_dated": (
            sk.CrossLingualAffinity().fit(union.fit_transform(old)),
            "transform",
            rows,
        ),
    }


def news_cases():
    news = datasets.load_news()
    old, new = news.data[0:18:2], news.data[1:24:4]
    names = sk.CognateNEVectorizer().fit(old)
    rows, new_rows = names.transform(old), names.transform(new)
    whole = sk.CognateNEVectorizer(
        unit="name", by_category=True, aliases={"Noruega": "Norway"}
    )
    graph = sk.CrossLingualAffinity(n_neighbors=3, approximate=True, output="distance")
    nesm = sk.NESMAffinity(weighting="tfidf", category_weights={"PER": 2})
    pipeline = make_pipeline(
        sk.CognateNEVectorizer(),
        sk.NESMAffinity(output="distance"),
        AgglomerativeClustering(metric="precomputed", linkage="average"),
    )
    search = GridSearchCV(
        pipeline,
        {"agglomerativeclustering__n_clusters": [2, 3]},
        cv=model_selection.FullSplit(),
        scoring=model_selection.clustering_scorer("bcubed"),
    ).fit(old, news.target[0:18:2])
    by_names = sk.StoryClusterer(n_clusters=3, vectorizer=sk.CognateNEVectorizer())
    return {
        "names": (names, "transform", as_documents(new)),
        "whole_names": (whole.fit(old), "transform", new),
        "ngrams": (sk.SkeletonNgramVectorizer().fit(old), "transform", new),
        "numbers": (sk.NumberVectorizer().fit(old), "transform", new),
        "union": (sk.SourceUnion(weights={"names": 1}).fit(old), "transform", new),
        "nesm": (nesm.fit(rows), "transform", new_rows),
        "cross_lingual": (sk.CrossLingualAffinity().fit(rows), "transform", new_rows),
        "cross_lingual_graph": (graph.fit(rows), "transform", new_rows),
        "stories": (sk.StoryClusterer().fit(old), "predict", new),
        "stories_by_names": (by_names.fit(old), "predict", new),
        "stories_continued": (sk.StoryClusterer().partial_fit(old), "partial_fit", new),
        "stories_unfitted": (sk.StoryClusterer(threshold=0.3), "fit_predict", old),
        "news_search": (search, "score", old, news.target[0:18:2]),
        "html": (sk.HTMLTextExtractor().fit(old), "transform", ["<p>A &amp; B.</p>"]),
    }


def metric_cases():
    X, y = load_iris(return_X_y=True)
    counts = sparse.csr_matrix(X.round())
    search = GridSearchCV(
        sk.MetricLearner(),
        {"shrinkage": [0.1, 0.9]},
        scoring=model_selection.retrieval_scorer(),
        cv=2,
    ).fit(X, y)
    distortion = sk.MetricLearner(objective="distortion", shrinkage=0)
    started = sk.MetricLearner().partial_fit(X[:50], y[:50])
    return {
        "metric": (sk.MetricLearner().fit(X, y), "transform", X[::30]),
        "metric_sparse": (sk.MetricLearner().fit(counts, y), "transform", counts[::30]),
        "metric_distortion": (distortion.fit(X, y), "transform", X[::30]),
        "metric_continued": (started, "partial_fit", X[50::5], y[50::5]),
        "metric_search": (search, "score", X[::5], y[::5]),
        "posterior": (sk.PosteriorEmbedding().fit(X, y), "transform", X[::30]),
    }


def segmentation_cases():
    X, y = datasets.make_segmented_documents(
        14, n_segments=3, n_topics=4, sentence_length=6, noise=0.4, random_state=0
    )
    old, labels, new = X[:8], y[:8], X[8:]
    texts = [" ".join(sentences) for sentences in X]
    quick = {"max_iter": 12, "random_state": 0}
    voting = sk.C99HDPSegmenter(vote="runs", n_voters=3, **quick)
    nested = sk.TopicSegmenter(vectorizer=TfidfVectorizer())
    tokens = sk.C99Segmenter(
        vectorizer=CountVectorizer(tokenizer=tokenize, token_pattern=None)
    )
    return {
        "c99": (sk.C99Segmenter().fit(old), "predict", new),
        "c99_nested": (tokens.fit(old), "predict", new),
        "c99_hdp": (voting.fit(old), "predict", new),
        "hdp": (sk.HDPTopicVectorizer(**quick).fit(texts[:8]), "transform", texts[8:]),
        "topic": (sk.TopicSegmenter().fit(old), "transform", texts[8:]),
        "topic_trained": (sk.TopicSegmenter().fit(old, labels), "predict", new),
        "topic_trained_nested": (nested.fit(old, labels), "predict", new),
        "texttiling": (sk.TextTilingSegmenter().fit(old), "predict", new),
        "bayes": (sk.BayesSegmenter().fit(old), "predict", new),
        "tsm": (sk.StructuredTopicSegmenter(**quick).fit(old), "predict", new),
        "passages": (sk.PassageSplitter(max_length=40), "split", texts[8:10]),
    }


def summarization_cases():
    sample = datasets.load_opinions()
    old, references = sample.topics[:5], sample.references[:5]
    new = [sk.Topic(**sample.topics[5])]
    X, y, _ = sk.sentence_dataset(old, references)
    wanted = sk.sentence_dataset(old, references, target="references")[1]
    sentences = sk.sentence_dataset(new)[0]
    regressor = sk.OpinionSentenceRegressor(lexicon=LEXICON)
    search = GridSearchCV(
        sk.OpinionSummarizer(),
        {"max_words": [10, 30]},
        scoring=model_selection.rouge_scorer("1"),
        cv=[([0, 1, 2], [3, 4])],
    ).set_params(estimator__scorer=sk.CoverageScorer())
    complaints = sk.OpinionSummarizer(max_words=20, polarity="negative")
    trained = sk.OpinionSummarizer(max_words=20).fit(old, references)
    zesty = sk.PolarityClassifier(lexicon={"zesty": 0.8})
    worded = sk.OpinionSummarizer(polarity="positive", sentiment=zesty)
    lids = [sk.Topic(["The lid is zesty.", "The lid is great.", "It is a lid."])]
    features = sk.SentenceFeatures(lexicon=LEXICON).fit(X)
    learned = sk.LearnedCoverageScorer().fit(X, wanted)
    remarks = ["The lid is great.", "The lid is bad.", "It is a lid.", "I love it."]
    sides = ["positive", "negative", "neutral", "positive"]
    polarity = sk.PolarityClassifier(lexicon=LEXICON).fit(remarks)
    return {
        "polarity": (polarity, "predict_proba", remarks),
        "polarity_trained": (
            sk.PolarityClassifier().fit(remarks, sides),
            "predict_proba",
            remarks,
        ),
        "features": (features, "transform", sentences),
        "regressor": (regressor.fit(X, y), "predict", sentences),
        "coverage": (sk.CoverageScorer().fit(X), "predict", sentences),
        "learned_coverage": (learned, "predict", sentences),
        "classy": (sk.CLASSYScorer().fit(X), "predict", sentences),
        "polyu": (sk.PolyUScorer(lexicon=LEXICON).fit(X), "predict", sentences),
        "summarizer": (sk.OpinionSummarizer(max_words=20).fit(old), "transform", new),
        "summarizer_polar": (complaints.fit(old), "predict", old[1:2]),
        "summarizer_lexicon": (worded.fit(lids), "predict", lids),
        "summarizer_lexicon_unfitted": (sklearn.clone(worded), "fit_transform", lids),
        "summarizer_trained": (trained, "predict", new),
        "summarizer_search": (search.fit(old, references), "score", old, references),
        "topic_folds": (model_selection.TopicKFold(3), "get_n_splits"),
    }


def theme_cases():
    reviews = datasets.load_opinions().topics[0]["documents"]
    given = sk.ThemeExtractor(themes={"sound": ["loud", "noise"]}, ignore=["kettle"])
    return {
        "themes": (sk.ThemeExtractor().fit(reviews), "transform", reviews),
        "themes_given": (given.fit(reviews), "transform", reviews),
    }


def encoder_cases():
    feed, encoder = dated_news(), sk.SentenceEncoder(model=Thesaurus())
    reviews = datasets.load_opinions().topics[0]["documents"]
    embedder = sk.EmbeddingVectorizer(source=encoder).fit(feed[:4])
    stories = sk.StoryClusterer(encoder=encoder).partial_fit(feed[:6])
    polarity = sk.PolarityClassifier(encoder=encoder).fit(reviews)
    themes = sk.ThemeExtractor(encoder=encoder).fit(reviews)
    return {
        "encoder": (encoder, "transform", reviews[:2]),
        "embeddings": (embedder, "transform", feed[4:6]),
        "feed_encoded": (stories, "partial_fit", feed[6:12]),
        "polarity_encoded": (polarity, "predict_proba", reviews),
        "themes_encoded": (themes, "transform", reviews),
    }


def restored_cases(folder):
    """What the release before stored, opened and stored again by this one."""
    names = """cross_lingual_dated feed feed_tagged learned_coverage stories_restored
    summarizer_polar_restored"""
    paths = [folder / f"{name}.joblib" for name in names.split()]
    return {f"{path.stem}_restored": joblib.load(path)["question"] for path in paths}


def write_state(folder):
    """Run the command line on a feed's first days; keep what it says of the next."""
    feed = dated_news()
    for name, articles in ("first", feed[:15]), ("next", feed[15:]):
        lines = [json.dumps(a, ensure_ascii=False) + "\n" for a in articles]
        (folder / f"{name}.jsonl").write_text("".join(lines), "utf-8")

    def run(state, name):
        command = f"sknlpsim cluster --json --window 4 --state {state} {name}.jsonl"
        printed = subprocess.check_output(command.split(), cwd=folder)
        (folder / f"{name}.json").write_bytes(printed)

    run("stories.state", "first")
    later = shutil.copy(folder / "stories.state", folder / "later.state")
    run("later.state", "next")
    later.unlink()


def answer(model, method, *arguments):
    """Call a method; what `partial_fit` answers is the state that it leaves."""
    result = getattr(model, method)(*arguments)
    if method == "partial_fit":
        return result.labels_ if hasattr(result, "labels_") else result.components_
    return result.toarray() if sparse.issparse(result) else result


def write(folder):
    folder.mkdir()
    cases = news_cases() | metric_cases() | segmentation_cases() | summarization_cases()
    cases |= feed_cases() | theme_cases() | encoder_cases()
    cases |= restored_cases(folder.with_name(PREVIOUS_RELEASE))
    with_sklearn = []
    for name, question in cases.items():
        stored = pickle.dumps(question, protocol=4)
        record = {"question": question, "answer": answer(*pickle.loads(stored))}
        data = pickle.dumps(record, protocol=4)
        (folder / f"{name}.pickle.gz").write_bytes(gzip.compress(data, mtime=0))
        joblib.dump(record, folder / f"{name}.joblib", compress="xz")
        if b"sklearn." in stored:
            with_sklearn.append(name)
    manifest = {
        "numpy": np.__version__,
        "scikit-learn": sklearn.__version__,
        "cases": list(cases),
        "hold scikit-learn's objects": with_sklearn,
    }
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n")
    shutil.copy(Path(__file__).parents[1] / "public_api.txt", folder)
    (folder / "state").mkdir()
    write_state(folder / "state")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
