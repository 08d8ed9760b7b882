import csv
import io

import networkx as nx
import numpy as np
import pytest
from gensim.models import KeyedVectors

from rhg_graph.api import similar
from tests.formats.make_fixture import dump


@pytest.fixture
def exported(cli, loaded, finished, tmp_path, monkeypatch):
    """gensim's copy of one graph's vectors, while `finished` holds the same words with others."""
    monkeypatch.setattr(similar, "_SHORTLIST_MARGIN", 2)
    cli("embed", loaded, "--method", "ppmi", "--dim", 8)
    cli("export", loaded, "--output", tmp_path / "out.bin")
    return KeyedVectors.load_word2vec_format(tmp_path / "out.bin", binary=True)


def assert_same_ranking(rows, expected):
    assert [row["word"] for row in rows] == [word for word, _ in expected]
    assert [row["score"] for row in rows] == pytest.approx([s for _, s in expected], abs=1e-5)


def test_similar_and_analogy_agree_with_gensim(cli, loaded, exported):
    for word in ("cat", "moon", "tax"):
        assert_same_ranking(cli.json("similar", loaded, word), exported.most_similar(word))
    assert_same_ranking(
        cli.json("analogy", loaded, "cat", "King", "dog", "--top", 4),
        exported.most_similar(["king", "dog"], ["cat"], topn=4),
    )
    assert len(cli.json("similar", loaded, "cat", "--top", 1000)) == 59


def test_a_zero_vector_has_cosine_zero(cli, cypher, loaded):
    cypher("MATCH ({graph: $g, word: 'cat'})-[e:BPMI]-() SET e.pmi = 0.0", g=loaded)
    assert cli.json("embed", loaded, "--method", "ppmi", "--dim", 8)["zero_vectors"] == 1
    assert {"word": "cat", "score": 0} in cli.json("similar", loaded, "dog", "--top", 59)
    assert "zero vector" in cli.error("similar", loaded, "cat")


def test_hyperbolic_neighbours_follow_the_law_of_cosines(cli, cypher, finished):
    rows = cypher("MATCH (w:Word {graph: $g}) RETURN w.word, w.r, w.theta", g=finished)
    placed = {word: (r, theta) for word, r, theta in map(dict.values, rows)}
    r, theta = placed.pop("cat")
    expected = {
        word: np.arccosh(np.cosh(r) * np.cosh(s) - np.sinh(r) * np.sinh(s) * np.cos(theta - phi))
        for word, (s, phi) in placed.items()
    }
    found = cli.json("similar", finished, "cat", "--metric", "hyperbolic", "--top", 5)
    assert [row["word"] for row in found] == sorted(expected, key=expected.get)[:5]
    assert [-row["score"] for row in found] == pytest.approx(sorted(expected.values())[:5])


@pytest.mark.parametrize("command", ["similar", "show"])
def test_an_unknown_word_gets_close_spellings(cli, finished, command):
    assert "planet" in cli.error(command, finished, "plannet")


def test_show_agrees_with_networkx(cli, finished, tmp_path):
    cli("export", finished, "--what", "bpmi", "--output", tmp_path / "out.graphml")
    graph = nx.read_graphml(tmp_path / "out.graphml")
    found = cli.json("show", finished, "moon", "--top", 3)
    assert (found["count"], found["degree"]) == (graph.nodes["moon"]["count"], graph.degree["moon"])
    assert found["clustering"] == pytest.approx(nx.clustering(graph, "moon"))
    assert found["point"]["r"] == graph.nodes["moon"]["r"]
    strongest = sorted(graph["moon"], key=lambda word: -graph["moon"][word]["pmi"])
    assert [row["word"] for row in found["neighbours"]] == strongest[:3]
    assert strongest[0] in cli("show", finished, "moon").out


def test_csv_holds_no_formula(cli, name, tmp_path):
    (tmp_path / "edges.tsv").write_text("a\t=1+1\na\tb\nb\tc\n")
    cli("load", tmp_path / "edges.tsv", "--edges", "--name", name)
    rows = list(csv.DictReader(io.StringIO(cli("show", name, "a", "--csv").out)))
    assert {row["word"] for row in rows} == {"'=1+1", "b"}


def test_compare_ranks_align_above_random_and_changes_nothing(
    cli, connection, finished, topic_pairs
):
    before = dump(connection, [finished])
    rows = cli.json("compare", finished, "--pairs", topic_pairs, "--dim", 8, "--seeds", 2)
    by_method = {row["method"]: row for row in rows}
    assert list(by_method) == ["align", "umeyama", "faq", "degree", "random"]
    assert by_method["align"]["spearman"] > by_method["random"]["spearman"] + 0.2
    assert "(chance)" in cli("compare", finished, "--method", "random").out
    assert dump(connection, [finished]) == before
