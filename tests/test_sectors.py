import tracemalloc
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import rhg_graph as rg
from rhg_graph.evaluation.communities import has_communities
from rhg_graph.sectors import find_cuts, name_sectors, sector_of
from tests.fixtures.graphs import networkx_of, word_graph_of
from tests.fixtures.speeches import holds_the_planted_topics, speeches


def parts(sectors):
    return {frozenset(np.flatnonzero(sectors == each).tolist()) for each in set(sectors)}


@pytest.mark.parametrize("turn", [0, 1, 4])
def test_uneven_blocks_are_cut_at_their_borders_wherever_zero_falls(turn):
    sizes = [60, 25, 90, 40, 30]
    planted = nx.random_partition_graph(sizes, 0.5, 0.02, seed=0)
    theta = (np.arange(sum(sizes)) * 2 * np.pi / sum(sizes) + turn) % (2 * np.pi)
    starts = find_cuts(word_graph_of(planted), theta, None)
    assert parts(sector_of(theta, starts)) == set(map(frozenset, planted.graph["partition"]))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("is_text", [True, False])
def test_the_cuts_have_the_best_modularity_that_networkx_finds(seed, is_text):
    graph = word_graph_of(nx.watts_strogatz_graph(14, 4, 0.3, seed=seed))
    graph = replace(graph, counts=np.ones(14, int) if is_text else None)
    network, theta = networkx_of(graph), np.arange(14) * 2 * np.pi / 14
    beside = [(node, (node + 1) % 14) for node in network]
    by_chance = sum(network.degree[a] * network.degree[b] for a, b in beside) / 2 / graph.edge_count
    resolution = (1 + sum(network.has_edge(*pair) for pair in beside) / by_chance) / 2
    resolution = resolution if is_text else 1

    def modularity(starts):
        return nx.community.modularity(network, parts(sector_of(theta, starts)), None, resolution)

    best = max(modularity(theta[list(cuts)]) for cuts in combinations(range(14), 5))
    assert modularity(find_cuts(graph, theta, 5)) == pytest.approx(best)
    # Fewer topics than were found are unions of them.
    assert set(find_cuts(graph, theta, 2)) <= set(find_cuts(graph, theta, None))


def test_planted_topics_are_found_and_the_commonest_word_names_none():
    words = rg.word_graph(lines=speeches()[::2], text_field="text", preset="map")
    found = rg.topics(matching := rg.match(words))
    assert words.words[0] == "really"
    assert holds_the_planted_topics(found.words)
    assert not any("really" in each[:7] for each in found.words)
    theta = matching.to_frame().set_index("word").theta
    for name, start, stop, held in found.itertuples(index=False):
        assert set(name.split(", ")) < set(held)
        assert ((theta[held] - start) % (2 * np.pi) < (stop - start) % (2 * np.pi)).all()
    assert [len(rg.topics(matching, count=count)) for count in (1, 2, 9)] == [1, 2, 9]


def test_a_stray_node_at_a_border_is_no_topic():
    theta = np.arange(60) * 2 * np.pi / 60
    theta[[9, 10]] = theta[[10, 9]]
    cliques = word_graph_of(nx.caveman_graph(6, 10))
    assert len(find_cuts(cliques, theta, None)) == 6


def test_a_hierarchys_sectors_are_named_by_the_tops_of_its_branches():
    tree = nx.bfs_tree(nx.balanced_tree(4, 3), 0).reverse()
    nx.set_node_attributes(
        tree, {node: f"A rather long label of term {node}" for node in tree}, "label"
    )
    found = rg.topics(rg.fit(rg.from_edges(tree), method="sarkar"), count=4)
    assert sorted(found.name) == [f"A rather long label of term {top}" for top in range(1, 5)]


@pytest.mark.parametrize("theta", [[0, 0, 0], [0, 1, 1], [1, 2, 3]])
def test_a_graph_with_shared_angles_loses_no_node(theta):
    graph, theta = word_graph_of(nx.path_graph(3)), np.array(theta, float)
    for count in (None, 60):
        found = name_sectors(graph, theta, find_cuts(graph, theta, count))
        assert sorted(word for topic in found for word in topic.words) == graph.words


def test_a_graph_without_edges_has_no_topics():
    with pytest.raises(rg.InputError, match="no edges"):
        find_cuts(word_graph_of(nx.empty_graph(3)), np.arange(3.0), None)


@pytest.mark.parametrize("parents", [1, 2])
def test_the_topics_of_a_deep_hierarchy_take_memory_in_step_with_its_size(parents):
    def peak(size):
        links = [(n, n - up) for n in range(size) for up in range(1, parents + 1) if up <= n]
        chain, theta = rg.from_edges(nx.DiGraph(links)), np.linspace(0, 6, size)
        tracemalloc.start()
        found = name_sectors(chain, theta, find_cuts(chain, theta, None))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert sum(len(topic.words) for topic in found) == size
        return most

    assert peak(3_000) < 4 * peak(1_000)


