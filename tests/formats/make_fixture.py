"""Writes the fixture of the current format: `python -m tests.formats.make_fixture`.

Run it when the format number rises, or when the format gains an optional property. It adds the
graphs that the fixture lacks. A graph or a backup that was released is never rewritten.
"""

import json
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np

import rhg_graph as rg
from rhg_graph.store.catalogue import FORMAT
from rhg_graph.store.connection import Connection
from tests.fixtures.commands import CommandLine
from tests.fixtures.documents import planted_documents, planted_vectors

TEXT = """\
the cat chased the mouse and the dog chased the cat
the king and the queen rule the café
a dog and a cat and a mouse
a queen and a king in a café
"""
FLIGHTS = "a\tb\t5\nb\ta\t2\nb\tc\t1\nc\ta\t3\nc\td\t4\ne\ta\t1\n"
OWN_NODES = """
UNWIND range(1, 15) AS id CREATE (n:FormatFixture {id: id, name: 'term ' + id})
WITH collect(n) AS nodes UNWIND nodes[1..] AS child
WITH child, nodes[child.id / 2 - 1] AS parent CREATE (child)-[:UNDER]->(parent)
"""
OWN_LINKS = "MATCH (a:FormatFixture)-[:UNDER]->(b) RETURN a AS source, b AS target ORDER BY a.id"
NODES = """
MATCH (n:Rhg) WHERE n.graph IN $names OR n.name IN $names
RETURN elementId(n) AS id, labels(n) AS labels, properties(n) AS properties,
       [(n)-[e]->(m) | {type: type(e), to: elementId(m), properties: properties(e)}] AS edges
ORDER BY coalesce(n.graph, n.name), n.word, n.index
"""


def dump(connection, names):
    """Every node and relationship of these graphs, as Neo4j holds them."""
    with connection.session() as session:
        nodes = session.run(NODES, names=names).data()
    positions = {node.pop("id"): position for position, node in enumerate(nodes)}
    for node in nodes:
        node["labels"].sort()
        node["edges"] = [edge | {"to": positions[edge["to"]]} for edge in node["edges"]]
        node["edges"].sort(key=lambda edge: (edge["type"], edge["to"]))
    return nodes


def build(cli, folder):
    """Stores one graph of each kind, through every step. Returns their names."""
    (folder / "text.txt").write_text(TEXT, encoding="utf-8")
    (folder / "edges.tsv").write_text("007\tnull\t2.5\nnull\tnew york\t1\nnew york\tx\t1\n")
    (folder / "tree.tsv").write_text("dog\tmammal\ncat\tmammal\nmammal\tanimal\n")
    kinds = "text edges tree ball map own topics like widespread copy latest documents vectors"
    kinds += " directed sides order"
    names = [f"format{FORMAT}-{kind}" for kind in kinds.split()]
    text, edges, tree, ball, network, own, topics, like, widespread, copy, *later = names
    latest, documents, vectors, directed, sides, order = later
    cli("run", folder / "text.txt", "--name", text, "--min-count", 1, "--discs", 2, "--dim", 4)
    cli("fit", text, "--dim", 2, "--from-match", "--epochs", 5)
    cli("run", folder / "edges.tsv", "--edges", "--name", edges, "--embed-method", "ppmi")
    animals = nx.read_edgelist(folder / "tree.tsv", create_using=nx.DiGraph)
    animals.nodes["dog"].update(label="Canis familiaris", legs=4)
    with rg.Database() as database:
        database.load(tree, rg.from_edges(animals))
    cli("fit", tree, "--method", "sarkar")
    cli("fit", edges, "--method", "poincare", "--dim", 3, "--epochs", 5)
    cli("run", folder / "text.txt", "--name", ball, "--min-count", 1, "--space-dim", 3, "--dim", 4)
    cli("match", edges, "--discs", 2, "--guide", "logistic")
    with rg.Database() as database:
        database.load(network, rg.from_edges(nx.florentine_families_graph()), no_disc=True)
    cli("fit", network, "--method", "likelihood")
    cli("predict", network)
    cli("query", OWN_NODES, "--write")
    try:
        cli("load", "--cypher", OWN_LINKS, "--key", "id", "--name", own, "--directed")
        cli("load", "--cypher", OWN_LINKS, "--key", "id", "--name", copy, "--directed")
        cli("load", folder / "tree.tsv", "--name", copy, "--add")
    finally:
        cli("query", "MATCH (n:FormatFixture) DETACH DELETE n", "--write")
    cli("fit", own, "--dim", 3, "--epochs", 5)
    cli("predict", own, "--word", 7)
    rows = ({"kind": line[0], "text": " ".join([line] * 3)} for line in TEXT.splitlines())
    (folder / "rows.json").write_text(json.dumps(list(rows)))
    mapped = folder / "rows.json", "--text-field", "text", "--preset", "map", "--dim", 4
    cli("run", *mapped, "--name", topics, "--paragraphs")
    cli("run", *mapped, "--name", like, "--where", "kind=t", "--like", topics)
    cli(
        "load",
        folder / "text.txt",
        "--name",
        widespread,
        "--widespread",
        "--only-prose",
        "--no-disc",
    )
    cli("run", folder / "edges.tsv", "--edges", "--name", latest, "--method", "degree")
    cli("fit", latest)
    rows = [*planted_documents(36, length=5).text, "the cat and the dog. " * 4]
    (folder / "rows.txt").write_text("\n".join(rows))
    np.save(folder / "rows.npy", planted_vectors(12, 2, dim=3)[0])
    cli(
        "run",
        folder / "rows.txt",
        "--documents",
        "--passages",
        10,
        "--neighbours",
        3,
        "--name",
        documents,
    )
    cli("topics", documents, "--count", 1, "--rename", "1=All")
    cli("run", folder / "rows.npy", "--neighbours", 2, "--name", vectors)
    (folder / "flights.tsv").write_text(FLIGHTS)
    (folder / "more.tsv").write_text("e\tf\t2\n")
    for name, flag in (directed, "--keep-direction"), (sides, "--bipartite"):
        cli("load", folder / "flights.tsv", "--edges", flag, "--name", name, "--no-disc")
        cli("load", folder / "more.tsv", "--name", name, "--add")
        cli("fit", name)
    cli("load", folder / "text.txt", "--name", order, "--min-count", 1, "--word-order", "--no-disc")
    return names


def main():
    cli = CommandLine()
    file = Path(__file__).with_name(f"format{FORMAT}.json")
    nodes = json.loads(file.read_text()) if file.exists() else []
    with tempfile.TemporaryDirectory() as folder, Connection() as connection:
        names = build(cli, Path(folder))
        held = {node["properties"].get("name") for node in nodes}
        added = dump(connection, [name for name in names if name not in held])
    for edge in (edge for node in added for edge in node["edges"]):
        edge["to"] += len(nodes)
    lines = ",\n".join(json.dumps(node, sort_keys=True) for node in nodes + added)
    file.write_text(f"[\n{lines}\n]\n")
    if not nodes:
        cli("backup", names[0], "--output", file.with_suffix(".rhg"))
    for name in names:
        cli("drop", name, "--yes")


if __name__ == "__main__":
    main()
