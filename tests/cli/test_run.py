import numpy as np
import pytest
from gensim.models import KeyedVectors

import rhg_graph as rg
from rhg_graph.errors import StoreError
from rhg_graph.store import connection as connecting
from tests.formats.make_fixture import dump

COUNTING = "--min-count", 1, "--window", 5, "--weighting", "linear"
PRESET = "--preset", "vectors", "--subsample", 0.5  # The corpus has only frequent words.


def stored_vectors(name):
    with rg.Database() as database:
        return database.vectors(name)


def without_ids(connection, name):
    """What is stored, less what differs between any two runs."""
    nodes = dump(connection, [name])
    for node in nodes:
        kept = (k for k in node["properties"] if not k.endswith(("_id", "_at")))
        node["properties"] = {key: node["properties"][key] for key in kept}
    return nodes


@pytest.mark.parametrize("matching", [("--discs", 3), ("--discs", 100, "--guide", "logistic")])
def test_run_stores_what_the_single_steps_do(cli, connection, name, topic_corpus, matching):
    cli("run", topic_corpus, "--name", name, *COUNTING, *matching)
    at_once = without_ids(connection, name)
    order = ["--word-order"] * ("logistic" in matching)
    cli("load", topic_corpus, "--name", name, "--replace", *COUNTING, *order)
    cli("match", name, *matching)
    cli("embed", name)
    assert without_ids(connection, name) == at_once


@pytest.mark.parametrize(
    ("moment", "fault", "code", "kept"),
    [
        ("load/edges", StoreError("Full."), 1, "is as it was."),
        ("graphs/create", KeyboardInterrupt, 130, "is as it was."),
        ("results/vectors", KeyboardInterrupt, 130, "is as it was."),
        ("scratch/delete_nodes", KeyboardInterrupt, 130, "is stored, with its results."),
    ],
)
def test_results_come_before_storing_and_a_fault_says_what_was_kept(
    cli, connection, loaded, topic_corpus, tmp_path, monkeypatch, moment, fault, code, kept
):
    before, page, cypher = dump(connection, [loaded]), tmp_path / "map.html", connecting.cypher

    def failing(query, *tokens):
        if query == moment and armed:
            raise fault
        armed.extend([True] * (query == "load/nodes"))
        return cypher(query, *tokens)

    armed = []
    with monkeypatch.context() as patch:
        patch.setattr(connecting, "cypher", failing)
        outcome = cli.attempt("run", topic_corpus, "--name", loaded, "--replace", "-o", page)
    assert (outcome.code, page.exists(), "Drew 60 words" in outcome.out) == (code, True, True)
    assert f"{page} was written." in outcome.err
    assert kept in outcome.err
    assert (dump(connection, [loaded]) == before) == ("as it was" in kept)
    [graph] = [node for node in dump(connection, [loaded]) if "Graph" in node["labels"]]
    steps = graph["properties"].keys() & {"match_id", "topics_id", "embed_id"}
    assert len(steps) == 3 * ("with its results" in kept)


def test_no_database_gives_the_same_vectors_and_needs_no_server(
    cli, name, topic_corpus, tmp_path, monkeypatch
):
    cli("run", topic_corpus, "--name", name, *PRESET)
    expected = stored_vectors(name)
    monkeypatch.setenv("NEO4J_URI", "not a server")
    cli("run", topic_corpus, *PRESET, "--no-database", "--output", tmp_path / "out.vec")
    exported = KeyedVectors.load_word2vec_format(tmp_path / "out.vec")
    for found in (exported, rg.run(topic_corpus, preset="vectors", subsample=0.5)):
        assert found.index_to_key == expected.index_to_key
        assert np.array_equal(found.vectors, expected.vectors)
    assert "--output FILE" in cli("run", topic_corpus, "--min-count", 1, "--no-database").out


def test_a_preset_is_printed_and_yields_to_flags_even_at_their_defaults(cli, topic_corpus):
    arguments = "run", topic_corpus, *PRESET, "--no-database", "--window", 2, "--discs", 1
    [note] = [line for line in cli(*arguments).err.splitlines() if "The preset" in line]
    assert "--guide logistic" in note
    assert "--window" not in note
    result = cli.json(*arguments)
    assert (result["load"]["window"], result["load"]["weighting"]) == (2, "linear")
    assert (result["match"]["discs"], result["match"]["guide"]) == (1, "logistic")


