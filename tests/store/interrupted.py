"""Runs a command, which signals itself just before it first sends a given query.

python interrupted.py QUERY SIGNAL ARGUMENT...

QUERY is a name, followed by any tokens: `load/edges NEAR`.
"""

import os
import subprocess
import sys
from contextlib import contextmanager
from signal import SIGCONT, SIGSTOP

from rhg_graph.cli.app import main
from rhg_graph.store import connection


def interrupt(query, signal, *arguments):
    original, pending = connection.cypher, {query: int(signal)}

    def watched(*named):
        if number := pending.pop(" ".join(named), None) or pending.pop(named[0], None):
            os.kill(os.getpid(), number)
        return original(*named)

    connection.cypher = watched
    main(list(arguments))


def command_line(query, signal, *arguments):
    return [sys.executable, __file__, query, str(int(signal)), *map(str, arguments)]


@contextmanager
def halted(query, *arguments, then=SIGCONT, **pipes):
    """The command, stopped before that query. It gets the signal `then` however the block ends."""
    command = subprocess.Popen(command_line(query, SIGSTOP, *arguments), text=True, **pipes)
    assert os.WIFSTOPPED(os.waitpid(command.pid, os.WUNTRACED)[1])
    try:
        yield command
    finally:
        command.send_signal(then)


if __name__ == "__main__":
    interrupt(*sys.argv[1:])
