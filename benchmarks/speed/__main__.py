"""CPU time of each feature through each interface, over a peer's.

python -m benchmarks.speed [PART ...]
"""

from benchmarks.measure import run_parts
from benchmarks.speed.commands import commands
from benchmarks.speed.features import metric, names, news, opinions, segments, store
from benchmarks.speed.targets import targets

if __name__ == "__main__":
    parts = [targets, news, store, names, opinions, segments, metric, commands]
    run_parts(__doc__, parts)
