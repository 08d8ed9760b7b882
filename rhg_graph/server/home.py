"""The files of one home: the server's record, its generated password and its data."""

import hashlib
import json
import os
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

from rhg_graph.errors import StoreError
from rhg_graph.server.release import DEFAULT, VERSION_VARIABLE, Release, requested_release

LOOPBACK = "127.0.0.1"
USERNAME = DATABASE = "neo4j"

_LOG_TAIL_BYTES = 1 << 16
_FAILURE_LINE = "TransactionStartFailed]: The database has encountered a critical error"
_STOPPING_LINE = "INFO  Neo4j Server shutdown initiated"
_HASH_ROUNDS = 1024


@dataclass(frozen=True)
class Record:
    """The latest launch. It outlives the server, so that the next launch tries the same ports."""

    version: str
    bolt_port: int
    http_port: int
    ready_pid: int | None = None
    """Set once that process has answered a query."""

    @property
    def uri(self) -> str:
        return f"bolt://{LOOPBACK}:{self.bolt_port}"

    @property
    def browser_url(self) -> str:
        return f"http://{LOOPBACK}:{self.http_port}/browser/"


class Home:
    def __init__(self, folder: Path) -> None:
        # Resolved, because the server's process is recognised by this path.
        self.folder = folder.expanduser().resolve()
        self.data = self.folder / "data"
        self.password_file = self.folder / "password"
        self.log_file = self.folder / "logs" / "console.log"
        self.debug_log_file = self.folder / "logs" / "debug.log"
        self.lock_file = self.folder / "server.lock"
        self._record_file = self.folder / "server.json"
        # Inside data/, so that it travels with a copy of the data.
        self._release_file = self.data / "release"

    def record(self) -> Record | None:
        try:
            return Record(**json.loads(self._record_file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def save_record(self, record: Record) -> None:
        write_private(self._record_file, json.dumps(asdict(record)))

    def password(self) -> str:
        try:
            return self.password_file.read_text("utf-8-sig").strip()
        except FileNotFoundError as error:
            remedy = (
                "Put the password back there, or see 'A lost password' in docs/how-to/neo4j.md."
                if self.data.exists()
                else "Run `rhg-graph db start`, which makes one."
            )
            raise StoreError(f"There is no password in {self.password_file}. {remedy}") from error

    def database_has_failed(self) -> bool:
        """After a failed write, as on a full disk, Neo4j lives on but refuses every query."""
        return _FAILURE_LINE in tail(self.log_file)

    def server_is_stopping(self) -> bool:
        """Whoever told it to, Neo4j logs this before it lets go of its ports, and ends later."""
        return _STOPPING_LINE in tail(self.log_file)

    def data_release(self) -> Release | None:
        """The newest release that has opened the data."""
        if not self._release_file.exists():
            return None
        return Release.named(self._release_file.read_text().strip())

    def save_data_release(self, release: Release) -> None:
        write_private(self._release_file, release.name + "\n")

    def release_to_run(self) -> Release:
        """The release asked for, or else the default; never one older than the data."""
        requested, current = requested_release(), self.data_release()
        if current is None and (self.data / "databases").exists():
            raise StoreError(
                f"{self.folder} holds a Neo4j database that rhg-graph did not make. Set "
                "RHG_GRAPH_HOME to another folder, or start that server and set NEO4J_URI."
            )
        if requested is None:
            return max(DEFAULT, current or DEFAULT)
        if current and requested < current:
            raise StoreError(
                f"The data in {self.folder} belongs to Neo4j {current.name}, and "
                f"{requested.name} could damage it. Unset {VERSION_VARIABLE}, "
                "or set RHG_GRAPH_HOME to another folder."
            )
        return requested


def tail(log_file: Path) -> str:
    try:
        with log_file.open("rb") as log:
            log.seek(max(log_file.stat().st_size - _LOG_TAIL_BYTES, 0))
            return log.read().decode(errors="replace")
    except OSError:
        return ""


def write_private(path: Path, text: str) -> None:
    """Write whole or not at all, for the user's eyes alone. The caller holds the home's lock."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".draft")
    draft.touch(mode=0o600)
    with draft.open("w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def set_initial_password(home: Home) -> None:
    """Write the file that Neo4j reads when it creates its system database.

    `neo4j-admin dbms set-initial-password` writes the same line, but costs a Java process and
    takes the password as an argument, which other users can see.
    """
    if not home.password_file.exists():
        write_private(home.password_file, secrets.token_hex(16) + "\n")
    salt = secrets.token_bytes(32)
    digest = salt + home.password().encode()
    for _ in range(_HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    line = f"{USERNAME}:SHA-256,{digest.hex()},{salt.hex()},{_HASH_ROUNDS}:\n"
    write_private(home.data / "dbms" / "auth.ini", line)
