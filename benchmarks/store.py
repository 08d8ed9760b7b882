"""Writing both graphs to Neo4j, and measuring them there."""

import argparse
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd

from benchmarks.harness import THREADS, compare, machine, measure
from benchmarks.server import temporary_server
from rhg_graph.api.graphs import word_graph
from rhg_graph.core.graphs import UndirectedGraph, WordGraph
from rhg_graph.hyperbolic.generate import hyperbolic_graph
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.server.install import install
from rhg_graph.store import statistics
from rhg_graph.store.batches import EDGE_BATCH
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.connection import Connection
from rhg_graph.store.loading import store_graphs
from rhg_graph.store.migrations import open_graph

TINY_RUNS = ["corpus.txt"]
Tables = dict[str, tuple[str, str, pd.DataFrame, pd.DataFrame]]


def tables(words: WordGraph, disc: HyperbolicGraph) -> Tables:
    """For each label: its key, its relationship type, its nodes and its edges."""
    names = pd.Series(words.words).to_numpy()
    word_nodes = {"word": names, "count": words.counts, "degree": words.degrees()}
    bpmi = {"a": names[words.source], "b": names[words.target]}
    bpmi |= {"pmi": words.pmi, "count": words.pair_counts}
    points = {"index": range(len(disc)), "r": disc.r, "theta": disc.theta, "degree": disc.degrees()}
    near = {"a": disc.source, "b": disc.target, "distance": disc.distances()}
    return {
        "Word": ("word", "BPMI", pd.DataFrame(word_nodes), pd.DataFrame(bpmi)),
        "Point": ("index", "NEAR", pd.DataFrame(points), pd.DataFrame(near)),
    }


def write_ours(name: str, words: WordGraph, disc: HyperbolicGraph) -> dict[str, int]:
    with Connection() as connection:
        return store_graphs(connection, name, words, disc, replace=False).sizes()


def write_maps(name: str, words: WordGraph, disc: HyperbolicGraph) -> dict[str, int]:
    """The usual recipe, given our batch size, our indexes and a writer for each graph too."""

    def write(label: str) -> None:
        key, kind, nodes, edges = layers[label]
        properties = ", ".join(f"{column}: row.{column}" for column in edges.columns[2:])
        with connection.session() as session:
            session.run(
                f"UNWIND $rows AS row CREATE (n:Rhg:{label}) SET n = row, n.graph = $graph",
                rows=nodes.to_dict("records"),
                graph=name,
            ).consume()
            for start in range(0, len(edges), EDGE_BATCH):
                session.run(
                    f"UNWIND $rows AS row MATCH (a:Rhg {{graph: $graph, {key}: row.a}}) "
                    f"MATCH (b:Rhg {{graph: $graph, {key}: row.b}}) "
                    f"CREATE (a)-[:{kind} {{{properties}}}]->(b)",
                    rows=edges[start : start + EDGE_BATCH].to_dict("records"),
                    graph=name,
                ).consume()

    layers = tables(words, disc)
    with Connection() as connection, ThreadPoolExecutor(2) as pool:
        list(pool.map(write, layers))
        return StoredGraph(connection, {"name": name}).sizes()


def import_offline(words: WordGraph, disc: HyperbolicGraph) -> float:
    """Seconds for neo4j-admin to build a new database from CSV files that already exist."""
    types = {"count": ":long", "degree": ":long"}
    with tempfile.TemporaryDirectory() as home:
        arguments = []
        for label, (_, kind, nodes, edges) in tables(words, disc).items():
            for flag, name, table, ids in (
                ("nodes", label, nodes, [f"key:ID({label})"]),
                ("relationships", kind, edges, [f":START_ID({label})", f":END_ID({label})"]),
            ):
                rest = [
                    column + types.get(column, ":double") for column in table.columns[len(ids) :]
                ]
                table.to_csv(Path(home, f"{name}.csv"), index=False, header=ids + rest)
                arguments.append(f"--{flag}={name}={home}/{name}.csv")
        Path(home, "conf").mkdir()
        Path(home, "conf", "neo4j.conf").touch()
        neo4j = install()
        opens = [f"--add-opens=java.base/{p}=ALL-UNNAMED" for p in ("java.nio", "sun.nio.ch")]
        tool = [str(neo4j.java), *opens, "-cp", f"{neo4j.folder}/lib/*", "org.neo4j.cli.AdminTool"]
        start = time.perf_counter()
        subprocess.run(
            [*tool, "database", "import", "full", "neo4j", f"--threads={THREADS}", *arguments],
            env={**os.environ, "NEO4J_HOME": home, "NEO4J_CONF": f"{home}/conf"},
            cwd=home,
            check=True,
            stdout=subprocess.DEVNULL,
        )
        return time.perf_counter() - start


def stats_ours(name: str) -> list[float]:
    with Connection() as connection:
        measured = statistics.measure(open_graph(connection, name), exact=False, seed=0)
    return [measured[key]["mean_clustering"] for key in ("bpmi", "rhg")]


def stats_networkx(graph: Any) -> float:
    return nx.average_clustering(graph)


def as_networkx(graph: UndirectedGraph) -> Any:
    return nx.from_scipy_sparse_array(graph.adjacency())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--min-count", type=int)
    arguments = parser.parse_args()
    print(machine())
    words = word_graph(arguments.corpus, min_count=arguments.min_count)
    disc = hyperbolic_graph(len(words), mean_degree=words.mean_degree)
    with temporary_server():
        cold = measure(write_ours, "cold", words, disc)
        print(f"Both graphs into a server that has just started: {cold.seconds:.3g} s")
        peer = measure(write_maps, "maps", words, disc)
        ours = measure(write_ours, "warm", words, disc)
        agree = ours.result == peer.result
        compare("Both graphs into Neo4j", ours, "a map per edge", peer, target=2, agree=agree)
        ours = measure(stats_ours, "warm", repeats=3)
    print(f"Offline importer: {import_offline(words, disc):.3g} s")
    # NetworkX gets the word graph alone, already in memory; `stats` measures both.
    peer = measure(stats_networkx, as_networkx(words))
    agree = abs(ours.result[0] - peer.result) <= 0.01
    compare("stats, both graphs", ours, "NetworkX, word graph", peer, target=20, agree=agree)


if __name__ == "__main__":
    main()
