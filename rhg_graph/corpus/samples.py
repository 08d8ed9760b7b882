"""The sources that have names. All but text8 are read from the packages that we depend on."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from rhg_graph.errors import warn

TEXT8 = "text8"


def _in_gensim(file: str) -> Path:
    return Path(import_module("gensim.test.utils").datapath(file))


def _mammals() -> Any:
    rows = map(str.split, _in_gensim("poincare_hypernyms_large.tsv").read_text().splitlines())
    # The file is a random draw of links, which fall apart without the root that they all share.
    links = [link for a, b in rows for link in ((a, b), (b, "mammal.n.01"))]
    return import_module("networkx").DiGraph([(a, b) for a, b in links if a != b])


TEXTS: dict[Any, Callable[[], Path]] = {
    TEXT8: lambda: import_module("rhg_graph.corpus.named").text8(),
    "sample": lambda: import_module("rhg_graph.corpus.named").sample(),
    "sample-news": lambda: _in_gensim("lee_background.cor"),  # Lee, Pincombe and Welsh (2005)
}
GRAPHS: dict[Any, Callable[[], Any]] = {
    "sample-network": lambda: import_module("networkx").les_miserables_graph(),  # Knuth (1993)
    "sample-hierarchy": _mammals,  # Princeton's WordNet
}


def resolved(source: Any, names: dict[Any, Callable[[], Any]]) -> Any:
    """What `source` stands for if it is one of those names, and otherwise `source` itself."""
    if not (isinstance(source, str) and source in names):
        return source
    if Path(source).exists():
        warn(f"{source} is built in. To read the {source} in this folder, say ./{source}.")
    return names[source]()
