"""Graphs whose nodes are words."""

from dataclasses import dataclass, field
from typing import Any

from rhg_graph.arrays import Floats, Integers
from rhg_graph.graphs import UndirectedGraph


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class WordGraph(UndirectedGraph):
    """The BPMI graph: node i is `words[i]`, and edge e has the weight `pmi[e]`.

    `counts` (tokens of each word) and `pair_counts` (co-occurrences on each edge) are None for a
    graph that did not come from text. `settings` records how the graph was made.
    """

    words: list[str]
    pmi: Floats
    counts: Integers | None = None
    pair_counts: Integers | None = None
    settings: dict[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.words)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Hierarchy:
    """A directed graph without cycles: `words[child[e]]` is a `words[ancestor[e]]`."""

    words: list[str]
    child: Integers
    ancestor: Integers
    settings: dict[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.words)
