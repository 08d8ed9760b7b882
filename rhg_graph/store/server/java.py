"""A Java that suits the release: one on this machine, or else a downloaded runtime."""

import os
import re
import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path

from rhg_graph import folders, progress
from rhg_graph.errors import StoreError
from rhg_graph.store.server.release import Release
from rhg_graph.store.server.staging import fill_once

_FETCHED_VERSION = 21  # Every release from 5.26 on runs on it.
_USUAL_PLACES = (
    "usr/lib/jvm/*",
    "Library/Java/JavaVirtualMachines/*/Contents/Home",
    "opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home",
)


def java_home_for(release: Release) -> Path:
    for home in _installed_homes():
        if _major_version(home) in release.java_versions and shutil.which(home / "bin" / "java"):
            return home
    return fill_once(folders.cache() / f"java-{_FETCHED_VERSION}", _fetch)


def _installed_homes() -> Iterator[Path]:
    if chosen := os.environ.get("JAVA_HOME"):
        yield Path(chosen).absolute()
    if on_path := shutil.which("java"):
        yield Path(on_path).resolve().parent.parent
    for pattern in _USUAL_PLACES:
        yield from sorted(Path("/").glob(pattern), reverse=True)


def _major_version(home: Path) -> int | None:
    """Read, not asked of `java -version`: on a Mac without Java, that opens a dialogue."""
    try:
        found = re.search(rb'^JAVA_VERSION="(\d+)', (home / "release").read_bytes(), re.MULTILINE)
    except OSError:
        return None
    return int(found[1]) if found else None


def _fetch(scratch: Path) -> Path:
    # The runtime is moved out of cjdk's own cache, which goes online daily to refresh its index.
    import cjdk

    try:
        with progress.stage(f"Downloading Java {_FETCHED_VERSION} (once)"):
            return cjdk.java_home(
                vendor="temurin-jre",
                version=str(_FETCHED_VERSION),
                cache_dir=scratch,
                progress=False,
            )
    except (cjdk.CjdkError, EOFError, zlib.error) as error:
        raise StoreError(
            "Neo4j needs Java; none here suits it, and downloading one failed "
            f"({str(error).partition(':')[0]}). Install Java {_FETCHED_VERSION}, "
            "or set NEO4J_URI to a server of your own."
        ) from error
