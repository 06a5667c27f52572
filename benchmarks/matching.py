"""match_names beside anyascii with rapidfuzz.

python -m benchmarks.matching [PART ...]
"""

import time
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from anyascii import anyascii
from rapidfuzz import fuzz, process, utils
from sklearn.utils import gen_batches

from benchmarks.corpora import read
from benchmarks.measure import in_fresh_process, measure, print_table, run_parts
from sknlpsim import match_names
from sknlpsim.news.matching import _match, _table

N_PAIRS, THRESHOLD = 2000, 0.8
BANDS = (0.7, 0.8, 0.85, 0.9, 0.95, 1.0)


class Task(NamedTuple):
    left: list
    right: list
    truth: np.ndarray  # Each left name's position in `right`, or -1.


def ours(left, right):
    matches = match_names(left, right, threshold=0)
    return matches["right"], matches["score"]


def without_places(left, right):
    with (
        patch.object(_table, "place_of", lambda name: None),
        patch.object(_match, "_indexed", _match._indexed.__wrapped__),
    ):
        return ours(left, right)


def peer(left, right, scorer=fuzz.ratio):
    """One `cdist`, in blocks: at 100,000 names a side the whole would take 40 GB."""
    left, right = (
        [utils.default_process(anyascii(name)) for name in names]
        for names in (left, right)
    )
    best, scores = [], []
    for rows in gen_batches(len(left), 1000):
        ratios = process.cdist(left[rows], right, scorer=scorer)
        best.append(ratios.argmax(axis=1))
        scores.append(ratios[np.arange(len(ratios)), best[-1]] / 100)
    return np.concatenate(best), np.concatenate(scores)


def sorting_peer(left, right):
    return peer(left, right, fuzz.token_sort_ratio)


def weighted_peer(left, right):
    return peer(left, right, fuzz.WRatio)


METHODS = {
    "match_names": ours,
    "match_names, without places": without_places,
    "anyascii, ratio": peer,
    "anyascii, token_sort_ratio": sorting_peer,
    "anyascii, WRatio": weighted_peer,
}


def as_task(pairs):
    left, right = map(list, zip(*pairs, strict=True))
    return Task(left, right, np.arange(len(pairs)))


@cache
def person_pairs():
    pairs = defaultdict(dict)
    for record in read("news/names_wikidata_persons.jsonl.gz"):
        pairs[record["lang"]][record["name"], record["en"]] = None
    return {lang: list(pairs[lang]) for lang in ("ru", "ar", "he", "ko")}


def person_tasks():
    return {lang: as_task(pairs[:N_PAIRS]) for lang, pairs in person_pairs().items()}


def slavic_tasks():
    """Look up all other languages' spellings among one language's commonest ones."""
    records, tasks = read("news/names_slavic.jsonl.gz"), {}
    for lang in sorted({record["lang"] for record in records}):
        counts = defaultdict(Counter)
        for record in records:
            if record["lang"] == lang:
                counts[record["entity"]][record["name"]] += record["count"]
        position = {entity: index for index, entity in enumerate(counts)}
        queries = dict.fromkeys(
            (record["name"], position[record["entity"]])
            for record in records
            if record["lang"] != lang and record["entity"] in position
        )
        left, truth = zip(*queries, strict=True)
        right = [spellings.most_common(1)[0][0] for spellings in counts.values()]
        tasks[lang] = Task(list(left), right, np.array(truth))
    return tasks


def country_tasks():
    names = defaultdict(dict)
    for record in read("news/names_countries.jsonl.gz"):
        names[record["lang"]][record["entity"]] = record["name"]
    english = names.pop("en")
    return {
        lang: as_task([(own[code], english[code]) for code in english])
        for lang, own in names.items()
    }


