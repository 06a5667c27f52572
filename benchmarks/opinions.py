"""Polarity and one-sided summaries, beside VADER and DistilBERT.

python -m benchmarks.opinions [PART ...]
"""

import time
import warnings
from collections import defaultdict
from functools import cache, partial

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.corpora import read
from benchmarks.encoders import encoder
from benchmarks.measure import print_table, run_parts
from sknlpsim import OpinionSummarizer, PolarityClassifier

SIDES = ["negative", "positive"]
ENGLISH = [("semeval", "en"), ("opener", "en"), ("mabsa_phone", "en")]
OTHERS = [("semeval", lang) for lang in ("es", "fr", "nl", "ru", "tr")]
OTHERS += [("mabsa_phone", lang) for lang in ("de", "pt", "zh")]
COURSES = [("coursera", "en")]
DRUGS = [("drugs", "en")]
NO_LEXICON = [("phone", lang) for lang in ("sv", "id", "ja", "ar")]


class Vader:
    analyzer = SentimentIntensityAnalyzer()

    def predict(self, texts):
        scores = [self.analyzer.polarity_scores(text)["compound"] for text in texts]
        return np.array(["neutral", *SIDES[::-1]])[np.sign(scores).astype(int)]


class DistilBERT:
    """It has no neutral class, so an answer under `sure` may stand for that."""

    def __init__(self, sure=0):
        self.sure = sure

    def predict(self, texts):
        results = [distilbert_on(str(text)) for text in texts]
        return np.array(
            [
                r["label"].lower() if r["score"] > self.sure else "neutral"
                for r in results
            ]
        )


@cache
def distilbert():
    from transformers import pipeline

    name = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    return pipeline("sentiment-analysis", name)


@cache
def distilbert_on(text):
    return distilbert()(text, truncation=True)[0]


@cache
def sentences(source, lang, with_neutral=False):
    rows = [
        row
        for name in ("raw/polarity", "reviews/polarity", "reviews/polarity_drugs")
        for row in read(f"{name}.jsonl.gz")
        if (row["source"], row["lang"]) == (source, lang)
    ]
    rows = [row for row in rows if with_neutral or row["label"] in SIDES]
    return [row["text"] for row in rows], [row["label"] for row in rows]


@cache
def product_clauses():
    """For each kind of product, the clauses of its one-sided summaries."""
    kinds = defaultdict(dict)
    for topic in read("raw/oposum.jsonl.gz"):
        for side in SIDES:
            lines = "\n".join(topic[side]).splitlines()
            kinds[topic["group"]] |= dict.fromkeys(filter(None, lines), side)
    return [([*sides], [*sides.values()]) for sides in kinds.values()]


def macro_f(y, predicted):
    return float(f1_score(y, predicted, labels=SIDES, average="macro"))


def with_language(texts, lang, **parameters):
    X = [{"text": text, "lang": lang} for text in texts]
    return PolarityClassifier(**parameters).predict(X)


def print_polarity(ours, english_peers):
    def row(name, predict):
        def mean_f(keys):
            scores = [
                macro_f(sentences(*key)[1], predict(sentences(*key)[0], key[1]))
                for key in keys
            ]
            return np.mean(scores)

        products = [macro_f(y, predict(texts, "en")) for texts, y in product_clauses()]
        texts, y = sentences("opener", "en", True)
        precision = precision_score(
            y, predict(texts, "en"), labels=SIDES[:1], average="macro"
        )
        return (
            name,
            mean_f(ENGLISH),
            mean_f(COURSES),
            mean_f(DRUGS),
            f"{np.mean(products):.3f} ({min(products):.2f} to {max(products):.2f})",
            *(mean_f(keys) if name in ours else "" for keys in (OTHERS, NO_LEXICON)),
            precision,
        )

    header = ["Untrained", "English", "Courses", "Drugs", "Unseen products"]
    header += ["Eight others", "Four without a lexicon", "Complaint precision"]
    systems = ours | {
        name: lambda texts, _, peer=peer: peer.predict(texts)
        for name, peer in english_peers.items()
    }
    print_table(header, (row(*system) for system in systems.items()))


