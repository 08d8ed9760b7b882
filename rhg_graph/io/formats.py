"""The formats that graphs come in, how a file's format is known, and the options of reading.

A reader of a format that `has_columns` is one of `table_readers`. Any other is a function of the
open file, its name and the options, and returns an `EdgeTable`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import partial
from pathlib import Path
from typing import Any

import ijson

from rhg_graph.core.folders import typed_path
from rhg_graph.core.options import Method, Options, option
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.opening import label, open_with_start, unpacked_name

TABLE, TEXT = "table", "text"
SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}

_OF_COLUMNS = ("columns", "unit", "bipartite", "header")
_OF_TEXT, _OF_SHEETS = (*_OF_COLUMNS, "separator", "comments"), (*_OF_COLUMNS, "sheet")


class StoredPairs(StrEnum):
    """What becomes of the weight of a pair that is stored already, and comes again."""

    ADD = auto()
    REPLACE = auto()
    MIRROR = auto()


@dataclass(frozen=True)
class Format(Method):
    """Patterns tell its `start`, or its JSON `keys`. One that `has_columns` may also be text."""

    extensions: tuple[str, ...] = ()
    start: str | None = None
    keys: str | None = None
    has_columns: bool = False


def reader(code: str, title: str, start: str | None, *extensions: str, **more: Any) -> Format:
    return Format(f"io.{code}", title, extensions=extensions, start=start, **more)


_table = partial(reader, takes=_OF_COLUMNS, has_columns=True)
_delimited = partial(_table, "delimited:read_delimited", takes=_OF_TEXT)
_ontology = partial(reader, takes=("relations",))

_XML = r"(?:<\?.*?\?>|<!.*?>|\s)*+"
_GML = r'((creator|version|#)[^\n]*\n\s*)*graph\s*\[\s+\w+\s*["\d\[]'
_KONECT = r"%\s*(sym|asym|bip)\b[^\n]*\n\s*(%[^\n]*\n\s*)*\d+\s+\d"
_RATINGS = r"\d+::\d+::[\d.]+::\d+(\s|\Z)"
_PYTHON_ROW = r"[(\[]('[^'\n]*'|\d+), [^][()\t\n]*[])],?\s*\n"
_TRIPLE = r'(<\w+:[^\s>]*>|_:\S+)\s+<\w+:[^\s>]*>\s*[<"_][^\n]*\.\s*(\n|\Z)'
_TURTLE = rf"(#[^\n]*\n\s*)*+(@?(prefix\s+\S*:|base\s)\s*<\S*>|{_TRIPLE})"
_OBO = r"(![^\n]*\n\s*)*+(format-version:|\[Term\]\s*\n)"
_LINKS = r"^(nodes\.item|(links|edges)\.item\.source|multigraph|elements\.(\w+\.)?item\.data)$"

_OBJECT = r'\{\s*"[^"\n]*"\s*:'
_JSON_LINES = rf'({_OBJECT}[^\n]*\}}|\[("|\d+,)[^\n]*\])[ \r]*\n\s*[{{[]["\d ]'
_JSON = rf'(\[\s*)?{_OBJECT}|\[\s*\[\s*("[^"]*"|\d+),'
_WORKBOOKS = ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"
_PAJEK = r"((%|\*network\b)[^\n]*\n\s*)*\*vertices\s+\d"
_MTX, _XLSX = r"%+\s*MatrixMarket\b", r"(?s)PK\x03\x04.*xl/(_rels/)?work"
# Three rows on one branch.
_STEPS = r"(?:[^\n\t,;|]|, )*\n"
_PATHS = rf"(#[^\n]*\n)*({_STEPS}){{0,2}}(\d+ - )?([^\n\t>]+ > ){_STEPS}((\d+ - )?\4{_STEPS}){{2}}"

TABLE_FORMATS = {
    TABLE: _delimited("a table", None, ".csv", ".tsv"),
    "jsonl": _table("table_readers:read_lines", "JSON Lines", _JSON_LINES, ".jsonl", ".ndjson"),
    "json": _table("table_readers:read_json", "JSON", _JSON, ".json"),
    "parquet": _table("table_readers:read_parquet", "Parquet", "PAR1[\0-\x1f]", ".parquet"),
    "excel": _table(
        "table_readers:read_workbook", "a spreadsheet", _XLSX, *_WORKBOOKS, takes=_OF_SHEETS
    ),
}
FORMATS = {
    **TABLE_FORMATS,
    "neo4j": _delimited("neo4j-admin CSV", r"[^\n]*:START_ID\b"),
    "edgelist": _delimited("an edge list", None, ".edges", ".edgelist"),
    "paths": _delimited("paths", _PATHS),
    "ncbi": reader("parent_tables:read_ncbi", "NCBI's taxonomy", r"(\d+\t\|\t){2}[a-z]"),
    "graphml": reader("xml_readers:read_graphml", "GraphML", rf"{_XML}<graphml\b", ".graphml"),
    "gexf": reader("xml_readers:read_gexf", "GEXF", rf"{_XML}<gexf\b", ".gexf"),
    "gml": reader("network_readers:read_gml", "GML", _GML, ".gml"),
    "pajek": reader("network_readers:read_pajek", "Pajek", _PAJEK, ".net", ".paj"),
    "mtx": reader("network_readers:read_mtx", "Matrix Market", _MTX, ".mtx", takes=("bipartite",)),
    "konect": reader("edge_lists:read_konect", "KONECT", _KONECT, takes=_OF_TEXT),
    "movielens": reader(
        "edge_lists:read_movielens", "MovieLens' ratings", _RATINGS, takes=("columns", "bipartite")
    ),
    "sif": reader("network_readers:read_sif", "SIF", None, ".sif"),
    "nodelink": reader("network_readers:read_links", "node-link JSON", None, ".cyjs", keys=_LINKS),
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
    "cells parted by ::": r"([\w:]+\s+)?\d+::[^\n\t,]*::|\w+::\w+::\d[\d.:]*\s*\n",
    "GDF": r"nodedef>",
    "UCINET's DL": r"dl\s+n\w?\s*=",
    "DIMACS": r"(c\b[^\n]*\n)*p\s+\w+\s+\d+\s+\d+",
    "an archive": "PK\x03\x04",
}


def _listed(name: str, given: Any) -> tuple[str, ...]:
    if not isinstance(listed := given.split(",") if isinstance(given, str) else given, Sequence):
        raise InputError(f"{name} takes a list, with commas between its items, not {given!r}.")
    return tuple(str(each).strip() for each in listed)


def _separator(name: str, given: Any) -> str:
    mark = {"\\t": "\t", **{word: mark for mark, word in SEPARATORS.items()}}.get(given, str(given))
    if len(mark) != 1 or mark in '"\r\n':
        raise InputError(f"{name} must be one character, tab or space, not {given!r}.")
    return mark


def sheet_option() -> Any:
    return option(None, "The sheet to read, if a workbook has several.", lambda _, x: str(x))


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    """How to read a file of edges. What is None is taken from the file, if that leaves no doubt."""

    format: str | None = option(
        None, "Default: what the extension or the first line says.", choices=FORMATS
    )
    columns: Any = option(None, "Two names and any weight, by title or number from 1.", _listed)
    unit: str | None = option(
        None, "A word after each weight, such as calls, to be dropped.", lambda _, x: str(x)
    )
    separator: str | None = option(None, "What parts cells: a character, tab or space.", _separator)
    header: bool | None = option(None, "Whether a table's first row names its columns.")
    comments: bool | None = option(None, "Whether # and % start comments in a table.")
    sheet: str | None = sheet_option()
    bipartite: bool | None = option(
        None, "The two columns number different things; names get left: or right: in front."
    )
    relations: Any = option(None, "Links to follow besides is_a, as in part_of,regulates.", _listed)
    encoding: str = option("utf-8", "The encoding of text files.")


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
        for path, event, _ in ijson.parse(re.sub("NaN|Infinity", "0", text).encode(), buf_size=256):
            if len(path) > 1000:  # Deep nesting would take quadratic memory.
                break
            paths[path], is_closed = None, not path and event.startswith("end")
    except (ijson.JSONError, ValueError, ArithmeticError):
        if is_closed:  # Another value follows, as in JSON Lines.
            return None
    keys = "\n".join(paths)
    return next((n for n, x in FORMATS.items() if x.keys and re.search(x.keys, keys, re.M)), None)


def choose_format(path: str | Path, text: str, asked: str | None = None) -> str:
    """The format of the file that starts with `text`. JSON may hold a table or a graph."""
    if asked:
        return (asked == "json" and _format_by_keys(text)) or asked
    if unpacked_name(path).suffix.lower() in _ADJACENCY_LISTS:
        raise InputError(
            f"{label(path)} is named as an adjacency list, whose rows are not edges. "
            f"Save it as an edge list, or if it is one, pass {argument('format', TABLE)}."
        )
    named, found = format_by_extension(path), format_by_start(text)
    # Plain edge lists are also called .net, and JSON Lines is often called .json.
    is_loose = named in ("json", "edgelist") or (named == "jsonl" and text.lstrip()[:1] == "[")
    if named in (None, TABLE, "pajek") or (found and is_loose):
        if not found and (other := _first_match(_UNREAD, text)):
            raise InputError(
                f"{label(path)} looks like {other}, a format that is not read. "
                f"Convert it to CSV, or if it is a table, pass {argument('format', TABLE)}."
            )
        return found or TABLE
    return named


def _first_match(patterns: dict[str, str], text: str) -> str | None:
    start, flags = text.lstrip(), re.IGNORECASE | re.DOTALL
    return next((name for name, each in patterns.items() if re.match(each, start, flags)), None)


def is_network(path: str | Path, encoding: str) -> bool:
    """Whether the file can hold nothing but a graph."""
    if not typed_path(path).is_file():
        return False
    kind = format_by_extension(path)
    # A zip of several files is a corpus.
    if kind == "json" or (kind is None and Path(path).suffix.lower() != ".zip"):
        with open_with_start(path, encoding) as (_, start):
            kind = format_by_start(start)
    return kind is not None and kind not in TABLE_FORMATS
