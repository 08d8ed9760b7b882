"""A graph with a point for each node."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import Graph, Hierarchy, WordGraph, undirected, without_weights
from rhg_graph.core.points import Points
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.fitting.links import transitive_closure
from rhg_graph.sectors import Topic

if TYPE_CHECKING:
    import pandas as pd

    from rhg_graph.plotting.disc_map import DiscMap


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Map:
    """A graph with a point for each node. `match` and `fit` make one, and every verb takes one.

    In a notebook, a map shows itself as the interactive page.

    Attributes:
        graph: The graph as it was given.
        settings: The method that placed the nodes, with the options that it used.
    """

    graph: Graph
    settings: dict[str, Any] = field(default_factory=dict)
    # None for flat points. The space has the curvature −zeta².
    polar: Points | None
    zeta: float = 1.0
    step: str = "fit"
    # Those of a stored map, or of `run`.
    name: str = ""
    topics: Sequence[Topic] = ()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.graph.kind.nodes(len(self.graph))} {self.how}>"

    @property
    def how(self) -> str:
        discs = self.settings.get("discs", 1)
        which = f", first of {discs:,} discs" if discs != 1 else ""
        verb = "matched" if self.step == "match" else "fitted"
        return f"{verb} by {self.settings.get('method', 'another tool')}{which}"

    @property
    def places(self) -> Points:
        if self.polar is None:
            raise InputError("Euclidean points have no hyperbolic coordinates. Use another method.")
        return self.polar

    @cached_property
    def links(self) -> Graph:
        """The edges that the points are to keep: with any closure or weights that were fitted."""
        if isinstance(self.graph, Hierarchy) and self.settings.get("closure"):
            return transitive_closure(self.graph)
        return without_weights(self.graph) if self.settings.get("unweighted") else self.graph

    def to_frame(self) -> "pd.DataFrame":
        """A row a node, with its polar coordinates: `r`, and `theta` or a direction's d0, d1, …"""
        import pandas as pd

        return pd.DataFrame(self._table())

    def _table(self) -> dict[str, Any]:
        return {"word": self.graph.words, **self.places.flat_columns()}

    def _picture(self, title: str = "") -> "DiscMap":
        """The picture of vectors is laid out by their topics, so it always has some."""
        from rhg_graph.maps.topics import find_topics
        from rhg_graph.plotting.disc_map import disc_map

        disc = disc_map(title or self.name, self.graph, self.places, self.how, self.zeta)
        is_needed = self.graph.kind.has_vectors and disc.ball is None
        return replace(disc, topics=self.topics or (find_topics(self) if is_needed else ()))

    def _repr_html_(self) -> str | None:
        from rhg_graph.plotting.disc_page import notebook_html

        return None if self.polar is None else notebook_html(self._picture())


def angles_of(points: Points) -> Floats:
    if points.space_dim != 2:
        raise InputError(
            f"Only a disc has sectors, and these points have {points.space_dim:,} dimensions. "
            f"Fit with {argument('dim', 2)}, or load without {argument('space_dim')}."
        )
    return points.theta


def check_map(given: Any) -> Map:
    if not isinstance(given, Map):
        raise InputError(f"Give what `match` or `fit` returns, not a {type(given).__name__}.")
    return given


def graph_of(given: Any) -> Graph:
    """A graph as it is, or that of a map."""
    graph = given.graph if isinstance(given, Map) else given
    if not isinstance(graph, Graph):
        raise InputError(
            f"Expected a WordGraph, a Hierarchy or a map, not a {type(given).__name__}. "
            "word_graph and from_edges make graphs."
        )
    return graph


def word_graph_of(given: Any) -> WordGraph:
    graph = graph_of(given)
    if isinstance(graph, Hierarchy):
        raise InputError("A hierarchy has no random points and no vectors. Map it with `fit`.")
    return undirected(graph)