def halved(task):
    """Take every other right name away, so that about half of the left have none."""
    truth = np.where(task.truth % 2, -1, task.truth // 2)
    return Task(task.left, task.right[::2], truth)


def print_found(tasks):
    def row(name, method):
        found = [np.mean(method(*task[:2])[0] == task.truth) for task in tasks.values()]
        return name, *found, np.mean(found), min(found)

    rows = (row(*item) for item in METHODS.items())
    print_table(["Share found", *tasks, "Mean", "Worst"], rows)


def persons():
    """Is a name's best match among 2,000 English ones its own?"""
    print_found(person_tasks())


def slavic():
    """People, places and organisations as the news inflects and shortens them."""
    print_found(slavic_tasks())


def countries():
    """The list of places and this set both come from CLDR."""
    print_found(country_tasks())


@cache
def halved_results(method):
    """Give each set's scores, which matches are right, and how many could be."""
    sets = {lang: [task] for lang, task in person_tasks().items()}
    sets["slavic"] = slavic_tasks().values()
    results = {}
    for name, tasks in sets.items():
        tasks = [*map(halved, tasks)]
        best, scores = np.hstack([method(*task[:2]) for task in tasks])
        truth = np.concatenate([task.truth for task in tasks])
        results[name] = scores, best == truth, np.sum(truth >= 0)
    return results


def threshold():
    """The default threshold, when half of the names have no match."""
    rows = []
    for name in "match_names", "anyascii, ratio":
        results = halved_results(METHODS[name])
        precision, recall = zip(
            *[
                (
                    right[scores >= THRESHOLD].mean(),
                    right[scores >= THRESHOLD].sum() / n,
                )
                for scores, right, n in results.values()
            ],
            strict=True,
        )
        for what, own in ("Precision", precision), ("Recall", recall):
            rows.append((f"{name}: {what}", *own, np.mean(own), min(own)))
    print_table(["", *results, "Mean", "Worst"], rows, 2)


def calibration():
    """Precision by score, and the number of matches, when half have no match."""

    def row(name, scores, right, _):
        band = np.digitize(scores, BANDS[:-1]) - 1
        own = [right[band == index] for index in range(len(BANDS) - 1)]
        return name, *(f"{part.mean():.2f} ({len(part)})" for part in own)

    rows = (row(name, *result) for name, result in halved_results(ours).items())
    print_table(["Set", *(f"{a:g} to {b:g}" for a, b in pairwise(BANDS))], rows)


def large_task(size):
    """Take the corpus's pairs, and beyond them join two of its single words."""
    by_lang, rng = person_pairs(), np.random.default_rng(0)
    pairs = [pair for own in by_lang.values() for pair in own]
    pairs = [pairs[index] for index in rng.permutation(len(pairs))[:size]]
    while len(pairs) < size:
        own = by_lang[("ru", "ar")[len(pairs) % 2]]
        first, last = (own[index] for index in rng.integers(len(own), size=2))
        pairs.append((f"{first[0]} {last[0]}", f"{first[1]} {last[1]}"))
    return as_task(pairs)


def timed(name, size, is_warm):
    task = large_task(size)
    if is_warm:
        METHODS[name](task.left[:100], task.right[:100])
    start = time.process_time()
    run = measure(METHODS[name], *task[:2])
    seconds = time.process_time() - start
    return seconds, round(run.megabytes), np.mean(run.result[0] == task.truth)


def speed():
    """CPU time on one core, in a new process. A first call also loads numba."""
    ours(["Anna"], ["Анна"])  # Compiled once for an installation.

    def rows():
        for size, calls in (15_000, ["first", "later"]), (100_000, ["first"]):
            base = in_fresh_process(timed, "anyascii, ratio", size, True)
            yield f"{size:,}", "anyascii, ratio", 1.0, *base
            for call in calls:
                is_warm = call == "later"
                own = in_fresh_process(timed, "match_names", size, is_warm)
                yield f"{size:,}", f"match_names, {call} call", own[0] / base[0], *own

    header = ["Names a side", "Method", "Over cdist", "Seconds", "Peak MB", "Found"]
    print_table(header, rows(), 2)


if __name__ == "__main__":
    quality = [persons, slavic, countries, threshold, calibration]
    run_parts(__doc__, [*quality, speed])
