"""The formats of networks, other than those in XML."""

import io
import json
import re
from dataclasses import replace
from typing import IO, Any

import networkx as nx
from scipy import sparse
from scipy.io import mminfo, mmread

from rhg_graph.core.names import clean_name, shown
from rhg_graph.core.nodes import LABEL
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.cells import readings
from rhg_graph.io.columns import SIDES
from rhg_graph.io.edge_tables import Edge, EdgeTable, check_size, network_table, numbered_table
from rhg_graph.io.formats import ReadOptions
from rhg_graph.io.opening import read_as, whole_text

_GML_TOKEN = re.compile(r'"[^"]*"|#.*|\bgraph\s*\[|(?<!\S)[-+]?(?:\d+[eE][-+]?\d+|NaN|Inf)\b')
_GML_TRAIT = re.compile(r'"[^"]*"|#.*|\b(directed|multigraph)\s+(\d)')
_REAL = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_PAJEK_CELL = re.compile(r'"(.*?)"(?=\s|$)|(\S+)')


def read_gml(raw: IO[bytes], name: str, options: ReadOptions) -> EdgeTable:
    text = whole_text(raw, name, options.encoding, growth=25)
    with read_as(name, "GML"):
        graph = nx.parse_gml(_GML_TOKEN.sub(_for_networkx, text).split("\n"), label=None)
    declared = {trait: value != "0" for trait, value in reversed(_GML_TRAIT.findall(text))}
    edges, is_directed = list(graph.edges(data=True)), declared.get("directed", False)
    table = _keyed_by_label(name, graph.nodes, edges, is_directed)
    return replace(table, is_multigraph=declared.get("multigraph", False))


def _for_networkx(token: re.Match[str]) -> str:
    """It reads 5e-05 as 5, trips on a string of several lines, and refuses a repeated edge.

    Unless the graph is directed, it also forgets which way an edge was listed.
    """
    text = token[0]
    if text[0] in '"#':
        return re.sub(r"\s*\n\s*", " ", text) if text[0] == '"' else ""
    return "graph [ multigraph 1 directed 1 " if text[0] == "g" else f"{float(text):.17e}".upper()


def read_pajek(raw: IO[bytes], name: str, options: ReadOptions) -> EdgeTable:
    """NetworkX would merge vertices of one label, and take a second section's title for an edge."""
    lines = map(str.strip, whole_text(raw, name, options.encoding, growth=60).split("\n"))
    sections = re.split(r"^\*", "\n".join(x for x in lines if x and x[0] != "%"), flags=re.M)[1:]
    vertices: dict[str, dict[str, Any]] = {}
    edges, kinds, count = [], set(), 0
    with read_as(name, "Pajek"):
        for title, *body in (section.strip().split("\n") for section in sections):
            kind, *counts = title.lower().split()
            if kind == "vertices" and not count:
                check_size(name, count := int(counts[0]), 0)
                vertices = dict(map(_pajek_vertex, body))
            elif kind in ("edges", "arcs", "edgeslist", "arcslist"):
                kinds |= {kind[:4]} if body else set()
                edges += [x for line in body for x in _pajek_edges(line, kind.endswith("list"))]
            elif kind != "network":
                raise ValueError(f"the section *{kind} is not supported here")
        if not edges:
            raise ValueError("it has no edges")
        # Vertices need not be listed, unless they are numbered from 0 or with gaps.
        if len(vertices) < count and all(0 < int(number) <= count for number in vertices):
            vertices = {str(number): {} for number in range(1, count + 1)} | vertices
        if strays := {end for edge in edges for end in edge[:2] if end not in vertices}:
            raise ValueError(f"an edge names the vertex {min(strays)}, which is not declared")
    return _keyed_by_label(name, vertices, edges, kinds == {"arcs"})


def _pajek_vertex(line: str) -> tuple[str, dict[str, Any]]:
    """A number, a label, up to three coordinates, perhaps a shape, then titles and values."""
    number, *cells = (quoted or bare for quoted, bare in _PAJEK_CELL.findall(line))
    if not number.isdigit():
        raise ValueError("a vertex does not start with its number")
    own: dict[str, Any] = {LABEL: cells.pop(0)} if cells else {}
    for axis in "xyz":
        if cells and readings(cells[0]):
            own[axis] = next(iter(readings(cells.pop(0)).values()))
    cells = ["shape"] * (len(cells) % 2) + cells
    return number, dict(zip(cells[::2], cells[1::2], strict=True)) | own


def _pajek_edges(line: str, is_list: bool) -> list[Edge]:
    first, *rest = line.split()
    if not rest and not is_list:
        raise ValueError(f"{shown(line)} is not an edge")
    # Where the weight is left out, a word such as `c` for the colour may follow.
    if is_list or len(rest) == 1 or (rest[1].isalpha() and len(rest) > 2):
        return [(first, other, {}) for other in (rest if is_list else rest[:1])]
    return [(first, rest[0], {"weight": rest[1]})]


