"""Neo4j's offline importer, which writes a whole new database from tables.

It takes no locks and keeps no log, so a relationship costs it a fraction of what it costs a server.
"""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
from pyarrow import csv

from rhg_graph.core.limits import usable_bytes
from rhg_graph.errors import StoreError
from rhg_graph.linalg.threads import thread_count
from rhg_graph.server import process
from rhg_graph.server.home import DATABASE
from rhg_graph.server.install import Installation
from rhg_graph.server.launch import JVM_FLAGS

_ROWS_PER_WRITE = 1_000_000
_TYPES = {"f": pa.float64(), "i": pa.int64(), "u": pa.int64(), "U": pa.string()}
_SUFFIXES = {pa.float64(): ":double", pa.int64(): ":long", pa.string(): ""}


class Table(NamedTuple):
    """Nodes with these labels, whose ids are the column `:ID`; or relationships of one type, from
    `:START_ID` to `:END_ID`. The other columns are arrays of properties.
    """

    tokens: Sequence[str]
    columns: dict[str, Any]


def import_tables(
    installation: Installation, tables: Sequence[Table], folder: Path, log_file: Path
) -> Iterator[float]:
    """Make `folder` a home that holds just these. It yields 0 often, and stops if closed."""
    inputs = []
    for number, (tokens, columns) in enumerate(tables):
        yield from _write(columns, folder / f"{number}.csv")
        part = "nodes" if ":ID" in columns else "relationships"
        inputs.append(f"--{part}={':'.join(tokens)}=./{number}.csv")
    (folder / "conf").mkdir()
    (folder / "conf" / "neo4j.conf").touch()
    command = [
        str(installation.java),
        "-Xmx512m",
        *JVM_FLAGS,
        *("-cp", str(installation.lib / "*"), "org.neo4j.cli.AdminTool"),
        *("database", "import", "full", DATABASE, "--id-type=actual"),
        f"--threads={thread_count()}",
        f"--max-off-heap-memory={usable_bytes() // 8}",
        *inputs,
    ]
    with (
        log_file.open("wb") as log,
        subprocess.Popen(
            command,
            cwd=folder,
            env=process.environment() | {"NEO4J_HOME": str(folder), "NEO4J_CONF": "conf"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as importer,
    ):
        try:
            while importer.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    importer.wait(process.POLL_SECONDS)
                yield 0
        finally:
            importer.kill()
    if importer.returncode:
        raise StoreError(f"Neo4j's importer failed (see {log_file}).")


def _write(columns: dict[str, Any], path: Path) -> Iterator[float]:
    types = {key: _TYPES[values.dtype.kind] for key, values in columns.items()}
    schema = pa.schema(
        (key if key.startswith(":") else key + _SUFFIXES[kind], kind) for key, kind in types.items()
    )
    with csv.CSVWriter(str(path), schema) as writer:
        for start in range(0, len(next(iter(columns.values()))), _ROWS_PER_WRITE):
            rows = [values[start : start + _ROWS_PER_WRITE] for values in columns.values()]
            writer.write_table(pa.table(rows, names=schema.names).cast(schema))
            yield 0
