"""Put the features of several sources side by side, without a second copy of all."""

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import (
    Array,
    Sparse,
    batches,
    row_norms,
    safe_divide,
    scaled_rows,
)
from sknlpsim.news._matrix import Background, EntityMatrix, widening

_BATCH_ROWS = 250

ColumnLabels = tuple[Array | None, Background | None]  # Categories come first.


def join_sources(
    blocks: list[EntityMatrix], weights: list[float], labels: ColumnLabels | None
) -> EntityMatrix:
    """Scale each block's rows to the root of its weight; this empties `blocks`.

    A row's length includes its features that fit never saw. They have no columns of
    their own, so their length goes into one last column.
    """
    categories, background = labels or column_labels(blocks, weights)
    mentions = next((b.mentions for b in blocks if b.mentions is not None), None)
    factors = [
        safe_divide(np.sqrt(weight), np.hypot(row_norms(block), block.unseen_norms))
        for block, weight in zip(blocks, weights, strict=True)
    ]
    scaled = [*zip(blocks, factors, strict=True)]
    hashed = [scaled_rows(b.unseen, f) for b, f in scaled if b.unseen is not None]
    unseen = np.linalg.norm([f * b.unseen_norms for b, f in scaled], axis=0)
    parts = [*map(sparse.csr_matrix, [*blocks, unseen[:, None]])]
    del scaled, blocks[:]
    joined = _side_by_side(parts, [*factors, np.ones(len(unseen))])
    joined.categories, joined.background = categories, background
    joined.mentions = mentions
    joined.unseen = sparse.hstack(hashed, "csr") if hashed else None
    return joined


def _side_by_side(parts: list[Sparse], factors: list[Array]) -> EntityMatrix:
    """Scale the parts' rows, and join them in the memory of the largest part."""
    ends = np.sum([part.indptr for part in parts], axis=0)
    shape = len(ends) - 1, sum(part.shape[1] for part in parts)
    largest = max(parts, key=lambda part: part.nnz)
    data = _grow(largest, "data", ends[-1], np.float32)
    indices = _grow(largest, "indices", ends[-1], np.int32 if shape[1] < 2**31 else int)
    # From the last rows to the first, so that no cell is covered before it is read.
    for rows in reversed(batches(shape[0], _BATCH_ROWS)):
        pairs = zip(parts, factors, strict=True)
        batch = sparse.hstack([scaled_rows(p[rows], f[rows]) for p, f in pairs], "csr")
        cells = slice(ends[rows.start], ends[rows.start] + batch.nnz)
        data[cells], indices[cells] = batch.data, batch.indices
    return EntityMatrix((data, indices, ends), shape)


def _grow(matrix: Sparse, name: str, size: int, dtype: type) -> Array:
    """Lengthen an array of a matrix, in place if nothing else refers to its memory."""
    array = vars(matrix).pop(name).astype(dtype, copy=False)
    # SciPy keeps a view of the array that it was given.
    if getattr(array.base, "__array_interface__", None) == array.__array_interface__:
        array = array.base
    try:
        array.resize(size + 1)  # NumPy checks nothing if the size stays.
    except ValueError:
        array = np.resize(array, size + 1)
    setattr(matrix, name, array)
    return array[:size]


def column_labels(blocks: list[EntityMatrix], weights: list[float]) -> ColumnLabels:
    """Put side by side what the blocks know of their columns."""
    categories = None
    if any(block.categories is not None for block in blocks):
        own = [
            np.full(b.shape[1], "MISC") if b.categories is None else b.categories
            for b in blocks
        ]
        categories = np.concatenate(own)
        # A category of its own for "unseen" would raise NESM's upper bound.
        categories = np.append(
            categories, categories[-1] if len(categories) else "MISC"
        )
    return categories, _background(blocks, weights)


def _background(blocks: list[EntityMatrix], weights: list[float]) -> Background | None:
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
