"""The server's ports, memory, settings and command line, the same however it was installed."""

import json
import os
import re
import shutil
import socket
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil
from filelock import FileLock, Timeout

from rhg_graph.core import folders
from rhg_graph.core.folders import CYPHER_FOLDER
from rhg_graph.core.limits import usable_bytes
from rhg_graph.errors import StoreError
from rhg_graph.server import process
from rhg_graph.server.home import LOOPBACK, Home, Record, write_private
from rhg_graph.server.install import Installation
from rhg_graph.server.release import Release

JVM_FLAGS = (
    # Loads want throughput, not short pauses. G1's write barriers and concurrent threads would
    # take processor time from the writers and from Python.
    "-XX:+UseParallelGC",
    # Neo4j loads enough classes to set off several full collections at the default threshold.
    "-XX:MetaspaceSize=256m",
    # With its usual inlining, Java's optimising compiler takes a quarter of a large load's
    # processor time. With less, it takes half as long, and its code runs as fast.
    "-XX:MaxInlineLevel=6",
    "-XX:InlineSmallCode=800",
    "-XX:FreqInlineSize=120",
    # The next command restarts a dead server; it could do nothing for a half-alive one.
    "-XX:+ExitOnOutOfMemoryError",
    "-Dfile.encoding=UTF-8",
    # Plain 127.0.0.1 in socket listings, rather than its IPv6 mapping.
    "-Djava.net.preferIPv4Stack=true",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
)
# Even with telemetry off, Browser asks other hosts for fonts and for analytics and feedback
# scripts. This content security policy lets it reach this machine only.
_BROWSER_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    f"connect-src 'self' ws://{LOOPBACK}:* ws://localhost:*; "
    "base-uri 'none'; object-src 'none'; frame-ancestors 'none'"
)
_MAIN_CLASSES = ("org.neo4j.server.Neo4jCommunity", "org.neo4j.server.CommunityEntryPoint")
USUAL_BOLT = 7687
USUAL_HTTP = 7474
_SPAN = 200
HEAP_VARIABLE = "RHG_GRAPH_HEAP"
PAGE_CACHE_VARIABLE = "RHG_GRAPH_PAGE_CACHE"


@dataclass(frozen=True)
class Memory:
    heap_mib: int
    page_cache_mib: int


