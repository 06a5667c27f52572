"""Time and peak memory of each estimator at 1, 10 and 100 times its usual size.

python -m benchmarks.scale [PART ...]
"""

from benchmarks.measure import run_parts
from benchmarks.scale.checks import join, parallel, recall
from benchmarks.scale.growth import growth_part
from benchmarks.scale.stories import archive, large, stream

FAMILIES = ["news", "metric_learning", "segmentation", "summarization"]

if __name__ == "__main__":
    checks = [large, stream, archive, join, recall, parallel]
    run_parts(__doc__, [*map(growth_part, FAMILIES), *checks])
