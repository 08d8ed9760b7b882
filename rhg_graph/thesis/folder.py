"""The output folder. Only files that an earlier run wrote, still unchanged, are ever replaced."""

import hashlib
import json
import os
import tempfile
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from rhg_graph.core.folders import typed_path
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.writing import written_whole
from rhg_graph.thesis.figures import FIGURES
from rhg_graph.thesis.report import PAGE, RESULTS, as_json

SUMMARY = "summary.json"
_CHECKSUMS = "rhg_graph_sha256"
_REPORT_FILES = (PAGE, RESULTS, *FIGURES)


def check_folder(path: str | Path) -> Path:
    """Refuse a place that cannot take the report, or where it would replace someone's file."""
    folder = typed_path(path).absolute()
    nearest = next(place for place in (folder, *folder.parents) if os.path.lexists(place))
    if not nearest.is_dir():
        raise InputError(f"Cannot write to {path}: {nearest} is not a folder. Choose another.")
    try:
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=nearest) as trial:
            # A name that is too long shows only when it is made.
            Path(
                trial, *(part for part in folder.relative_to(nearest).parts if part != "..")
            ).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write to {path} ({error.strerror}). Choose another.") from error
    ours = _unchanged_files(folder)
    for name in (*_REPORT_FILES, SUMMARY):
        if os.path.lexists(folder / name) and name not in ours:
            raise InputError(
                f"{Path(path, name)} was not written by `reproduce`, or was edited since, so it "
                f"will not be replaced. Move it, or choose another {argument('output')}."
            )
    return folder


def write_report(path: str | Path, files: dict[str, bytes], summary: dict[str, Any]) -> None:
    """Write every file before any takes its name, so that a failure leaves the old report."""
    folder = check_folder(path)
    stale = set(_unchanged_files(folder)) - {*files, SUMMARY}
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as pending:
        for name, content in (
            {SUMMARY: as_json(summary | {_CHECKSUMS: checksums})} | files
        ).items():
            pending.enter_context(written_whole(folder / name)).write_bytes(content)
    for name in stale:
        (folder / name).unlink()


def _unchanged_files(folder: Path) -> Collection[str]:
    if not (folder / SUMMARY).is_file():
        return ()
    try:
        checksums = dict(json.loads((folder / SUMMARY).read_bytes())[_CHECKSUMS])
    except (ValueError, LookupError, TypeError):
        return ()
    return [SUMMARY] + [
        name
        for name in _REPORT_FILES
        if (folder / name).is_file()
        and hashlib.sha256((folder / name).read_bytes()).hexdigest() == checksums.get(name)
    ]
