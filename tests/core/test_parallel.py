import operator

import joblib
import numpy as np
import pytest

from sknlpsim._core.parallel import map_batches, map_items


class CountedModel:
    copies = 0

    def __reduce__(self):
        CountedModel.copies += 1
        return int, (100,)


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_results_keep_their_order(backend):
    with joblib.parallel_config(backend=backend):
        results = list(map_items(operator.add, range(50), 100, n_jobs=2))
    assert results == list(range(100, 150))


def test_a_model_travels_once_a_chunk_and_not_once_an_item():
    assert (
        len(list(map_items(operator.add, range(1000), CountedModel(), n_jobs=2)))
        == 1000
    )
    assert CountedModel.copies <= 8


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_batches_do_not_depend_on_the_workers(n_jobs):
    batches = map_batches(slice, "abcde", batch_size=2, n_jobs=n_jobs)
    assert list(batches) == [slice("ab", 0), slice("cd", 2), slice("e", 4)]


def test_a_worker_may_write_to_its_copy_of_a_large_array():
    weights = np.zeros(300_000)
    assert (
        list(map_items(lambda i, w: w.flags.writeable, [0, 1], weights, n_jobs=2))
        == [True] * 2
    )
