"""Files and folders on a web server, which need not answer requests for part of a file."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from html.parser import HTMLParser
from typing import IO, TYPE_CHECKING
from urllib.parse import unquote, urljoin

from rhg_graph.corpus.remote import errors_named, public
from rhg_graph.errors import InputError
from rhg_graph.io.opening import is_litter

if TYPE_CHECKING:
    import requests

_SECONDS = 60
_BLOCK_BYTES = 1 << 20
# A link that leads round in a circle would otherwise never end.
_DEEPEST = 16
# As Apache, nginx and Python title the lists that they make.
_LISTING = re.compile(r"<title>\s*(Index of|Directory listing for) ", re.IGNORECASE)


def is_web(source: object) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def list_files(url: str, depth: int = 0) -> dict[str, int | None]:
    """The file at `url`, or those in the folder that it lists, with their sizes if known."""
    with _get(url) as response:
        is_page = response.headers.get("Content-Type", "").startswith("text/html")
        if not (is_page and public(response.url).endswith("/")):
            size = response.headers.get("Content-Length", "")
            is_stored_size = size.isdigit() and "Content-Encoding" not in response.headers
            return {url: int(size) if is_stored_size else None}
        page = response.text
    if not _LISTING.search(page) or depth == _DEEPEST:
        raise InputError(f"{public(url)} is a web page, not a list of files. Name the files.")
    links, folder = _Links(), url.partition("?")[0].removesuffix("/") + "/"
    links.feed(page)
    below = {urljoin(folder, link) for link in links.found if not re.search("[?#]", link)}
    names = {unquote(each.removeprefix(folder)): each for each in below if each.startswith(folder)}
    files: dict[str, int | None] = {}
    for name in sorted(names, key=lambda name: name.removesuffix("/")):
        if name and not is_litter(name):
            is_folder = name.endswith("/")
            files |= list_files(names[name], depth + 1) if is_folder else {names[name]: None}
    return files


@contextmanager
def fetched(url: str) -> Iterator[IO[bytes]]:
    """The file, in a nameless temporary one, since archives and Parquet are not read in order."""
    with tempfile.SpooledTemporaryFile(_BLOCK_BYTES) as file:
        with _get(url) as response:
            for block in response.iter_content(_BLOCK_BYTES):
                file.write(block)
        file.seek(0)
        yield file


@contextmanager
def _get(url: str) -> Iterator["requests.Response"]:
    import requests

    with errors_named(url), requests.get(url, stream=True, timeout=_SECONDS) as response:
        if response.status_code == requests.codes.not_found:
            raise FileNotFoundError(url)
        if not response.ok:
            raise OSError(f"the server says {response.status_code} {response.reason}")
        yield response


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (target := dict(attrs).get("href")):
            self.found.append(target)
