"""CPU time of each feature through each interface, over a peer's.

python -m benchmarks.speed [PART ...]
"""

import warnings

from benchmarks.measure import run_parts
from benchmarks.speed.commands import commands
from benchmarks.speed.features import metric, names, news, opinions, segments, store
from benchmarks.speed.targets import targets
from sknlpsim.exceptions import NoLexiconWarning

if __name__ == "__main__":
    warnings.simplefilter("ignore", NoLexiconWarning)  # A few are taken for Italian.
    parts = [targets, news, store, names, opinions, segments, metric, commands]
    run_parts(__doc__, parts)
