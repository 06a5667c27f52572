"""Time two functions on the same inputs, in turns."""

import gc
import resource
import subprocess
import sys
import time
from functools import lru_cache, wraps

import numpy as np

from benchmarks.measure import print_table
from sknlpsim.sentiment._phrases import Phrases

COMMAND = "import sys; from sknlpsim.cli import main; sys.exit(main())"
N_ROWS, N_ROUNDS = 21, 3
# A cache of this many entries holds words of the input, and a smaller one resources.
MIN_WORDS_CACHED = 1000
CACHE = type(lru_cache(len))


def cpu_seconds(function, *arguments):
    """Count the time of the processes that it starts too."""

    def now():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = now()
    function(*arguments)
    return now() - start


def forget_words():
    """Empty the library's caches of words, so that one round does not help the next."""
    for held in gc.get_objects():
        if type(held) is Phrases:
            held.clear()
        elif (
            type(held) is CACHE
            and held.__module__.startswith("sknlpsim.")
            and (held.cache_info().maxsize or 0) >= MIN_WORDS_CACHED
        ):
            held.cache_clear()


def race(ours, peer, rounds=((),) * N_ROUNDS, *, max_seconds=5):
    """Give the median of our seconds, and that of their ratio to the peer's.

    A round is the arguments of both. None is begun after `max_seconds`.
    """
    times, seen = [], []
    gc.collect()
    for arguments in rounds:
        if any(arguments is earlier for earlier in seen):
            forget_words()
        seen.append(arguments)
        theirs = cpu_seconds(peer, *arguments)
        times.append((cpu_seconds(ours, *arguments), theirs))
        if np.sum(times) > max_seconds:
            break
    own, theirs = np.transpose(times)
    return np.median(own), np.median(own / theirs)


def slices(size, *columns):
    """Make rounds of `size` rows, each of other rows where there are enough."""
    n_rounds = N_ROWS if size == 1 else N_ROUNDS
    starts = range(0, len(columns[0]) - size + 1, size)[:n_rounds]
    rounds = [tuple(c[start : start + size] for c in columns) for start in starts]
    return (rounds * n_rounds)[:n_rounds]


def by_size(job, ours, peer_name, peer, sizes, *columns):
    """Yield a row for each size of input, after a call that loads what both need."""
    for function in ours, peer:
        function(*(column[-sizes[0] :] for column in columns))
    for size in sizes:
        yield job, size, peer_name, *race(ours, peer, slices(size, *columns))


def part(rows):
    """Make a part of the benchmark of a function that yields its rows."""

    @wraps(rows)
    def print_rows():
        cells = (
            (job, f"{size:,}", f"{1000 * seconds:,.1f}", peer, ratio)
            for job, size, peer, seconds, ratio in rows()
        )
        print_table(["Job", "Size", "ms", "Against", "Ratio"], cells, 2)

    return print_rows


def python(script, *arguments, status=0):
    """Make the function that runs a script in a new process."""

    def run():
        command = [sys.executable, "-c", script, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True)
        assert done.returncode == status, done.stderr.decode()

    return run


def shell(*arguments, status=0):
    """Make the function that runs `sknlpsim`."""
    return python(COMMAND, *arguments, status=status)
