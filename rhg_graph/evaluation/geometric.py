"""Whether a network has more structure than its degrees and its components explain.

A map has two free numbers a node, so it makes even a random graph look somewhat geometric. The
network and rewired copies of it are therefore mapped alike, and their log-losses compared.
"""

from dataclasses import asdict
from typing import Any

import numpy as np
from scipy.special import stdtr

from rhg_graph.core import progress
from rhg_graph.core.graphs import WordGraph, without_weights
from rhg_graph.evaluation.maps import measures, trial_map
from rhg_graph.evaluation.rewiring import rewired
from rhg_graph.fitting.options import FitOptions
from rhg_graph.linalg.triangles import clustering

SIGNIFICANCE = 0.01
# The copies of a large network differ so little that a trifle would be significant.
LEAST_GAIN = 0.05
# Maps that lose less than this, in nats an edge, are all perfect.
_NO_LOSS = 1e-3
_EVIDENCE = ("log_loss", "temperature", "greedy_success", "clustering")
_FEWEST_COPIES, _MOST_COPIES = 4, 20
_EDGES_IN_ALL = 40_000


def copies_for(edges: int) -> int:
    """A small network gets more copies, since they are cheap and vary more."""
    return int(np.clip(_EDGES_IN_ALL // edges, _FEWEST_COPIES, _MOST_COPIES))


def chance_of(lead: float, spread: float, copies: int, least_error: float) -> float:
    """That of one more copy's leading the mean of the others by so much, by Student's t."""
    return float(stdtr(copies - 1, -lead / max(spread * np.sqrt(1 + 1 / copies), least_error)))


def compare_with_rewired(graph: WordGraph, *, copies: int | None, seed: int) -> dict[str, Any]:
    copies = copies or copies_for(graph.edge_count)
    own, *streams = np.random.default_rng(seed).spawn(1 + copies)
    with progress.stage("Mapping the network and its rewired copies", 1 + copies) as advance:
        network, others = _figures(without_weights(graph), own, seed), []
        advance(1)
        for random in streams:
            others.append(_figures(rewired(graph, random), random, seed))
            advance(1)
    evidence = [_evidence(key, network[key], [each[key] for each in others]) for key in _EVIDENCE]
    loss, usual, spread = (evidence[0][key] for key in ("network", "rewired", "spread"))
    gain = 1 - loss / usual if usual > _NO_LOSS else 0.0
    p_value = chance_of(usual - loss, spread, copies, _NO_LOSS)
    return {
        "geometric": p_value < SIGNIFICANCE and gain >= LEAST_GAIN,
        "gain": gain,
        "p_value": p_value,
        "copies": copies,
        "evidence": evidence,
    }


def _figures(graph: WordGraph, random: np.random.Generator, seed: int) -> dict[str, Any]:
    points = trial_map(graph, FitOptions(method="likelihood"), random)
    return asdict(measures(graph, points, seed=seed)) | {"clustering": clustering(graph).mean}


def _evidence(measure: str, network: float | None, copies: list[float | None]) -> dict[str, Any]:
    known = [value for value in copies if value is not None]
    return {
        "measure": measure,
        "network": network,
        "rewired": float(np.mean(known)) if known else None,
        "spread": float(np.std(known, ddof=1)) if len(known) > 1 else None,
    }
