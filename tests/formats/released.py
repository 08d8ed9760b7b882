import json
import os
from collections import defaultdict
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

from filelock import FileLock

from rhg_graph.store import scratch

FOLDER = Path(__file__).parent


@contextmanager
def planted(version, connection, cypher):
    """Puts a released format's nodes into Neo4j without the product's help."""
    # Test workers share a server, and these graphs have fixed names.
    with FileLock(Path(os.environ["RHG_GRAPH_HOME"]) / f"format{version}.lock"):
        yield from _planted(version, connection, cypher)


def _planted(version, connection, cypher):
    nodes = json.loads((FOLDER / f"format{version}.json").read_text())
    ids = [
        row["id"]
        for labels, group in groupby(nodes, lambda node: ":".join(node["labels"]))
        for row in cypher(
            f"UNWIND $all AS own CREATE (n:{labels}) SET n = own RETURN elementId(n) AS id",
            all=[node["properties"] for node in group],
        )
    ]
    edges = defaultdict(list)
    for source, node in zip(ids, nodes, strict=True):
        for edge in node["edges"]:
            edges[edge["type"]].append([source, ids[edge["to"]], edge["properties"]])
    for kind, rows in edges.items():
        cypher(
            "UNWIND $rows AS row MATCH (a) WHERE elementId(a) = row[0] "
            f"MATCH (b) WHERE elementId(b) = row[1] CREATE (a)-[e:{kind}]->(b) SET e = row[2]",
            rows=rows,
        )
    try:
        yield nodes
    finally:
        for node in nodes:
            if "Graph" in node["labels"]:
                scratch.drop(connection, node["properties"]["name"])
