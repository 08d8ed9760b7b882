"""The driver's errors, turned into one line of cause and remedy."""

import re
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager

import neo4j

from rhg_graph.core.interrupts import causes
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, StoreError

_BOLT_URI = r"(bolt|neo4j)(\+s|\+ssc)?://([\w.-]+|\[[\w:.%]+\])(:(?P<port>\d{1,5}))?/?(\?[\w=&-]+)?"
_READ_ONLY = (
    "Forbidden",
    "ForbiddenOnReadOnlyDatabase",
    "WriteOnReadOnlyAccessDatabase",
    "NotALeader",
)
_CONFLICTS = (
    "ConstraintValidationFailed",
    "EquivalentSchemaRuleAlreadyExists",
    "DeadlockDetected",
    "EntityNotFound",
)


class ServerMemoryError(StoreError):
    """The transaction did not fit in the server's heap."""


class WritingQueryError(InputError):
    """A user's query tried to write in a read-only transaction."""


class ReadOnlyError(StoreError):
    """The database, or the account, allows no writes."""


class ConflictError(StoreError):
    """Another writer got there first."""


def check_uri(uri: str) -> None:
    """The message leaves the URI out, as a password may have been typed into it."""
    found = re.fullmatch(_BOLT_URI, uri)
    if not found or int(found["port"] or 0) > 65_535:
        raise StoreError(
            "NEO4J_URI is not a Bolt address. Write it like bolt://localhost:7687 or "
            "neo4j+s://host, with the login in NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    if "?" in uri and found[1] == "bolt":
        raise StoreError(
            "NEO4J_URI has a routing context after its `?`, which a bolt address cannot take. "
            "Remove that part, or begin the address with neo4j instead of bolt."
        )


@contextmanager
def translated(uri: str, *, is_private: bool) -> Iterator[None]:
    try:
        yield
    except neo4j.exceptions.Neo4jError as error:
        raise _refusal(error, uri, is_private) from error
    except neo4j.exceptions.ConfigurationError as error:
        raise StoreError(
            f"The driver cannot use {uri}: {str(error).rstrip('.')}. Correct NEO4J_URI."
        ) from error
    except neo4j.exceptions.DriverError as error:
        raise StoreError(_unreachable(error, uri, is_private)) from error


def _unreachable(error: Exception, uri: str, is_private: bool) -> str:
    if is_private:
        return f"Neo4j does not answer at {uri}. Run `rhg-graph db start`, and try again."
    scheme = uri.partition(":")[0].partition("+")[0]
    for cause in causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                f"The certificate of {uri} is not trusted: {cause.verify_message.rstrip('.')}. "
                f"Name its authority's file in SSL_CERT_FILE, or use {scheme}+ssc:// to skip "
                "the check."
            )
        if type(cause).__name__ == "BoltSecurityError":  # The driver does not export it.
            if any(isinstance(each, ssl.SSLCertVerificationError) for each in causes(cause)):
                continue
            return (
                f"The server at {uri} did not agree to an encrypted (TLS) connection. "
                f"If it has no encryption, use {scheme}://."
            )
        if isinstance(cause, socket.gaierror):
            return f"The host name in {uri} is unknown. Check its spelling, and your network."
        if "looks like HTTP" in str(cause):
            return f"{uri} answers in HTTP, not Bolt. Use the Bolt port, which is usually 7687."
    if "+" not in uri and any("handshake response" in str(each) for each in causes(error)):
        return (
            f"Neo4j does not answer at {uri}: the connection was closed at once. If the server "
            f"requires encryption, use {scheme}+s://; otherwise check its Bolt port."
        )
    return (
        f"Neo4j does not answer at {uri}. "
        "Start it and check its Bolt port, or unset NEO4J_URI to use a private server."
    )


def _refusal(
    error: neo4j.exceptions.Neo4jError, uri: str, is_private: bool
) -> StoreError | InputError:
    code = (error.code or "").rsplit(".", 1)[-1]
    message = (error.message or code).strip().splitlines()[0].rstrip(".")
    # Neo4j quotes a value of the wrong type, which may be all of a node's properties.
    message = re.sub(r"Map\{.*", "a map", message)
    if isinstance(error, neo4j.exceptions.AuthError) or code == "AuthenticationRateLimit":
        remedy = (
            "If you changed it in Browser, write the new one to the file that "
            "`rhg-graph db status` names."
            if is_private
            else "Check NEO4J_USERNAME and NEO4J_PASSWORD."
        )
        return StoreError(f"Neo4j at {uri} refused the user name or password. {remedy}")
    if code == "DatabaseNotFound":
        return StoreError(f"Neo4j at {uri} has no such database. Check NEO4J_DATABASE.")
    if code == "AccessMode":
        return WritingQueryError(
            f"The query writes to the database. Add {argument('write', True)} to allow that."
        )
    if "OutOfMemory" in code or code == "TransactionMemoryLimit":
        remedy = (
            "Run `rhg-graph db stop`, then try again with a larger RHG_GRAPH_HEAP, such as 8g."
            if is_private
            else "Give it a larger heap, or use a smaller graph."
        )
        return ServerMemoryError(f"Neo4j ran out of memory. {remedy}")
    if code in _READ_ONLY:
        return ReadOnlyError(f"Neo4j refused the work: {message}.")
    if code in _CONFLICTS:
        return ConflictError(f"Neo4j refused the change: {message}.")
    if code in ("TransactionLogError", "TransactionCommitFailed", "TransactionStartFailed"):
        restart = "run `rhg-graph db stop`" if is_private else "restart it"
        return StoreError(
            f"Neo4j cannot write; its disk is probably full. Make room, {restart}, and try again."
        )
    if "exceeded the logical size limit" in message:
        return StoreError(
            "The graph exceeds this server's plan (Aura Free holds 400,000 relationships). "
            f"Raise {argument('min_count')}, or unset NEO4J_URI to use a private server."
        )
    if (error.code or "").startswith("Neo.ClientError.Statement."):
        brief = re.sub(r": expected .{60,}(?= \(line )", "", message)
        return InputError(f"Neo4j cannot run the query: {brief}.")
    if isinstance(error, neo4j.exceptions.ClientError):
        return StoreError(f"Neo4j refused the work: {message}.")
    remedy = (
        "Check the free disk space, then run `rhg-graph db stop` and try again."
        if is_private
        else "Check its free disk space and its log."
    )
    return StoreError(f"Neo4j failed: {message}. {remedy}")
