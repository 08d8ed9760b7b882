"""The graphs that every step works on."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.kinds import DOCUMENTS, HIERARCHY, NETWORK, VECTORS, WORDS, Kind
from rhg_graph.core.names import shown
from rhg_graph.core.nodes import NamedNodes
from rhg_graph.errors import InputError

if TYPE_CHECKING:
    from scipy import sparse

SIDE = "side"
# NetworkX marks the two sides by the second.
_SIDE_ATTRIBUTES = SIDE, "bipartite"


class _Edges:
    """What any graph tells from the `ends` of its edges."""

    @property
    def ends(self) -> tuple[Integers, Integers]:
        raise NotImplementedError

    def __len__(self) -> int:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} nodes, {self.edge_count:,} edges>"

    @property
    def edge_count(self) -> int:
        return len(self.ends[0])

    @property
    def mean_degree(self) -> float:
        return 2 * self.edge_count / len(self)

    def degrees(self) -> Integers:
        """Each node's number of edges."""
        first, second = (np.bincount(end, minlength=len(self)) for end in self.ends)
        return first + second


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class UndirectedGraph(_Edges):
    """Nodes 0 … n−1. Edge e joins `source[e]` < `target[e]`, and appears once."""

    source: Integers
    target: Integers

    @property
    def ends(self) -> tuple[Integers, Integers]:
        """The two nodes of each edge."""
        return self.source, self.target

    def adjacency(self, weights: Floats | None = None) -> "sparse.csr_array":
        """The symmetric adjacency matrix.

        Args:
            weights: An entry for each edge. By default they are float32 ones.
        """
        from scipy import sparse

        if weights is None:
            weights = np.ones(self.edge_count, np.float32)
        upper = sparse.csr_array((weights, self.ends), shape=(len(self),) * 2)
        return upper + upper.T


