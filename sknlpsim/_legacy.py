"""All that exists only to open the files of earlier releases."""

import sys
from copy import copy
from importlib import import_module
from itertools import product

import numpy as np

from sknlpsim._core.arrays import IntArray, Sparse, members_of, membership
from sknlpsim._storage import MIGRATIONS, OLD_FORMULAS, State
from sknlpsim.news._articles import read_articles
from sknlpsim.news.affinity._base import BaseAffinity
from sknlpsim.news.affinity._cross_lingual import CrossLingualAffinity
from sknlpsim.news.affinity._nesm import NESMAffinity
from sknlpsim.news.features._names import CognateNEVectorizer
from sknlpsim.news.stories._boilerplate import Boilerplate
from sknlpsim.news.stories._clusterer import StoryClusterer
from sknlpsim.news.stories._copies import NO_COPY
from sknlpsim.news.stories._descriptions import headline_of, with_rows
from sknlpsim.news.stories._linkage import (
    edge_weights,
    measure_groups,
    member_strengths,
)
from sknlpsim.news.stories._window import empty_window
from sknlpsim.segmentation.cohesion._segmenter import TopicSegmenter
from sknlpsim.sentiment._classifier import PolarityClassifier
from sknlpsim.summarization._summarizer import OpinionSummarizer
from sknlpsim.summarization.scorers._learned_coverage import LearnedCoverageScorer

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


def register() -> None:
    """Let pickle find the old modules, and estimators their migrations."""
    for new, old_names in _OLD_MODULES.items():
        for old in old_names.split():
            sys.modules[f"sknlpsim.{old}"] = import_module(f"sknlpsim.{new}")
    MIGRATIONS[1] = {
        BaseAffinity: _add_days,
        CognateNEVectorizer: _add_places,
        CrossLingualAffinity: _gather_cross_lingual,
        LearnedCoverageScorer: _name_term_features,
        NESMAffinity: _gather_nesm,
        OpinionSummarizer: _add_sentiment,
        StoryClusterer: _add_feed,
        TopicSegmenter: _keep_boundary_model,
    }
    OLD_FORMULAS["reach"] = _closeness_within_reach


def _add_days(state: State) -> None:
    if "_fit_languages" in state:
        state["_fit_days"] = np.full(len(state["_fit_languages"]), np.nan)


def _add_places(state: State) -> None:
    state["places"] = True


def _gather_nesm(state: State) -> None:
    if "_postings" in state:
        state["_model"] = _take(
            state, "weights postings", categories="category_of", maxima="divisors"
        )


def _gather_cross_lingual(state: State) -> None:
    state["time_scale"] = None
    if "_scales" in state:
        centred = _take(state, "means is_dense dense_features", terms="centring")
        state["_centred"] = centred | {"features": state["_fit_features"]}
        state["_calibration"] = _take(state, "offsets gains scales")
        state["_calibration"] |= {
            "days": state["_fit_days"],
            "time_scale": None,
            "chance_features": 0,
        }
        state["_index"] = (
            _take(state, "rarity", postings="index") if "_index" in state else None
        )


def _take(state: State, same: str, **renamed: str) -> State:
    """Move private attributes into a dict."""
    names = {name: name for name in same.split()} | renamed
    return {new: state.pop(f"_{old}") for new, old in names.items()}


def _add_feed(state: State) -> None:
    state |= {"time_scale": None, "window": None}
    if "labels_" not in state:
        return
    labels, records = state["labels_"], state.pop("_documents")
    n_stories, no_days = state["n_clusters_"], np.full(len(labels), np.nan)
    rows = np.arange(len(labels))
    state["_window"] = {
        **empty_window(),
        "records": records,
        "rows": rows,
        "days": no_days,
    }
    state["_fitted"] = {
        "labels": labels,
        "stories": np.arange(n_stories),
        "groups": None,
        "days": no_days,
        "boilerplate": Boilerplate(pieces=[], openings={}),
        "formula": "reach",
    }
    affinity = copy(state["affinity_"]).set_params(n_jobs=None, verbose=0)
    weights = edge_weights(affinity._graph(affinity._fitted))
    groups = measure_groups(weights, labels)
    state["strengths_"] = member_strengths(weights, labels, groups)
    state["duplicate_of_"] = np.full(len(labels), NO_COPY)
    central = state["central_documents_"]
    leads, _ = read_articles([records[row] for row in central])
    state["_table"] = with_rows(None, n_stories) | {
        "names": state["story_names_"],
        "central": central,
        "headline": [*map(headline_of, leads)],
        "languages": [
            sorted({records[row]["lang"] for row in members})
            for members in members_of(labels)
        ],
    }


def _closeness_within_reach(similarities: Sparse, labels: IntArray, _: None) -> Sparse:
    """Format 1 averaged over at most 12 articles, and discounted few of them."""
    totals = similarities @ membership(labels)
    n_pairs = np.minimum(np.bincount(labels)[totals.indices], 12)
    totals.data = (totals.data / n_pairs) ** (1 + 1 / n_pairs)
    return totals


def _add_sentiment(state: State) -> None:
    state["sentiment"] = None
    if "scorer_" in state:
        classifier = PolarityClassifier(lexicon=state["lexicon_"] or None).fit([""])
        is_english = not hasattr(state["lexicon"], "items")
        classifier._lexicons["is_english"] = is_english
        state["sentiment_"] = classifier


def _name_term_features(state: State) -> None:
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


def _keep_boundary_model(state: State) -> None:
    state["learn_boundaries"] = True
    if "_model" in state:
        state["validation_pk_"] = {}
    _name_gap_features(state)


def _name_gap_features(state: State) -> None:
    if not (model := state.get("_model")):
        return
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
    state["_model"] = {**model, "measure_weights": weights}


def _names(*parts: str) -> list[str]:
    """Join one word of each part in every way, the last part varying fastest."""
    return ["_".join(words) for words in product(*map(str.split, parts))]
