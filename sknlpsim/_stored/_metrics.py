"""Migrations of the learned metrics."""

from sknlpsim._stored._states import Migrations, State, defaults


def _hide_components(state: State) -> State:
    if "components_" in state:
        state |= {"_components": state.pop("components_"), "_columns": None}
    return state


def _weigh_rows(state: State) -> State:
    """Every row weighed 1, and nothing was kept of those without a label."""
    if moments := state.get("_moments"):
        state["_moments"] = moments | {"masses": moments["sizes"].astype(float)}
    if "_moments" in state:
        state |= {"_unlabelled": None, "_marks_with_minus_one": False}
    return state


MIGRATIONS: Migrations = {
    ("MetricLearner", 2): _hide_components,
    ("MetricLearner", 3): _weigh_rows,
    ("PosteriorEmbedding", 2): defaults(_columns=None),
}
