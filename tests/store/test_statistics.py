from collections import Counter

import networkx as nx
import numpy as np
import pytest

from rhg_graph.store import statistics
from rhg_graph.store.connection import cypher as query_text

GRAPHS = {
    "clustered": nx.powerlaw_cluster_graph(150, 4, 0.6, seed=1),
    "dense": nx.gnp_random_graph(60, 0.4, seed=2),
    "star and leaves": nx.disjoint_union(nx.star_graph(6), nx.lollipop_graph(4, 3)),
    "one edge": nx.path_graph(2),
}


@pytest.fixture(params=GRAPHS)
def stored(request, cli, name, tmp_path):
    path = tmp_path / "edges.tsv"
    path.write_text("".join(f"n{a}\tn{b}\n" for a, b in GRAPHS[request.param].edges))
    cli("load", path, "--edges", "--name", name)
    return name


def as_networkx(cypher, name, label):
    graph = nx.Graph()
    for row in cypher(
        f"MATCH (n:Rhg:{label} {{graph: $g}}) "
        "RETURN elementId(n) AS node, [(n)-[:BPMI|NEAR]-(m) WHERE m <> n | elementId(m)] AS around",
        g=name,
    ):
        graph.add_node(row["node"])
        graph.add_edges_from((row["node"], other) for other in row["around"])
    return graph


def assert_agrees_with_networkx(measured, cypher, name):
    for key, label in (("bpmi", "Word"), ("rhg", "Point")):
        graph, ours = as_networkx(cypher, name, label), measured[key]
        degrees, clustering = dict(graph.degree), nx.clustering(graph)
        assert (ours["nodes"], ours["edges"]) == (len(graph), graph.number_of_edges())
        assert ours["mean_degree"] == pytest.approx(np.mean(list(degrees.values())))
        assert ours["median_degree"] == np.median(list(degrees.values()))
        assert ours["max_degree"] == max(degrees.values())
        assert {r["degree"]: r["nodes"] for r in ours["by_degree"]} == Counter(degrees.values())
        for figure, truth in (
            ("mean_clustering", nx.average_clustering(graph)),
            ("transitivity", nx.transitivity(graph)),
        ):
            assert ours[f"{figure}_error"] <= 0.01
            assert ours[figure] == pytest.approx(truth, abs=ours[f"{figure}_error"] + 1e-12)
        for row in ours["by_degree"]:
            truth = np.mean([clustering[n] for n in graph if degrees[n] == row["degree"]])
            assert row["clustering"] == pytest.approx(truth, abs=row["clustering_error"] + 1e-12)
        if ours["triangles"] is not None:
            assert ours["triangles"] == sum(nx.triangles(graph).values()) // 3


@pytest.mark.parametrize("entries_per_step", [0, 10**6], ids=["paths", "cosine"])
def test_exact_figures_equal_networkx(cli, cypher, stored, monkeypatch, entries_per_step):
    monkeypatch.setattr(statistics, "_ENTRIES_PER_STEP", entries_per_step)
    monkeypatch.setattr(statistics, "_STEPS_PER_BATCH", 5_000)
    measured = cli.json("stats", stored, "--exact")
    assert measured["bpmi"]["mean_clustering_error"] == measured["rhg"]["transitivity_error"] == 0
    assert_agrees_with_networkx(measured, cypher, stored)


def test_sampled_figures_are_within_their_bound(cli, cypher, stored):
    assert_agrees_with_networkx(cli.json("stats", stored), cypher, stored)


@pytest.mark.parametrize("stored", ["dense"], indirect=True)
def test_the_seed_alone_decides_the_sample(cli, cypher, stored):
    before = cli.json("stats", stored)
    # The words get other ids, and their edges another order.
    cypher(
        "MATCH (old:Word {graph: $g}) WITH old, properties(old) AS kept ORDER BY old.word DESC "
        "SET old.graph = $g + ' old' CREATE (new:Rhg:Word) SET new = kept",
        g=stored,
    )
    cypher(
        "MATCH (a:Rhg {graph: $g + ' old'})-[e:BPMI]->(b) WITH a, e, b ORDER BY b.word, a.word "
        "MATCH (c:Rhg {graph: $g, word: a.word}), (d:Rhg {graph: $g, word: b.word}) "
        "CREATE (c)-[f:BPMI]->(d) SET f = properties(e)",
        g=stored,
    )
    cypher("MATCH (old:Rhg {graph: $g + ' old'}) DETACH DELETE old", g=stored)
    assert cli.json("stats", stored) == before != cli.json("stats", stored, "--seed", 1)


@pytest.mark.parametrize("flags", [(), ("--exact",)])
def test_edits_that_leave_loops_repeats_and_isolated_words(cli, cypher, loaded, flags):
    cypher("MATCH (:Word {graph: $g, word: 'cat'})-[e]-() DELETE e", g=loaded)
    cypher("MATCH (w:Word {graph: $g, word: 'dog'}) CREATE (w)-[:BPMI]->(w)", g=loaded)
    cypher("MATCH (w {graph: $g, word: 'sun'})-[:BPMI]-(v) CREATE (v)-[:BPMI]->(w)", g=loaded)
    cypher("MATCH (w {graph: $g, word: 'car'}) CREATE (w)-[:BPMI]->(:Outsider)", g=loaded)
    measured = cli.json("stats", loaded, *flags)
    cypher("MATCH (n:Outsider) DETACH DELETE n")
    assert_agrees_with_networkx(measured, cypher, loaded)


def test_the_table_shows_both_graphs_and_the_bound(cli, finished):
    table = cli("stats", finished).out
    assert all(part in table for part in ("words", "points (RHG)", "± 0.0", "99%"))


def test_a_hub_costs_no_more_than_its_edges(cli, connection, name, tmp_path):
    leaves = 1_000
    rows = (f"hub{hub}\tleaf{leaf}\n" for hub in (0, 1) for leaf in range(leaves))
    (tmp_path / "edges.tsv").write_text("".join(rows))
    cli("load", tmp_path / "edges.tsv", "--edges", "--directed", "--name", name)
    [(ids, _)] = connection.run("stats/degrees", "IS_A", graph=name, label="Word")

    def reads(plan):
        return plan["dbHits"] + sum(map(reads, plan.get("children", ())))

    with connection.session() as session:
        result = session.run(f"PROFILE {query_text('stats/exact_by_paths', 'IS_A')}", ids=ids)
        assert reads(result.consume().profile) < 100 * leaves


def test_show_gives_the_clustering_of_networkx(cli, cypher, finished):
    edges = cypher("MATCH (a {graph: $g})-[:BPMI]->(b) RETURN a.word, b.word", g=finished)
    truth = nx.clustering(nx.Graph(tuple(edge.values()) for edge in edges))
    for word in ("cat", "king", "moon"):
        assert cli.json("show", finished, word)["clustering"] == pytest.approx(truth[word])
