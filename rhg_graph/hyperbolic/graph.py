"""The random hyperbolic graph (RHG) and its parameters."""

from dataclasses import dataclass

from rhg_graph.arrays import Floats
from rhg_graph.graphs import UndirectedGraph


@dataclass(frozen=True, kw_only=True)
class DiscModel:
    """A disc of `radius` R in curvature −`zeta`², with radial density ∝ sinh(`alpha`·r).

    At `temperature` 0, two points are joined when their distance is at most R.
    """

    radius: float
    alpha: float = 1.0
    zeta: float = 1.0
    temperature: float = 0.0


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class HyperbolicGraph(UndirectedGraph):
    """Node i lies at the polar coordinates (`r[i]`, `theta[i]`), drawn from `seed`."""

    r: Floats
    theta: Floats
    model: DiscModel
    seed: int

    def __len__(self) -> int:
        return len(self.r)
