import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from rhg_graph.api.graphs import from_edges
from rhg_graph.core.graphs import Hierarchy
from rhg_graph.errors import InputError
from rhg_graph.io.graph_objects import to_networkx
from rhg_graph.io.graph_writers import as_network

pytestmark = pytest.mark.filterwarnings("error")

CLUB = nx.karate_club_graph()
ROWS = list(CLUB.edges(data="weight"))
FORMS = {
    "networkx": CLUB,
    "multigraph": nx.MultiGraph(
        2 * [(a, b, {"weight": w / 2}) for a, b, w in CLUB.edges(data="weight")]
    ),
    "sparse": nx.to_scipy_sparse_array(CLUB),
    "triangle": sparse.tril(sparse.csr_matrix(nx.to_numpy_array(CLUB))),
    "dense": nx.to_numpy_array(CLUB),
    "adjacency frame": nx.to_pandas_adjacency(CLUB).iloc[::-1],
    "edge frame": nx.to_pandas_edgelist(CLUB)[["weight", "target", "source"]],
    "untitled frame": pd.DataFrame(ROWS),
    "series": pd.DataFrame(ROWS).set_index([0, 1])[2],
    "tuples": ROWS,
    "attributes": CLUB.edges(data=True),
    "float array": np.array(ROWS, float),
    "texts": [(f" {a}", str(b), f"{weight},0") for a, b, weight in ROWS],
    "dictionary": {(a, b): weight for a, b, weight in ROWS},
    "our own": to_networkx(as_network(from_edges(CLUB))),
}


@pytest.mark.parametrize("data", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_graph(data):
    graph = from_edges(data)
    assert graph.words == sorted(map(str, CLUB))
    expected = nx.to_numpy_array(CLUB, [int(word) for word in graph.words])
    assert np.array_equal(graph.adjacency(graph.pmi).toarray(), expected)


def test_isolated_nodes_stay_and_stored_zeros_are_no_edges():
    matrix = sparse.coo_array(([True, False], ([0, 1], [1, 2])), shape=(3, 3))
    network = nx.Graph([("null", "007")])
    network.add_node("cafe\u0301")
    for graph in (from_edges(matrix, words=["null", "007", "café"]), from_edges(network)):
        assert (graph.words, graph.degrees().tolist()) == (["007", "café", "null"], [1, 0, 1])
    assert matrix.nnz == 2


def test_directed_input_is_a_hierarchy_unless_told_otherwise():
    digraph = nx.DiGraph([("dog", "animal")])
    for tree in (from_edges(digraph), from_edges([[0, 1], [0, 0]], words=digraph, directed=True)):
        assert isinstance(tree, Hierarchy)
        assert (tree.words[tree.child[0]], tree.words[tree.ancestor[0]]) == ("dog", "animal")
    assert from_edges(nx.cycle_graph(3, nx.DiGraph), directed=False).edge_count == 3


def test_an_asymmetric_matrix_adds_its_two_ways_or_keeps_them():
    matrix = sparse.csr_array([[0, 1], [2, 0]])
    assert from_edges(matrix).pmi.tolist() == [3]
    assert from_edges(matrix, keep_direction=True).pmi.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([], {}, "is empty"),
        (7, {}, "cannot be a int"),
        (["ab", "cd"], {}, "row 0: expected two names"),
        ([("a", "b", 1), ("b", "c")], {}, "row 1: expected.*equally long"),
        ([("a", "b", 1), ("b", "c", None)], {}, "row 1: the number is missing"),
        ([("a", " ")], {}, "row 0: a name is missing"),
        (pd.DataFrame({"a": ["x", None], "b": ["y", "z"]}), {}, "row 1.*keep_default_na=False"),
        (pd.DataFrame([["a", "b", 1, 2]]), {}, "unclear which"),
        (nx.Graph([(1, "1")]), {}, "two nodes that are both '1'"),
        (nx.Graph([(1, 2, {"weight": np.nan})]), {}, "from '1' to '2': the number is missing"),
        (nx.empty_graph(3), {}, "no edge"),
        (nx.path_graph(3), {"directed": True}, "Give a directed graph"),
        (nx.path_graph(3), {"words": "abc"}, "Leave it out"),
        (nx.cycle_graph(3, nx.DiGraph), {}, "closes a cycle"),
        (np.array([[0, 1], [2, 3]]), {}, "may be an adjacency matrix or a list of edges"),
        (np.full((4, 4), np.inf), {}, "'inf' is not a number"),
        (sparse.eye_array(3, 4), {}, "Give a square"),
        (np.ones((4, 4)), {"words": ["a"]}, "4 rows, but 1 words"),
        (sparse.coo_array((10**9, 10**9)), {}, "past the limit"),
    ],
)
def test_faults_are_named(data, options, message):
    with pytest.raises(InputError, match=message):
        from_edges(data, **options)
