"""What a picture of the disc shows, whether it becomes a figure or a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import (
    Graph,
    Hierarchy,
    NeighbourGraph,
    WordGraph,
    ranks_at_ends,
    undirected,
)
from rhg_graph.core.kinds import HIERARCHY, NETWORK, WORDS
from rhg_graph.core.points import Points
from rhg_graph.fitting.forests import spanning_forest
from rhg_graph.fitting.links import direct_links, is_shallow, links_of, transitive_closure
from rhg_graph.neighbours.overview import overview
from rhg_graph.plotting.colouring import Colouring, by_angle, by_attribute, by_sector
from rhg_graph.plotting.options import PlotOptions
from rhg_graph.sectors import Topic

# So many of a graph's hubs are named before anything else.
HUBS = 24
# With more than this share of its pairs joined, a weighted network's shape is in its weights, and
# only so many lines are drawn for each node.
_DENSE, _LINES_EACH = 0.25, 5


@dataclass(frozen=True, eq=False, repr=False)
class DiscMap:
    """Word i of `graph` lies at (`r[i]`, `theta[i]`), in the plane of curvature −`zeta`².

    If the words are in a `ball` of more dimensions, those places are only its projection. In a
    directed network, `radii` may hold each node's r for its links out, and for those in.
    """

    title: str
    description: str
    graph: Graph
    r: Floats
    theta: Floats
    zeta: float = 1.0
    ball: Points | None = None
    radii: Floats | None = None
    topics: Sequence[Topic] = ()

    @property
    def words(self) -> list[str]:
        return self.graph.words

    @cached_property
    def names(self) -> list[str]:
        """What to write beside each node: its label, or else its key."""
        labels = self.graph.labels or self.words
        return [str(label or word) for label, word in zip(labels, self.words, strict=True)]

    @property
    def is_hierarchy(self) -> bool:
        return self.graph.kind is HIERARCHY

    @property
    def is_directed(self) -> bool:
        """Whether its links lead only one way. A hierarchy's are walked both ways."""
        return self.graph.is_directed and not self.is_hierarchy

    @cached_property
    def pairs(self) -> WordGraph:
        """The graph with one edge for each pair that is joined, whichever way."""
        return undirected(self.graph)

    def colouring(self, attribute: str | None) -> Colouring:
        attribute = self.graph.side_name if attribute is None else attribute
        if attribute is not None:
            return by_attribute(self.graph, attribute)
        if not self.topics:
            return by_angle(self.theta)
        return by_sector(self.topics, self.topic_of)

    @cached_property
    def topic_of(self) -> Integers:
        """Each node's position in `topics`, or one past them if it is in none."""
        found = np.full(len(self.words), len(self.topics))
        for number, members in enumerate(self.typical):
            found[members] = number
        return found

    @cached_property
    def overview(self) -> Floats | None:
        """For documents and vectors, each node's x and y in the unit disc; NaN without a topic."""
        if not (isinstance(self.graph, NeighbourGraph) and self.topics):
            return None
        radius, angle = overview(self.graph, self.theta, self.topics)
        return radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])

    @cached_property
    def typical(self) -> list[list[int]]:
        """Each topic's words, as positions."""
        position = {word: number for number, word in enumerate(self.words)}
        return [[position[word] for word in topic.members] for topic in self.topics]

    @cached_property
    def degrees(self) -> Integers:
        return self.graph.degrees()

    @cached_property
    def sizes(self) -> Integers:
        """A word's count, the number of terms in a term's branch, or a node's degree."""
        graph = self.graph
        if not isinstance(graph, Hierarchy):
            return self.degrees if graph.counts is None else graph.counts
        if is_shallow(graph):
            return 1 + np.bincount(transitive_closure(graph).ancestor, minlength=len(graph))
        # The closure would be too large, so a term counts under only one of its parents.
        return spanning_forest(graph).sizes

    @cached_property
    def prominence(self) -> Floats:
        """From 0 to 1, by the logarithm of the size."""
        sizes = np.log1p(np.maximum(self.sizes, 0))
        return (sizes - sizes.min()) / (np.ptp(sizes) or 1)

    @cached_property
    def order(self) -> Integers:
        """Every word, in the order of its claim to a label. Any topics take turns, after the hubs.

        A text's hubs, such as "the", say nothing, so they wait.
        """
        largest = np.argsort(-self.prominence, kind="stable")
        if not self.topics:
            return largest
        turns = np.full(len(self.words), np.inf)
        for words in self.typical:
            turns[words] = np.arange(len(words)) / max(len(words), 1) ** 0.5
        if self.graph.kind is not WORDS:
            turns[largest[:HUBS]] = -1
        return largest[np.argsort(turns[largest], kind="stable")]

    @cached_property
    def lines(self) -> tuple[Integers, Integers]:
        """The edges that are worth drawing: in a hierarchy, those that no two others imply."""
        if not self.is_hierarchy:
            return self.pairs.ends
        return direct_links(links_of(self.graph)).nonzero()

    def lines_drawn(self, view: "View", limit: int) -> tuple[Integers, Integers, str]:
        """Their ends, and a caption. A hierarchy's are drawn unasked.

        The order is random but repeats, so that no colour is always on top or left out. Of a
        weighted network, every node's strongest edge comes first, then its second, and so on.
        """
        start, end = self.lines
        size, is_weighted = len(self.graph), self.graph.kind is NETWORK and self.pairs.is_weighted
        if is_weighted and len(start) > _DENSE * size * (size - 1) / 2:
            limit = min(limit, _LINES_EACH * size)
        count = min(limit, len(start)) if view.edges or self.is_hierarchy else 0
        kept: Integers = np.random.default_rng(0).choice(len(start), count, replace=False)
        edges = self.graph.kind.edges(len(start)).replace(" ", " direct ", self.is_hierarchy)
        edges = (
            f"{len(start):,} joined pair{'s' * (len(start) != 1)}" if self.is_directed else edges
        )
        caption = f"{count:,} of {edges} drawn" if 0 < count < len(start) else edges * view.edges
        if is_weighted and 0 < count < len(start):
            kept, caption = (
                _strongest_first(self.pairs)[:count],
                f"{caption}, each node's strongest",
            )
        return start[kept], end[kept], caption

    def neighbours(self, word: int, limit: int | None) -> tuple[Integers, Floats]:
        """The strongest neighbours, with their weights. Ties go by degree and key, as in `show`.

        A neighbour that is joined both ways comes once, with the sum of the two weights.
        In a hierarchy, parents (weight 1) come before children (−1), and larger branches first.
        """
        links, weights = self._links
        row = slice(links.indptr[word], links.indptr[word + 1])
        others, strengths = links.indices[row], weights[links.data[row] - 1]
        sizes = self.sizes if self.is_hierarchy else self.degrees
        best = np.lexsort((self._key_ranks[others], -sizes[others], -strengths))[:limit]
        return others[best], strengths[best]

    @cached_property
    def _key_ranks(self) -> Integers:
        return np.argsort(sorted(range(len(self.words)), key=self.words.__getitem__))

    @cached_property
    def _links(self) -> tuple[sparse.csr_array, Floats]:
        """Entries count from 1 into the weights, as a sparse matrix would lose a weight of 0."""
        source, target = self.lines
        if self.is_hierarchy:
            weights = np.array([1.0, -1.0])
            forward, backward = np.full(len(source), 1), np.full(len(source), 2)
        else:
            weights = self.pairs.pmi
            forward = backward = np.arange(1, len(source) + 1, dtype=np.int32)
        shape = (len(self.graph),) * 2
        outgoing = sparse.csr_array((forward, (source, target)), shape=shape)
        incoming = sparse.csr_array((backward, (target, source)), shape=shape)
        return outgoing.maximum(incoming), weights

    @property
    def reach(self) -> float:
        """The r of the picture's rim."""
        return float(self.points.r.max()) or 1.0

    @property
    def points(self) -> Points:
        """Where the words really are."""
        return Points(self.r, self.theta, self.radii) if self.ball is None else self.ball

    @property
    def ring_step(self) -> float:
        """The round distance between the rings of the grid, of which there are at most eight."""
        scale = 10 ** np.floor(np.log10(self.reach / 8))
        return float(next(scale * m for m in (1, 2, 5, 10) if 8 * scale * m >= self.reach))


