"""Put the features of several sources side by side, without a second copy of all."""

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, row_norms, safe_divide, scaled_rows
from sknlpsim.news._matrix import Background, EntityMatrix, widening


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
    hashed = [
        scaled_rows(block.unseen, f)
        for f, block in zip(factors, blocks, strict=True)
        if block.unseen is not None
    ]
    mentions = next((b.mentions for b in blocks if b.mentions is not None), None)
    blocks.append(EntityMatrix(np.linalg.norm(unseen, axis=0)[:, None]))
    factors.append(np.ones(len(factors[0])))

    offsets = np.cumsum([0, *(block.shape[1] for block in blocks)])
    sizes = np.column_stack([np.diff(block.indptr) for block in blocks])
    columns, values = [b.indices for b in blocks], [b.data for b in blocks]
    blocks.clear()
    # One array at a time, so that its parts are freed before the next is made.
    data = _interleaved(values, sizes, np.float32)
    data *= np.column_stack(factors).astype(np.float32).repeat(sizes.ravel())
    indices = _interleaved(columns, sizes, np.int32 if offsets[-1] < 2**31 else int)
    indices += (
        np.tile(offsets[:-1], len(sizes)).astype(indices.dtype).repeat(sizes.ravel())
    )
    ends = np.append(0, np.cumsum(sizes.sum(axis=1)))
    joined = EntityMatrix((data, indices, ends), (len(sizes), offsets[-1]))
    joined.mentions = mentions
    joined.unseen = sparse.hstack(hashed, "csr") if hashed else None
    return joined


def _interleaved(parts: list[Array], sizes: IntArray, dtype: type) -> Array:
    """Take each row's cells from each part in turn; this empties `parts`."""
    cells = np.empty(sizes.sum(), dtype)
    for is_own in np.eye(len(parts), dtype=bool):
        cells[np.tile(is_own, len(sizes)).repeat(sizes.ravel())] = parts.pop(0)
    return cells


def joined_background(
    blocks: list[EntityMatrix], weights: list[float]
) -> Background | None:
    """Put the backgrounds of the blocks side by side."""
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


def joined_categories(blocks: list[EntityMatrix]) -> Array | None:
    """Give each column its category, if any block has some."""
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
