"""Files named by URL: on a web server, or elsewhere through fsspec, as in s3://bucket/text/."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, TYPE_CHECKING
from urllib.parse import unquote, urljoin

from rhg_graph.errors import InputError, RhgError
from rhg_graph.io.opening import is_litter

if TYPE_CHECKING:
    import requests

_URL = re.compile(r"[a-z][a-z0-9+]+://", re.IGNORECASE)
_SECRETS = re.compile(r"(?<=://)[^/]*@|\?.*")
_SECONDS = 60
_BLOCK_BYTES = 1 << 20
# A link that leads round in a circle would otherwise never end.
_DEEPEST = 16
# As Apache, nginx and Python title the lists that they make.
_LISTING = re.compile(r"<title>\s*(Index of|Directory listing for) ", re.IGNORECASE)


def is_url(source: object) -> bool:
    return isinstance(source, str) and bool(_URL.match(source))


def is_web(file: str) -> bool:
    return file.lower().startswith(("http://", "https://"))


def public(file: str) -> str:
    """`file` without a URL's password or signature.

    >>> public("https://me:secret@example.org/a.txt.gz?token=secret")
    'https://example.org/a.txt.gz'
    """
    return _SECRETS.sub("", file) if is_url(file) else file


def list_files(url: str) -> dict[str, int | None]:
    """The file at `url`, or those below it in order, each with its size if that is known."""
    if is_web(url):
        return _list_web(url)
    import fsspec

    with _errors_named(url):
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


def _list_web(url: str, depth: int = 0) -> dict[str, int | None]:
    from selectolax.lexbor import LexborHTMLParser

    with _get(url) as response:
        is_page = response.headers.get("Content-Type", "").startswith("text/html")
        if not (is_page and public(response.url).endswith("/")):
            size = response.headers.get("Content-Length", "")
            is_stored_size = size.isdigit() and "Content-Encoding" not in response.headers
            return {url: int(size) if is_stored_size else None}
        page = response.text
    if not _LISTING.search(page) or depth == _DEEPEST:
        raise InputError(f"{public(url)} is a web page, not a list of files. Name the files.")
    links = [each.attributes["href"] or "" for each in LexborHTMLParser(page).css("a[href]")]
    folder = url.partition("?")[0].removesuffix("/") + "/"
    below = {urljoin(folder, link) for link in links if not re.search("[?#]", link)}
    names = {unquote(each.removeprefix(folder)): each for each in below if each.startswith(folder)}
    files: dict[str, int | None] = {}
    for name in sorted(names, key=lambda name: name.removesuffix("/")):
        if name and not is_litter(name):
            is_folder = name.endswith("/")
            files |= _list_web(names[name], depth + 1) if is_folder else {names[name]: None}
    return files


@contextmanager
def open_url(url: str) -> Iterator[IO[bytes]]:
    if is_web(url):
        # Archives and Parquet are not read in order, and a server need not send part of a file.
        with tempfile.SpooledTemporaryFile(_BLOCK_BYTES) as file:
            with _get(url) as response:
                for block in response.iter_content(_BLOCK_BYTES):
                    file.write(block)
            file.seek(0)
            yield file
    else:
        import fsspec

        with _errors_named(url):
            system, path = fsspec.core.url_to_fs(url)
            with system.open(path, "rb") as stream:
                yield stream


@contextmanager
def _get(url: str) -> Iterator["requests.Response"]:
    import requests

    with _errors_named(url), requests.get(url, stream=True, timeout=_SECONDS) as response:
        if response.status_code == requests.codes.not_found:
            raise FileNotFoundError(url)
        if not response.ok:
            raise OSError(f"the server says {response.status_code} {response.reason}")
        yield response


@contextmanager
def _errors_named(url: str) -> Iterator[None]:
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
