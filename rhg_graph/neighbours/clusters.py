"""Groups of like vectors: k-means, after each vector has been averaged with its neighbours'.

The averaging draws a group together along the graph, whatever its shape, and k-means then gives
any number of groups. Unless that number is asked for, it is that of Leiden's communities.
"""

import warnings
from collections import Counter
from typing import Any

import numpy as np
from scipy import sparse

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import NeighbourGraph
from rhg_graph.evaluation.communities import communities
from rhg_graph.neighbours.cloud import has_groups
from rhg_graph.sectors import note_one_topic
from rhg_graph.vectors.neighbours import unit_rows

NONE = -1
_STEPS, _STEPS_WITHIN = 8, 2
_STARTS = 4
_MOST_SAMPLED = 30_000
_MOST_PARTS, _LEAST_PART = 8, 10


def find_clusters(graph: NeighbourGraph, count: int | None, seed: int) -> tuple[Integers, Integers]:
    """Each node's group, and its part of that group; both NONE if it has no edge.

    Copies follow their original, and have no say. One cloud is not divided unasked.
    """
    links = graph.shares()
    [nodes] = np.nonzero(links.sum(axis=1))
    links, vectors = links[nodes][:, nodes], unit_rows(graph.vectors[nodes])
    groups, parts = np.full((2, len(graph)), NONE)
    if count is None and not has_groups(graph, seed):
        note_one_topic(f"This set of {graph.kind.name} divides no better than one random cloud")
        groups[nodes] = parts[nodes] = 0
        return groups[graph.originals], parts[graph.originals]
    averaged = _averaged(vectors, links, _STEPS)
    found = _k_means(averaged, count or _communities(links, seed), seed, _STARTS)
    if count is None and graph.documents:
        found = _without_narrow(found, averaged, [graph.documents[node] for node in nodes])
    groups[nodes] = found
    for group in np.unique(found):
        [rows] = np.nonzero(found == group)
        inner = links[rows][:, rows]
        count = min(_communities(inner, seed), _MOST_PARTS, len(rows) // (2 * _LEAST_PART))
        parts[nodes[rows]] = _k_means(
            _averaged(vectors[rows], inner, _STEPS_WITHIN), count, seed, 1
        )
    return groups[graph.originals], parts[graph.originals]


def by_neighbours(graph: NeighbourGraph, labels: list[Any], new: Integers) -> list[Any]:
    """`labels`, with each of the `new` nodes given the one that most of its neighbours have.

    A label is a topic with a subtopic, and the topic is settled first.
    """
    labels, links = labels.copy(), graph.adjacency(1 + graph.pmi)
    waiting, before = new.tolist(), -1
    # New nodes whose neighbours are all new learn theirs in a later round.
    while len(waiting) != before:
        before, found = len(waiting), {}
        for node in waiting:
            row = slice(links.indptr[node], links.indptr[node + 1])
            votes: Counter[Any] = Counter()
            for other, weight in zip(links.indices[row], links.data[row], strict=True):
                if label := labels[other]:
                    votes.update({label: weight, label[:1]: weight})
            if held := [label for label in votes if label[1:]]:
                found[node] = max(held, key=lambda label: (votes[label[:1]], votes[label]))
        waiting = [node for node in waiting if node not in found]
        for node, label in found.items():
            labels[node] = label
    return labels


def _without_narrow(groups: Integers, vectors: Floats, documents: list[str]) -> Integers:
    """The passages of one or two documents among many are no topic, and join the nearest."""
    spread = Counter(group for group, _ in set(zip(groups.tolist(), documents, strict=True)))
    wide = np.array([group for group in sorted(spread) if spread[group] > 2])
    if 2 * len(wide) <= len(spread):
        return groups
    centres = unit_rows(np.array([vectors[groups == group].sum(axis=0) for group in wide]))
    return np.where(np.isin(groups, wide), groups, wide[(vectors @ centres.T).argmax(axis=1)])


def _averaged(vectors: Floats, links: sparse.csr_array, steps: int) -> Floats:
    walk = links + sparse.eye_array(len(vectors), dtype=np.float32)
    walk = sparse.csr_array(walk / walk.sum(axis=1)[:, None], dtype=np.float32)
    vectors = vectors - vectors.mean(axis=0)
    for _ in range(steps):
        vectors = walk @ vectors
    return unit_rows(vectors)


def _communities(links: sparse.csr_array, seed: int) -> int:
    if not links.nnz:
        return 1
    return max(1, int((communities(links, seed)[1] >= _LEAST_PART / 2).sum()))


def _k_means(vectors: Floats, count: int, seed: int, starts: int) -> Integers:
    from sklearn.cluster import KMeans

    if (count := min(count, len(vectors))) < 2:
        return np.zeros(len(vectors), np.int64)
    sample = np.random.default_rng(seed).permutation(len(vectors))[:_MOST_SAMPLED]
    means = KMeans(count, n_init=starts, max_iter=50, random_state=seed % 2**32)
    # It warns if the vectors are fewer than the groups, which the result shows.
    with warnings.catch_warnings(action="ignore"):
        found = means.fit(vectors[np.sort(sample)]).predict(vectors)
    return np.unique(found, return_inverse=True)[1]
