"""Getting Neo4j, and a Java that suits it, into the shared cache."""

import os
import re
import shutil
import subprocess
import tarfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from filelock import FileLock

from rhg_graph.core import folders, progress
from rhg_graph.errors import StoreError
from rhg_graph.io.downloads import DownloadError, download
from rhg_graph.server.release import DEFAULT, Release, requested_release

MIRROR_VARIABLE = "RHG_GRAPH_NEO4J_MIRROR"
_OFFICIAL_SITE = "https://dist.neo4j.org"
_FETCHED_VERSION = 21  # Every release from 5.26 on runs on it.
_USUAL_PLACES = (
    "usr/lib/jvm/*",
    "Library/Java/JavaVirtualMachines/*/Contents/Home",
    "opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home",
)


@dataclass(frozen=True)
class Installation:
    release: Release
    folder: Path
    java: Path

    @property
    def lib(self) -> Path:
        return self.folder / "lib"


def install(release: Release | None = None) -> Installation:
    """Fetch whatever of Neo4j and Java is missing. Every home shares the result."""
    release = release or requested_release() or DEFAULT
    java_home = java_home_for(release)

    def build(scratch: Path) -> Path:
        return _from_maven(release, java_home, scratch) or _from_archive(release, scratch)

    folder = fill_once(folders.cache() / f"neo4j-{release.name}", build)
    return Installation(release, folder, java_home / "bin" / "java")


def _from_maven(release: Release, java_home: Path, scratch: Path) -> Path | None:
    maven = shutil.which("mvn")
    if maven is None:
        return None
    # A name of its own: the Maven of a killed command may still be writing to an earlier one.
    project = scratch / f"maven-{os.getpid()}"
    project.mkdir()
    shutil.copy(Path(__file__).with_name("pom.xml"), project)
    log_file = folders.cache() / "maven.log"
    with progress.stage(f"Installing Neo4j {release.name} (once)"), log_file.open("wb") as log:
        outcome = subprocess.run(
            [maven, "--batch-mode", f"-Dneo4j.version={release.name}", "validate"],
            cwd=project,
            env=os.environ | {"JAVA_HOME": str(java_home)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            check=False,
        )
    if outcome.returncode:
        progress.note(f"Maven could not fetch Neo4j (see {log_file}). Trying the official archive.")
        return None
    return project


def _from_archive(release: Release, scratch: Path) -> Path:
    name = f"neo4j-community-{release.name}-unix.tar.gz"
    url = f"{(os.environ.get(MIRROR_VARIABLE) or _OFFICIAL_SITE).rstrip('/')}/{name}"
    remedy = (
        f"Try again, put {name} and its .sha256 file in {folders.cache()}, "
        "or set NEO4J_URI to a server of your own."
    )

    def fetch(suffix: str, checksum: str | None) -> Path:
        supplied = folders.cache() / (name + suffix)
        destination = supplied if supplied.exists() else scratch / supplied.name
        try:
            return download(url + suffix, checksum, destination, remedy=remedy)
        except DownloadError as error:
            raise StoreError(str(error)) from error

    checksums = fetch(".sha256", None)
    digest = re.search(rb"\b[0-9a-fA-F]{64}\b", checksums.read_bytes())
    if digest is None:
        source = f"{url}.sha256" if checksums.parent == scratch else checksums
        raise StoreError(f"{source} holds no SHA-256 checksum. {remedy}")
    archive = fetch("", "sha256:" + digest[0].decode().lower())
    unpacked = scratch / "unpacked"
    try:
        with progress.stage(f"Unpacking Neo4j {release.name}"):
            _unpack(archive, unpacked)
    except (tarfile.TarError, EOFError) as error:
        raise StoreError(f"{url} is not a whole archive. {remedy}") from error
    if not any(unpacked.glob("lib/*.jar")):
        raise StoreError(f"{url} holds no Neo4j server. {remedy}")
    return unpacked


def _unpack(archive: Path, destination: Path) -> None:
    """Take the files directly in lib/ and web/. No path in the archive chooses where they land."""
    with tarfile.open(archive, "r:gz") as tar:
        for member in tar:
            match PurePosixPath(member.name).parts:
                case (_, "lib" | "web" as part, name) if member.isfile():
                    (destination / part).mkdir(parents=True, exist_ok=True)
                    tar.makefile(member, str(destination / part / name))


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
