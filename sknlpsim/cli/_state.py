"""The file that carries stories from one run to the next."""

import os
import pickle
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict

from sknlpsim.news import StoryClusterer


class State(TypedDict):
    """A plain dict, whose model carries the format version."""

    model: StoryClusterer
    sources: dict[int, str]  # By index, the name of each article.
    day_first: bool | None


def load_state(path: Path | None) -> State:
    """Open a state, or start one where the file is absent or empty."""
    if path is not None and not path.resolve().parent.is_dir():
        raise ValueError(f"{path}: its folder does not exist.")
    if path is None or not path.exists() or not path.stat().st_size:
        return State(model=StoryClusterer(), sources={}, day_first=None)
    with path.open("rb") as file:
        try:
            state = pickle.load(file)
        except Exception as error:  # Other bytes can make pickle raise anything.
            raise ValueError(f"{path} is no state that can be read: {error}") from None
    if not (isinstance(state, dict) and state.keys() >= State.__required_keys__):
        raise ValueError(f"{path} is no state of 'sknlpsim cluster'.")
    return State(**state)  # type: ignore[typeddict-item]


@contextmanager
def saving_state(path: Path | None, state: State) -> Iterator[None]:
    """Write the state aside, and put it in place once the block has printed.

    So a run that dies at any point leaves the old state, and can simply be repeated.
    """
    if path is None:
        yield
        return
    path = path.resolve()
    with TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as file:
            pickle.dump(state, file)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        yield
        sys.stdout.flush()
        draft.replace(path)
