"""A node without edges has a point, which says nothing."""

import networkx as nx
import numpy as np
import pytest
from matplotlib.collections import PathCollection

import rhg_graph as rg

ALONE = [f"alone{number}" for number in range(8)]
CLUB = nx.relabel_nodes(nx.karate_club_graph(), "n{}".format)
TREE = nx.relabel_nodes(nx.bfs_tree(nx.balanced_tree(3, 3), 0).reverse(), "n{}".format)


def with_isolated(network):
    return rg.from_edges(nx.union(network, nx.empty_graph(ALONE, type(network))))


def assert_no_neighbours(cli, command, *flags):
    """The word comes after `command`."""
    assert "has no edges" in cli.error(*command, ALONE[0], *flags)
    found = str(cli.json(*command, "n5", *flags, "--top", 20))
    assert "'n1" in found and "alone" not in found


def assert_not_in_query(cli, name, query):
    asked = "query", query, "--param", f"graph={name}", "--param", "top=50", "--param"
    assert cli.json(*asked, f"word={ALONE[0]}") == []
    found = cli.json(*asked, "word=n0")
    assert found and "alone" not in str(found)


def assert_no_topic(cli, name, size):
    held = [word for topic in cli.json("topics", name) for word in topic["words"]]
    assert len(held) == size and not set(held) & set(ALONE)
    assert cli.json("show", name, ALONE[0])["topic"] is None
    assert cli.json("show", name, "n5")["topic"]


@pytest.mark.parametrize("method", ["align", "random"])
def test_a_matched_node(cli, name, method):
    with rg.Database() as database:
        database.load(name, with_isolated(CLUB))
    cli("match", name, "--method", method)
    assert "'alone0' (8 in all)" in cli("embed", name, "--dim", 4, "--index").err
    assert_no_topic(cli, name, len(CLUB))
    for metric in ("cosine", "hyperbolic"):
        assert_no_neighbours(cli, ["similar", name], "--metric", metric)
    assert_no_neighbours(cli, ["analogy", name, "n2", "n3"])
    for query in ("adjacent", "nearest_vectors", "indexed_vectors"):
        assert_not_in_query(cli, name, query)


@pytest.mark.parametrize(
    ("network", "method"),
    [(CLUB, "likelihood"), (CLUB, "poincare"), (TREE, "poincare"), (TREE, "likelihood")],
)
def test_a_fitted_node(cli, name, network, method):
    with rg.Database() as database:
        database.load(name, with_isolated(network))
    cli("fit", name, "--method", method, "--dim", 2, "--epochs", 8)
    assert_no_topic(cli, name, len(network))
    assert_no_neighbours(cli, ["similar", name])
    assert_not_in_query(cli, name, "likely_links")
    assert_no_neighbours(cli, ["predict", name, "--word"])
    if network is CLUB:
        assert "alone" not in str(cli.json("predict", name, "--top", 1_000))


def test_a_run_says_whose_vectors_mean_nothing(cli, topic_corpus, tmp_path):
    (tmp_path / "text.txt").write_text(topic_corpus.read_text() + "\nlonely" * 3)
    run = "run", tmp_path / "text.txt", "--min-count", 1, "--no-database", "--dim", 4
    assert "'lonely' (1 in all)" in cli(*run).err
    assert "'lonely'" not in cli(*run, "--embed-method", "ppmi").err


def test_a_topic_that_was_stored_for_such_a_node_is_not_shown(cli, cypher, loaded):
    cli("match", loaded)
    cli("topics", loaded)
    cypher("MATCH ({graph: $g, word: 'cat'})-[e:BPMI]-() DELETE e", g=loaded)
    assert cli.json("show", loaded, "cat")["topic"] is None
    rows = cli.json("query", "topics", "--param", f"graph={loaded}", "--param", "top=99")
    assert sum(len(row["typical"]) for row in rows) == 59


def test_write_back_neither_links_from_it_nor_to_it(cli, cypher, name):
    cypher("UNWIND $ids AS id CREATE (:Lonely {id: id})", ids=[*CLUB])
    try:
        cypher(
            "UNWIND $edges AS e MATCH (a:Lonely {id: e[0]}), (b:Lonely {id: e[1]}) "
            "CREATE (a)-[:MEETS]->(b)",
            edges=[*CLUB.edges],
        )
        query = "MATCH (a:Lonely)-[:MEETS]->(b) RETURN a AS source, b AS target"
        cli("load", "--cypher", query, "--key", "id", "--name", name, "--no-disc")
        cypher("MATCH ({graph: $g, word: 'n9'})-[e:BPMI]-() DELETE e", g=name)
        cli("fit", name, "--method", "likelihood")
        cli("write-back", name, "--neighbours", 32, "--relationship", "CLOSE")
        links = cypher("MATCH (a:Lonely)-[:CLOSE]->(b) RETURN a.id, b.id")
        assert len(links) == 33 * 32 and "'n9'" not in str(links)
    finally:
        cypher("MATCH (n:Lonely) DETACH DELETE n")


def test_it_is_drawn_in_no_topics_colour_and_its_card_names_none(page, tmp_path):
    found = rg.fit(with_isolated(CLUB), method="likelihood")
    [axes, *_] = rg.plot(found, topics=True, labels=0).axes
    dots = max(axes.findobj(PathCollection), key=lambda each: len(each.get_offsets()))
    assert (np.ptp(dots.get_facecolors()[:, :3], axis=1) < 0.1).sum() == len(ALONE)
    rg.plot(found, tmp_path / "a.html", topics=True)
    for word in (ALONE[0], "n5"):
        page.goto(f"{(tmp_path / 'a.html').as_uri()}#word={word}")
        page.locator("#word", has_text=word).wait_for()
        assert ("topic:" in page.inner_text("#facts")) == (word == "n5")
