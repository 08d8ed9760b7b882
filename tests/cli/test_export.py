import networkx as nx
import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors


def test_vectors_read_back_exactly_and_score_the_same(cli, cypher, finished, tmp_path):
    cli("export", finished, "--output", tmp_path / "out.vec")
    exported = KeyedVectors.load_word2vec_format(tmp_path / "out.vec")
    stored = cypher("MATCH (w:Word {graph: $g}) RETURN w.word AS word, w.vector AS v", g=finished)
    assert len(exported) == len(stored) == 60
    for row in stored:
        np.testing.assert_array_equal(exported[row["word"]], row["v"])
    assert cli.json("evaluate", "--vectors", tmp_path / "out.vec") == cli.json("evaluate", finished)


def test_assignments_name_points_by_index_after_deletions(cli, cypher, loaded, tmp_path):
    cli("match", loaded, "--discs", 2)
    cypher("MATCH (w)-->(p:Point {graph: $g, index: 3}) WHERE w:Word DETACH DELETE w, p", g=loaded)
    cli("export", loaded, "--what", "assignments", "--output", tmp_path / "out.parquet")
    stored = cypher(
        "MATCH (w {graph: $g})-[:ASSIGNED_TO]->(p) RETURN w.word AS word, p.index AS point, "
        "p.r AS r, p.theta AS theta, w.disc_r[1] AS r_2, w.disc_theta[1] AS theta_2 ORDER BY word",
        g=loaded,
    )
    assert (
        pd.read_parquet(tmp_path / "out.parquet").sort_values("word").to_dict("records") == stored
    )


def test_the_rhg_opens_in_networkx_with_its_words(cli, cypher, finished, tmp_path):
    cli("export", finished, "--what", "rhg", "--output", tmp_path / "out.graphml")
    graph = nx.read_graphml(tmp_path / "out.graphml")
    stored = cypher(
        "MATCH (a {graph: $g})-[:ASSIGNED_TO]->()-[:NEAR]->()<-[:ASSIGNED_TO]-(b) "
        "RETURN a.word, b.word",
        g=finished,
    )
    assert {frozenset(graph.nodes[end]["word"] for end in edge) for edge in graph.edges} == {
        frozenset(row.values()) for row in stored
    }


def test_an_exported_word_graph_loads_again(cli, finished, name, tmp_path):
    cli("export", finished, "--what", "bpmi", "--output", tmp_path / "out.csv")
    cli("load", tmp_path / "out.csv", "--edges", "--name", name)
    again, first = (cli.json("stats", graph, "--exact")["bpmi"] for graph in (name, finished))
    assert (again["edges"], again["triangles"]) == (first["edges"], first["triangles"])


@pytest.mark.parametrize(
    ("what", "file", "cause"),
    [
        ("vectors", "out.graphml", ".vec"),
        ("vectors", "absent/out.vec", "no folder"),
        ("poincare", "out.vec", "rhg-graph fit"),
        ("hierarchy", "out.csv", "--what bpmi"),
    ],
)
def test_a_refusal_writes_nothing(cli, finished, tmp_path, what, file, cause):
    assert cause in cli.error("export", finished, "--what", what, "--output", tmp_path / file)
    assert not list(tmp_path.iterdir())
