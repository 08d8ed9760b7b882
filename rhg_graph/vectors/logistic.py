"""Vectors that minimise SGNS's loss (Mikolov et al. 2013), summed over counts and not over tokens.

Words i and j, which met n times, add −n·log σ(x) − aᵢaⱼ·log σ(−x), where x = wᵢ·S·wⱼ + bᵢ + bⱼ and
aᵢaⱼ is how often negative sampling would pair them. Counts are symmetric, so a word's vector as a
context is its own with some signs S flipped.

The graph holds only the pairs that met more often than chance. What a word's total has beyond its
edges is spread over its other pairs as uᵢuⱼ. Edges are summed exactly, and the other pairs from a
sample in proportion to the edges, so the cost does not grow with the square of the words.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import WordGraph
from rhg_graph.core.spelling import argument
from rhg_graph.corpus.options import CorpusOptions, distance_weights
from rhg_graph.errors import InputError
from rhg_graph.linalg.eigenpairs import rough_eigenpairs
from rhg_graph.linalg.threads import one_blas_thread, spans, thread_map
from rhg_graph.vectors._logistic_kernels import add_edges, slopes_of_non_edges
from rhg_graph.vectors.embedding import dimensions_for

_ROWS_PER_TASK = 256
_LEAST_SAMPLE = 256
# What the median weight of a network counts as, which sets the penalty's share.
_USUAL_COUNT = 10
_MOMENTUM, _MEMORY = 0.8, 0.9


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`benchmarks.logistic_settings` compares them. `smoothing` is the power of a total in a."""

    negatives: float = 5
    smoothing: float = 0.875
    penalty: float = 4
    steps: int = 30
    rate: float = 0.05
    sample: float = 2


@dataclass(frozen=True, eq=False)
class Model:
    """x is a row of `words` times a row of `contexts`. Both end in two columns for the biases."""

    words: Floats
    contexts: Floats
    noise: Floats


def logistic_vectors(graph: WordGraph, *, dim: int | None = None, seed: int = 0) -> Floats:
    """The vectors w, less their mean. A word without edges gets zeros."""
    fitted = fit_logistic(graph, dimensions_for(len(graph), dim), limits.check_seed(seed))
    vectors, joined = fitted.words[:, :-2].copy(), graph.degrees() > 0
    vectors -= vectors[joined].mean(axis=0)
    vectors[~joined] = 0
    return vectors


def fit_logistic(graph: WordGraph, dim: int, seed: int, settings: Settings | None = None) -> Model:
    settings = settings or Settings()
    limits.check_memory(
        24 * len(graph) * dim + 40 * graph.edge_count,
        f"A logistic factorisation of {len(graph):,} words",
        "Ask for fewer dimensions, or keep fewer words.",
    )
    counts, totals = _counts(graph)
    noise = totals**settings.smoothing
    noise *= np.sqrt(settings.negatives * totals.sum()) / noise.sum()
    words, signs = _start(counts, totals, noise, dim)
    problem = _Problem(counts, _rest(counts, totals), noise.astype(np.float32), settings)
    blocks = spans(len(graph), _ROWS_PER_TASK)
    # Adam, with one second moment for each vector, so that no direction is preferred.
    velocity = np.zeros((len(graph), dim + 1), np.float32)
    energy = np.zeros((len(graph), 2), np.float32)

    def move(step: int, contexts: Floats, block: tuple[int, int]) -> None:
        rows, random = slice(*block), np.random.default_rng([seed, step, block[0]])
        gradient = problem.gradient(words, contexts, rows, random)[:, :-1]
        gradient[:, :-1] += settings.penalty * words[rows, :dim]
        squares = np.square(gradient)
        size = np.column_stack([squares[:, :-1].mean(axis=1), squares[:, -1]])
        velocity[rows] += (1 - _MOMENTUM) * (gradient - velocity[rows])
        energy[rows] += (1 - _MEMORY) * (size - energy[rows])
        rate = settings.rate * min((step + 1) / 3, 1.25 * (1 - step / settings.steps), 1)
        rate *= (1 - _MEMORY ** (step + 1)) ** 0.5 / (1 - _MOMENTUM ** (step + 1))
        scale = rate / np.sqrt(energy[rows] + 1e-20)
        words[rows, :dim] -= scale[:, :1] * velocity[rows, :-1]
        words[rows, dim] -= scale[:, 1] * velocity[rows, -1]

    with one_blas_thread(), progress.stage("Fitting the counts", settings.steps) as advance:
        for step in range(settings.steps):
            thread_map(partial(move, step, _as_contexts(words, signs)), blocks)
            advance(1)
    return Model(words, _as_contexts(words, signs), noise)


