import networkx as nx
import numpy as np
import pytest
from pytest import approx
from scipy.stats import spearmanr

import rhg_graph as rg
from rhg_graph.evaluation import shape as module
from rhg_graph.fitting.links import transitive_closure
from rhg_graph.hyperbolic.geometry import from_ball
from rhg_graph.prediction.parents import hide_parents
from tests.fixtures.hierarchies import (
    balanced,
    edge_set,
    hierarchy_of,
    random_hierarchy,
    textbook_distance,
)
from tests.fixtures.ontologies import facets


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("closed", [False, True])
def test_the_measures_agree_with_networkx(seed, closed):
    graph = random_hierarchy(60, seed, 0.3)
    x = np.random.default_rng(seed).uniform(-0.5, 0.5, (60, 3))
    found = module.shape(transitive_closure(graph) if closed else graph, from_ball(x), seed=0)

    tree = nx.transitive_reduction(nx.DiGraph(edge_set(graph)))
    lengths, above = textbook_distance(x[:, None], x), {u: nx.descendants(tree, u) for u in tree}
    hits = [min(a, key=lengths[u].item) in tree[u] for u, a in above.items() if len(a) > 1]
    hops = nx.floyd_warshall_numpy(tree.to_undirected(), range(60))
    depth = [nx.dag_longest_path_length(tree.subgraph({u, *above[u]})) for u in range(60)]
    pairs = np.triu_indices(60, 1)
    assert found.parent == approx(np.mean(hits))
    assert found.tree == approx(spearmanr(lengths[pairs], hops[pairs]).statistic)
    assert found.depth == approx(spearmanr(np.linalg.norm(x, axis=1), depth).statistic)


def test_a_sample_gives_about_the_same_and_says_so(monkeypatch):
    result = rg.fit(random_hierarchy(300, 0), epochs=30)
    whole = result.shape
    monkeypatch.setattr(module, "_MOST_PAIRS", 20_000)
    part = module.shape(result.graph, from_ball(result.coordinates), seed=0)
    assert (whole.tree_sampled, part.tree_sampled) == (False, True)
    assert part.tree == approx(whole.tree, abs=0.05)


def test_a_flat_hierarchy_has_no_parent_measure():
    assert rg.fit(hierarchy_of([(1, 0), (2, 0)]), epochs=5).shape.parent is None


@pytest.mark.parametrize("graph", [balanced(3, 4), facets()])
def test_a_hidden_parent_is_no_ancestor_any_more_and_nobody_is_orphaned(graph):
    seen, hidden = hide_parents(graph, np.random.default_rng(0))
    assert len(hidden) > 20 and set(map(tuple, hidden.tolist())) <= edge_set(graph)
    assert edge_set(transitive_closure(seen)).isdisjoint(map(tuple, hidden.tolist()))
    assert set(seen.child) == set(graph.child)


def test_a_missing_parent_is_proposed_and_no_relative_is():
    result = rg.fit(facets(without=[("fault3 organ5", "organ5")]), epochs=100)
    found = rg.predict(result, word="fault3 organ5", top=1_000)
    assert found.target[0] == "organ5" and found.probability[0] > 0.5
    assert found.probability.sum() <= 1 + 1e-9
    assert not {"fault3", "fault", "fault3 organ5"} & set(found.target)
    with pytest.raises(rg.InputError, match="Name the term"):
        rg.predict(result)
