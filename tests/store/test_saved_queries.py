"""Every saved query on every kind of map, as pasted into Browser and by name."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import rhg_graph as rg
from rhg_graph.api.maps import read_map
from rhg_graph.hyperbolic.geometry import distances
from rhg_graph.store.catalogue import require_graph
from rhg_graph.store.user_queries import explorations

# The source, the flags of `load`, and the steps that follow.
MAPS = {
    "matched words": ("text", [], [["fit", "--epochs", 2], ["match"], ["embed", "--dim", 4]]),
    "fitted network": ("network", [], [["match"], ["fit"], ["topics"]]),
    "no random points": ("network", ["--no-disc"], [["fit", "--dim", 3]]),
    "trained network": ("network", [], [["fit", "--method", "poincare", "--dim", 5]]),
    "documents": ("documents", ["--documents"], [["fit"], ["topics"]]),
    "ontology": ("tree", ["--directed"], [["fit", "--dim", 2], ["topics"]]),
}
NEEDS = {"topics": "topics", "nearest_vectors": "embed", "indexed_vectors": "embed"}


@pytest.fixture
def load(cli, topic_corpus, tmp_path):
    def run(name, source, *flags):
        if source == "text":
            return cli("load", topic_corpus, "--name", name, "--min-count", 1)
        if source == "documents":
            return cli("load", topic_corpus, "--name", name, *flags)
        tree = nx.balanced_tree(3, 3, nx.DiGraph).reverse()
        graph = tree if source == "tree" else nx.powerlaw_cluster_graph(60, 2, 0.6, seed=0)
        (tmp_path / "edges.tsv").write_text("".join(f"n{a}\tn{b}\n" for a, b in graph.edges))
        return cli("load", tmp_path / "edges.tsv", "--edges", "--name", name, *flags)

    return run


@pytest.fixture
def pasted(connection):
    """The rows of the answer, and the number of nodes drawn."""

    def run(query, **values):
        with connection.session(read_only=True) as session:
            result = session.run(explorations()[query].filled(values))
            rows, drawn = [dict(row) for row in result], result.graph()
        if "drawing" in rows[0] and drawn.nodes:
            rows.pop()
        assert not any(row.pop("drawing", None) for row in rows)
        return rows, len(drawn.nodes)

    return run


@pytest.mark.parametrize("kind", MAPS)
def test_every_query_shows_the_latest_map(cli, connection, load, pasted, name, finished, kind):
    source, flags, steps = MAPS[kind]
    load(name, source, *flags)
    for step, *options in steps:
        cli(step, name, *options)
    word = cli.json("browse", name, "--no-open")["word"]
    stored, found = require_graph(connection, name), {}

    for query in sorted(explorations().keys() - {"graphs"}):
        more = {"top": 1000} if query in ("kept_edges", "lost_edges") else {}
        asked = ["query", query, *(f"--param={key}={value}" for key, value in more.items())]
        rows, drawn = pasted(query, **more)
        if query == "indexed_vectors" or not stored.has(NEEDS.get(query, "load")):
            assert f"`rhg-graph {NEEDS[query]}`" in rows[0]["graph"]
            assert name in cli.error(*asked)
            continue
        named = cli.json(*asked)
        found[query] = pd.DataFrame(named, columns=None if named else ["neighbour"])
        assert [row["graph"] for row in rows] == (
            [name] * len(named) or [f"{name}: Nothing was found."]
        )
        assert all(mine.items() <= row.items() for mine, row in zip(named, rows, strict=False))
        assert bool(drawn) == (bool(named) and "AS drawing" in explorations()[query].text)
        assert more or drawn <= 24

    placed = read_map(stored, "match" if source == "text" else "fit", with_topics=True)
    words, points = placed.graph.words, placed.places
    graph = nx.Graph(rg.to_networkx(placed.graph))
    r = pd.Series(points.r, words)

    def away_from(node):
        here = points[np.full(len(words), words.index(node))]
        return pd.Series(distances(here, points), words).sort_values()

    near = away_from(word).drop(word)
    adjacent, hubs, sector = found["adjacent"], found["hubs"], found["sector"]
    assert list(adjacent.distance) == approx(list(near[: len(adjacent)]))
    assert list(adjacent.r) == approx(list(r[adjacent.neighbour]))
    assert list(hubs.degree) == sorted(dict(graph.degree).values(), reverse=True)[:10]
    assert list(hubs.r) == approx(list(r[hubs.word]))
    assert set(found["neighbours"].neighbour) <= set(graph[word])
    strangers = near.drop(list(graph[word]))
    assert list(found["likely_links"].distance) == approx(list(strangers[:10]))

    table = placed.to_frame().set_index("word")
    theta = table.theta if "theta" in table else np.arctan2(table.d1, table.d0)
    inside = r[np.cos(theta - theta[word]) >= np.cos(0.1)].sort_values()
    assert list(sector.r) == approx(list(inside[:10]))

    [pair] = found["distance"].itertuples()
    own_radius = "radius" if source == "text" else "fit_radius"
    assert pair.radius == approx(stored.settings.get(own_radius, near.iloc[len(graph[word]) - 1]))
    assert (pair.word, pair.distance) == (word, approx(near[pair.other]))
    assert pair.adjacent == (pair.distance <= pair.radius)
    kept = {other for other in graph[word] if near[other] <= pair.radius + 1e-9}
    assert set(found["kept_edges"].neighbour) == kept
    assert set(found["lost_edges"].neighbour) == set(graph[word]) - kept
    assert found["path"].words[0] in nx.all_shortest_paths(graph, word, pair.other)
    route, left = found["route"], away_from(pair.other)
    assert list(route.distance) == approx(list(left[route.word]), abs=1e-6)
    assert all(left[list(graph[a])].idxmin() == b for a, b in pairwise(route.word))

    rings = found["degree_by_radius"]
    ring = np.searchsorted(rings.r_from, r, side="right")
    degrees = pd.Series(dict(graph.degree))[words].groupby(ring)
    assert list(rings.points) == list(degrees.size())
    assert list(rings.word_degree) == approx(list(degrees.mean()))
    assert rings.r_to.iloc[-1] >= r.max() - 1e-9
    if "topics" in found:
        assert set(found["topics"].topic) == {topic.name for topic in placed.topics}


def test_the_browsed_graph_is_used_until_it_is_dropped(cli, cypher, load, pasted, name, finished):
    cypher("MATCH (g:Rhg:Graph) REMOVE g.browsed")
    load(name, "network")
    assert pasted("hubs")[0][0]["graph"] == name
    assert name not in pasted("sector")[0][0]["graph"]
    cli("browse", finished, "--no-open")
    assert pasted("hubs")[0][0]["graph"] == finished
    assert finished in cli("query", "hubs").err
    cli("browse", name, "--no-open")
    assert pasted("sector")[0][0]["graph"].startswith(f"{name}: It has no map")
    assert f"rhg-graph fit {name}" in cli.error("query", "sector")
    assert 'no node "king"' in pasted("neighbours", word="king")[0][0]["graph"]
    assert "No such graph" in pasted("neighbours", graph="absent")[0][0]["graph"]
    cli("drop", name, "--yes")
    assert name not in pasted("hubs")[0][0]["graph"]


def test_browsing_is_no_annotation_and_is_not_restored(cli, load, pasted, name, finished, tmp_path):
    load(name, "network")
    cli("browse", name, "--no-open")
    cli("backup", name, "--output", tmp_path / "graph.rhg")
    load(name, "network", "--replace")
    cli("browse", finished, "--no-open")
    cli("restore", tmp_path / "graph.rhg", "--replace")
    assert pasted("hubs")[0][0]["graph"] == finished


def test_a_graph_of_an_earlier_release_shows_its_match(cli, cypher, load, pasted, name):
    load(name, "network")
    cli("match", name)
    cli("fit", name)
    cypher("MATCH (g:Rhg:Graph {name: $g}) REMOVE g.map_step", g=name)
    hub = pasted("hubs", graph=name)[0][0]
    assert hub["r"] == approx(cli.json("show", name, hub["word"])["point"]["r"])
