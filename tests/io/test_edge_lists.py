from contextlib import nullcontext
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rhg_graph as rg
from rhg_graph.core import progress
from rhg_graph.errors import InputError, RhgWarning


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    path = tmp_path_factory.mktemp("edges") / "my edges.txt"

    def save(*lines):
        path.write_text("\n".join(lines), "utf-8")
        return path

    return save


def read_hierarchy(path, **options):
    return rg.from_edges(path, directed=True, **options)


def edges(graph):
    rows = zip(graph.source, graph.target, graph.pmi, strict=True)
    return [(graph.words[a], graph.words[b], weight) for a, b, weight in rows]


def test_names_stay_as_written_and_every_node_is_kept(save):
    graph = rg.from_edges(save("null,nan", "007,nan", "7,7", "New York,nan", "nan,null"))
    assert graph.words == ["007", "7", "New York", "nan", "null"]
    assert edges(graph) == [("007", "nan", 1), ("New York", "nan", 1), ("nan", "null", 1)]
    assert graph.source.dtype == graph.target.dtype == np.int32
    assert graph.counts is graph.pair_counts is None
    assert graph.settings["source"] == "my edges.txt"


def test_doubtful_weights_are_warned_of(save):
    with pytest.warns(RhgWarning, match="line 2: a weight of zero or less"):
        assert rg.from_edges(save("a b 1", "b c 0")).edge_count == 2


def test_loops_alone_are_no_graph(save):
    with pytest.raises(InputError, match="no edge between two different names"):
        rg.from_edges(save("a a"))


@pytest.mark.filterwarnings("ignore::rhg_graph.errors.RhgWarning")
@given(st.lists(st.tuples(*[st.integers(1, 12)] * 3), max_size=30), st.randoms())
def test_agrees_with_networkx_in_any_row_order(save, rows, random):
    lines = [f"{min(a, b)} {max(a, b)} {weight}" for a, b, weight in [(1, 2, 1), *rows]]
    expected = nx.read_weighted_edgelist(save(*lines), create_using=nx.MultiGraph)
    expected.remove_edges_from(list(nx.selfloop_edges(expected)))
    graph = rg.from_edges(save(*lines))
    assert set(graph.words) == set(expected)
    matrix = nx.to_numpy_array(expected, graph.words)
    assert np.array_equal(graph.adjacency(graph.pmi).toarray(), matrix)
    assert np.array_equal(np.nonzero(np.triu(matrix)), (graph.source, graph.target))
    random.shuffle(lines)
    shuffled = rg.from_edges(save(*lines))
    assert (shuffled.words, edges(shuffled)) == (graph.words, edges(graph))


def test_hierarchy_keeps_direction(save):
    tree = read_hierarchy(save("dog animal", "cat animal", "cat cat", "dog animal", "animal thing"))
    assert tree.words == ["animal", "cat", "dog", "thing"]
    assert (tree.child.tolist(), tree.ancestor.tolist()) == ([0, 1, 2], [3, 0, 0])


def test_a_cycle_is_named(save):
    with pytest.raises(InputError, match="line 4 closes a cycle, 'c' -> 'a' -> 'b' -> 'c',"):
        read_hierarchy(save("x a", "a b", "b c", "c a", "c y"))
    with pytest.raises(InputError, match=r"'4' -> … -> '99',"):
        read_hierarchy(save(*(f"{i} {(i + 1) % 100}" for i in range(100))))


def test_one_line_says_how_the_file_was_read(save):
    notes = []
    listener = SimpleNamespace(note=notes.append, stage=lambda *_: nullcontext())
    with progress.listening(listener):
        rg.from_edges(save("Flights", "to;from;weight", "# checked", "a;b;1", "b;a;1", "c;c;2"))
    [note] = notes
    assert note.endswith(
        "my edges.txt: read as a table; split at semicolons; a header on line 2; columns 'from' "
        "and 'to', with numbers from 'weight'; 1 title line skipped; 1 comment skipped; "
        "1 loop dropped; 1 pair listed both ways and counted once; "
        "undirected, as keep_direction=True is not set; 3 nodes and 1 edge."
    )
