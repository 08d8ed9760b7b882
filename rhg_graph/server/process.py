"""The server's process: spawning, finding, awaiting and ending it, and why it did not come up."""

import os
import re
import subprocess
import sys
import threading
import time
from contextlib import suppress

import neo4j
import psutil

from rhg_graph.errors import StoreError
from rhg_graph.server.home import USERNAME, Home, Record, tail

POLL_SECONDS = 0.05
# A clean stop writes a checkpoint. Past this, the transaction log serves the next start instead.
_STOP_SECONDS = 60
# Recovery after a crash replays the transaction log, which can take minutes.
_START_SECONDS = 600
# Neo4j opens its databases before it logs "Started.", so one that stays silent has failed.
_ANSWER_SECONDS = 30
_TORN_LOG_LINE = "Error reading transaction logs, recovery not possible"


def marker(home: Home) -> str:
    """The argument that tells this home's server from every other process."""
    return f"-Drhg-graph.home={home.folder}"


def serves(pid: int, home: Home) -> bool:
    """Process ids are reused, so only its command line says that a process is this server."""
    try:
        return marker(home) in psutil.Process(pid).cmdline()
    except psutil.Error:
        return False


def find(home: Home) -> psutil.Process | None:
    """Look at every process: a command may have been killed before it could note the id."""
    for pid in psutil.pids():
        with suppress(psutil.Error):
            if serves(pid, home) and (process := psutil.Process(pid)).name().startswith("java"):
                return process
    return None


def environment() -> dict[str, str]:
    # NEO4J_* variables describe some other server, and may hold its password.
    variables = {k: v for k, v in os.environ.items() if not k.startswith("NEO4J_")}
    if sys.platform == "linux":
        variables["LC_ALL"] = "C.UTF-8"  # Java decodes paths by the locale.
    return variables


def spawn(command: list[str], home: Home) -> psutil.Process:
    """Start a process that outlives this one, and shares no terminal, pipe or lock with it."""
    with home.log_file.open("wb") as log:
        child = subprocess.Popen(
            command,
            cwd=home.folder,
            env=environment(),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    process = psutil.Process(child.pid)
    threading.Thread(target=child.wait, daemon=True).start()  # Leaves no zombie in a notebook.
    return process


def is_alive(process: psutil.Process) -> bool:
    try:
        if not process.is_running():
            return False
        # A dying JVM shows as a zombie while its other threads still hold the files and ports.
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    except psutil.NoSuchProcess:
        return False


def end(process: psutil.Process) -> None:
    deadline = time.monotonic() + _STOP_SECONDS
    with suppress(psutil.NoSuchProcess):
        process.terminate()
        while is_alive(process):
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(POLL_SECONDS)


class ServerExitedError(StoreError):
    """The process ended before it answered a query."""


class PortTakenError(ServerExitedError):
    """Another program took a chosen port while Java was loading."""


class TornLogError(ServerExitedError):
    """The transaction log ends in a half-written entry, as a full disk leaves it."""


def wait(home: Home, server: psutil.Process, record: Record) -> None:
    # Until this server holds the port, whatever answers there must not be sent the password.
    deadline = time.monotonic() + _START_SECONDS
    while not has_started(home):
        _pause(home, server)
        if time.monotonic() > deadline:
            raise StoreError(
                f"Neo4j is still starting after {_START_SECONDS} s. See {home.log_file}; "
                "run the command again to keep waiting, or `rhg-graph db stop`."
            )

    deadline = time.monotonic() + _ANSWER_SECONDS
    with neo4j.GraphDatabase.driver(
        record.uri, auth=(USERNAME, home.password()), telemetry_disabled=True
    ) as driver:
        while failure := _try_query(driver, home):
            _pause(home, server)
            unopened = isinstance(failure, neo4j.exceptions.DatabaseUnavailable)
            torn = unopened and _TORN_LOG_LINE in tail(home.debug_log_file)
            if torn or time.monotonic() > deadline:
                end(server)
                raise (TornLogError if torn else StoreError)(
                    "Neo4j started but could not open its database, and was stopped. "
                    f"Check that the disk has room, and see {home.debug_log_file}."
                ) from failure


def has_started(home: Home) -> bool:
    return re.search(r" Started\.$", _log(home), re.MULTILINE) is not None


def _try_query(driver: neo4j.Driver, home: Home) -> Exception | None:
    try:
        with driver.session() as session:
            session.run("RETURN 1").consume()
    except neo4j.exceptions.AuthError as error:
        raise StoreError(
            f"The local Neo4j refuses the password in {home.password_file}. If you changed it, "
            "put the new one in that file; otherwise see 'A lost password' in docs/how-to/neo4j.md."
        ) from error
    except (neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError) as error:
        return error
    return None


def _pause(home: Home, server: psutil.Process) -> None:
    if not is_alive(server):
        raise _explain_exit(home)
    time.sleep(POLL_SECONDS)


def _explain_exit(home: Home) -> ServerExitedError:
    log = _log(home)
    if "already in use" in log:
        return PortTakenError("Another program took Neo4j's port as it started. Try again.")
    if "No space left" in log or psutil.disk_usage(str(home.folder)).free < 1 << 20:
        return ServerExitedError(
            f"Neo4j cannot start: the disk that holds {home.folder} is full. "
            "Make room, or set RHG_GRAPH_HOME to a folder on another disk."
        )
    causes = re.findall(r"^Caused by: (.*)", log, re.MULTILINE)[-1:]
    causes += re.findall(r"(?:ERROR|^Error:?|^Exception in thread \S+) +(.*)", log, re.MULTILINE)
    cause = f" ({causes[0].strip()[:200]})" if causes else ""
    return ServerExitedError(f"Neo4j stopped while starting{cause}. See {home.log_file}.")


def _log(home: Home) -> str:
    return home.log_file.read_text("utf-8", "replace") if home.log_file.exists() else ""