def test_a_preset_leaves_out_what_does_not_apply(cli, topic_corpus, tmp_path):
    (tmp_path / "edges.tsv").write_text("a\tb\nb\tc\nc\td\nd\te\n")
    common = "--preset", "vectors", "--no-database"
    assert cli.json("run", tmp_path / "edges.tsv", "--edges", *common)["match"]["discs"] == 100
    for flags in (["--method", "degree"], ["--space-dim", 3]):
        assert cli.json("run", topic_corpus, *PRESET, *common, *flags)["match"]["discs"] == 1


def test_a_graph_that_is_not_matched_says_what_of_the_preset_it_leaves(cli, topic_corpus):
    for source in (["sample-hierarchy"], [topic_corpus, "--no-disc", "--subsample", 0.5]):
        outcome = cli("run", *source, "--preset", "vectors", "--no-database")
        assert "without the preset's --guide and --discs" in outcome.err


def test_a_method_that_needs_no_points_runs_without_a_disc(cli, name, topic_corpus):
    run = "run", topic_corpus, "--name", name, *PRESET, "--embed-method", "logistic"
    cli(*run)
    expected = stored_vectors(name)
    result = cli.json(*run, "--no-disc", "--replace")
    assert (result["load"]["points"], "fit" in result) == (0, False)
    assert np.array_equal(stored_vectors(name).vectors, expected.vectors)
    assert "Leave out --discs" in cli.error(*run, "--no-disc", "--replace", "--discs", 2)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--output", "vectors.docx"], ".vec"),
        (["--output", "no-such-folder/a.vec"], "no-such-folder"),
        (["--no-database", "--exact"], "stored graph"),
        (["--preset", "vectors", "--dim", 300], "--readout svd"),
    ],
)
def test_a_mistake_is_refused_before_any_work(cli, name, topic_corpus, flags, cause):
    assert cause in cli.error("run", topic_corpus, "--name", name, "--min-count", 1, *flags)
    assert name not in cli("list").out


def test_logistic_reads_the_stored_edges_and_totals(cli, cypher, loaded):
    def nearest():
        cli("embed", loaded, "--method", "logistic", "--dim", 8)
        return {row["word"] for row in cli.json("similar", loaded, "cat", "--top", 5)}

    assert nearest() <= {"dog", "tiger", "lion", "horse", "mouse", "bird", "fish", "wolf", "bear"}
    cat = "MATCH (cat:Word {graph: $g, word: 'cat'})"
    cypher(f"{cat} MATCH (cat)-[edge:BPMI]-() DELETE edge", g=loaded)
    cypher(
        f"{cat} MATCH (:Word {{graph: $g, word: 'moon'}})-[edge:BPMI]-(other) "
        "CREATE (cat)-[:BPMI {pmi: edge.pmi, count: edge.count}]->(other)",
        g=loaded,
    )
    assert "moon" in nearest()
    cypher("MATCH (w:Word {graph: $g}) REMOVE w.total", g=loaded)
    assert "--replace" in cli.error("embed", loaded, "--method", "logistic")


def test_similar_says_when_the_vectors_are_a_coarse_map(cli, loaded):
    for discs, is_coarse in ((1, True), (2, False)):
        cli("match", loaded, "--discs", discs)
        cli("embed", loaded, "--dim", 8)
        assert ("coarse map" in cli("similar", loaded, "cat").err) == is_coarse


def test_an_unknown_word_may_have_been_too_rare(cli, finished, name, topic_corpus):
    cli("run", topic_corpus, "--name", name, "--min-count", 60, "--dim", 4)
    [rare, *_] = sorted(
        set(stored_vectors(finished).index_to_key) - set(stored_vectors(name).index_to_key)
    )
    assert all(part in cli.error("similar", name, rare) for part in ("60 times", "--min-count"))
    assert "--min-count" not in cli.error("similar", finished, "unicorn")
