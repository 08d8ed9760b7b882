"""`predict`: the likeliest missing links of a network, or the likely parents of a term."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from rhg_graph.api.fit import stored_fit_options
from rhg_graph.api.frames import frame_of
from rhg_graph.api.maps import read_map
from rhg_graph.api.options import check_top
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import Graph, Hierarchy, isolated_error
from rhg_graph.core.names import Lookup
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.maps.fit import Fit, learned_weights, options_of
from rhg_graph.maps.map import Map, check_map
from rhg_graph.prediction.links import WEIGHTS, likely_links
from rhg_graph.prediction.parents import SIGNALS, Candidates, likely_parents
from rhg_graph.store.catalogue import StoredGraph, is_number, is_numbers
from rhg_graph.store.driver_errors import ReadOnlyError
from rhg_graph.store.reads import lookup_in
from rhg_graph.store.results import store_link_weights

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["source", "target", "probability"]


def predict(result: Map, *, word: str | None = None, top: int = 10) -> "pd.DataFrame":
    """The likeliest missing links, each with its `source`, `target` and `probability`.

    The probability supposes that about one link in ten is missing or, in a hierarchy, that the
    term lacks one parent. The first call fits again, with edges hidden, to learn how far the map
    can be trusted.

    Args:
        result: A map that `fit` made.
        word: List only this node's missing links. A hierarchy needs one, and gives its parents.
        top: How many links to list.
    """
    found, top = check_map(result), check_top(top)
    graph, _ = found.links, found.places
    if found.step != "fit":
        raise InputError("Prediction learns by fitting again, so give what `fit` returns.")
    node = _node(graph, Lookup(graph.words, lambda: graph.labels, noun=graph.kind.node), word)
    weights = (
        found.link_weights
        if isinstance(found, Fit)
        else learned_weights(graph, options_of(found.settings))
    )
    rows = _rows(found, weights, node, top)
    return frame_of(rows, None if rows else COLUMNS)


def predict_stored(graph: StoredGraph, *, word: str | None, top: int) -> list[dict[str, Any]]:
    top, found = check_top(top), read_map(graph, "fit", with_counts=False)
    node = _node(found.graph, lookup_in(graph, found.graph.words), word)
    return _rows(found, _stored_weights(graph, found.links), node, top)


def _node(graph: Graph, lookup: Lookup, word: str | None) -> int | None:
    if word is None and isinstance(graph, Hierarchy):
        raise InputError(f"Name the term whose parents are wanted, with {argument('word')}.")
    node = None if word is None else lookup.require(word)
    if node is not None and not graph.degrees()[node]:
        raise isolated_error(graph.words[node])
    return node


def _stored_weights(graph: StoredGraph, links: Graph) -> Floats:
    """They cost a fit to learn, so they are kept until the next one."""
    kept: Any = graph.settings.get("fit_link_weights")
    count = 1 + len(SIGNALS) if graph.is_hierarchy else WEIGHTS
    if is_numbers(kept, count) and all(map(is_number, kept)):
        return np.array(kept, np.float64)
    weights = learned_weights(links, stored_fit_options(graph))
    with suppress(ReadOnlyError):
        store_link_weights(graph, weights)
    return weights


def _rows(found: Map, weights: Floats, node: int | None, top: int) -> list[dict[str, Any]]:
    graph, points = found.links, found.places
    if isinstance(graph, Hierarchy):
        assert node is not None
        second, chances = likely_parents(Candidates(graph, points), weights, node, top)
        first: Integers = np.full(len(second), node)
    else:
        first, second, chances = likely_links(graph, points, weights, node=node, top=top)
    labels = graph.labels
    return [
        {"source": graph.words[a], "target": graph.words[b]}
        | ({"source_label": labels[a], "target_label": labels[b]} if labels else {})
        | {"probability": float(chance)}
        for a, b, chance in zip(first, second, chances, strict=True)
    ]
