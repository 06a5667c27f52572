"""The seven news sets and the three dated feeds of the benchmark."""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np

from benchmarks.corpora import read


class NewsSet(NamedTuple):
    documents: list  # Text and language.
    tagged: list  # The same with the entities that spaCy's xx_ent_wiki_sm found.
    stories: np.ndarray

    @property
    def n_stories(self):
        return len(set(self.stories))

    @property
    def texts(self):
        return [f"{d.get('title', '')}\n{d['text']}".strip() for d in self.documents]


def as_set(records):
    documents = [
        {"text": f"{r['title']}\n{r['text']}", "lang": r["lang"]} for r in records
    ]
    tagged = [
        {**document, "entities": record["entities"]}
        for document, record in zip(documents, records, strict=True)
    ]
    stories = np.unique([str(r["event"]) for r in records], return_inverse=True)[1]
    return NewsSet(documents, tagged, stories)


def read_news(name):
    return read(f"news/news_{name}.jsonl.gz")


@cache
def seven_sets():
    wikinews, ntrex = read_news("wikinews"), read_news("ntrex")
    sizes = Counter(record["event"] for record in wikinews)
    return {
        "es_en": as_set(read_news("es_en")),
        "semeval": as_set(read_news("semeval_cross")),
        "wikinews": as_set([r for r in wikinews if sizes[r["event"]] > 1]),
        "ntrex2": as_set([r for r in ntrex if r["lang"] in ("en", "es")]),
        "ntrex9": as_set(ntrex),
        "slavic": as_set(read_news("slavic")),
        "ecb": as_set(read_news("ecb")),
    }


@cache
def three_feeds():
    feeds = {}
    for name in ["allsides", "itn", "headlines"]:
        records = read(f"raw/feed_{name}.jsonl.gz")
        documents = [
            {k: r[k] for k in ("text", "title", "date", "lang")} for r in records
        ]
        stories = np.unique([r["event"] for r in records], return_inverse=True)[1]
        feeds[name] = NewsSet(documents, documents, stories)
    return feeds
