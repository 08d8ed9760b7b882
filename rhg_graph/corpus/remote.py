"""Files named by URL, such as s3://bucket/text/, reached through fsspec."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

from rhg_graph.errors import InputError, RhgError
from rhg_graph.io.opening import is_litter

_URL = re.compile(r"[a-z][a-z0-9+]+://", re.IGNORECASE)
_SECRETS = re.compile(r"(?<=://)[^/]*@|\?.*")


def is_url(source: object) -> bool:
    return isinstance(source, str) and bool(_URL.match(source))


def public(file: str) -> str:
    """`file` without a URL's password or signature.

    >>> public("https://me:secret@example.org/a.txt.gz?token=secret")
    'https://example.org/a.txt.gz'
    """
    return _SECRETS.sub("", file) if is_url(file) else file


def list_files(url: str) -> dict[str, int | None]:
    """The file at `url`, or those below it in order, each with its size if that is known."""
    import fsspec

    with errors_named(url):
        system, root = fsspec.core.url_to_fs(url)
        details = system.info(root)
        if details["type"] != "directory":
            return {url: details.get("size")}
        found = system.find(root, detail=True)
    names = {path: path.removeprefix(root.rstrip("/")).lstrip("/") for path in found}
    return {
        f"{url.removesuffix('/')}/{names[path]}": found[path].get("size")
        for path in sorted(found, key=PurePosixPath)
        if names[path] and not is_litter(names[path])
    }


@contextmanager
def open_url(url: str) -> Iterator[IO[bytes]]:
    import fsspec

    with errors_named(url):
        system, path = fsspec.core.url_to_fs(url)
        with system.open(path, "rb") as stream:
            yield stream


@contextmanager
def errors_named(url: str) -> Iterator[None]:
    try:
        yield
    except (RhgError, MemoryError):
        raise
    except FileNotFoundError as error:
        raise InputError(f"{public(url)} cannot be found. Check the address.") from error
    except Exception as error:  # Each of fsspec's back ends has errors of its own.
        cause = str(error).replace(url, public(url)).partition("\n")[0] or type(error).__name__
        if query := url.partition("?")[2]:
            cause = cause.replace(f"?{query}", "")
        package = "" if url.startswith("http") else ", and that its fsspec package is installed"
        raise InputError(
            f"Cannot read {public(url)} ({cause}). "
            f"Check the address and your access to it{package}."
        ) from error
