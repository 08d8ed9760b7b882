"""A Neo4j of the benchmarks' own, so that they never touch the user's graphs."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.harness import TINY
from rhg_graph.server.local import LocalServer


@contextmanager
def temporary_server() -> Iterator[None]:
    """Connections and child processes made meanwhile use it."""
    if TINY and os.environ.get("RHG_GRAPH_TEST_HOME"):  # Starting one takes longer than the jobs.
        os.environ.pop("NEO4J_URI", None)
        os.environ["RHG_GRAPH_HOME"] = os.environ["RHG_GRAPH_TEST_HOME"]
        yield
        return
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("NEO4J_URI", None)
        os.environ["RHG_GRAPH_HOME"] = home
        server = LocalServer()
        try:
            server.start()
            yield
        finally:
            server.stop()
