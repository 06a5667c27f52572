"""Dated feeds, reprints, footers and daily updates, beside TF-IDF and MiniLM.

python -m benchmarks.feeds [PART ...]
"""

import json
import pickle
import sqlite3
import sys
from contextlib import closing
from datetime import date, timedelta
from itertools import groupby
from pathlib import Path
from subprocess import check_output
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances
from sklearn.pipeline import make_pipeline

from benchmarks.corpora import read
from benchmarks.encoders import encoder
from benchmarks.measure import measure, print_table, run_parts
from benchmarks.news import average_link, ward_link
from benchmarks.news_peers import PEERS, tuned
from benchmarks.news_sets import read_news, seven_sets, three_feeds
from sknlpsim import SourceUnion, StoryClusterer
from sknlpsim.datasets import make_news
from sknlpsim.metrics import bcubed

# Model-written.
MASTHEADS = ["The Harbour Courier", "Valley Post", "Northern Wire", "Evening Ledger"]
FOOTERS = [
    "Subscribe to our morning newsletter and get the day's most important stories "
    "delivered to your inbox. Follow us on social media for live updates.",
    "Copyright 2024 Northern Wire. All rights reserved. This material may not be "
    "published, broadcast, rewritten or redistributed without permission.",
    "Support independent journalism: become a member today, and enjoy unlimited "
    "access to our reporting on every device.",
]


def score(stories, labels):
    return bcubed(stories, labels)[2]


def ours(documents, stories, **parameters):
    return score(stories, StoryClusterer(**parameters).fit_predict(documents))


def undated(feed):
    return [{**document, "date": None} for document in feed.documents]


def feeds():
    """B-cubed F of one fit a feed, with languages and dates, and no count."""
    sets = [*three_feeds().values()]
    settings = {
        "StoryClusterer": {},
        "StoryClusterer with the encoder": {"encoder": encoder()},
        "StoryClusterer, time_scale=None": {"time_scale": None},
        'StoryClusterer, names weighted by "bm25"': {
            "vectorizer": SourceUnion().set_params(names__weighting="bm25")
        },
    }

    def results():
        for name, parameters in settings.items():
            yield name, [ours(f.documents, f.stories, **parameters) for f in sets]
        for name, peer in PEERS.items():
            for how, found in tuned(peer, sets, score).items():
                yield f"{name}, {how}", found

    print_table(
        ["System", *three_feeds(), "Mean"],
        ((name, *found, np.mean(found)) for name, found in results()),
    )


def noise():
    """B-cubed F on the first appearances, before and after reprints or footers."""

    def rows():
        for name, news in [("ecb", seven_sets()["ecb"]), *three_feeds().items()]:
            n = len(news.stories)
            reprints = [
                {**d, "text": f"{masthead}\n{d['text']}\n© {masthead}"}
                for masthead in MASTHEADS
                for d in news.documents
            ]
            labels = StoryClusterer().fit_predict(news.documents + reprints)[:n]
            short = [{**d, "text": d["text"][:280]} for d in news.documents]
            with_footers = [
                [
                    {**d, "text": d["text"] + joint + FOOTERS[i % 3]}
                    for i, d in enumerate(short)
                ]
                for joint in "\n "
            ]
            yield (
                name,
                ours(news.documents, news.stories),
                score(news.stories, labels),
                *(ours(items, news.stories) for items in [short, *with_footers]),
            )

    header = ["Whole", "With four reprints", "280 characters", "With footers"]
    print_table(["Set", *header, "With footers on the same line"], rows())


def growth():
    """The share of allsides, without its dates, in the largest story."""
    documents = undated(three_feeds()["allsides"])
    lsa = make_pipeline(TfidfVectorizer(), TruncatedSVD(50, random_state=0))
    thresholds = [0.6, 0.5, 0.42, 0.3, 0.2]

    def largest(**parameters):
        labels = StoryClusterer(**parameters).fit_predict(documents)
        return np.bincount(labels).max() / len(labels)

    print_table(
        ["Features", *map(str, thresholds)],
        (
            (name, *(largest(threshold=t, vectorizer=source) for t in thresholds))
            for name, source in [("Default", None), ("50 LSA dimensions", lsa)]
        ),
    )


def names():
    """Stories with a name that none of their articles holds, but for white space."""

    def rows():
        for name, news in (three_feeds() | seven_sets()).items():
            model, texts = (
                StoryClusterer().fit(news.documents),
                np.array(news.texts, object),
            )
            own = [
                " ".join(" ".join(texts[model.labels_ == s]).split())
                for s in range(model.n_clusters_)
            ]
            foreign = sum(
                any(name not in text for name in of_story)
                for of_story, text in zip(model.story_names_, own, strict=True)
            )
            yield name, len(own), sum(map(bool, model.story_names_)), foreign

    print_table(["Set", "Stories", "With names", "With a foreign name"], rows())