def test_labels_that_are_classes_name_no_sector():
    club = nx.karate_club_graph()
    nx.set_node_attributes(club, "member", "label")
    graph = rg.from_edges(club)
    assert set(graph.labels) == {"member"}
    found = name_sectors(graph, np.linspace(0, 6, len(graph)), [0, 3])
    assert all(set(topic.name.split(", ")) < set(topic.words) for topic in found)


def test_labels_name_a_topic_even_if_most_nodes_have_none():
    star = word_graph_of(nx.star_graph(9))
    star = replace(star, labels=["hub", *[None] * 9])
    assert "hub" in rg.topics(rg.fit(star, epochs=2), count=1).name[0].split(", ")


def with_random_weights(network):
    weights = np.random.default_rng(0).random(len(network.edges))
    return word_graph_of(network, weights=weights)


@pytest.mark.filterwarnings("ignore:The temperature reached")
@pytest.mark.parametrize(
    "graph",
    [
        word_graph_of(nx.gnm_random_graph(150, 450, seed=0)),
        word_graph_of(nx.random_reference(nx.karate_club_graph(), 5, seed=0)),
        rg.from_edges(nx.gnm_random_graph(80, 400, seed=0, directed=True), keep_direction=True),
        with_random_weights(nx.complete_graph(50)),
    ],
    ids=["random", "rewired", "directed", "weights"],
)
def test_a_network_of_chance_is_one_topic_unless_a_count_is_asked(graph):
    found = rg.fit(graph, epochs=8)
    [words] = rg.topics(found).words
    assert len(words) == np.count_nonzero(graph.degrees())
    assert len(rg.topics(found, count=3)) == 3


@pytest.mark.filterwarnings("ignore:The temperature reached")
@pytest.mark.parametrize(
    "network",
    [
        nx.karate_club_graph(),
        nx.florentine_families_graph(),
        nx.davis_southern_women_graph(),
        nx.random_labeled_tree(80, seed=0),
        nx.disjoint_union_all(nx.gnm_random_graph(100, 170, seed=seed) for seed in (0, 1)),
    ],
    ids=["club", "tiny", "two-sided", "tree", "two pieces"],
)
def test_small_and_sparse_networks_keep_their_topics(network):
    assert len(rg.topics(rg.fit(rg.from_edges(network), epochs=8))) > 1


def passes_without_sectors(network):
    graph = word_graph_of(network)
    return has_communities(graph, np.zeros(len(graph), int), 0)


@pytest.mark.parametrize("mean_degree", [0.8, 1.5, 2])
def test_a_sparse_random_network_is_not_taken_for_a_forest(mean_degree):
    networks = (nx.gnm_random_graph(200, int(100 * mean_degree), seed=seed) for seed in range(2))
    assert not all(map(passes_without_sectors, networks))


@pytest.mark.parametrize(
    "network",
    [
        nx.disjoint_union_all(nx.random_labeled_tree(10, seed=seed) for seed in range(20)),
        nx.compose(nx.balanced_tree(3, 4), nx.Graph([(40, 90), (50, 120)])),
        nx.compose(nx.balanced_tree(3, 4), nx.Graph((n, 160 - n) for n in range(40, 80, 4))),
        nx.disjoint_union_all([nx.balanced_tree(3, 4), *[nx.path_graph(2)] * 6]),
        nx.planted_partition_graph(2, 200, 0.01, 0, seed=0),
        nx.planted_partition_graph(6, 60, 0.034, 0.0003, seed=0),
    ],
    ids=[
        "forest",
        "nearly a tree",
        "cross-links",
        "a tree and pairs",
        "two pieces and specks",
        "groups",
    ],
)
def test_forests_and_sparse_groups_are_more_than_chance(network):
    assert passes_without_sectors(network)


@pytest.mark.parametrize("counting", [{}, {"window": 15, "weighting": "linear"}])
@pytest.mark.parametrize("line", [6, 60])
def test_text_has_topics_only_until_its_tokens_are_shuffled(counting, line):
    random = np.random.default_rng(0)
    tokens = np.arange(1_800) // 60 % 4 * 20 + random.integers(20, size=1_800)

    def sectors(tokens, count=None):
        lines = [[f"w{token}" for token in each] for each in tokens.reshape(-1, line)]
        graph = rg.word_graph(lines=lines, **counting)
        theta = np.array([int(word[1:]) for word in graph.words]) * 2 * np.pi / 80
        return len(find_cuts(graph, theta, count))

    assert sectors(tokens) == 4
    assert min(sectors(random.permutation(tokens)) for _ in range(2)) == 1
    assert sectors(random.permutation(tokens), count=3) == 3
