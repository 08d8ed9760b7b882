"""Vectors that minimise SGNS's loss (Mikolov et al. 2013), summed over counts and not over tokens.

Words i and j, which met n times, add −n·log σ(x) − aᵢaⱼ·log σ(−x), where x = wᵢ·S·wⱼ + bᵢ + bⱼ and
aᵢaⱼ is how often negative sampling would pair them. Counts are symmetric, so a word's vector as a
context is its own with some signs S flipped.

The graph holds only the pairs that met more often than chance. What a word's total has beyond its
edges is spread over its other pairs as uᵢuⱼ. A word's light edges take turns, and its other pairs
are sampled in proportion to the edges, so the cost does not grow with the square of the words.

Word order is fitted in the same way, with one vector for a word as the first of a pair and another
as the second. The two fits, each scaled to length 1, are set side by side and cut back to their
principal components, so that a cosine is nearly the mean of theirs.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import WordGraph, WordOrder
from rhg_graph.core.spelling import argument
from rhg_graph.corpus.options import CorpusOptions, OrderOptions, distance_weights
from rhg_graph.errors import InputError
from rhg_graph.linalg.eigenpairs import (
    all_eigenpairs,
    rough_eigenpairs,
    rough_factors,
    with_fixed_signs,
)
from rhg_graph.linalg.threads import one_blas_thread, spans, thread_map
from rhg_graph.vectors._logistic_kernels import add_edges, edges_in_turn, slopes_of_non_edges
from rhg_graph.vectors.embedding import check_weights, dimensions_for
from rhg_graph.vectors.neighbours import unit_rows

_ROWS_PER_TASK, _ROWS_PER_COPY = 256, 8_192
# What the median weight of a network counts as, which sets the penalty's share.
_USUAL_COUNT = 10
_MOMENTUM, _MEMORY = 0.8, 0.9
# Word order fits held-out counts better with more steps, but a large fit takes too long for them.
_LEAST_STEPS, _MOST_STEPS, _ROW_STEPS = 30, 60, 600_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`benchmarks.logistic_settings` compares them. `smoothing` is the power of a total in a.

    A step takes at most a `share` of a word's edges, or `least_edges` if that is more, and `sample`
    times as many other pairs. By default the `steps` are as many as the rows can afford.
    """

    negatives: float = 5
    smoothing: float = 0.875
    penalty: float = 4
    steps: int | None = None
    rate: float = 0.07
    share: float = 0.25
    least_edges: int = 64
    sample: float = 2


@dataclass(frozen=True, eq=False)
class Model:
    """x is a row of `words` times a row of `contexts`. Both end in two columns for the biases."""

    words: Floats
    contexts: Floats
    noise: Floats


