"""Starting and stopping, one command at a time, from whatever state an earlier one left."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import psutil
from filelock import FileLock

from rhg_graph.core import progress
from rhg_graph.errors import StoreError, warn
from rhg_graph.server import launch, process
from rhg_graph.server.home import Home, Record, set_initial_password
from rhg_graph.server.install import install

_ATTEMPTS = 3
# Present in data/ from its creation until the first server has answered.
_UNFINISHED = "first-start-unfinished"


def start(home: Home) -> Record:
    with _locked(home):
        return _adopt(home) or _launch(home)


def stop(home: Home) -> bool:
    if not home.lock_file.exists() and process.find(home) is None:
        return False
    with _locked(home):
        server = process.find(home)
        if server is None:
            return False
        with progress.stage("Stopping Neo4j"):
            process.end(server)
        return True


@contextmanager
def _locked(home: Home) -> Iterator[None]:
    try:
        home.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home.lock_file):
            yield
    except OSError as error:
        raise StoreError(
            f"Cannot use {error.filename or home.folder} for the local Neo4j ({error.strerror}). "
            "Put that right, or set RHG_GRAPH_HOME to another folder."
        ) from error


def _adopt(home: Home) -> Record | None:
    """Take over the server that another command launched, if there is one and it comes up."""
    server, record = process.find(home), home.record()
    if server is None:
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
            for part in ("databases", "transactions"):
                shutil.rmtree(home.data / part, ignore_errors=True)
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
