"""`compare`: the matchers side by side, on a stored graph and its disc."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from rhg_graph.api.embed import vectors_of
from rhg_graph.api.match import read_both
from rhg_graph.core import limits, progress
from rhg_graph.core.graphs import WordGraph
from rhg_graph.core.spelling import argument
from rhg_graph.errors import TooLargeError, warn
from rhg_graph.evaluation.benchmarks import Results
from rhg_graph.evaluation.pair_sets import PairSet, pair_sets_from
from rhg_graph.evaluation.scores import LEAST_PAIRS, covered_pairs, point_score
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.maps.matching import match_words
from rhg_graph.matching.options import MATCHERS, MatchOptions
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.vectors.options import DEFAULT_DIM, EmbedOptions

_MAX_SEEDS = 1_000


def compare_stored(
    graph: StoredGraph,
    methods: Sequence[Any],
    pairs: Any,
    seeds: int,
    dim: int | None,
    encoding: str,
) -> Results:
    """With no `methods`, all are run, except any that would not fit in memory."""
    limits.check_integer(argument("seeds"), seeds, 1, _MAX_SEEDS)
    asked = [MatchOptions(method=method) for method in dict.fromkeys(methods or MATCHERS)]
    sets, dim = pair_sets_from(pairs, encoding=encoding), EmbedOptions(dim=dim).dim or DEFAULT_DIM
    words, disc, _ = read_both(graph)
    if few := [each.name for each in sets if covered_pairs(words.words, each) < LEAST_PAIRS]:
        warn(
            f"Not tested on {', '.join(few)}: fewer than {LEAST_PAIRS} pairs are known. "
            f"Load more words, or give {argument('pairs')} that suit them."
        )
    embedding, rows = EmbedOptions(dim=min(dim, len(words))), []
    for options in asked:
        name = getattr(options.method, "__name__", options.method_name)
        is_seeded = options.method_name not in MATCHERS or MATCHERS[name].seeded
        tried = limits.later_seeds(disc.graph.seed, seeds if is_seeded else 1)
        try:
            with progress.stage(f"Trying {name}"):
                found = _trial(words, disc.graph, options, embedding, sets, tried)
                rows += [{"method": name, **row} for row in found]
        except TooLargeError as error:
            if methods:
                raise
            warn(f"Left out {name}. {error}")
    return rows


def _trial(
    words: WordGraph,
    disc: HyperbolicGraph,
    options: MatchOptions,
    embedding: EmbedOptions,
    sets: list[PairSet],
    seeds: list[int],
) -> Results:
    figures, scores = [], []
    is_enough = {x.name: covered_pairs(words.words, x) >= LEAST_PAIRS for x in sets}
    for seed in seeds:
        start = time.perf_counter()
        matching = match_words(words, disc, options, seed=seed)
        figures.append(matching.overlap | {"seconds": time.perf_counter() - start})
        vectors = vectors_of(matching, embedding, seed=0)
        scores.append([point_score(vectors, x) if is_enough[x.name] else None for x in sets])
    means = {key: _mean([run[key] for run in figures]) for key in figures[0]}
    return [
        {
            "pairs": pairs.name,
            "spearman": _mean(values),
            "spread": None if None in values or len(values) < 2 else float(np.std(values, ddof=1)),
            "seeds": len(values),
            **means,
            "degree_target": options.settings().get("degree_target"),
        }
        for pairs, values in zip(sets, zip(*scores, strict=True), strict=True)
    ]


def _mean(values: Sequence[Any]) -> float | None:
    return None if None in values else float(np.mean(values))
