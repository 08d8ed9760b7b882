"""`predict`: the likeliest missing links of a network, or the likely parents of a term."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from rhg_graph.api.fit import stored_fit_options
from rhg_graph.api.frames import frame_of
from rhg_graph.api.maps import read_map
from rhg_graph.api.options import check_top
from rhg_graph.api.signatures import takes
from rhg_graph.api.where import meeting
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import Graph, Hierarchy, isolated_error
from rhg_graph.core.names import Lookup, shown
from rhg_graph.core.nodes import labels_by_key
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, warn
from rhg_graph.io.edge_lists import Purpose
from rhg_graph.io.edge_tables import EdgeTable, counted, report
from rhg_graph.io.formats import ReadOptions
from rhg_graph.io.graph_readers import table_from
from rhg_graph.maps.fit import Fit, learned_weights, options_of
from rhg_graph.maps.map import Map, check_map
from rhg_graph.prediction.links import Predictor
from rhg_graph.prediction.parents import Candidates
from rhg_graph.store.catalogue import StoredGraph, is_number, is_numbers
from rhg_graph.store.driver_errors import ReadOnlyError
from rhg_graph.store.reads import lookup_in
from rhg_graph.store.results import store_link_weights

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["source", "target", "probability"]
Rows = list[dict[str, Any]]


@takes(ReadOptions)
def predict(
    result: Map,
    *,
    word: str | None = None,
    top: int = 10,
    pairs: Any = None,
    where: Any = None,
    **options: Any,
) -> "pd.DataFrame":
    """The likeliest missing links, each with its `source`, `target` and `probability`.

    The probability supposes that about one link in ten is missing or, in a hierarchy, that the
    term lacks one parent. The first call fits again, with edges hidden, to learn how far the map
    can be trusted.

    Args:
        result: A map that `fit` made.
        word: List only this node's missing links. A hierarchy needs one, and gives its parents.
        top: How many links to list.
        pairs: Score these instead, in their order: a file, a DataFrame or rows of two nodes.
        where: Conditions on the target's attributes, such as `"side=film"`.
    """
    found = check_map(result)
    graph, _ = found.links, found.places  # Flat points are refused.
    if found.step != "fit":
        raise InputError("Prediction learns by fitting again, so give what `fit` returns.")

    def weights(_: int) -> Floats:
        if isinstance(found, Fit):
            return found.link_weights
        return learned_weights(graph, options_of(found.settings))

    lookup = Lookup(graph.words, lambda: graph.labels, noun=graph.kind.node)
    rows = _predicted(found, lookup, weights, word, top, pairs, where, ReadOptions(**options))
    return frame_of(rows, None if rows else COLUMNS)


def predict_stored(
    graph: StoredGraph, *, word: str | None, top: int, pairs: Any, where: Any, reading: ReadOptions
) -> Rows:
    found = read_map(graph, "fit", with_counts=False)
    lookup, weights = lookup_in(graph, found.graph.words), partial(_stored_weights, graph, found)
    return _predicted(found, lookup, weights, word, top, pairs, where, reading)


def _stored_weights(graph: StoredGraph, found: Map, count: int) -> Floats:
    """They cost a fit to learn, so they are kept until the next one."""
    kept: Any = graph.settings.get("fit_link_weights")
    if is_numbers(kept, count) and all(map(is_number, kept)):
        return np.array(kept, np.float64)
    weights = learned_weights(found.links, stored_fit_options(graph))
    with suppress(ReadOnlyError):
        store_link_weights(graph, weights)
    return weights


def _predicted(
    found: Map, lookup: Lookup, weights: Callable[[int], Floats], word: str | None, top: int,
    pairs: Any, where: Any, reading: ReadOptions,
) -> Rows:  # fmt: skip
    """What is asked is checked first, since `weights` may take a fit to learn."""
    graph, top = found.links, check_top(top)

    def predictor() -> tuple[Predictor | Candidates, Floats]:
        made: Predictor | Candidates
        if isinstance(graph, Hierarchy):
            made = Candidates(graph, found.places)
        else:
            made = Predictor(graph, found.places)
        return made, weights(made.weight_count)

    if pairs is None:
        for key in reading.changed():
            raise InputError(
                f"{argument(key)} describes a file of {argument('pairs')}. Leave it out."
            )
        node, is_answer = _node(graph, lookup, word), meeting(graph, where)
        model, learned = predictor()
        first, second, chances = model.likeliest(learned, node, is_answer, top)
        return _rows(graph, graph.words, first, second, chances)
    if word is not None or where:
        other = argument("where" if where else "word")
        raise InputError(f"Give either {argument('pairs')} or {other}.")
    table, nodes = _read_pairs(graph, pairs, reading)
    ends, chances = nodes[[table.first, table.second]], np.full(len(table.first), np.nan)
    is_known, (model, learned) = ends.min(axis=0) >= 0, predictor()
    chances[is_known] = model.chances(learned, *ends[:, is_known])
    names = [graph.words[x] if x >= 0 else name for x, name in zip(nodes, table.names, strict=True)]
    return _rows(graph, names, table.first, table.second, chances)


def _node(graph: Graph, lookup: Lookup, word: str | None) -> int | None:
    if word is None and isinstance(graph, Hierarchy):
        raise InputError(f"Name the term whose parents are wanted, with {argument('word')}.")
    node = None if word is None else lookup.require(word)
    if node is not None and not graph.degrees()[node]:
        raise isolated_error(graph.words[node])
    return node


def _read_pairs(graph: Graph, pairs: Any, reading: ReadOptions) -> tuple[EdgeTable, Integers]:
    """The rows, and the node behind each name: −1 if there is none, or it has no edges."""
    table = table_from(pairs, reading, Purpose(bare=True).about(graph))
    report(table.remarking(*counted(len(table.first), "pair", "to score")))
    [linked], labels = np.nonzero(graph.degrees()), graph.labels or graph.words
    times = Counter(labels)
    row_of = {labels[node]: node for node in linked if times[labels[node]] == 1}
    row_of |= {graph.words[node]: node for node in linked}
    nodes = np.array([row_of.get(name, -1) for name in table.names])
    if len(lost := np.flatnonzero(nodes[[table.first, table.second]].min(axis=0) < 0)):
        row = int(lost[0])
        name = table.names[(table.first if nodes[table.first[row]] < 0 else table.second)[row]]
        fault = f"{table.place(row)}: {shown(name)} names no {graph.kind.node} with edges"
        if len(lost) == len(table.first):
            raise InputError(
                f"{fault}, and no row names two. Keys are like {shown(graph.words[0])}."
            )
        warn(f"{fault}. Such pairs get no probability ({len(lost):,} in all).")
    return table, nodes


def _rows(
    graph: Graph, names: list[str], first: Integers, second: Integers, chances: Floats
) -> Rows:
    label = labels_by_key(graph).get
    return [
        {"source": names[a], "target": names[b]}
        | (
            {"source_label": label(names[a]), "target_label": label(names[b])}
            if graph.labels
            else {}
        )
        | {"probability": None if np.isnan(chance) else chance}
        for a, b, chance in zip(first.tolist(), second.tolist(), chances.tolist(), strict=True)
    ]
