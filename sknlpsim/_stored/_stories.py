"""Migrations of StoryClusterer."""

from collections import Counter
from copy import copy
from itertools import chain

import numpy as np

from sknlpsim._core.arrays import members_of
from sknlpsim._stored._states import Migrations, State


def _add_feed(state: State) -> State:
    """Leave as None what must be computed; the next step does, by today's code."""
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
    from sknlpsim.news._articles import read_articles
    from sknlpsim.news.stories._descriptions import headline_of
    from sknlpsim.news.stories._linkage import (
        count_others,
        edge_weights,
        measure_groups,
        member_strengths,
    )

    state = {"encoder": None} | state
    if "labels_" not in state:
        return state
    state["_encoder_name"] = None
    window, fitted, table = (state.pop(key) for key in ("_window", "_fitted", "_table"))
    labels, groups = fitted["labels"], fitted["groups"]
    n_others = count_others(None)
    if groups is None:
        affinity = copy(state["affinity_"]).set_params(n_jobs=None, verbose=0)
        weights = edge_weights(affinity._graph(affinity._fitted))
        groups = measure_groups(weights, labels)
        if state.get("strengths_") is None:
            state["strengths_"] = member_strengths(weights, labels, groups, n_others)
    if table["headline"] is None:
        leads = read_articles([window["records"][row] for row in table["central"]])
        table["headline"] = [headline_of(leads, row) for row in range(len(leads))]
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
        "labels": fitted["stories"][labels],
        "groups": groups,
        "n_others": n_others,
    }
    return state


MIGRATIONS: Migrations = {
    ("StoryClusterer", 1): _add_feed,
    ("StoryClusterer", 2): _gather_feed,
}
