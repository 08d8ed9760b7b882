import networkx as nx
import numba
import numpy as np
import pytest
from pytest import approx

import rhg_graph as rg
from rhg_graph.core.points import Points
from rhg_graph.fitting import _likelihood_kernels as kernels
from rhg_graph.fitting.annealing import Annealer
from rhg_graph.fitting.circle import angles_by_community
from rhg_graph.fitting.network import Network
from tests.fixtures.graphs import networkx_of, word_graph_of
from tests.fixtures.hierarchies import balanced
from tests.fixtures.planted import distance_table, planted

pytestmark = pytest.mark.filterwarnings("ignore:The temperature reached")


def mapped(graph, **options):
    return rg.fit(graph, method="likelihood", **options)


def exact_energies(graph, points, radius, temperature):
    """Each node's negative log-likelihood, over all its pairs."""
    z = (distance_table(points) - radius) / (2 * temperature)
    losses = np.logaddexp(0, np.where(graph.adjacency().toarray() > 0, z, -z))
    np.fill_diagonal(losses, 0)
    losses *= np.outer(*[graph.degrees() > 0] * 2)
    return losses.sum(axis=1)


def settled(graph, points):
    law, free = kernels.Law(float(points.r.max()), 1.0), np.ones(len(graph), bool)
    annealer = Annealer(Network.of(graph), points.r[None], points.directions, law, free)
    return annealer, [annealer.refit() for _ in range(6)][-1]


@pytest.mark.parametrize(("space_dim", "temperature"), [(2, 0.15), (2, 0.5), (2, 0.9), (4, 0.2)])
def test_the_sum_over_cells_is_close_to_the_sum_over_all_pairs(space_dim, temperature):
    graph, points = planted(1_500, temperature=temperature, space_dim=space_dim)
    annealer, loss = settled(graph, points)
    exact = exact_energies(graph, points, annealer.law.radius, annealer.temperature)
    assert loss == approx(exact.sum() / 2 / graph.edge_count, rel=0.01)
    assert annealer.temperature == approx(temperature, rel=0.08)

    tree, law, work = annealer._trees[0], annealer.law, annealer._scratch()
    found, listed, spots = exact.copy(), [], work.spots[0]
    for row, node in enumerate(tree.node):
        if graph.degrees()[node]:
            spots[0] = tree.places[0, row]
            kernels._neighbours(tree, row, 0, 0, spots, 0, work.links[0])
            work.listed[0] = kernels._gather(tree, law, row, 0, 0, spots, 0, work.sources[0])
            listed.append(work.listed[0])
            found[node] = kernels._energy(tree, law, row, work, 0, 0, 0)
    assert np.abs(found - exact).mean() < 0.1
    assert np.all(np.abs(found - exact) < 0.2 + 0.02 * exact)
    assert np.mean(listed) < len(graph) / (5 if space_dim == 2 else 4)


def test_planted_points_and_their_temperature_are_found_again():
    disc = rg.hyperbolic_graph(1_000, mean_degree=14, alpha=0.8, temperature=0.4)
    names = np.random.default_rng(0).permutation(len(disc))
    result = mapped(word_graph_of(networkx_of(disc), relabel=0))
    found, joined = result.places[names], disc.degrees() > 2
    turns = [np.exp(1j * (found.theta + sign * disc.theta))[joined].mean() for sign in (1, -1)]
    assert max(map(abs, turns)) > 0.97
    assert np.corrcoef(found.r[joined], disc.r[joined])[0, 1] > 0.8
    assert result.settings["temperature"] == approx(0.4, abs=0.08)


@pytest.mark.parametrize("dim", [2, 3])
def test_the_map_is_about_as_likely_as_the_true_points(dim):
    graph, points = planted(600, temperature=0.3, space_dim=dim)
    result = mapped(graph, dim=dim)
    assert result.coordinates.shape == (600, dim)
    assert result.settings["loss"] < 1.05 * settled(graph, points)[1]
    assert result.settings["loss"] == approx(result.measures.log_loss, rel=0.02)


def test_a_seed_fixes_the_map_on_any_number_of_threads(monkeypatch):
    graph, maps = planted(2_500)[0], []
    for threads, seed in [(1, 0), (3, 0), (3, 1)]:
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        maps.append(mapped(graph, epochs=4, seed=seed).to_frame())
    assert maps[0].equals(maps[1]) and not maps[0].equals(maps[2])


def test_a_ring_of_cliques_goes_round_the_circle_in_its_order():
    graph = word_graph_of(nx.ring_of_cliques(24, 6), relabel=1)
    names = np.random.default_rng(1).permutation(len(graph))
    theta = angles_by_community(graph.adjacency(), np.random.default_rng(0))[names]
    cliques = np.argsort(theta) // 6
    assert set((cliques - np.roll(cliques, 1)) % 24) in ({0, 1}, {0, 23})


def test_components_keep_apart_and_isolated_nodes_go_to_the_rim():
    parts = [nx.karate_club_graph(), nx.complete_graph(8), nx.path_graph(2), nx.empty_graph(3)]
    graph = word_graph_of(nx.disjoint_union_all(parts))
    result = mapped(graph)
    points, part = result.places, np.repeat(range(4), list(map(len, parts)))
    nearest = (distance_table(points) + np.diag(np.full(len(graph), np.inf))).argmin(axis=1)
    # Chance gives 0.58. For about one seed in five, a single node strays.
    assert (part[nearest] == part)[:-3].mean() > 0.9
    assert (points.r[-3:] == points.r.max()).all()


@pytest.mark.parametrize("dim", [2, 5])
@pytest.mark.parametrize(
    "graph",
    [
        *map(word_graph_of, [nx.path_graph(2), nx.star_graph(300), nx.complete_graph(30)]),
        *map(word_graph_of, [nx.path_graph(200), nx.complete_bipartite_graph(9, 9)]),
        word_graph_of(nx.disjoint_union_all([nx.path_graph(2)] * 50)),
        balanced(3, 4),
    ],
)
def test_odd_graphs_get_finite_points(graph, dim):
    result = mapped(graph, dim=dim, epochs=12)
    points = result.places
    assert isinstance(points, Points) and (points.r >= 0).all()
    assert np.isfinite([*points.r, *points.bearing.flat, result.settings["loss"]]).all()


def test_a_temperature_at_its_cap_is_reported():
    with pytest.warns(rg.RhgWarning, match="cap of 2"):
        mapped(word_graph_of(nx.complete_bipartite_graph(40, 40)))


@pytest.mark.parametrize("options", [{"dim": 1}, {"dim": 17}, {"negatives": 3}])
def test_what_it_cannot_use_is_refused(options):
    with pytest.raises(rg.InputError, match=next(iter(options))):
        mapped(planted(150)[0], **options)
