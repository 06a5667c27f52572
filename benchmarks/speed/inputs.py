"""Real texts in a fixed random order, and files of them."""

import json
from datetime import date, timedelta
from functools import cache

import numpy as np

from benchmarks.corpora import read
from benchmarks.scale.checks import real_articles
from sknlpsim.datasets import make_news


def shuffled(items):
    return [items[row] for row in np.random.default_rng(0).permutation(len(items))]


@cache
def articles():
    return shuffled(real_articles())


@cache
def reviews():
    texts = (record["text"] for record in read("raw/rated_reviews.jsonl.gz"))
    return shuffled([*filter(str.strip, dict.fromkeys(texts))])


@cache
def opinions():
    """Give English sentences, and their sides."""
    records = shuffled([r for r in read("raw/polarity.jsonl.gz") if r["lang"] == "en"])
    return [r["text"] for r in records], [r["label"] for r in records]


def texts_of(corpus):
    return [record["text"] for record in read(f"{corpus}.jsonl.gz")]


def in_english(texts):
    return [{"text": text, "lang": "en"} for text in texts]


def days(n_days, size):
    """Give the generated articles of each day; a story lasts a day or two."""
    news = make_news(n_days * size, random_state=0)
    late = np.random.default_rng(0).normal(0, size / 12, len(news.target))
    return [
        [
            news.data[row] | {"date": str(date(2024, 1, 1) + timedelta(day))}
            for row in own
        ]
        for day, own in enumerate(np.split(np.argsort(news.target + late), n_days))
    ]


def jsonl(path, records):
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def recording(path, n_hours):
    """String podcasts together as one transcript of Whisper's."""
    segments, offset = [], 0
    for episode in read("podcasts/episodes.jsonl.gz"):
        segments += [
            {"start": offset + start, "end": offset + end, "text": text}
            for start, end, _, text in episode["cues"]
            if offset + end <= 3600 * n_hours
        ]
        offset += episode["cues"][-1][1]
    path.write_text(json.dumps({"segments": segments}))
    return path
