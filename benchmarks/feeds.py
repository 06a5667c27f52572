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
from scipy.cluster.hierarchy import average, fcluster
from scipy.spatial.distance import squareform
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances, cosine_similarity
from sklearn.pipeline import make_pipeline

from benchmarks.corpora import read
from benchmarks.measure import measure, print_table, run_parts
from benchmarks.news import MINILM, average_link
from benchmarks.news_sets import read_news, seven_sets, three_feeds
from sknlpsim import SourceUnion, StoryClusterer
from sknlpsim.datasets import make_news
from sknlpsim.metrics import bcubed
from sknlpsim.news import EntityMatrix
from sknlpsim.news.affinity._rows import TIME_SCALE, recency, scaled_gaps
from sknlpsim.text._dates import as_days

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


def tuned_average_link(vectors, feed):
    """Discount cosines by time as we do, and cut the tree wherever it scores best."""
    dates = [document["date"] for document in feed.documents]
    days = as_days(EntityMatrix((len(dates), 1), dates=dates).dates)
    discounts = recency(scaled_gaps(days[:, None], days, TIME_SCALE))
    distances = np.clip(1 - cosine_similarity(vectors) * discounts, 0, None)
    tree = average(squareform(distances, checks=False))
    cuts = np.arange(0.2, 1, 0.01)
    return max(score(feed.stories, fcluster(tree, cut, "distance")) for cut in cuts)


def print_feeds(systems):
    def rows():
        for name, system in systems.items():
            scores = [system(feed) for feed in three_feeds().values()]
            yield name, *scores, float(np.mean(scores))

    print_table(["System", *three_feeds(), "Mean"], rows())


def feeds():
    """B-cubed F of one fit a feed, with languages and dates, and no count."""
    words = TfidfVectorizer(sublinear_tf=True)
    print_feeds(
        {
            "StoryClusterer": lambda f: ours(f.documents, f.stories),
            "StoryClusterer, time_scale=None": lambda f: ours(
                f.documents, f.stories, time_scale=None
            ),
            "Word TF-IDF with time, best cut for each": lambda f: tuned_average_link(
                words.fit_transform(f.texts), f
            ),
        }
    )


def neural():
    """As `feeds`, for multilingual MiniLM."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(MINILM, device="cpu")
    for feed in three_feeds().values():
        for document, vector in zip(
            feed.documents, model.encode(feed.texts), strict=True
        ):
            document["minilm"] = vector
    together = SourceUnion(
        {**SourceUnion().fit(["Ada Byron"]).sources_, "own": "minilm"}
    )
    print_feeds(
        {
            "MiniLM with time, best cut for each": lambda f: tuned_average_link(
                [document["minilm"] for document in f.documents], f
            ),
            "StoryClusterer on MiniLM alone": lambda f: ours(
                f.documents, f.stories, vectorizer="minilm"
            ),
            "StoryClusterer with MiniLM as a fourth source": lambda f: ours(
                f.documents, f.stories, vectorizer=together
            ),
        }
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
            labels = average_link(
                cosine_distances(peer.fit_transform(excerpts)), len(texts)
            )
            documents = [{"text": text, "lang": lang} for text in excerpts]
            yield (
                name,
                ours(documents, stories, n_clusters=len(texts)),
                score(stories, labels),
            )

    print_table(["Set", "StoryClusterer", "Character TF-IDF"], rows())


if __name__ == "__main__":
    run_parts(
        __doc__, [feeds, neural, noise, growth, names, daily, shell, one_language]
    )
