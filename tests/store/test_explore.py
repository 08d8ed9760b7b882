"""Every exploration query on a real server, against NetworkX, pandas, mpmath and gensim."""

import re
import zipfile
from types import SimpleNamespace
from uuid import uuid4

import mpmath
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.special import expit

from rhg_graph.api.exploring import resolve
from rhg_graph.errors import InputError
from rhg_graph.store import scratch
from rhg_graph.store.user_queries import Exploration, explorations, prepare
from tests.fixtures.routes import directed_network, routed_network
from tests.store.saved_queries import FAVOURITES, with_parts


@pytest.fixture(scope="module")
def stored(cypher, finished):
    """The two graphs in NetworkX, with points named by their words."""
    words, points = nx.Graph(), nx.Graph()
    placed = "MATCH (w:Word {graph: $g})-->(p:Point) RETURN w.word AS w, w.vector AS v, p"
    for row in cypher(placed, g=finished):
        words.add_node(row["w"], vector=row["v"])
        points.add_node(row["w"], r=row["p"]["r"], theta=row["p"]["theta"])
    for graph, pattern in [
        (words, "(a:Word {graph: $g})-[e:BPMI]->(b)"),
        (points, "(a:Word {graph: $g})-->(:Point)-[e:NEAR]->()<--(b:Word)"),
    ]:
        edges = f"MATCH {pattern} RETURN [a.word, b.word, properties(e)] AS edge"
        graph.add_edges_from(row["edge"] for row in cypher(edges, g=finished))
    [row] = cypher("MATCH (g:Graph {name: $g}) RETURN g.radius AS radius", g=finished)
    return SimpleNamespace(words=words, points=points, radius=row["radius"])


@pytest.fixture(
    scope="module", params=[(routed_network, 2), (routed_network, 3), (directed_network, 2)]
)
def mapped(request, cli, connection, cypher, tmp_path_factory):
    """A network with points so far out that the law of cosines, as usually written, fails."""
    make, dim = request.param
    network = make(dim, first=("king", "moon"))
    name, path = f"mapped-{uuid4().hex[:8]}", tmp_path_factory.mktemp("mapped") / "net.graphml"
    nx.write_graphml(network.graph, path)
    cli("load", path, "--name", name, *["--keep-direction"] * network.graph.is_directed())
    for word, row in zip(network.graph, range(len(network.points)), strict=True):
        place = {
            key: value[row].tolist() for key, value in network.points.columns("fit_{}").items()
        }
        cypher("MATCH (w:Rhg {graph: $g, word: $w}) SET w += $p", g=name, w=word, p=place)
    model = {"fit_id": "planted", "fit_radius": 9.0, "fit_temperature": 0.4}
    cypher("MATCH (g:Rhg:Graph {name: $g}) SET g += $model", g=name, model=model)
    network.name = name
    yield network
    scratch.drop(connection, name)


@pytest.fixture
def explore(connection, cypher, finished):
    def run(query, graph=finished, **given):
        usual = {"word": "king"} if "word" in explorations()[query].defaults else {}
        given = {key: str(value) for key, value in (usual | given).items()} | {"graph": graph}
        text, parameters = resolve(connection, query, given)
        return pd.DataFrame(cypher(text, **parameters))

    return run


def strongest(stored, word):
    edges = stored.words[word]
    return sorted(
        edges, key=lambda other: (-edges[other]["pmi"], -stored.words.degree[other], other)
    )


def test_graphs(cypher, finished):
    [row] = [row for row in cypher(prepare("graphs", {})[0]) if row["graph"] == finished]
    assert (row["words"], row["matched_by"], row["embedded_by"]) == (60, "align", "rhg")


def test_neighbours(explore, stored):
    found = explore("neighbours", word="Cat", top=5)
    assert list(found.columns) == ["neighbour", "pmi", "count", "direction"]
    assert list(found.neighbour) == strongest(stored, "cat")[:5]


def test_adjacent(explore, stored):
    edges = stored.points["king"]
    expected = sorted(edges, key=lambda other: edges[other]["distance"])
    assert list(explore("adjacent", top=100).neighbour) == expected


def test_hubs(explore, stored):
    found = explore("hubs", top=4)
    expected = sorted(stored.words.degree, key=lambda pair: (-pair[1], pair[0]))[:4]
    assert list(zip(found.word, found.degree, strict=True)) == expected
    assert list(found.point_degree) == [stored.points.degree[word] for word in found.word]


def test_degree_by_radius(explore, stored):
    table = pd.DataFrame(
        {
            "r": dict(stored.points.nodes(data="r")),
            "point_degree": dict(stored.points.degree),
            "word_degree": dict(stored.words.degree),
        }
    )
    rings = table.groupby(pd.cut(table.r, np.linspace(0, stored.radius, 6)), observed=True)
    found = explore("degree_by_radius", rings=5)
    assert list(found.points) == list(rings.size())
    for column in ("point_degree", "word_degree"):
        assert list(found[column]) == approx(list(rings[column].mean()))


