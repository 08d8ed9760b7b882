"""Networks as igraph, Gephi, yEd, Cytoscape and D3 save them."""

import gzip
import json

import networkx as nx
import psutil
import pytest

import rhg_graph as rg
from rhg_graph.errors import TooLargeError
from rhg_graph.io.formats import is_network


def weights(graph):
    return {"-".join(sorted((a, b))): w for a, b, w in rg.to_networkx(graph).edges(data="pmi")}


def graphml(body, keys="", kind="undirected"):
    return (
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="urn:y">'
        f'{keys}<graph edgedefault="{kind}">{body}</graph></graphml>'
    )


def gexf(edges, namespace="http://www.gexf.net/1.3", kind="string", value="x"):
    return f"""<gexf xmlns="{namespace}"><graph defaultedgetype="directed">
    <attributes class="node"><attribute id="0" title="tags" type="{kind}"/>
      <attribute id="1" title="age" type="integer"><default>7</default></attribute></attributes>
    <attributes class="edge"><attribute id="0" title="note" type="string"/></attributes>
    <nodes><node id="a" label="Ash"><attvalues><attvalue for="0" value="{value}"/>
      <attvalue for="1" value="0"/></attvalues><nodes><node id="b" label="b"/></nodes></node>
      <node id="c"/></nodes><edges>{edges}</edges></graph></gexf>"""


AB = '<edge source="a" target="b"/>'
BC = '<edge source="b" target="c" weight="2.5" type="{}"/>'
NAMED = {
    "igraph.graphml": graphml(
        '<node id="4"><data key="v">Ash</data></node><node id="9"><data key="v">Elm</data></node>'
        '<edge source="4" target="9"/>',
        '<key id="v" for="node" attr.name="name" attr.type="string"/>',
    ),
    "igraph.gml": 'graph [ node [ id 4 name "Ash" ] node [ id 9 name "Elm" ] '
    "edge [ source 4 target 9 ] ]",
    "cytoscape.gml": 'graph [ node [ id 4 label "4" name "Ash" ] node [ id 9 label "9" name "Elm" ]'
    " edge [ source 4 target 9 ] ]",
    "d3.json": '{"nodes": [{"id": 4, "name": "Ash"}, {"id": 9, "name": "x", "label": "Elm"}], '
    '"links": [{"source": 4, "target": 9}]}',
    "a.cyjs": '{"elements": {"edges": [{"data": {"id": "1", "source": "4", "target": "9"}}], '
    '"nodes": [{"data": {"id": "4", "name": "Ash"}}, {"data": {"id": "9", "name": "Elm"}}]}}',
    "list.json": '{"elements": [{"data": {"id": "4", "Name": "Ash"}}, {"data": {"id": "9", '
    '"Name": "Elm"}}, {"data": {"source": "4", "target": "9"}}]}',
}


@pytest.mark.parametrize("name", NAMED)
def test_a_name_is_the_label_where_there_is_no_other(read, tmp_path, name):
    graph = read(name, NAMED[name])
    assert (graph.words, graph.labels, weights(graph)) == (["4", "9"], ["Ash", "Elm"], {"4-9": 1})
    assert is_network(tmp_path / name, "utf-8")


@pytest.mark.parametrize("kind", ["", 'yfiles.foldertype="folder"', 'yfiles.foldertype="group"'])
def test_graphml_gives_the_nodes_and_edges_of_inner_graphs(read, kind):
    drawn = '<data key="d"><y:S><y:NodeLabel> </y:NodeLabel><y:NodeLabel>A\nsh</y:NodeLabel></y:S>'
    deepest = '<node id="b"><graph edgedefault="undirected"><node id="lone"/></graph></node>'
    inner = f'<graph edgedefault="undirected"><node id="a">{drawn}</data></node>{deepest}{AB}'
    text = graphml(f'<node id="box" {kind}>{inner}</graph></node><edge source="b" target="c"/>')
    graph = read("a.graphml", text)
    assert (graph.words, graph.labels[0]) == (["a", "b", "box", "c", "lone"], "A sh")
    assert weights(graph) == {"a-b": 1, "b-c": 1}


@pytest.mark.parametrize("owner", ["", 'for="all"', 'for="edge"'])
def test_a_keys_default_holds_wherever_the_key_does(read, owner):
    key = f'<key id="w" {owner} attr.name="weight" attr.type="double"><default>3</default></key>'
    text = graphml(f'{AB}<edge source="b" target="c"><data key="w">5e-05</data></edge>', key)
    assert weights(read("a.graphml", text)) == {"a-b": 3, "b-c": 5e-05}


