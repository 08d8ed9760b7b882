"""`theory`: the formulas of the random hyperbolic graph. No database is needed."""

from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer import Argument, Option

import rhg_graph as rg  # Its names load on first use, so that --help needs no SciPy.
from rhg_graph.cli.flags import Group, expanded
from rhg_graph.cli.options import Json, Output
from rhg_graph.cli.output import Format, cell, print_json, print_line, print_rows
from rhg_graph.cli.terminal import say
from rhg_graph.errors import InputError

app = typer.Typer(
    help="Formulas for the hyperbolic graph's distances and degrees.\n\n"
    "Example: rhg-graph theory summary --points 10000 --mean-degree 10",
    no_args_is_help=True,
)

_Alpha = Annotated[float, Option(help="Larger values put more points near the rim.")]
_Zeta = Annotated[float, Option(help="The curvature is -zeta².")]
_Temperature = Annotated[float, Option(help="Above 0, distance only makes an edge likelier.")]
_Radius = Annotated[float, Option(help="The disc's R.")]
_Points = Annotated[int, Option("--points", "-n", help="The number of points.")]
_Radii = Annotated[
    list[float] | None, Argument(metavar="RADIUS", help="Default: steps from 0 to R.")
]
_Degrees = Annotated[
    list[int] | None, Argument(metavar="DEGREE", help="Default: a spread about the mean.")
]


def _disc(radius: _Radius, alpha: _Alpha = 1.0, zeta: _Zeta = 1.0) -> "rg.DiscModel":
    return rg.DiscModel(radius=radius, alpha=alpha, zeta=zeta)


def _graph(
    points: _Points,
    radius: Annotated[float | None, Option(help="The disc's R.")] = None,
    mean_degree: Annotated[float | None, Option(help="Solve R from this instead.")] = None,
    alpha: _Alpha = 1.0,
    zeta: _Zeta = 1.0,
    temperature: _Temperature = 0.0,
) -> tuple[int, "rg.DiscModel"]:
    shape = {"alpha": alpha, "zeta": zeta, "temperature": temperature}
    if radius is None and mean_degree is not None:
        radius = rg.theory.radius_for_degree(points, mean_degree=mean_degree, **shape)
    elif radius is None or mean_degree is not None:
        raise InputError("Give either --radius or --mean-degree, and not both.")
    return points, rg.DiscModel(radius=radius, space_dim=2, **shape)


_Disc = Annotated["rg.DiscModel", Group(_disc)]
_Graph = Annotated[tuple[int, "rg.DiscModel"], Group(_graph)]


def summary(graph: _Graph, as_json: Json = False) -> None:
    """The radius, mean degree (with equation 5) and exponent.

    Example: rhg-graph theory summary --points 3479 --mean-degree 610
    """
    n, model = graph
    shape = {"alpha": model.alpha, "zeta": model.zeta, "temperature": model.temperature}
    found = {
        "points": n,
        "radius": model.radius,
        **shape,
        "mean_degree": rg.theory.mean_degree(n, model),
        "approximate_mean_degree": _if_it_applies(rg.theory.mean_degree, n, model),
        "exponent": rg.theory.degree_exponent(**shape),
    }
    if as_json:
        print_json(found)
        return
    for key, value in found.items():
        print_line(f"{key.replace('_', ' '):24} {cell(value)}")


def circle(
    radii: Annotated[list[float], Argument(metavar="RADIUS...")],
    output: Output,
    zeta: _Zeta = 1.0,
) -> None:
    """A disc's area and its circle's length.

    Example: rhg-graph theory circle 1 5 10
    """
    area, length = rg.theory.disc_area(radii, zeta=zeta), rg.theory.circle_length(radii, zeta=zeta)
    _print_columns(output, r=radii, area=area, length=length)


def radial(model: _Disc, output: Output, radii: _Radii = None) -> None:
    """The density of a point's radius.

    Example: rhg-graph theory radial --radius 8 --alpha 0.75
    """
    radii = radii or _steps(model.radius, 10)
    _print_columns(output, r=radii, density=rg.theory.radial_density(radii, model))


def distance(
    model: _Disc,
    output: Output,
    distances: Annotated[
        list[float] | None, Argument(metavar="DISTANCE", help="Default: steps from 0 to 2R.")
    ] = None,
) -> None:
    """The density of the distance between two points (equation 2).

    Example: rhg-graph theory distance 14 --radius 8
    """
    distances = distances or _steps(2 * model.radius, 20)
    _print_columns(output, distance=distances, density=rg.theory.distance_density(distances, model))


def degree(graph: _Graph, output: Output, radii: _Radii = None) -> None:
    """The expected degree at a radius (equations 3 and 4).

    Example: rhg-graph theory degree 5 11 --points 10000 --radius 16.55
    """
    radii = radii or _steps(graph[1].radius, 10)
    exact = rg.theory.expected_degree(radii, *graph)
    approximate = _if_it_applies(rg.theory.expected_degree, radii, *graph)
    _print_columns(output, r=radii, exact=exact, approximate=approximate)


def poisson(
    at: Annotated[float, Option(metavar="RADIUS", help="The point's distance from the centre.")],
    graph: _Graph,
    output: Output,
    degrees: _Degrees = None,
) -> None:
    """The Poisson law of the degree of a point at a given radius.

    Example: rhg-graph theory poisson --at 11 --points 10000 --radius 16.55
    """
    mean = float(rg.theory.expected_degree(at, *graph))
    degrees = degrees or sorted({max(0, round(mean + z * mean**0.5 / 2)) for z in range(-8, 9)})
    _print_columns(output, degree=degrees, probability=rg.theory.degree_law(degrees, at, *graph))


def distribution(graph: _Graph, output: Output, degrees: _Degrees = None) -> None:
    """P(k), exact and approximate (equations 6 and 7).

    Example: rhg-graph theory distribution 5 10 100 --points 10000 --mean-degree 10
    """
    if not degrees:
        mean = rg.theory.mean_degree(*graph)
        degrees = sorted({min(round(mean * 2 ** (z / 2)), graph[0] - 1) for z in range(-4, 13)})
    exact = rg.theory.degree_distribution(degrees, *graph)
    approximate = _if_it_applies(rg.theory.degree_distribution, degrees, *graph)
    _print_columns(output, degree=degrees, exact=exact, approximate=approximate)


def exponent(
    alpha: _Alpha = 1.0, zeta: _Zeta = 1.0, temperature: _Temperature = 0.0, as_json: Json = False
) -> None:
    """The exponent of the degrees' power law, 2·alpha/zeta + 1.

    Example: rhg-graph theory exponent --alpha 0.75
    """
    found = rg.theory.degree_exponent(alpha=alpha, zeta=zeta, temperature=temperature)
    if as_json:
        print_json({"exponent": found})
    else:
        print_line(f"{found:g}")


def _steps(end: float, count: int) -> list[float]:
    return [end * (step / count) for step in range(count + 1)]


def _if_it_applies(formula: Callable[..., Any], *arguments: Any) -> Any:
    """The approximation, or None and the reason why there is none."""
    try:
        return formula(*arguments, approximate=True)
    except InputError as refusal:
        say(f"No approximation: {refusal}")
        return None


def _print_columns(output: Format, **columns: Any) -> None:
    import numpy as np

    values = [column.tolist() for column in np.broadcast_arrays(*columns.values())]
    print_rows([dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)], output)


for _command in (summary, circle, radial, distance, degree, poisson, distribution, exponent):
    app.command()(expanded(_command))
