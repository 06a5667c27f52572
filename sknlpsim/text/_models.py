"""Load a sentence model once a process, and tell one model from another."""

import inspect
import os
import pickle
import sys
import threading
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import joblib
from cachetools import LRUCache
from xxhash import xxh3_128

# False while a model is named by a file, and not by the user.
MAY_DOWNLOAD = ContextVar("may_download", default=True)
# For an object's state after it encoded, the identity that it had before.
_SAME_AS = LRUCache[str | None, str](1000)
_LOCK = threading.Lock()


def is_named(model: Any) -> bool:
    """Whether a model is given by its name or its folder."""
    return isinstance(model, str | os.PathLike)


def loaded(model: Any) -> Any:
    """Give the object that encodes."""
    return _load(os.fspath(model), identity_of(model)) if is_named(model) else model


def identity_of(model: Any) -> str | None:
    """Name a model by all that decides its vectors; None if that cannot be told."""
    if not is_named(model):
        state = _fingerprint(model)
        with _LOCK:
            return _SAME_AS.get(state, state)
    if not (folder := Path(model).expanduser()).is_dir():
        return os.fspath(model)
    files = {
        path: path.stat() for path in folder.resolve().rglob("*") if path.is_file()
    }
    return joblib.hash(
        sorted((str(p), s.st_size, s.st_mtime) for p, s in files.items())
    )


def keep_identity(model: Any, identity: str | None) -> None:
    """Note that what an object logged while it encoded has made it no other model."""
    # A network keeps no log, and to read its weights again would take long.
    may_log = not (is_named(model) or _is_network(model))
    if identity and may_log and (state := _fingerprint(model)):
        with _LOCK:
            _SAME_AS[state] = identity


def _fingerprint(model: Any) -> str | None:
    digest = xxh3_128()
    try:
        _Describer(SimpleNamespace(write=digest.update), protocol=5).dump(model)
    except Exception:  # An object may refuse to be pickled in any way.
        return None
    return digest.hexdigest()


class _Describer(pickle.Pickler):
    """Write what a pickle would only name, or would write otherwise in each run."""

    def reducer_override(self, obj: Any) -> Any:
        state: Any
        if isinstance(obj, FunctionType):
            code, around = obj.__code__, inspect.getclosurevars(obj)
            used = [*around.nonlocals.values(), *around.globals.values()]
            state = [code.co_code, code.co_names, obj.__defaults__, obj.__kwdefaults__]
            state += [*filter(_is_plain, code.co_consts), *filter(_is_data, used)]
        elif isinstance(obj, type):
            if not isinstance(getattr(obj, "encode", None), FunctionType):
                return NotImplemented
            own = (value for base in obj.__mro__[:-1] for value in vars(base).items())
            state = [
                value
                for name, value in own
                if isinstance(value, FunctionType)
                or (name[0] != "_" and _is_plain(value))
            ]
        elif _is_network(obj):
            state = _network_state(obj)
        else:
            return NotImplemented
        return dict, (), state


def _is_network(model: Any) -> bool:
    return hasattr(model, "named_modules") and hasattr(model, "state_dict")


def _network_state(network: Any) -> list[Any]:
    """Give the settings and the weights of a PyTorch module."""
    import torch

    state = [getattr(network, "max_seq_length", None), vars(network).get("encode")]
    for name, module in network.named_modules():
        own = {k: v for k, v in vars(module).items() if k[0] != "_" and _is_plain(v)}
        state.append(f"{name} {type(module).__name__} {own | {'training': None}}")
        state += [*module._forward_pre_hooks.values(), *module._forward_hooks.values()]
    tokenizer = getattr(network, "tokenizer", None)
    steps = getattr(tokenizer, "backend_tokenizer", None)
    state += [repr(getattr(steps, s, None)) for s in ("normalizer", "pre_tokenizer")]
    state.append(repr(tokenizer))
    for weight in filter(torch.is_tensor, network.state_dict().values()):
        numbers = weight.cpu().contiguous().reshape(-1).view(torch.uint8).numpy()
        state.append(xxh3_128(numbers.data).digest())
    return state


def _is_plain(value: Any) -> bool:
    if isinstance(value, dict | list | tuple):
        return all(map(_is_plain, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str | int | float | None)


def _is_data(value: Any) -> bool:
    is_code = callable(value) and not hasattr(value, "encode")
    return not (is_code or isinstance(value, ModuleType))


@cache
def _load(name: str, identity: str | None) -> Any:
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
