import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager, suppress
from threading import Thread
from uuid import uuid4

import pytest

import rhg_graph as rg
from rhg_graph.api import fit, match
from rhg_graph.errors import StoreError
from rhg_graph.store import connection as connections
from rhg_graph.store import scratch
from rhg_graph.store.connection import Connection
from tests.fixtures.waiting import wait_until

SIGNS_OF_LIFE = """SHOW TRANSACTIONS YIELD transactionId, metaData
                   WHERE metaData.rhg_owner IS NOT NULL RETURN transactionId"""


@contextmanager
def listening(serve):
    """A loopback port, whose connections go to `serve`."""

    def accept():
        with suppress(OSError):
            while True:
                client = server.accept()[0]
                with suppress(OSError):
                    serve(client)

    with socket.create_server(("127.0.0.1", 0)) as server:
        Thread(target=accept, daemon=True).start()
        yield server.getsockname()[1]
        with suppress(OSError):
            server.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def proxy(test_home):
    """The login through a proxy, and a function that drops all its connections."""
    address, ends = test_home.start(), []

    def pump(source, target):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                target.sendall(data)

    def serve(client):
        server = socket.create_connection(("127.0.0.1", int(address.uri.rpartition(":")[2])))
        for pair in ((client, server), (server, client)):
            pair[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            ends.append(pair[0])
            Thread(target=pump, args=pair, daemon=True).start()

    def drop():
        for end in list(ends):
            ends.remove(end)
            with suppress(OSError), end:
                end.shutdown(socket.SHUT_RDWR)

    with listening(serve) as port:
        yield {"uri": f"bolt://127.0.0.1:{port}", "password": address.password}, drop
    drop()


@pytest.mark.parametrize(("step", "work"), [("match", "match_words"), ("fit", "fit_graph")])
def test_a_result_outlives_a_dropped_connection(proxy, loaded, monkeypatch, step, work):
    module = {"match": match, "fit": fit}[step]
    (login, drop), original = proxy, getattr(module, work)
    monkeypatch.setattr(module, work, lambda *a, **k: (original(*a, **k), drop())[0])
    with rg.Database(**login) as database:
        options = {"method": "degree"} if step == "match" else {"epochs": 2}
        getattr(database, step)(loaded, **options)
        assert f"{step}_id" in database.describe(loaded)


def test_a_load_shows_itself_alive_again_after_a_dropped_connection(
    proxy, connection, cypher, name, monkeypatch
):
    login, drop = proxy
    monkeypatch.setattr(scratch, "_HEARTBEAT_SECONDS", 0.1)
    with (
        Connection(**login) as dropped,
        scratch.building(dropped, {"name": name, "format": 2}, replace=False),
    ):
        before = cypher(SIGNS_OF_LIFE)
        drop()
        wait_until(lambda: any(sign not in before for sign in cypher(SIGNS_OF_LIFE)))
        scratch.drop(connection, "no such graph")
    assert scratch.is_taken(connection, name)


def test_an_account_sweeps_only_what_it_can_know_to_be_dead(connection, cypher, name, monkeypatch):
    account, password = f"u{uuid4().hex}", uuid4().hex
    cypher("CREATE USER $u SET PASSWORD $p CHANGE NOT REQUIRED", u=account, p=password)
    # Community Edition has no privileges to withhold, so the query hides the others instead.
    original = connections.cypher
    own_only = (
        f"SHOW TRANSACTIONS YIELD metaData, username WHERE username = '{account}' "
        "RETURN metaData.rhg_owner AS owner"
    )
    with (
        Connection(connection.uri, username=account, password=password) as other,
        scratch.building(connection, {"name": name, "format": 2}, replace=False) as living,
        monkeypatch.context() as patch,
    ):
        patch.setattr(
            connections, "cypher", lambda q: own_only if q == "scratch/live_owners" else original(q)
        )
        for signed in (account, None):
            other.run("scratch/mark", scratch=uuid4().hex, owner="dead", account=signed)
        scratch.drop(other, "no such graph")
        assert [row["scratch"] for row in other.run("scratch/list")] == [living]
    cypher("DROP USER $u", u=account)


@pytest.mark.skipif(not shutil.which("openssl"), reason="It makes the certificate.")
@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_an_untrusted_certificate_is_named(tmp_path, scheme):
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key -out cert"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with listening(lambda client: context.wrap_socket(client, server_side=True).close()) as port:
        with pytest.raises(StoreError, match=rf"not trusted: self.signed.*{scheme}\+ssc"):
            Connection(f"{scheme}+s://127.0.0.1:{port}")
        with pytest.raises(StoreError, match=rf"requires encryption, use {scheme}\+s:"):
            Connection(f"{scheme}://127.0.0.1:{port}")


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("bolt+s://{}", "did not agree to an encrypted"),
        ("neo4j+ssc://{}", "did not agree to an encrypted"),
        ("bolt://{}?policy=eu", "routing context"),
        ("neo4j://{}?policy=eu&policy=us", "Duplicated"),
        ("neo4j://{}?address=x", "reserved"),
    ],
)
def test_a_wrong_address_gives_its_real_cause(connection, pattern, cause):
    with pytest.raises(StoreError, match=cause):
        Connection(pattern.format(connection.uri.partition("//")[2]))


def test_a_web_port_is_named():
    def serve(client):
        with client:
            client.recv(100)
            client.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    with listening(serve) as port, pytest.raises(StoreError, match="HTTP, not Bolt"):
        Connection(f"bolt://127.0.0.1:{port}")


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        ([2**53 + 1, None], "Int64"),
        ([-(2**53) - 1, 0.5], "object"),
        ([2**53 + 1, 1], "int64"),
        ([3, None], "float64"),
    ],
)
def test_a_query_keeps_integers_exact(values, dtype):
    with rg.Database() as database:
        column = database.query("UNWIND $values AS a RETURN a", {"values": values})["a"]
    assert (int(column[0]), str(column.dtype)) == (values[0], dtype)
