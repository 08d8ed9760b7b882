"""Every command on a graph whose points lie in a ball."""

import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import rhg_graph as rg
from rhg_graph.matching.options import MATCHERS

AXES = ["d0", "d1", "d2", "d3"]


@pytest.fixture
def ball(cli, name, topic_corpus):
    done = cli("run", topic_corpus, "--name", name, "--min-count", 1, "--space-dim", 4, "--dim", 8)
    assert "Ball of 4 dimensions" in done.out
    return name


def length(first, second):
    """By the law of cosines, which is good enough at these radii."""
    (r, a), (s, b) = ((each["r"], each["direction"]) for each in (first, second))
    return math.acosh(math.cosh(r) * math.cosh(s) - math.sinh(r) * math.sinh(s) * np.dot(a, b))


def test_a_direction_takes_the_place_of_theta(cli, cypher, ball):
    rows = cypher("MATCH (w:Word {graph: $g})-[:ASSIGNED_TO]->(p) RETURN w, p", g=ball)
    assert len(rows) == 60
    for row in rows:
        assert row["w"]["direction"] == row["p"]["direction"] and len(row["p"]["direction"]) == 4
        assert not {"theta", "disc_theta"} & {*row["w"], *row["p"]}
    assert list(cli.json("show", ball, "king")["point"]) == ["index", "r", "direction", "degree"]
    assert "direction [" in cli("show", ball, "king").out


def test_stored_steps_give_what_memory_gives(cli, ball, topic_corpus):
    cli("match", ball)
    cli("embed", ball, "--dim", 8)
    expected = rg.run(topic_corpus, min_count=1, space_dim=4, dim=8)
    with rg.Database() as database:
        np.testing.assert_allclose(database.vectors(ball).vectors, expected.vectors, atol=1e-4)


def test_every_matcher_and_the_statistics(cli, ball, topic_pairs, tmp_path):
    rows = cli.json("compare", ball, "--pairs", topic_pairs, "--seeds", 1, "--dim", 8)
    scores = {row["method"]: row["spearman"] for row in rows}
    assert set(scores) == set(MATCHERS) and scores["align"] > scores["random"] + 0.2
    measured = cli.json("stats", ball, "--plot", tmp_path / "stats.svg")
    assert measured["rhg"]["edges"] == pytest.approx(measured["bpmi"]["edges"], rel=0.01)
    assert "the theory is for 2 dimensions" in (tmp_path / "stats.svg").read_text()


def test_distances_and_saved_queries(cli, ball):
    def query(name, *more):
        return cli.json("query", name, "--param", f"graph={ball}", *more)

    def point(word):
        return cli.json("show", ball, word)["point"]

    king, [nearest] = (
        point("king"),
        cli.json("similar", ball, "king", "--metric", "hyperbolic", "--top", 1),
    )
    of_king = "--param", "word=king"
    assert nearest["distance"] == pytest.approx(length(king, point(nearest["word"])))
    assert query("distance", *of_king, "--param", "other=moon")[0]["distance"] == pytest.approx(
        length(king, point("moon"))
    )
    lost = query("lost_edges", *of_king)[0]
    cosine = np.dot(king["direction"], point(lost["neighbour"])["direction"])
    assert lost["angle"] == pytest.approx(math.acos(cosine))
    for row in query("adjacent")[0], query("sector", "--param", "width=2")[0]:
        x, y, *_ = point(row.get("word") or row["neighbour"])["direction"]
        assert row["theta"] == pytest.approx(math.atan2(y, x) % math.tau)


def test_exports_and_backups(cli, ball, tmp_path):
    cli("export", ball, "--what", "assignments", "-o", tmp_path / "a.csv")
    table = pd.read_csv(tmp_path / "a.csv", index_col="word")
    assert list(table) == ["point", "r", *AXES]
    shown = cli.json("show", ball, "king")
    for what, node in (("bpmi", "king"), ("rhg", str(shown["point"]["index"]))):
        cli("export", ball, "--what", what, "-o", tmp_path / f"{what}.graphml")
        found = nx.read_graphml(tmp_path / f"{what}.graphml").nodes[node]
        assert [found[axis] for axis in AXES] == shown["point"]["direction"]
    cli("backup", ball, "-o", tmp_path / "ball.rhg")
    cli("drop", ball, "--yes")
    cli("restore", tmp_path / "ball.rhg")
    assert cli.json("show", ball, "king") == shown


def test_a_fit_starts_in_the_ball(cli, ball):
    assert cli.json("fit", ball, "--from-match", "--epochs", 2)["dim"] == 4


def test_plots_say_that_they_are_projections(cli, ball, page, tmp_path):
    cli("plot", ball, "-o", tmp_path / "ball.svg")
    assert "a projection from 4 dimensions" in (tmp_path / "ball.svg").read_text()
    cli("plot", ball, "-o", tmp_path / "ball.html")
    page.goto((tmp_path / "ball.html").as_uri() + "#word=king")
    assert "a projection from 4 dimensions" in page.inner_text("header")
    word, _, distance = page.locator("#neighbours tr").first.locator("td").all_inner_texts()
    king, other = (cli.json("show", ball, each)["point"] for each in ("king", word))
    assert distance == f"{length(king, other):.2f}"
    assert f"r {king['r']:.3f}" in page.inner_text("#facts")


def test_what_needs_the_plane_is_refused(cli, ball, topic_corpus):
    assert "Leave out --discs" in cli.error("match", ball, "--discs", 2)
    source = topic_corpus, "--name", f"{ball}-2", "--space-dim"
    assert "Leave out --discs" in cli.error("run", *source, 3, "--discs", 2)
    assert "--fit-model fits a disc" in cli.error("load", *source, 3, "--fit-model")
    assert "from 2 to 16" in cli.error("load", *source, 17)


@pytest.mark.parametrize("spoilt", [None, [1.0, 0.0], [2.0, 0.0, 0.0, 0.0], "north"])
def test_a_spoilt_direction_is_named(cli, cypher, ball, spoilt):
    edit = "MATCH (:Word {graph: $g, word: 'king'})-[:ASSIGNED_TO]->(p) SET p.direction = $to"
    cypher(edit, g=ball, to=spoilt)
    assert "a unit vector of 4 numbers" in cli.error("embed", ball)
    assert "a unit vector of 4 numbers" in cli("show", ball, "king").err


def test_a_users_own_direction_on_a_disc_is_left_alone(cli, cypher, loaded):
    cypher("MATCH (n:Rhg {graph: $g}) SET n.direction = 'north'", g=loaded)
    cli("match", loaded)
    cli("embed", loaded, "--dim", 4)
    assert cli.json("query", "distance", "--param", f"graph={loaded}")[0]["distance"] > 0
    assert cypher("MATCH (n:Rhg {graph: $g}) RETURN DISTINCT n.direction AS d", g=loaded) == [
        {"d": "north"}
    ]
