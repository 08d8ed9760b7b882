"""The backup file: gzipped JSON, one object a line.

    {"rhg_graph_backup": 2, "settings": {...}, "labels": [...]}     the Graph node
    {"nodes": [{"labels": [...], "properties": {...}}, ...]}        numbered from 0
    {"type": "BPMI", "edges": [[source, target, {...}], ...]}       -1 is the Graph node
    {"end": {"nodes": N, "edges": M, "sha256": "..."}}              of all the lines before

Version 1 has neither the last line nor the Graph node's labels and relationships.
"""

import gzip
import hashlib
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from rhg_graph.core.names import shown
from rhg_graph.errors import InputError
from rhg_graph.store.backup_lines import (
    LONGEST_LINE,
    USUAL_LINE,
    DamageError,
    Lines,
    is_name,
    is_properties,
    is_value,
    require,
)
from rhg_graph.store.backup_version1 import Evidence
from rhg_graph.store.batches import EDGE_BATCH, NODE_BATCH
from rhg_graph.store.catalogue import check_format, check_name

GRAPH_NODE = -1

_MARK = "rhg_graph_backup"
_VERSION = 2
_encode = json.JSONEncoder(separators=(",", ":")).encode


def is_backup(path: Path) -> bool:
    """Whether the file starts as a backup of any version does. It need not be whole."""
    start = f'{{"{_MARK}"'.encode()
    try:
        with gzip.open(path) as file:
            return file.read(len(start)) == start
    except (OSError, EOFError, zlib.error):
        return False


class Writer:
    """Takes every node, then every edge. It refuses whatever `Reader` would."""

    def __init__(self, file: BufferedIOBase, settings: dict[str, Any], labels: list[str]) -> None:
        self._file = file
        self._digest = hashlib.sha256()
        self._counts = {"nodes": 0, "edges": 0}
        # By the relationships' type, with the nodes under None.
        self._waiting: dict[str | None, list[str]] = defaultdict(list)
        self._lengths: dict[str | None, int] = defaultdict(int)
        header = {_MARK: _VERSION, "settings": settings, "labels": labels}
        self._write(_checked_text(header, settings, "The Graph node"))

    def add_node(self, labels: list[str], properties: dict[str, Any]) -> None:
        key = "word" if "word" in properties else "index"
        owner = f"The node with {key} {properties[key]!r}" if key in properties else "A node"
        node = {"labels": labels, "properties": properties}
        self._add(None, _checked_text(node, properties, owner))
        self._counts["nodes"] += 1

    def add_edge(self, kind: str, source: int, target: int, properties: dict[str, Any]) -> None:
        if None in self._waiting:
            self._flush(None)
        edge = (source, target, properties)
        self._add(kind, _checked_text(edge, properties, f"A relationship of type {kind}"))
        self._counts["edges"] += 1

    def finish(self) -> None:
        for kind in list(self._waiting):
            self._flush(kind)
        self._write(_encode({"end": self._counts | {"sha256": self._digest.hexdigest()}}))

    def _add(self, kind: str | None, text: str) -> None:
        is_full = len(self._waiting[kind]) == (EDGE_BATCH if kind else NODE_BATCH)
        if is_full or (self._waiting[kind] and self._lengths[kind] + len(text) > USUAL_LINE):
            self._flush(kind)
        self._waiting[kind].append(text)
        self._lengths[kind] += len(text) + 1

    def _flush(self, kind: str | None) -> None:
        start = f'"type":{_encode(kind)},"edges"' if kind else '"nodes"'
        self._write(f"{{{start}:[{','.join(self._waiting.pop(kind))}]}}")
        del self._lengths[kind]

    def _write(self, text: str) -> None:
        line = text.encode() + b"\n"
        self._digest.update(line)
        self._file.write(line)


def _checked_text(item: Any, properties: dict[str, Any], owner: str) -> str:
    for key, value in properties.items():
        if not is_value(value):
            raise InputError(
                f"{owner} has {key} = {shown(str(value))}, but a backup holds only numbers, text, "
                "booleans and lists of those. Convert it with toString(), or remove it."
            )
    text = _encode(item)
    # What is left of a line holds the type, which may be thousands of characters long.
    if len(text) > (longest := LONGEST_LINE - USUAL_LINE):
        key = max(properties, key=lambda key: len(_encode(properties[key])))
        raise InputError(
            f"{owner} takes more than the {longest >> 20} MiB that a backup allows it. "
            f"Shorten its {key}, or remove that."
        )
    return text


