"""Riemannian SGD with negative sampling, after Nickel and Kiela (2017)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import Graph, Hierarchy, undirected
from rhg_graph.errors import InputError
from rhg_graph.fitting import _training_kernels as kernels
from rhg_graph.fitting._training_kernels import GROUP, Shaping, visit
from rhg_graph.fitting.links import kernel_rows, links_of
from rhg_graph.fitting.options import DEFAULT_FIT_DIM, STRUCTURE, FitOptions
from rhg_graph.fitting.starts import at_heights, beside_placed, is_tree_like, start_for
from rhg_graph.fitting.structure import MAX_RADIUS, NO_SHAPING, shaping_for
from rhg_graph.linalg.threads import thread_count, thread_map

MODES = {
    "exponential": kernels.EXPONENTIAL,
    "project": kernels.PROJECTED,
    "euclidean": kernels.EUCLIDEAN,
}
RIVALS = 10
_BURN_IN = 0.5
_FIRST_RATE = 0.02
# While most links are still misplaced, the closest negatives only squeeze the points together.
_RIVALS_FROM = 0.4
# Threads write without locks, which does no harm while they seldom meet at a node.
_NODES_PER_THREAD = 500
_WORK_PER_TASK = 1e8
_LEAST_ROUNDS = 50
_LONGEST_MEAN_STEP = 10.0
_LARGE_RATE = 1.0
# By this share of the run, the jump in the loss that the rivals bring has passed.
_SETTLED = 0.6
_DENSE_DEGREE = 32
# Long steps let nodes pass one another, for which few dimensions leave no room.
_SHAPED_RATE, _SHAPED_RATE_PER_DIM = 0.5, 0.125
_TREE_RATE = 0.15
_RATE = 0.02
_NEGATIVES = 10
_STEPS_PER_NODE = 1_000
_MOST_STEPS = 1e8
_LEAST_EPOCHS = 10


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """`mode` is a key of MODES. With `hard_negatives`, each node remembers its closest rivals."""

    mode: str
    epochs: int
    learning_rate: float
    negatives: int
    hard_negatives: bool
    repeatable: bool


def by_training(
    graph: Graph,
    options: FitOptions,
    start: Floats | None,
    random: np.random.Generator,
    *,
    new_only: bool = False,
) -> tuple[Floats, dict[str, Any]]:
    """With `new_only`, the nodes whose rows of `start` are NaN are placed, and no other moves."""
    graph = graph if isinstance(graph, Hierarchy) else undirected(graph)
    dim = (options.dim or DEFAULT_FIT_DIM) if start is None else start.shape[1]
    limits.check_memory(
        40 * len(graph) * dim,
        f"Fitting {len(graph):,} nodes in {dim:,} dimensions",
        "Ask for fewer dimensions.",
    )
    starting, training = random.spawn(2)
    links = links_of(graph)
    shaping = NO_SHAPING
    if isinstance(graph, Hierarchy) and options.objective == STRUCTURE:
        shaping = shaping_for(graph, dim)
    is_fixed = np.zeros(0, bool)
    if start is None:
        start = at_heights(start_for(graph, dim, starting), shaping.heights)
    elif new_only:
        is_fixed = ~np.isnan(start[:, 0])
        start = beside_placed(links, start, shaping.heights, starting)
    steps = steps_per_node(links, is_fixed)
    schedule = schedule_for(graph, steps, dim, options)
    points, loss = train(links, steps, start, schedule, training, shaping, is_fixed)
    if len(shaping.heights):
        _held_inside(points, math.cosh(MAX_RADIUS / 2) ** -2)
    points[np.flatnonzero(is_fixed)] = start[np.flatnonzero(is_fixed)]
    return points, {
        **({"objective": options.objective} if options.objective else {}),
        "update": schedule.mode,
        "epochs": schedule.epochs,
        "learning_rate": schedule.learning_rate,
        "negatives": schedule.negatives,
        "holdout": options.holdout or 0.0,
        "seed": options.seed,
        "repeatable": options.repeatable,
        "loss": loss,
    }


def steps_per_node(links: sparse.csr_array, is_fixed: np.ndarray) -> Integers:
    """How many steps an epoch gives each node, so that it meets each link about once."""
    steps = -(-np.diff(links.indptr) // GROUP)
    if len(is_fixed):
        steps[is_fixed & (links @ ~is_fixed == 0)] = 0
    return steps


def train(
    links: sparse.csr_array,
    steps: Integers,
    start: Floats,
    schedule: Schedule,
    generator: np.random.Generator,
    shaping: Shaping,
    is_fixed: np.ndarray,
) -> tuple[Floats, float]:
    """The points after training, and the mean loss of a link at the end."""
    size, dim = start.shape
    mode = MODES[schedule.mode]
    points = np.ones((size, dim + 1))
    points[:, :dim] = start
    if mode != kernels.EUCLIDEAN:
        points[:, dim] = 1 / _held_inside(points[:, :dim])
    below = links.T.tocsr() if schedule.hard_negatives else links
    graph = *kernel_rows(links), links.data, *kernel_rows(below)
    rivals = np.full((size, RIVALS * schedule.hard_negatives), -1, np.int32)
    width = max(dim, GROUP + RIVALS + schedule.negatives)

    def run(rivals: Integers, task: tuple[Integers, Floats, np.uint64]) -> tuple[float, float]:
        nodes, rates, state = task
        work = np.empty((kernels.WORK_ROWS, width))
        scratch = np.empty(width, np.int32), work, np.full(size, -1, np.int32)
        settings = schedule.negatives, mode, shaping, is_fixed
        return visit(points, *graph, rivals, nodes, rates, *settings, state, *scratch)

    epoch = np.repeat(np.arange(size, dtype=np.int32), steps)
    if not len(epoch):
        return start.copy(), 0.0
    total, done = len(epoch) * schedule.epochs, 0
    threads = 1 if schedule.repeatable else max(1, min(thread_count(), size // _NODES_PER_THREAD))
    task_size = int(_WORK_PER_TASK / ((dim + 20) * (GROUP + RIVALS + schedule.negatives)))
    round_size = max(1, min(threads * task_size, total // _LEAST_ROUNDS))
    with progress.stage("Training", total) as advance:
        for nodes in _rounds(epoch, schedule.epochs, round_size, generator):
            rates = schedule.learning_rate * _rate((done + np.arange(len(nodes))) / total)
            parts = min(threads, len(nodes))
            states = generator.integers(2**64, size=parts, dtype=np.uint64)
            pieces = np.array_split(nodes, parts), np.array_split(rates, parts), states
            used = rivals if done >= _RIVALS_FROM * total else np.empty((size, 0), np.int32)
            results = thread_map(partial(run, used), zip(*pieces, strict=True))
            loss, stride = np.mean(results, axis=0)
            done += len(nodes)
            if _is_diverging(loss, stride, done / total, schedule):
                raise _diverged(schedule, -(-done // len(epoch)))
            advance(len(nodes))
    coordinates = points[:, :dim].copy()
    if not np.isfinite(coordinates).all():
        raise _diverged(schedule, schedule.epochs)
    if mode != kernels.EUCLIDEAN:
        _held_inside(coordinates)
    return coordinates, float(loss)


def _rate(elapsed: Floats) -> Floats:
    """The share of the learning rate: it rises through the burn-in, then falls to 0."""
    rising = np.maximum(_FIRST_RATE, elapsed / _BURN_IN)
    return np.minimum(rising, (1 - elapsed) / (1 - _BURN_IN))


def _rounds(
    epoch: Integers, epochs: int, size: int, generator: np.random.Generator
) -> Iterator[Integers]:
    """Each epoch in a new order, in pieces of at most `size`."""
    together = max(1, size // len(epoch))
    for first in range(0, epochs, together):
        block = np.tile(epoch, (min(together, epochs - first), 1))
        nodes = generator.permuted(block, axis=1).ravel()
        yield from np.array_split(nodes, -(-len(nodes) // size))


def _held_inside(points: Floats, least_room: float = kernels.LEAST_ROOM) -> Floats:
    """Pull in, in place, any point that is too near the boundary. Returns each 1 − ‖x‖²."""
    squares = np.vecdot(points, points)
    most = 1 - least_room
    points *= np.sqrt(most / np.maximum(squares, most))[:, None]
    return 1 - np.minimum(squares, most)


def _is_diverging(loss: float, stride: float, elapsed: float, schedule: Schedule) -> bool:
    """Points are held inside the ball, so a run can be lost long before any number overflows."""
    if not (np.isfinite(loss) and stride < _LONGEST_MEAN_STEP):
        return True
    worse_than_one_heap = bool(loss > np.log(1 + RIVALS + schedule.negatives))
    return worse_than_one_heap and elapsed > _SETTLED and schedule.learning_rate > _LARGE_RATE


def _diverged(schedule: Schedule, epoch: int) -> InputError:
    return InputError(
        f"Training diverged in epoch {epoch:,} of {schedule.epochs:,}, and was stopped with "
        f"nothing stored. Use a learning rate well below {schedule.learning_rate:g}."
    )


def schedule_for(graph: Graph, steps: Integers, dim: int, options: FitOptions) -> Schedule:
    rate = _TREE_RATE if is_tree_like(graph) else _RATE
    if options.objective == STRUCTURE:
        rate = min(_SHAPED_RATE, _SHAPED_RATE_PER_DIM * max(1, dim - 1))
    budget = min(_STEPS_PER_NODE * float(np.count_nonzero(steps)), _MOST_STEPS)
    sparse = graph.is_directed or graph.mean_degree <= _DENSE_DEGREE
    return Schedule(
        mode=(options.update or "exponential") if options.algorithm.hyperbolic else "euclidean",
        epochs=options.epochs or max(_LEAST_EPOCHS, round(budget / max(1, int(steps.sum())))),
        learning_rate=options.learning_rate or rate,
        negatives=options.negatives or _NEGATIVES,
        # The closest unlinked nodes are the very ones that link prediction should find.
        hard_negatives=sparse and not options.holdout,
        repeatable=options.repeatable,
    )
