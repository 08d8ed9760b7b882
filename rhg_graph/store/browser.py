"""Where a server offers Neo4j Browser, and links that fill in its login form and editor."""

import re
from urllib.parse import quote, urlencode, urlsplit

from rhg_graph.errors import RhgError
from rhg_graph.server.local import LocalServer
from rhg_graph.store.connection import Connection
from rhg_graph.store.driver_errors import ReadOnlyError

HOSTED_BROWSER = "https://browser.neo4j.io/"


def remember(connection: Connection, name: str) -> bool:
    """Make it the graph that saved queries use. False where nothing may be written."""
    try:
        connection.run("browser/remember", graph=name)
    except ReadOnlyError:
        return False
    return True


def browser_url(connection: Connection) -> str:
    if connection.is_private:
        return LocalServer().start().browser_url
    try:
        settings = dict(map(tuple, connection.run("browser/web_settings")))
    except RhgError:  # Not an administrator.
        settings = {}
    return browser_url_of(connection.uri, settings)


def browser_url_of(uri: str, settings: dict[str, str]) -> str:
    """The host that the user reaches the server by, with the web port from its settings.

    >>> browser_url_of("bolt://[::1]:7687", {})
    'http://[::1]:7474/browser/'
    """
    host = urlsplit(uri).hostname or "localhost"
    if host.endswith(".neo4j.io"):  # Aura has no web port.
        return HOSTED_BROWSER
    scheme = "https" if settings.get("server.https.enabled") == "true" else "http"
    port = settings.get(f"server.{scheme}.listen_address", ":7474").rpartition(":")[2]
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}/browser/"


def link(url: str, connection: Connection, query: str) -> str:
    """`url`, with the server, the user and `query` filled in. It never holds the password."""
    # Browser decodes its address more than once, which would spoil these; Cypher's escapes last.
    query = re.sub("[%&#+]", lambda found: f"\\u{ord(found[0]):04x}", query)
    server = urlsplit(connection.uri)
    fields = {"dbms": f"{server.scheme}://{quote(connection.username, safe='')}@{server.netloc}"}
    if connection.database:
        fields["db"] = connection.database
    return f"{url}?{urlencode(fields | {'cmd': 'edit', 'arg': query}, quote_via=quote)}"
