import pytest

import rhg_graph as rg
from tests.corpus.oracle import order_of

CAT = "MATCH (w:Word {graph: $g, word: 'cat'})"


@pytest.fixture
def counted(name, topic_corpus):
    graph = rg.word_graph(topic_corpus, min_count=1, word_order=True)
    with rg.Database() as database:
        database.load(name, graph, no_disc=True)
    return graph


def stored_order(name):
    with rg.Database() as database:
        return order_of(database.word_graph(name))


def test_it_outlives_a_backup_and_is_no_annotation(cli, name, counted, topic_corpus, tmp_path):
    cli("backup", name, "-o", tmp_path / "b.rhg")
    cli("restore", tmp_path / "b.rhg", "--replace")
    assert stored_order(name) == order_of(counted) is not None
    assert "--word-order" not in cli("embed", name, "--method", "logistic", "--dim", 4).err
    cli("load", topic_corpus, "--name", name, "--replace", "--min-count", 1, "--no-disc")
    assert stored_order(name) is None
    assert "--word-order" in cli("embed", name, "--method", "logistic", "--dim", 4).err


def test_its_names_are_the_users_in_a_graph_without_it(cli, cypher, loaded, topic_corpus):
    cypher(f"{CAT} SET w.next_words = 'mine'", g=loaded)
    assert stored_order(loaded) is None
    assert "next_words" in cli.error("load", topic_corpus, "--name", loaded, "--replace")


def test_a_deleted_word_leaves_it_and_a_spoilt_list_is_named(cli, cypher, name, counted):
    cypher("MATCH (w:Word {graph: $g, word: 'dog'}) DETACH DELETE w", g=name)
    pairs, _ = order_of(counted)
    assert stored_order(name)[0] == {pair: n for pair, n in pairs.items() if "dog" not in pair}
    for spoilt in ("w.next_counts[1..]", "'many'", "1.5"):
        cypher(f"{CAT} SET w.next_counts = {spoilt}", g=name)
        assert "`next_counts`" in cli.error("embed", name, "--method", "logistic")
