"""The default matcher: similar words get similar points, and hubs get hubs.

It maximises Σᵢⱼ Kᵢⱼ·b(pᵢ)·b(pⱼ) + λ·Σᵢ x(i)·y(pᵢ) over assignments p. K links each word to its
nearest words, b is a point's direction in the target graph's leading eigenvectors, and x and y are
standardised log degrees. No coordinates are read, so any graph can be the target.

First each word is spread over a few hundred cells of points, and the spread is cooled until it
settles (graduated assignment: Gold and Rangarajan 1996). Then random blocks of words trade points
by auction. Time and memory are linear in the number of words.
"""

import numpy as np
from scipy import sparse

from rhg_graph import progress
from rhg_graph.arrays import Floats, Integers
from rhg_graph.graphs import UndirectedGraph
from rhg_graph.matching.auction import best_assignment
from rhg_graph.matching.guide import directions
from rhg_graph.threads import spans, thread_map
from rhg_graph.vectors.svd import eigenpairs, one_blas_thread, threaded_product

NEIGHBOURS = 100
ANCHORS = 8_192
FEATURES = 32
CELLS = 256
DEGREE_WEIGHT = 0.02
COOLING = (0.9, 0.2, 100)
ROUNDS = 12
BLOCK = 512
_ROWS_PER_TASK = 1_024


def align(
    guide: Floats, degrees: Integers, target: UndirectedGraph, random: np.random.Generator
) -> Integers:
    """A point of `target` for each word, given the words' unit `guide` vectors and `degrees`."""
    with one_blas_thread():
        features = _point_features(target)
        with progress.stage("Aligning words with points", COOLING[2] + ROUNDS) as advance:
            kernel = _similarity_kernel(guide, degrees, len(target))
            pull = np.zeros(len(target), np.float32)
            pull[: len(guide)] = DEGREE_WEIGHT * _standard_log(degrees)
            field = _anneal(kernel, pull, features, random, advance)
            return _settle(kernel, field, features, random, advance)[: len(guide)]


def _standard_log(degrees: Integers) -> Floats:
    logs = np.log1p(degrees)
    return (logs - logs.mean()) / logs.std() if np.ptp(degrees) else np.zeros(len(degrees))


def _point_features(target: UndirectedGraph) -> Floats:
    """A row for each point: b, then y."""
    values, vectors = eigenpairs(target.adjacency(), FEATURES, signed=True, tolerance=0.1)
    similar = directions(vectors * np.sqrt(np.maximum(values, 0)))
    return np.column_stack([similar, _standard_log(target.degrees())]).astype(np.float32)


def _similarity_kernel(guide: Floats, degrees: Integers, size: int) -> sparse.csr_array:
    """K, with an empty row for each spare point. Neighbours are sought among the anchors only."""
    words = len(guide)
    anchors = np.sort(np.argsort(-degrees, kind="stable")[:ANCHORS])
    candidates = np.ascontiguousarray(guide[anchors].T)
    count = min(NEIGHBOURS, len(anchors))

    def nearest(span: tuple[int, int]) -> sparse.csr_array:
        cosines = guide[slice(*span)] @ candidates
        own = np.flatnonzero((anchors >= span[0]) & (anchors < span[1]))
        cosines[anchors[own] - span[0], own] = 0
        best = np.argpartition(cosines, -count, axis=1)[:, -count:]
        weights = np.maximum(np.take_along_axis(cosines, best, axis=1), 0) ** 2
        starts = np.arange(len(best) + 1) * count
        return sparse.csr_array(
            (weights.ravel(), anchors[best].ravel(), starts), (len(best), words)
        )

    kernel = sparse.vstack(thread_map(nearest, spans(words, _ROWS_PER_TASK)), format="csr")
    is_anchor = np.zeros(words, np.float32)
    is_anchor[anchors] = 1
    kernel = kernel + (sparse.diags_array(is_anchor) @ kernel).T
    scale = sparse.diags_array(
        np.maximum(kernel.sum(axis=1), 1e-12) ** -0.25 * (degrees + 1.0) ** -0.5
    )
    kernel = scale @ kernel @ scale
    kernel = sparse.csr_array(kernel / (kernel.sum(axis=1)[anchors].mean() or 1), dtype=np.float32)
    kernel.resize((size, size))
    return kernel


def _cells(features: Floats, random: np.random.Generator) -> tuple[Floats, Floats]:
    """The centres and sizes of k-means clusters of the points."""
    size = len(features)
    centres = features[random.permutation(size)[:CELLS]]
    weights = np.ones(features.shape[1], np.float32)
    weights[-1] = 0.05
    for _ in range(5):
        closeness = features @ (centres * weights).T - np.square(centres) @ weights / 2
        cell = np.unique(closeness.argmax(axis=1), return_inverse=True)[1]
        sizes = np.bincount(cell).astype(np.float32)
        members = sparse.csr_array((np.ones(size, np.float32), (cell, np.arange(size))))
        centres = members @ features / sizes[:, None]
    return centres, sizes


def _anneal(
    kernel: sparse.csr_array,
    pull: Floats,
    features: Floats,
    random: np.random.Generator,
    advance: progress.Advance,
) -> Floats:
    """The field on each word after cooling: word i values point p at `field[i]`·`features[p]`."""
    centres, sizes = _cells(features, random)
    multiply = threaded_product(kernel)
    field = 0.01 * random.standard_normal(features.shape, np.float32)
    field[:, -1] = pull
    parts = [slice(*span) for span in spans(len(field), _ROWS_PER_TASK)]
    offsets = np.log(sizes)
    critical = float(features[:, :-1].var(axis=0).max()) or 1.0

    def spread(part: slice) -> tuple[Floats, Floats]:
        shares = field[part] @ scaled
        shares += offsets
        shares -= shares.max(axis=1, keepdims=True)
        np.exp(np.maximum(shares, -50, out=shares), out=shares)
        inverse = 1 / shares.sum(axis=1)
        return shares @ centres[:, :-1] * inverse[:, None], inverse @ shares

    for temperature in critical * np.geomspace(*COOLING):
        scaled = (centres.T / temperature).astype(np.float32)
        for _ in range(2):
            expected, loads = zip(*thread_map(spread, parts), strict=True)
            offsets += np.log(sizes / np.sum(loads, axis=0))
        means = np.concatenate(expected)
        means -= means.mean(axis=0)
        means *= max(1, 0.003 / (means.std() or 1))
        field[:, :-1] = multiply(means)
        advance(1)
    return field


def _settle(
    kernel: sparse.csr_array,
    field: Floats,
    features: Floats,
    random: np.random.Generator,
    advance: progress.Advance,
) -> Integers:
    """Turn the field into an assignment, and let each improve the other.

    A random block's points are a fair sample of all, so each word finds there about what it wants.
    """
    size = len(field)
    multiply = threaded_product(kernel)
    points = random.permutation(size)

    def trade(block: Integers) -> None:
        held = points[block]
        points[block] = held[best_assignment(field[block] @ features[held].T, tolerance=1e-4)]

    for number in range(ROUNDS):
        thread_map(trade, np.array_split(random.permutation(size), -(-size // BLOCK)))
        if number >= 2:
            field[:, :-1] = (field[:, :-1] + multiply(features[points, :-1])) / 2
        advance(1)
    return points
