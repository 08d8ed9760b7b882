"""Spawning, finding and ending the server's process."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

from rhg_graph.store.server.home import Home

POLL_SECONDS = 0.05
# A clean stop writes a checkpoint. Past this, the transaction log serves the next start instead.
_STOP_SECONDS = 60


def marker(home: Home) -> str:
    """The argument that tells this home's server from every other process."""
    return f"-Drhg-graph.home={home.folder}"


def serves(pid: int, home: Home) -> bool:
    """Process ids are reused, so only its command line says that a process is this server."""
    try:
        return marker(home) in psutil.Process(pid).cmdline()
    except psutil.Error:
        return False


def find(home: Home) -> psutil.Process | None:
    """Look at every process: a command may have been killed before it could note the id."""
    for pid in psutil.pids():
        with suppress(psutil.Error):
            if serves(pid, home) and (process := psutil.Process(pid)).name().startswith("java"):
                return process
    return None


def spawn(command: list[str], home: Home) -> psutil.Process:
    """Start a process that outlives this one, and shares no terminal, pipe or lock with it."""
    # NEO4J_* variables describe some other server, and may hold its password.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("NEO4J_")}
    if sys.platform == "linux":
        environment["LC_ALL"] = "C.UTF-8"  # Java decodes paths by the locale.
    with home.log_file.open("wb") as log:
        child = subprocess.Popen(
            command,
            cwd=home.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    process = psutil.Process(child.pid)
    threading.Thread(target=child.wait, daemon=True).start()  # Leaves no zombie in a notebook.
    return process


def is_alive(process: psutil.Process) -> bool:
    try:
        if not process.is_running():
            return False
        # A dying JVM shows as a zombie while its other threads still hold the files and ports.
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    except psutil.NoSuchProcess:
        return False


def end(process: psutil.Process) -> None:
    deadline = time.monotonic() + _STOP_SECONDS
    with suppress(psutil.NoSuchProcess):
        process.terminate()
        while is_alive(process):
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(POLL_SECONDS)
