"""Migrations of documents, and of the vectorizers and affinities of news."""

import numpy as np

from sknlpsim._stored._states import Migrations, State, defaults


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


def _freeze(state: State) -> State:
    """Drop what a document had worked out."""
    given = ("text", "given_lang", "entities", "sentences", "title", "date")
    unknown = dict.fromkeys(("times", "speakers", "id", "source", "given_format"))
    unknown |= {"columns": {}, "_place": "the document"}
    return {name: state[name] for name in given} | unknown


def _weigh_cases(state: State) -> State:
    if vocabulary := state.get("_vocabulary"):
        vocabulary["cases"] = {
            lang: {"hashes": None, "words": words, "balances": np.ones(len(words))}
            for lang, words in vocabulary.pop("ordinary").items()
        }
    return state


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


def _judge_relatively(state: State) -> State:
    if "_calibration" in state:
        state["_calibration"]["is_relative"], state["n_appended_"] = True, 0
    return state | {"relative": True}


MIGRATIONS: Migrations = {
    ("BaseAffinity", 1): _add_days,
    ("CognateNEVectorizer", 1): defaults(places=True),
    ("CrossLingualAffinity", 1): _gather_cross_lingual,
    ("Document", 1): defaults(title=None, date=None),
    ("NESMAffinity", 1): _gather_nesm,
    ("CognateNEVectorizer", 2): _weigh_cases,
    ("CrossLingualAffinity", 2): _add_ordinary_means,
    ("Document", 2): _freeze,
    ("DocumentVectorizer", 2): defaults(_day_first=None, _background=None),
    ("SkeletonNgramVectorizer", 2): lambda state: {
        name: value for name, value in state.items() if name != "_reads_pairs"
    },
    ("CrossLingualAffinity", 3): _judge_relatively,
}
