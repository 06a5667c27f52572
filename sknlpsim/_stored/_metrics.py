"""Migrations of the learned metrics."""

from sknlpsim._stored._states import Migrations, State, defaults


def _hide_components(state: State) -> State:
    if "components_" in state:
        state |= {"_components": state.pop("components_"), "_columns": None}
    return state


MIGRATIONS: Migrations = {
    ("MetricLearner", 2): _hide_components,
    ("PosteriorEmbedding", 2): defaults(_columns=None),
}
