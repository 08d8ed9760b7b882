"""Starting and stopping the server, one command at a time, from whatever state another left.

Every command comes through `start`, so finding a running server needs no lock and no installer.
"""

import hashlib
import shutil
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from rhg_graph.core import folders, progress
from rhg_graph.errors import StoreError, warn
from rhg_graph.server import process
from rhg_graph.server.home import (
    DATABASE,
    LOOPBACK,
    USERNAME,
    Home,
    Record,
    set_initial_password,
    write_private,
)
from rhg_graph.server.release import VERSION_VARIABLE, requested_release

if TYPE_CHECKING:
    from rhg_graph.server.importer import Table

_ATTEMPTS = 3
# Present in data/ while Neo4j creates its stores. If it names a database, it is about that alone.
_UNFINISHED = "first-start-unfinished"
_STORE_FOLDERS = "databases", "transactions"


@dataclass(frozen=True)
class ServerAddress:
    uri: str
    browser_url: str
    username: str
    password: str = field(repr=False)


@dataclass(frozen=True)
class ServerStatus:
    """`pid`, `uri` and `browser_url` are None unless it runs; `version` until its first start."""

    running: bool
    pid: int | None
    uri: str | None
    browser_url: str | None
    version: str | None
    home: Path
    password_file: Path
    log_file: Path


class LocalServer:
    """The Neo4j server whose data, ports and password live in `home`."""

    def __init__(self, home: Path | None = None) -> None:
        self._home = Home(home or folders.home())

    def start(self) -> ServerAddress:
        """Install, start or reuse the server, and return once it answers queries."""
        requested = requested_release()
        record = _ready_launch(self._home)
        if record is None or not self._is_up(record):
            with _locked(self._home):
                record = _adopt(self._home) or _launch(self._home)
        if requested and requested.name != record.version:
            raise StoreError(
                f"Neo4j {record.version} is running, but {VERSION_VARIABLE} asks for "
                f"{requested.name}. Run `rhg-graph db stop` first, or unset it."
            )
        return ServerAddress(record.uri, record.browser_url, USERNAME, self.password())

    def stop(self) -> bool:
        """Stop the server and wait for it. Return whether it was running."""
        if not self._home.lock_file.exists() and process.find(self._home) is None:
            return False
        with _locked(self._home):
            if server := process.find(self._home):
                with progress.stage("Stopping Neo4j"):
                    process.end(server)
        return server is not None

    def status(self) -> ServerStatus:
        server, record = process.find(self._home), self._home.record()
        return ServerStatus(
            running=server is not None,
            pid=server.pid if server else None,
            uri=record.uri if server and record else None,
            browser_url=record.browser_url if server and record else None,
            version=record.version if record else None,
            home=self._home.folder,
            password_file=self._home.password_file,
            log_file=self._home.log_file,
        )

    def serving(self) -> Record | None:
        """Where the server is, after any start or stop that is under way. This starts none."""
        home = self._home
        if (record := _ready_launch(home)) or not home.lock_file.exists():
            return record
        with _locked(home), suppress(process.ServerExitedError):
            server, record = process.find(home), home.record()
            if server and record and not home.server_is_stopping():
                # The command that launched it may have been interrupted.
                return _ready_launch(home) or _finish(home, server, record)
        return None

    def password(self) -> str:
        return self._home.password()

    def import_folder(self, name: str) -> Path:
        """Inside data/, so that what is built there can be moved into place without a copy."""
        return self._home.data / f"import-{hashlib.sha256(name.encode()).hexdigest()[:16]}"

    def import_folders(self) -> set[Path]:
        return set(self._home.data.glob("import-*"))

    def import_tables(self, tables: "Sequence[Table]", folder: Path) -> Iterator[float]:
        from rhg_graph.server.importer import import_tables
        from rhg_graph.server.install import install

        folder.mkdir()
        log_file = self._home.log_file.with_name("import.log")
        yield from import_tables(install(self._home.data_release()), tables, folder, log_file)

    def can_replace_database(self) -> bool:
        """Not if its folders are links or mounts, or if a restart would be refused."""
        from rhg_graph.server.launch import plan_memory

        try:
            plan_memory()
        except StoreError:
            return False
        data = self._home.data.resolve()
        stores = [data / part / DATABASE for part in _STORE_FOLDERS]
        return all(x == x.resolve() and x.stat().st_dev == data.stat().st_dev for x in stores)

    def replace_database(self, folder: Path, is_unused: Callable[[], bool]) -> bool:
        """Restart on the database imported in `folder`, or on an empty one if there is none.

        The old one is deleted. So nothing changes unless it `is_unused`, and stays so to its end.
        """
        from rhg_graph.server.launch import port_lock

        home = self._home
        with _locked(home):
            logged, server, record = _log_digest(home), process.find(home), home.record()
            if server is None or record is None or not is_unused():
                return False
            # Browser comes back to these ports, so other homes are kept from them meanwhile.
            with port_lock(record.bolt_port), port_lock(record.http_port):
                with progress.stage("Stopping Neo4j"):
                    process.end(server)
                if is_unchanged := _log_digest(home) == logged:
                    _put_in_place(home, folder)
            _launch(home)
        return is_unchanged

    def _is_up(self, record: Record) -> bool:
        if self._home.database_has_failed():
            return False
        with socket.socket() as probe:  # On a full disk, the log may not show a stop.
            probe.settimeout(1)
            return probe.connect_ex((LOOPBACK, record.bolt_port)) == 0