def test_a_sector_reaches_across_angle_zero(explore, stored):
    nodes = stored.points.nodes
    inside = [word for word in nodes if abs(np.angle(np.exp(1j * nodes[word]["theta"]))) <= 1]
    found = explore("sector", theta=0, width=2, top=100)
    assert list(found.word) == sorted(inside, key=lambda word: nodes[word]["r"])
    assert found.theta.min() < 1 < 5 < found.theta.max()


def test_kept_and_lost_edges_divide_a_words_edges(explore, stored):
    def balance(word):
        kept = sum(stored.points.has_edge(word, other) for other in stored.words[word])
        return min(kept, stored.words.degree[word] - kept)

    word = max(stored.words, key=balance)
    by_weight = sorted(stored.words[word], key=lambda w: (-stored.words[word][w]["pmi"], w))
    for query, is_kept in [("kept_edges", True), ("lost_edges", False)]:
        expected = [w for w in by_weight if stored.points.has_edge(word, w) == is_kept]
        assert list(explore(query, word=word, top=100).neighbour) == expected


def test_path(explore, stored):
    def weakest(path):
        return min(stored.words.edges[edge]["pmi"] for edge in nx.utils.pairwise(path))

    other = max(stored.words, key=lambda word: nx.shortest_path_length(stored.words, "king", word))
    expected = sorted(
        nx.all_shortest_paths(stored.words, "king", other), key=lambda path: (-weakest(path), path)
    )
    assert list(explore("path", other=other, top=1000).words) == expected
    assert explore("path", other=other, min_pmi=50).empty
    assert explore("path", other="king").empty


@pytest.mark.parametrize("other", ["queen", "moon", "king"])
def test_distance(explore, stored, other):
    [found] = explore("distance", other=other).itertuples()
    with mpmath.workdps(50):
        (r, a), (s, b) = (map(mpmath.mpf, stored.points.nodes[w].values()) for w in ("king", other))
        cosh = mpmath.cosh(r) * mpmath.cosh(s) - mpmath.sinh(r) * mpmath.sinh(s) * mpmath.cos(a - b)
        expected = float(abs(mpmath.acosh(cosh)))
    assert found.distance == approx(expected, abs=1e-12)
    assert found.adjacent == stored.points.has_edge("king", other)


def test_route(explore, mapped):
    outcomes = set()
    for start, end in mapped.pairs:
        hops, arrived, shortest = mapped.route(start, end)
        found = explore("route", mapped.name, word=start, other=end)
        assert list(found.word) == hops
        assert list(found.distance) == approx([mapped.distance(hop, end) for hop in hops], abs=1e-6)
        assert set(found.outcome) == {"arrived" if arrived else "failed"}
        assert set(found.shortest) == {shortest}
        outcomes.add((arrived, shortest is None))
        if len(hops) > 2:
            cut = explore("route", mapped.name, word=start, other=end, max_hops=1)
            assert (list(cut.word), cut.outcome[0]) == (hops[:2], "stopped at max_hops")
    assert outcomes == {(True, False), (False, False), (False, True)}


def test_likely_links(explore, mapped):
    strangers = set(nx.non_neighbors(mapped.graph, "king")) - set(nx.isolates(mapped.graph))
    expected = sorted(strangers, key=lambda other: mapped.distance("king", other))[:7]
    lengths = np.array([mapped.distance("king", other) for other in expected])
    found = explore("likely_links", mapped.name, top=7)
    assert list(found.other) == expected
    assert list(found.probability) == approx(expit((9 - lengths) / 0.8), rel=1e-5)
    shared = [len(nx.common_neighbors(nx.Graph(mapped.graph), "king", x)) for x in expected]
    assert list(found.shared_neighbours) == shared


def test_paths_and_edges_keep_any_direction(cli, explore, mapped):
    graph = mapped.graph
    if not graph.is_directed():
        assert set(explore("neighbours", mapped.name).direction) == {None}
        return
    for start, end in mapped.pairs:
        paths = nx.all_shortest_paths(graph, start, end) if nx.has_path(graph, start, end) else []
        found = explore("path", mapped.name, word=start, other=end, top=1000)
        assert sorted(found.get("words", [])) == sorted(paths)
    word = max(graph, key=graph.degree)
    links = [(w, b, "out") for _, b, w in graph.out_edges(word, "weight")]
    links += [(w, a, "in") for a, _, w in graph.in_edges(word, "weight")]
    links.sort(reverse=True)
    found = explore("neighbours", mapped.name, word=word, top=100)
    assert list(zip(found.pmi, found.neighbour, found.direction, strict=True)) == links
    kept = explore("kept_edges", mapped.name, word=word, top=100)
    lengths = [mapped.distance(*(word, x)[:: 1 if way == "out" else -1]) for _, x, way in links]
    assert list(kept.distance) == approx([length for length in lengths if length <= 9], abs=1e-6)

    shown = cli.json("show", mapped.name, word, "--top", 100)
    assert [(x["pmi"], x["word"], x["direction"]) for x in shown["neighbours"]] == links
    assert (shown["links_out"], shown["links_in"]) == (
        graph.out_degree[word],
        graph.in_degree[word],
    )
    radii = mapped.points.radii[list(graph).index(word)].tolist()
    assert [shown["polar"]["r_out"], shown["polar"]["r_in"]] == radii
    measured, plain = cli.json("stats", mapped.name, "--exact")["bpmi"], nx.Graph(graph)
    assert (measured["edges"], measured["transitivity"]) == approx(
        (plain.size(), nx.transitivity(plain))
    )
    assert "ignore direction" in cli("stats", mapped.name).err
    assert "network, directed, weighted" in cli("list").out


