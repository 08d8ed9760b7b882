"""`evaluate` for a map: matched points, fitted points, or anyone's coordinates."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import Hierarchy, WordGraph
from rhg_graph.core.names import shown
from rhg_graph.core.points import Points
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError, warn
from rhg_graph.evaluation.benchmarks import Benchmarks, Results
from rhg_graph.evaluation.maps import among, measures
from rhg_graph.evaluation.reconstruction import reconstruction
from rhg_graph.evaluation.shape import shape
from rhg_graph.hyperbolic.geometry import from_ball
from rhg_graph.io.coordinates import coordinates_from


@dataclass(frozen=True, eq=False)
class NamedPoints:
    """`words[i]` lies at `points[i]`, in a space of curvature −zeta²."""

    words: list[str]
    points: Points
    zeta: float = 1.0

    @classmethod
    def read(cls, given: Any, *, encoding: str) -> "NamedPoints":
        words, found = coordinates_from(given, encoding=encoding)
        return cls(words, found if isinstance(found, Points) else from_ball(found))


def evaluate_map(
    graph: WordGraph | Hierarchy, placed: NamedPoints, benchmarks: Benchmarks, *, with_pairs: bool
) -> Results:
    """The last row measures the map. `with_pairs` scores WS353 if no pairs were asked for."""
    points = Points(placed.points.r * placed.zeta, placed.points.bearing)
    asked = with_pairs or benchmarks.is_asked
    scores = benchmarks.score_points(placed.words, points) if asked else []
    if graph.words != placed.words:
        graph, points = _in_common(graph, placed.words, points)
    row = asdict(reconstruction(graph, points, seed=benchmarks.seed))
    if isinstance(graph, Hierarchy):
        row |= asdict(shape(graph, points, seed=benchmarks.seed))
    row |= asdict(measures(graph, points, seed=benchmarks.seed))
    row["radius"] = row["radius"] and row["radius"] / placed.zeta
    return [*scores, {"task": "reconstruction", **row}]


def evaluate_flat(graph: WordGraph | Hierarchy, places: Floats, benchmarks: Benchmarks) -> Results:
    """The same for Euclidean points, with the measures that they have."""
    scores = benchmarks.score(WordVectors(graph.words, places)) if benchmarks.is_asked else []
    row = asdict(reconstruction(graph, places, euclidean=True, seed=benchmarks.seed))
    if isinstance(graph, Hierarchy):
        row |= asdict(shape(graph, places, seed=benchmarks.seed))
    return [*scores, {"task": "reconstruction", **row}]


def _in_common(
    graph: WordGraph | Hierarchy, words: list[str], points: Points
) -> tuple[WordGraph | Hierarchy, Points]:
    """Mercator maps one component only, and cannot take a name with a space."""
    row_of = {word: row for row, word in enumerate(words)}
    spare = dict(row_of)
    for word in graph.words:
        spare.pop(word, None)
    rows = np.array([row_of.get(w, spare.get(w.replace(" ", "_"), -1)) for w in graph.words])
    [placed] = np.nonzero(rows >= 0)
    if len(placed) == len(graph):
        return graph, points[rows]
    part, lacking = among(graph, placed), shown(graph.words[rows.argmin()])
    if not part.edge_count:
        raise InputError(
            f"The coordinates place no edge of the graph: they name {shown(words[0])}, and lack "
            f"{lacking}. Give the coordinates of this graph's nodes."
        )
    warn(
        f"Nodes without coordinates are left out: {len(graph) - len(part):,}, such as {lacking}. "
        f"The scores are for the other {len(part):,}, and do not compare with a whole map's."
    )
    return part, points[rows[placed]]
