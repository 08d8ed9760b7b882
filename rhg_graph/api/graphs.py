"""Public functions that make graphs in memory, and hand them to other libraries."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from rhg_graph.api.options import names_of, with_preset
from rhg_graph.api.signatures import takes
from rhg_graph.core.folders import typed_path
from rhg_graph.core.graphs import Hierarchy, WordGraph, check_kind
from rhg_graph.core.source_marks import as_setting, marks_of
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.samples import GRAPHS, resolved
from rhg_graph.corpus.sources import Source
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.io import graph_objects
from rhg_graph.io.formats import ReadOptions
from rhg_graph.io.graph_readers import graph_from
from rhg_graph.io.graph_writers import as_network
from rhg_graph.maps.map import Map

if TYPE_CHECKING:
    import networkx as nx


@takes(CorpusOptions)
def word_graph(
    source: Source | Sequence[Source] | None = None,
    *,
    lines: Any = None,
    scheduler: str | None = None,
    preset: str | None = None,
    **options: Any,
) -> WordGraph:
    """The BPMI graph of a text: two words are joined if they meet more often than by chance.

    Args:
        source: `text8`, `sample`, `sample-news`, files, folders, URLs, or `-` for standard input.
        lines: Text in memory, in place of `source`. A line is a string, a list of tokens, or a
            dictionary of fields. A DataFrame will do too.
        scheduler: The address of a dask.distributed cluster to count `source` on.
        preset: Count as `run` does for that purpose: map or vectors. Any option overrides it.

    >>> word_graph(lines=["a b", "c d"], min_count=1)
    <WordGraph: 4 nodes, 2 edges>
    """
    # Counting needs numba, which a reader of edges should not wait for.
    from rhg_graph.corpus.bpmi import word_graph_from_lines, word_graph_from_sources

    if preset is not None:
        options = with_preset(preset, options, names_of(CorpusOptions))
    counting = CorpusOptions(**options)
    if source is not None and lines is None:
        graph = word_graph_from_sources(source, counting, scheduler=scheduler)
    elif source is None and lines is not None and scheduler is None:
        graph = word_graph_from_lines(lines, counting)
    else:
        raise InputError("Give either a source, with a scheduler if you like, or lines.")
    graph.settings.update(as_setting(marks_of(source, stop_word_files(counting))))
    return graph


def stop_word_files(options: CorpusOptions) -> list[str]:
    given = options.stop_words or ()
    parts = [given, *map(str.strip, given.split(","))] if isinstance(given, str) else given
    return [part for part in parts if os.path.isfile(typed_path(part))]  # noqa: PTH113


@takes(ReadOptions)
def from_edges(
    edges: Any,
    *,
    words: Iterable[Any] | None = None,
    directed: bool | None = None,
    keep_direction: bool = False,
    nodes: Any = None,
    **options: Any,
) -> WordGraph | Hierarchy:
    """Your own graph, with its nodes' labels and attributes.

    Args:
        edges: A NetworkX graph, an adjacency matrix, a DataFrame, rows, a file's path,
            `sample-network` or `sample-hierarchy`.
        words: The names of a matrix's rows.
        directed: Make a Hierarchy, each edge leading from child to ancestor. By default only a
            DiGraph becomes one, and GraphML that was exported from one.
        keep_direction: Make a directed network, which may have cycles.
        nodes: Labels and attributes: a file, a DataFrame, or a dictionary from each node to its
            label or to a dictionary of its attributes.

    >>> from_edges([("cat", "dog", 2.0), ("dog", "wolf", 1.0)]).words
    ['cat', 'dog', 'wolf']
    """
    edges = resolved(edges, GRAPHS)
    direction: dict[str, Any] = {"directed": directed, "keep_direction": keep_direction}
    return graph_from(edges, ReadOptions(**options), words=words, nodes=nodes, **direction)


def to_networkx(graph: WordGraph | Hierarchy | HyperbolicGraph | Map) -> "nx.Graph":
    """The graph with all its properties. Nodes are words, or points' numbers.

    Args:
        graph: Any graph, or a map, whose nodes also get their coordinates. A Hierarchy or a
            directed network becomes a DiGraph.

    >>> to_networkx(from_edges([("cat", "dog", 2.0)])).edges["cat", "dog"]
    {'pmi': 2.0}
    """
    if isinstance(graph, Map):
        return graph_objects.to_networkx(as_network(graph.graph, nodes=graph.places.flat_columns()))
    check_kind(graph, WordGraph, Hierarchy, HyperbolicGraph)
    return graph_objects.to_networkx(as_network(graph))
