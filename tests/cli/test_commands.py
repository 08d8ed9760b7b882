import io
import socket

import pytest


def test_run_learns_the_topics(cli, name, topic_corpus, topic_pairs):
    result = cli.json(
        "run", topic_corpus, "--name", name, "--min-count", 1, "--dim", 8, "--pairs", topic_pairs
    )
    assert list(result["seconds"]) == ["load", "stats", "match", "embed", "evaluate"]
    [score] = result["evaluate"]
    assert (score["pairs"], score["used"], score["total"]) == ("topic-pairs", 153, 153)
    assert score["spearman"] > score["chance_high"]
    assert cli.json("evaluate", name, "--pairs", topic_pairs) == result["evaluate"]


def test_evaluate_defaults_to_ws353_and_names_the_metric(cli, finished):
    table = cli("evaluate", finished).out
    assert all(part in table for part in ("WS353", "of 353 pairs", "Spearman", "chance"))


def test_steps_out_of_order_name_what_to_run(cli, loaded, tmp_path):
    assert "rhg-graph load" in cli.error("match", "never-loaded")
    assert f"rhg-graph match {loaded}" in cli.error("embed", loaded)
    assert f"rhg-graph embed {loaded}" in cli.error("evaluate", loaded)
    assert f"rhg-graph embed {loaded}" in cli.error("export", loaded, "-o", tmp_path / "x.vec")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--min-count", 10**6], "--min-count"),
        (["--window", 0], "window"),
        (["--alpha", "nan"], "lpha"),
        (["--radius", 10**4], "adius"),
        (["--seed", -1], "seed"),
        (["--fit-model", "--alpha", 2], "--fit-model"),
        (["--method", "faq", "--discs", 2], "--discs does not apply to faq"),
        (["--embed-method", "nmf", "--power", 1], "--power"),
        (["--directed"], "--edges"),
        (["--edges", "--window", 5], "Counting options"),
        (["--dim", 10**6], "4,096"),
        (["--discs", 10**6], "2,048"),
        (["--discs", 10, "--dim", 19], "--dim 20"),
        (["--pairs", "no-such-pairs.txt"], "no-such-pairs.txt"),
    ],
)
def test_bad_settings_are_named_and_lose_nothing(cli, finished, topic_corpus, arguments, cause):
    before = [graph for graph in cli.json("list") if graph["name"] == finished]
    assert cause in cli.error("run", topic_corpus, "--name", finished, "--replace", *arguments)
    assert [graph for graph in cli.json("list") if graph["name"] == finished] == before


@pytest.mark.parametrize("path", ["no-such.txt", "~no-such-user/a.txt"])
def test_missing_file(cli, path):
    for command in (["load"], ["restore"], ["evaluate", "--vectors"]):
        assert f"{path} does not exist" in cli.error(*command, path)


def test_a_table_given_as_text_is_pointed_out(cli, name, tmp_path):
    for file in ("edges.csv", "edges.parquet"):
        (tmp_path / file).write_text("a,b\nc,d\n")
    assert "add --edges" in cli.error("load", tmp_path / "edges.csv", "--name", name)
    assert "cannot be read as Parquet" in cli.error("load", tmp_path / "edges.parquet", "--edges")


def test_evaluate_against_other_vectors(cli, finished, loaded, topic_pairs, tmp_path):
    cli("match", loaded, "--method", "random")
    cli("embed", loaded, "--dim", 8)
    cli("export", loaded, "--output", tmp_path / "random.vec")
    arguments = "evaluate", finished, "--pairs", topic_pairs, "--against", tmp_path / "random.vec"
    [score] = cli.json(*arguments)
    assert score["against"]["first"] == score["spearman"]
    assert score["against"]["low"] > 0
    assert "the difference is +" in cli(*arguments).out


def test_drop_asks_first(cli, loaded, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    assert "--yes" in cli.error("drop", loaded)
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    cli("drop", loaded)
    assert "no graph named" in cli.error("drop", loaded, "--yes")


def test_neo4j_uri_selects_the_server(cli, finished, test_home, monkeypatch, tmp_path):
    address = test_home.start()
    monkeypatch.setenv("RHG_GRAPH_HOME", str(tmp_path / "unused"))
    monkeypatch.setenv("NEO4J_URI", address.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    refusal = cli.error("list")
    assert "NEO4J_PASSWORD" in refusal
    assert "not-the-password" not in refusal
    monkeypatch.setenv("NEO4J_PASSWORD", address.password)
    assert finished in cli("list").out
    monkeypatch.setenv("NEO4J_DATABASE", "absent")
    assert "NEO4J_DATABASE" in cli.error("list")
    assert not (tmp_path / "unused").exists()


def test_a_stopped_server_is_named(cli, monkeypatch):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        uri = f"bolt://127.0.0.1:{reserved.getsockname()[1]}"
        monkeypatch.setenv("NEO4J_URI", uri)
        assert f"does not answer at {uri}" in cli.error("list")


@pytest.mark.parametrize(
    "uri",
    ["bolt://neo4j:hunter2@127.0.0.1:1", "http://127.0.0.1:1", "127.0.0.1:1", "bolt://127.0.0.1:x"],
)
def test_a_malformed_uri_is_explained_without_its_password(cli, monkeypatch, uri):
    monkeypatch.setenv("NEO4J_URI", uri)
    refusal = cli.error("list")
    assert "bolt://localhost:7687" in refusal
    assert "hunter2" not in refusal
