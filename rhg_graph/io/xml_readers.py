"""GraphML and GEXF. NetworkX drops nested graphs, and refuses much of what Gephi writes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import IO, Any
from xml.etree.ElementTree import Element, XMLParser, fromstring

from rhg_graph.core.nodes import LABEL
from rhg_graph.io.edge_tables import EdgeTable, whole_bytes
from rhg_graph.io.formats import ReadOptions
from rhg_graph.io.graph_objects import network_table
from rhg_graph.io.graph_writers import HIERARCHY_MARK
from rhg_graph.io.opening import read_as


def read_graphml(raw: IO[bytes], name: str, options: ReadOptions, rated: bool) -> EdgeTable:
    def described(element: Element) -> dict[str, Any]:
        data = element.findall("data")
        # yEd keeps a label inside its drawing.
        drawn = (x.text.split() for each in data for x in each.iter("NodeLabel") if x.text)
        own = keys.values(element.tag, ((x.get("key"), x.text) for x in data if not len(x)))
        return {LABEL: " ".join(next(filter(None, drawn), ())) or None} | own

    with read_as(name, "GraphML"):
        root, top = _parse(raw, name, options)
        if any(element.tag in ("hyperedge", "locator") for element in top.iter()):
            raise ValueError("it has a hyperedge, or a graph that another file holds")
        keys = _Keys(((x, x.get("for", "all")) for x in root.findall("key")), "attr.name", "attr.")
        nodes = [(node.attrib["id"], described(node)) for node in top.iter("node")]
        links = [(edge, graph) for graph in top.iter("graph") for edge in graph.findall("edge")]
        edges = [(x.attrib["source"], x.attrib["target"], described(x)) for x, _ in links]
        kinds = {x.get("directed", graph.get("edgedefault")) for x, graph in links}
        table = network_table(name, nodes, edges, kinds <= {"directed", "true", "1"})
        return replace(table, is_hierarchy=described(top).get(HIERARCHY_MARK) is True)


def read_gexf(raw: IO[bytes], name: str, options: ReadOptions, rated: bool) -> EdgeTable:
    def described(element: Element, inline: str, unless: str | None = None) -> dict[str, Any]:
        texts = ((x.get("for"), x.get("value")) for x in element.iterfind("attvalues/attvalue"))
        own, given = keys.values(element.tag, texts), element.get(inline)
        return own | {inline: given} if given and given != unless else own

    with read_as(name, "GEXF"):
        _, graph = _parse(raw, name, options)
        groups, links = graph.findall("attributes"), list(graph.iter("edge"))
        keys = _Keys(((key, x.get("class", "node")) for x in groups for key in x), "title", "")
        nodes = [(x.attrib["id"], described(x, LABEL, x.get("id"))) for x in graph.iter("node")]
        edges = [(x.attrib["source"], x.attrib["target"], described(x, "weight")) for x in links]
        kinds = {edge.get("type", graph.get("defaultedgetype")) for edge in links}
    return network_table(name, nodes, edges, kinds == {"directed"})


def _parse(raw: IO[bytes], name: str, options: ReadOptions) -> tuple[Element, Element]:
    """The root and its graph, without namespaces."""
    parser = XMLParser(encoding=options.encoding if "encoding" in options.changed() else None)
    root = fromstring(whole_bytes(raw, name, growth=20).lstrip(), parser)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if len(graphs := root.findall("graph")) != 1:
        raise ValueError(f"it holds {len(graphs)} graphs, and each needs a file of its own")
    return root, graphs[0]


class _Keys:
    """The attributes that a file declares, each for its nodes, its edges, or all."""

    def __init__(self, keys: Iterable[tuple[Element, str]], titled: str, prefix: str) -> None:
        self._declared: dict[tuple[str, str], tuple[str, str]] = {}
        self._defaults: dict[str, dict[str, Any]] = defaultdict(dict)
        for key, owner in keys:
            title, kind = key.get(titled, key.attrib["id"]), key.get(f"{prefix}type", "").lower()
            for tag in ("graph", "node", "edge") if owner == "all" else (owner,):
                self._declared[tag, key.attrib["id"]] = title, kind
                if (default := key.findtext("default", "")).strip():
                    self._defaults[tag][title] = _value(default, kind)

    def values(self, tag: str, texts: Iterable[tuple[Any, str | None]]) -> dict[str, Any]:
        """An attribute that changes over time becomes the list of its values."""
        found = defaultdict(list)
        for key, text in texts:
            title, kind = self._declared.get((tag, key), (key, ""))
            if text:
                found[title].append(_value(text, kind))
        return self._defaults[tag] | {key: x if x[1:] else x[0] for key, x in found.items()}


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
