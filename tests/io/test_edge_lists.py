from contextlib import nullcontext
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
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


def paid(tmp_path, amounts, header="from,to,amount\n"):
    rows = (f'{a},{b},"{amount}"\n' for a, b, amount in zip("aab", "bcc", amounts, strict=True))
    (path := tmp_path / "paid.csv").write_text(header + "".join(rows), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "amounts",
    [
        ("$10", "$1,200", "$3"),
        ("$10.00", "$1,200.00", "3"),
        ("10,00 €", "1.200,00 €", "3,00 €"),
        ("10 €", "1200 €", "3 €"),
        ("10", "1,200", "3"),
        ("10%", "1200 %", "3%"),
        ("USD 10", "USD 1200", "USD 3"),
        ("10 kg", "1200 kg", "3 kg"),
    ],
)
def test_weights_in_one_unit_are_read(tmp_path, amounts):
    assert rg.from_edges(paid(tmp_path, amounts)).pmi.tolist() == [10, 1200, 3]


def test_a_unit_is_never_ignored(tmp_path):
    path = paid(tmp_path, ("10 calls", "12 calls", "3 calls"), "from,to,calls\n")
    with pytest.raises(rg.InputError, match="Name it after the two ends in columns"):
        rg.from_edges(path, unit="calls")
    assert rg.from_edges(path, unit="calls", columns="from,to,calls").pmi.tolist() == [10, 12, 3]
    with pytest.raises(rg.InputError, match="pass unit='m'"):
        rg.from_edges(paid(tmp_path, ("1.5m", "2m", "3m")), unit="kg")


@pytest.mark.parametrize("header", ["payer,payee,amount\n", ""])
def test_money_needs_no_known_titles(tmp_path, header):
    assert rg.from_edges(paid(tmp_path, ("$1", "$2", "$3"), header)).pmi.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("amounts", "cause"),
    [
        (("$10", "€12", "$3"), "same unit"),
        (("10%", "0.2", "3%"), "same unit"),
        (("1.2k", "3M", "4k"), "same unit"),
        (("10am", "11am", "9am"), "may be a time"),
        (("10 PM", "11 PM", "9 PM"), "may be a time"),
        (("10h", "11h", "9h"), "may be a time"),
        (("3rd", "23rd", "43rd"), "or a rank"),
        (("1st", "2nd", "3rd"), "same unit"),
        (("3 May", "4 May", "5 May"), "a date"),
        (("MAY 3", "MAY 4", "MAY 5"), "a date"),
        (("5k", "6k", "7k"), "unit='k'"),
        (("($10)", "($12)", "$3"), "not a number"),
        (("$1,200", "$3,400", "$5,600"), "may mean"),
        (("1.200 €", "950 €", "3 €"), "may mean"),
    ],
)
def test_weights_in_doubt_are_refused_with_the_way_to_load_none(tmp_path, amounts, cause):
    with pytest.raises(rg.InputError, match=f"{cause}.*columns='from,to'"):
        rg.from_edges(path := paid(tmp_path, amounts))
    assert not rg.from_edges(path, columns="from,to").is_weighted


@pytest.mark.parametrize("header", ["from,to,amount\n", "child,parent,weight\n"])
def test_an_unknown_unit_is_dropped_once_it_is_declared(tmp_path, header):
    path = paid(tmp_path, ("10 calls", "1200 calls", "3 calls"), header)
    for source in (path, pd.read_csv(path)):
        with pytest.raises(rg.InputError, match="pass unit='calls'"):
            rg.from_edges(source, unit="texts")
        assert rg.from_edges(source, unit="calls").pmi.tolist() == [10, 1200, 3]


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("rating", ("PG-13", "NC-17", "R")),
        ("value", ("A1", "B2", "C3")),
        ("operating_system", ("Windows 10", "Android 14", "Linux")),
    ],
)
def test_codes_under_a_weights_title_are_no_weights(tmp_path, title, cells):
    assert not rg.from_edges(paid(tmp_path, cells, f"from,to,{title}\n")).is_weighted


def test_movielens_ratings_join_users_to_movies(read):
    graph = read("ratings.dat", "1::1193::5::978300760\n1::2::3.5::978302109\n2::1::4::978300275")
    assert dict(rg.to_networkx(graph).edges) == {
        ("left:1", "right:1193"): {"pmi": 5},
        ("left:1", "right:2"): {"pmi": 3.5},
        ("left:2", "right:1"): {"pmi": 4},
    }
    assert graph.attributes["side"] == ["user"] * 2 + ["movie"] * 3


@pytest.mark.parametrize(
    "text", ["1::Up (2009)::Comedy|Drama\n", "a::b::3\n", "u::m::r\n1::2::3\n"]
)
def test_other_double_colons_are_named_as_the_cause(read, text):
    with pytest.raises(rg.InputError, match=r"cells parted by ::.*Convert it to CSV"):
        read("a.dat", text)


def test_double_colons_may_stand_in_names(read):
    assert read("a.tsv", "a::b::1\tGene::2\nGene::2\tc\n").words == ["Gene::2", "a::b::1", "c"]
