"""Runs a command, and SIGKILLs a process just before the command's Nth use of a query.

python interrupted.py QUERY N PID|self ARGUMENT...
"""

import os
import signal
import sys

from rhg_graph.cli.app import main
from rhg_graph.store import connection


def interrupt(query, count, victim, *arguments):
    original, uses = connection.cypher, []

    def counted(name):
        uses.append(name)
        if name == query and uses.count(query) == int(count):
            os.kill(os.getpid() if victim == "self" else int(victim), signal.SIGKILL)
        return original(name)

    connection.cypher = counted
    main(list(arguments))


if __name__ == "__main__":
    interrupt(*sys.argv[1:])
