"""Missing links, by logistic regression on a map's distances and the network's own signals.

A map is fitted to its edges, so they lie closer on it than missing links do, and weights learned
from them would trust it too much. Instead some edges are hidden, the rest are mapped afresh, and
the regression learns to tell the hidden edges from the non-edges.

Those non-edges include the links that were missing already, which look just like the hidden ones
and are about as many. So even a certain link is a hidden one only about half the time.
"""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import WordGraph
from rhg_graph.core.points import Points
from rhg_graph.errors import InputError, RhgWarning
from rhg_graph.evaluation.maps import trial_map
from rhg_graph.evaluation.reconstruction import split_edges
from rhg_graph.fitting.options import FitOptions
from rhg_graph.linalg.regression import logistic_regression
from rhg_graph.linalg.threads import spans
from rhg_graph.prediction.link_signals import Pairs, Signals

_HIDDEN_SHARE = _MISSING_SHARE = 0.1
# A small network is split several times, to have this many hidden edges to learn from.
_ENOUGH_HIDDEN, _MOST_SPLITS = 1_500, 5
_MOST_HIDDEN = 50_000
_TRAINING_PAIRS = 300_000
_PENALTY = 0.25
# Every pair of 10,000 nodes, unless they have so many links that those set the pace.
_MOST_PAIRS, _MOST_LINKS = 6e7, 1e10
_BLOCK = 1 << 16


@dataclass(frozen=True)
class Score:
    auc: float
    average_precision: float


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """How well the held-out `links` are told from the `non_edges`, or from a sample if `sampled`.

    `scores` has the keys combined, which is `predict`, map, resource_allocation and degree_product.
    """

    scores: dict[str, Score]
    links: int
    non_edges: int
    sampled: bool


