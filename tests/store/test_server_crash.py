import os
import signal
import subprocess

import psutil
import pytest

from rhg_graph.server.local import LocalServer
from rhg_graph.store import scratch
from rhg_graph.store.connection import Connection
from tests.formats.make_fixture import dump
from tests.store.interrupted import command_line
from tests.store.test_faults import LEFTOVERS


@pytest.fixture
def own_server(tmp_path, monkeypatch):
    monkeypatch.setenv("RHG_GRAPH_HOME", str(tmp_path / "home"))
    server = LocalServer()
    yield server
    server.stop()


@pytest.mark.slow
def test_a_server_killed_amid_every_step_loses_nothing(cli, own_server, topic_corpus):
    """One crash, with each command halted at its own worst moment, on a graph of its own."""
    reload = "load", topic_corpus, "--replace", "--min-count", 60, "--name"
    halted_before = {
        "writing": ("load/edges NEAR", *reload),
        "publishing": ("scratch/unmark", *reload),
        "matching": ("graphs/update", "match", "--method", "random"),
        "embedding": ("graphs/update", "embed", "--dim", 6),
        "fitting": ("graphs/update", "fit", "--epochs", 2),
        "dropping": ("scratch/delete_nodes", "drop", "--yes"),
    }
    for name in halted_before:
        cli("run", topic_corpus, "--name", name, "--min-count", 1, "--method", "degree", "--dim", 4)
    kept = [name for name in halted_before if name != "dropping"]
    with Connection() as connection:
        before = dump(connection, kept)

    commands = []
    try:
        for name, (query, *arguments) in halted_before.items():
            line = command_line(query, signal.SIGSTOP, *arguments, name)
            commands.append(subprocess.Popen(line, stderr=subprocess.PIPE, text=True))
        for command in commands:
            assert os.WIFSTOPPED(os.waitpid(command.pid, os.WUNTRACED)[1])
        psutil.Process(own_server.status().pid).kill()
    finally:
        for command in commands:
            command.send_signal(signal.SIGCONT)
    for command in commands:
        errors = command.communicate(timeout=120)[1]
        assert (command.returncode, "Traceback" in errors) == (1, False)
        assert "does not answer" in errors.splitlines()[-1]

    with Connection() as connection:
        assert dump(connection, list(halted_before)) == before
        scratch.drop(connection, "no such graph")
        with connection.session() as session:
            assert session.run(LEFTOVERS).data() == [{"nodes": 0}]
