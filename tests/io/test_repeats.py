"""Repeated pairs, direction and sides, as a table gives them."""

import networkx as nx
import pandas as pd
import pytest

import rhg_graph as rg


def weights(rows, **options):
    graph = rg.from_edges(rows, **options)
    ends = zip(graph.source, graph.target, graph.pmi, strict=True)
    return {graph.words[a] + graph.words[b]: weight for a, b, weight in ends}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([("a", "b", 10)] * 4, 40),
        ([("a", "b")] * 3, 3),
        ([("a", "b", 10), ("b", "a", 10)], 10),
        ([("a", "b", 10), ("b", "a", 10)] * 4, 40),
        ([("a", "b", 10), ("b", "a", 5)], 15),
        ([("a", "b", 5), ("a", "b", 5), ("b", "a", 10)], 20),
        ([("a", "b"), ("b", "a")], 1),
    ],
)
def test_repeats_add_up_but_a_mirror_does_not(rows, expected):
    assert weights(rows) == {"ab": expected}


def test_a_large_file_speaks_for_all_its_pairs():
    there = [("a", f"b{at}", 2) for at in range(30)]
    flows = [(b, a, 2 + (at > 0)) for at, (a, b, _) in enumerate(there)]
    assert weights(there + flows)["ab0"] == 4
    mirror = [(b, a, 2 + (at == 0)) for at, (a, b, _) in enumerate(there)]
    with pytest.warns(rg.RhgWarning, match="the larger is kept"):
        assert weights(there + mirror)["ab0"] == 3


def test_direction_is_kept_with_its_cycles():
    network = nx.gnm_random_graph(30, 200, seed=0, directed=True)
    back = rg.to_networkx(rg.from_edges(network, keep_direction=True))
    assert back.is_directed() and {(int(a), int(b)) for a, b in back.edges} == set(network.edges)
    assert weights([("a", "b", 1), ("b", "a", 2)] * 2, keep_direction=True) == {"ab": 2, "ba": 4}
    with pytest.raises(rg.InputError, match="which way its edges lead"):
        rg.from_edges(nx.path_graph(3), keep_direction=True)
    with pytest.raises(rg.InputError, match="either directed"):
        rg.from_edges(network, directed=True, keep_direction=True)


def test_columns_that_share_no_node_are_two_sides():
    seen = pd.DataFrame([(a, b) for a in "uvw" for b in "fg"], columns=["viewer", "film"])
    graph = rg.from_edges(seen)
    assert graph.attributes["side"] == ["film"] * 2 + ["viewer"] * 3
    assert graph.sides.tolist() == [True] * 2 + [False] * 3
    assert rg.from_edges(seen, bipartite=False).sides is None
    assert rg.from_edges([("hub", leaf) for leaf in "abc"]).sides is None
    assert rg.from_edges(nx.complete_bipartite_graph(2, 3)).sides.sum() == 3


def test_a_few_codes_in_both_columns_are_not_taken_for_one_node():
    rows = [(f"A{at}", f"P{(at + step) % 80}") for at in range(80) for step in (0, 1)]
    served = pd.DataFrame([*rows, ("P7", "P9")], columns=["airline", "airport"])
    with pytest.raises(rg.InputError, match="may be one node or two"):
        rg.from_edges(served)
    assert len(rg.from_edges(served, bipartite=True)) == 161
    assert len(rg.from_edges(served, bipartite=False)) == 160
