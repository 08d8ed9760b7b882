from dataclasses import replace

import networkx as nx
import numpy as np

import rhg_graph as rg
from rhg_graph.plotting.disc_map import View
from tests.fixtures.graphs import word_graph_of
from tests.fixtures.maps import animal_map, random_map


def test_neighbours_are_the_heaviest_edges_whatever_their_sign():
    weights = np.array([0.0, -1.0, 2.5, 0.5, -0.25, 7, 3])
    graph = word_graph_of(nx.gnm_random_graph(30, 120, seed=0), weights=weights)
    disc = replace(random_map(30), graph=graph)
    oracle = nx.Graph()
    oracle.add_weighted_edges_from(zip(graph.source, graph.target, graph.pmi, strict=True))
    for word in oracle:
        others, strengths = disc.neighbours(word, 6)
        heaviest = sorted((edge["weight"] for edge in oracle[word].values()), reverse=True)
        assert strengths.tolist() == heaviest[:6]
        assert [oracle[word][other]["weight"] for other in others] == heaviest[:6]


def test_ties_go_to_the_node_with_more_edges_and_then_by_spelling():
    graph = word_graph_of(nx.Graph([(0, 1), (0, 2), (0, 3), (3, 4)]))
    disc = replace(random_map(5), graph=replace(graph, words=["hub", "b", "a", "z", "y"]))
    assert [disc.words[other] for other in disc.neighbours(0, 3)[0]] == ["z", "a", "b"]


def test_the_branches_of_a_closed_hierarchy_are_its_transitive_reduction():
    disc = animal_map()
    closed = nx.DiGraph(zip(disc.graph.child, disc.graph.ancestor, strict=True))
    assert set(zip(*disc.lines, strict=True)) == set(nx.transitive_reduction(closed).edges)


def test_a_parent_comes_before_the_children():
    disc = animal_map()
    others, _ = disc.neighbours(disc.words.index("mammal"), 12)
    assert [disc.words[other] for other in others] == ["animal", "dog", "cat"]


def test_two_sides_are_told_apart_unless_another_colour_is_asked_for():
    women = nx.davis_southern_women_graph()
    disc = replace(random_map(len(women)), graph=rg.from_edges(women))
    for asked in (None, "side"):
        shades = disc.colouring(asked).shades.tolist()
        assert shades == [women.nodes[word]["bipartite"] for word in disc.words]
    assert disc.colouring("degree").attribute == "degree"


def test_a_complete_weighted_network_shows_every_nodes_strongest_edges():
    complete = nx.complete_graph(40)
    # The second group's own edges are far weaker than the first's.
    weights = [(100 if b < 20 else 2 if a >= 20 else 0) + 1 / (a + b) for a, b in complete.edges]
    disc = replace(random_map(40), graph=word_graph_of(complete, weights=weights))
    start, end, caption = disc.lines_drawn(View(edges=True), 30_000)
    assert caption == "200 of 780 edges drawn, each node's strongest"
    drawn = nx.Graph(zip(start.tolist(), end.tolist(), strict=True))
    assert sorted(map(sorted, nx.connected_components(drawn))) == [[*range(20)], [*range(20, 40)]]
