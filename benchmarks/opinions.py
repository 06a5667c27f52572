"""Polarity, one-sided summaries and their support, beside VADER and DistilBERT.

python -m benchmarks.opinions [PART ...]
"""

import time
from collections import defaultdict
from functools import cache

import numpy as np
from sklearn.metrics import f1_score, precision_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.corpora import read
from benchmarks.measure import print_table, run_parts
from sknlpsim import OpinionSummarizer, PolarityClassifier

SIDES = ["negative", "positive"]
ENGLISH = [("semeval", "en"), ("opener", "en"), ("mabsa_phone", "en")]
OTHERS = [("semeval", lang) for lang in ("es", "fr", "nl", "ru", "tr")]
OTHERS += [("mabsa_phone", lang) for lang in ("de", "pt", "zh")]


class Vader:
    analyzer = SentimentIntensityAnalyzer()

    def predict(self, texts):
        scores = [self.analyzer.polarity_scores(text)["compound"] for text in texts]
        return np.array(["neutral", *SIDES[::-1]])[np.sign(scores).astype(int)]


class DistilBERT:
    def __init__(self):
        from transformers import pipeline

        name = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
        self.model, self.known = pipeline("sentiment-analysis", name), {}

    def predict(self, texts):
        new = sorted({*map(str, texts)} - self.known.keys(), key=len)
        results = self.model(new, truncation=True, batch_size=32) if new else []
        self.known.update(zip(new, (r["label"].lower() for r in results), strict=True))
        return np.array([self.known[text] for text in texts])


@cache
def sentences(source, lang, with_neutral=False):
    rows = [
        r
        for r in read("raw/polarity.jsonl.gz")
        if (r["source"], r["lang"]) == (source, lang)
    ]
    rows = [row for row in rows if with_neutral or row["label"] in SIDES]
    return [row["text"] for row in rows], [row["label"] for row in rows]


def macro_f(y, predicted):
    return float(f1_score(y, predicted, labels=SIDES, average="macro"))


def with_language(texts, lang):
    return PolarityClassifier().predict(
        [{"text": text, "lang": lang} for text in texts]
    )


def print_polarity(systems, others):
    def row(name, predict):
        def score(source, lang):
            texts, y = sentences(source, lang)
            return macro_f(y, predict(texts, lang))

        english = [score(*key) for key in ENGLISH]
        rest = [score(*key) for key in others]
        texts, y = sentences("opener", "en", True)
        precision = precision_score(
            y, predict(texts, "en"), labels=SIDES[:1], average="macro"
        )
        by_set = " ".join(f"{value:.2f}" for value in english + rest)
        return name, np.mean(english), np.mean(rest) if rest else "", precision, by_set

    header = ["Untrained", "English", "Eight others", "Complaint precision", "By set"]
    print_table(header, (row(*system) for system in systems.items()))


def polarity():
    """Macro F over the two sides, where "neutral" is a miss."""
    systems = {
        "PolarityClassifier": with_language,
        "The same, language detected": lambda texts, _: PolarityClassifier().predict(
            texts
        ),
        "VADER": lambda texts, _: Vader().predict(texts),
    }
    print_polarity(systems, OTHERS)


def trained():
    """Five-fold cross-validation inside each language of semeval."""
    folds, scores = StratifiedKFold(5, shuffle=True, random_state=0), {}
    for lang in ["en", "es", "fr", "nl", "ru", "tr"]:
        texts, y = sentences("semeval", lang)
        X = [{"text": text, "lang": lang} for text in texts]
        scores[lang] = macro_f(
            y, cross_val_predict(PolarityClassifier(), X, y, cv=folds)
        )
    print_table([*scores, "Mean"], [[*scores.values(), np.mean([*scores.values()])]])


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
    model = DistilBERT()
    print_polarity({"DistilBERT": lambda texts, _: model.predict(texts)}, [])
    print_summaries({"DistilBERT": model})


def support():
    """On oposum: supporting sentences that share an aspect with the chosen one."""
    topics = read("raw/oposum.jsonl.gz")
    found = defaultdict(list)
    for side in [None, *SIDES]:
        summarizer = OpinionSummarizer(max_words=50, polarity=side).fit(topics)
        outputs = summarizer.transform(topics), summarizer.support(topics)
        for topic, summary, groups, everything in zip(
            topics, *outputs, summarizer.score_sentences(topics), strict=True
        ):
            labels = {s[2:4]: aspects_of(s, topic) for s in everything}
            for sentence, group in zip(summary, groups, strict=True):
                found["Supporting sentences for each"].append(len(group))
                own = labels[sentence[2:4]]
                others = [
                    own & a != set() for at, a in labels.items() if at != sentence[2:4]
                ]
                for other in group if own else ():
                    found["On the same aspect"].append(bool(own & labels[other[2:4]]))
                    found["By chance"].append(np.mean(others))
    print_table(list(found), [[float(np.mean(values)) for values in found.values()]], 2)


def aspects_of(sentence, topic):
    text, aspects, at = topic["documents"][sentence.document], set(), 0
    for clause, labels in topic["clauses"][sentence.document]:
        if (start := text.find(clause, at)) >= 0:
            at = start + len(clause)
            if start < sentence.end and at > sentence.start:
                aspects.update(labels)
    return aspects - {"None"}


if __name__ == "__main__":
    run_parts(__doc__, [polarity, trained, speed, summaries, support, neural])
