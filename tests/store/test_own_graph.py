import re

import networkx as nx
import pytest
from pytest import approx

import rhg_graph as rg
from rhg_graph.core import limits
from rhg_graph.store import write_back
from rhg_graph.store.vector_index import indexed_dim
from tests.fixtures.hierarchies import textbook_distance
from tests.test_docs import PAGES

CLUB = nx.karate_club_graph()
QUERY = "MATCH (a:Person)-[e:KNOWS]->(b) RETURN a AS source, b AS target, e.w AS weight"
AWKWARD = "x` {a: 1}]-() DETACH DELETE n // \\u0060"


@pytest.fixture
def people(cypher):
    """Returns a function that gives all of the user's nodes, with their relationships."""
    cypher("UNWIND range(0, 33) AS i CREATE (:Person:Member {id: i, name: 'P' + i})")
    cypher("CREATE (:Company:Member {id: 3})")
    cypher(
        "UNWIND $edges AS e MATCH (a:Person {id: e[0]}), (b:Person {id: e[1]}) "
        "CREATE (a)-[:KNOWS {w: e[2]}]->(b)",
        edges=list(CLUB.edges(data="weight")),
    )
    yield lambda: cypher(
        """MATCH (n:Member) RETURN labels(n) AS labels, properties(n) AS own,
           COLLECT { MATCH (n)-[e]->(m) RETURN [type(e), m.id, properties(e)]
                     ORDER BY type(e), e.rank, m.id } AS links
           ORDER BY n:Company, n.id"""
    )
    cypher("MATCH (n:Member) DETACH DELETE n")


@pytest.fixture
def club(cli, name, people):
    cli("load", "--cypher", QUERY, "--key", "id", "--name", name, "--no-disc")
    cli("fit", name, "--dim", 3, "--epochs", 30)
    return name


def test_a_long_copy_is_checked_against_the_limits_as_it_comes_but_not_at_every_row(
    cli, name, people, monkeypatch
):
    looks = []
    monkeypatch.setattr(limits, "_available_memory", lambda: looks.append(1) or 10**10)
    repeated = QUERY.replace("RETURN", "UNWIND range(1, 300) AS again RETURN")
    loading = "load", "--key", "id", "--name", name, "--no-disc", "--replace", "--cypher"
    cli(*loading, repeated)
    assert len(looks) < 100
    monkeypatch.setattr(limits, "MAX_EDGES", 5_000)
    # The faulty last row is never reached.
    faulty = f"{repeated} UNION ALL RETURN 1 AS source, 2 AS target, 3 AS weight"
    assert "past the limit" in cli.error(*loading, faulty)


def test_the_manuals_distance_is_that_of_the_links(cli, club, people, cypher):
    cli("fit", club, "--method", "likelihood")
    assert "on 34 nodes" in cli("write-back", club, "--what", "polar", "--property", "place").out
    cli("write-back", club, "--neighbours", 5, "--relationship", "NEAREST")
    *_, query = re.findall(
        r"```cypher\n(.*?)```", PAGES["docs/how-to/own-graph.md"].read_text(), re.S
    )
    [links] = [node["links"] for node in people() if node["own"]["id"] == 1]
    expected = [(to, approx(own["distance"])) for kind, to, own in links if kind == "NEAREST"]
    assert [
        tuple(row.values())
        for row in cypher(query.replace("DemoFilm", "Person").replace("b.title", "b.id"))
    ] == expected


def test_the_copy_is_the_graph_and_dropping_it_leaves_the_original(cli, name, people):
    before = people()
    with rg.Database() as database:
        database.load(name, cypher=QUERY + ";", key="id")
        copy = rg.to_networkx(database.word_graph(name))
        database.drop(name)
    assert {(*sorted(map(int, e)), w) for *e, w in copy.edges(data="pmi")} == set(
        CLUB.edges(data="weight")
    )
    assert copy.nodes["5"]["label"] == "P5" and people() == before


@pytest.mark.parametrize(
    ("query", "key", "message"),
    [
        (QUERY, "email", "has no 'email'"),
        (
            "MATCH (a:Company), (b:Person) RETURN a AS source, b AS target",
            "id",
            "repeats the 'id' '3'",
        ),
        ("MATCH (a:Person) RETURN a.id AS source, a AS target", "id", "must be nodes"),
        ("MATCH (a:Person) RETURN a", "id", "must return `source` and `target`"),
        (QUERY.replace("e.w", "e.absent"), "id", "is null"),
        (QUERY.replace("KNOWS", "ABSENT"), "id", "no row"),
        (QUERY.replace("RETURN", "SET a.seen = true RETURN"), "id", "read"),
        (QUERY, "", "Give --key"),
    ],
)
def test_a_faulty_query_is_refused_and_changes_nothing(cli, name, people, query, key, message):
    before = people()
    assert message in cli.error("load", "--cypher", query, "--key", key, "--name", name)
    assert people() == before and "no graph named" in cli.error("stats", name)


