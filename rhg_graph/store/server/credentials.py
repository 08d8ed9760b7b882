"""The generated password, and how Neo4j learns it."""

import hashlib
import secrets

from rhg_graph.store.server.home import USERNAME, Home, write_private

_HASH_ROUNDS = 1024


def set_initial_password(home: Home) -> None:
    """Write the file that Neo4j reads when it creates its system database.

    `neo4j-admin dbms set-initial-password` writes the same line, but costs a Java process and
    takes the password as an argument, which other users can see.
    """
    if not home.password_file.exists():
        write_private(home.password_file, secrets.token_hex(16) + "\n")
    salt = secrets.token_bytes(32)
    digest = salt + home.password().encode()
    for _ in range(_HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    line = f"{USERNAME}:SHA-256,{digest.hex()},{salt.hex()},{_HASH_ROUNDS}:\n"
    write_private(home.data / "dbms" / "auth.ini", line)