@pytest.mark.parametrize("encoding", ["iso-8859-1", "utf-16"])
def test_xml_is_decoded_as_it_declares(read, encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + graphml(AB.replace('"a"', '"é"'))
    assert read("a.graphml", text.encode(encoding)).words == ["b", "é"]


@pytest.mark.parametrize("number", ["5e-05", "1E+20", "+3e2", "2.5e-3", "7"])
def test_gml_exponents_count_in_numbers_and_not_in_text(read, number):
    text = f"""Creator "graph [" graph [ multigraph 0 # a stray "
    node [ id 0 label "a 1e5" size NaN ] node [ id 1 label "two
      lines" ] edge [ source 0 target 1 weight {number}] edge [ source 1 target 0 weight {number} ]
    ]"""
    assert weights(read("a.gml", text)) == {"a 1e5-two lines": float(number)}


@pytest.mark.parametrize(
    "namespace", ["http://www.gexf.net/1.3", "http://gexf.net/1.3", "http://www.gexf.net/1.2draft"]
)
@pytest.mark.parametrize(
    ("kind", "value", "expected"),
    [
        ("listfloat", "[1.5, 2.0]", [1.5, 2.0]),
        ("liststring", "[x, &quot;y, z&quot;]", ["x", "y, z"]),
        ("liststring", "x|y", ["x", "y"]),
        ("boolean", "false", False),
    ],
)
def test_gexf_as_gephi_writes_it(read, namespace, kind, value, expected):
    graph = read("a.gexf", gexf(AB + BC.format("undirected"), namespace, kind, value))
    assert (weights(graph), graph.labels) == ({"a-b": 1, "b-c": 2.5}, ["Ash", None, None])
    assert graph.attributes == {"age": [0, 7, 7], "tags": [expected, None, None]}


@pytest.mark.parametrize(
    ("name", "directed", "mixed"),
    [
        ("a.gexf", gexf(AB + BC.format("directed")), gexf(AB + BC.format("mutual"))),
        (
            "a.graphml",
            graphml(AB + BC.format(""), kind="directed"),
            graphml(AB + '<edge source="b" target="c" directed="false"/>', kind="directed"),
        ),
    ],
    ids=["gexf", "graphml"],
)
def test_only_edges_that_all_have_a_direction_make_a_hierarchy(read, name, directed, mixed):
    assert set(rg.to_networkx(read(name, directed, directed=True)).edges) == {(*"ab",), (*"bc",)}
    assert len(weights(read(name, mixed))) == 2
    with pytest.raises(rg.InputError, match="who is the child"):
        read(name, mixed, directed=True)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("red ash\tpp\telm\toak\t\n\nfir\nelm\tpd\toak\n", "red ash"),
        ("redash pp  elm oak\r\nfir\r\nelm pd oak", "redash"),
    ],
)
def test_sif_joins_a_node_to_each_of_its_targets(read, tmp_path, text, first):
    graph = read("a.sif", text)
    assert graph.words == ["elm", "fir", "oak", first] and is_network(tmp_path / "a.sif", "utf-8")
    assert set(weights(graph)) == {f"elm-{first}", f"oak-{first}", "elm-oak"}


def test_an_edge_list_called_sif_loads_as_its_refusal_advises(read):
    with pytest.raises(rg.InputError, match=r"line 2: SIF needs.*format='table'"):
        read("a.sif", "\nash elm\nelm oak\n")
    assert len(read("a.sif", "\nash elm\nelm oak\n", format="table")) == 3


@pytest.mark.parametrize("ends", [(0, 2), ("ash", "oak")])
def test_d3s_links_may_give_positions_or_names(read, ends):
    nodes = [{"name": name} for name in ("ash", "elm", "oak")]
    links = [{"source": ends[0], "target": ends[1], "value": 4}]
    graph = read("a.json", json.dumps({"nodes": nodes, "links": links}))
    assert (graph.labels, weights(graph)) == (["ash", "elm", "oak"], {"0-2": 4})


@pytest.mark.parametrize("name", ["a.json", "download"])
@pytest.mark.parametrize("first", ["title", "nodes", "links", "directed"])
@pytest.mark.parametrize("options", [{}, {"format": "json"}])
def test_nodes_and_links_are_known_in_any_order(read, tmp_path, name, first, options):
    ring = nx.cycle_graph(6000)  # Either list fills the part of the file that is looked at.
    data = nx.node_link_data(ring, edges="links") | {"title": [float("nan")]}
    del data["multigraph"]
    graph = read(name, json.dumps({first: None} | data), **options)
    assert len(graph) == len(graph.source) == 6000 and is_network(tmp_path / name, "utf-8")