@dataclass(frozen=True, eq=False, kw_only=True)
class WordOrder:
    """Word j followed word i `counts[i, j]` times, where the next word counts 2 and the second 1.

    Only the pairs that did so more often than chance are kept. The two rows of `totals` are the
    row sums and the column sums of all pairs.
    """

    counts: "sparse.csr_array"
    totals: Integers


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class WordGraph(NamedNodes, UndirectedGraph):
    """A graph of words, or of any named nodes.

    Attributes:
        words: Each node's key.
        labels: What people call each node, with None for a gap; or None if no node has a label.
        attributes: For each name, a value or None for each node.
        source: The lower end of each edge, as a position in `words`.
        target: The higher end of each edge.
        is_directed: Whether each edge leads from its `source` to its `target`. Either may then
            be the lower, and a pair may be joined both ways.
        pmi: Each edge's weight.
        counts: The tokens of each word; None unless the graph came from text.
        pair_counts: The co-occurrences on each edge; None unless the graph came from text.
        totals: Each word's co-occurrences with all other words, joined to it or not; None
            unless the graph came from text.
        word_order: Which words follow which, as a sparse matrix of `counts` and their `totals`;
            None unless the text was counted with `word_order`.
        settings: How the graph was made.
    """

    pmi: Floats
    is_directed: bool = False
    counts: Integers | None = None
    pair_counts: Integers | None = None
    totals: Integers | None = None
    word_order: WordOrder | None = None
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def kind(self) -> Kind:
        """`words` if its nodes were counted in a text, and otherwise `network`."""
        return NETWORK if self.counts is None else WORDS

    @property
    def is_weighted(self) -> bool:
        """Whether its edges' weights differ."""
        return bool((self.pmi != self.pmi[:1]).any())

    @cached_property
    def side_name(self) -> str | None:
        """The attribute, `side` or `bipartite`, whose two values every edge joins; or None."""
        for name in _SIDE_ATTRIBUTES if self.kind is NETWORK else ():
            values, sides = np.unique([*map(str, self.attributes.get(name, ()))], False, True)
            if len(values) == 2 and (sides[self.source] != sides[self.target]).all():
                return name
        return None

    @cached_property
    def sides(self) -> np.ndarray | None:
        """Whether each node is on the second of two sides; or None, if there are not two.

        The first is the setting `first_side`, or else the earlier in spelling.
        """
        if self.side_name is None:
            return None
        values = [*map(str, self.attributes[self.side_name])]
        first = self.settings.get("first_side")
        return np.array(values) != (first if first in values else min(values))

    @property
    def is_one_way(self) -> bool:
        """Whether the two ends of an edge differ in kind, by its direction or by their sides."""
        return self.is_directed or self.sides is not None

    def arcs(self) -> tuple[Integers, Integers]:
        """The `ends`. Undirected edges between two sides lead from the first side."""
        if self.is_directed or self.sides is None:
            return self.ends
        is_turned = self.sides[self.source]
        return np.where(is_turned, self.ends[::-1], self.ends)  # type: ignore[return-value]

    def links(self, weights: Floats | None = None) -> "sparse.csr_array":
        """A row for each node's links out. Unless it `is_one_way`, that is the `adjacency`.

        Args:
            weights: An entry for each edge. By default they are float32 ones.
        """
        from scipy import sparse

        if not self.is_one_way:
            return self.adjacency(weights)
        weights = np.ones(self.edge_count, np.float32) if weights is None else weights
        return sparse.csr_array((weights, tuple(self.arcs())), shape=(len(self),) * 2)

    def _with_edges(self, kept: Any, first: Integers, second: Integers) -> Self:
        counts = None if self.pair_counts is None else self.pair_counts[kept]
        return replace(self, source=first, target=second, pmi=self.pmi[kept], pair_counts=counts)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class NeighbourGraph(WordGraph):
    """Documents or vectors, each joined to its nearest. An edge's `pmi` is the cosine.

    Attributes:
        vectors: A row for each node, of zeros if nothing is known of it.
        texts: Each node's text; None unless the graph came from documents.
        documents: For each node the key of its whole document; None unless some are passages.
    """

    vectors: Floats
    texts: list[str] | None = None
    documents: list[str] | None = None
    # What gives a new text its vector.
    encoder: Any = None

    @property
    def kind(self) -> Kind:
        """`documents` if its nodes have text, and otherwise `vectors`."""
        return VECTORS if self.texts is None else DOCUMENTS

    @property
    def wholes(self) -> list[str]:
        return self.documents or self.words

    @cached_property
    def originals(self) -> Integers:
        """For each node, the first that has the very same vector."""
        first: dict[bytes, int] = {}
        digests = (blake2b(row.tobytes(), digest_size=16).digest() for row in self.vectors)
        return np.array([first.setdefault(digest, at) for at, digest in enumerate(digests)])

    @property
    def distinct(self) -> Integers:
        """The nodes that are no copy, and have a vector."""
        return np.flatnonzero((self.originals == np.arange(len(self))) & self.vectors.any(axis=1))

    def shares(self) -> "sparse.csr_array":
        """The links among the originals: 1 if each is among the other's nearest, and else ½."""
        from scipy import sparse

        source, target = self.originals[np.array(self.ends)]
        kept = source != target
        ends = np.array([source[kept], target[kept]])
        is_mutual = (ranks_at_ends(ends, self.pmi[kept]) < self.settings["neighbours"]).all(axis=0)
        shares = np.where(is_mutual, 1, 0.5).astype(np.float32)
        links = sparse.csr_array((shares, tuple(ends)), shape=(len(self),) * 2)
        return (links + links.T).minimum(1)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Hierarchy(NamedNodes, _Edges):
    """A directed graph without cycles: `words[child[e]]` is a `words[ancestor[e]]`.

    `words`, `labels`, `attributes` and `settings` are as in a `WordGraph`.
    """

    child: Integers
    ancestor: Integers
    settings: dict[str, Any] = field(default_factory=dict)

    kind = HIERARCHY
    is_directed = True
    counts = totals = pmi = pair_counts = word_order = sides = side_name = None

    @property
    def ends(self) -> tuple[Integers, Integers]:
        """The child and the ancestor of each edge."""
        return self.child, self.ancestor

    def _with_edges(self, kept: Any, first: Integers, second: Integers) -> Self:
        return replace(self, child=first, ancestor=second)


Graph = WordGraph | Hierarchy
AnyGraph = TypeVar("AnyGraph", bound=Graph)


def with_edges(graph: AnyGraph, kept: Any) -> AnyGraph:
    """All the nodes, and the `kept` edges."""
    return cast(AnyGraph, graph._with_edges(kept, *(end[kept] for end in graph.ends)))


def edges_among(ends: Any, size: int, nodes: Integers) -> tuple[np.ndarray, Integers]:
    """Which edges join two of `nodes`, and their ends as positions there."""
    position = np.full(size, -1, np.int32)
    position[nodes] = np.arange(len(nodes))
    ends = position[np.asarray(ends)]
    kept = ends.min(axis=0) >= 0
    return kept, ends[:, kept]


