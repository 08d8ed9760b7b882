"""GraphML and GEXF. NetworkX drops nested graphs, and refuses much of what Gephi writes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import IO, Any
from xml.etree.ElementTree import Element, XMLParser, fromstring

from rhg_graph.core.nodes import LABEL
from rhg_graph.io.edge_tables import EdgeTable, network_table
from rhg_graph.io.formats import ReadOptions
from rhg_graph.io.graph_writers import HIERARCHY_MARK
from rhg_graph.io.opening import read_as, whole_bytes


def read_graphml(raw: IO[bytes], name: str, options: ReadOptions) -> EdgeTable:
    def described(element: Element) -> dict[str, Any]:
        data = element.findall("data")
        # yEd keeps a label inside its drawing.
        drawn = (x.text.split() for each in data for x in each.iter("NodeLabel") if x.text)
        own = decode(element.tag, ((x.get("key"), x.text) for x in data if not len(x)))
        return {LABEL: " ".join(next(filter(None, drawn), ())) or None} | own

    with read_as(name, "GraphML"):
        root, top = _parse(raw, name, options)
        if any(element.tag in ("hyperedge", "locator") for element in top.iter()):
            raise ValueError("it has a hyperedge, or a graph that another file holds")
        keys = ((key, key.get("for", "all")) for key in root.findall("key"))
        decode = _decoder(keys, "attr.name", "attr.type")
        nodes = [(node.attrib["id"], described(node)) for node in top.iter("node")]
        links = [(edge, graph) for graph in top.iter("graph") for edge in graph.findall("edge")]
        edges = [(x.attrib["source"], x.attrib["target"], described(x)) for x, _ in links]
        kinds = {x.get("directed", graph.get("edgedefault")) for x, graph in links}
        table = network_table(name, nodes, edges, kinds <= {"directed", "true", "1"})
        return replace(table, is_hierarchy=described(top).get(HIERARCHY_MARK) is True)


def read_gexf(raw: IO[bytes], name: str, options: ReadOptions) -> EdgeTable:
    def described(element: Element, inline: str, unless: str | None = None) -> dict[str, Any]:
        texts = ((x.get("for"), x.get("value")) for x in element.iterfind("attvalues/attvalue"))
        own, given = decode(element.tag, texts), element.get(inline)
        return own | {inline: given} if given and given != unless else own

    with read_as(name, "GEXF"):
        _, graph = _parse(raw, name, options)
        groups, links = graph.findall("attributes"), list(graph.iter("edge"))
        decode = _decoder(((key, x.attrib["class"]) for x in groups for key in x), "title", "type")
        nodes = [(x.attrib["id"], described(x, LABEL, x.get("id"))) for x in graph.iter("node")]
        edges = [(x.attrib["source"], x.attrib["target"], described(x, "weight")) for x in links]
        kinds = {edge.get("type", graph.get("defaultedgetype")) for edge in links}
    return network_table(name, nodes, edges, kinds == {"directed"})


def _parse(raw: IO[bytes], name: str, options: ReadOptions) -> tuple[Element, Element]:
    """The root and its graph, without namespaces."""
    parser = XMLParser(encoding=options.encoding if "encoding" in options.changed() else None)
    root = fromstring(whole_bytes(raw, name, growth=25).lstrip(), parser)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if len(graphs := root.findall("graph")) != 1:
        raise ValueError(f"it holds {len(graphs)} graphs, and each needs a file of its own")
    return root, graphs[0]


def _decoder(keys: Iterable[tuple[Element, str]], titled: str, typed: str) -> Callable[..., dict]:
    """Gives an element's attributes from their texts. `keys` declares each, for a tag or "all"."""
    declared, defaults = {}, defaultdict[str, dict](dict)
    for key, owner in keys:
        title, kind = key.get(titled, key.attrib["id"]), key.get(typed, "").lower()
        for tag in ("graph", "node", "edge") if owner == "all" else (owner,):
            declared[tag, key.attrib["id"]] = title, kind
            if (default := key.findtext("default", "")).strip():
                defaults[tag][title] = _value(default, kind)

    def decode(tag: str, texts: Iterable[tuple[str, str | None]]) -> dict[str, Any]:
        found = defaultdict[str, list](list)  # A value that changes over time is given often.
        for key, text in texts:
            title, kind = declared.get((tag, key), (key, ""))
            found[title] += [_value(text, kind)] if text else []
        return defaults[tag] | {key: x if x[1:] else x[0] for key, x in found.items() if x}

    return decode


def _value(text: str, kind: str) -> Any:
    if kind.startswith("list"):
        # GEXF 1.3 writes [a, "b, c"], and its forerunners a|b.
        item = r"""\s*("[^"]*"|'[^']*'|[^,]+)""" if text.startswith("[") else r"[^|,;]+"
        items = re.findall(item, text.removeprefix("[").removesuffix("]"))
        return [_value(each.strip(" \"'"), kind.removeprefix("list")) for each in items]
    if kind in ("boolean", "bool"):
        return text.strip().lower() in ("true", "1")
    if kind in ("int", "integer", "long", "short", "byte", "biginteger"):
        return int(text)
    return float(text) if kind in ("float", "double", "bigdecimal") else text