@contextmanager
def _locked(home: Home) -> Iterator[None]:
    from filelock import FileLock

    try:
        home.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home.lock_file, is_singleton=True):  # Its holder may take it again.
            yield
    except OSError as error:
        raise StoreError(
            f"Cannot use {error.filename or home.folder} for the local Neo4j ({error.strerror}). "
            "Put that right, or set RHG_GRAPH_HOME to another folder."
        ) from error


def _ready_launch(home: Home) -> Record | None:
    record = home.record()
    if record is None or record.ready_pid is None or home.server_is_stopping():
        return None
    return record if process.serves(record.ready_pid, home) else None


def _log_digest(home: Home) -> bytes:
    """Every commit changes it. The log's size would not tell, since it may be allocated ahead."""
    files = (home.data / "transactions" / DATABASE).glob("neostore.transaction.db.*")
    with max(files, key=lambda file: int(file.suffix[1:])).open("rb") as latest:
        return hashlib.file_digest(latest, "sha256").digest()


def _put_in_place(home: Home, folder: Path) -> None:
    # Cut short, this is a creation that did not finish, so the next start makes an empty database.
    home.log_file.unlink(missing_ok=True)
    write_private(home.data / _UNFINISHED, DATABASE)
    folder.mkdir(exist_ok=True)
    for part in _STORE_FOLDERS:
        (home.data / part / DATABASE).rename(folder / part)
    if (folder / "data").exists():
        for part in _STORE_FOLDERS:
            (folder / "data" / part / DATABASE).rename(home.data / part / DATABASE)
        (home.data / _UNFINISHED).unlink()
    shutil.rmtree(folder, ignore_errors=True)


def _adopt(home: Home) -> Record | None:
    """Take over the server that another command launched, if there is one and it comes up."""
    server, record = process.find(home), home.record()
    if server is None:
        return None
    if home.server_is_stopping():
        process.end(server)
        return None
    # With no record, the home was emptied under it.
    if record is None or home.database_has_failed():
        progress.note("The local Neo4j had failed, and is being restarted.")
        process.end(server)
        return None
    try:
        with progress.stage("Waiting for Neo4j"):
            return _finish(home, server, record)
    except process.ServerExitedError:
        return None


def _launch(home: Home) -> Record:
    from rhg_graph.server import launch
    from rhg_graph.server.install import install

    release, memory = home.release_to_run(), launch.plan_memory()
    installation = install(release)
    _prepare_data(home)
    if (earlier := home.data_release()) != release:
        if earlier:
            progress.note(f"Upgrading {home.folder} from Neo4j {earlier.name} to {release.name}.")
        home.save_data_release(release)

    last = home.record()
    attempts_left, trim_log = _ATTEMPTS, False
    while True:
        with (
            progress.stage(f"Starting Neo4j {release.name}"),
            launch.claim_port(launch.USUAL_BOLT, last.bolt_port if last else None) as bolt_port,
            launch.claim_port(launch.USUAL_HTTP, last.http_port if last else None) as http_port,
        ):
            record = Record(release.name, bolt_port, http_port)
            home.save_record(record)
            server = launch.launch(home, installation, record, memory, trim_log=trim_log)
            try:
                return _finish(home, server, record)
            except (process.PortTakenError, process.TornLogError) as error:
                attempts_left -= 1
                if not attempts_left:
                    raise
                if isinstance(error, process.TornLogError) and not trim_log:
                    trim_log = True
                    warn(
                        "Neo4j's transaction log has an unreadable end, as a full disk leaves it. "
                        "Recovering up to the last whole transaction; check your latest step."
                    )


def _prepare_data(home: Home) -> None:
    # Neo4j cannot open a store whose creation was cut short. It never served, so nothing is lost.
    if (home.data / _UNFINISHED).exists():
        if process.has_started(home):
            (home.data / _UNFINISHED).unlink()
        else:
            database = (home.data / _UNFINISHED).read_text()
            for part in _STORE_FOLDERS:
                shutil.rmtree(home.data / part / database, ignore_errors=True)
    if not (home.data / "databases").exists():
        home.data.mkdir(mode=0o700, exist_ok=True)
        (home.data / _UNFINISHED).touch()
    if not (home.data / "databases" / "system").exists():
        set_initial_password(home)
    home.password()  # Without it, fail now rather than after the wait.


def _finish(home: Home, server: psutil.Process, record: Record) -> Record:
    process.wait(home, server, record)
    (home.data / _UNFINISHED).unlink(missing_ok=True)
    record = replace(record, ready_pid=server.pid)
    home.save_record(record)
    return record
