"""`predict`: the likeliest missing links of a network, or the likely parents of a term."""

from contextlib import suppress
from typing import Any

import numpy as np

from rhg_graph.api.fit import Fit, fitted_graph, fitted_points, learned_weights, link_weights
from rhg_graph.api.results import in_memory, table
from rhg_graph.api.stored_steps import read_fitted_map, stored_fit_options
from rhg_graph.core import limits
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import Hierarchy, WordGraph, isolated_error
from rhg_graph.core.names import Lookup
from rhg_graph.core.points import Points
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.evaluation.parents import SIGNALS, Candidates, likely_parents
from rhg_graph.evaluation.prediction import WEIGHTS, likely_links
from rhg_graph.store.catalogue import StoredGraph, is_number, is_numbers
from rhg_graph.store.driver_errors import ReadOnlyError
from rhg_graph.store.reads import lookup_in
from rhg_graph.store.results import store_link_weights

COLUMNS = ["source", "target", "probability"]


def predict(result: Fit, *, word: str | None = None, top: int = 10, as_frame: bool = True) -> Any:
    """The likeliest missing links, each with its `source`, `target` and `probability`.

    The probability supposes that about one link in ten is missing or, in a hierarchy, that the
    term lacks one parent. The first call fits again, with edges hidden, to learn how far the map
    can be trusted.

    Args:
        result: What `fit` returns.
        word: List only this node's missing links. A hierarchy needs one, and gives its parents.
        top: How many links to list.
        as_frame: Return a DataFrame; otherwise the list that `predict` prints as JSON.
    """
    result, top = in_memory(result), _checked_top(top)
    if not isinstance(result, Fit):
        raise InputError(f"Predict from what `fit` returns, not a {type(result).__name__}.")
    graph, points = fitted_graph(result), fitted_points(result)
    node = _node(graph, Lookup(graph.words, lambda: graph.labels), word)
    rows = _rows(graph, points, link_weights(result), node, top)
    return table(rows, as_frame, None if rows else COLUMNS)


def predict_stored(graph: StoredGraph, *, word: str | None, top: int) -> list[dict[str, Any]]:
    top = _checked_top(top)
    if not graph.has("fit") and not graph.is_hierarchy:
        fit = graph.command("fit", method="likelihood")
        raise InputError(f"{graph.name!r} has no fitted coordinates. First run {fit}.")
    links, placed = read_fitted_map(graph)
    node = _node(links, lookup_in(graph, links.words), word)
    return _rows(links, placed.points, _stored_weights(graph, links), node, top)


def _node(graph: WordGraph | Hierarchy, lookup: Lookup, word: str | None) -> int | None:
    if word is None and isinstance(graph, Hierarchy):
        raise InputError(f"Name the term whose parents are wanted, with {argument('word')}.")
    node = None if word is None else lookup.require(word)
    if node is not None and not graph.degrees()[node]:
        raise isolated_error(graph.words[node])
    return node


def _stored_weights(graph: StoredGraph, links: WordGraph | Hierarchy) -> Floats:
    """They cost a fit to learn, so they are kept until the next one."""
    kept: Any = graph.settings.get("fit_link_weights")
    count = 1 + len(SIGNALS) if graph.is_hierarchy else WEIGHTS
    if is_numbers(kept, count) and all(map(is_number, kept)):
        return np.array(kept, np.float64)
    weights = learned_weights(links, stored_fit_options(graph))
    with suppress(ReadOnlyError):
        store_link_weights(graph, weights)
    return weights


def _rows(
    graph: WordGraph | Hierarchy, points: Points, weights: Floats, node: int | None, top: int
) -> list[dict[str, Any]]:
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


def _checked_top(top: int) -> int:
    return limits.check_integer(argument("top"), top, 1, limits.MAX_WORDS)
