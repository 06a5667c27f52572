"""What a user says of stories, as changes to the table. Each returns a new table."""

from collections import Counter
from collections.abc import Hashable
from copy import copy
from numbers import Integral, Real
from typing import Any

import numpy as np

from sknlpsim._core.arrays import IntArray
from sknlpsim._core.checks import is_collection, is_missing, unexpected
from sknlpsim._core.labelled_rows import UNLABELLED
from sknlpsim._core.numbering import numbered
from sknlpsim.news.stories._copies import NO_COPY
from sknlpsim.news.stories._feed import Batch
from sknlpsim.news.stories._graph import Nodes
from sknlpsim.news.stories._merging import Start
from sknlpsim.news.stories._table import (
    StoryTable,
    absorb,
    describe,
    describe_by,
    stories_of,
    widen,
    with_rows,
)
from sknlpsim.text._dates import NO_DATE

Labels = dict[int, str]  # By article.


def read_labels(labels: Any, n_articles: int) -> Labels:
    """Spell each label as text, so that 7, 7.0 and "7" are one."""
    if labels is None:
        return {}
    if not is_collection(labels) or len(getattr(labels, "shape", [0])) != 1:
        raise unexpected("labels", labels, "a story's name or None for each article")
    if len(labels := list(labels)) != n_articles:
        raise ValueError(
            f"labels has {len(labels)} entries, but X has {n_articles} articles. Give "
            "None for each article without a label."
        )
    spelled = {}
    for row, label in enumerate(labels):
        if not isinstance(label, Hashable):
            raise unexpected(f"labels[{row}]", label, "a string, a number or None")
        if not is_missing(label):
            spelled[row] = _as_text(label)
    return {row: label for row, label in spelled.items() if label != str(UNLABELLED)}


def _as_text(label: Any) -> str:
    is_number = isinstance(label, Real)
    return str(int(label) if is_number and not label % 1 else label).strip()


def read_numbers(given: Any, name: str, kind: str, count: int) -> IntArray:
    """Check the number of one story or article, or those of several."""
    numbers: list[Any] = list(given) if is_collection(given) else [given]
    for number in numbers or [given]:
        is_whole = isinstance(number, Integral) and not isinstance(number, bool)
        if not (is_whole and 0 <= number < count):
            raise ValueError(
                f"{name} is {number!r}, but there is no such {kind}: they are "
                f"numbered from 0 to {count - 1}."
            )
    return np.array(numbers, int)


def start_of(
    table: StoryTable, batch: Batch, labels: Labels, places: dict[int, int]
) -> tuple[Start, IntArray, Labels]:
    """Group a batch's originals by their earlier stories and their labels.

    `labels` and `places` in stories are by row of the batch. Also give each original's
    earlier story or -1, and the labels that this start will meet, by article.
    """
    n_seen, named = len(table["labels"]), named_stories(table)
    is_earlier = batch.rows < n_seen
    pinned = np.full(len(batch.rows), -1)
    pinned[is_earlier] = stories_of(table, batch.rows[is_earlier])
    for row, story in places.items():
        if batch.duplicate_of[row] == NO_COPY:
            pinned[batch.original_of[row]] = table["merged_into"][story]
    taken, label_of = {*named.values()}, dict[int, str]()
    # A copy speaks for its original only where that has no label of its own.
    for row in sorted(labels, key=lambda row: batch.duplicate_of[row] != NO_COPY):
        node, label = int(batch.original_of[row]), labels[row]
        if pinned[node] < 0:
            label_of.setdefault(node, label)
        elif label not in named and pinned[node] not in taken:
            named[label], label_of[node] = pinned[node], label
            taken.add(pinned[node])
    keys: list[Any] = [*range(len(pinned))]
    for node, label in label_of.items():
        pinned[node], keys[node] = named.get(label, -1), label
    earlier, groups = np.unique(pinned[pinned >= 0]), np.zeros_like(pinned)
    groups[pinned >= 0] = np.searchsorted(earlier, pinned[pinned >= 0])
    free = np.flatnonzero(pinned < 0)
    groups[free] = len(earlier) + numbered([keys[node] for node in free])[1]
    is_named = np.isin(pinned, [*taken])
    is_named[[*label_of]] = True
    apart = table["merged_into"][table["apart"]]
    apart = np.searchsorted(earlier, apart[np.isin(apart, earlier).all(axis=1)])
    met = {int(batch.rows[node]): label for node, label in label_of.items()}
    return Start(groups, len(earlier), is_named, apart), pinned, met


def named_stories(table: StoryTable) -> dict[str, int]:
    """Give the story that each label stands for today."""
    return {label: int(table["merged_into"][s]) for label, s in table["named"].items()}


