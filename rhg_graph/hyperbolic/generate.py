"""The random hyperbolic graph of Krioukov, Papadopoulos, Kitsak, Vahdat and Boguñá (2010)."""

from dataclasses import replace

from rhg_graph.core.limits import MAX_POINTS, MAX_SPACE_DIM, check_integer, check_number, check_seed
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, TooLargeError, warn
from rhg_graph.hyperbolic.edges import EdgeCount, check_edge_count, count_edges
from rhg_graph.hyperbolic.model import MIN_RADIUS, DiscModel, HyperbolicGraph
from rhg_graph.hyperbolic.radial_law import radii_at
from rhg_graph.hyperbolic.radius import (
    expected_edges,
    expected_radius,
    search_radius,
    search_radius_by_draws,
)
from rhg_graph.hyperbolic.sampling import sample_points, sample_quantiles

_BYTES_PER_COORDINATE = 50
_PROMISED_ERROR = 0.01
# Up to this many points, a counting pass is cheap enough to spend a few on a closer fit.
_CHEAP_POINTS = 20_000
# The most points of a ball in up to so many dimensions: a pass over them takes minutes on one core.
_MOST_POINTS = {4: 10_000_000, 8: 2_000_000, MAX_SPACE_DIM: 300_000}


def hyperbolic_graph(
    n: int,
    *,
    mean_degree: float | None = None,
    radius: float | None = None,
    alpha: float = 1.0,
    zeta: float = 1.0,
    temperature: float = 0.0,
    space_dim: int = 2,
    seed: int = 0,
) -> HyperbolicGraph:
    """Throw `n` points on a hyperbolic disc, and join those at most its radius R apart.

    Angles are uniform, radii have the density α sinh αr / (cosh αR − 1), and the curvature is
    −ζ². Give either `radius` or `mean_degree`. With `mean_degree`, R is solved so that this very
    graph has it within 1%; if no R does, the nearest graph is returned with a warning.

    At a `temperature` T above 0, points x apart are joined with probability
    1 / (1 + e^(ζ(x − R)/2T)), which lowers the clustering.

    With a `space_dim` D above 2, the points fill a ball. Radii have a density ∝ sinh^(D−1) αr, and
    each point has a uniform unit `direction` in place of `theta`.

    Args:
        n: The number of points.
        mean_degree: The mean degree to solve R for.
        radius: The disc's R.
        alpha: Larger values put more points near the rim.
        zeta: The curvature is −zeta².
        temperature: Above 0, distance only makes an edge likelier.
        space_dim: The dimensions of the space, from 2 to 16.
        seed: The seed of the points and of the edges.

    >>> graph = hyperbolic_graph(1000, mean_degree=12, seed=1)
    >>> round(graph.mean_degree, 1)
    12.0
    """
    n = check_integer("The number of points", n, 1, MAX_POINTS)
    seed = check_seed(seed)
    shape = DiscModel(
        radius=MIN_RADIUS, alpha=alpha, zeta=zeta, temperature=temperature, space_dim=space_dim
    )
    _check_ball_size(n, shape.space_dim)
    point_bytes = _BYTES_PER_COORDINATE * shape.space_dim * n
    if radius is not None and mean_degree is None:
        model = replace(shape, radius=radius)
        check_edge_count(expected_edges(n, model), model, point_bytes)
        count = count_edges(*sample_points(n, model, seed=seed), model, seed=seed)
    elif mean_degree is not None and radius is None:
        mean_degree = check_number("The mean degree", mean_degree, 0, allow_low=True)
        edges = min(mean_degree, n - 1) * n / 2
        check_edge_count(edges, shape, point_bytes)
        count = _count_nearest(n, edges, shape, seed)
    else:
        raise InputError("Give either a mean degree or a radius, and not both.")
    source, target = count.edges()
    graph = HyperbolicGraph(
        source=source, target=target, model=count.model, seed=seed, **count.points.columns()
    )
    if mean_degree is not None:
        warn_if_missed(graph, mean_degree)
    return graph


def _check_ball_size(n: int, space_dim: int) -> None:
    most = next(most for dim, most in _MOST_POINTS.items() if space_dim <= dim)
    if space_dim > 2 and n > most:
        raise TooLargeError(
            f"A ball of {space_dim} dimensions may have {most:,} points, not {n:,}, as its edges "
            f"are slow to find. Use fewer points, or lower {argument('space_dim')}."
        )


def _count_nearest(n: int, edges: float, shape: DiscModel, seed: int) -> EdgeCount:
    """Keep each point's bearing and radial quantile, and stretch the disc until the count fits."""
    quantiles, bearing = sample_quantiles(n, seed=seed, space_dim=shape.space_dim)
    latest: list[EdgeCount] = []

    def count(model: DiscModel) -> int:
        if not latest or latest[0].model != model:
            latest.clear()
            latest.append(count_edges(radii_at(quantiles, model), bearing, model, seed=seed))
        return latest[0].total

    start = expected_radius(max(n, 2), max(edges, 0.1), shape)
    cheap = n <= _CHEAP_POINTS and not shape.temperature
    slack = max(0.5, edges * (1e-4 if cheap else _PROMISED_ERROR / 2))
    search = search_radius_by_draws if shape.temperature else search_radius
    radius = search(count, n, edges, shape, start=start, slack=slack)
    count(replace(shape, radius=radius))
    return latest[0]


def warn_if_missed(graph: HyperbolicGraph, wanted: float) -> None:
    if abs(graph.mean_degree - wanted) > _PROMISED_ERROR * wanted:
        model, remedy = graph.model, ""
        if model.space_dim > 2 and graph.mean_degree < wanted and not model.temperature:
            remedy = f" A ball of fewer dimensions can be denser: lower {argument('space_dim')}."
        warn(
            f"Found no radius that gives {len(graph):,} points a mean degree of {wanted:.4g} at "
            f"alpha {model.alpha:g}, zeta {model.zeta:g} and temperature {model.temperature:g}. "
            f"Using the nearest, {graph.mean_degree:.4g}.{remedy}"
        )
