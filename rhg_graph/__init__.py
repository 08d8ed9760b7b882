"""Word graphs, random hyperbolic graphs and word vectors, in Neo4j.

The names in `__all__` are the public API, and keep working in every later release. Everything
under the subpackages is internal. Names load on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rhg_graph import theory
    from rhg_graph.corpus.word_graph import Hierarchy, WordGraph
    from rhg_graph.errors import InputError, RhgError, RhgWarning, StoreError
    from rhg_graph.hyperbolic.generate import hyperbolic_graph
    from rhg_graph.hyperbolic.graph import DiscModel, HyperbolicGraph
    from rhg_graph.hyperbolic.model_fit import fit_model
    from rhg_graph.workflows.api_database import Database
    from rhg_graph.workflows.api_graphs import from_edges, to_networkx, word_graph
    from rhg_graph.workflows.api_steps import Matching, embed, evaluate, match
    from rhg_graph.workflows.fitting import Fit, fit

_NAMES_BY_MODULE = {
    "corpus.word_graph": ("Hierarchy", "WordGraph"),
    "errors": ("InputError", "RhgError", "RhgWarning", "StoreError"),
    "hyperbolic.generate": ("hyperbolic_graph",),
    "hyperbolic.graph": ("DiscModel", "HyperbolicGraph"),
    "hyperbolic.model_fit": ("fit_model",),
    "workflows.api_database": ("Database",),
    "workflows.api_graphs": ("from_edges", "to_networkx", "word_graph"),
    "workflows.api_steps": ("Matching", "embed", "evaluate", "match"),
    "workflows.fitting": ("Fit", "fit"),
}

__all__ = [
    "Database",
    "DiscModel",
    "Fit",
    "Hierarchy",
    "HyperbolicGraph",
    "InputError",
    "Matching",
    "RhgError",
    "RhgWarning",
    "StoreError",
    "WordGraph",
    "embed",
    "evaluate",
    "fit",
    "fit_model",
    "from_edges",
    "hyperbolic_graph",
    "match",
    "theory",
    "to_networkx",
    "word_graph",
]


def __getattr__(name: str) -> Any:
    if name == "theory":
        return import_module("rhg_graph.theory")
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f"rhg_graph.{module}"), name)
    raise AttributeError(f"module 'rhg_graph' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
