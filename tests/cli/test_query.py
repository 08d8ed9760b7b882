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


def test_parameters_are_json_or_text(cli):
    given = ["n=3", "w=null", "z=007", 's="3"', "q=a'b=c"]
    flags = [part for pair in given for part in ("--param", pair)]
    assert cli.json("query", "RETURN [$n, $w, $z, $s, $q] AS v", *flags) == [
        {"v": [3, "null", "007", "3", "a'b=c"]}
    ]
    assert "parameter" in cli.error("query", "RETURN $n", "--param", f"n={2**70}")


def test_saved_queries_are_listed_and_run_by_name(cli, finished):
    assert "neighbours" in [row["name"] for row in cli.json("query")]
    flags = ["--param", f"graph={finished}", "--param", "word=cat", "--param", "top=3"]
    assert len(cli.json("query", "neighbours", *flags)) == 3
    assert "neighbours" in cli.error("query", "neighbors")
