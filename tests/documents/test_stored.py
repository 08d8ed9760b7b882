"""Documents and vectors in Neo4j, through the command line."""

import numpy as np
import pandas as pd
import pytest

import rhg_graph as rg
from tests.fixtures.documents import planted_documents, planted_vectors

FRAME, MORE = planted_documents(), planted_documents(30, seed=1)
NODES = "MATCH (d:Document {graph: $g}) RETURN properties(d) AS d"


@pytest.fixture
def stored(cli, name, tmp_path):
    FRAME.to_csv(tmp_path / "a.csv", index=False)
    flags = "--documents", "--text-field", "text", "--id-field", "id"
    cli("run", tmp_path / "a.csv", *flags, "--name", name)
    return name


def documents(cypher, name):
    return pd.DataFrame([row["d"] for row in cypher(NODES, g=name)]).set_index("word")


def test_documents_keep_their_text_and_fields_and_outlive_a_backup(cli, cypher, stored, tmp_path):
    found = documents(cypher, stored).loc[FRAME.id]
    assert list(found.text) == list(FRAME.text) and list(found.attr_team) == list(FRAME.team)
    [edges] = cypher(
        "MATCH ({graph: $g})-[e:SIMILAR]->() RETURN count(e.similarity) AS n", g=stored
    )
    assert edges["n"] == cli.json("stats", stored)["similar"]["edges"] > 1_200
    asked = "similar", stored, "--text", "moon and stars in the sky"
    before, topics = cli.json(*asked), cli.json("topics", stored)
    memory = rg.fit(rg.from_documents(FRAME, text_field="text", id_field="id"), epochs=1)
    assert [x["word"] for x in before] == [x["word"] for x in rg.similar(memory, text=asked[-1])]
    cli("backup", stored, "--output", tmp_path / "a.rhg")
    assert "deleted with it" not in cli("drop", stored, "--yes").err
    assert cypher("MATCH (n:Rhg {graph: $g}) RETURN n", g=stored) == []
    cli("restore", tmp_path / "a.rhg")
    assert (cli.json(*asked), cli.json("topics", stored)) == (before, topics)
    assert cli.json("show", stored, "d0-3")["text"] == FRAME.text[3]
    assert cli.json("evaluate", stored)[0]["map"] > 0.3
    assert "vectors of its own" in cli.error("embed", stored, "--method", "ppmi")


def test_new_documents_join_their_topics_and_move_no_other(cli, cypher, stored, tmp_path):
    cli("topics", stored, "--rename", "1=First")
    before = documents(cypher, stored)
    MORE.to_json(tmp_path / "more.jsonl", orient="records", lines=True)
    adding = "load", tmp_path / "more.jsonl", "--name", stored, "--add"
    assert "--new-only" in cli(*adding).out and "--new-only" in cli.error("topics", stored)
    assert cli.json(*adding)["added_words"] == 0
    assert cli.json("fit", stored, "--new-only")["placed"] == 30
    after, kept = documents(cypher, stored), ["fit_r", "fit_theta", "topic", "vector"]
    assert after.loc[before.index, kept].equals(before[kept])
    usual = before.groupby("attr_kind").topic.agg(lambda own: own.mode()[0])
    assert list(after.topic[MORE.id]) == list(usual[MORE.kind])
    MORE.assign(text="cat dog").to_json(adding[1], orient="records", lines=True)
    assert "stored already, and differs" in cli.error(*adding)


def test_names_last_until_a_refit_which_says_so(cli, stored, tmp_path):
    merged = cli.json("topics", stored, "--rename", "1=A <b>", "--rename", "2=A <b>")
    assert len(merged) == 5 and cli.json("topics", stored) == merged
    assert "A <b>" in cli("topics", stored, "--by", "team").out
    assert "dropped: 'A <b>'" in cli("fit", stored).err
    assert len(cli.json("topics", stored)) == 6


def test_a_long_document_is_a_mixture_of_its_passages_topics(cli, name, tmp_path):
    mixed = " ".join([*FRAME.text[FRAME.kind == 0][:9], *FRAME.text[FRAME.kind == 1][:3]])
    (tmp_path / "a.txt").write_text("\n".join([*FRAME.text[12:], mixed]))
    cli("run", tmp_path / "a.txt", "--documents", "--passages", 17, "--name", name)
    cli("export", name, "--what", "topics", "--output", tmp_path / "topics.csv")
    table = pd.read_csv(tmp_path / "topics.csv", index_col="document")
    weights = table.drop(columns="topic")
    assert len(table) == 229 and weights.sum(axis=1).to_numpy() == pytest.approx(1)
    assert list(table.topic) == list(weights.idxmax(axis=1))
    assert sorted(weights.loc[229])[-2:] == pytest.approx([0.25, 0.75], abs=0.07)


