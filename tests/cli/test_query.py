import pytest


def test_rows_are_a_list_of_objects(cli):
    rows = cli.json("query", "UNWIND [1, 2] AS x RETURN x, 0.0 / 0 AS nan, date('2020-01-02') AS d")
    assert rows == [{"x": x, "nan": None, "d": "2020-01-02"} for x in (1, 2)]


def test_nodes_relationships_and_paths_show_their_properties(cli, finished):
    [row] = cli.json(
        "query", f"MATCH p = (a {{graph: '{finished}'}})-[e:BPMI]->(b) RETURN a, e, b, p LIMIT 1"
    )
    assert row["e"].keys() == {"type", "pmi", "count"}
    assert row["p"] == [row["a"], row["e"], row["b"]]


@pytest.mark.parametrize(
    "text",
    [
        "CREATE (:Forbidden)",
        "UNWIND [1] AS x CALL (x) { CREATE (:Forbidden) } IN TRANSACTIONS",
        "CREATE INDEX forbidden FOR (n:Forbidden) ON (n.x)",
        "CALL db.createLabel('Forbidden')",
        "CREATE USER forbidden SET PASSWORD 'long enough'",
    ],
)
def test_nothing_is_written_without_write(cli, cypher, text):
    assert "--write" in cli.error("query", text)
    assert cypher("MATCH (n:Forbidden) RETURN n") == []


def test_write_reports_its_changes(cli):
    assert "nodes created: 1" in cli("query", "CREATE (:Allowed)", "--write").err
    assert "nodes deleted: 1" in cli("query", "MATCH (n:Allowed) DELETE n", "--write").err


def test_a_syntax_error_gives_its_place(cli):
    assert "line 1, column 1" in cli.error("query", "RETRUN 1")


def test_control_characters_do_not_reach_the_terminal(cli):
    assert r"\x1b[2J[bold]" in cli("query", r"RETURN '\u001b[2J[bold]' AS text").out
