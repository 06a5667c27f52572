"""Runs that are killed or overlap leave the state of clean runs."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest

from benchmarks.dated_feed import dated_feed
from sknlpsim.cli import main
from sknlpsim.news import StoryStore

pytestmark = pytest.mark.slow
FEED = dated_feed(450, n_days=3)[0]
# It says when its imports are done, so that a kill falls into the run itself.
PROGRAM = (
    "import sys, wordfreq; from sknlpsim.cli import main; "
    "print(file=sys.stderr, flush=True); sys.exit(main())"
)


@pytest.fixture
def days(tmp_path):
    paths = [tmp_path / f"{day}.jsonl" for day in range(3)]
    for day, path in enumerate(paths):
        path.write_text("\n".join(map(json.dumps, FEED[150 * day :][:150])))
    return paths


def arguments(day, state):
    return ["cluster", str(day), "--csv", "--window", "14", "--state", str(state)]


def start(day, state, output=subprocess.DEVNULL, setup=""):
    command = [sys.executable, "-c", setup + PROGRAM, *arguments(day, state)]
    process = subprocess.Popen(command, stdout=output, stderr=subprocess.PIPE)
    process.stderr.readline()
    return process


def tables(state):
    with closing(sqlite3.connect(state)) as database:
        return [
            database.execute(f"SELECT * FROM {table} ORDER BY 1").fetchall()
            for table in ("stories", "articles")
        ]


def clean(days, state):
    for day in days:
        assert not main(arguments(day, state))
    return tables(state)


def test_a_run_that_is_killed_can_be_repeated(days, tmp_path):
    rng, state = np.random.default_rng(0), tmp_path / "state"
    for day in days:
        for seconds in rng.uniform(0, 2.5, 1):
            with start(day, state) as process:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(seconds)
                process.kill()
        assert not main(arguments(day, state))
    assert tables(state) == clean(days, tmp_path / "clean")


@pytest.mark.parametrize("n_before", [0, 1])
def test_two_runs_at_once_take_turns(days, tmp_path, n_before):
    state, before = tmp_path / "state", days[:n_before]
    for day in before:
        main(arguments(day, state))
    # The first cannot finish until its output is read.
    first = start(days[1], state, subprocess.PIPE)
    first.stdout.read(1)
    second = start(days[2], state)
    assert b"waiting" in second.stderr.readline()
    for process in first, second:
        process.communicate()
        assert process.returncode == 0
    assert tables(state) == clean([*before, *days[1:]], tmp_path / "clean")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_run_that_is_ended_during_its_output_counts_for_nothing(
    days, tmp_path, number
):
    state = tmp_path / "state"
    before = clean(days[:1], state)
    process = start(days[1], state, subprocess.PIPE)
    process.stdout.read(1)
    time.sleep(0.2)
    process.send_signal(number)
    process.communicate()
    assert number == signal.SIGKILL or [*tmp_path.glob("*state*")] == [state]
    assert tables(state) == before


def test_a_full_disk_gets_one_line(days, tmp_path):
    state = tmp_path / "state"
    before = clean(days[:1], state)
    limit = state.stat().st_size + 4096
    setup = f"import resource as r; r.setrlimit(r.RLIMIT_FSIZE, ({limit}, {limit})); "
    process = start(days[1], state, setup=setup)
    [line] = process.communicate()[1].splitlines()
    assert (process.returncode, b"as it was" in line) == (1, True)
    assert (b"-journal" in line) == Path(f"{state}-journal").exists()
    assert tables(state) == before


STORED = Path(__file__).parents[1] / "stored"
# It dies once the change is written, and before it is committed.
DYING = """import os, sys
from sknlpsim.news import StoryStore
with StoryStore(sys.argv[1]) as store:
    store.move(0)
    print(flush=True)
    sys.stdin.read(1)
    if sys.argv[2] == "dies":
        os.kill(os.getpid(), 9)
"""


@pytest.mark.parametrize("release", ["0510a06", "67033e0", None])
@pytest.mark.parametrize("fate", ["dies", "lives"])
def test_a_store_is_killed_or_overtaken_during_a_migration_and_a_correction(
    days, tmp_path, release, fate
):
    state, twin = tmp_path / "state", tmp_path / "twin"
    if release:
        shutil.copy(STORED / release / "state/stories.state", state)
    else:
        StoryStore(state).add(FEED[:50])
    shutil.copy(state, twin)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", DYING, state, fate], **pipes) as first,
        ThreadPoolExecutor(1) as pool,
    ):
        first.stdout.readline()
        second = pool.submit(StoryStore(state).move, 1)
        time.sleep(0.5)
        assert not second.done()
        first.communicate(b"\n")
        second.result()
    for article in [0, 1] if fate == "lives" else [1]:
        StoryStore(twin).move(article)
    assert tables(state) == tables(twin)