def test_the_rows_of_a_bare_matrix_are_numbered_and_go_on_counting(cli, name, tmp_path):
    vectors, _ = planted_vectors()
    np.save(tmp_path / "a.npy", vectors[:250])
    np.save(tmp_path / "b.npy", vectors[250:])
    assert (
        cli.json("load", tmp_path / "a.npy", "--neighbours", 5, "--name", name)["kind"] == "vectors"
    )
    cli("fit", name)
    cli("load", tmp_path / "b.npy", "--name", name, "--add")
    cli("fit", name, "--new-only")
    with rg.Database() as database:
        np.testing.assert_array_equal(database.vectors(name)["300"], vectors[299])
    near = cli.json("similar", name, "300", "--metric", "poincare")
    assert {int(row["word"]) % 5 for row in near} == {0}


def test_vectors_on_ones_own_nodes_are_mapped_and_written_back(cli, cypher, name):
    rows = [{"id": at, "v": row} for at, row in enumerate(planted_vectors(100)[0].tolist())]
    cypher("UNWIND $rows AS row CREATE (n:Embedded {batch: $g}) SET n += row", rows=rows, g=name)
    query = f"MATCH (n:Embedded {{batch: '{name}'}}) RETURN n AS node, n.v AS vector"
    try:
        loading = "--key", "id", "--neighbours", 5, "--name", name
        assert "no `vector`" in cli.error("load", "--cypher", query.replace("n.v", "n.w"), *loading)
        cli("load", "--cypher", query, *loading)
        cli("fit", name)
        assert cli.json("write-back", name, "--what", "polar", "--property", "at")["written"] == 100
    finally:
        cypher("MATCH (n:Embedded {batch: $g}) DETACH DELETE n", g=name)


def test_these_names_stay_the_users_in_a_graph_of_words(cli, cypher, loaded, topic_corpus):
    before = cli.json("stats", loaded, "--exact")
    cypher(
        "MATCH (a {graph: $g, word: 'cat'}), (b {graph: $g, word: 'moon'}) "
        "CREATE (a)-[:SIMILAR]->(b) SET a.text = 'mine', a.subtopic = 'mine'",
        g=loaded,
    )
    assert cli.json("stats", loaded, "--exact") == before
    for step in "match", "topics", "match":
        cli(step, loaded)
    refusal = cli.error("load", topic_corpus, "--name", loaded, "--replace")
    assert all(name in refusal for name in ("'SIMILAR'", "'text'", "'subtopic'"))


def test_a_file_that_has_grown_adds_only_its_new_rows(cli, name, tmp_path):
    for rows, flags in (100, ["--documents"]), (130, ["--add"]):
        (tmp_path / "a.txt").write_text("\n".join(FRAME.text[:rows]))
        assert cli.json("load", tmp_path / "a.txt", "--name", name, *flags)["words"] == rows


def test_a_file_that_joins_a_folder_is_one_document(cli, name, tmp_path):
    for row in FRAME[:40].itertuples():
        (tmp_path / f"{row.id}.txt").write_text(row.text)
    cli("load", tmp_path, "--documents", "--name", name)
    (tmp_path / "new.txt").write_text("\n".join(MORE.text[:2]))
    assert cli.json("load", tmp_path / "new.txt", "--name", name, "--add")["added_words"] == 1
    assert cli.json("show", name, "new.txt")["degree"] >= 10


def test_what_is_stored_is_not_added_again(cli, name, tmp_path):
    for row in FRAME[:40].itertuples():
        (folder := tmp_path / "texts" / row.team).mkdir(parents=True, exist_ok=True)
        (folder / f"{row.id}.txt").write_text(row.text)
    cli("load", tmp_path / "texts", "--documents", "--name", name)
    (tmp_path / "texts/red/new.txt").write_text(MORE.text[0])
    assert cli.json("load", tmp_path / "texts/red", "--name", name, "--add")["added_words"] == 1
    assert cli.json("show", name, "red/new.txt")["attributes"] == {"folder": "red"}
    MORE[1:].to_csv(tmp_path / "more.csv")
    for added in 29, 0:
        assert (
            cli.json("load", tmp_path / "more.csv", "--name", name, "--add")["added_words"] == added
        )