def test_one_property_is_set_and_overwritten_only_on_request(cli, club, people):
    before = people()
    assert cli.json("write-back", club, "--property", AWKWARD)["written"] == 34
    after = people()
    written = {str(node["own"]["id"]): node["own"].pop(AWKWARD) for node in after[:34]}
    with rg.Database() as database:
        assert written == database.coordinates(club).T.to_dict("list")
    assert after == before
    assert cli.json("write-back", club, "--property", AWKWARD)["unchanged"] == 34
    assert "--replace" in cli.error("write-back", club, "--what", "polar", "--property", AWKWARD)
    cli("write-back", club, "--what", "polar", "--property", AWKWARD, "--replace")
    assert len(people()[0]["own"][AWKWARD]) == 4
    assert "your nodes' key" in cli.error("write-back", club, "--property", "id", "--replace")


def test_nodes_are_found_by_label_and_key_and_those_gone_are_named(cli, club, people, cypher):
    cypher("MATCH (n:Person) WHERE n.id IN [3, 4] DETACH DELETE n")
    again = "MATCH (b:Person {id: 0}) CREATE (:Person:Member {id: 4})-[:KNOWS]->(b)"
    cypher(again)
    assert cli.json("write-back", club, "--property", "p")["gone"] == ["3"]
    assert ["p" in node["own"] for node in people()] == [True] * 33 + [False]
    cypher(again)
    assert "Two nodes" in cli.error("write-back", club, "--property", "q")


def test_each_node_is_linked_to_its_nearest_and_the_users_links_are_safe(cli, club, people):
    def write(count, *more, kind=AWKWARD):
        return "write-back", club, "--neighbours", count, "--relationship", kind, *more

    before = people()
    assert "did not write" in cli.error(*write(2, "--replace", kind="KNOWS"))
    cli(*write(5))
    assert cli.json(*write(5))["unchanged"] == 34
    assert "--replace" in cli.error(*write(3))
    cli(*write(3, "--replace"))
    with rg.Database() as database:
        x = database.coordinates(club).rename(index=int).sort_index().to_numpy()
    nearest, after = textbook_distance(x[:, None], x).argsort(axis=1)[:, 1:4], people()
    assert [[to for kind, to, _ in n["links"] if kind == AWKWARD] for n in after[:34]] == (
        nearest.tolist()
    )
    for node in after:
        node["links"] = [link for link in node["links"] if link[0] != AWKWARD]
    assert after == before


@pytest.mark.parametrize("asked", [{"property": "p"}, {"neighbours": 2, "relationship": "R"}])
def test_an_interrupted_write_is_finished_by_the_next(club, monkeypatch, asked):
    def once(*given, **named):
        monkeypatch.setattr(write_back, "_write", interrupt)
        write(*given, **named)

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    write = write_back._write
    monkeypatch.setattr(write_back, "NODE_BATCH", 10)
    monkeypatch.setattr(write_back, "_write", once)
    with rg.Database() as database:
        with pytest.raises(KeyboardInterrupt):
            database.write_back(club, **asked)
        monkeypatch.undo()
        done = database.write_back(club, **asked)
    assert (done["unchanged"], done["written"]) == (10, 24)


def test_indexes_of_two_dimensions_coexist_and_go_with_their_graphs(
    cli, connection, loaded, topic_corpus, tmp_path
):
    def nearest(graph, query):
        rows = cli.json("query", query, "--param", f"graph={graph}")
        return {row["neighbour"]: approx(row["cosine"], abs=1e-5) for row in rows}

    other = f"{loaded} `é"
    cli("embed", loaded, "--method", "ppmi", "--dim", 8)
    assert "--index" in cli.error("query", "indexed_vectors", "--param", f"graph={loaded}")
    cli("embed", loaded, "--method", "ppmi", "--dim", 8, "--index")
    cli("backup", loaded, "-o", tmp_path / "b.rhg")
    cli("restore", tmp_path / "b.rhg", "--name", other)
    cli("embed", other, "--method", "ppmi", "--dim", 12, "--index")
    cli("embed", other, "--method", "ppmi", "--dim", 16)
    for graph, dim in (loaded, 8), (other, 16):
        assert indexed_dim(connection, graph) == dim
        assert nearest(graph, "indexed_vectors").keys() == nearest(graph, "nearest_vectors").keys()
    cli("drop", other, "--yes")
    cli("load", topic_corpus, "--name", loaded, "--replace", "--min-count", 1)
    assert indexed_dim(connection, other) is indexed_dim(connection, loaded) is None
