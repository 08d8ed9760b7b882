"""`compare`: matchers side by side, in memory."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from rhg_graph import limits, progress
from rhg_graph.errors import InputError, warn
from rhg_graph.evaluation.pairs import PairSet
from rhg_graph.evaluation.scores import point_score
from rhg_graph.matching.matchers import METHODS, match
from rhg_graph.matching.overlap import overlap
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.vectors.disc_columns import DEFAULT_DIM
from rhg_graph.vectors.embedding import rhg_vectors
from rhg_graph.vectors.word_vectors import WordVectors
from rhg_graph.workflows.inputs import BothGraphs, read_both
from rhg_graph.workflows.step_checks import check_embed

_MAX_SEEDS = 1_000


def compare(
    graph: StoredGraph, methods: Sequence[str], sets: list[PairSet], *, seeds: int, dim: int | None
) -> list[dict[str, Any]]:
    """A row for each method and set: means over the matcher's seeds, on the stored disc.

    With no `methods`, all are run, except any that would not fit in memory.
    """
    limits.check_integer("--seeds", seeds, 1, _MAX_SEEDS)
    check_embed(method="rhg", dim=dim)
    for method in methods:
        limits.check_choice("--method", method, METHODS)
    both, rows = read_both(graph), []
    dim = min(dim or DEFAULT_DIM, len(both.words))
    for method in dict.fromkeys(methods or METHODS):
        try:
            with progress.stage(f"Trying {method}"):
                rows += _trial(both, method, sets, seeds, dim)
        except InputError as error:
            if methods or method not in ("umeyama", "faq"):
                raise
            warn(f"Left out {method}. {error}")
    return rows


def _trial(
    both: BothGraphs, method: str, sets: list[PairSet], seeds: int, dim: int | None
) -> list[dict[str, Any]]:
    words, disc = both.words, both.disc.graph
    figures, scores = [], []
    # Umeyama's method draws no random numbers.
    for offset in range(1 if method == "umeyama" else seeds):
        start = time.perf_counter()
        seed = (disc.seed + offset) % (limits.MAX_SEED + 1)
        assignment = match(words, disc, method=method, seed=seed)
        seconds = time.perf_counter() - start
        figures.append({**asdict(overlap(words, disc, assignment.points)), "seconds": seconds})
        vectors = WordVectors(words.words, rhg_vectors(disc, assignment, dim=dim))
        scores.append([point_score(vectors, pairs) for pairs in sets])
    means = {key: _mean([run[key] for run in figures]) for key in figures[0]}
    return [
        {
            "method": method,
            "pairs": pairs.name,
            "spearman": _mean(values),
            "spread": None if None in values or len(values) < 2 else float(np.std(values, ddof=1)),
            "seeds": len(values),
            **means,
        }
        for pairs, values in zip(sets, zip(*scores, strict=True), strict=True)
    ]


def _mean(values: Sequence[Any]) -> float | None:
    return None if None in values else float(np.mean(values))
