import base64
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from rhg_graph.core.points import Points
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.hyperbolic.geometry import in_ball
from rhg_graph.store.migrations import open_graph
from rhg_graph.store.reads import read_words
from rhg_graph.store.results import store_vectors


def page_data(path):
    data = json.loads(re.search('type="application/json">(.*?)</script>', path.read_text())[1])
    for key, (typed, content) in data["arrays"].items():
        data[key] = np.frombuffer(base64.b64decode(content), typed.lower()).tolist()
    return data


def store_fit(connection, name, dim):
    graph = open_graph(connection, name)
    words = read_words(graph)
    points = np.random.default_rng(0).uniform(-0.5, 0.5, (len(words), dim))
    store_vectors(graph, "fit", WordVectors(words, points), {"method": "poincare"})
    return points


def test_the_page_holds_the_stored_points(cli, cypher, finished, tmp_path):
    result = cli.json("plot", finished, "-o", tmp_path / "disc.html", "--word", "King")
    assert (result["what"], result["words"]) == ("assignments", 60)
    data = page_data(tmp_path / "disc.html")
    stored = cypher(
        "MATCH (w:Word {graph: $name})-[:ASSIGNED_TO]->(p) "
        "RETURN w.word AS word, [p.r, p.theta, COUNT { (w)-[:BPMI]-() }] AS facts",
        name=finished,
    )
    drawn = zip(data["words"], data["r"], data["theta"], data["degrees"], strict=True)
    assert {word: facts for word, *facts in drawn} == {row["word"]: row["facts"] for row in stored}
    assert data["highlighted"] == [data["words"].index("king")]


def test_the_extension_chooses_the_format(cli, finished, tmp_path):
    for name, start in [("disc.png", b"\x89PNG"), ("disc.svg", b"<?xml")]:
        assert "Drew 60 words" in cli("plot", finished, "-o", tmp_path / name, "--labels", 5).out
        assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "disc.gif"], ".html, .png, .svg"),
        (["-o", "nowhere/disc.png"], "no folder"),
        (["--word", "kingg"], "Did you mean 'king'"),
        (["--labels", -1], "from 0 to 2,000"),
        (["--neighbours", 101], "from 0 to 100"),
        (["--what", "poincare"], "--dim 2"),
        (["--colour", "region"], "--colour takes 'degree', 'count'"),
    ],
)
def test_a_refusal_keeps_the_old_file(cli, finished, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (old := tmp_path / "disc.png").write_text("old")
    assert message in cli.error("plot", finished, "-o", old, *options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_fitted_coordinates_are_drawn_until_there_is_a_match(cli, connection, loaded, tmp_path):
    command = "plot", loaded, "-o", tmp_path / "disc.html"
    assert f"First run `rhg-graph match {loaded}`" in cli.error(*command)
    store_fit(connection, loaded, 3)
    assert "fit with --dim 2" in cli(*command).err
    assert "a projection from 3 dimensions" in (tmp_path / "disc.html").read_text()
    points = store_fit(connection, loaded, 2)
    assert cli.json(*command)["what"] == "poincare"
    data = page_data(tmp_path / "disc.html")
    drawn = np.tanh(np.array(data["r"]) / 2) * np.exp(1j * np.array(data["theta"]))
    assert drawn == pytest.approx(points @ [1, 1j])
    cli("match", loaded, "--method", "degree")
    assert cli.json(*command)["what"] == "assignments"
    assert cli.json(*command, "--what", "poincare")["what"] == "poincare"


def test_a_hierarchy_is_drawn_with_its_branches(cli, connection, cypher, name, tmp_path):
    (edges := tmp_path / "is-a.tsv").write_text("dog\tmammal\nmammal\tanimal\ndog\tanimal\n")
    cli("load", edges, "--edges", "--directed", "--name", name)
    command = "plot", name, "-o", tmp_path / "tree.html"
    assert f"First run `rhg-graph fit {name} --dim 2`" in cli.error(*command)
    store_fit(connection, name, 2)
    cli(*command)
    data = page_data(tmp_path / "tree.html")
    assert sorted(data["words"][child] for child in data["lineStarts"]) == ["dog", "mammal"]
    cypher("MATCH (w:Word {graph: $name, word: 'dog'}) SET w.poincare = [1.0, 1.0]", name=name)
    assert "inside the unit ball" in cli.error(*command)


def test_a_network_is_drawn_by_label_and_attribute(cli, connection, name, tmp_path):
    (edges := tmp_path / "edges.tsv").write_text("FRA\tJFK\nJFK\tLAX\nLAX\tFRA\n")
    nodes = tmp_path / "nodes.csv"
    nodes.write_text("id,label,region\nFRA,Frankfurt,Europe\nJFK,New York,America\nLAX,,\n")
    cli("load", edges, "--edges", "--nodes", nodes, "--name", name)
    # So far out, the ball would put the first two on one point.
    points = Points(np.array([45.0, 50.0, 1.0]), np.array([1.0, 1.0, 4.0]))
    vectors = WordVectors(["FRA", "JFK", "LAX"], in_ball(points))
    graph = open_graph(connection, name)
    store_vectors(graph, "fit", vectors, {"method": "likelihood"}, polar=points)
    for output in (tmp_path / "map.svg", tmp_path / "map.html"):
        assert (
            "Drew 3 nodes" in cli("plot", name, "-o", output, "--colour", "region", "--edges").out
        )
    assert page_data(tmp_path / "map.html")["r"] == [45, 50, 1]
    texts = set(ElementTree.parse(tmp_path / "map.svg").getroot().itertext())
    assert texts >= {"Frankfurt", "New York", "LAX", "region", "Europe", "no value", "3 edges"}
    assert not any("word" in text for text in texts)
