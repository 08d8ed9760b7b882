"""Where rhg-graph keeps things: on this machine, and in its own package."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the folder inside the package; a checkout keeps it at the top.
CYPHER_FOLDER = (
    _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"
)


def typed_path(path: str | os.PathLike[str]) -> Path:
    """The path with a leading ~ expanded. Path.expanduser would raise on an unknown ~name."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def words_file(matrix_file: str | Path) -> Path:
    """Where the words of a .npy file are, one a line."""
    return Path(matrix_file).with_suffix(".words.txt")


def home() -> Path:
    """The private server's data, ports and password."""
    return _folder("RHG_GRAPH_HOME", platformdirs.user_data_path("rhg-graph"))


def cache() -> Path:
    """Whatever can be fetched again: Neo4j, Java, corpora, benchmark sets. Homes share it."""
    return _folder("RHG_GRAPH_CACHE", platformdirs.user_cache_path("rhg-graph"))


def _folder(variable: str, default: Path) -> Path:
    return typed_path(os.environ.get(variable) or default).absolute()
