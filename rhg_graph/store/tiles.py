"""The order in which edges are written and deleted, and by how many writers.

Neo4j chains each node's relationships together. For every node that a transaction touches, it
must also lock, read, log and rewrite old records of that chain, wherever they lie. So a batch
should touch few nodes, and two batches that run at once should touch none in common.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.linalg.threads import thread_count
from rhg_graph.store.batches import EDGE_BATCH, Job, batched
from rhg_graph.store.connection import Connection
from rhg_graph.store.driver_errors import ConflictError

# Each has a batch in the server's heap, and holds two blocks of nodes.
_MOST_WRITERS = 4
BLOCKS = range(2 * _MOST_WRITERS)
_BATCHES_IN_A_TILE = 4
_LEAST_STRIP = 256
_ATTEMPTS = 5


def writer_count(connection: Connection) -> int:
    """This machine's cores say nothing of another server's."""
    return min(max(thread_count(), 2), _MOST_WRITERS) if connection.is_private else 2


def edge_jobs(
    layer: str,
    source: Integers,
    target: Integers,
    angles: Floats | None,
    write: Callable[[Integers], None],
) -> Iterator[Job]:
    """Jobs that `write` every edge once, by its position. They hold (`layer`, block) pairs."""

    def batches(edges: Integers) -> Iterator[float]:
        for batch in batched(edges, EDGE_BATCH):
            # Separate nodes can still have one old relationship at the head of both their chains,
            # so a deadlock is possible. Its other party goes ahead.
            for _ in range(_ATTEMPTS - 1):
                with suppress(ConflictError):
                    write(batch)
                    break
            else:
                write(batch)
            yield len(batch)

    for blocks, edges in _tiles(source, target, angles) if len(source) else ():
        yield Job({(layer, block) for block in blocks}, batches(edges))


def _tiles(
    source: Integers, target: Integers, angles: Floats | None
) -> Iterator[tuple[tuple[int, int], Integers]]:
    """Tiles of the adjacency matrix: the two blocks of nodes that each joins, and its edges.

    Points are ranked by their `angles`, since close points share neighbours. Other nodes are
    ranked by degree, since they share hubs.
    """
    size, ends = int(max(source.max(), target.max())) + 1, 2 * len(source)
    degrees = np.bincount(source, minlength=size) + np.bincount(target, minlength=size)
    ranked = np.argsort(-degrees if angles is None else angles[:size], kind="stable")
    rank = np.argsort(ranked).astype(np.int32)
    first, last = np.minimum(rank[source], rank[target]), np.maximum(rank[source], rank[target])
    count = int(np.clip(np.sqrt(ends / (_BATCHES_IN_A_TILE * EDGE_BATCH)), 1, len(BLOCKS)))
    # Each block has about the same sum of degrees.
    block = (np.cumsum(degrees[ranked]) * count // (ends + 1)).astype(np.uint8)
    tile = block[first] * count + block[last]
    # Sparser graphs take wider strips, so that a square of one still holds about a batch.
    width = np.int64(max(_LEAST_STRIP, size * np.sqrt(EDGE_BATCH / ends)))
    for number in np.unique(tile).tolist():
        edges = np.flatnonzero(tile == number)
        order = np.argsort(last[edges] // width * size + first[edges], kind="stable")
        yield divmod(number, count), edges[order]
