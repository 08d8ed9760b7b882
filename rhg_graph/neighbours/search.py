"""The nearest vectors by cosine: exactly among few, and by Faiss's HNSW index among many."""

from typing import Any

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.linalg.threads import spans

# Up to so many pairs, comparing them all is about as quick as building an index.
_MOST_PAIRS = 20_000**2
_PAIRS_AT_ONCE = 1 << 23
_ROWS_AT_ONCE = 1 << 14
_INDEX_LINKS, _LEAST_BEAM = 24, 64


def nearest(asked: Floats, among: Floats, count: int) -> tuple[Integers, Floats]:
    """For each asked row, the `count` nearest rows and their cosines, the nearest first.

    All rows have length 1. Where the index finds too few, the rest are −1.
    """
    count = min(count, len(among))
    is_exact = len(asked) * len(among) <= _MOST_PAIRS
    with progress.stage(
        "Finding the neighbours", len(asked) + len(among) * (not is_exact)
    ) as advance:
        search = _exact if is_exact else _indexed
        parts = search(asked, among, count, advance)
    rows, cosines = zip(*parts, strict=True)
    return np.concatenate(rows), np.concatenate(cosines)


def _exact(
    asked: Floats, among: Floats, count: int, advance: progress.Advance
) -> list[tuple[Integers, Floats]]:
    parts: list[tuple[Integers, Floats]] = []
    for start, stop in spans(len(asked), max(1, _PAIRS_AT_ONCE // len(among))):
        cosines = asked[start:stop] @ among.T
        rows = np.argpartition(cosines, -count, axis=1)[:, -count:]
        cosines = np.take_along_axis(cosines, rows, 1)
        order = np.lexsort((rows, -cosines))
        parts.append((np.take_along_axis(rows, order, 1), np.take_along_axis(cosines, order, 1)))
        advance(stop - start)
    return parts


def _indexed(
    asked: Floats, among: Floats, count: int, advance: progress.Advance
) -> list[tuple[Integers, Floats]]:
    import faiss

    # Half precision halves the index, and changes a cosine by about 0.0001.
    layout = f"HNSW{_INDEX_LINKS},SQfp16"
    index: Any = faiss.index_factory(among.shape[1], layout, faiss.METRIC_INNER_PRODUCT)
    index.hnsw.efConstruction = index.hnsw.efSearch = max(_LEAST_BEAM, 2 * count)
    index.train(among[:1])
    for start, stop in spans(len(among), _ROWS_AT_ONCE):
        index.add(among[start:stop])
        advance(stop - start)
    parts = []
    for start, stop in spans(len(asked), _ROWS_AT_ONCE):
        cosines, rows = index.search(asked[start:stop], count)
        parts.append((rows, cosines))
        advance(stop - start)
    return parts
