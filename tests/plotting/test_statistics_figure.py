import networkx as nx
import numpy as np
import pytest

from rhg_graph.core.kinds import HIERARCHY, WORDS
from rhg_graph.hyperbolic.edges import connect
from rhg_graph.hyperbolic.model import DiscModel
from rhg_graph.hyperbolic.sampling import sample_points
from rhg_graph.plotting.expected_clustering import clustering_by_degree
from rhg_graph.plotting.statistics_figure import compose, draw_statistics
from rhg_graph.plotting.style import new_figure


def layer(*rows):
    keys = ("degree", "nodes", "clustering", "clustering_error")
    by_degree = [dict(zip(keys, row, strict=True)) for row in rows]
    return {"nodes": sum(row[1] for row in rows), "by_degree": by_degree}


@pytest.mark.parametrize(
    "model",
    [
        DiscModel(radius=6),
        DiscModel(radius=3.5, alpha=1.5, zeta=2),
        DiscModel(radius=7, temperature=0.6),
    ],
)
def test_expected_clustering_is_what_networkx_finds_in_many_graphs(model):
    nodes = []
    for seed in range(60):
        edges = connect(*sample_points(80, model, seed=seed), model, seed=seed)
        graph = nx.Graph(np.transpose(edges).tolist())
        nodes += [(graph.degree[node], value) for node, value in nx.clustering(graph).items()]
    degrees, found = np.transpose(nodes)
    expected = clustering_by_degree(np.arange(80), 80, model)[degrees.astype(int)]
    for low, high in [(2, 6), (6, 12), (12, 24), (24, 80)]:
        among = (low <= degrees) & (degrees < high)
        assert expected[among].mean() == pytest.approx(found[among].mean(), abs=0.02)


def test_the_figure_shows_what_was_measured():
    measured = {"is_a": layer((0, 2, 0, 0), (1, 5, 0, 0), (2, 2, 0.5, 0), (4, 1, 0.25, 0))}
    with new_figure(10, 4) as figure:
        compose(figure, measured, HIERARCHY, None)
    (shares,), (clustering,) = (axes.lines for axes in figure.axes)
    assert shares.get_xydata().tolist() == [[1, 0.5], [2, 0.2], [4, 0.1]]
    assert clustering.get_xydata().tolist() == [[2, 0.5], [4, 0.25]]
    assert shares.get_label() == "terms, by their links, and 2 of degree 0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [[], [(0, 1, 0, 0)], [(1, 2, 0, 0)], [(2, 3, 1, 0.1)]])
def test_the_smallest_graphs_are_drawn_without_complaint(rows, tmp_path):
    measured = {"bpmi": layer(*rows), "rhg": layer(*rows)}
    draw_statistics(measured, WORDS, DiscModel(radius=1), tmp_path / "stats.svg")
    assert "points (RHG)" in (tmp_path / "stats.svg").read_text()