@dataclass(frozen=True, kw_only=True)
class View(PlotOptions):
    """How a map is drawn. `highlighted` holds positions in its words."""

    highlighted: tuple[int, ...] = ()


def _strongest_first(graph: WordGraph) -> Integers:
    """The edges, by the better of their ranks among those of their two ends, and then by weight."""
    return np.lexsort((-graph.pmi, ranks_at_ends(graph.ends, graph.pmi).min(axis=0)))


def disc_map(title: str, graph: Graph, points: Points, how: str, zeta: float = 1.0) -> DiscMap:
    # Only some methods tell a node's two radii apart.
    radii = points.radii if (points.leaving.r != points.arriving.r).any() else None
    description = f"{graph.kind.nodes(len(graph))} {how}"
    if wholes := getattr(graph, "documents", None):
        description = f"{graph.kind.nodes(len(set(wholes)))} in {len(graph):,} passages, {how}"
    if points.space_dim == 1:
        points = Points(points.r, np.arccos(np.sign(points.bearing[:, 0])))
    ball = None
    if points.space_dim > 2:
        description += f", a projection from {points.space_dim:,} dimensions to 2"
        points, ball = _projected(points), points
    return DiscMap(title, description, graph, points.r, points.theta, zeta, ball, radii)


def _projected(points: Points) -> Points:
    """The first two coordinates of r·direction. No method makes any plane special.

    Keeping r instead would throw a word that points out of the plane to any part of the rim, and
    far from its neighbours.
    """
    x, y = points.bearing[:, :2].T
    return Points(points.r * np.hypot(x, y), np.arctan2(y, x) % (2 * np.pi))
