"""StoryClusterer on a large corpus, on a year's feed, and on an archive."""

import os
import pickle
import tempfile
from contextlib import suppress
from pathlib import Path

import joblib
import numpy as np

from benchmarks.dated_feed import dated_feed
from benchmarks.measure import in_fresh_process, measure, print_table
from benchmarks.scale.news import articles
from sknlpsim import StoryClusterer
from sknlpsim.metrics import bcubed
from sknlpsim.news import cluster_archive


def large():
    """One fit on undated articles. Memory is the whole process's, input included."""
    rows = (in_fresh_process(fit_generated, size) for size in (10_000, 100_000))
    print_table(["Articles", "Seconds", "Peak MB"], rows, 0)


def fit_generated(size):
    X = articles(size)
    StoryClusterer().fit(X[:5100])  # Enough to load the compiled neighbours.
    return size, measure(StoryClusterer().fit, X).seconds, peak_megabytes()


def stream():
    """A million articles over a year through partial_fit, with window=7."""
    in_fresh_process(print_stream)


def print_stream():
    model, stories, seconds = StoryClusterer(window=7), [], []

    def rows():
        for index, (batch, truth) in enumerate(slices(1_000_000, 40, 365), start=1):
            seconds.append(measure(model.partial_fit, batch).seconds)
            stories.extend(truth)
            if index % 10 == 0:
                rate = len(stories) / index / np.mean(seconds[-10:])
                score = bcubed(stories, model.merged_into_[model.labels_]).fscore
                yield len(stories), round(rate), round(peak_megabytes()), score

    print_table(["Articles", "A second", "Peak MB", "B-cubed F"], rows())


def slices(n_articles, n_slices, n_days):
    """Yield articles with their stories; those that come late wait for the next."""
    size, days, waiting = n_articles // n_slices, n_days / n_slices, []
    for index in range(n_slices):
        new, stories = dated_feed(size, days, first_day=index * days, seed=index)
        waiting += zip(new, stories + index * size, strict=True)
        waiting.sort(key=lambda pair: pair[0]["date"])
        # The last slice takes all that is left.
        count = len(waiting) - size // 4 * (index < n_slices - 1)
        batch, waiting = waiting[:count], waiting[count:]
        yield [article for article, _ in batch], [story for _, story in batch]


def archive():
    """Six monthly files on two Dask workers, beside one fit; window=7."""
    with tempfile.TemporaryDirectory() as folder:
        paths, stories, whole = in_fresh_process(write_and_fit, folder)
        rows = [("One fit", *whole)]
        for name, kills in ("Archive", False), ("With a worker killed", True):
            labels, *costs = in_fresh_process(on_dask, paths, kills)
            rows.append((name, bcubed(stories, labels).fscore, *costs))
    print_table(["Run", "B-cubed F", "Seconds", "The caller's peak MB"], rows)


def write_and_fit(folder):
    feed, stories = dated_feed(18_000, 180)
    paths = [Path(folder, f"{month}.pickle") for month in range(6)]
    for month, path in enumerate(paths):
        path.write_bytes(pickle.dumps(feed[3000 * month :][:3000]))
    run = measure(StoryClusterer(window=7).fit_predict, feed)
    score = bcubed(stories, run.result).fscore
    return paths, stories, (score, round(run.seconds), round(peak_megabytes()))


def read_slice(path):
    """Read a file; the first worker to find the flag beside it dies instead."""
    with suppress(FileNotFoundError):
        path.with_suffix(".kill").unlink()
        os._exit(1)
    return pickle.loads(path.read_bytes())


def on_dask(paths, kills):
    import dask
    from distributed import Client

    if kills:
        paths[3].with_suffix(".kill").touch()
    with (
        # By default the cluster gives up on a worker that takes 15 s to restart.
        dask.config.set({"distributed.deploy.lost-worker-timeout": "120s"}),
        Client(n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0"),
        joblib.parallel_config(backend="dask"),
    ):
        model = StoryClusterer(window=7)
        run = measure(cluster_archive, paths, read_slice, clusterer=model, n_jobs=-1)
    assert not paths[3].with_suffix(".kill").exists()
    return np.concatenate(run.result), round(run.seconds), round(peak_megabytes())


def peak_megabytes():
    """Ask Linux; getrusage would count the peak of the process that started this."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
