"""A connection to the user's server or the private one, running queries by name."""

import logging
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache, partial
from threading import Lock
from typing import Any, Protocol

import neo4j

from rhg_graph.core.folders import CYPHER_FOLDER
from rhg_graph.core.interrupts import interruptible
from rhg_graph.errors import InputError
from rhg_graph.server.home import DATABASE, LOOPBACK
from rhg_graph.server.local import LocalServer
from rhg_graph.store.driver_errors import check_uri, translated

Rows = list[neo4j.Record]

_RETRY_SECONDS = 3
_CONNECT_SECONDS = 10
_STREAMED_ROWS = 10_000
# Some proxies drop a connection silently after an idle minute, and testing it would then hang.
_LIFETIME_SECONDS = 50

# With no handler, Python would print the driver's log of each retry and reconnection.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Transaction(Protocol):
    def __call__(self, name: str, /, *tokens: str, **parameters: Any) -> Rows: ...


class Connection(AbstractContextManager["Connection"]):
    """Arguments default to the NEO4J_* variables; with no URI, the private server is started.

    A URI that is a private server's comes with that server, which the connection then `follows`.
    """

    def __init__(
        self,
        uri: str | None = None,
        *,
        username: str | None = None,
        password: str | None = None,
        database: str | None = None,
        follows: LocalServer | None = None,
    ) -> None:
        uri = uri or os.environ.get("NEO4J_URI", "").strip()
        self.server = None if uri else LocalServer()
        self._followed = self.server or follows
        if self.server is None:
            check_uri(uri)
            self.username = username or os.environ.get("NEO4J_USERNAME") or "neo4j"
            password = password or os.environ.get("NEO4J_PASSWORD")
            self.database = database or os.environ.get("NEO4J_DATABASE") or None
        elif username or password or database:
            raise InputError("A username, password or database needs a URI to go with it.")
        else:
            address = self.server.start()
            uri, self.username, password = address.uri, address.username, address.password
            self.database = DATABASE
        self.uri, self.password = uri, password
        self._open_driver = partial(
            neo4j.GraphDatabase.driver,
            uri,
            auth=(self.username, password) if password else None,
            resolver=self._present_address,
            connection_timeout=_CONNECT_SECONDS,
            # A connection may have been dropped while a step computed, so each is tested first.
            liveness_check_timeout=0,
            max_connection_lifetime=_LIFETIME_SECONDS,
            max_transaction_retry_time=_RETRY_SECONDS,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
            fetch_size=-1,
        )
        # A lone server needs none, and after an import it counts its transactions from 1 again.
        self._bookmarks = None if self.server else neo4j.GraphDatabase.bookmark_manager()
        self._interrupted, self._renewing = False, Lock()
        with self.translating():
            self._driver = self._open_driver()
        try:
            with self.session() as session:
                session.run(cypher("ping")).consume()
        except BaseException:
            self.close()
            raise

    @property
    def is_private(self) -> bool:
        return self.server is not None

    def close(self) -> None:
        # The driver's own state may be broken after an interrupt.
        with suppress(Exception) if self._interrupted else interruptible():
            self._driver.close()
        self._interrupted = False

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def translating(self) -> Iterator[None]:
        try:
            with interruptible(), translated(self.uri, is_private=self.is_private):
                yield
        except KeyboardInterrupt:
            self._interrupted = True
            raise

    def _present_address(self, given: neo4j.Address) -> Iterator[neo4j.Address]:
        """Another program may take a stopped private server's port, and must get no password."""
        if self._followed is None:
            yield given
        elif record := self._followed.serving():
            self.uri = record.uri
            yield neo4j.Address((LOOPBACK, record.bolt_port))

    def _sound_driver(self) -> neo4j.Driver:
        """Ctrl-C can leave a pooled connection halfway through a message, or holding locks."""
        # The wait for a restart comes here, since a long one would outlast the driver's patience.
        if self._followed and not self._followed.serving():
            raise neo4j.exceptions.ServiceUnavailable("The private server has stopped.")
        with self._renewing:
            if self._interrupted:
                self.close()
                self._driver = self._open_driver()
            return self._driver

    def run(self, name: str, /, *tokens: str, **parameters: Any) -> Rows:
        """Run one query in a transaction of its own, again if it meets a deadlock."""
        with self.translating():
            query, driver = cypher(name, *tokens), self._sound_driver()
            return driver.execute_query(
                query,
                _briefly_logged(parameters),
                database_=self.database,
                bookmark_manager_=self._bookmarks,
            ).records

    def stream(self, name: str, /, *tokens: str, **parameters: Any) -> Iterator[neo4j.Record]:
        """Yield a reading query's rows as they arrive."""
        with self.session(read_only=True) as session:
            yield from session.run(cypher(name, *tokens), parameters)

    @contextmanager
    def streaming(self) -> Iterator[neo4j.Transaction]:
        """A read-only transaction that is never committed, and whose rows come as they are used."""
        with self.session(read_only=True, fetch_size=_STREAMED_ROWS) as session:
            transaction = session.begin_transaction()
            yield transaction
            transaction.rollback()

    @contextmanager
    def session(self, *, read_only: bool = False, fetch_size: int = -1) -> Iterator[neo4j.Session]:
        mode = neo4j.READ_ACCESS if read_only else neo4j.WRITE_ACCESS
        with (
            self.translating(),
            self._sound_driver().session(
                database=self.database,
                default_access_mode=mode,
                fetch_size=fetch_size,
                bookmark_manager=self._bookmarks,
            ) as session,
        ):
            yield session

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Run several queries, and commit them together or not at all."""
        with self.session() as session, session.begin_transaction() as transaction:
            yield lambda *query, **parameters: list(
                transaction.run(cypher(*query), _briefly_logged(parameters))
            )


class _Column(list[Any]):
    def __repr__(self) -> str:
        return f"<{len(self)} values>"


def _briefly_logged(parameters: dict[str, Any]) -> dict[str, Any]:
    """Even with its log off, the driver spells out each value, which costs more than sending."""
    return {key: _Column(x) if type(x) is list else x for key, x in parameters.items()}


@cache
def cypher(name: str, *tokens: str) -> str:
    """The query of that name, with any of these labels or types in place of `:Tokens`.

    Given as a parameter, they would make Neo4j 5.26 scan the whole database. Cypher reads Unicode
    escapes even between backticks, so a backslash is itself written as one.
    """
    query = (CYPHER_FOLDER / f"{name}.cypher").read_text(encoding="utf-8")
    quoted = (token.replace("\\", "\\u005C").replace("`", "``") for token in tokens)
    return query.replace(":Tokens", ":" + "|".join(f"`{token}`" for token in quoted))