def polarity():
    """Macro F over the two sides, where "neutral" is a miss."""
    warnings.filterwarnings("ignore", "There is no lexicon")
    ours = {
        "PolarityClassifier": with_language,
        "The same, language detected": lambda texts, _: with_language(texts, None),
    }
    print_polarity(ours, {"VADER": Vader()})


def with_encoder():
    """As `polarity`, with the default SentenceEncoder."""
    print_polarity({"With the encoder": partial(with_language, encoder=encoder())}, {})


def trained():
    """Five-fold cross-validation inside each language of semeval."""
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    languages = ["en", "es", "fr", "nl", "ru", "tr"]
    peer = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 5), sublinear_tf=True),
        LogisticRegression(C=10, class_weight="balanced", max_iter=1000),
    )

    def row(name, model):
        scores = []
        for lang in languages:
            texts, y = sentences("semeval", lang)
            X = texts if model is peer else [{"text": t, "lang": lang} for t in texts]
            scores.append(macro_f(y, cross_val_predict(model, X, y, cv=folds)))
        return name, *scores, np.mean(scores)

    systems = {"PolarityClassifier": PolarityClassifier(), "Logistic regression": peer}
    print_table(["Trained", *languages, "Mean"], map(row, systems, systems.values()))


def few_labels():
    """Macro F on the other sentences after some labels: the mean of three draws."""
    sizes = [10, 30, 100, 300]

    def row(source, lang):
        texts, y = map(np.array, sentences(source, lang))
        X = np.array([{"text": str(text), "lang": lang} for text in texts])
        scores = defaultdict(list)
        for seed in range(3):
            order = np.random.default_rng(seed).permutation(len(y))
            # Both sides come first, since one alone cannot be fitted.
            firsts = np.unique(y[order], return_index=True)[1]
            order = np.r_[order[firsts], np.delete(order, firsts)]
            test = order[sizes[-1] :][:1000]
            untrained = PolarityClassifier().predict(X[test])
            scores[0].append(macro_f(y[test], untrained))
            for n in sizes:
                model = PolarityClassifier().fit(X[order[:n]], y[order[:n]])
                scores[n].append(macro_f(y[test], model.predict(X[test])))
        return f"{source} {lang}", *map(np.mean, scores.values())

    rows = (row(*key) for key in ENGLISH + COURSES + DRUGS + OTHERS)
    print_table(["Labels", "0", *map(str, sizes)], rows)


def speed():
    """Sentences a second of CPU time on the English sets: the median of five rounds."""
    texts = [text for key in ENGLISH for text in sentences(*key)[0]]
    systems = {
        "Language given": lambda X: with_language(X, "en"),
        "Detected": PolarityClassifier().predict,
        "VADER": Vader().predict,
    }

    def rate(predict):
        start = time.process_time()
        predict(texts)
        return len(texts) / (time.process_time() - start)

    rounds = [[*map(rate, systems.values())] for _ in range(5)]
    print_table([*systems], [np.median(rounds, axis=0)], 0)


def print_summaries(classifiers):
    from benchmarks.summarization_quality import topic_scores

    topics = read("raw/oposum.jsonl.gz")

    def rouge_2(sentiment, side):
        summarizer = OpinionSummarizer(max_words=50, polarity=side, sentiment=sentiment)
        found = summarizer.fit(topics).predict(topics)
        scores = [
            topic_scores(t[side], s)[1]
            for t, s in zip(topics, found, strict=True)
            if t[side]
        ]
        return 100 * np.mean(scores)

    rows = (
        (name, *(rouge_2(c, side) for side in SIDES)) for name, c in classifiers.items()
    )
    print_table(["Side chosen by", "Negative", "Positive"], rows, 1)


def summaries():
    """ROUGE-2 of one-sided summaries of 50 words on oposum."""
    print_summaries({"PolarityClassifier": None, "VADER": Vader()})


def neural():
    """As `polarity` and `summaries`, for DistilBERT tuned on SST-2."""
    peers = {
        "DistilBERT": DistilBERT(),
        "The same, neutral under 0.99": DistilBERT(0.99),
    }
    print_polarity({}, peers)
    print_summaries(peers)


if __name__ == "__main__":
    run_parts(
        __doc__, [polarity, with_encoder, trained, few_labels, speed, summaries, neural]
    )
