"""Time and peak memory of a call, and tables of results."""

import gc
import threading
import time
from typing import Any, NamedTuple

import psutil


class Measurement(NamedTuple):
    result: Any
    seconds: float
    megabytes: float  # Peak resident memory above what the process held before.


def measure(function, *args, **kwargs):
    """Call `function` once while a thread watches the memory."""
    process, finished = psutil.Process(), threading.Event()
    gc.collect()
    before = peak = process.memory_info().rss

    def watch():
        nonlocal peak
        while not finished.wait(0.01):
            peak = max(peak, process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    start = time.perf_counter()
    try:
        result = function(*args, **kwargs)
        seconds = time.perf_counter() - start
        after = process.memory_info().rss
    finally:
        finished.set()
        watcher.join()
    return Measurement(result, seconds, (max(peak, after) - before) / 1e6)


def print_table(header, rows, digits=3):
    """Print a Markdown table, each row as soon as it is ready."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{c:.{digits}f}" if isinstance(c, float) else str(c) for c in row)
        print(f"| {' | '.join(cells)} |", flush=True)
