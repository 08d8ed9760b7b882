"""Public functions that make graphs in memory, and hand them to other libraries."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rhg_graph.corpus import build, conversion, edge_lists
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.word_graph import Hierarchy, WordGraph
from rhg_graph.errors import InputError
from rhg_graph.files.graph_writers import as_network
from rhg_graph.hyperbolic.graph import HyperbolicGraph

if TYPE_CHECKING:
    import networkx as nx


def word_graph(
    source: str | Path | Sequence[str | Path] | None = None,
    *,
    lines: Iterable[str | Sequence[str]] | None = None,
    min_count: int | None = None,
    window: int = 2,
    weighting: str = "flat",
    subsample: float | None = None,
    drop_rare: bool = False,
    smoothing: float = 1.0,
    shift: float = 1.0,
    tokenised: bool = False,
    encoding: str = "utf-8",
    seed: int = 0,
    scheduler: str | None = None,
) -> WordGraph:
    """The BPMI graph of `source` (text8, sample, files or folders), or of `lines` in memory.

    A line is a string or a list of tokens. The options are those of `rhg-graph load`.

    >>> word_graph(lines=["a b", "c d"], min_count=1)
    <WordGraph: 4 nodes, 2 edges>
    """
    options = CorpusOptions(
        min_count=min_count,
        window=window,
        weighting=weighting,
        subsample=subsample,
        drop_rare=drop_rare,
        smoothing=smoothing,
        shift=shift,
        tokenised=tokenised,
        encoding=encoding,
        seed=seed,
    )
    if source is not None and lines is None:
        return build.word_graph(source, options, scheduler=scheduler)
    if source is None and lines is not None and scheduler is None:
        return build.word_graph_from_lines(lines, options)
    raise InputError("Give either a source, with a scheduler if you like, or lines.")


def from_edges(
    edges: Any,
    *,
    words: Iterable[Any] | None = None,
    directed: bool | None = None,
    header: bool | None = None,
    encoding: str = "utf-8",
) -> WordGraph | Hierarchy:
    """Your own graph: a NetworkX graph, an adjacency matrix, a DataFrame, rows, or a file's path.

    `words` names a matrix's rows. A `directed` graph, as a DiGraph is by default, becomes a
    Hierarchy, each edge leading from child to ancestor. `header` and `encoding` describe a file.

    >>> from_edges([("cat", "dog", 2.0), ("dog", "wolf", 1.0)]).words
    ['cat', 'dog', 'wolf']
    """
    if not isinstance(edges, str | Path):
        if header is not None:
            raise InputError("header describes a file. Leave it out, and give the edges alone.")
        return conversion.as_graph(edges, words=words, directed=directed)
    if words is not None:
        raise InputError("words names the rows of a matrix, but a file names its own nodes.")
    reader = edge_lists.read_hierarchy if directed else edge_lists.read_edge_list
    return reader(edges, encoding=encoding, header=header)


def to_networkx(graph: WordGraph | Hierarchy | HyperbolicGraph) -> "nx.Graph":
    """The graph with all its properties. Nodes are words, or points' numbers.

    >>> to_networkx(from_edges([("cat", "dog", 2.0)])).edges["cat", "dog"]
    {'pmi': 2.0}
    """
    check_kind(graph, WordGraph, Hierarchy, HyperbolicGraph)
    return conversion.to_networkx(as_network(graph))


def check_kind(graph: object, *kinds: type) -> None:
    if not isinstance(graph, kinds):
        raise InputError(
            f"Expected a {' or '.join(kind.__name__ for kind in kinds)}, not a "
            f"{type(graph).__name__}. word_graph, from_edges and hyperbolic_graph make graphs."
        )
