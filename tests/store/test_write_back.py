"""Which nodes and relationships of a shared database `write-back` may touch."""

import signal
import subprocess
import sys

import pytest

import rhg_graph as rg
from rhg_graph.store.connection import cypher as query_named
from tests.fixtures.waiting import wait_until
from tests.store.interrupted import halted

SIZE = 12
BY_PROPERTY = "MATCH (a:P {tenant: 'a'})-[:PAYS]->(b) RETURN a AS source, b AS target"
BY_OWNER = "MATCH (:Tenant {name: 'a'})-[:OWNS]->(a)-[:PAYS]->(b) RETURN a AS source, b AS target"
AWKWARD = ["a`b", "x\\u0060) DETACH DELETE n //", "\\", "\\\\u0060", "\\u005Cu0060", "é |:\n$key"]


@pytest.fixture
def tenant(cypher):
    """Returns a function that adds a ring of nodes, with the same keys for every tenant."""

    def add(name):
        cypher(
            """CREATE (t:Tenant:Shared {name: $name}) WITH t UNWIND range(0, $size - 1) AS i
               CREATE (t)-[:OWNS]->(n:P:Shared {id: i, tenant: $name, password: 'hunter2'})
               WITH collect(n) AS ring UNWIND range(0, $size - 1) AS i
               WITH ring[i] AS a, ring[(i + 1) % $size] AS b CREATE (a)-[:PAYS]->(b)""",
            name=name,
            size=SIZE,
        )

    add("a")
    yield add
    cypher("MATCH (n:Shared) DETACH DELETE n")


@pytest.fixture
def copy(cli, name, tenant):
    def load(query=BY_PROPERTY, name=name):
        cli("load", "--cypher", query, "--key", "id", "--name", name, "--no-disc", "--replace")
        cli("fit", name, "--dim", 2, "--epochs", 5)
        return name

    return load


def written(cypher):
    rows = cypher("MATCH (n:P) WHERE n.place IS NOT NULL RETURN n.tenant + n.id AS node")
    return {row["node"] for row in rows}


def links(cypher):
    rows = cypher("MATCH (n)-[:T]->() RETURN n.tenant + n.id AS node, count(*) AS links")
    return {row["node"]: row["links"] for row in rows}


def all_but(*gone):
    return {f"a{number}" for number in range(SIZE) if number not in gone}


def linking(name, *more):
    return "write-back", name, "--neighbours", 3, "--relationship", "T", *more


@pytest.mark.parametrize("query", [BY_PROPERTY, BY_OWNER])
@pytest.mark.parametrize("case", ["rival first", "rival later", "earlier release", "restored"])
def test_another_tenants_node_is_never_taken_for_ours(
    cli, cypher, tenant, copy, tmp_path, query, case
):
    if case != "rival later":
        tenant("b")
    name = copy(query)
    cypher("MATCH (n:P {tenant: 'a', id: 3}) DETACH DELETE n")
    if case == "rival later":
        tenant("b")
    if case == "earlier release":
        cypher("MATCH (w:Word {graph: $g}) REMOVE w.attr_neo4j_fingerprint", g=name)
    if case == "restored":
        cli("backup", name, "-o", tmp_path / "b.rhg")
        cypher("MATCH (n:Shared) DETACH DELETE n")
        tenant("b"), tenant("a")
        cypher("MATCH (n:P {tenant: 'a', id: 3}) DETACH DELETE n")
        cli("restore", tmp_path / "b.rhg", "--replace")
    assert cli.json("write-back", name, "--property", "place")["gone"] == ["3"]
    cli(*linking(name))
    assert written(cypher) == links(cypher).keys() == all_but(3)


def test_the_same_id_is_not_enough_and_an_edit_or_lost_links_do_no_harm(cli, cypher, copy):
    name = copy()
    # All that a new node shows which has been given a deleted one's id.
    cypher("MATCH (n:P {id: 3})-[e]-() DELETE e SET n.tenant = 'b'")
    cypher("MATCH (n:P {id: 6}) SET n.seen = date()")
    cypher("MATCH (:P {id: 9})-[e]-() DELETE e")
    for _ in range(2):
        assert cli.json("write-back", name, "--property", "place")["gone"] == ["3"]
    assert written(cypher) == all_but(3)


@pytest.mark.parametrize(
    "start",
    [
        "CALL () { UNWIND [] AS n LOAD CSV FROM 'file:///absent.csv' AS x RETURN count(*) AS c }",
        "CALL db.labels() YIELD label",
        "CREATE ()",
    ],
)
def test_a_stored_query_that_does_more_than_read_is_not_run(cli, cypher, copy, start):
    name = copy()
    edited = f"{start} WITH 1 AS one {BY_PROPERTY}"
    cypher("MATCH (g:Graph {name: $g}) SET g.cypher = $edited", g=name, edited=edited)
    cypher("MATCH (n:P {id: 3}) SET n.seen = true")
    assert cli.json("write-back", name, "--property", "place")["gone"] == ["3"]


