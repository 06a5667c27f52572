"""Put the features of several sources side by side, without a second copy of all."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, row_norms, safe_divide
from sknlpsim._core.numbering import ranges
from sknlpsim.news._matrix import Background, EntityMatrix, widening

_BATCH_ROWS = 500


def join_sources(blocks: list[EntityMatrix], weights: list[float]) -> EntityMatrix:
    """Scale each block's rows to the root of its weight; this empties `blocks`.

    A row's length includes its features that fit never saw. They have no columns of
    their own, so their length goes into one last column.
    """
    factors = [
        safe_divide(np.sqrt(weight), np.hypot(row_norms(block), block.unseen_norms))
        for block, weight in zip(blocks, weights, strict=True)
    ]
    unseen = [f * block.unseen_norms for f, block in zip(factors, blocks, strict=True)]
    categories = _joined_categories(blocks)
    mentions = next((b.mentions for b in blocks if b.mentions is not None), None)
    background = _joined_background(blocks, weights)
    blocks.append(EntityMatrix(np.linalg.norm(unseen, axis=0)[:, None]))
    factors.append(np.ones(len(factors[0])))

    offsets = np.cumsum([0, *(block.shape[1] for block in blocks)])
    ends = np.array([block.indptr for block in blocks], np.int64)
    columns, values = [b.indices for b in blocks], [b.data for b in blocks]
    blocks.clear()
    # One array at a time, so that its parts are freed before the next is made.
    data, sizes = np.empty(ends[:, -1].sum(), np.float32), np.diff(ends)
    for source, rows, cells, places in _interleaved(ends):
        scale = factors[source][rows].repeat(sizes[source, rows])
        data[places] = scale * values[source][cells]
    values.clear()
    indices = np.empty(len(data), np.int32 if offsets[-1] < 2**31 else np.int64)
    for source, _, cells, places in _interleaved(ends):
        indices[places] = columns[source][cells] + offsets[source]
    joined = EntityMatrix(
        (data, indices, ends.sum(axis=0)), (ends.shape[1] - 1, offsets[-1])
    )
    joined.categories, joined.mentions = categories, mentions
    joined.background = background
    return joined


def _interleaved(ends: IntArray) -> Iterator[tuple[int, slice, slice, IntArray]]:
    """Yield a source, some rows, their cells in it, and their places in the whole."""
    sizes, n_rows = np.diff(ends), ends.shape[1] - 1
    starts = ends[:, :-1].sum(axis=0) + np.cumsum(sizes, axis=0) - sizes
    for first, last in pairwise([*range(0, n_rows, _BATCH_ROWS), n_rows]):
        for source, own in enumerate(ends):
            rows, cells = slice(first, last), slice(own[first], own[last])
            yield source, rows, cells, ranges(starts[source, rows], sizes[source, rows])


def _joined_background(
    blocks: list[EntityMatrix], weights: list[float]
) -> Background | None:
    known = [block.background for block in blocks if block.background is not None]
    if not known:
        return None
    languages = np.unique(np.concatenate([own["languages"] for own in known]))
    # Columns without a background get source 0, which counts no other articles.
    sizes, sums, ordinary, sources = [np.zeros((len(languages), 1))], [], [], []
    unseen = EntityMatrix((0, 1))
    for block, weight in zip([*blocks, unseen], [*weights, 0], strict=True):
        if (own := block.background) is None:
            sums.append(sparse.csr_matrix((len(languages), block.shape[1]), dtype="f4"))
            ordinary.append(sums[-1])
            sources.append(np.zeros(block.shape[1], np.int16))
            continue
        widen = widening(own["languages"], languages)
        scaled = (np.sqrt(safe_divide(weight, sum(weights))) * widen).astype(np.float32)
        sums.append(scaled @ own["sums"])
        ordinary.append(scaled @ own["ordinary"])
        sources.append(own["source"] + sum(part.shape[1] for part in sizes))
        sizes.append(widen @ own["sizes"])
    return Background(
        languages=languages,
        sums=sparse.hstack(sums, "csr"),
        ordinary=sparse.hstack(ordinary, "csr"),
        sizes=np.hstack(sizes),
        source=np.concatenate(sources),
    )


def _joined_categories(blocks: list[EntityMatrix]) -> Array | None:
    if all(block.categories is None for block in blocks):
        return None
    categories = np.concatenate(
        [
            np.full(block.shape[1], "MISC")
            if block.categories is None
            else block.categories
            for block in blocks
        ]
    )
    # A category of its own for "unseen" would raise NESM's upper bound.
    return np.append(categories, categories[-1] if len(categories) else "MISC")
