"""From format 1, of release 0.1, to format 2."""

import sys
from importlib import import_module
from itertools import product

import numpy as np

from sknlpsim._core.arrays import members_of
from sknlpsim._stored import State

# Format 1 named each object by its private module. These now stand for those.
_OLD_MODULES = {
    "news": (
        "news._cognates news._cross_lingual news._nesm news._stories "
        "news._text_vectorizers news._union news._vectorizer"
    ),
    "segmentation": (
        "segmentation._c99 segmentation._c99_hdp segmentation._hdp "
        "segmentation._passages segmentation._topic"
    ),
    "sentiment": "text._sentiment",
    "summarization": (
        "summarization._classy summarization._coverage summarization._dataset "
        "summarization._extraction summarization._features summarization._polyu "
        "summarization._learned_coverage summarization._regressor summarization._topics"
    ),
    "summarization.topics._analysis": "summarization._analysis",
    "summarization.topics._parsing": "summarization._parsing",
}


def alias_old_modules() -> None:
    """Let pickle find the modules that format 1 names."""
    for new, old_names in _OLD_MODULES.items():
        for old in old_names.split():
            sys.modules[f"sknlpsim.{old}"] = import_module(f"sknlpsim.{new}")


def _add_days(state: State) -> State:
    if "_fit_languages" in state:
        state["_fit_days"] = np.full(len(state["_fit_languages"]), np.nan)
    return state


def _gather_nesm(state: State) -> State:
    if "_postings" in state:
        state["_model"] = _take(
            state, "weights postings", categories="category_of", maxima="divisors"
        )
    return state


def _gather_cross_lingual(state: State) -> State:
    if "_scales" in state:
        centred = _take(state, "means is_dense dense_features", terms="centring")
        state["_centred"] = centred | {"features": state["_fit_features"]}
        state["_calibration"] = _take(state, "offsets gains scales") | {
            "days": state["_fit_days"],
            "time_scale": None,
            "chance_features": 0,
        }
        state["_index"] = (
            _take(state, "rarity", postings="index") if "_index" in state else None
        )
    return state | {"time_scale": None}


def _take(state: State, same: str, **renamed: str) -> State:
    """Move private attributes into a dict."""
    names = {name: name for name in same.split()} | renamed
    return {new: state.pop(f"_{old}") for new, old in names.items()}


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


def _name_term_features(state: State) -> State:
    of_terms = "share near_query use_rate used keyness"
    if "regressor_" in state:
        state["_feature_names"] = [
            *_names("is_pair count document_share with_query far_query best_match"),
            *_names("near_query_lift seen share_of_first share_of_last"),
            *_names(f"use_rate_product {of_terms}"),
            *_names("mean", "position length personal question quoted"),
            *(
                f"{stem}_{name}"
                for name in _names(f"is_content in_query {of_terms}")
                for stem in ("first", "last")
            ),
        ]
    return state


def _name_gap_features(state: State) -> State:
    state["learn_boundaries"] = True
    if "_model" in state:
        state["validation_pk_"] = {}
    if not (model := state.get("_model")):
        return state
    sources = "stems" if state["vectorizer_"] is None else "stems vectors"
    names = [
        *_names(sources, "cosine", "1 2 4 8 16", "root z dip"),
        *_names("odds", "1 2 5", "arcsinh positive dip"),
        *_names(
            "length is_short opens_chain closes_chain just_used used_next returns "
            "commonest_stems opening_stems mean_frequency unique_stems",
            "2_before before after 2_after",
        ),
        *_names("start end", "log_distance within_1 within_3 within_10"),
        "log_sentences",
    ]
    weights = dict(zip(names, model["measure_weights"].tolist(), strict=True))
    return state | {"_model": {**model, "measure_weights": weights}}


def _names(*parts: str) -> list[str]:
    """Join one word of each part in every way, the last part varying fastest."""
    return ["_".join(words) for words in product(*map(str.split, parts))]


MIGRATIONS = {
    "BaseAffinity": _add_days,
    "CognateNEVectorizer": lambda state: state | {"places": True},
    "CrossLingualAffinity": _gather_cross_lingual,
    "Document": lambda state: state | {"title": None, "date": None},
    "LearnedCoverageScorer": _name_term_features,
    "NESMAffinity": _gather_nesm,
    "OpinionSummarizer": lambda state: state | {"sentiment": None},
    "StoryClusterer": _add_feed,
    "TopicSegmenter": _name_gap_features,
}
