"""What a researcher brings, through public names alone."""

import copy
import json
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors

import rhg_graph as rg
from rhg_graph.core.options import Method
from rhg_graph.matching.options import MATCHERS
from tests.fixtures.graphs import topic_graph, topic_precision, word_graph_of

GRAPH = topic_graph(6, 20)
# Edges that say nothing of the groups that GROUPS describes.
NOISE = word_graph_of(nx.gnp_random_graph(120, 0.15, seed=0))
GROUPS = np.eye(6).repeat(20, axis=0) + 0.05 * np.random.default_rng(0).standard_normal((120, 6))


def backwards(words, disc, random):
    return np.arange(len(words))[::-1]


@pytest.fixture(scope="module")
def database():
    with rg.Database() as database:
        yield database


@pytest.mark.parametrize("discs", [1, 10])
def test_a_guide_of_ones_own_decides_which_words_are_alike(discs):
    def precision(**options):
        return topic_precision(
            rg.embed(rg.match(NOISE, discs=discs, **options), dim=20).vectors, 20
        )

    assert precision(guide=GROUPS) > 0.75
    assert precision() < 0.3


def test_a_guide_is_matched_by_word_in_every_form(tmp_path):
    order = np.random.default_rng(0).permutation(120)
    words, matrix = [NOISE.words[row] for row in order], GROUPS[order].astype(np.float32)
    keyed = KeyedVectors(6)
    keyed.add_vectors([*words, "unused"], np.vstack([matrix, np.ones(6)]))
    keyed.save_word2vec_format(str(tmp_path / "guide.bin"), binary=True)
    expected = rg.match(NOISE, guide=GROUPS.astype(np.float32)).points
    frame = pd.DataFrame(matrix, words)
    for guide in (keyed, frame, dict(zip(words, matrix, strict=True)), tmp_path / "guide.bin"):
        assert np.array_equal(rg.match(NOISE, guide=guide).points, expected)


def test_a_guide_that_lacks_words_says_so():
    with pytest.warns(rg.RhgWarning, match="no vector for 20 of 120 words, such as 'w100'"):
        rg.match(NOISE, guide=dict(zip(NOISE.words[:100], GROUPS, strict=False)))
    for guide, cause in (
        ({"other": [1.0]}, "none of the graph's words"),
        (GROUPS[:5], "120 words do not fit"),
        ("glove", "guide must be ppmi, logistic or a vector file"),
    ):
        with pytest.raises(rg.InputError, match=cause):
            rg.match(NOISE, guide=guide)
    with pytest.raises(rg.InputError, match="guide does not apply to faq"):
        rg.match(NOISE, method="faq", guide=GROUPS)


def test_a_function_and_a_permutation_give_what_a_built_in_matcher_gives():
    built_in = rg.match(GRAPH, method="degree")
    for own in (
        rg.match(GRAPH, method=lambda words, disc, random: built_in.points.tolist()),
        rg.Matching.from_permutation(GRAPH, built_in.disc, built_in.points),
    ):
        assert own.shared_edges == built_in.shared_edges
        pd.testing.assert_frame_equal(own.to_frame(), built_in.to_frame())
        assert np.array_equal(rg.embed(own, dim=8).vectors, rg.embed(built_in, dim=8).vectors)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([0, 1], "shape"),
        ([0, 1, 1], "2 words share point 1"),
        ([0, 1, 3], "no point 3"),
        ([0, 1, -1], "no point -1"),
        ([0.0, 1.5, 2.0], "float64"),
        (None, "object"),
    ],
)
def test_what_is_no_permutation_is_refused(points, cause):
    words, disc = word_graph_of(nx.path_graph(3)), rg.hyperbolic_graph(3, radius=2.0)
    with pytest.raises(rg.InputError, match=cause):
        rg.Matching.from_permutation(words, disc, points)
    with pytest.raises(rg.InputError, match=cause):
        rg.match(words, disc, method=lambda *_: points)


def test_a_matcher_of_ones_own_is_stored_and_compared(database, name):
    database.load(name, GRAPH)
    assert database.match(name, method=backwards).settings["method"] == "custom"
    stored = database.assignments(name).set_index("word").point
    assert stored[database.word_graph(name).words].tolist() == list(range(119, -1, -1))
    pairs = [("w0", "w1", 9), ("w0", "w50", 1), ("w2", "w90", 2)]
    table = database.compare(name, [backwards, "align"], pairs=pairs, seeds=2)
    assert table.method.tolist() == ["backwards", "align"]
    assert table.shared_edges[1] > table.shared_edges[0]


