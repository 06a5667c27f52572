"""The one way in which work is spread over processes or a cluster."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from joblib import effective_n_jobs
from joblib.parallel import get_active_backend
from sklearn.utils import gen_even_slices
from sklearn.utils.parallel import Parallel, delayed
from tqdm import tqdm

Result = TypeVar("Result")

# A few chunks a worker even out unequal items, and each costs one copy of the model.
_CHUNKS_PER_WORKER = 4


def map_items(
    function: Callable[..., Result],
    items: Sequence[Any],
    *shared: Any,
    n_jobs: int | None = None,
    verbose: int = 0,
    description: str | None = None,
) -> Iterator[Result]:
    """Yield ``function(item, *shared)`` for each item, in order.

    `shared`, usually a fitted model, travels once a chunk and not once an item.
    """
    n_workers = effective_n_jobs(n_jobs)
    if n_workers == 1 or len(items) < 2:
        results = (function(item, *shared) for item in items)
    else:
        chunks = Parallel(n_jobs=n_jobs, return_as=_ordered_output())(
            delayed(_map_chunk)(function, items[rows], shared)
            for rows in gen_even_slices(len(items), n_workers * _CHUNKS_PER_WORKER)
        )
        results = (result for chunk in chunks for result in chunk)
    if verbose:
        return iter(tqdm(results, desc=description, total=len(items)))
    return results


def _map_chunk(
    function: Callable[..., Result], chunk: Sequence[Any], shared: tuple[Any, ...]
) -> list[Result]:
    return [function(item, *shared) for item in chunk]


def _ordered_output() -> str:
    """Stream results where the backend can: joblib's multiprocessing one cannot."""
    backend, _ = get_active_backend()
    return "generator" if backend.supports_return_generator else "list"
