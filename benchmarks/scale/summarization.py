"""The summarization estimators on one growing topic, and the extractor on pages."""

import trafilatura
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import corpora
from benchmarks.scale import Case
from benchmarks.summarization_peers import lexrank_order, sentences_of
from benchmarks.summarization_speed import large_topic, opinosis
from sknlpsim.summarization import (
    CLASSYScorer,
    CoverageScorer,
    LearnedCoverageScorer,
    OpinionSentenceRegressor,
    OpinionSummarizer,
    PolyUScorer,
    SentenceFeatures,
    sentence_dataset,
)
from sknlpsim.text import HTMLTextExtractor


def summarize(topic):
    return OpinionSummarizer().fit_transform([topic])


def lexrank(topic):
    return lexrank_order(topic.documents)


def tfidf(topic):
    vectorizer = TfidfVectorizer(ngram_range=(1, 2))
    return vectorizer.fit_transform(sentences_of(topic.documents))


def sentence_case(estimator, target="density"):
    """Parse a topic, fit on its sentences and apply to them."""

    def run(topic):
        X, y, _ = sentence_dataset(
            [topic], [opinosis()[0]["references"]], target=target
        )
        method = "predict" if hasattr(estimator, "predict") else "transform"
        return getattr(estimator.fit(X, y), method)(X)

    name = type(estimator).__name__
    return Case(name, "sentences", 500, large_topic, run, "TfidfVectorizer", tfidf)


def pages(n_pages):
    records = corpora.read("summaries/blog_pages.jsonl.gz")
    return [records[index % len(records)]["html"] for index in range(n_pages)]


CASES = [
    Case(
        "OpinionSummarizer",
        "sentences",
        500,
        large_topic,
        summarize,
        "sumy LexRank",
        lexrank,
        peer_limit=500,
    ),
    sentence_case(SentenceFeatures()),
    sentence_case(OpinionSentenceRegressor()),
    sentence_case(CoverageScorer()),
    sentence_case(LearnedCoverageScorer(), "references"),
    sentence_case(CLASSYScorer()),
    sentence_case(PolyUScorer()),
    Case(
        "HTMLTextExtractor",
        "pages",
        2,
        pages,
        HTMLTextExtractor().fit_transform,
        "trafilatura",
        lambda pages: [trafilatura.extract(page) for page in pages],
    ),
]
