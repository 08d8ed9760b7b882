"""Files as other tools write them come back equal, or are refused."""

import gzip
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import io as scipy_io
from scipy import sparse

import rhg_graph as rg
from rhg_graph.io.formats import is_network
from rhg_graph.io.graph_writers import as_network, write_graph
from rhg_graph.io.table_writers import write_table
from tests.io.saved_tables import AWKWARD

PLAIN = ["null", "nan", "007", "café", "猫", "it's", "C#", "a.b", "x_1"]


def frame(graph):
    return nx.to_pandas_edgelist(graph)


def dump_json(graph, path):
    path.write_text(json.dumps(nx.node_link_data(graph, edges="edges")))


WRITERS = {
    "a.graphml": nx.write_graphml,
    "a.graphml.gz": nx.write_graphml,
    "a.gml": nx.write_gml,
    "a.gexf": nx.write_gexf,
    "a.net": nx.write_pajek,
    "a.json": dump_json,
    "default.edgelist": nx.write_edgelist,
    "tabs.edgelist.bz2": lambda graph, path: nx.write_edgelist(graph, path, delimiter="\t"),
    "weighted.edgelist": nx.write_weighted_edgelist,
    "weighted.tsv": lambda graph, path: nx.write_weighted_edgelist(graph, path, delimiter="\t"),
    "index.csv": lambda graph, path: frame(graph).to_csv(path),
    "a.csv.xz": lambda graph, path: frame(graph).to_csv(path, index=False),
    "a.tsv": lambda graph, path: frame(graph).to_csv(path, index=False, sep="\t"),
    "bare.csv": lambda graph, path: frame(graph).to_csv(path, index=False, header=False),
    "a.jsonl.gz": lambda graph, path: frame(graph).to_json(path, orient="records", lines=True),
    "records.json": lambda graph, path: frame(graph).to_json(path, orient="records"),
    "a.xlsx": lambda graph, path: frame(graph).replace("=1+1", "'=1+1").to_excel(path),
    "a.parquet": lambda graph, path: frame(graph).to_parquet(path),
}


def graphs(names):
    ends = st.lists(st.sampled_from(names), min_size=2, max_size=2, unique=True)
    rows = st.lists(st.tuples(ends, st.sampled_from([0.5, 1.0, 2.25, 7.0])), min_size=3, max_size=9)
    made = rows.map(lambda rows: nx.Graph([(*pair, {"weight": weight}) for pair, weight in rows]))
    return made.filter(lambda graph: graph.number_of_edges() > 2)


