"""Measure the summarizers: python -m benchmarks.summarization [PART ...]."""

import argparse
import tempfile

from joblib import Memory

from benchmarks.summarization_html import report_html
from benchmarks.summarization_peers import lexrank_order
from benchmarks.summarization_quality import (
    BUDGETS,
    SYSTEMS,
    report_rouge,
    report_transfer,
)
from benchmarks.summarization_speed import report_speed

PARTS = ["rouge", "transfer", "html", "speed"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {PARTS} (default: all)")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=[*SYSTEMS])
    parser.add_argument("--sets", nargs="+", choices=BUDGETS, default=[*BUDGETS])
    parser.add_argument("--cache", help="a folder that keeps LexRank's slow rankings")
    arguments = parser.parse_args()
    parts = arguments.parts or PARTS
    if not set(parts) <= set(PARTS):
        parser.error(f"the parts are {PARTS}")
    if "rouge" in parts:
        # Many topics share their documents, so even one run gains from a cache.
        with tempfile.TemporaryDirectory() as scratch:
            rank = Memory(arguments.cache or scratch, verbose=0).cache(lexrank_order)
            report_rouge(arguments.systems, arguments.sets, rank)
    if "transfer" in parts:
        report_transfer(arguments.sets)
    if "html" in parts:
        report_html()
    if "speed" in parts:
        report_speed()


if __name__ == "__main__":
    main()
