import json
import os
from contextlib import contextmanager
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
        cypher(
            f"CREATE (n:{':'.join(node['labels'])} $properties) RETURN elementId(n) AS id",
            properties=node["properties"],
        )[0]["id"]
        for node in nodes
    ]
    for source, node in zip(ids, nodes, strict=True):
        for edge in node["edges"]:
            cypher(
                "MATCH (a), (b) WHERE elementId(a) = $a AND elementId(b) = $b "
                f"CREATE (a)-[:{edge['type']} $properties]->(b)",
                a=source,
                b=ids[edge["to"]],
                properties=edge["properties"],
            )
    try:
        yield nodes
    finally:
        for node in nodes:
            if "Graph" in node["labels"]:
                scratch.drop(connection, node["properties"]["name"])