class Reader:
    """A backup's header, and then its batches. The file is whole only once they have all come."""

    def __init__(self, file: BufferedIOBase, name: str) -> None:
        self._lines, self._name = Lines(file), name
        self.nodes = self.edges = 0
        self.doubt: str | None = None
        try:
            [header] = self._lines.read()
            self._version, self.settings = header[_MARK], header["settings"]
            check_name(self.settings["name"])
        except (gzip.BadGzipFile, ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"{name} was not written by `rhg-graph backup`, or its first line is damaged."
            ) from error
        if type(self._version) is int and self._version > _VERSION:
            raise InputError(
                f"{name} is a backup of version {self._version}. Upgrade rhg-graph to read it."
            )
        self.labels = header.get("labels", [])
        with self._naming_damage():
            require(type(self._version) is int and self._version > 0, "it gives no version")
            require(self._version > 1 or "labels" not in header, "it gives the wrong version")
            require(_is_node(self.labels, self.settings), "it holds what Neo4j cannot")
        check_format(self.settings)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        with self._naming_damage():
            yield from self._unmarked() if self._version == 1 else self._marked()

    def _marked(self) -> Iterator[dict[str, Any]]:
        while True:
            digest = self._lines.digest.hexdigest()
            batch = next(self._lines.read(), None)
            if batch is None:
                raise DamageError("the file is cut short there, before its end mark")
            if "end" in batch:
                break
            yield self._checked(batch, GRAPH_NODE)
        end = {"nodes": self.nodes, "edges": self.edges, "sha256": digest}
        require(batch == {"end": end}, "earlier lines are missing, repeated, moved or changed")
        require(next(self._lines.read(), None) is None, "it follows the end mark")

    def _unmarked(self) -> Iterator[dict[str, Any]]:
        evidence = Evidence(self.settings)
        while True:
            before = self._lines.number
            for part in self._lines.read(in_parts=True):
                evidence.add(self._checked(part, 0))
                yield part
            if self._lines.number == before:
                break
            evidence.end_line(self._lines.line_digest.digest())
        self.doubt = evidence.doubt()

    def _checked(self, batch: dict[str, Any], lowest: int) -> dict[str, Any]:
        if batch.keys() == {"nodes"}:
            nodes = batch["nodes"]
            require(not self.edges, "nodes follow relationships")
            require(type(nodes) is list and len(nodes) <= NODE_BATCH, "it is no batch of nodes")
            for node in nodes:
                is_whole = type(node) is dict and node.keys() == {"labels", "properties"}
                require(is_whole and _is_node(**node), "a node holds what Neo4j cannot")
            self.nodes += len(nodes)
            return batch
        require(batch.keys() == {"type", "edges"}, "it is no batch of nodes or relationships")
        edges = batch["edges"]
        is_batch = is_name(batch["type"]) and type(edges) is list and 0 < len(edges) <= EDGE_BATCH
        require(is_batch, "it is no batch of relationships")
        numbers = range(lowest, self.nodes)
        for edge in edges:
            require(type(edge) is list and len(edge) == 3, "a relationship is malformed")
            source, target, properties = edge
            joins = type(source) is type(target) is int and source in numbers and target in numbers
            require(joins, "a relationship joins nodes that the file lacks")
            require(is_properties(properties), "a relationship holds what Neo4j cannot")
        self.edges += len(edges)
        return batch

    @contextmanager
    def _naming_damage(self) -> Iterator[None]:
        try:
            yield
        except DamageError as error:
            raise InputError(
                f"{self._name} is damaged at line {self._lines.number:,}: {error}. "
                "Nothing was changed. Get a fresh copy."
            ) from error


def _is_node(labels: Any, properties: Any) -> bool:
    return type(labels) is list and all(map(is_name, labels)) and is_properties(properties)
