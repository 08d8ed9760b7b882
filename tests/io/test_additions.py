"""Loading in two goes gives what one load of all the rows does, or else is refused."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import rhg_graph as rg
from rhg_graph.io.additions import Origin, grown
from rhg_graph.io.formats import ReadOptions, StoredPairs
from rhg_graph.io.graph_readers import graph_from

SEEN = [(user, film, 5) for user in "uv" for film in "fg"]


def added(old, rows, rule=None, **options):
    more = graph_from(rows, ReadOptions(), stored=old, keep_direction=old.is_directed, **options)
    return grown(old, more, Origin.FILE, rule, keeps_sides=True)


def weights(graph):
    ends = zip(graph.source, graph.target, graph.pmi, strict=True)
    order = tuple if graph.is_directed else frozenset
    return {order([graph.words[a], graph.words[b]]): weight for a, b, weight in ends}


@pytest.mark.filterwarnings("ignore:.*the larger is kept")
@pytest.mark.parametrize("rule", [StoredPairs.ADD, StoredPairs.MIRROR])
@pytest.mark.parametrize(
    ("again", "equal", "is_open"),
    [(5, 0, False), (5, 2, True), (5, 5, True), (30, 3, False), (30, 20, True), (30, 29, True)],
)
def test_two_goes_give_what_one_would_whichever_way_round(again, equal, is_open, rule):
    names = np.random.default_rng(0).permutation(40).astype(str).tolist()
    first = [(names[at], names[at - 1], 1 + at) for at in range(40)]
    later = [(a, b, weight + (at >= equal)) for at, (a, b, weight) in enumerate(first[:again])]
    later = [(b, a, weight) for a, b, weight in later] if rule is StoredPairs.MIRROR else later
    later.append(("!new", names[0], 7))
    old, at_once = rg.from_edges(first), weights(rg.from_edges(first + later))
    assert weights(added(old, later, rule)) == at_once
    if is_open:
        with pytest.raises(rg.InputError, match=rf"\({equal} in all.*'mirror'.*'add'"):
            added(old, later)
    else:
        assert weights(added(old, later)) == at_once


def test_direction_or_sides_tell_a_repeat_from_a_mirror():
    both = [("u", "f", 5), ("g", "u", 5)]
    directed = rg.from_edges(SEEN, keep_direction=True)
    at_once = rg.from_edges(SEEN + both, keep_direction=True)
    assert weights(added(directed, both)) == weights(at_once)
    with pytest.raises(rg.InputError, match="Leave out stored_pairs='mirror'"):
        added(directed, both, StoredPairs.MIRROR)

    sided = rg.from_edges(pd.DataFrame(SEEN, columns=["user", "film", "weight"]))
    titled = pd.DataFrame([("f", "u", 5)], columns=["film", "user", "weight"])
    for later in (SEEN[:1], titled):
        assert weights(added(sided, later)) == weights(rg.from_edges(SEEN + SEEN[:1]))
    with pytest.raises(rg.InputError, match="its order is not stored"):
        added(sided, [("f", "u", 5)])


def test_a_sum_that_overflows_is_refused():
    old = rg.from_edges([("a", "b", 1e308), ("b", "c", 1)])
    with pytest.raises(rg.InputError, match="'a' and 'b' overflow"):
        added(old, [("a", "b", 1.5e308)])


def sides(graph):
    return dict(zip(graph.words, graph.attributes[graph.side_name], strict=True))


def test_an_edgeless_node_is_asked_for_its_side():
    rows, nodes = [("w", "f", 1)], pd.DataFrame({"id": ["z"], "name": ["Zed"]})
    old = rg.from_edges(pd.DataFrame(SEEN, columns=["user", "film", "weight"]))
    with pytest.raises(rg.InputError, match="If all are new, title their column :ID"):
        added(old, rows, nodes=nodes)
    nodes = nodes.rename(columns={"id": ":ID"})
    with pytest.raises(rg.InputError, match=r"'user' or 'film'.*under 'side' in nodes.*bipartite"):
        added(old, rows, nodes=nodes)
    found = sides(added(old, rows, nodes=nodes.assign(side="film")))
    assert found == sides(old) | {"w": "user", "z": "film"}
    more = graph_from(rows, ReadOptions(bipartite=False), stored=old, nodes=nodes)
    without = grown(old, more, Origin.FILE, None, keeps_sides=False)
    assert "z" in without.words and without.sides is None


def test_networkxs_sides_are_asked_for_under_their_own_name():
    old, rows = rg.from_edges(nx.complete_bipartite_graph(2, 2)), [("p", "q")]
    with pytest.raises(rg.InputError, match=r"'z' is on the side '0' or '1'.*under 'bipartite'"):
        added(old, rows, nodes={"z": "Zed"})
    found = sides(added(old, rows, nodes={"z": {"bipartite": 1}}))
    assert found == sides(old) | {"p": 0, "q": 1, "z": 1}


def test_a_prefix_and_a_side_each_give_the_other():
    nodes = {"right:f": "Eff", "right:y": "Why", "z": {"side": "left"}}
    at_once = rg.from_edges([*SEEN, ("w", "f", 1)], bipartite=True, nodes=nodes)
    later = added(rg.from_edges(SEEN, bipartite=True), [("w", "f", 1)], nodes=nodes)
    assert sides(later) == sides(at_once)
    assert (sides(later)["right:y"], sides(later)["left:z"]) == ("right", "left")


def test_a_first_load_says_when_an_edgeless_node_costs_it_the_sides():
    with pytest.warns(rg.RhgWarning, match=r"'z', which.*loses its two sides.*under 'side'"):
        assert rg.from_edges(SEEN, nodes={"f": "Eff", "z": "Zed"}).sides is None
    assert sides(rg.from_edges(SEEN, nodes={"f": "Eff", "z": {"side": "right"}}))["z"] == "right"


@pytest.mark.parametrize("text", ["user,film\nw,f\n", "Note,Film,User\nfine,f,w\n"])
def test_the_stored_sides_show_a_later_files_header_and_columns(tmp_path, text):
    old = rg.from_edges(pd.DataFrame(SEEN, columns=["user", "film", "weight"]))
    (path := tmp_path / "later.csv").write_text(text)
    whole = added(old, path, nodes={"z": {"Side": "film"}})
    assert sides(whole) == sides(old) | {"w": "user", "z": "film"}
