"""Filling a folder of the shared cache once, whole or not at all."""

import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from rhg_graph.errors import StoreError


def fill_once(folder: Path, build: Callable[[Path], Path]) -> Path:
    """Unless `folder` exists, call `build` on a scratch folder, and move what it returns there."""
    if folder.exists():
        return folder
    scratch = folder.with_name(folder.name + ".partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(folder.name + ".lock")):
            if not folder.exists():
                shutil.rmtree(scratch, ignore_errors=True)  # Left by a killed command.
                scratch.mkdir()
                try:
                    build(scratch).rename(folder)
                finally:
                    shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise StoreError(
            f"Cannot install into {folder} ({error.strerror or error}). "
            "Put that right, or set RHG_GRAPH_CACHE to another folder."
        ) from error
    return folder
