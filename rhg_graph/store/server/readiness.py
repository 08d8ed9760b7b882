"""Waiting for a launched server, and saying why it did not come up."""

import re
import time

import psutil

from rhg_graph.errors import StoreError
from rhg_graph.store.driver import neo4j
from rhg_graph.store.server import process
from rhg_graph.store.server.home import USERNAME, Home, Record, tail

# Recovery after a crash replays the transaction log, which can take minutes.
_START_SECONDS = 600
# Neo4j opens its databases before it logs "Started.", so one that stays silent has failed.
_ANSWER_SECONDS = 30
_TORN_LOG_LINE = "Error reading transaction logs, recovery not possible"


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
                process.end(server)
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
            "put the new one in that file; otherwise see 'A lost password' in docs/neo4j.md."
        ) from error
    except (neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError) as error:
        return error
    return None


def _pause(home: Home, server: psutil.Process) -> None:
    if not process.is_alive(server):
        raise _explain_exit(home)
    time.sleep(process.POLL_SECONDS)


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
