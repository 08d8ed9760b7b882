"""Public functions that match, embed and evaluate in memory, with no database."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from rhg_graph.corpus.word_graph import WordGraph
from rhg_graph.errors import InputError
from rhg_graph.evaluation.pairs import PairSet, as_pairs
from rhg_graph.evaluation.sets import resolve_pairs
from rhg_graph.hyperbolic.graph import HyperbolicGraph
from rhg_graph.matching import matchers
from rhg_graph.matching.assignment import Assignment
from rhg_graph.matching.overlap import overlap
from rhg_graph.vectors.conversion import as_vectors, to_keyed_vectors
from rhg_graph.vectors.embedding import rhg_vectors
from rhg_graph.vectors.reading import read_vectors
from rhg_graph.vectors.word_vectors import WordVectors
from rhg_graph.workflows.api_graphs import check_kind
from rhg_graph.workflows.discs import DiscOptions, disc_for
from rhg_graph.workflows.evaluate import Benchmarks
from rhg_graph.workflows.export import assignment_table
from rhg_graph.workflows.factorise import factorise_words
from rhg_graph.workflows.fitting import Fit
from rhg_graph.workflows.step_checks import check_embed

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


@dataclass(frozen=True, eq=False, kw_only=True)
class Matching:
    """What `match` returns: the two graphs, and how far the assignment makes them overlap."""

    words: WordGraph
    disc: HyperbolicGraph
    shared_edges: int
    chance_shared_edges: float
    squared_error: int
    chance_squared_error: float
    degree_correlation: float | None
    _assignment: Assignment = field(repr=False)

    def to_frame(self) -> pd.DataFrame:
        """A row a word: its `point`, `r` and `theta`, then r_2, theta_2, … for further discs."""
        return pd.DataFrame(assignment_table(self.words.words, self._assignment))


def match(
    words: WordGraph,
    disc: HyperbolicGraph | None = None,
    *,
    method: str = "align",
    discs: int = 1,
    seed: int = 0,
) -> Matching:
    """Give each word a point of `disc`: by default a new one, as large and as dense as `words`."""
    check_kind(words, WordGraph)
    disc = disc_for(words, DiscOptions(), seed=seed) if disc is None else disc
    check_kind(disc, HyperbolicGraph)
    assignment = matchers.match(words, disc, method=method, discs=discs, seed=seed)
    figures = vars(overlap(words, disc, assignment.points))
    return Matching(words=words, disc=disc, _assignment=assignment, **figures)


def embed(
    source: Matching | WordGraph,
    *,
    method: str | None = None,
    dim: int | None = None,
    power: float = 0.5,
    seed: int = 0,
) -> "KeyedVectors":
    """Word vectors by `rhg`, the default for a Matching, or by `ppmi`, `bpmi` or `nmf`."""
    check_kind(source, Matching, WordGraph)
    words = source.words if isinstance(source, Matching) else source
    method = method or ("rhg" if isinstance(source, Matching) else "ppmi")
    check_embed(method=method, dim=dim, power=power)
    if method != "rhg":
        matrix = factorise_words(words, method=method, dim=dim, power=power, seed=seed)
    elif isinstance(source, Matching):
        matrix = rhg_vectors(source.disc, source._assignment, dim=dim, power=power)
    else:
        raise InputError("The method rhg needs what `match` returns. Or use ppmi, bpmi or nmf.")
    return to_keyed_vectors(WordVectors(words.words, matrix))


def evaluate(
    vectors: Any,
    pairs: Any = "WS353",
    *,
    hyperbolic: bool = False,
    encoding: str = "utf-8",
    seed: int = 0,
) -> pd.DataFrame:
    """Spearman's correlation with people's ratings, its interval and its chance level; a row a set.

    `vectors` is KeyedVectors, a DataFrame, a dictionary, a Fit or a file's path. `pairs` is a set's
    name, a path, a list of those, or a table of two words and a rating. With `hyperbolic`, and for
    a hyperbolic Fit, points in the Poincaré ball are compared by distance instead of cosine.
    """
    if isinstance(vectors, Fit):
        hyperbolic = vectors.settings["method"] != "euclidean"
        vectors = WordVectors(vectors.words, vectors.coordinates)
    benchmarks = Benchmarks(_pair_sets(pairs, encoding), [], seed)
    is_file = isinstance(vectors, str | Path)
    found = read_vectors(vectors, encoding=encoding) if is_file else as_vectors(vectors)
    return pd.DataFrame(benchmarks.score(found, hyperbolic=hyperbolic))


def _pair_sets(pairs: Any, encoding: str) -> list[PairSet]:
    names = [pairs] if isinstance(pairs, str | Path) else pairs
    if isinstance(names, list | tuple) and names and all(isinstance(n, str | Path) for n in names):
        return resolve_pairs(names, encoding=encoding)
    return [as_pairs(pairs)]
