"""Load a sentence model once a process, and tell one model from another."""

import os
import sys
import weakref
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import joblib

# For each object in use, what its vectors are filed under and a reference to it.
_NAMES: dict[int, tuple[str, Any]] = {}
# False while a model is named by a file, and not by the user.
MAY_DOWNLOAD = ContextVar("may_download", default=True)


def is_named(model: Any) -> bool:
    """Whether a model is given by its name or its folder."""
    return isinstance(model, str | os.PathLike)


def loaded(model: Any) -> Any:
    """Give the object that encodes."""
    return _load(os.fspath(model), identity_of(model)) if is_named(model) else model


def identity_of(model: Any) -> str:
    """Name a model by what it is, so that its vectors are never taken for another's."""
    if not is_named(model):
        return _name_object(model)
    if not (folder := Path(model).expanduser()).is_dir():
        return os.fspath(model)
    files = {
        path: path.stat() for path in folder.resolve().rglob("*") if path.is_file()
    }
    return joblib.hash(
        sorted((str(p), s.st_size, s.st_mtime) for p, s in files.items())
    )


def _name_object(model: Any) -> str:
    """Hash an object when it is first seen; what it later logs is no change."""
    if (key := id(model)) not in _NAMES:
        name, holder = os.urandom(16).hex(), model
        # Nobody can tell what an object that cannot be pickled is, beyond this process.
        with suppress(Exception):
            name = joblib.hash(_content(model))
        with suppress(TypeError):
            holder = weakref.ref(model, lambda _: _NAMES.pop(key, None))
        _NAMES[key] = name, holder
    return _NAMES[key][0]


def _content(model: Any) -> Any:
    """A tensor's pickle differs from run to run, but its numbers do not."""
    if not hasattr(model, "state_dict"):
        return model
    weights = model.state_dict().values()
    return repr(model), [weight.float().cpu().numpy() for weight in weights]


@cache
def _load(name: str, identity: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging
    except ImportError as error:
        raise ImportError(
            "An encoder needs sentence-transformers. Run `pip install '.[encoder]'` in "
            "the sknlpsim folder."
        ) from error
    # transformers would draw its progress bars into a log file too.
    if is_hidden := logging.is_progress_bar_enabled() and not sys.stderr.isatty():
        logging.disable_progress_bar()
    try:
        local: Any = {} if MAY_DOWNLOAD.get() else {"local_files_only": True}
        return SentenceTransformer(
            os.path.expanduser(name), trust_remote_code=False, **local
        )
    except Exception as error:  # The hub, its client and each format have their own.
        reason = str(error).strip().partition("\n")[0]
        advice = "Check the name and the network, or give the folder of a saved model"
        if "trust_remote_code" in str(error):
            reason, advice = "it needs code of its own", "Choose one that does not"
        raise ValueError(
            f"Cannot load the model {name!r}. {advice}: {reason}"
        ) from error
    finally:
        if is_hidden:
            logging.enable_progress_bar()
