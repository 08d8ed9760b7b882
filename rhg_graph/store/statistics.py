"""Degree and clustering. Cypher does the measuring; this picks the query and supplies the draws."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Integers
from rhg_graph.store.batches import side_by_side, slices_by_weight
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.driver_errors import ServerMemoryError

RISK = 0.01
# ln(2 / RISK) / (2 · 0.01²), rounded up: enough for ±0.01.
_WEDGES = 26_500
_COSINE_MAX_NODES = 4_000
# One step along a path costs about as much as this many entries of a cosine.
_ENTRIES_PER_STEP = 30
_STEPS_PER_BATCH = 10_000_000
_IDS_PER_PAGE = 256

# Nodes' figures, and how many more nodes have been worked through.
_Batches = Iterator[tuple[list[Any], int]]


def measure(graph: StoredGraph, *, exact: bool, seed: int) -> dict[str, dict[str, Any]]:
    """Statistics under `bpmi` and `rhg`, or under `is_a` for a hierarchy, taken as undirected."""
    labels = {graph.relationship.lower(): "Word"}
    labels |= {"rhg": "Point"} if graph.has_disc else {}
    nodes: dict[str, list[Any]] = {key: [] for key in labels}

    def measure_layer(key: str) -> Iterator[None]:
        [columns] = graph.run("stats/degrees", label=labels[key])
        ids, degrees = (np.array(column, np.int64) for column in columns)
        if len(ids) == 0:
            return
        batches = _exact(graph, ids, degrees) if exact else _sampled(graph, ids, degrees, seed)
        for batch, finished in batches:
            nodes[key] += batch
            advance(finished / len(ids))
            yield

    title = "Counting triangles" if exact else "Sampling wedges"
    with graph.reading(), progress.stage(title, len(labels)) as advance:
        side_by_side(*map(measure_layer, labels))
        greatest = max((row["degree"] for rows in nodes.values() for row in rows), default=0)
        bins = [0, *(2**power for power in range(greatest.bit_length()))]
        return {key: _summarise(graph, rows, bins) for key, rows in nodes.items()}


def _sampled(graph: StoredGraph, ids: Integers, degrees: Integers, seed: int) -> _Batches:
    """Every node gets wedges in proportion to its weight in either figure, and at least one."""
    wedges = degrees * (degrees - 1.0)
    shares = np.maximum(1 / len(ids), wedges / max(wedges.sum(), 1))
    samples = np.where(degrees > 1, np.ceil(_WEDGES * shares), 1).astype(int)
    ends = np.concatenate([[0], np.cumsum(2 * samples)])
    draws = np.random.default_rng(seed).random(ends[-1]).tolist()
    order = {"ids": ids.tolist(), "places": _places(ids), "page": _IDS_PER_PAGE}
    [(nodes,)] = graph.run("stats/sampled_wedges", ends=ends.tolist(), draws=draws, **order)
    yield nodes, len(ids)


def _places(ids: Integers) -> list[list[int | None] | None]:
    """Each id's position. Cypher reads a list faster than a map, but ids may lie far apart."""
    pages: dict[int, list[int | None]] = defaultdict(lambda: [None] * _IDS_PER_PAGE)
    for place, node in enumerate(ids.tolist()):
        pages[node // _IDS_PER_PAGE][node % _IDS_PER_PAGE] = place
    return [pages.get(page) for page in range(max(pages) + 1)]


def _exact(graph: StoredGraph, ids: Integers, degrees: Integers) -> _Batches:
    steps = _most_steps(degrees)
    cosine_entries = len(ids) * degrees.sum() / 2
    if len(ids) <= _COSINE_MAX_NODES and cosine_entries < _ENTRIES_PER_STEP * steps.sum():
        try:
            yield graph.run("stats/exact_by_cosine", ids=ids.tolist()), len(ids)
            return
        except ServerMemoryError:
            progress.note("The server's heap is small, so triangles are counted the slow way.")
    distinct: Counter[int] = Counter()
    closed: Counter[int] = Counter()
    for part in slices_by_weight(steps.tolist(), _STEPS_PER_BATCH):
        for node, degree, wedges in graph.run("stats/exact_by_paths", ids=ids[part].tolist()):
            distinct[node] += degree
            closed[node] += wedges
        yield [], len(ids[part])
    sizes = [(distinct[node], closed[node]) for node in ids.tolist()]
    rows = [{"degree": d, "clustering": c / max(d * (d - 1), 1), "samples": None} for d, c in sizes]
    yield rows, 0


def _most_steps(degrees: Integers) -> Integers:
    """A node of degree d walks from at most d neighbours, none of a greater degree than its own."""
    ordered = np.sort(degrees)
    totals = np.concatenate([[0], np.cumsum(ordered)])
    lesser = np.searchsorted(ordered, degrees, side="right") - 1
    return totals[lesser] - totals[np.maximum(lesser - degrees, 0)]


def _summarise(graph: StoredGraph, rows: list[Any], bins: list[int]) -> dict[str, Any]:
    if not rows:
        return {"nodes": 0, "edges": 0, "by_degree": [], "by_degree_bin": []}
    nodes = [[row["degree"], row["clustering"], row["samples"]] for row in rows]
    summary = dict(graph.run("stats/summary", nodes=nodes, risk=RISK)[0])
    for key, ends in (("by_degree", None), ("by_degree_bin", bins)):
        table = graph.run("stats/by_degree", nodes=nodes, bins=ends, risk=RISK)
        summary[key] = [dict(row) for row in table]
    return summary
