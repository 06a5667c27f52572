"""Time and peak memory of a call, and tables of results."""

import argparse
import gc
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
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


def in_fresh_process(function, *args):
    """Call `function` where no freed memory or warm cache hides its cost."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def run_parts(description, parts):
    """Run the functions that the command line names, or all of them."""
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(by_name)}")
    names = parser.parse_args().parts or list(by_name)
    if unknown := set(names) - set(by_name):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for name in names:
        print(f"\n## {name}\n\n{by_name[name].__doc__}", flush=True)
        by_name[name]()


def print_table(header, rows, digits=3):
    """Print a Markdown table, each row as soon as it is ready."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{c:.{digits}f}" if isinstance(c, float) else str(c) for c in row)
        print(f"| {' | '.join(cells)} |", flush=True)
