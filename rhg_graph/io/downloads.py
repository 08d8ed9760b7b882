"""Verified, cached downloads."""

from pathlib import Path

import pooch
import requests
from filelock import FileLock

from rhg_graph.core import progress
from rhg_graph.errors import RhgError

_TIMEOUT_SECONDS = 30


class DownloadError(RhgError):
    """A file could not be fetched, or arrived damaged."""


def download(url: str, checksum: str | None, destination: Path, *, remedy: str) -> Path:
    """Return `destination`, first fetching it unless it already matches `checksum`.

    `checksum` reads `sha256:…` or `md5:…`, and None accepts any file.
    `remedy` ends the message of any failure.
    """
    destination.parent.mkdir(parents=True, exist_ok=True)
    pooch.get_logger().setLevel("WARNING")
    with FileLock(destination.with_name(destination.name + ".lock")):
        try:
            pooch.retrieve(url, checksum, destination.name, destination.parent, downloader=_fetch)
        except requests.RequestException as error:
            cause = f"Cannot download {url} ({_failure(error)})."
            raise DownloadError(f"{cause} {remedy}") from error
        except ValueError as error:
            cause = f"The download of {url} does not match its checksum, and was discarded."
            raise DownloadError(f"{cause} {remedy}") from error
    return destination


def _failure(error: requests.RequestException) -> str:
    if error.response is not None:
        return f"HTTP {error.response.status_code}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the transfer broke off"
    return "no answer from the host"


def _fetch(url: str, output: str, _: object) -> None:
    with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        size = int(response.headers.get("content-length", 0)) or None
        title = f"Downloading {url.rsplit('/', 1)[-1]}"
        with progress.stage(title, size) as advance, Path(output).open("wb") as file:
            for block in response.iter_content(1 << 16):
                advance(file.write(block))
