"""Time and peak memory of each estimator at 1, 10 and 100 times its usual size.

python -m benchmarks.scale [PART ...]
"""

from benchmarks.measure import run_parts
from benchmarks.scale.checks import imports, join, parallel, recall
from benchmarks.scale.growth import growth_part

FAMILIES = ["news", "metric_learning", "segmentation", "summarization"]

if __name__ == "__main__":
    run_parts(__doc__, [*map(growth_part, FAMILIES), join, recall, parallel, imports])
