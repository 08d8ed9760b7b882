"""Loading in two goes gives what one load of all the rows does, or else is refused."""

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
