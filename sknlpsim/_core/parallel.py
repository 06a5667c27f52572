"""The one way in which work is spread over processes or a cluster."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from math import ceil
from numbers import Integral
from typing import Any, TypeVar

from joblib import effective_n_jobs
from joblib.parallel import get_active_backend
from sklearn.utils.parallel import Parallel, delayed
from tqdm import tqdm

Result = TypeVar("Result")

# A few chunks a worker even out unequal items, and each costs one copy of the model.
_CHUNKS_PER_WORKER = 4


def map_items(
    function: Callable[..., Result], items: Sequence[Any], *shared: Any, **options: Any
) -> Iterator[Result]:
    """Yield ``function(item, *shared)`` for each item, in order.

    `shared`, usually a fitted model, travels once a chunk and not once an item.
    `options` are those of `map_batches`.
    """
    return map_batches(_call_on_item, items, function, *shared, batch_size=1, **options)


def map_batches(
    function: Callable[..., Result],
    items: Any,
    *shared: Any,
    batch_size: int,
    n_jobs: int | None = None,
    verbose: int = 0,
    description: str | None = None,
    chunks_per_worker: int = _CHUNKS_PER_WORKER,
    threads: bool = False,
) -> Iterator[Result]:
    """Yield ``function(batch, first_index, *shared)`` for each slice of the items.

    `threads` suits a function that releases the GIL; they share the model uncopied.
    """
    n_workers, n_batches = count_workers(n_jobs), ceil(len(items) / batch_size)
    if n_workers == 1 or n_batches < 2:
        results = _run_batches(function, items, 0, batch_size, shared)
    else:
        size = batch_size * ceil(n_batches / (n_workers * chunks_per_worker))
        # Copy on write: spaCy cannot load its weights from read-only memory.
        parallel = Parallel(
            n_jobs=n_jobs,
            return_as=_ordered_output(),
            mmap_mode="c",
            prefer="threads" if threads else None,
        )
        # All in one tuple: joblib would place a bare matrix on a single Dask
        # worker, and it would be lost with that worker.
        chunks = parallel(
            delayed(_run_chunk)((function, items[i : i + size], i, batch_size, shared))
            for i in range(0, len(items), size)
        )
        results = chain.from_iterable(chunks)
    if verbose:
        return _with_progress(results, len(items), batch_size, description)
    return results


def workers(estimator: Any, description: str) -> dict[str, Any]:
    """Give the options with which an estimator spreads its work and shows progress."""
    options = {"n_jobs": estimator.n_jobs, "verbose": estimator.verbose}
    return options | {"description": description}


def count_workers(n_jobs: int | None) -> int:
    """Tell how many processes would share the work."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs must be None or a non-zero integer; got {n_jobs!r}.")
    return effective_n_jobs(n_jobs)


def _call_on_item(
    batch: Sequence[Any], index: int, function: Callable[..., Result], *shared: Any
) -> Result:
    return function(batch[0], *shared)


def _run_batches(
    function: Callable[..., Result],
    items: Any,
    offset: int,
    batch_size: int,
    shared: tuple[Any, ...],
) -> Iterator[Result]:
    for start in range(0, len(items), batch_size):
        yield function(items[start : start + batch_size], offset + start, *shared)


def _run_chunk(arguments: tuple[Any, ...]) -> list[Any]:
    return list(_run_batches(*arguments))


def _with_progress(
    results: Iterator[Result], n_items: int, batch_size: int, description: str | None
) -> Iterator[Result]:
    with tqdm(desc=description, total=n_items) as bar:
        for result in results:
            bar.update(min(batch_size, n_items - bar.n))
            yield result


def _ordered_output() -> str:
    """Stream results where the backend can: joblib's multiprocessing one cannot."""
    backend, _ = get_active_backend()
    return "generator" if backend.supports_return_generator else "list"