def daily():
    """A call of partial_fit for each day, beside one fit; then the cost of a day."""

    def rows():
        for name, feed in three_feeds().items():
            model = StoryClusterer(window=14)
            for _, day in groupby(feed.documents, lambda d: d["date"][:10]):
                model.partial_fit(list(day))
            yield (
                name,
                ours(feed.documents, feed.stories),
                score(feed.stories, model.merged_into_[model.labels_]),
            )

    print_table(["Feed", "One fit", "Day by day, window=14"], rows())

    articles = make_news(12_000, random_state=0)
    noise = np.random.default_rng(0).normal(0, 25, 12_000)
    model, costs = StoryClusterer(window=14), []
    for day, batch in enumerate(np.split(np.argsort(articles.target + noise), 40)):
        today = date(2024, 1, 1) + timedelta(day)
        documents = [{**articles.data[row], "date": today} for row in batch]
        seconds = measure(model.partial_fit, documents).seconds
        alone = measure(StoryClusterer().fit, documents).seconds
        costs.append([seconds, seconds / alone, len(pickle.dumps(model)) / 1e6])
    print_table(
        ["300 articles a day, window=14", "Seconds", "Times a fit", "Pickle, MB"],
        [
            (
                f"Days {start + 1} to {start + 10}",
                *np.median(costs[start:][:10], axis=0),
            )
            for start in (15, 30)
        ],
        digits=2,
    )


def shell():
    """A month of allsides from the shell, a run a day, beside partial_fit."""
    feed = three_feeds()["allsides"]
    days = [list(day) for _, day in groupby(feed.documents, lambda d: d["date"][:10])]
    model, seconds = StoryClusterer(window=14), []
    with TemporaryDirectory() as folder:
        path, state = Path(folder, "today.jsonl"), Path(folder, "stories.db")
        command = [
            Path(sys.executable).with_name("sknlpsim"),
            "cluster",
            "--window",
            "14",
        ]
        for day in days[:30]:
            path.write_text("\n".join(map(json.dumps, day)))
            arguments = [*command, "--state", state, path]
            seconds.append(measure(check_output, arguments).seconds)
            model.partial_fit(day)
        with closing(sqlite3.connect(state)) as database:
            rows = database.execute("SELECT story FROM articles ORDER BY article")
            stories = [story for (story,) in rows]
    is_same = stories == model.merged_into_[model.labels_].tolist()
    middle, end = np.median(seconds[12:17]), np.median(seconds[25:])
    print_table(
        ["Same stories", "Seconds, days 13 to 17", "Days 26 to 30", "Ratio"],
        [(is_same, middle, end, end / middle)],
        digits=2,
    )


def one_language():
    """Three excerpts of each article in one language, with the true count."""
    ntrex = read_news("ntrex")
    daily = (
        "".join(r["sentences"]) for r in read("segmentation/prf_articles.jsonl.gz")
    )
    daily = [text.replace(" ", "") for text in daily]
    sets = {
        "People's Daily": (
            "zh",
            [text for text in daily if len(text) > 600][:100],
            200,
        ),
        **{
            f"ntrex, {lang}": (
                lang,
                [r["text"] for r in ntrex if r["lang"] == lang],
                size,
            )
            for lang, size in [("zh", 100), ("ar", 300), ("el", 300), ("ru", 300)]
        },
    }

    def rows():
        for name, (lang, texts, size) in sets.items():
            excerpts = [
                t[i * len(t) // 3 : (i + 1) * len(t) // 3][:size]
                for t in texts
                for i in range(3)
            ]
            stories = np.arange(len(texts)).repeat(3)
            peer = TfidfVectorizer(
                analyzer="char",
                ngram_range=(1, 2) if lang == "zh" else (3, 5),
                sublinear_tf=True,
            )
            distances = cosine_distances(peer.fit_transform(excerpts))
            documents = [{"text": text, "lang": lang} for text in excerpts]
            yield (
                name,
                ours(documents, stories, n_clusters=len(texts)),
                *(
                    score(stories, link(distances, len(texts)))
                    for link in (average_link, ward_link)
                ),
            )

    peers = [f"Character TF-IDF, {link}" for link in ("average link", "Ward")]
    print_table(["Set", "StoryClusterer", *peers], rows())


if __name__ == "__main__":
    run_parts(__doc__, [feeds, noise, growth, names, daily, shell, one_language])