@pytest.mark.parametrize("pattern", ["(s)-[:T]->(p)", "(p)-[:T]->(s)", "(s)-[:T]->(:Shared)"])
def test_a_type_that_the_user_has_anywhere_is_refused(cli, cypher, copy, pattern):
    name = copy()
    cypher(f"MATCH (p:P {{id: 1}}) CREATE (s:Shop:Shared {{pin: 'hunter2'}}) CREATE {pattern}")
    message = cli.error(*linking(name, "--replace"))
    assert "did not write" in message and "hunter2" not in message
    assert sum(links(cypher).values()) == 1


def test_the_types_of_stored_graphs_are_not_the_users(cli, copy, finished):
    assert cli.json("write-back", copy(), "--neighbours", 2, "--relationship", "NEAR")["written"]


def test_replacing_removes_an_earlier_copys_links_and_no_other_graphs(cli, cypher, tenant, copy):
    tenant("b")
    other = copy(BY_PROPERTY.replace("'a'", "'b'"), "tenant b")
    cli(*linking(other))
    cli("drop", other, "--yes")
    cli(*linking(copy()))
    name = copy(BY_PROPERTY.replace("RETURN", "WHERE a.id < 5 RETURN"))
    assert "--replace" in cli.error(*linking(name))
    cli(*linking(name, "--replace"))
    expected = [*(f"a{i}" for i in range(6)), *(f"b{i}" for i in range(SIZE))]
    assert links(cypher) == dict.fromkeys(expected, 3)


@pytest.mark.parametrize("ending", [signal.SIGCONT, signal.SIGKILL])
def test_a_second_process_waits_for_the_first(cypher, copy, ending):
    arguments = list(map(str, linking(copy())))
    waiting = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status"
    with halted("own/link", *arguments, then=ending) as first:
        second = subprocess.Popen([sys.executable, "-m", "rhg_graph", *arguments])
        wait_until(lambda: second.poll() is not None or cypher(waiting))
        meanwhile = links(cypher)
    first.wait(120)
    assert (meanwhile, second.wait(120)) == ({}, 0)
    assert links(cypher) == dict.fromkeys(all_but(), 3)


@pytest.mark.parametrize("token", AWKWARD)
def test_any_label_or_type_stays_text(cypher, name, tenant, token):
    cypher("MATCH (n:P) SET n:$($label) REMOVE n:P, n:Shared", label=token)
    try:
        with rg.Database() as database:
            database.load(name, cypher=BY_OWNER, key="id", no_disc=True)
            database.fit(name, dim=2, epochs=5)
            assert database.write_back(name, neighbours=2, relationship=token)["written"] == SIZE
            cypher("MATCH (t:Tenant) CREATE (t)-[:$($kind)]->(t)", kind=token)
            with pytest.raises(rg.InputError, match="did not write"):
                database.write_back(name, neighbours=2, relationship=token)
    finally:
        cypher("MATCH (:Tenant)-[:OWNS]->(n) SET n:Shared")


@pytest.mark.parametrize("query", ["own/find", "own/foreign_link", "own/linked"])
@pytest.mark.parametrize("tokens", [["P"], ["P", "PAYS"]])
def test_only_the_labels_or_the_type_are_scanned(connection, cypher, tenant, query, tokens):
    cypher("UNWIND range(1, 500) AS i CREATE (:Shared)")  # Scanning a few nodes is a fair plan.
    with connection.session() as session:
        text = "CYPHER replan=force EXPLAIN " + query_named(query, *tokens)
        plan = session.run(text).consume().plan
    assert "Scan" in str(plan) and "AllNodesScan" not in str(plan)
    assert "AllRelationshipsScan" not in str(plan)


@pytest.mark.parametrize(
    ("returned", "key"),
    [
        ("a AS source, b AS target", "absent"),
        ("a AS source, b AS target", "tenant"),
        ("a {.password} AS source, b AS target", "id"),
        ("a.password AS source, b AS target", "id"),
        ("[a.password] AS source, b AS target", "id"),
        ("a AS source, b AS target, a {.password} AS weight", "id"),
        ("a AS source, b AS target, toFloat([properties(a), 1][a.id - a.id]) AS weight", "id"),
    ],
)
def test_no_error_shows_a_nodes_properties(cli, cypher, name, tenant, returned, key):
    query = f"MATCH (a:P)-[:PAYS]->(b) RETURN {returned}"
    message = cli.error("load", "--cypher", query, "--key", key, "--name", name)
    assert "hunter2" not in message and "password" not in message
    if key != "id":
        ids = [row["id"] for row in cypher("MATCH (n:P) RETURN elementId(n) AS id")]
        assert "(:P:Shared)" in message and any(each in message for each in ids)