def edges(graph):
    if not isinstance(graph, nx.Graph):
        graph = rg.to_networkx(graph)
    return {
        frozenset((a, b)): own.get("weight", own.get("pmi")) for a, b, own in graph.edges(data=True)
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


@pytest.mark.parametrize("name", WRITERS)
@given(graph=graphs(PLAIN))
def test_usual_names_come_back(folder, name, graph):
    WRITERS[name](graph, folder / name)
    assert edges(rg.from_edges(folder / name)) == edges(graph)


@pytest.mark.filterwarnings("error::rhg_graph.errors.RhgWarning")
@pytest.mark.parametrize("name", WRITERS)
@given(graph=graphs(AWKWARD))
def test_awkward_names_come_back_or_are_refused(folder, name, graph):
    WRITERS[name](graph, folder / name)
    try:
        found = rg.from_edges(folder / name)
    except (rg.InputError, rg.RhgWarning):
        # Formats that quote their names leave no excuse.
        assert name.endswith(("edgelist", ".bz2", "sv", ".xz", ".net", ".xlsx"))
        return
    # Without quotes, nothing tells these rows from a comment.
    assume(not (name.startswith(("weighted", "bare")) and {"#", "%"} & set(graph)))
    is_unparted = any(a[0] in "#%" and " " in a + b for a, b in graph.edges)
    assume(not (name.endswith("edgelist") and is_unparted))
    assert edges(found) == edges(graph)


@pytest.mark.parametrize("extension", [".csv", ".tsv", ".parquet", ".graphml"])
@pytest.mark.parametrize("directed", [False, True])
@given(graph=graphs([*AWKWARD, "ancestor", "two\nlines", '"', "'=x", "# a", "```"]))
def test_whatever_is_exported_reads_back(folder, extension, directed, graph):
    rows = [(*sorted((a, b)), weight) for a, b, weight in graph.edges(data="weight")]
    ours = rg.from_edges(rows, directed=directed)
    write_graph(as_network(ours), folder / f"out{extension}")
    asked = None if extension == ".graphml" else directed
    found = rg.from_edges(folder / f"out{extension}", directed=asked)
    assert type(found) is type(ours)
    assert nx.utils.edges_equal(*(rg.to_networkx(g).edges(data=True) for g in (found, ours)))


@pytest.mark.parametrize("extension", [".csv", ".tsv", ".parquet"])
@given(graph=graphs(AWKWARD), labels=st.lists(st.sampled_from(AWKWARD), max_size=2))
def test_exported_nodes_read_back_though_few_have_labels(folder, extension, graph, labels):
    rows = [sorted(edge) for edge in graph.edges]
    nodes = {"all alone": {}, rows[0][0]: {}} | dict(zip(graph, labels, strict=False))
    ours = rg.from_edges(rows, directed=True, nodes=nodes)
    write_table(as_network(ours).node_table(), folder / f"nodes{extension}")
    found = rg.from_edges(rows, directed=True, nodes=folder / f"nodes{extension}")
    assert (found.words, found.labels) == (ours.words, ours.labels)


@pytest.mark.parametrize("text", ["graph [ of a function ]", "*Network effects*", "% sym is short"])
def test_prose_that_starts_like_a_network_is_text(folder, text):
    (folder / "prose.txt").write_text(text + "\nand so on\n")
    assert not is_network(folder / "prose.txt", "utf-8")


@given(st.integers(2, 9), st.integers(0, 99), st.booleans(), st.sampled_from(["real", "pattern"]))
def test_scipys_matrices_come_back(folder, size, seed, dense, field):
    graph = nx.gnp_random_graph(size, 0.5, seed=seed)
    graph.add_edge(0, 1, weight=2.5 if field == "real" else 1)
    matrix = nx.to_scipy_sparse_array(graph, dtype=float)
    scipy_io.mmwrite(
        folder / "a.mtx", matrix.toarray() if dense else matrix, field=None if dense else field
    )
    found = rg.from_edges(folder / "a.mtx")
    assert found.words == [str(node + 1) for node in range(size)]
    assert (found.adjacency(found.pmi) != sparse.csr_array(matrix)).nnz == 0


@pytest.mark.parametrize("name", ["a.graphml", "a.gml", "a.gexf", "a.json"])
def test_attributes_and_isolated_nodes_survive(folder, name):
    graph = nx.Graph([("a", "b")])
    graph.add_nodes_from([("a", {"country": "Peru", "size": 3}), ("alone", {"size": 1})])
    WRITERS[name](graph, folder / name)
    found = rg.from_edges(folder / name)
    assert (found.words, found.labels) == (["a", "alone", "b"], None)
    assert found.attributes == {"country": ["Peru", None, None], "size": [3, 1, None]}


GML = """Creator "someone"
graph
[ node [ id 1 label "é" ] node [ id 2 label "é" ] node [ id 3 ]
  edge [ source 1 target 2 value 4 ] edge [ source 2 target 1 value 4 ] ]
"""
PAJEK = '% a note\n*Vertices 4 2\n1 "x y"\n2 "x y"\n*Arcs :1 "likes"\n1 2 2\n*Edgeslist\n3 1 2\n'
MATRIX = "%%MatrixMarket matrix coordinate real general\n3 4 2\n2 1 0.5\n3 2 1.5\n"


@pytest.mark.parametrize(
    ("text", "nodes", "expected"),
    [
        (GML, 3, {("1", "2"): 4}),
        (PAJEK, 4, {("1", "2"): 2, ("1", "3"): 1, ("2", "3"): 1}),
        (MATRIX, 7, {("left:2", "right:1"): 0.5, ("left:3", "right:2"): 1.5}),
        (MATRIX.replace("3 4", "3 3")[1:], 3, {("1", "2"): 0.5, ("2", "3"): 1.5}),
        (
            "% bip unweighted\n1 2\n1 3\n2 1\n2 3\n",
            5,
            {(f"left:{a}", f"right:{b}"): 1 for a, b in ("12", "13", "21", "23")},
        ),
    ],
)
def test_a_published_file_is_known_by_its_start(folder, text, nodes, expected):
    (folder / "unnamed.gz").write_bytes(
        gzip.compress(text.replace("\n", "\r\n").encode("utf-8-sig"))
    )
    found = rg.from_edges(folder / "unnamed.gz")
    assert len(found) == nodes
    assert edges(found) == {frozenset(pair): weight for pair, weight in expected.items()}


@pytest.mark.parametrize(
    ("name", "text", "options", "cause"),
    [
        ("a.adjlist", "1 2 3\n2 3 4", {}, "adjacency list"),
        ("a.graphml", "a b", {}, "cannot be read as GraphML"),
        ("a.mtx", MATRIX[:-8], {}, "cannot be read as Matrix Market"),
        ("a.mtx", MATRIX.replace("4 2", "4 99999999"), {}, "cut short"),
        ("a.net", "*Vertices 999999999", {}, "past the limit"),
        ("a.net", "*Vertices 2\n*Edges\n1 3", {}, "vertex 3, which is not declared"),
        ("a.gml", GML, {"directed": True}, "is undirected"),
        ("a.gml", GML, {"columns": "1,2"}, "columns does not apply to GML"),
        ("a.json", "[" * 100_000, {}, "cannot be read as JSON"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_are_named(folder, name, text, options, cause):
    (folder / name).write_text(text)
    with pytest.raises(rg.InputError, match=cause):
        rg.from_edges(folder / name, **options)


def test_the_command_knows_a_network_without_being_told(cli, name, tmp_path):
    graph = nx.karate_club_graph()
    nx.write_gexf(graph, tmp_path / "club.gexf")
    pd.DataFrame({"id": graph, "label": [f"member {n}" for n in graph]}).to_parquet(
        tmp_path / "n.parquet"
    )
    loaded = cli("load", tmp_path / "club.gexf", "--nodes", tmp_path / "n.parquet", "--name", name)
    assert "read as GEXF" in loaded.err and "34 nodes, 78 edges" in loaded.out
    cli("export", name, "--what", "bpmi", "--output", tmp_path / "edges.csv")
    cli("export", name, "--what", "nodes", "--output", tmp_path / "nodes.csv")
    again = rg.from_edges(tmp_path / "edges.csv", nodes=tmp_path / "nodes.csv")
    assert again.labels[0] == "member 0" and again.attributes["club"][0] == "Mr. Hi"
    assert np.sum(again.pmi) == graph.size("weight")
    assert "--columns describes an edge list" in cli.error(
        "load", tmp_path / "edges.csv", "--columns", "1,2"
    )
