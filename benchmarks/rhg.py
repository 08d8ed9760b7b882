"""The hyperbolic generator beside NetworKit's: `python -m benchmarks.rhg`.

Each side draws its own points and solves its own radius, so the timed graphs can only agree in
their mean degree. Before that, both are given the same points, and their edges are compared.
"""

from importlib.util import find_spec

import numpy as np

from benchmarks.harness import THREADS, TINY, compare, machine, measure

TINY_RUNS = [""]
MEAN_DEGREE = 20
EXPONENT = 3  # 2α/ζ + 1 at α = ζ
# Points, temperature, and how many times faster ours should be.
JOBS = [(1_000_000, 0.0, 2), (100_000, 0.5, 10)]
# Points and dimensions of balls, which NetworKit does not draw.
BALLS = [(1_000_000, 3), (100_000, 6), (30_000, 12)]
if TINY:
    JOBS, BALLS = [(10_000, *job[1:]) for job in JOBS], [(500, 3)]


def ours(n: int, temperature: float, space_dim: int = 2) -> float:
    from rhg_graph.hyperbolic.generate import hyperbolic_graph

    shape = {"temperature": temperature, "space_dim": space_dim}
    return hyperbolic_graph(n, mean_degree=MEAN_DEGREE, **shape).mean_degree


def peer(n: int, temperature: float) -> float:
    import networkit

    networkit.setNumberOfThreads(THREADS)
    networkit.setSeed(0, True)
    generator = networkit.generators.HyperbolicGenerator(n, MEAN_DEGREE, EXPONENT, temperature)
    return 2 * generator.generate().numberOfEdges() / n


def warm_ours() -> None:
    ours(1000, 0.0)
    ours(1000, 0.5)
    ours(1000, 0.0, 3)


def warm_peer() -> None:
    peer(1000, 0.0)


def same_points_agree(temperature: float) -> bool:
    """The same edges at temperature 0; otherwise the same spread of their lengths."""
    from dataclasses import replace

    import networkit
    from scipy import stats

    from rhg_graph.hyperbolic.generate import hyperbolic_graph

    networkit.setSeed(0, True)
    graph = hyperbolic_graph(10_000, mean_degree=MEAN_DEGREE, temperature=temperature)
    generator = networkit.generators.HyperbolicGenerator(len(graph))
    drawn = generator.generate_advanced(graph.theta, graph.r, graph.model.radius, temperature)
    source, target = np.sort(list(drawn.iterEdges())).T
    theirs = replace(graph, source=source, target=target)
    if not temperature:
        return (graph.adjacency() != theirs.adjacency()).nnz == 0
    same_count = abs(theirs.edge_count / graph.edge_count - 1) < 0.02
    return same_count and stats.ks_2samp(graph.distances(), theirs.distances()).statistic < 0.01


def main() -> None:
    print(machine())
    for n, temperature, target in JOBS:
        mine = measure(ours, n, temperature, warm_up=warm_ours, repeats=3)
        title = f"RHG, {n:,} points, mean degree {MEAN_DEGREE}, T = {temperature:g}"
        if not find_spec("networkit"):
            print(f"{title}: {mine.seconds:.3g} s, {mine.peak_gb:.2f} GB; NetworKit is absent")
            continue
        same_edges = measure(same_points_agree, temperature).result
        theirs = measure(peer, n, temperature, warm_up=warm_peer, repeats=1 if temperature else 3)
        agree = same_edges and abs(theirs.result / mine.result - 1) < 0.05
        compare(title, mine, "NetworKit", theirs, target=target, agree=agree)
    for n, space_dim in BALLS:
        ball = measure(ours, n, 0.0, space_dim, warm_up=warm_ours)
        print(
            f"{n:,} points in {space_dim} dimensions: {ball.seconds:.3g} s, {ball.peak_gb:.2f} GB"
        )


if __name__ == "__main__":
    main()