def with_labels(table: StoryTable, labels: Labels) -> StoryTable:
    """Bring the articles of each label into its story, and mark them as taught.

    A new label takes the story that holds most of its articles, unless another has it.
    """
    members: dict[str, list[int]] = {}
    for article, label in labels.items():
        members.setdefault(label, []).append(article)
    table, named = draft_of(table), named_stories(table)
    taken = {*named.values()}
    for label, own in sorted(members.items(), key=lambda item: -len(item[1])):
        stories = stories_of(table, articles := np.array(own))
        if label not in named:
            free = Counter(story for story in stories.tolist() if story not in taken)
            named[label] = max(free, key=free.__getitem__, default=len(table["names"]))
            taken.add(named[label])
        if (stories != named[label]).any():
            table = _reassigned(table, articles[stories != named[label]], named[label])
    table["taught"][[*labels]] = True
    return table | {"named": named}


def merged(table: StoryTable, stories: IntArray) -> StoryTable:
    """Make two stories one, under the older number."""
    table, (older, newer) = draft_of(table), np.sort(table["merged_into"][stories])
    absorb(table, np.array([newer]), np.array([older]))
    table["taught"] |= stories_of(table, slice(None)) == older
    return _recounted(table)


def moved(table: StoryTable, articles: IntArray, story: int | None) -> StoryTable:
    """Put articles and their copies into a story, and part it from those they leave."""
    table, everyones = draft_of(table), stories_of(table, slice(None))
    left = np.unique(everyones[articles])
    is_going = np.isin(table["duplicate_of"], articles)
    is_going[articles] = True
    if story is not None:
        target = table["merged_into"][story]
    else:  # A story that goes as a whole is already on its own.
        is_whole = len(left) == 1 and is_going[everyones == left[0]].all()
        target = left[0] if is_whole else len(table["names"])
    table["taught"] |= np.isin(everyones, [*left, target])
    return _reassigned(table, np.flatnonzero(is_going & (everyones != target)), target)


def redescribed(table: StoryTable, before: StoryTable, nodes: Nodes) -> IntArray:
    """Describe, in place, the stories that differ from those `before`; list them."""
    now, then = stories_of(table, slice(None)), stories_of(before, slice(None))
    changed = np.intersect1d(np.append(now[now != then], then[now != then]), now)
    describe(table, nodes, changed)
    # A copy that has left its original has no text of its own, and borrows that one's.
    for story in changed:
        first = np.argmax(now == story)
        original = np.flatnonzero(nodes.rows == before["duplicate_of"][first])
        if not table["headline"][story] and len(original):
            alone = np.arange(len(nodes.rows))
            describe_by(table, nodes, alone, original, np.array([story]))
            table["central"][story] = first
    return changed


def with_own_coverage(table: StoryTable, story: int) -> None:
    """Let a story that has lost articles keep only what the rest bear out, in place."""
    members = np.flatnonzero(stories_of(table, slice(None)) == story)
    if table["central"][story] not in members:
        table["names"][story], table["headline"][story] = [], ""
        table["central"][story] = members[0] if len(members) else NO_COPY
    if (table["article_languages"][members] != "").all():
        table["first_date"][story] = table["last_date"][story] = NO_DATE
        table["languages"][story] = []
        widen(table, members)


def draft_of(table: StoryTable) -> StoryTable:
    """Copy a table, to change it in place."""
    columns: Any = {name: copy(column) for name, column in table.items()}
    return columns


def _reassigned(table: StoryTable, articles: IntArray, target: int) -> StoryTable:
    """Change a draft."""
    if target == len(table["names"]):
        added, n_earlier = np.append(table["added"], 0), table["n_earlier"]
        table = with_rows(table, target + 1)
        table["added"], table["n_earlier"] = added, n_earlier
        table["central"][target] = articles[0]
    left = np.unique(stories_of(table, articles))
    table["labels"][articles] = target
    stories, originals = stories_of(table, slice(None)), table["duplicate_of"]
    is_parted = (originals != NO_COPY) & (stories[originals] != stories)
    table["duplicate_of"][is_parted] = NO_COPY
    table["strengths"][articles] = table["strengths"][is_parted] = 0
    for story in left:
        if story in stories:
            table["apart"] = np.vstack([table["apart"], [story, target]])
            with_own_coverage(table, story)
        else:
            absorb(table, np.array([story]), np.array([target]))
    widen(table, articles)
    return _recounted(table)


def _recounted(table: StoryTable) -> StoryTable:
    """Count the latest call's articles for the stories that they are now in."""
    latest = stories_of(table, slice(len(table["labels"]) - table["added"].sum(), None))
    return table | {"added": np.bincount(latest, minlength=len(table["names"]))}