def logistic_vectors(graph: WordGraph, *, dim: int | None = None, seed: int = 0) -> Floats:
    """The vectors w less their mean, joined with those of the word order if the graph has one.

    A word without edges gets zeros.
    """
    dim, seed = dimensions_for(len(graph), dim), limits.check_seed(seed)
    joined = graph.degrees() > 0
    vectors = _centred(fit_logistic(graph, dim, seed).words[:, :-2], joined)
    if graph.word_order is None:
        if graph.pair_counts is not None and not graph.settings.get("word_order"):
            progress.note(f"Text counted with {argument('word_order', True)} gives better vectors.")
        return vectors
    halves = fit_order(graph.word_order, (dim + 1) // 2, seed).words[:, :-2]
    parts = vectors, _centred(np.hstack(np.vsplit(halves, 2)), joined)
    both = _centred(np.hstack([unit_rows(part) for part in parts]), joined)
    with one_blas_thread():
        return with_fixed_signs(both @ all_eigenpairs(both.T @ both)[1][:, :dim])


def fit_logistic(graph: WordGraph, dim: int, seed: int, settings: Settings | None = None) -> Model:
    _check_memory(len(graph), graph.edge_count, dim)
    problem = _Problem(*_counts(graph), 1, settings or Settings())
    values, vectors = rough_eigenpairs(problem.positive_pmi(), dim)
    signs = np.where(values < 0, -1, 1).astype(np.float32)
    return _train(problem, vectors * np.sqrt(np.abs(values)), signs, seed, "Fitting the counts")


def fit_order(order: WordOrder, dim: int, seed: int, settings: Settings | None = None) -> Model:
    """Of n words, row i is word i as the first of a pair, and row n + i as the second."""
    size, unit = order.counts.shape[0], distance_weights(OrderOptions())[0]
    _check_memory(2 * size, order.counts.nnz, dim)
    met = _in_single_precision(order.counts, unit)
    counts = sparse.block_array([[None, met], [met.T, None]], format="csr")
    problem = _Problem(counts, order.totals.ravel() / unit, 2, settings or Settings())
    weights = problem.positive_pmi()
    start = rough_factors(weights[:size, size:], weights[size:, :size], dim)
    return _train(problem, np.vstack(start), np.ones(dim, np.float32), seed, "Fitting word order")


class _Problem:
    """The rows are on one side, and all pair with each other; or on two, and pair only across."""

    def __init__(
        self, counts: sparse.csr_array, totals: Floats, sides: int, settings: Settings
    ) -> None:
        self.counts, self.sides, self.settings = counts, sides, settings
        self.side_size, degrees = len(totals) // sides, np.diff(counts.indptr)
        on_edges = counts.sum(axis=1, dtype=np.float64)
        totals = np.maximum(totals, np.maximum(on_edges, 1e-3))
        pairs, noise = totals.sum() / sides, totals**settings.smoothing
        noise *= np.sqrt(settings.negatives * pairs) * sides / noise.sum()
        self.noise = noise.astype(np.float32)
        self._running_noise = noise.reshape(sides, -1).cumsum(axis=1)
        # Two words meet by chance as often as the product of these.
        self.by_chance = (totals / np.sqrt(pairs)).astype(np.float32)
        self.rest = self._rest(totals - on_edges)
        self._edges_a_step = np.maximum(settings.share * degrees, settings.least_edges)
        pace = self._edges_a_step / np.maximum(on_edges, 1e-3)
        self._pace = np.where(degrees > settings.least_edges, pace, 1e20).astype(np.float32)

    def positive_pmi(self) -> sparse.csr_array:
        counts, scale = self.counts, 1 / self.by_chance
        ratio = counts.data * scale[counts.indices] * scale.repeat(np.diff(counts.indptr))
        # PMI overrates pairs seen once or twice.
        weights = np.log(np.maximum(ratio, 1)) * counts.data / (counts.data + 1)
        if not weights.any():  # As in a complete graph.
            weights = np.ones_like(weights)
        return sparse.csr_array((weights, counts.indices, counts.indptr), counts.shape)

    def blocks(self) -> list[slice]:
        return [
            slice(side * self.side_size + low, side * self.side_size + high)
            for side in range(self.sides)
            for low, high in spans(self.side_size, _ROWS_PER_TASK)
        ]

    def gradient(
        self, words: Floats, contexts: Floats, rows: slice, step: int, seed: int
    ) -> Floats:
        edges = self.counts.indptr, self.counts.indices
        sample, weight = self._sample(rows, np.random.default_rng([seed, step, rows.start]))
        sampled = contexts[sample]
        tile = (words[rows] / 2) @ sampled.T
        np.tanh(tile, out=tile)
        slopes_of_non_edges(*edges, self.rest, self.noise, rows.start, sample, weight, tile)
        gradient = tile @ sampled
        due = edges_in_turn(
            *edges, self.counts.data, self.noise, self._pace, rows.start, rows.stop, step
        )
        add_edges(*due, words[rows], contexts, gradient)
        return gradient

    def _sample(self, rows: slice, random: np.random.Generator) -> tuple[Integers, Floats]:
        """Some contexts of `rows`, likelier the more they weigh, with 1 over each one's chance."""
        size = int(np.ceil(self.settings.sample * self._edges_a_step[rows].mean()))
        side = self.sides - 1 - rows.start // self.side_size
        running = self._running_noise[side]
        gap = running[-1] / size
        marks = (np.arange(size) + random.random()) * gap
        hit = running[:-1].searchsorted(marks)
        sample = side * self.side_size + hit[np.append(True, hit[1:] != hit[:-1])]
        return sample, np.maximum(np.float32(gap) / self.noise[sample], 1)

    def _rest(self, lack: Floats) -> Floats:
        """The u for which each word's uᵢuⱼ, summed over its non-edges, is what its edges lack."""
        counts, rest = self.counts, self.by_chance
        joined = sparse.csr_array(
            (np.ones(counts.nnz, np.float32), counts.indices, counts.indptr), counts.shape
        )
        for _ in range(8):
            across = rest.reshape(self.sides, -1).sum(axis=1)[::-1].repeat(self.side_size)
            others = np.maximum(across - rest * (self.sides == 1) - joined @ rest, 1e-20)
            # A non-edge met no more often than chance, which bounds what a deleted edge can leave.
            rest = np.minimum(np.sqrt(rest * lack / others), 2 * self.by_chance).astype(np.float32)
        return rest


def _train(problem: _Problem, start: Floats, signs: Floats, seed: int, title: str) -> Model:
    settings, (size, dim) = problem.settings, start.shape
    if (steps := settings.steps) is None:
        steps = min(max(_LEAST_STEPS, _ROW_STEPS // size), _MOST_STEPS)
    bias = np.log(problem.by_chance / problem.noise) - 0.25
    words = np.column_stack([start, bias, np.ones_like(bias)]).astype(np.float32)
    # Adam, with one second moment for each vector, so that no direction is preferred.
    velocity, energy = np.zeros((size, dim + 1), np.float32), np.zeros((size, 2), np.float32)

    def move(step: int, contexts: Floats, rows: slice) -> None:
        gradient = problem.gradient(words, contexts, rows, step, seed)[:, :-1]
        gradient[:, :-1] += settings.penalty * words[rows, :dim]
        squares = np.square(gradient)
        size = np.column_stack([squares[:, :-1].mean(axis=1), squares[:, -1]])
        velocity[rows] += (1 - _MOMENTUM) * (gradient - velocity[rows])
        energy[rows] += (1 - _MEMORY) * (size - energy[rows])
        rate = settings.rate * min((step + 1) / 3, 1.25 * (1 - step / steps), 1)
        rate *= (1 - _MEMORY ** (step + 1)) ** 0.5 / (1 - _MOMENTUM ** (step + 1))
        scale = rate / np.sqrt(energy[rows] + 1e-20)
        words[rows, :dim] -= scale[:, :1] * velocity[rows, :-1]
        words[rows, dim] -= scale[:, 1] * velocity[rows, -1]

    with one_blas_thread(), progress.stage(title, steps) as advance:
        for step in range(steps):
            thread_map(partial(move, step, _as_contexts(words, signs)), problem.blocks())
            advance(1)
    return Model(words, _as_contexts(words, signs), problem.noise)


def _check_memory(rows: int, edges: int, dim: int) -> None:
    limits.check_memory(
        24 * rows * dim + 40 * edges,
        f"A logistic factorisation of {rows:,} rows",
        "Ask for fewer dimensions, or keep fewer words.",
    )


def _centred(vectors: Floats, joined: np.ndarray) -> Floats:
    return (vectors - vectors[joined].mean(axis=0)) * joined[:, None]


def _counts(graph: WordGraph) -> tuple[sparse.csr_array, Floats]:
    """The edges' counts and the words' totals, where two words side by side count 1.

    A graph that did not come from text has its weights as counts, and no other pairs.
    """
    if graph.pair_counts is None:
        weights = np.maximum(graph.pmi, 0, dtype=np.float64)
        unit = float(np.median(weights[weights > 0])) / _USUAL_COUNT if weights.any() else 1
    elif graph.totals is None:
        raise InputError(
            "The graph was stored without its words' totals, which logistic needs. "
            f"Load it again with {argument('replace', True)}."
        )
    else:
        weights = np.maximum(graph.pair_counts, 0, dtype=np.float64)
        known = {
            key: graph.settings[key] for key in ("window", "weighting") if key in graph.settings
        }
        unit = distance_weights(CorpusOptions(**known))[0]
    check_weights(graph, weights)
    counts = _in_single_precision(graph.adjacency(weights), unit)
    return counts, np.zeros(len(graph)) if graph.totals is None else graph.totals / unit


def _in_single_precision(counts: sparse.csr_array, unit: float) -> sparse.csr_array:
    # The bound keeps every square finite, however uneven the weights are.
    values = np.minimum(counts.data / unit, 1e12).astype(np.float32)
    return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)


def _as_contexts(words: Floats, signs: Floats) -> Floats:
    contexts = np.empty_like(words)

    def fill(span: tuple[int, int]) -> None:
        rows = slice(*span)
        np.multiply(words[rows, :-2], signs, out=contexts[rows, :-2])
        contexts[rows, -2], contexts[rows, -1] = 1, words[rows, -2]

    thread_map(fill, spans(len(words), _ROWS_PER_COPY))
    return contexts
