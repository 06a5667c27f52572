"""Migrations of StoryClusterer."""

from collections import Counter
from itertools import chain

import numpy as np

from sknlpsim._core.arrays import members_of, membership
from sknlpsim._stored._states import Migrations, State


def _add_feed(state: State) -> State:
    """Format 1 had no dates, no copies and no window."""
    state |= {"time_scale": None, "window": None}
    if "labels_" not in state:
        return state
    labels, records = state["labels_"], state.pop("_documents")
    no_dates = np.full(state["n_clusters_"], np.datetime64("NaT", "s"))
    return state | {
        "strengths_": None,
        "duplicate_of_": np.full(len(labels), -1),
        "_window": {
            "records": records,
            "rows": np.arange(len(labels)),
            "days": np.full(len(labels), np.nan),
            "y": None,
            "now": np.nan,
            "day_first": None,
        },
        "_fitted": {
            "labels": labels,
            "stories": np.arange(len(no_dates)),
            "groups": None,
            "boilerplate": {"pieces": [], "openings": {}},
        },
        "_table": {
            "names": state["story_names_"],
            "central": state["central_documents_"],
            "headline": None,
            "languages": [
                sorted({records[row]["lang"] for row in members})
                for members in members_of(labels)
            ],
            "first_date": no_dates,
            "last_date": no_dates,
        },
    }


def _gather_feed(state: State) -> State:
    """What release 0.2 opened from format 1 and stored again lacks some attributes."""
    state = {"encoder": None} | state
    if "labels_" not in state:
        return state
    state["_encoder_name"] = None
    window, fitted, table = (state.pop(key) for key in ("_window", "_fitted", "_table"))
    window["records"] = [{"date": None} | record for record in window["records"]]
    now, n_stories = window.pop("now"), state["n_clusters_"]
    state["merged_into_"] = np.arange(n_stories)
    table |= {
        "merged_into": state["merged_into_"],
        "added": np.zeros(n_stories, int),
        "n_earlier": n_stories,
    }
    # A language that has left the window must still have a rank.
    languages = Counter(chain(*table["languages"]))
    languages.update(record["lang"] for record in window["records"])
    state["_feed"] = window | {
        "analysis": None,
        "clock": {"now": now, "settled": now, "arrivals": window["days"][-30:]},
        "boilerplate": fitted["boilerplate"],
        "languages": dict(languages),
        "stories": table,
        "labels": fitted["stories"][fitted["labels"]],
        "groups": fitted["groups"],
    }
    return state


def _part_feed(state: State) -> State:
    """Give the table and the affinity what the feed held for them."""
    state |= {"link": None, "memory": None, "headline_lang": None}
    if "labels_" not in state:
        return state
    feed, labels, strengths = state["_feed"], state["labels_"], state.get("strengths_")
    node_stories, groups, analysis = (
        feed.pop("labels"),
        feed.pop("groups"),
        feed["analysis"],
    )
    feed["boilerplate"]["openings"] = {}  # They were counts; the next batch finds them.
    feed["n_background"] = 700 if feed.pop("n_others", None) == 2_000 else 0
    # A node that has left the window is known by its story alone, so another article of
    # that story stands in for it.
    gone = np.delete(np.arange(len(labels)), feed["rows"])
    stand_ins = np.array(state["central_documents_"])
    stand_ins[state["merged_into_"][labels[gone]]] = gone
    nodes = (
        stand_ins[node_stories]
        if len(node_stories) > len(feed["rows"])
        else feed["rows"]
    )
    if analysis:
        lowest = np.full((len(feed["rows"]), 32), 2**32 - 1, np.uint32)
        for row, shingles in zip(lowest, analysis["shingles"], strict=True):
            row[: len(shingles)] = shingles[:32]
        analysis["shingles"] = lowest
        places, links = analysis.pop("places"), analysis.pop("links")
        nodes[places], spread = (
            feed["rows"],
            membership(places, len(nodes)).T.astype("f4"),
        )
        edges = (spread @ links["edges"] @ spread.T).tocsr()
        state["affinity_"]._links = {
            "edges": edges,
            "best": spread @ links["best"],
        }
    by_story = membership(np.unique(node_stories)).T
    # Only the window's articles are known by date and language.
    dates = np.full(len(labels), np.datetime64("NaT", "s"))
    languages = np.full(len(labels), "", object)
    dates[feed["rows"]] = [record["date"] for record in feed["records"]]
    languages[feed["rows"]] = [record["lang"] for record in feed["records"]]
    state["_table"] = feed.pop("stories") | {
        "dates": dates,
        "article_languages": languages.astype(str),
        "taught": np.zeros(len(labels), bool),
        "named": {},
        "headline_lang": None,
        "apart": np.empty((0, 2), int),
        "labels": labels,
        "duplicate_of": state["duplicate_of_"],
        "strengths": np.full(len(labels), np.nan) if strengths is None else strengths,
        "groups": groups and {name: by_story @ sums for name, sums in groups.items()},
    }
    return state | {
        "_feed": feed | {"nodes": nodes, "n_seen": len(labels), "wording": None}
    }


MIGRATIONS: Migrations = {
    ("StoryClusterer", 1): _add_feed,
    ("StoryClusterer", 2): _gather_feed,
    ("StoryClusterer", 3): _part_feed,
}
