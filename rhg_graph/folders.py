"""Where rhg-graph keeps things on this machine."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The private server's data, ports and password."""
    return _folder("RHG_GRAPH_HOME", platformdirs.user_data_path("rhg-graph"))


def cache() -> Path:
    """Whatever can be fetched again: Neo4j, Java, corpora, benchmark sets. Homes share it."""
    return _folder("RHG_GRAPH_CACHE", platformdirs.user_cache_path("rhg-graph"))


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()
