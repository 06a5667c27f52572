"""Migrations of the segmenters."""

from sknlpsim._stored._states import Migrations, State, defaults, joined_names


def _name_gap_features(state: State) -> State:
    state["learn_boundaries"] = True
    if "_model" in state:
        state["validation_pk_"] = {}
    if not (model := state.get("_model")):
        return state
    sources = "stems" if state["vectorizer_"] is None else "stems vectors"
    names = [
        *joined_names(sources, "cosine", "1 2 4 8 16", "root z dip"),
        *joined_names("odds", "1 2 5", "arcsinh positive dip"),
        *joined_names(
            "length is_short opens_chain closes_chain just_used used_next returns "
            "commonest_stems opening_stems mean_frequency unique_stems",
            "2_before before after 2_after",
        ),
        *joined_names("start end", "log_distance within_1 within_3 within_10"),
        "log_sentences",
    ]
    weights = dict(zip(names, model["measure_weights"].tolist(), strict=True))
    return state | {"_model": {**model, "measure_weights": weights}}


def _no_habits(state: State) -> State:
    return state | {"_habits": None} if "_model" in state else state


MIGRATIONS: Migrations = {
    ("TopicSegmenter", 1): _name_gap_features,
    ("BaseSegmenter", 2): defaults(output="segments"),
    ("TopicSegmenter", 2): defaults(min_words=None),
    ("TopicSegmenter", 3): _no_habits,
}