def learn_weights(graph: WordGraph, options: FitOptions) -> Floats:
    """The regression's coefficients, for maps that are made with these options."""
    hidden = max(1, round(_HIDDEN_SHARE * graph.edge_count))
    splits = min(_MOST_SPLITS, -(-_ENOUGH_HIDDEN // hidden))
    streams = np.random.default_rng([options.seed, *b"predict"]).spawn(splits)
    examples = []
    with progress.stage("Learning to predict links", splits) as advance:
        for random in streams:
            examples += _examples(graph, options, _TRAINING_PAIRS / splits, random)
            advance(1)
        features, linked, weights = map(np.concatenate, zip(*examples, strict=True))
        if linked.all():
            raise InputError("Every pair of nodes is linked, so there is no link to predict.")
        # Each node keeps an edge, so the spare ones are hidden more often than one time in ten.
        rate = (1 - _MISSING_SHARE) * min(1, hidden / _split(graph, 1, streams[0])[1].edge_count)
        marked = rate / (rate + _MISSING_SHARE)
        found = logistic_regression(features, linked, weights, penalty=_PENALTY, marked=marked)[0]
    # Of the links that a split lacks, the whole network lacks only those that were not hidden.
    found[0] += np.log1p(-marked)
    return found


class Predictor:
    """The chances of a network's missing links. A node without edges is in no pair."""

    def __init__(self, graph: WordGraph, points: Points) -> None:
        self._random = np.random.default_rng(0)
        self._signals = Signals(graph, points, self._random)

    @property
    def weight_count(self) -> int:
        none = np.empty(0, np.int64)
        return 1 + self._signals.features(self._signals.pairs(none, none)).shape[1]

    def chances(self, weights: Floats, first: Integers, second: Integers) -> Floats:
        """1 for a pair that is linked, and 0 for one that cannot be."""
        signals, found = self._signals, np.zeros(len(first))
        is_turned = ~signals.leaders[first]
        first, second = np.where(is_turned, [second, first], [first, second])
        order = np.argsort(first, stable=True)
        order = order[signals.may_link(first[order], second[order])]
        for low, high in spans(len(order), _BLOCK):
            pairs = signals.pairs(first[order[low:high]], second[order[low:high]])
            odds = np.where(pairs.is_linked, np.inf, _log_odds(signals, pairs, weights))
            found[order[low:high]] = expit(odds)
        return found

    def likeliest(
        self, weights: Floats, node: int | None, is_answer: np.ndarray, top: int
    ) -> tuple[Integers, Integers, Floats]:
        """The ends and chances of the `top` unlinked pairs that lead to an answer."""
        signals, graph = self._signals, self._signals.graph
        is_answer = is_answer & (signals.degrees > 0)

        def best(pairs: Pairs) -> Floats:
            ends = np.array([pairs.first, pairs.second])
            ends = ends if graph.is_one_way else np.sort(ends, axis=0)
            if not graph.is_directed:
                ends = np.where(is_answer[ends[1]] & (ends[1] != node), ends, ends[::-1])
            kept = is_answer[ends[1]] & (signals.degrees[ends[0]] > 0)
            return _best(np.vstack([ends[:, kept], _log_odds(signals, pairs[kept], weights)]), top)

        if node is not None:
            [others] = np.nonzero(is_answer & signals.may_link(node, np.arange(len(graph))))
            ends = np.full_like(others, node), others
            pairs = signals.pairs(*(ends if signals.leaders[node] else ends[::-1]))
            blocks: Iterable[Floats] = [best(pairs[~pairs.is_linked])]
        else:
            if _is_sampled(signals):
                which = "join hubs" if graph.is_one_way else "share neighbours"
                progress.note(
                    f"In a network this large, only pairs that {which} or lie at like angles are "
                    "ranked. One node's links are ranked in full."
                )
            blocks = signals.scan(best, _most_pairs(graph), self._random, from_every_node=True)
        found: Floats = np.empty((3, 0))
        for block in blocks:
            found = _best(np.hstack([found, block]), top)
        first, second, odds = found
        return first.astype(np.int64), second.astype(np.int64), expit(odds)


def score_prediction(
    seen: WordGraph, held_out: WordGraph, points: Points, weights: Floats, *, seed: int
) -> Prediction:
    """Rank the held-out edges among the pairs that neither graph links.

    A tie earns half in the AUC, and is one threshold in the average precision, as in scikit-learn.
    """
    non_edges = _pair_count(seen) - seen.edge_count - held_out.edge_count
    if not non_edges:
        raise InputError("Every pair of nodes is linked, so there is no link to predict.")
    random = np.random.default_rng(seed)
    signals = Signals(seen, points, random)

    def scores(pairs: Pairs) -> dict[str, Floats]:
        return {
            "combined": _log_odds(signals, pairs, weights),
            "map": -signals.distances(pairs),
            "resource_allocation": signals.resource_allocation(pairs),
            "degree_product": signals.degree_product(pairs),
        }

    hidden = _Hidden(held_out)
    levels = {
        name: np.unique(values, return_counts=True)
        for name, values in scores(signals.pairs(*hidden.ends)).items()
    }

    def tally(pairs: Pairs) -> dict[str, Floats]:
        pairs = hidden.removed_from(pairs)
        return {
            name: _tally(levels[name][0], values, pairs.weight)
            for name, values in scores(pairs).items()
        }

    totals = {name: np.zeros(2 * len(values) + 1) for name, (values, _) in levels.items()}
    for block in signals.scan(tally, _most_pairs(seen), random):
        for name, counts in block.items():
            totals[name] += counts
    return Prediction(
        scores={name: _score(levels[name][1], totals[name]) for name in levels},
        links=held_out.edge_count,
        non_edges=non_edges,
        sampled=_is_sampled(signals),
    )


class _Hidden:
    def __init__(self, edges: WordGraph) -> None:
        self._size, self._is_ordered = len(edges), edges.is_one_way
        first, second = edges.arcs()
        self._keys = np.sort(first.astype(np.int64) * self._size + second)
        self.ends = np.array(np.divmod(self._keys, self._size))

    def removed_from(self, pairs: Pairs) -> Pairs:
        ends = pairs.first, pairs.second
        first, second = ends if self._is_ordered else (np.minimum(*ends), np.maximum(*ends))
        keys = first * self._size + second
        return pairs[self._keys.take(np.searchsorted(self._keys, keys), mode="clip") != keys]


def _split(
    graph: WordGraph, share: float, random: np.random.Generator
) -> tuple[WordGraph, WordGraph]:
    try:
        with warnings.catch_warnings(action="ignore", category=RhgWarning):
            return split_edges(graph, share, random)
    except InputError:
        raise InputError(
            "Every edge is some node's only one, so none can be hidden to learn from. "
            "Predict the links of a denser network."
        ) from None


def _examples(
    graph: WordGraph, options: FitOptions, most: float, random: np.random.Generator
) -> list[tuple[Floats, np.ndarray, Floats]]:
    """Blocks of features, of whether each pair is a hidden edge, and of their weights."""
    seen, held_out = _split(graph, _HIDDEN_SHARE, random)
    signals, hidden = Signals(seen, trial_map(seen, options, random), random), _Hidden(held_out)

    def described(pairs: Pairs, linked: bool) -> tuple[Floats, np.ndarray, Floats]:
        return signals.features(pairs), np.full(len(pairs), linked), pairs.weight

    chosen = np.sort(random.permutation(held_out.edge_count)[:_MOST_HIDDEN])
    weight = np.full(len(chosen), held_out.edge_count / len(chosen))
    first, second = hidden.ends[:, chosen]
    others = signals.scan(lambda pairs: described(hidden.removed_from(pairs), False), most, random)
    return [described(signals.pairs(first, second, weight), True), *others]


def _log_odds(signals: Signals, pairs: Pairs, weights: Floats) -> Floats:
    """Rounded, so that pairs which are alike tie, whichever end leads."""
    return (weights[0] + signals.features(pairs) @ weights[1:]).round(10)


def _best(found: Floats, top: int) -> Floats:
    """The `top` columns by their last row, in order. Ties go to the earlier nodes."""
    if found.shape[1] > top:
        found = found[:, found[2] >= np.partition(found[2], -top)[-top]]
    return found[:, np.lexsort([found[1], found[0], -found[2]])[:top]]


def _most_pairs(graph: WordGraph) -> float:
    return min(_MOST_PAIRS, _MOST_LINKS / graph.mean_degree)


def _is_sampled(signals: Signals) -> bool:
    return signals.offsets_for(_most_pairs(signals.graph)) < len(signals.graph) // 2


def _pair_count(graph: WordGraph) -> int:
    size, sides = len(graph), graph.sides
    unordered = size * (size - 1) // 2 if sides is None else int(sides.sum()) * int((~sides).sum())
    return unordered * (1 + graph.is_directed)


def _tally(levels: Floats, values: Floats, weights: Floats) -> np.ndarray:
    """The weight below the first level, at it, between it and the next, and so on."""
    place = np.searchsorted(levels, values)
    ties = levels.take(place, mode="clip") == values
    return np.bincount(2 * place + ties, weights, minlength=2 * len(levels) + 1)


def _score(links: Integers, non_edges: Floats) -> Score:
    """`links` counts the edges at each level, and `non_edges` is the sum of the tallies."""
    as_high = np.cumsum(non_edges[::-1])[::-1][1::2]
    found = np.cumsum(links[::-1])[::-1]
    beaten = 1 - (as_high - non_edges[1::2] / 2) / non_edges.sum()
    return Score(
        auc=float(np.average(beaten, weights=links)),
        average_precision=float(np.average(found / (found + as_high), weights=links)),
    )
