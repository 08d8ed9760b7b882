import numpy as np
import pandas as pd
import pytest
from pytest import approx

import rhg_graph as rg
from rhg_graph.core.points import Points
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.hyperbolic.geometry import in_ball
from rhg_graph.store.migrations import open_graph
from rhg_graph.store.results import store_vectors
from tests.fixtures.planted import planted

GRAPH, _ = planted(150)
LIKELIHOOD = "--method", "likelihood", "--epochs", 20


@pytest.fixture(scope="module")
def database(connection):
    with rg.Database() as database:
        yield database


@pytest.fixture
def network(database, name):
    database.load(name, GRAPH)
    return name


def test_a_map_is_printed_stored_exported_and_evaluated_alike(cli, network, tmp_path):
    result = cli.json("fit", network, *LIKELIHOOD)
    [row] = cli.json("evaluate", network)
    for key in ("map", "greedy_success", "stretch", "log_loss"):
        assert row[key] == result[key]
    printed = cli("fit", network, *LIKELIHOOD).out
    for key in ("radius", "temperature", "greedy_success", "log_loss"):
        assert f"{result[key]:.3f}" in printed
    cli("export", network, "--what", "polar", "--output", tmp_path / "map.csv")
    assert cli.json("evaluate", network, "--coordinates", tmp_path / "map.csv") == [row]
    assert "rhg-graph match" in cli.error("evaluate", network, "--what", "assignments")
    cli("match", network)
    assert cli.json("evaluate", network, "--what", "assignments")[0]["log_loss"] > row["log_loss"]
    assert "either" in cli.error(
        "evaluate", network, "--what", "poincare", "--coordinates", tmp_path / "map.csv"
    )


def test_points_that_the_ball_cannot_tell_apart_survive(cli, connection, network, tmp_path):
    random = np.random.default_rng(0)
    points = Points(random.uniform(50, 250, len(GRAPH)), np.full(len(GRAPH), np.e))
    ball, settings = WordVectors(GRAPH.words, in_ball(points)), {"method": "likelihood"}
    store_vectors(open_graph(connection, network), "fit", ball, settings, polar=points)
    cli("export", network, "--what", "polar", "--output", tmp_path / "map.tsv")
    table = pd.read_csv(tmp_path / "map.tsv", sep="\t", converters={"r": float, "theta": float})
    assert table.to_dict("list") == {
        "word": GRAPH.words,
        "r": [*points.r],
        "theta": [*points.theta],
    }
    nearest = cli.json("similar", network, GRAPH.words[0], "--top", 5)
    assert [row["distance"] for row in nearest] == approx(np.sort(abs(points.r - points.r[0]))[1:6])
    assert cli.json("show", network, GRAPH.words[0])["polar"] == {"r": points.r[0], "theta": np.e}


def test_predict_is_the_one_in_memory_and_learns_once_for_each_fit(cli, database, network, cypher):
    assert f"`rhg-graph fit {network}`" in cli.error("predict", network)
    result = database.fit(network, method="likelihood", epochs=20)
    rows = cli.json("predict", network, "--top", 7)
    assert rows == rg.predict(result, top=7).to_dict("records")
    assert [list(row) for row in rows] == [["source", "target", "probability"]] * 7
    assert set(database.predict(network, word="N0003").source) == {"n0003"}
    edit = "MATCH (g:Graph {name: $name}) SET g.fit_link_weights = $weights"
    cypher(edit, name=network, weights=[0.0] * len(database.describe(network)["fit_link_weights"]))
    assert cli.json("predict", network)[0]["probability"] == 0.5
    cypher(edit, name=network, weights="spoilt")
    assert cli.json("predict", network, "--top", 7) == rows
    cli("fit", network, *LIKELIHOOD)
    assert "fit_link_weights" not in database.describe(network)


@pytest.mark.parametrize("method", ["likelihood", "poincare"])
def test_a_holdout_is_scored_beside_the_baselines(cli, network, method):
    printed = cli("fit", network, "--method", method, "--epochs", 20, "--holdout", 0.1).out
    non_edges = len(GRAPH) * (len(GRAPH) - 1) // 2 - GRAPH.edge_count
    assert "resource allocation" in printed and f"all {non_edges:,} non-edges" in printed


def test_geometry_prints_its_evidence_and_stores_nothing(cli, database, network):
    before = database.describe(network)
    printed = cli("geometry", network, "--copies", 4).out
    assert "has more structure than its degrees explain" in printed
    assert f"{rg.geometry(GRAPH, copies=2)['evidence'][0]['network']:.3f}" in printed
    assert database.describe(network) == before


def test_a_graph_without_a_disc_does_all_but_match(cli, database, name, tmp_path):
    edges = tmp_path / "edges.tsv"
    pd.DataFrame({"source": GRAPH.source, "target": GRAPH.target}).to_csv(
        edges, sep="\t", index=False
    )
    assert f"fit {name}`" in cli("load", edges, "--edges", "--no-disc", "--name", name).out
    assert database.describe(name)["points"] == 0
    assert list(cli.json("stats", name, "--plot", tmp_path / "stats.png")) == ["bpmi"]
    for command in ("match", "compare"):
        assert "--no-disc" in cli.error(command, name)
    assert "--no-disc" in cli.error("embed", name, "--method", "rhg")
    cli("fit", name, *LIKELIHOOD)
    cli("plot", name, "--output", tmp_path / "map.html")
    nearest = cli.json("similar", name, "3")
    cli("backup", name, "--output", tmp_path / "map.rhg")
    cli("restore", tmp_path / "map.rhg", "--replace")
    assert cli.json("similar", name, "3") == nearest and "distance" in nearest[0]
    assert f"`rhg-graph embed {name}`" in cli.error("similar", name, "3", "--metric", "cosine")
    assert cli.json("embed", name, "--dim", 4)["method"] == "walks"
    assert "--alpha" in cli.error("load", edges, "--edges", "--no-disc", "--alpha", 2)
