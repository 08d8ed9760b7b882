"""Real servers. Each start costs many seconds, so one start serves many checks."""

import io
import shutil
import socket
import subprocess
import sys
import zipfile
from contextlib import ExitStack

import neo4j
import psutil
import pytest
import requests

from rhg_graph.errors import RhgWarning, StoreError
from rhg_graph.server import launch, process
from rhg_graph.server.home import Home
from rhg_graph.server.install import install
from rhg_graph.server.local import LocalServer
from rhg_graph.server.release import DEFAULT
from tests.fixtures.waiting import wait_until

START = """
import pathlib, sys
from rhg_graph.server import launch
from rhg_graph.server.local import LocalServer
launch.USUAL_BOLT, launch.USUAL_HTTP = map(int, sys.argv[2:])
server = LocalServer(pathlib.Path(sys.argv[1]))
print(server.start(), server.status().pid)
"""


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path / "Zoë's home #1")
    yield home
    if server := process.find(home):
        server.kill()


@pytest.fixture
def installed():
    return install(DEFAULT)


def start_command(home):
    ports = str(launch.USUAL_BOLT), str(launch.USUAL_HTTP)
    return subprocess.Popen(
        [sys.executable, "-c", START, home.folder, *ports], stdout=subprocess.PIPE, text=True
    )


def kill(server):
    server.kill()
    wait_until(lambda: not process.is_alive(server))


def values(address, cypher):
    with neo4j.GraphDatabase.driver(address.uri, auth=("neo4j", address.password)) as driver:
        return [row[0] for row in driver.execute_query(cypher).records]


def assert_private(server, address):
    status = server.status()
    java = psutil.Process(status.pid)
    listening = {c.laddr for c in java.net_connections() if c.status != psutil.CONN_ESTABLISHED}
    assert {host for host, _ in listening} == {"127.0.0.1"}
    assert status.password_file.stat().st_mode & 0o777 == 0o600

    shown = repr((address, status, java.cmdline(), java.environ()))
    assert address.password not in shown
    files = [path for path in status.home.rglob("*") if path.is_file()]
    holders = [path for path in files if address.password.encode() in path.read_bytes()]
    assert holders == [status.password_file]

    with (
        neo4j.GraphDatabase.driver(address.uri, auth=("neo4j", "neo4j")) as driver,
        pytest.raises(neo4j.exceptions.AuthError),
    ):
        driver.verify_connectivity()
    names = "['dbms.usage_report.enabled', 'client.allow_telemetry']"
    telemetry = f"SHOW SETTINGS YIELD name, value WHERE name IN {names} RETURN value"
    assert values(address, telemetry) == ["false", "false"]


@pytest.mark.slow
def test_a_home_through_kills_races_and_a_lost_password(installed, home, monkeypatch):
    server = LocalServer(home.folder)

    # The very first start dies, command and server, while the store is being created.
    with start_command(home) as command:
        wait_until(lambda: any(home.data.glob("databases/system/neostore*")))
        command.kill()
        kill(process.find(home))

    # The next command dies alone. Two more, started together, share the server that it left.
    with start_command(home) as command:
        orphan = wait_until(lambda: process.find(home))
        command.kill()
    together = [start_command(home), start_command(home)]
    outputs = [command.communicate(timeout=300)[0] for command in together]
    address = server.start()
    assert outputs == [f"{address} {orphan.pid}\n"] * 2
    assert_private(server, address)
    assert "Neo4j Browser" in requests.get(address.browser_url, timeout=60).text
    values(address, "CREATE (:Note {text: 'kept'})")

    with monkeypatch.context() as patch:
        patch.setenv("RHG_GRAPH_NEO4J_VERSION", "2026.05.0")
        with pytest.raises(StoreError, match="db stop"):
            server.start()

    # A crash leaves a stale record, and the password is lost.
    kill(orphan)
    assert not server.status().running
    home.password_file.unlink()
    with pytest.raises(StoreError, match="A lost password"):
        server.start()
    for part in ("databases", "transactions"):  # The remedy that the manual gives.
        shutil.rmtree(home.data / part / "system")

    # Meanwhile its port was taken, and its transaction log ends as on a full disk.
    with (home.data / "transactions/neo4j/neostore.transaction.db.0").open("ab") as log:
        log.write(b"\x14\x7f" * 50)
    with (
        socket.create_server(("127.0.0.1", home.record().bolt_port)),
        pytest.warns(RhgWarning, match="unreadable end"),
    ):
        again = server.start()
    assert again.uri != address.uri
    assert again.password != address.password
    assert values(again, "MATCH (note:Note) RETURN note.text") == ["kept"]

    assert server.stop() is True
    assert "Stopped." in home.log_file.read_text()
    assert (server.status().running, server.stop()) == (False, False)


def laid_out_as_the_official_archive(installation):
    """Jars without their group's name, and Browser as a zip that opens with its top folder."""
    bundle = io.BytesIO()
    with zipfile.ZipFile(bundle, "w") as browser:
        browser.mkdir("browser")
        browser.writestr("browser/index.html", "Browser from the zip")
    return {"web/neo4j-browser-2026.01.01+0.zip": bundle.getvalue()} | {
        f"lib/{jar.name.removeprefix('org.neo4j.')}": jar.read_bytes()
        for jar in installation.lib.glob("*.jar")
        if "neo4j-browser" not in jar.name
    }


def test_downloads_alone_give_a_server_even_if_its_port_is_snatched(
    installed, bare_machine, home, monkeypatch
):
    bare_machine.publish_neo4j(laid_out_as_the_official_archive(installed))
    bare_machine.publish_java(installed.java)
    monkeypatch.setenv("RHG_GRAPH_HEAP", "700m")
    real_launch, snatched = launch.launch, []

    def snatch_then_launch(home, installation, record, memory, **options):
        if not snatched:
            snatched.append(record.bolt_port)
            sockets.enter_context(socket.create_server(("127.0.0.1", record.bolt_port)))
        return real_launch(home, installation, record, memory, **options)

    monkeypatch.setattr(launch, "launch", snatch_then_launch)
    server = LocalServer(home.folder)
    with ExitStack() as sockets:
        address = server.start()

    assert not address.uri.endswith(f":{snatched[0]}")
    assert values(address, "RETURN 6 * 7") == [42]
    assert requests.get(address.browser_url, timeout=60).text == "Browser from the zip"
    arguments = psutil.Process(server.status().pid).cmdline()
    assert "-Xmx700m" in arguments
    assert str(bare_machine.cache) in arguments[arguments.index("-cp") + 1]


def test_a_server_that_cannot_start_says_why(installed, home, monkeypatch):
    real_settings = launch.settings
    odd = {"db.tx_log.preallocate": "perhaps"}
    monkeypatch.setattr(launch, "settings", lambda *given: real_settings(*given) | odd)
    with pytest.raises(StoreError, match=r"perhaps.*console\.log\.$"):
        LocalServer(home.folder).start()
    assert not LocalServer(home.folder).status().running