def among(graph: Graph, nodes: Integers) -> Graph:
    """`nodes`, which are in ascending order, and the edges between them."""
    kept, ends = edges_among(graph.ends, len(graph), nodes)
    part = graph._with_edges(kept, *ends)
    attributes = {name: [each[node] for node in nodes] for name, each in graph.attributes.items()}
    words = [graph.words[node] for node in nodes]
    return replace(part, words=words, labels=None, attributes=attributes)


def newly_linked(old: Graph, whole: Graph, *, has_radii: bool) -> set[str]:
    """The old nodes whose points no longer hold, and which are placed as if they were new.

    The point of a node without edges was drawn at random. In a map that `has_radii` for links out
    and in, the one for which a node had no link lies at the rim.
    """

    def linked(graph: Graph) -> set[tuple[str, int]]:
        ends = enumerate(map(np.unique, graph.ends))
        return {(graph.words[node], role * has_radii) for role, end in ends for node in end}

    return {word for word, _ in linked(whole) - linked(old)}.intersection(old.words)


def undirected(graph: Graph) -> WordGraph:
    """In a weighted network, the two weights of a pair that is joined both ways add up."""
    if isinstance(graph, WordGraph) and not graph.is_directed:
        return graph
    low, high = np.sort(graph.ends, axis=0)
    keys, first, edge = np.unique(low.astype(np.int64) * len(graph) + high, True, True)
    if isinstance(graph, Hierarchy):
        return unweighted(graph.words, low[first], high[first])
    weights: Any = (
        np.bincount(edge, graph.pmi, len(keys)) if graph.is_weighted else graph.pmi[first]
    )
    return replace(graph, source=low[first], target=high[first], pmi=weights, is_directed=False)


def digest_of(graph: Graph) -> str:
    """The same for the same nodes, edges and weights."""
    arrays = np.array(graph.ends, np.int64), np.array(() if graph.pmi is None else graph.pmi, float)
    content = ascii(graph.words).encode() + b"".join(each.tobytes() for each in arrays)
    return blake2b(content, digest_size=8).hexdigest()


def without_weights(graph: AnyGraph) -> AnyGraph:
    if isinstance(graph, WordGraph) and not graph.kind.has_vectors:
        return cast(AnyGraph, replace(graph, pmi=np.ones(graph.edge_count)))
    return graph


def unweighted(words: list[str], source: Integers, target: Integers) -> WordGraph:
    return WordGraph(words=words, source=source, target=target, pmi=np.ones(len(source)))


def trusted_weights(graph: WordGraph) -> Floats:
    """The positive weights, scaled to at most 1; or all 1 if there are none."""
    weights = np.maximum(graph.pmi, 0, dtype=np.float64)
    if not weights.any():
        return np.ones(graph.edge_count, np.float32)
    if graph.pair_counts is not None:
        # PMI overrates pairs seen once or twice (Pantel and Lin 2002).
        weights *= graph.pair_counts / (graph.pair_counts + 1)
    return (weights / weights.max()).astype(np.float32)


def ranks_at_ends(ends: Any, weights: Floats) -> Integers:
    """Two rows: how many edges at each of an edge's ends are heavier."""
    nodes = np.concatenate(ends)
    order, ranks = np.lexsort((-np.tile(weights, 2), nodes)), np.empty(len(nodes), np.int64)
    ranks[order] = np.arange(len(nodes)) - np.searchsorted(nodes[order], nodes[order])
    return ranks.reshape(2, -1)


def shares_below(weights: Floats) -> tuple[Floats, Floats]:
    """For each weight, the share of all that are less, and the share that are no greater."""
    _, level, counts = np.unique(weights, return_inverse=True, return_counts=True)
    up_to = np.cumsum(counts)
    return (up_to - counts)[level] / len(weights), up_to[level] / len(weights)


def strengths(weights: Floats) -> Floats:
    """Positive weights of a mean of about 1 in the same order, which no change of units affects.

    They are the quantiles of an exponential law, so that no one edge outweighs all the others.
    """
    return -np.log1p(-np.add(*shares_below(weights)) / 2)


def isolated_error(word: str) -> InputError:
    return InputError(
        f"{shown(word)} has no edges, so nothing says what lies near it. Ask about another."
    )


def check_kind(given: object, *kinds: type) -> None:
    if not isinstance(given, kinds):
        raise InputError(
            f"Expected a {' or '.join(kind.__name__ for kind in kinds)}, not a "
            f"{type(given).__name__}. word_graph, from_edges and hyperbolic_graph make graphs."
        )
