"""Measure the summarizers: python -m benchmarks.summarization [PART ...]."""

import argparse

from benchmarks.summarization_baselines import report_lexrank
from benchmarks.summarization_html import report_html
from benchmarks.summarization_quality import (
    BUDGETS,
    SYSTEMS,
    report_peers,
    report_rouge,
    report_transfer,
)
from benchmarks.summarization_questions import report_questions
from benchmarks.summarization_speed import report_speed

PARTS = ["rouge", "peers", "lexrank", "questions", "transfer", "html", "speed"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {PARTS} (default: all)")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=[*SYSTEMS])
    parser.add_argument("--sets", nargs="+", choices=BUDGETS, default=[*BUDGETS])
    arguments = parser.parse_args()
    parts = arguments.parts or PARTS
    if not set(parts) <= set(PARTS):
        parser.error(f"the parts are {PARTS}")
    reports = {
        "rouge": lambda: report_rouge(arguments.systems, arguments.sets),
        "peers": lambda: report_peers(arguments.sets),
        "lexrank": report_lexrank,
        "questions": report_questions,
        "transfer": lambda: report_transfer(arguments.sets),
        "html": report_html,
        "speed": report_speed,
    }
    for part in PARTS:
        if part in parts:
            reports[part]()


if __name__ == "__main__":
    main()
