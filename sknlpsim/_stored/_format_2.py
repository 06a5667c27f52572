"""From format 2, of release 0.2, to format 3.

What release 0.2 opened from format 1 and stored again lacks some attributes.
"""

from collections import Counter
from copy import copy
from itertools import chain

import numpy as np

from sknlpsim._core.arrays import safe_divide
from sknlpsim._stored import State
from sknlpsim.news._articles import read_articles
from sknlpsim.news.stories._descriptions import headline_of
from sknlpsim.news.stories._linkage import (
    count_others,
    edge_weights,
    measure_groups,
    member_strengths,
)
from sknlpsim.sentiment import PolarityClassifier
from sknlpsim.summarization.features._term_table import hash_stems
from sknlpsim.summarization.topics._analysis import function_words
from sknlpsim.text import stem
from sknlpsim.text._characters import word_hashes
from sknlpsim.text._codes import base_language
from sknlpsim.text._documents import Document


def _freeze(state: State) -> State:
    given = {name: state[name] for name in ("entities", "sentences", "title", "date")}
    return vars(Document(state["text"], lang=state["given_lang"], **given))


def _rename_languages(state: State) -> State:
    """Format 1 knew some languages by codes that are now aliases."""
    if "languages_" in state:
        known = state["languages_"].tolist()
        renamed = [a if (b := base_language(a)) in known else b for a in known]
        state["languages_"] = np.array(renamed)
    return state


def _weigh_cases(state: State) -> State:
    if vocabulary := state.get("_vocabulary"):
        vocabulary["cases"] = {
            lang: {
                "hashes": np.sort(word_hashes(words)),
                "balances": np.ones(len(words)),
            }
            for lang, words in vocabulary.pop("ordinary").items()
        }
    return state


def _add_background(state: State) -> State:
    return state | {"_background": None} if "idf_" in state else state


def _add_ordinary_means(state: State) -> State:
    """Each row has lost all of its language's mean, and knew no ordinary text."""
    if "_centred" not in state:
        return state
    means, terms = state["_centred"]["means"], state["_centred"]["terms"]
    n_means = len(means["products"])
    means["columns"].resize(means["columns"].shape[0], 2 * n_means)
    means["products"] = np.pad(means["products"], (0, n_means))
    for name in ("along_means", "centred_along_means"):
        terms[name] = np.pad(terms[name], [(0, 0), (0, n_means)])
    terms["blend"] = np.tile([1.0, 0.0], (len(terms["languages"]), 1))
    del state["_calibration"]["offsets"]
    state["_calibration"].pop("chance_features", None)
    return state


def _gather_feed(state: State) -> State:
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


def _add_familiarity(state: State) -> State:
    if "regressor_" in state and "_focus" not in state:
        # For each content word of a topic, the share of the other topics that hold it.
        codes, (holders, uses, *_) = state["_codes"], state["_totals"].T
        ignored = hash_stems(stem([*function_words("en")], "en")) << 32
        uses = uses * (codes.astype(np.uint32) == 0) * ~np.isin(codes, ignored)
        share = safe_divide(uses @ (holders - 1), uses.sum() * (state["n_topics_"] - 1))
        # Its topics' focus is lost, so take the lowest, which distrusts no topic.
        state |= {"_familiarity": float(share), "_focus": 0.2}
    if "regressor_" in state:  # So is the length of its documents.
        state = {"_had_short_documents": [False, True]} | state
    return state


def _add_sentiment(state: State) -> State:
    if not state.pop("_prefers_substance", False) and "scorer_" in state:
        # The stored words stand in for a lexicon whose file may be gone.
        is_default = isinstance(state["lexicon"], str) and state["lexicon"] == "vader"
        words = None if is_default else state["lexicon_"] or None
        state["sentiment_"] = PolarityClassifier(lexicon=words).fit([""])
    return state


def _keep_added_words(state: State) -> State:
    """A classifier held each bundled file, and after a blank line the user's."""
    if "_lexicons" in state:
        sources = state["_lexicons"]["sources"].items()
        added = {lang: f"\n{text}".partition("\n\n")[2] for lang, text in sources}
        state["_lexicons"] |= {
            "sources": {k: text for k, text in added.items() if text}
        }
        state |= {"_encoder": None, "_axes": None}
    return {"encoder": None} | state


MIGRATIONS = {
    "BaseAffinity": _rename_languages,
    "BaseSegmenter": lambda state: {"output": "segments"} | state,
    "CognateNEVectorizer": _weigh_cases,
    "CrossLingualAffinity": _add_ordinary_means,
    "Document": _freeze,
    "DocumentVectorizer": lambda state: {"_day_first": None} | _add_background(state),
    "LearnedCoverageScorer": _add_familiarity,
    "MetricLearner": lambda state: (
        {"_components": state.pop("components_"), "_columns": None} | state
        if "components_" in state
        else state
    ),
    "OpinionSummarizer": _add_sentiment,
    "PolarityClassifier": _keep_added_words,
    "PosteriorEmbedding": lambda state: {"_columns": None} | state,
    "SkeletonNgramVectorizer": lambda state: {
        name: value for name, value in state.items() if name != "_reads_pairs"
    },
    "StoryClusterer": _gather_feed,
    "TopicSegmenter": lambda state: {"min_words": None} | state,
}
