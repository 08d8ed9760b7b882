"""Every benchmark, at a tiny size and on generated data, so that none breaks unseen."""

import ast
import os
import subprocess
import sys
from itertools import product
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import rhg_graph as rg
from rhg_graph.store import scratch
from rhg_graph.store.catalogue import list_graphs
from tests.fixtures.browser import find_chromium
from tests.fixtures.commands import TOPICS
from tests.fixtures.documents import planted_documents

ROOT = Path(__file__).parents[1]
PROGRAMS = [path for path in ROOT.glob("benchmarks/*.py") if "__main__" in path.read_text("utf-8")]
FAMILY = ["the", "man", "woman", "boy", "girl", "brother", "sister", "father", "mother", "son"]
# In one process, since the imports take longer than most tiny runs.
EACH_IN_TURN = """
import runpy, sys
_, module, *lines = sys.argv
for line in lines:
    print(end="\\0", flush=True)
    sys.argv = [module, *line.split()]
    runpy.run_module(module, run_name="__main__", alter_sys=True)
"""


def tiny_runs(path):
    """Read from the source, since importing a benchmark sets the process's threads."""
    for node in ast.parse(path.read_text("utf-8")).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "TINY_RUNS":
            return ast.literal_eval(node.value)
    pytest.fail(f"{path.name} needs TINY_RUNS, a list of its command lines at a tiny size.")


@pytest.fixture(scope="module")
def folder(tmp_path_factory, topic_pairs):
    folder, random = tmp_path_factory.mktemp("benchmarks"), np.random.default_rng(0)
    topics = [[a + b for a, b in product(words, ["", "x", "y"])] for words in [*TOPICS, FAMILY]]
    everything = np.concatenate(topics)
    lines = (
        [*random.choice(topics[line % len(topics)], 25), *random.choice(everything, 5)]
        for line in range(1_500)
    )
    (folder / "corpus.txt").write_text("\n".join(map(" ".join, lines)))
    (folder / "pairs.tsv").write_bytes(topic_pairs.read_bytes())
    network = nx.powerlaw_cluster_graph(200, 3, 0.6, seed=0)
    nx.write_edgelist(network, folder / "network.tsv", delimiter="\t", data=False)
    closure = nx.transitive_closure(nx.balanced_tree(3, 4, nx.DiGraph)).edges
    (folder / "tree.tsv").write_text("".join(f"t{b}.n.01\tt{a}.n.01\n" for a, b in closure))
    rated = (f"t{a} t{b} N hyp {10 * ((b, a) in closure)}\n" for a, b in product(range(9), [0, 1]))
    (folder / "hyperlex.txt").write_text("WORD1 WORD2 POS TYPE SCORE\n" + "".join(rated))
    planted_documents().to_csv(folder / "documents.csv")
    rg.plot(rg.fit(rg.from_edges(network.edges)), folder / "page.html")
    return folder


@pytest.fixture(scope="module")
def environment(test_home):
    with sync_playwright() as playwright:
        chromium = find_chromium(playwright)
    return os.environ | {
        "BENCHMARK_TINY": "1",
        "RHG_GRAPH_TEST_HOME": os.environ["RHG_GRAPH_HOME"],
        "PYTHONPATH": str(ROOT),
        "CHROMIUM": chromium or "",
    }


@pytest.fixture
def lent_server(connection, cypher):
    before = {graph.name for graph in list_graphs(connection)}
    yield
    for name in {graph.name for graph in list_graphs(connection)} - before:
        scratch.drop(connection, name)
    cypher("MATCH (n:Rhg {graph: 'maps'}) DETACH DELETE n")  # The store's peer wrote these.


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(PROGRAMS), ids=lambda path: path.stem)
def test_it_runs(path, folder, environment, request):
    if "temporary_server" in path.read_text("utf-8"):
        request.getfixturevalue("lent_server")
    command = [sys.executable, "-c", EACH_IN_TURN, f"benchmarks.{path.stem}", *tiny_runs(path)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    for arguments, printed in zip(tiny_runs(path), done.stdout.split("\0")[1:], strict=True):
        assert printed or (folder / arguments).exists()
