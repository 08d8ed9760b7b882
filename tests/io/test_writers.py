import csv
import io
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rhg_graph.api.graphs import from_edges
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.model import DiscModel, HyperbolicGraph
from rhg_graph.io.graph_objects import to_networkx
from rhg_graph.io.graph_writers import as_network, write_graph
from rhg_graph.io.table_writers import write_csv, write_table

AWKWARD = ["null", "007", "new york", "<b>&amp;", '"', "a,b", "#", "% x", "a # b", "{}", "=1", "猫"]


def ring(words):
    return from_edges([(word, words[at - 1], 1 / (at + 3)) for at, word in enumerate(words)])


def test_text_never_becomes_a_formula_and_numbers_stay_numbers():
    words = ["=1+1", "+a", "-a", "@a", " =a", "\t=a", "a;=1", "a-b"]
    file = io.StringIO()
    write_csv({"=title": words, "n": [-1.5, None, True, [1, "é"], np.int8(-2), 0, 0, 0]}, file)
    first, second = zip(*csv.reader(io.StringIO(file.getvalue())), strict=True)
    assert first == ("'=title", *(f"'{word}" for word in words[:6]), *words[6:])
    assert second[1:6] == ("-1.5", "", "true", '[1, "é"]', "-2")
    assert '"a;=1"' in file.getvalue()  # one cell even where `;` separates


@pytest.mark.parametrize("extension", ["csv", "tsv", "parquet"])
def test_pandas_opens_tables(tmp_path, extension):
    words = [word for word in AWKWARD if word != "=1"] + ["two\nlines"]
    columns = {"word": words, "r": np.sqrt(np.arange(len(words))), "point": np.arange(len(words))}
    path = tmp_path / f"a.{extension}"
    write_table(columns, path)
    if extension == "parquet":
        frame = pd.read_parquet(path)
    else:
        separator = {"csv": ",", "tsv": "\t"}[extension]
        frame = pd.read_csv(path, sep=separator, keep_default_na=False)
    assert frame.to_dict("list") == {title: list(column) for title, column in columns.items()}


def test_networkx_opens_graphml_with_words_as_ids(tmp_path):
    graph = ring([*AWKWARD, "a\tb"])
    radii = np.r_[np.nan, np.arange(len(graph) - 1) / 3]
    write_graph(as_network(graph, nodes={"r": radii, "label": graph.words}), tmp_path / "a.graphml")
    found = nx.read_graphml(tmp_path / "a.graphml")
    assert list(found) == graph.words
    assert np.array_equal(
        nx.to_numpy_array(found, weight="pmi"), graph.adjacency(graph.pmi).toarray()
    )
    assert [found.nodes[word] for word in graph.words[:3:2]] == [
        {"degree": 2, "label": graph.words[0]},
        {"degree": 2, "label": graph.words[2], "r": 1 / 3},
    ]


def test_a_disc_keeps_its_coordinates_and_isolated_points(tmp_path):
    disc = HyperbolicGraph(
        source=np.array([0]),
        target=np.array([1]),
        r=np.array([0.0, 2, 5]),
        theta=np.array([0.0, 1, 2]),
        model=DiscModel(radius=5),
        seed=0,
    )
    write_graph(as_network(disc), tmp_path / "a.graphml")
    found = nx.read_graphml(tmp_path / "a.graphml", node_type=int)
    assert found.nodes[2].pop("radius") == 5
    for graph in (found, to_networkx(as_network(disc))):
        assert graph.nodes[2] == {"r": 5, "theta": 2, "degree": 0}
        assert list(graph.edges(data="distance")) == [(0, 1, pytest.approx(2))]


def test_no_column_is_a_key_that_gephi_would_draw_with(tmp_path):
    """Gephi's ImporterGraphML looks these up, in any case, among the keys for="node" alone."""
    drawn = ["g", "B", "x", "y", "z", "xpos", "Size", "color", "nodelabel"]
    own = dict.fromkeys(drawn, "text") | {"label": "Ash", "radius": 9}
    graph = from_edges([("a", "b")], nodes={"a": own})
    points = {"r": np.array([1.5, 2]), "theta": np.array([0.0, 1])}
    write_graph(as_network(graph, nodes=points), path := tmp_path / "a.graphml")
    keys = ElementTree.parse(path).findall("{*}key[@for='node']")
    titles = {key.get("attr.name") for key in keys}
    assert titles == {"label", "degree", "theta", "radius", "attr_radius"}
    found = nx.read_graphml(path).nodes["a"]
    assert found == own | {"degree": 1, "theta": 0, "r": 1.5, "radius": 1.5, "attr_radius": 9}
    assert from_edges(path).attributes["Size"] == ["text", None]


def test_a_hierarchy_keeps_its_direction(tmp_path):
    network = as_network(from_edges([("dog", "animal")], directed=True))
    write_graph(network, tmp_path / "a.graphml")
    write_graph(network, tmp_path / "a.csv")
    assert list(nx.read_graphml(tmp_path / "a.graphml").edges) == [("dog", "animal")]
    tree = from_edges(tmp_path / "a.csv", directed=True)
    assert [tree.words[child] for child in tree.child] == ["dog"]


def test_what_xml_cannot_hold_is_named(tmp_path):
    with pytest.raises(InputError, match=r"control character in 'a\\x01b'"):
        write_graph(as_network(ring(["a\x01b", "c", "d"])), tmp_path / "a.graphml")
    assert not list(tmp_path.iterdir())


names = st.sampled_from(AWKWARD) | st.text("a1 ,;|\t\"'=-#%`{}", min_size=1, max_size=4).map(
    str.strip
)


@pytest.mark.filterwarnings("error")
@given(st.lists(names.filter(bool), min_size=3, unique=True), st.sampled_from(["csv", "tsv"]))
def test_an_exported_graph_loads_again(tmp_path_factory, words, extension):
    path = tmp_path_factory.getbasetemp() / f"exported.{extension}"
    graph = ring(words)
    write_graph(as_network(graph), path)
    found = from_edges(path)
    assert found.words == graph.words
    assert (found.adjacency(found.pmi) != graph.adjacency(graph.pmi)).nnz == 0