def plan_memory(total_mib: int | None = None) -> Memory:
    """A quarter for the heap and an eighth for the page cache: Python needs the rest.

    Both are ceilings; the server takes memory as it needs it.
    """
    total_mib = total_mib or usable_bytes() >> 20
    heap = _size_from(HEAP_VARIABLE, least=256) or min(max(total_mib // 4, 512), 8192)
    page_cache = _size_from(PAGE_CACHE_VARIABLE, least=16) or max(total_mib // 8, 64)
    if heap + page_cache > total_mib:
        raise StoreError(
            f"Neo4j's heap ({heap} MiB) and page cache ({page_cache} MiB) exceed the {total_mib} "
            f"MiB of memory here. Set {HEAP_VARIABLE} and {PAGE_CACHE_VARIABLE} lower."
        )
    return Memory(heap, page_cache)


def _size_from(variable: str, *, least: int) -> int | None:
    text = os.environ.get(variable, "").strip()
    if not text:
        return None
    size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([mg])(?:i?b)?", text.lower())
    mib = int(float(size[1]) * {"m": 1, "g": 1024}[size[2]]) if size else 0
    if mib < least:
        raise StoreError(f"{variable} is {text!r}. Give a size of at least {least}m, such as 2g.")
    return mib


def launch(
    home: Home, installation: Installation, record: Record, memory: Memory, *, trim_log: bool
) -> psutil.Process:
    """With `trim_log`, Neo4j sets the unreadable end of its transaction log aside, and goes on."""
    lines = [f"{k}={v}\n" for k, v in settings(record, memory).items()]
    if trim_log:
        lines.append("internal.dbms.tx_log.fail_on_corrupted_log_files=false\n")
    conf = home.folder / "conf"
    write_private(conf / "neo4j.conf", "# Rewritten at every start.\n" + "".join(lines))
    home.log_file.parent.mkdir(mode=0o700, exist_ok=True)
    _place_browser(home, installation)
    command = [
        str(installation.java),
        f"-Xms{min(memory.heap_mib, 1024)}m",
        f"-Xmx{memory.heap_mib}m",
        *JVM_FLAGS,
        process.marker(home),
        "-cp",
        str(installation.lib / "*"),
        _main_class(installation),
        f"--home-dir={home.folder}",
        f"--config-dir={conf}",
        "--console-mode",
    ]
    return process.spawn(command, home)


def settings(record: Record, memory: Memory) -> dict[str, str]:
    bolt, http = f"{LOOPBACK}:{record.bolt_port}", f"{LOOPBACK}:{record.http_port}"
    return {
        "server.default_listen_address": LOOPBACK,
        "server.default_advertised_address": LOOPBACK,
        "server.bolt.listen_address": bolt,
        "server.bolt.advertised_address": bolt,
        "server.http.listen_address": http,
        "server.http.advertised_address": http,
        "server.memory.pagecache.size": f"{memory.page_cache_mib}m",
        # By default the transaction logs take 256 MiB at once, and grow to gigabytes.
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.retention_policy": "keep_none",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "dbms.fleet_manager.enabled": "false",
        "server.fleet_discovery.enabled": "false",
        "dbms.security.http_static_content_security_policy_header": _BROWSER_POLICY,
        # With autoComplete, Browser adds every edge among a result's nodes: here, a hairball.
        "browser.post_connect_cmd": f"config autoComplete: false; style {_browser_style()}",
        # For new databases, as in the official archive of each release that has a choice.
        "db.query.default_language": Release.named(record.version).default_language,
        # Otherwise every stop idles for ten seconds.
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
        # Otherwise a stop waits for any open transaction, such as the sign of life of a load.
        "db.shutdown_transaction_end_timeout": "0s",
        # One list serves every release: 5.26, for one, knows neither key about fleets.
        "server.config.strict_validation.enabled": "false",
    }


def _browser_style() -> str:
    """The .grass file as JSON, which Browser also reads: a semicolon would end the command."""
    grass = (CYPHER_FOLDER / "browser" / "style.grass").read_text(encoding="utf-8")
    rules = {
        selector: dict(re.findall(r'([\w-]+): "?(.*?)"?;', body))
        for selector, body in re.findall(r"^(\S+) \{$(.*?)^\}", grass, re.MULTILINE | re.DOTALL)
    }
    return json.dumps(rules)


def _place_browser(home: Home, installation: Installation) -> None:
    """Neo4j serves Browser from a zip in the home's web/ or, if that is empty, from a jar."""
    web = home.folder / "web"
    web.mkdir(exist_ok=True)
    for stale in web.glob("neo4j-browser*.zip"):
        stale.unlink()
    for bundle in (installation.folder / "web").glob("*.zip"):
        shutil.copy(bundle, web)


def _main_class(installation: Installation) -> str:
    for jar in installation.lib.glob(f"*neo4j-{installation.release.name}.jar"):
        if zipfile.is_zipfile(jar):
            with zipfile.ZipFile(jar) as archive:
                members = set(archive.namelist())
            for name in _MAIN_CLASSES:
                if name.replace(".", "/") + ".class" in members:
                    return name
    raise StoreError(
        f"{installation.folder} holds no Neo4j server. Delete that folder to install it again."
    )


@contextmanager
def claim_port(usual: int, remembered: int | None) -> Iterator[int]:
    """Yield `remembered` if it is free, or else the first free port from `usual` up.

    Java takes seconds to bind it. Until the block ends, a lock keeps other homes from the port.
    """
    for port in [remembered or usual, *range(usual, usual + _SPAN)]:
        try:
            lock = port_lock(port).acquire(blocking=False)
        except Timeout:
            continue
        with lock:
            if _is_free(port):
                yield port
                return
    raise StoreError(
        f"Ports {usual} to {usual + _SPAN - 1} are all taken. "
        "Free one, or set NEO4J_URI to a server of your own."
    )


def port_lock(port: int) -> FileLock:
    locks = folders.cache() / "ports"
    locks.mkdir(parents=True, exist_ok=True)
    return FileLock(locks / f"{port}.lock")


def _is_free(port: int) -> bool:
    with socket.socket() as trial:
        # Lets a restart keep its port. Elsewhere this option would also hide a live listener.
        if sys.platform == "linux":
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            trial.bind((LOOPBACK, port))
        except OSError:
            return False
    return True