@dataclass(frozen=True, eq=False)
class _Problem:
    counts: sparse.csr_array
    rest: Floats
    noise: Floats
    settings: Settings

    def gradient(
        self, words: Floats, contexts: Floats, rows: slice, random: np.random.Generator
    ) -> Floats:
        edges = self.counts.indptr, self.counts.indices
        degree = np.diff(edges[0][rows.start : rows.stop + 1]).mean()
        sample, weight = self._sample(max(_LEAST_SAMPLE, self.settings.sample * degree), random)
        sampled = contexts[sample]
        tile = (words[rows] / 2) @ sampled.T
        np.tanh(tile, out=tile)
        slopes_of_non_edges(*edges, self.rest, self.noise, rows.start, sample, weight, tile)
        gradient = tile @ sampled
        add_edges(*edges, self.counts.data, self.noise, words, contexts, rows.start, gradient)
        return gradient

    def _sample(self, size: float, random: np.random.Generator) -> tuple[Integers, Floats]:
        """About `size` contexts, likelier the more they weigh, with 1 over each one's chance."""
        chance = np.minimum(self.noise * np.float32(size / self.noise.sum()), 1)
        sample = np.flatnonzero(random.random(len(chance), np.float32) < chance)
        return sample, 1 / chance[sample]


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
    if not weights.any():
        raise InputError("No edge has a positive weight to factorise. Use the method bpmi.")
    # Keeps every square within single precision, however uneven the weights are.
    counts = graph.adjacency(np.minimum(weights / unit, 1e12).astype(np.float32))
    totals = counts.sum(axis=1, dtype=np.float64)
    if graph.totals is not None:
        totals = np.maximum(totals, graph.totals / unit)
    return counts, np.maximum(totals, 1e-3)


def _rest(counts: sparse.csr_array, totals: Floats) -> Floats:
    """The u for which each word's uᵢuⱼ, summed over its non-edges, is what its edges lack."""
    lack = np.maximum(totals - counts.sum(axis=1, dtype=np.float64), 0)
    joined = sparse.csr_array(
        (np.ones(counts.nnz, np.float32), counts.indices, counts.indptr), counts.shape
    )
    rest = (totals / np.sqrt(totals.sum())).astype(np.float32)
    # A non-edge met no more often than chance, which bounds what a deleted edge can leave.
    most = 2 * rest
    for _ in range(8):
        others = np.maximum(rest.sum() - rest - joined @ rest, 1e-20)
        rest = np.minimum(np.sqrt(rest * lack / others), most).astype(np.float32)
    return rest


def _start(
    counts: sparse.csr_array, totals: Floats, noise: Floats, dim: int
) -> tuple[Floats, Floats]:
    """Rows (w, b, 1) from the eigenvectors of positive PMI, and the signs S."""
    scale = (np.sqrt(totals.sum()) / totals).astype(np.float32)
    ratio = counts.data * scale[counts.indices] * scale.repeat(np.diff(counts.indptr))
    # PMI overrates pairs seen once or twice.
    weights = np.log(np.maximum(ratio, 1)) * counts.data / (counts.data + 1)
    if not weights.any():  # As in a complete graph.
        weights = np.ones_like(weights)
    matrix = sparse.csr_array((weights, counts.indices, counts.indptr), counts.shape)
    values, vectors = rough_eigenpairs(matrix, dim)
    bias = -np.log(scale * noise) - 0.25
    words = np.column_stack([vectors * np.sqrt(np.abs(values)), bias, np.ones(len(totals))])
    return words.astype(np.float32), np.where(values < 0, -1, 1).astype(np.float32)


def _as_contexts(words: Floats, signs: Floats) -> Floats:
    contexts = np.empty_like(words)
    np.multiply(words[:, :-2], signs, out=contexts[:, :-2])
    contexts[:, -2], contexts[:, -1] = 1, words[:, -2]
    return contexts