def test_likely_links_cross_two_sides_only_if_every_edge_does(cli, cypher, explore, name, tmp_path):
    women = nx.davis_southern_women_graph()
    women.graph.clear()
    nx.set_node_attributes(women, 1950, "year")
    nx.write_graphml(women, tmp_path / "women.graphml")
    cli("load", tmp_path / "women.graphml", "--name", name, "--no-disc")
    assert "year 1950" in cli("show", name, "E1").out
    cypher("MATCH (w:Rhg:Word {graph: $g}) SET w.fit_r = 1.0, w.fit_theta = 0.0", g=name)
    cypher("MATCH (g:Rhg:Graph {name: $g}) SET g.fit_id = 'planted'", g=name)
    strangers = set(nx.non_neighbors(women, "E1"))
    found = explore("likely_links", name, word="E1", top=100)
    assert set(found.other) == {x for x in strangers if women.nodes[x]["bipartite"] == 0}
    cypher("MATCH (w:Rhg:Word {graph: $g, word: 'E2'}) SET w.attr_bipartite = 0", g=name)
    assert set(explore("likely_links", name, word="E1", top=100).other) == strangers


def test_nearest_vectors(explore, stored):
    vectors = KeyedVectors(8)
    vectors.add_vectors(list(stored.words), [v for _, v in stored.words.nodes(data="vector")])
    found = explore("nearest_vectors", top=59)
    expected = dict(vectors.most_similar("king", topn=59))
    assert dict(zip(found.neighbour, found.cosine, strict=True)) == approx(expected, abs=1e-5)
    assert found.cosine.is_monotonic_decreasing


def test_a_hierarchy_has_neighbours_hubs_and_paths(cli, explore, name, tmp_path):
    (tmp_path / "tree.tsv").write_text("cat\tmammal\ndog\tmammal\nmammal\tanimal\nbeagle\tdog\n")
    cli("load", tmp_path / "tree.tsv", "--edges", "--directed", "--name", name)
    assert list(explore("neighbours", name, word="mammal").neighbour) == ["animal", "dog", "cat"]
    assert list(explore("neighbours", name, word="dog").neighbour) == ["mammal", "beagle"]
    assert explore("hubs", name).word[0] == "mammal"
    assert list(explore("path", name, word="cat", other="dog").words) == [["cat", "mammal", "dog"]]


def test_what_would_give_no_rows_is_explained(explore, loaded):
    with pytest.raises(InputError, match=r"Did you mean .king"):
        explore("neighbours", word="kinng")
    with pytest.raises(InputError, match="no graph named 'absent'"):
        explore("hubs", "absent")
    with pytest.raises(InputError, match=r"Database\.match"):
        explore("sector", loaded)


@pytest.mark.parametrize(
    ("query", "given", "cause"),
    [
        ("../ping", {}, "Choose: adjacent"),
        ("hubs", {"word": "king"}, "It takes: graph, top"),
        *(("hubs", {"top": top}, "whole number") for top in ("", "0", "2.5", "9" * 400)),
        *(("sector", {"width": width}, "such as 0.5") for width in ("wide", "nan", "0,5")),
    ],
)
def test_bad_parameters_are_named(query, given, cause):
    with pytest.raises(InputError, match=cause):
        prepare(query, given)


@pytest.mark.parametrize("query", explorations())
def test_every_marked_literal_becomes_a_parameter(query):
    text, parameters = prepare(query, {})
    code = re.sub("//.*", "", text)
    assert re.findall(r"\$(\w+)", code) == re.findall(r"// \$(\w+)", text) == list(parameters)


@settings(max_examples=10)
@given(word=st.text())
@example(word='" RETURN 1 // $word \\')
@example(word=r"\u0022 \\u0022")
def test_a_word_filled_in_for_browser_stays_text(cypher, word):
    exploration = Exploration("", "RETURN '' AS word  // $word", {})
    assert cypher(exploration.filled({"word": word})) == [{"word": word}]


def test_the_queries_and_the_favourites_are_up_to_date():
    with zipfile.ZipFile(FAVOURITES) as archive:
        packed = {name: archive.read(name).decode() for name in archive.namelist() if "." in name}
    current = {f"explore/{name}.cypher": query.text for name, query in explorations().items()}
    fresh = {name: with_parts(text) for name, text in current.items()}
    assert packed == current == fresh, "Run: python -m tests.store.saved_queries"