def read_mtx(raw: IO[bytes], name: str, options: ReadOptions) -> EdgeTable:
    """Nodes are numbered from 1, as in the file. A matrix that is not square has two sides."""
    # Network Repository's files begin with one % too few.
    text = re.sub(r"\A\s*%+\s*", "%%", whole_text(raw, name, options.encoding, growth=10))
    data = text.encode() + b"\n"
    with read_as(name, "Matrix Market"):
        height, width, entries, layout, field, symmetry = mminfo(io.BytesIO(data))
        has_sides = height != width or bool(options.bipartite)
        check_size(name, height + width * has_sides, entries)
        if entries > len(data) or b"\0" in data or field == "complex":
            raise ValueError("it is cut short, or its entries are not real numbers")
        # SciPy stops reading a line where it stops making sense, so 2,5 would be 2.
        value = {"pattern": "", "integer": r"[-+]?\d+(\.0*)?"}.get(field, _REAL)
        entry = r"\d++[ \t]++\d++(?!\S)[ \t]*+" * (layout == "coordinate") + value
        body = re.sub(r"\A(\s*%.*\n)*+\s*.*", "", text)
        if fault := re.search(rf"^(?![ \t]*+({entry})?[ \t]*$).+", body, re.M):
            hint = "; decimals take a point" * ("," in fault[0])
            raise ValueError(f"{shown(fault[0])} is not an entry of type {field}{hint}")
        matrix = sparse.coo_array(mmread(io.BytesIO(data)), dtype=float)
    is_mirrored = symmetry != "general" and not has_sides
    if is_mirrored and layout == "coordinate":
        # SciPy puts the mirror images after the entries that the file lists.
        listed = matrix.data[:entries], (matrix.row[:entries], matrix.col[:entries])
        matrix = sparse.coo_array(listed, shape=matrix.shape)
    elif is_mirrored:
        matrix = sparse.tril(matrix, format="coo")
    matrix.eliminate_zeros()
    sides = zip(SIDES, (height, width), strict=True) if has_sides else ()
    properties = {f"{s}:{n + 1}": {"side": s} for s, size in sides for n in range(size)}
    names = list(properties) or [str(number + 1) for number in range(height)]
    numbers = None if field == "pattern" else matrix.data
    table = numbered_table(name, names, matrix.row, matrix.col + height * has_sides, numbers)
    table = replace(table, properties=properties, directed=False if is_mirrored else None)
    return table.remarking(f"{height:,} by {width:,}", *["two sides, left: and right:"] * has_sides)


def read_sif(raw: IO[bytes], name: str, options: ReadOptions) -> EdgeTable:
    """A node, a kind of link, and its targets. Names may hold spaces if the file has tabs."""
    lines = [x.strip() for x in whole_text(raw, name, options.encoding, growth=60).split("\n")]
    separator = "\t" if any("\t" in line for line in lines) else None
    rows = [list(filter(None, map(clean_name, line.split(separator)))) for line in lines]
    if short := next((number for number, row in enumerate(rows, 1) if len(row) == 2), None):
        raise InputError(
            f"{name}, line {short}: SIF needs a node, a kind of link and a target. "
            f"If this is a table of edges, pass {argument('format', 'table')}."
        )
    edges: list[Edge] = [(row[0], target, {}) for row in rows for target in row[2:]]
    return network_table(name, {row[0]: {} for row in rows if row}.items(), edges, None)


def read_links(raw: IO[bytes], name: str, options: ReadOptions) -> EdgeTable:
    """NetworkX's and D3's nodes and links, or Cytoscape's elements."""
    text = whole_text(raw, name, options.encoding, growth=20)
    with read_as(name, "node-link JSON"):
        data = json.loads(text)
        nodes, links = data.get("nodes", []), data.get("links") or data.get("edges")
        if found := data.get("elements"):
            groups = [found] if isinstance(found, list) else found.values()
            found = [element["data"] for group in groups for element in group]
            links = [own for own in found if "source" in own and "target" in own]
            nodes = [own for own in found if not ("source" in own and "target" in own)]
        if not links or not all("source" in link and "target" in link for link in links):
            raise ValueError("it needs links or edges, each with a source and a target")
        ids = [node.pop("id", at) for at, node in enumerate(nodes)]
        ends = {link[end] for link in links for end in ("source", "target")}
        # D3's links may also give 7 for "7", or their nodes' positions or names.
        numbers = [int(each) if str(each).isdecimal() else each for each in ids]
        ways = ids, numbers, range(len(ids)), [node.get("name") for node in nodes]
        keys = next((keys for keys in ways if ends <= set(keys) and len(set(keys)) == len(ids)), ())
        if nodes and not keys:
            raise ValueError("its links do not name its nodes by ids of their own")
        id_of = dict(zip(keys, ids, strict=True)) or {end: end for end in ends}
        edges = [(id_of[link.pop("source")], id_of[link.pop("target")], link) for link in links]
        table = network_table(name, list(zip(ids, nodes, strict=True)), edges, data.get("directed"))
        return replace(table, is_multigraph=data.get("multigraph") is True)


def _keyed_by_label(name: str, nodes: Any, edges: list[Edge], directed: bool) -> EdgeTable:
    """These formats number their nodes, and keep their names as labels, which may repeat."""
    labels = {node: str(own[LABEL]) for node, own in nodes.items() if LABEL in own}
    if len(set(map(clean_name, labels.values())) - {""}) == len(nodes):
        nodes = {str(own.pop(LABEL)): own for own in nodes.values()}
        edges = [(labels[first], labels[second], own) for first, second, own in edges]
    return network_table(name, nodes.items(), edges, directed)
