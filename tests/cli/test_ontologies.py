import numpy as np
import pandas as pd
import pytest
from gensim.models.poincare import PoincareKeyedVectors

from tests.fixtures.hierarchies import textbook_distance
from tests.fixtures.ontologies import EYE_OBO


@pytest.fixture
def eye(cli, name, tmp_path):
    (tmp_path / "eye.obo").write_text(EYE_OBO)
    assert "1 obsolete term left out" in cli("load", tmp_path / "eye.obo", "--name", name).err
    return name


@pytest.fixture
def places(cypher, eye):
    query = """MATCH (w:Word {graph: $g}) WHERE w.poincare IS NOT NULL
               RETURN w.word AS word, [w.poincare, w.fit_r, w.fit_direction] AS place"""
    return lambda: {row["word"]: row["place"] for row in cypher(query, g=eye)}


def test_labels_are_accepted_and_shown(cli, eye):
    cli("fit", eye)
    assert cli.json("similar", eye, "nuclear CATARACT") == cli.json("similar", eye, "E:7")
    assert cli.json("show", eye, "Cataract")["neighbours"][0]["label"] == "Abnormality of the lens"
    path = cli.json(
        "query",
        "route",
        "--param",
        f"graph={eye}",
        "--param",
        "word=Cataract",
        "--param",
        "other=All",
    )
    assert path[0]["word"] == "E:5"
    assert "'E:10', 'E:11'" in cli.error("similar", eye, "Other")
    assert "Did you mean 'Cataract'" in cli.error("show", eye, "Catarakt")
    assert cli.json("predict", eye, "--word", "Zonular cataract")[0]["source"] == "E:8"


@pytest.mark.parametrize("objective", ["structure", "ranking"])
def test_new_terms_are_placed_and_no_old_one_moves(cli, eye, places, tmp_path, objective):
    cli("fit", eye, "--dim", 5, "--closure", "--objective", objective)
    before, new = places(), tmp_path / "new.tsv"
    new.write_text("child\tparent\nN:2\tN:1\nN:1\tE:10\nE:8\tN:3\nN:3\tE:5\nE:7\tE:5\n")
    added = cli.json("load", new, "--name", eye, "--add")
    assert (added["added_words"], added["added_edges"]) == (3, 4)
    assert "--new-only" in cli.error("evaluate", eye)
    assert "Leave out --dim" in cli.error("fit", eye, "--new-only", "--dim", 3)
    result = cli.json("fit", eye, "--new-only")
    assert (result["placed"], result["objective"]) == (3, objective)
    after = places()
    assert {word: after[word] for word in before} == before
    far = [textbook_distance(*np.array([after["N:2"][0], after[w][0]])) for w in ("E:10", "E:9")]
    assert far[0] < far[1]
    assert "Warning" not in cli("similar", eye, "N:2").err
    assert cli.json("fit", eye, "--new-only")["placed"] == 0 and places() == after


def test_an_addition_describes_old_terms_too(cli, eye, tmp_path):
    (new := tmp_path / "new.csv").write_text("child,parent\nN:1,E:5\n")
    (nodes := tmp_path / "nodes.csv").write_text("id,name,onset\nE:7,Central,60\nE:5,,50\n")
    cli("load", new, "--name", eye, "--add", "--nodes", nodes)
    found = [cli.json("show", eye, term) for term in ("E:7", "E:5")]
    described = [(each["label"], each["attributes"]["onset"]) for each in found]
    assert described == [("Central", 60), ("Cataract", 50)]


def test_an_addition_that_closes_a_cycle_adds_nothing(cli, eye, tmp_path):
    (tmp_path / "new.tsv").write_text("E:1\tN:1\nN:1\tE:7\n")
    assert "cycle" in cli.error("load", tmp_path / "new.tsv", "--name", eye, "--add")
    assert cli.json("stats", eye)["is_a"]["nodes"] == 11


def test_exports_survive_gensim_or_warn(cli, eye, cypher, places, tmp_path):
    cli("fit", eye, "--dim", 3)
    assert not cli("export", eye, "--what", "poincare", "-o", tmp_path / "p.vec").err.count(
        "float32"
    )
    read = PoincareKeyedVectors.load_word2vec_format(tmp_path / "p.vec")
    nearest = cli.json("similar", eye, "E:7")[0]
    assert read.distance("E:7", nearest["word"]) == pytest.approx(nearest["distance"], rel=1e-3)

    cli("export", eye, "--what", "tangent", "-o", tmp_path / "t.csv")
    tangent = pd.read_csv(tmp_path / "t.csv", index_col="word").loc["E:7"].to_numpy()
    length = np.linalg.norm(tangent)
    assert np.tanh(length / 2) * tangent / length == pytest.approx(places()["E:7"][0])

    cypher("MATCH (w:Word {graph: $g, word: 'E:7'}) SET w.poincare = [0.99999999, 0, 0]", g=eye)
    assert "float32" in cli("export", eye, "--what", "poincare", "-o", tmp_path / "p.vec").err
