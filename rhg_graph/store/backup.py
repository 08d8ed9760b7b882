"""One named graph in one file, with whatever labels, properties and relationships users added."""

import gzip
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from uuid import uuid4

from rhg_graph.core import progress
from rhg_graph.core.folders import typed_path
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, StoreError, warn
from rhg_graph.io.opening import read_errors_named
from rhg_graph.io.writing import check_destination, written_whole
from rhg_graph.store.annotations import Guard
from rhg_graph.store.backup_file import GRAPH_NODE, Reader, Writer, is_backup
from rhg_graph.store.catalogue import FORMAT, StoredGraph, check_name, is_sound
from rhg_graph.store.connection import Connection
from rhg_graph.store.driver_errors import ConflictError
from rhg_graph.store.migrations import migrate
from rhg_graph.store.scratch import building, check_free, is_taken
from rhg_graph.store.vector_index import index_label


def backup(graph: StoredGraph, path: Path) -> None:
    target = check_destination(path)
    if target.exists() and target.stat().st_size and not is_backup(target):
        raise InputError(
            f"{path} is not a backup, so it will not be replaced. "
            f"Move it, or choose another {argument('output')}."
        )
    with (
        written_whole(path) as temporary,
        gzip.open(temporary, "wb", compresslevel=1) as file,
        graph.reading("match", "embed", "fit"),
    ):
        indexed = index_label(graph.name)
        [(own_id, labels)] = graph.run("backup/read_graph_node")
        writer, numbers = Writer(file, graph.settings, labels), {own_id: GRAPH_NODE}
        nodes = graph.connection.stream("backup/read_nodes", graph=graph.name, own_id=own_id)
        for number, (node, labels, properties) in enumerate(nodes):
            numbers[node] = number
            del properties["graph"]
            # An index belongs to the server, and so does its label.
            writer.add_node([each for each in labels if each != indexed], properties)
        left_out = _write_edges(graph, writer, numbers)
        writer.finish()
    if left_out:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in left_out.most_common())
        warn(
            f"Relationships that join {graph.name!r} to nodes outside it are not in the backup "
            f"({kinds}). Create them again after a restore."
        )


def restore(
    connection: Connection, path: Path, *, name: str | None, replace: bool, guard: Guard
) -> StoredGraph:
    with read_errors_named(str(path)), _rereadable(path) as raw:
        checked = Reader(gzip.GzipFile(fileobj=raw), str(path))
        name = check_name(checked.settings["name"] if name is None else name)
        with progress.stage("Checking the backup"):
            for _ in checked:
                pass
        if checked.doubt and is_taken(connection, name):
            raise InputError(
                f"{_doubt(path, checked)}, so it may not replace {name!r}. Restore it under "
                f"another {argument('name')} and look at it, or drop {name!r} first."
            )
        replace = replace and not checked.doubt
        check_free(connection, name, replace=replace, guard=guard)
        settings = checked.settings | {"name": name, "load_id": uuid4().hex}
        # A format that a user has spoilt comes back as it was.
        version = settings["format"] if is_sound("format", settings.get("format")) else FORMAT
        if version < FORMAT:
            settings["format"] = FORMAT
        raw.seek(0)
        with (
            building(connection, settings, replace=replace, guard=guard) as scratch,
            progress.stage("Restoring", checked.edges) as advance,
        ):
            try:
                _create(connection, scratch, Reader(gzip.GzipFile(fileobj=raw), str(path)), advance)
            except ConflictError as error:
                raise InputError(f"{path} cannot be restored. {error}") from error
            with connection.transaction() as run:
                migrate(StoredGraph(connection, {"name": scratch}, run), version)
    if checked.doubt:
        warn(f"{_doubt(path, checked)}. Unless you made those edits, get a fresh copy.")
    return StoredGraph(connection, settings)


def _doubt(path: Path, reader: Reader) -> str:
    return f"{path} is either cut short or the backup of an edited graph: {reader.doubt}"


def _write_edges(graph: StoredGraph, writer: Writer, numbers: dict[int, int]) -> Counter[str]:
    """Return how many relationships of each type have one end outside the graph."""
    left_out: Counter[str] = Counter()
    from_outside = 0
    with progress.stage("Backing up", len(numbers)) as advance:
        rows = graph.connection.stream("backup/read_edges", ids=list(numbers))
        for source, edges, arriving in rows:
            from_outside += arriving
            for kind, target, properties in edges:
                if target in numbers:
                    writer.add_edge(kind, numbers[source], numbers[target], properties)
                    from_outside -= 1
                else:
                    left_out[kind] += 1
            advance(1)
    # Naming them takes a second pass over every relationship.
    if from_outside:
        left_out.update(dict(map(tuple, graph.run("backup/from_outside", ids=list(numbers)))))
    return left_out


@contextmanager
def _rereadable(path: Path) -> Iterator[IO[bytes]]:
    """The file is read twice, to check it and to restore it, which a pipe does not allow."""
    with typed_path(path).open("rb") as file:
        if file.seekable():
            yield file
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            yield copy


def _create(
    connection: Connection, scratch: str, reader: Reader, advance: progress.Advance
) -> None:
    [(own_id,)] = connection.run("backup/write_graph_node", graph=scratch, labels=reader.labels)
    ids = {GRAPH_NODE: own_id}
    for batch in reader:
        if "nodes" in batch:
            rows = connection.run("backup/write_nodes", graph=scratch, nodes=batch["nodes"])
            ids.update(enumerate((row["id"] for row in rows), len(ids) - 1))
            continue
        source, target, properties = zip(*batch["edges"], strict=True)
        [row] = connection.run(
            "backup/write_edges",
            graph=scratch,
            type=batch["type"],
            source=[ids[number] for number in source],
            target=[ids[number] for number in target],
            properties=list(properties),
        )
        if row["created"] != len(source):
            raise StoreError("Nodes were deleted while they were being restored. Restore again.")
        advance(len(source))
