"""The options of `plot`."""

from dataclasses import dataclass

from rhg_graph.core.options import Options, option, switch, whole
from rhg_graph.errors import InputError


def _name(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be the name of an attribute, not {value!r}.")
    return value


@dataclass(frozen=True, kw_only=True)
class PlotOptions(Options):
    projection: str = option(
        "native",
        "native keeps distances from the centre; poincare keeps angles.",
        choices=("native", "poincare"),
    )
    labels: int = option(240, "Name at most this many other nodes.", whole(0, 2_000))
    neighbours: int = option(12, "Strongest neighbours shown for a node.", whole(0, 100))
    colour: str | None = option(
        None, "Colour the nodes by this attribute, with a legend. Default: by side or angle.", _name
    )
    edges: bool = option(False, "Draw the edges, as geodesics.", switch)
    text: bool | None = option(
        None, "Whether a page of documents holds their text and titles. By default it does.", switch
    )
    topics: bool | None = option(
        None, "Name the sectors round the rim. Default: if `topics` has stored them.", switch
    )