def test_a_line_in_the_table_is_all_that_a_new_matcher_needs(cli, loaded, monkeypatch):
    monkeypatch.setitem(MATCHERS, "again", Method("matching.baselines:by_degree", "is new"))
    assert rg.match(GRAPH, method="again").settings["method"] == "again"
    rows = {row["method"]: row for row in cli.json("compare", loaded, "--seeds", 1)}
    assert rows["again"]["shared_edges"] == rows["degree"]["shared_edges"]


def test_stored_results_are_maps_like_their_twins(cli, database, name):
    database.load(name, GRAPH)
    matched, fitted = database.match(name), database.fit(name, dim=2, epochs=5)
    for result in (matched, fitted):
        assert result.summary()["words"] == 120
        assert json.loads(json.dumps(result.summary())) == result.summary()
        assert copy.deepcopy(result).settings == pickle.loads(pickle.dumps(result)).settings
    assert cli.json("match", name) == {"name": name, **matched.summary()}
    pd.testing.assert_frame_equal(matched.to_frame(), database.assignments(name))
    assert np.array_equal(rg.embed(matched, dim=4).vectors, database.embed(name, dim=4).vectors)
    assert fitted.reconstruction.map == fitted.summary()["map"]
    assert np.array_equal(fitted.coordinates, database.coordinates(name))


def test_a_plot_in_memory_is_the_stored_graphs(database, name, tmp_path):
    database.load(name, GRAPH)
    for what, result in (
        ("assignments", database.match(name)),
        ("poincare", database.fit(name, dim=2, epochs=5)),
    ):
        rg.plot(result, tmp_path / "memory.html", words="w3", title=name)
        database.plot(name, tmp_path / "stored.html", what=what, words=["w3"])
        assert (tmp_path / "memory.html").read_text() == (tmp_path / "stored.html").read_text()
    assert rg.plot(result, labels=3)._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(rg.InputError, match="Euclidean"):
        rg.plot(rg.fit(GRAPH, method="euclidean", dim=2, epochs=1))


def test_the_baseline_and_analogies_agree_with_gensim(topic_corpus, tmp_path):
    vectors = rg.sgns(topic_corpus, min_count=1, dim=8, repeatable=True)
    lines = topic_corpus.read_text().splitlines()
    again = rg.sgns(lines=lines, min_count=1, dim=8, repeatable=True)
    assert np.array_equal(vectors.vectors, again.vectors)
    words = vectors.index_to_key
    assert words == rg.word_graph(topic_corpus, min_count=1).words
    rows = [
        f"{a} {b} {c} {vectors.most_similar([b, c], [a])[at % 3][0]}"
        for at, (a, b, c) in enumerate(zip(words, words[1:], words[2:], strict=False))
    ]
    (tmp_path / "questions.txt").write_text("\n".join([": made", *rows]))
    scores = rg.evaluate(vectors, None, analogies=tmp_path / "questions.txt")
    expected = vectors.evaluate_word_analogies(str(tmp_path / "questions.txt"))[0]
    assert scores.accuracy[0] == pytest.approx(expected) and 0 < expected < 1


def test_errors_name_the_argument_in_python_and_the_flag_in_a_shell(cli, database, loaded):
    with pytest.raises(rg.InputError, match="Lower min_count"):
        rg.word_graph(lines=["a b"], min_count=9)
    with pytest.raises(rg.InputError, match=r"^learning_rate must be"):
        rg.fit(GRAPH, learning_rate=-1)
    with pytest.raises(rg.InputError, match=r"Add replace=True"):
        database.load(loaded, GRAPH)
    with pytest.raises(rg.InputError, match=rf"Database.match\('{loaded}'\)"):
        database.embed(loaded)
    with pytest.raises(TypeError, match="unexpected keyword argument 'disks'"):
        rg.match(GRAPH, disks=2)
    assert "--learning-rate must be" in cli.error("fit", loaded, "--learning-rate", -1)
    assert f"`rhg-graph match {loaded}`" in cli.error("embed", loaded)


def test_aligns_set_point_is_not_printed_as_a_result(cli, loaded):
    assert "degree Spearman" not in cli("match", loaded).out
    assert "degree Spearman" in cli("match", loaded, "--method", "degree").out
    assert cli.json("match", loaded, "--degree-target", 0.7)["degree_target"] == 0.7