@pytest.mark.parametrize(
    "text",
    [
        '{"text": "a", "nodes": [1]}\n{"text": "b", "nodes": [2]}\n',
        '[{"text": "a", "links": [{"source": "b"}]}]',
        '{"@context": "https://schema.org", "text": "a"}',
        "[" * 60_000,
    ],
    ids=range(4),
)
def test_other_json_is_no_network(tmp_path, text):
    (tmp_path / "a.json").write_text(text)
    assert not is_network(tmp_path / "a.json", "utf-8")


def test_pajek_keeps_coordinates_and_tells_a_weight_from_a_colour(read):
    text = "*Vertices 3\n1 a 0.1 0.2 0.3 box ic Red\n2 b\n3 c\n*Edges\n1 2 c Blue\n2 3 5e-05 c Red"
    graph = read("a.net", text)
    assert weights(graph) == {"a-b": 1, "b-c": 5e-05}
    first = {key: values[0] for key, values in graph.attributes.items()}
    assert first == {"x": 0.1, "y": 0.2, "z": 0.3, "shape": "box", "ic": "Red"}


def matrix(kind, *lines):
    return "\n".join([f"%%MatrixMarket matrix {kind}", "% 1,5", *lines])


def test_a_symmetric_matrix_that_lists_both_triangles_keeps_its_weights(read):
    text = matrix("coordinate real symmetric", "2 2 2", "2 1 1.5", "1 2 1.5")
    assert weights(read("a.mtx", text)) == {"1-2": 1.5}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.mtx", matrix("coordinate real general", "2 2 1", "2 1 2,5"), "'2 1 2,5' is not"),
        ("a.mtx", matrix("coordinate real general", "2 2 1", "2 1 1D+03"), "is not an entry"),
        ("a.mtx", matrix("coordinate integer general", "2 2 1", "2 1 2.5"), "is not an entry"),
        ("a.mtx", matrix("coordinate pattern general", "2 2 1", "2 1 7"), "is not an entry"),
        ("a.mtx", matrix("array real general", "2 2", "0", "2,5", "1", "0"), "'2,5' is not"),
        ("a.mtx", matrix("coordinate real general", "2000000 1900000 1", "1 1 1"), "the limit"),
        ("a.net", "*Vertices 3900000 2000000\n*Edges\n1 2", "the limit"),
        ("a.net", "*Vertices 2000000\n*Edges\n", "has no edges"),
        ("a.net", "*Vertices 2\n*Edges\n1 2 NaN", "'NaN' is not a number"),
        ("a.graphml", graphml(AB + "<hyperedge/>"), "hyperedge"),
        ("a.graphml", graphml(AB + "</graph><graph>"), "holds 2 graphs"),
        ("a.graphml", graphml('<node id="a"/>' * 2 + AB), "two nodes that are both 'a'"),
        ("a.json", '{"nodes": [{"id": "a"}], "links": [{"source": "a", "target": "b"}]}', "ids"),
        ("a.json", '{"nodes": [{"id": "a"}]}', "needs links or edges"),
    ],
    ids=range(14),
)
def test_what_would_be_misread_is_refused(read, name, text, cause):
    with pytest.raises(rg.InputError, match=cause):
        read(name, text)


@pytest.fixture
def little_memory():
    if not hasattr(psutil, "RLIMIT_AS"):
        pytest.skip("This system cannot cap a process's memory.")
    process = psutil.Process()
    before = process.rlimit(psutil.RLIMIT_AS)
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + 700 * 10**6, before[1]))
    yield
    process.rlimit(psutil.RLIMIT_AS, before)


@pytest.mark.parametrize(
    "kind", ["graphml", "gexf", "gml", "net", "mtx", "sif", "cyjs", "obo", "nt"]
)
def test_a_file_that_unpacks_past_memory_is_refused(read, little_memory, kind):
    with pytest.raises(TooLargeError, match="GB is free"):
        read(f"a.{kind}.gz", gzip.compress(b"*Vertices 1" + b" " * 2**20) * 4000)


def test_so_is_a_header_that_declares_more_nodes_than_fit(read, little_memory):
    with pytest.raises(TooLargeError, match="Holding the nodes"):
        read("a.net", "*Vertices 2000000\n*Edges\n1 2")


def test_an_undirected_multigraphs_edges_all_count_whichever_way_they_are_listed(read):
    nodes = 'node [ id 0 label "a" ] node [ id 1 label "b" ]'
    edges = "edge [ source 0 target 1 weight 2 ] edge [ source 1 target 0 weight 2 ]"
    text = f"graph [ multigraph 1 {nodes} {edges} ]"
    expected = {"a-b": nx.parse_gml(text).size("weight")}
    assert weights(read("a.gml", text)) == expected
    links = [{"source": a, "target": b, "weight": 2} for a, b in ("ab", "ba")]
    data = {"directed": False, "multigraph": True, "nodes": [], "links": links}
    assert weights(read("a.json", json.dumps(data))) == expected
