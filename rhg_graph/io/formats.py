"""The formats that graphs come in, how a file's format is known, and the options of reading.

A reader is a function of the open file, its name, the options, and whether the rows are rated
pairs. It returns an `EdgeTable`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ijson

from rhg_graph.core.folders import typed_path
from rhg_graph.core.options import Method, Options, option
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.opening import label, open_with_start, unpacked_name

if TYPE_CHECKING:
    from rhg_graph.io.edge_tables import EdgeTable

TABLE = "table"

_OF_COLUMNS = ("columns", "bipartite")
_OF_TEXT = ("separator", "header", "comments")


@dataclass(frozen=True)
class Format(Method):
    """Patterns tell its `start`, or its JSON `keys`. One that `has_columns` may also be text."""

    extensions: tuple[str, ...] = ()
    start: str | None = None
    keys: str | None = None
    has_columns: bool = False


def _network(reader: str, title: str, start: str | None, *extensions: str, **more: Any) -> Format:
    code = reader if ":" in reader else f"network_readers:{reader}"
    return Format(f"io.{code}", title, extensions=extensions, start=start, **more)


def _table(code: str, title: str, start: str | None, *extensions: str) -> Format:
    takes = _OF_COLUMNS + _OF_TEXT * code.startswith("delimited")
    return Format(f"io.{code}", title, takes, extensions=extensions, start=start, has_columns=True)


_ontology = partial(_network, takes=("relations",))

_XML = r"(?:<\?.*?\?>|<!.*?>|\s)*+"
_GML = r'((creator|version|#)[^\n]*\n\s*)*graph\s*\[\s+\w+\s*["\d\[]'
_KONECT = r"%\s*(sym|asym|bip)\b[^\n]*\n\s*(%[^\n]*\n\s*)*\d+\s+\d"
_PYTHON_ROW = r"[(\[]('[^'\n]*'|\d+), [^][()\t\n]*[])],?\s*\n"
_TRIPLE = r'(<\w+:[^\s>]*>|_:\S+)\s+<\w+:[^\s>]*>\s*[<"_][^\n]*\.\s*(\n|\Z)'
_TURTLE = rf"(#[^\n]*\n\s*)*+(@?(prefix\s+\S*:|base\s)\s*<\S*>|{_TRIPLE})"
_OBO = r"(![^\n]*\n\s*)*+(format-version:|\[Term\]\s*\n)"
_NODE_LINK = r"^(nodes\.item|(links|edges)\.item\.source|multigraph|elements\.(\w+\.)?item\.data)$"

FORMATS = {
    TABLE: _table(
        "delimited:read_delimited", "a table", None, ".csv", ".tsv", ".edges", ".edgelist"
    ),
    "neo4j": _table("delimited:read_delimited", "neo4j-admin CSV", r"[^\n]*:START_ID\b"),
    "json": _table(
        "record_readers:read_json",
        "JSON",
        r'\[\s*(\{\s*"|\[\s*["\d])|[\[{]\s*\n',
        ".json",
    ),
    "jsonl": _table(
        "record_readers:read_json_lines",
        "JSON Lines",
        r'\{\s*"[^"\n]*"\s*:|\[("|\d+,)[^\n]*\]\s*(\n|\Z)',
        ".jsonl",
        ".ndjson",
    ),
    "parquet": _table("record_readers:read_parquet", "Parquet", "PAR1[\0-\x1f]", ".parquet"),
    "graphml": _network("xml_readers:read_graphml", "GraphML", rf"{_XML}<graphml\b", ".graphml"),
    "gexf": _network("xml_readers:read_gexf", "GEXF", rf"{_XML}<gexf\b", ".gexf"),
    "gml": _network("read_gml", "GML", _GML, ".gml"),
    "pajek": _network(
        "read_pajek", "Pajek", r"((%|\*network\b)[^\n]*\n\s*)*\*vertices\s+\d", ".net", ".paj"
    ),
    "mtx": _network(
        "read_matrix_market", "Matrix Market", r"%+\s*MatrixMarket\b", ".mtx", takes=("bipartite",)
    ),
    "konect": _network("read_konect", "KONECT", _KONECT, takes=_OF_COLUMNS + _OF_TEXT),
    "sif": _network("read_sif", "SIF", None, ".sif"),
    "nodelink": _network("read_node_link", "node-link JSON", None, ".cyjs", keys=_NODE_LINK),
    "obo": _ontology("ontology_readers:read_obo", "OBO", _OBO, ".obo"),
    "obographs": _ontology(
        "ontology_readers:read_obo_graphs", "OBO Graphs", None, keys=r"^graphs\.item\.(nodes|meta)$"
    ),
    "rdf": _ontology(
        "rdf_reader:read_rdf",
        "RDF",
        rf"{_XML}<rdf:RDF\b|{_TURTLE}",
        *(".owl", ".rdf", ".rdfs", ".skos", ".ttl", ".nt", ".jsonld"),
        # Articles and other documents have an @context too.
        keys=r"^@graph$|^item\.http.*@id$|(?s:^(item\.)?@.*\b(subClassOf|broader|narrower)$)",
    ),
}
# NetworkX's and igraph's, which only the extension tells from a table.
_ADJACENCY_LISTS = (".adjlist", ".lgl")
# Reading any of these as a table would give a graph of its syntax.
_UNREAD = {
    "XML or HTML": r"""<[?!][\w-]|<[\w:]+(\s+[\w:]+=["']|>\s*\n|><)""",
    "Graphviz's DOT": r"(strict\s+)?(di)?graph\b[^\n{]*\{(?!\}|')",
    "printed Python values": rf"\{{'[^'\n]*': |\[\([^\n]*\), \(|{_PYTHON_ROW}",
    "GDF": r"nodedef>",
    "UCINET's DL": r"dl\s+n\w?\s*=",
    "DIMACS": r"(c\b[^\n]*\n)*p\s+\w+\s+\d+\s+\d+",
    "a spreadsheet or another archive": "PK\x03\x04",
}


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    """How to read a file of edges. What is None is taken from the file, if that leaves no doubt."""

    format: str | None = option(
        None, "Default: what the extension or the first line says.", choices=FORMATS
    )
    columns: Any = option(
        None, "The two names and perhaps the weight, as A,B[,WEIGHT]: titles, or numbers from 1."
    )
    separator: str | None = option(
        None, "What parts a table's cells: one character, tab, or space."
    )
    header: bool | None = option(None, "Whether a table's first row names its columns.")
    comments: bool | None = option(None, "Whether # and % start comments in a table.")
    bipartite: bool = option(
        False, "The two columns number different things; names get left: or right: in front."
    )
    relations: Any = option(
        None, "An ontology's links to follow besides is_a, such as part_of; commas part several."
    )
    encoding: str = option("utf-8", "The encoding of text files.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.columns is not None:
            listed = self.columns.split(",") if isinstance(self.columns, str) else self.columns
            if not isinstance(listed, Sequence) or len(listed) not in (2, 3):
                raise InputError(
                    f"{argument('columns')} takes two or three columns, such as 1,3 or "
                    f"from,to,flights, not {self.columns!r}."
                )
            object.__setattr__(self, "columns", tuple(str(each).strip() for each in listed))
        if self.relations is not None:
            listed = (
                self.relations.split(",") if isinstance(self.relations, str) else self.relations
            )
            if not isinstance(listed, Sequence):
                raise InputError(f"{argument('relations')} takes names, such as part_of.")
            object.__setattr__(self, "relations", tuple(str(each).strip() for each in listed))
        if self.separator is not None:
            mark = {"tab": "\t", "\\t": "\t", "space": " "}.get(self.separator, self.separator)
            if len(mark) != 1 or mark in '"\r\n':
                raise InputError(
                    f"{argument('separator')} must be one character, tab or space, not {mark!r}."
                )
            object.__setattr__(self, "separator", mark)


def format_by_extension(path: str | Path) -> str | None:
    extension = unpacked_name(path).suffix.lower()
    return next((name for name, each in FORMATS.items() if extension in each.extensions), None)


def format_by_start(text: str) -> str | None:
    known = {name: each.start for name, each in FORMATS.items() if each.start}
    return _format_by_keys(text) or _first_match(known, text)


def _format_by_keys(text: str) -> str | None:
    """Goes by the paths in the start of one JSON value, such as `nodes.item.id`, each on a line."""
    paths, is_closed = dict[str, None](), False
    try:
        # Python writes NaN, which is not JSON.
        for path, event, _ in ijson.parse(re.sub("NaN|Infinity", "0", text).encode()):
            if len(path) > 1000:  # Deep nesting would take quadratic memory.
                break
            paths[path], is_closed = None, not path and event.startswith("end")
    except (ijson.JSONError, ValueError, ArithmeticError):
        if is_closed:  # Another value follows, as in JSON Lines.
            return None
    keys = "\n".join(paths)
    return next((n for n, x in FORMATS.items() if x.keys and re.search(x.keys, keys, re.M)), None)


def choose_format(path: str | Path, text: str) -> str:
    """The format of the file that starts with `text`."""
    if unpacked_name(path).suffix.lower() in _ADJACENCY_LISTS:
        raise InputError(
            f"{label(path)} is named as an adjacency list, whose rows are not edges. "
            f"Save it as an edge list, or if it is one, pass {argument('format', TABLE)}."
        )
    named, found = format_by_extension(path), format_by_start(text)
    # Plain edge lists are also called .net, and JSON Lines is often called .json.
    if named in (None, TABLE, "pajek") or (found and FORMATS[named].has_columns):
        if not found and (other := _first_match(_UNREAD, text)):
            raise InputError(
                f"{label(path)} looks like {other}, which cannot be read as edges. "
                f"Convert it to CSV, or if it is a table, pass {argument('format', TABLE)}."
            )
        return found or TABLE
    return named


def _first_match(patterns: dict[str, str], text: str) -> str | None:
    start, flags = text.lstrip(), re.IGNORECASE | re.DOTALL
    return next((name for name, each in patterns.items() if re.match(each, start, flags)), None)


def read_table(path: str | Path, options: ReadOptions, *, rated: bool = False) -> "EdgeTable":
    """The rows of a file in any of the formats. With `rated`, each must have its number."""
    name = label(path)
    with open_with_start(path, options.encoding) as (raw, start):
        kind = options.format or choose_format(path, start)
        chosen = FORMATS[(kind == "json" and _format_by_keys(start)) or kind]
        if rated and not chosen.has_columns:
            raise InputError(f"{name} is {chosen.summary}, not a table of rated pairs.")
        for key in options.changed():
            if key not in ("format", "encoding", *chosen.takes):
                raise InputError(
                    f"{argument(key)} does not apply to {chosen.summary}. Leave it out."
                )
        table = chosen.run(raw, name, options, rated)
    return replace(table, remarks=(f"read as {chosen.summary}", *table.remarks))


def is_network(path: str | Path, encoding: str) -> bool:
    """Whether the file can hold nothing but a graph."""
    if not typed_path(path).is_file():
        return False
    kind = format_by_extension(path)
    # A zip of several files is a corpus.
    if kind == "json" or (kind is None and Path(path).suffix.lower() != ".zip"):
        with open_with_start(path, encoding) as (_, start):
            kind = format_by_start(start)
    return kind is not None and not FORMATS[kind].has_columns
