"""A real two-worker cluster on loopback gives the local results."""

import logging
import os
import subprocess
import sys
from contextlib import suppress

import dask
import joblib
import pandas as pd
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from sklearn import config_context
from sklearn.model_selection import GridSearchCV

from benchmarks.dated_feed import dated_feed
from sknlpsim import (
    CognateNEVectorizer,
    CrossLingualAffinity,
    OpinionSummarizer,
    StoryClusterer,
    TopicSegmenter,
)
from sknlpsim.datasets import (
    load_news,
    load_opinions,
    make_news,
    make_segmented_documents,
)
from sknlpsim.model_selection import FullSplit, clustering_scorer
from sknlpsim.news import cluster_archive
from tests.contract import assert_same_rows, rows_of
from tests.manual import snippets

pytestmark = pytest.mark.slow


def vectorize(n_jobs):
    documents = make_news(250, n_words=30, random_state=0).data
    return CognateNEVectorizer(n_jobs=n_jobs).fit_transform(documents)


def compare(n_jobs):
    X = CognateNEVectorizer(n_jobs=1).fit_transform(load_news().data)
    with config_context(working_memory=0.02):
        return CrossLingualAffinity(n_neighbors=5, n_jobs=n_jobs).fit_transform(X)


def segment(n_jobs):
    X, _ = make_segmented_documents(4, random_state=0)
    return TopicSegmenter(n_jobs=n_jobs).fit_predict(X)


def summarize(n_jobs):
    return OpinionSummarizer(n_jobs=n_jobs).fit_transform(load_opinions().topics)


def archive(n_jobs):
    feed, _ = dated_feed(120, n_days=30)
    return cluster_archive([0, 40, 80], lambda i: feed[i : i + 40], n_jobs=n_jobs)


def search(n_jobs):
    news = load_news()
    searcher = GridSearchCV(
        StoryClusterer(),
        {"n_clusters": [3, 6, 10]},
        cv=FullSplit(),
        scoring=clustering_scorer(),
        n_jobs=n_jobs,
        refit=False,
    )
    return searcher.fit(news.data, news.target).cv_results_["mean_test_score"]


class DieOnce(WorkerPlugin):
    """End the first worker that starts a task while the flag file exists."""

    def __init__(self, flag):
        self.flag = flag

    def transition(self, key, start, finish, **details):
        if finish == "executing":
            with suppress(FileNotFoundError):
                self.flag.unlink()
                os._exit(1)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    with (
        # By default the cluster gives up on a worker that takes 15 s to restart.
        dask.config.set({"distributed.deploy.lost-worker-timeout": "120s"}),
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=str(folder),
            silence_logs=logging.CRITICAL,
        ) as local,
        Client(local) as client,
    ):
        client.register_plugin(DieOnce(folder / "flag"))
        yield client, folder / "flag"


@pytest.mark.parametrize(
    "job", [vectorize, compare, segment, summarize, archive, search]
)
def test_a_cluster_that_loses_a_worker_equals_local(cluster, job):
    client, flag = cluster
    client.wait_for_workers(2, timeout=120)
    flag.touch()
    with joblib.parallel_config(backend="dask"):
        spread = job(n_jobs=-1)
    assert not flag.exists()
    assert_same_rows(rows_of(spread), rows_of(job(n_jobs=1)))


def test_the_manual_examples_run(tmp_path):
    (tmp_path / "news").mkdir()
    for month in 1, 2:
        articles = pd.DataFrame(load_news().data[month::2]).assign(
            date=f"2024-0{month}-01"
        )
        articles.to_csv(tmp_path / f"news/2024-0{month}.csv")
    counts = []
    for snippet in snippets("docs/scale.md", "python"):
        (tmp_path / "example.py").write_text(snippet)
        output = subprocess.check_output([sys.executable, "example.py"], cwd=tmp_path)
        counts.append(int(output.split()[0]))
    assert 30 <= counts[0] <= 60  # The generator plants 37 stories.
    assert counts[1:] == [2]
