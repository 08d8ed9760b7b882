"""The options and choices of the steps that exist only for stored graphs."""

from collections.abc import Set
from dataclasses import dataclass, fields
from typing import Any

from rhg_graph.core import limits, progress
from rhg_graph.core.options import Options, option
from rhg_graph.core.spelling import argument
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.documents.options import OF_READING, DocumentOptions
from rhg_graph.errors import InputError
from rhg_graph.hyperbolic.options import DiscOptions
from rhg_graph.io.document_formats import DOCUMENT_FORMATS
from rhg_graph.io.formats import FORMATS, TEXT, ReadOptions

WRITTEN_BACK = ("vectors", "poincare", "polar", "tangent", "topics")
EXPORTS = (*WRITTEN_BACK, "assignments", "bpmi", "rhg", "hierarchy", "nodes")
PLACED_BY = {"assignments": "match", "poincare": "fit"}
PICTURES = (".html", ".png", ".svg")
SCORED = ("vectors", "poincare", "assignments")
METRICS = {"cosine": "embed", "hyperbolic": "match", "poincare": "fit"}

MAP = "map"
# Settings that suit a purpose. Whatever the user sets comes first.
PRESETS: dict[str, dict[str, Any]] = {
    MAP: {
        "only_prose": True,
        "unwrap": True,
        "stop_words": "auto,numbers",
        "phrases": True,
        "max_words": "auto",
        "widespread": True,
        "window": 15,
        "weighting": "linear",
        "drop_rare": True,
        "embed_method": "ppmi",
    },
    "vectors": {
        "min_count": 5,
        "window": 5,
        "weighting": "linear",
        "subsample": 1e-4,
        "drop_rare": True,
        "word_order": True,
        "guide": "logistic",
        "discs": 100,
    },
}


def with_preset(preset: str, given: dict[str, Any], usable: Set[str]) -> dict[str, Any]:
    """The `given` options, over those of the preset's that are `usable`."""
    settings = PRESETS[limits.check_choice(argument("preset"), preset, PRESETS)]
    # Either of these says how large the vocabulary is.
    sizes = {"min_count", "max_words"}
    unused = given.keys() | (sizes if sizes & given.keys() else set())
    kept = {key: value for key, value in settings.items() if key in usable - unused}
    spelled = " ".join(argument(key, value) for key, value in kept.items())
    progress.note(f"The preset {preset} sets {spelled or 'nothing more'}.")
    return kept | given


def check_top(top: int) -> int:
    return limits.check_integer(argument("top"), top, 1, limits.MAX_WORDS)


def names_of(kind: type[Options]) -> set[str]:
    return {each.name for each in fields(kind)}


@dataclass(frozen=True, kw_only=True)
class LoadOptions(DocumentOptions, ReadOptions, DiscOptions, CorpusOptions):
    format: str | None = option(
        None,
        "Default: what the extension or the first line says.",
        choices=[*{TEXT: None, **FORMATS, **DOCUMENT_FORMATS}],
    )
    documents: bool = option(False, "The nodes are the documents, each joined to its nearest.")
    edges: bool = option(False, "The source is a table of edges: two names and perhaps a weight.")
    directed: bool = option(False, "The graph is a hierarchy: child, then ancestor.")
    keep_direction: bool = option(False, "The graph is a directed network, and may have cycles.")
    no_disc: bool = option(False, "Store no random points, for a graph that you will not match.")
    nodes: Any = option(None, "A table of the nodes, with a label and other attributes for each.")
    scheduler: str | None = option(None, "Count on the dask.distributed cluster at this address.")

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_neighbours()
        if self.directed and self.keep_direction:
            flags = argument("directed", True), argument("keep_direction", True)
            raise InputError("Give either {}, for a hierarchy, or {}.".format(*flags))
        if self.directed and self.changed(DiscOptions):
            raise InputError("A hierarchy has no random points. Drop the disc's options.")
        if self.no_disc and (shaped := self.changed(DiscOptions)):
            raise InputError(f"Give either {argument('no_disc', True)} or {argument(shaped[0])}.")

    @property
    def joins_neighbours(self) -> bool:
        return self.documents or self.neighbours is not None

    def _check_neighbours(self) -> None:
        usable = {"neighbours", "no_disc", "nodes", "encoding", "seed"}
        if self.documents:
            usable = {"documents", "no_disc", *OF_READING, *names_of(DocumentOptions)}
        for key in self.changed():
            if not self.documents and key in names_of(DocumentOptions) - usable:
                raise InputError(f"{argument(key)} goes with {argument('documents', True)}.")
            if self.joins_neighbours and key not in usable:
                nodes = "documents" if self.documents else "vectors"
                raise InputError(f"{argument(key)} does not apply to {nodes}. Leave it out.")
